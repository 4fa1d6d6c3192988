import pytest

from tests.use.made import receptors


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    receptors(300).to_csv("train.csv", index=False)
    receptors(90, seed=1).to_csv("new.csv", index=False)
