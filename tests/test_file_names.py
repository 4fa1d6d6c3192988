"""What the commands do with file names before any work."""

import json
from pathlib import Path

import pytest

from gesl.cli import run
from gesl.cli.wildcards import expand_wildcards
from gesl.countdown import Countdown
from tests.reference import two_languages


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("set [1]").mkdir()
    for seed, name in enumerate(["b.csv", "a.csv", "new1.tab", "new2.tab"]):
        rows = map("{},{}".format, *two_languages(20, seed))
        Path("set [1]", name).write_text("\n".join(["word,label", *rows]))


def test_patterns_give_what_the_listed_files_give(capsys):
    def summary(*arguments):
        assert run(["fit", *arguments, "--json"]) == 0
        return json.loads(capsys.readouterr().out) | {"seconds": 0}

    found = summary("set [1]/*.csv", "--test", "set [1]/new?.tab")
    assert found == summary(
        "set [1]/a.csv", "set [1]/b.csv", "--test", "set [1]/new1.tab", "--test", "set [1]/new2.tab"
    )
    assert (found["train_items"], found["test_items"]) == (40, 40)


def test_the_explorer_opens_a_pattern(monkeypatch):
    opened = []
    monkeypatch.setattr("gesl.cli.serve.serve", lambda start, _: opened.extend(start.files))
    assert run(["app", "*/*.csv"]) == 0 and [Path(name).name for name in opened] == ["a.csv", "b.csv"]


@pytest.mark.parametrize(
    ("arguments", "cause"), [(["*.fasta"], "*.fasta"), (["*/*.csv", "-o", "set [1]/a.csv"], "would be lost")]
)
def test_a_pattern_is_checked_like_a_name(arguments, cause, capsys):
    assert run(["fit", *arguments]) == 2 and cause in capsys.readouterr().err


def test_the_home_folder_is_expanded_and_a_demo_is_not(monkeypatch, tmp_path):
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path))
    demo, found = expand_wildcards(["demo:words", "~/*/a.csv"])
    assert (demo, Path(found)) == ("demo:words", tmp_path / "set [1]/a.csv")


@pytest.mark.parametrize("line", ["fit -o", "fit --save-costs", "triage -o", "triage --report", "triage --script"])
def test_an_output_that_cannot_be_written_is_refused_before_any_work(line, capsys, monkeypatch):
    stages = []
    monkeypatch.setattr(Countdown, "advance", lambda _, stage, share: stages.append(stage))
    assert run([*line.split(), "x" * 300 + ".csv", "demo:words"]) == 2
    assert "cannot be written" in capsys.readouterr().err and not stages
    assert run(["convert", "demo:words"]) == 0 and stages
