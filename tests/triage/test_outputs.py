"""The scripts, the report and the command."""

import json
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from bs4 import BeautifulSoup

import gesl
from gesl.cli import run
from gesl.inspection import runs
from gesl.methods import method_named
from gesl.model_selection import splits
from gesl.model_selection.splits import Parts
from gesl.reports.script import data_table, run_script, triage_script
from gesl.reports.triage import triage_report
from gesl.triaging import pool
from gesl.triaging.steps import triage
from gesl.tuning import folds
from tests.triage.made import added, of_kind, relabelled, strings

MARKUP = ["<b>bold</b>", "</script><img src=x>", '"""\n$x$ **y**', "[red]=1+1"]


def accuracy_from(script, *arguments):
    """Run a script here, which is quicker than in a new process."""
    names = {}
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sys, "argv", ["script.py", *map(str, arguments)])
        exec(script, names)
    return names["accuracy"]


def write_csv(path, data, separator=","):
    lines = [
        f"{label}{separator}{item}\n"
        for label, item in zip(["label", *data.labels], ["text", *data.items], strict=True)
    ]
    path.write_text("".join(lines))
    return str(path)


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["strings", "tokens", "trees", "bitmaps", "vectors"])
def test_every_methods_script_gives_its_accuracy(kind, tmp_path, monkeypatch):
    monkeypatch.setattr(folds, "MAX_TRAIN", 50)
    monkeypatch.setattr(pool, "MAX_TEST", 70)
    data = of_kind(kind, 400)
    (table := tmp_path / "data.jsonl").write_bytes(data_table(data))
    result = triage(data, seed=3)
    assert (result.train_items, result.test_items) == (50, 70)
    assert len({score.test.value for score in result.comparison.scores}) > 2
    for score in result.comparison.scores:
        assert accuracy_from(triage_script(result, str(table), as_table=True, score=score)) == score.test.value


def test_a_script_reads_as_the_user_did(tmp_path):
    data = strings(120, classes=4, changes=8)
    path = tmp_path / 'it\'s """ here.csv'
    rows = [f"{item.upper() if at % 3 else item}|{at % 2}|{data.labels[at]}\n" for at, item in enumerate(data.items)]
    path.write_text("".join(rows), "utf-16-le")
    groups = {"class 0": "class 1", "class 1": "class 0", "class 2": MARKUP[2], "class 3": None}
    layout = {"encoding": "utf-16-le", "separator": "|", "header": False, "item_column": 1, "label_column": 3}
    result = triage(gesl.read(path, fold_case=True, groups=groups, **layout))
    linear = next(score for score in result.comparison.scores if score.role == "linear")
    script = triage_script(result, score=linear)
    assert accuracy_from(script) == linear.test.value
    assert accuracy_from(script, path.rename(tmp_path / "moved.csv")) == linear.test.value
    (table := tmp_path / "cleaned.jsonl").write_bytes(data_table(result.data))
    assert accuracy_from(triage_script(result, "other.jsonl", as_table=True, score=linear), table) == linear.test.value


@pytest.mark.parametrize(
    ("kind", "settings"),
    [
        ("strings", {"beta": np.float64(0.01), "constraints": (("a", None, "<=", 0.01),), "blend": 0.25}),
        ("trees", {"tree_distance": "selkow", "loss": "logistic"}),
        ("vectors", {"kernel_pca": True}),
        ("strings", {"method": "svm"}),
        ("strings", {"method": "levenshtein"}),
    ],
)
def test_a_runs_script_gives_the_validation_accuracy_shown(kind, settings, tmp_path, monkeypatch):
    monkeypatch.setattr(splits, "MAX_VALIDATION", 37)
    data = of_kind(kind, 220)
    (table := tmp_path / "data.jsonl").write_bytes(data_table(data))
    parts = Parts.of(data, 2)
    request = runs.Request(*parts.key, method_named(settings.get("method"), kind)).but(**settings)
    trained = runs.train_run(request, parts)
    for step in (trained.curve.best, len(trained.curve.values) - 1):
        result = runs.Result(trained, step)
        assert accuracy_from(run_script(result, str(table), as_table=True)) == result.accuracy
    with pytest.raises(gesl.InputError, match="not trained here"):
        run_script(runs.Result(replace(trained, request=None), 0))


@pytest.mark.slow
def test_the_command_writes_json_a_report_and_a_script_that_runs(tmp_path, capsys):
    data, test = relabelled(strings(60, changes=5), {7: "class 0"}), strings(40, seed=1, changes=8)
    test = replace(test, labels=[label.upper() for label in test.labels])
    files = [write_csv(tmp_path / "train.csv", data), "--test", write_csv(tmp_path / "test.csv", test, ";")]
    report, script = tmp_path / "report.html", tmp_path / "model.py"
    assert run(["triage", *files, "--json", "--report", str(report), "--script", str(script), "--seed", "1"]) == 0
    summary = json.loads(capsys.readouterr().out)
    best = next(method for method in summary["methods"] if method["name"] == summary["recommended"])
    assert len(summary["methods"]) == 8 and best["model_size"] > 0 and 0.5 < best["test_accuracy"] < 1
    assert (summary["suspects"][0]["index"], summary["suspects"][0]["item"]) == (7, data.items[7])
    printed = subprocess.run([sys.executable, script], capture_output=True, text=True, check=True).stdout
    assert printed == f"Test accuracy: {best['test_accuracy']:.4f} ({best['test_accuracy']:.1%})\n"
    page = BeautifulSoup(report.read_text(), "html.parser")
    assert [lead.text for lead in page.select(".lead")] == list(summary["answers"].values())
    assert page.pre.text == script.read_text() and not page.select("script[src]")


def test_the_terminal_keeps_markup_and_no_file_is_lost(tmp_path, capsys):
    data = strings(40, changes=3)
    data = replace(data, labels=[("[red]a", ":smile:\x1b[2J")[(at + (at == 5)) % 2] for at in range(40)])
    path = write_csv(tmp_path / "data.csv", data)
    assert run(["triage", path]) == 0
    printed = capsys.readouterr().out
    assert all(text in printed for text in ("[red]a", ":smile:", data.items[5], "Majority class", "recommended"))
    assert "\x1b" not in printed
    out = str(tmp_path / "out")
    assert run(["triage", path, "--report", path]) == run(["triage", path, "--report", out, "--script", out]) == 2
    assert run(["triage", write_csv(tmp_path / "tiny.csv", strings(6)), "--script", out]) == 2
    assert "too few items" in capsys.readouterr().err and len(gesl.read(path)) == 40


def test_markup_stays_text_in_the_report():
    data = strings(60, changes=3)
    data = replace(data, labels=[MARKUP[(at + (at == 9)) % 2] for at in range(60)], name=MARKUP[1])
    page = BeautifulSoup(triage_report(triage(added(data, MARKUP * 2, MARKUP[:2] * 4))), "html.parser")
    assert set(MARKUP) <= {cell.text for cell in page.select("td")}
    assert not page.select("b, img") and len(page.select(".plotly-graph-div")) == 3


@pytest.mark.parametrize("kind", ["trees", "bitmaps"])
def test_the_report_draws_trees_and_digits(kind):
    data = relabelled(of_kind(kind, 50, changes=3), {4: "class 1"})
    page = BeautifulSoup(triage_report(triage(data)), "html.parser")
    worst = page.find("th", string="Likelier").find_next("tr")
    assert (
        len(worst.select("img[src^='data:image/svg']")) >= 2
        and worst.td.text == "5"
        and worst.img["alt"] == str(data.items[4])
    )
