import json
from dataclasses import replace
from functools import partial

import numpy as np
import pytest

import gesl
from gesl.cli import run
from gesl.papers.checkpoint import Checkpoint
from gesl.papers.claims import claims_of
from gesl.papers.protocols import PROTOCOLS, as_in_paper, data_for
from gesl.papers.rerun import rerun
from gesl.papers.trials import draws


def write_words(path, count):
    data = gesl.sample(gesl.demo("words"), count, 0)
    rows = (
        f"{item},{label.replace('french', '<i>french')}" for item, label in zip(data.items, data.labels, strict=True)
    )
    path.write_text("\n".join(["word,label", *rows]))


def test_a_ledger_redoes_only_what_is_missing(tmp_path):
    done = []

    def square(number):
        done.append(number)
        return number, number**2

    def squares(numbers):
        return list(Checkpoint(tmp_path / "fits.json").run(square, numbers, [f"square {n}" for n in numbers], ""))

    squares([1, 2])
    assert squares([3, 1, 3, 2]) == [[3, 9], [1, 1], [3, 9], [2, 4]]
    assert sorted(done) == [1, 2, 3]


@pytest.mark.slow
def test_a_stopped_run_resumes_to_the_same_report(tmp_path, capsys, monkeypatch):
    write_words(tmp_path / "words_wiktionary.csv", 200)

    def reproduce(report):
        assert run(["reproduce", "words", "--quick", "--json", "--data", str(tmp_path), "-o", str(report)]) == 0
        return capsys.readouterr()

    report, record = tmp_path / "report.html", tmp_path / "report.fits.json"
    with pytest.raises(gesl.Cancelled), monkeypatch.context() as patch:
        patch.setattr("gesl.cli.console.watch", partial(gesl.watch, cancelled=record.exists))
        reproduce(report)
    assert not report.exists()
    out, notices = reproduce(report)
    assert "1 finished fit came from" in notices
    printed, page, saved = json.loads(out), report.read_text(), json.loads(record.read_text())

    # As if it had stopped four fits before the end.
    record.write_text(json.dumps(saved | {"fits": dict([*saved["fits"].items()][:-4])}))
    assert reproduce(report).out == out
    assert report.read_text() == page

    assert [row["method"] for row in printed["table"]] == ["GESL", "Levenshtein", "Transducer"]
    assert all(f"{row['test_accuracy']:.2%}" in page and row["small_size"] <= 45 for row in printed["table"])
    assert all(
        f"<h2>{part}" in page for part in ("Figure 4", "Figure 5", "Figure 6", "Figure 11", "Table 1", "Table 2")
    )
    assert "&lt;i&gt;french" in page
    assert "<i>french" not in page


def test_digits_are_even_against_odd_and_claims_follow_the_figures():
    result = rerun(PROTOCOLS["digits"], gesl.sample(gesl.demo("digits10"), 50, 0), True, Checkpoint(), 0)
    assert [("even", "odd")[int(digit) % 2] for digit in result.origins] == result.example.reasonable_labels_.tolist()

    def nearest_claim(accuracies):
        study = result.comparisons["neighbours"]
        series = [
            replace(one, scores=[[[scores[0]._replace(test=test)] for scores in row] for row in one.scores])
            for one, test in zip(study.series, accuracies, strict=True)
        ]
        changed = result.comparisons | {"neighbours": replace(study, series=tuple(series))}
        return claims_of(replace(result, comparisons=changed))[-1]

    assert nearest_claim([0.9, 0.8, 0.7])[1:] == (True, "90.0%, against 80.0% and 70.0%")
    assert not nearest_claim([0.9, 0.8, 0.95]).held
    assert {*as_in_paper(replace(result.data, labels=["0", "2"] * 25)).labels} == {"0", "2"}


def test_other_data_or_settings_share_no_fits():
    words = gesl.sample(gesl.demo("words"), 60, 0)
    relabelled = replace(words, labels=np.roll(words.labels, 1).tolist())
    keys = {draws(data, 40, 10, 10, 1, seed)[0].key for data in (words, relabelled) for seed in (0, 1)}
    assert len(keys) == 4


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["letters"], "Choose from: words, digits, sllc"),
        (["words", "--data", "absent"], "does not exist"),
        (["words", "--data", "few.csv"], "Give 200 or more"),
        (["digits", "--data", "few.csv"], "Give bitmaps"),
        (["digits", "--data", "empty"], "has no t10k-images"),
        (["words", "--data", "few.csv", "-o", "few.csv"], "would be lost"),
        (["words", "-o", "mine.html"], "no record of finished fits"),
    ],
)
def test_mistakes_get_one_line_and_lose_nothing(arguments, cause, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    write_words(tmp_path / "few.csv", 30)
    (tmp_path / "empty").mkdir()
    (tmp_path / "mine.fits.json").write_text("[1]")
    assert run(["reproduce", *arguments]) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert cause in line
    assert (tmp_path / "mine.fits.json").read_text() == "[1]"


def test_the_public_data_have_the_papers_sizes(outside_data):
    for protocol in PROTOCOLS.values():
        assert protocol.fitted_to(len(data_for(protocol, outside_data / "public")), quick=False) == protocol
