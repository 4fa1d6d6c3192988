import json
import re
import subprocess
import sys

import pytest

import gesl
from tests.explorer.driver import ROOT, Visitor, served

pytestmark = pytest.mark.slow


def test_a_wheel_carries_the_explorer_and_the_demos(browser, tmp_path):
    subprocess.run([sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path], cwd=ROOT, check=True)
    (wheel,) = tmp_path.glob("*.whl")
    site = tmp_path / "site"
    subprocess.run([sys.executable, "-m", "zipfile", "--extract", wheel, site], check=True)

    # Run from that folder, Python finds the wheel's package before the checkout's.
    def output(*arguments):
        return subprocess.check_output([sys.executable, *arguments], cwd=site, text=True)

    assert output("-c", "from gesl.paths import ASSETS; print(ASSETS)").strip() == str(
        site.resolve() / "gesl/_app/assets"
    )
    assert json.loads(output("-m", "gesl", "fit", "demo:peptides", "--json"))["test_accuracy"] > 0.8
    with served("demo:peptides", folder=site) as server:
        visitor = Visitor(browser, server.url + "costs").sees("GESL on Peptides").settle()
        assert visitor.plot()[0]["type"] == "heatmap"
        assert not visitor.page.get_by_role("button", name="Deploy").count()  # so the wheel's own settings were read
        assert all(url.startswith((server.url, "data:", "blob:")) for url in visitor.requests)
        visitor.context.close()


def test_the_manual_names_just_the_public_interface():
    manual = (ROOT / "docs" / "library.md").read_text()
    listed = manual[manual.index("## Public names") :].split("\n## ")[0]
    rows = [line.split("|")[1] for line in listed.splitlines() if line.startswith("| `")]
    assert sorted(name.strip(" `") for row in rows for name in row.split(",")) == gesl.__all__
    assert all(getattr(gesl, name).__doc__ for name in gesl.__all__)


@pytest.mark.parametrize("page", ["README.md", "docs/library.md", "docs/profiles.md", "docs/using.md"])
def test_the_examples_of_the_manual_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {"gesl": gesl}
    exec("\n".join(re.findall(r"(?s)```python\n(.*?)```", (ROOT / page).read_text())), names)
    assert names["model"].predict(["quickly", "toujours"]).tolist() == ["english", "french"]
