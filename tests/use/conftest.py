import json

import pytest

from gesl.cli import run
from tests.use.made import receptors


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    receptors(300).to_csv("train.csv", index=False)
    receptors(90, seed=1).to_csv("new.csv", index=False)


@pytest.fixture
def command(capsys):
    """Runs a line that must succeed. Gives what it printed, as JSON values if it was that, and its notices."""

    def printed(line):
        status = run(line.split())
        out, err = capsys.readouterr()
        assert status == 0, err
        return [*map(json.loads, out.splitlines())] if "--json" in line else out, err

    return printed
