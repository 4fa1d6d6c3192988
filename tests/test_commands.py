"""`gesl convert`, `gesl fit` and `gesl predict`, as a user runs them."""

import csv
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import gesl
from gesl.cli import run
from gesl.data.write import write_table
from gesl.models.cost_table import read_costs
from tests.models.examples import misreadings, three_clouds, two_forests
from tests.reference import two_languages

WORDS, LABELS = two_languages(80)
NEW_WORDS, NEW_LABELS = two_languages(30, seed=1)


def table(name, columns, *cells):
    write_table(Path(name), columns, zip(*cells, strict=True))


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    table("words.csv", ("word", "label"), WORDS, LABELS)
    table("test.csv", ("word", "label"), NEW_WORDS, NEW_LABELS)


@pytest.fixture
def command(command):
    """Without the notices."""
    return lambda line: command(line)[0]


def test_fit_saves_the_very_model_that_it_scored(command):
    (summary,) = command("fit words.csv --test test.csv -o model.json --seed 4 --json")
    saved, own = gesl.load("model.json"), gesl.GESLClassifier(random_state=4).fit(WORDS, LABELS)
    assert np.array_equal(saved.decision_function(NEW_WORDS), own.decision_function(NEW_WORDS))
    assert summary["test_accuracy"] == own.score(NEW_WORDS, NEW_LABELS)
    assert summary["test_interval"][0] < summary["test_accuracy"] <= summary["test_interval"][1]
    assert (summary["model_size"], summary["train_items"]) == (len(own.reasonable_items_), 80)


def test_without_a_test_file_a_fifth_is_held_out(command):
    printed = command("fit words.csv --beta 0.01 --eta-gamma 0.5 --lam 2 --refit-share 0.5 --symmetric -o model.json")
    assert "on 16 test items" in printed and "from 64 training items" in printed
    assert "beta 0.01, eta_gamma 0.5" in printed and "lam 2, refit_share 0.5" in printed
    assert gesl.load("model.json").symmetric


def test_predict_reads_as_training_did(command):
    table("tokens.csv", ("text", "label"), [" ".join(word) for word in WORDS], LABELS)
    Path("new.txt").write_text("A A B B\ng H h G\n")
    command("fit tokens.csv --tokens --fold-case -o model.json")
    rows = command("predict model.json new.txt --json")
    assert [(row["item"], row["prediction"]) for row in rows] == [(list("aabb"), "north"), (list("ghhg"), "south")]
    assert [row["score"] for row in rows] == abs(
        gesl.load("model.json").decision_function([r["item"] for r in rows])
    ).tolist()
    assert command("predict model.json new.txt").startswith("a a b b\tnorth\t")


def test_predict_writes_users_text_as_text(command):
    gesl.save(gesl.NeighboursClassifier(gesl.Levenshtein()).fit(WORDS, LABELS), "model.json")
    Path("new.txt").write_text("=aabb\ngghh\n")
    assert command("predict model.json new.txt -o out.csv") == ""
    rows = list(csv.reader(Path("out.csv").read_text("utf-8-sig").splitlines()))
    assert [row[:3] for row in rows] == [
        ["item", "prediction", "score"],
        ["'=aabb", "north", "1.0"],
        ["gghh", "south", "1.0"],
    ]


def test_trees_go_through_every_command(command):
    trees, labels = two_forests(60)
    table("trees.tsv", ("tree", "label"), trees, labels)
    assert command("convert trees.tsv")[0] == {"label": "north", "kind": "trees", "item": str(trees[0])}
    command("fit trees.tsv --tree-distance selkow -o model.json")
    assert [row["prediction"] for row in command("predict model.json trees.tsv --json")] == list(
        gesl.load("model.json").predict(trees)
    )


def test_a_model_remembers_how_its_pictures_were_traced(command):
    pictures = np.full((40, 12, 12), 255, np.uint8)
    for at, picture in enumerate(pictures):
        picture[2 : 7 + at // 10, 2 : 4 + at // 2 % 2] = 90
        picture[:] = picture.T.copy() if at % 2 else picture
    np.savez("bars.npz", images=pictures, labels=["upright", "flat"] * 20)
    (summary,) = command("fit bars.npz --threshold 128 --polarity dark -o model.json --json")
    assert summary["kind"] == "bitmaps" and gesl.load("model.json").reading_.threshold == 128
    rows = command("predict model.json bars.npz --json")
    assert [row["prediction"] for row in rows] == ["upright", "flat"] * 20
    assert rows[0]["item"] == command("convert bars.npz")[0]["item"] == gesl.freeman_chain(pictures[0])


def test_vectors_go_through_every_command(command):
    items, labels = three_clouds(90)
    items = items.round(2)
    cells = [[str(value).replace(".", ",") for value in column] for column in items.T]
    cells[0][0] = ""
    table("numbers.tsv", (*"abcd", "label"), *cells, labels)
    chosen = "numbers.tsv --feature a --feature b --feature c --missing fill --decimal ,"
    assert command(f"convert {chosen}")[0] == {"label": "0", "kind": "vectors", "item": [None, *items[0, 1:3]]}
    (summary,) = command(f"fit {chosen} --test numbers.tsv --beta 0.1 --gamma 0.01 --kernel-pca -o model.json --json")
    assert summary["settings"].items() >= {"beta": 0.1, "gamma": 0.01, "kernel_pca": True}.items()
    command(f"convert {chosen} -o clean.xlsx")
    for file in ("numbers.tsv", "clean.xlsx"):
        predicted = [int(row["prediction"]) for row in command(f"predict model.json {file} --json")]
        assert np.mean(np.equal(predicted, labels)) == summary["test_accuracy"] > 0.85


def test_classes_are_grouped_and_dropped(command):
    table("four.csv", ("word", "label"), WORDS, list("abcd") * 20)
    assert {row["label"] for row in command("convert four.csv --group x=a,b --drop c")} == {"x", "d"}


def test_tuning_keeps_to_the_size_and_to_what_is_given(command):
    line = "fit words.csv --max-size 4 --beta 0.001 --alpha 0.1 --pairing random --blend 0 --refit-share 1 --json"
    (summary,) = command(line)
    assert 0 < summary["model_size"] <= 4 and summary["trials"] == 3 and summary["settings"]["beta"] == 0.001


def test_costs_go_out_and_come_back(command):
    (learned,) = command("fit words.csv --lam 1 --save-costs costs.xlsx -o learned.json --json")
    (fixed,) = command("fit words.csv --lam 1 --costs costs.xlsx -o fixed.json --json")
    assert (fixed["test_accuracy"], fixed["model_size"]) == (learned["test_accuracy"], learned["model_size"])
    assert gesl.load("fixed.json").coef_ == pytest.approx(gesl.load("learned.json").coef_)
    assert command("fit words.csv --costs costs.xlsx --cheapest --json")[0]["settings"]["scripts"] == "cheapest"


def test_pairs_give_costs_that_show_the_confusions(command):
    table("pairs.csv", ("left", "right"), *misreadings(300))
    table("more.csv", ("left", "right"), *misreadings(50, seed=1))
    (summary,) = command("fit --pairs pairs.csv --test more.csv --save-costs costs.csv -o model.json --json")
    assert {one["source"] + one["target"] for one in summary["cheapest_changes"][:2]} == {"0O", "1l"}
    assert summary["test_accuracy"] > 0.95 and summary["test_items"] == 100
    assert np.array_equal(read_costs("costs.csv").costs, gesl.load("model.json").costs_)
    assert "“0” → “O” 0.000" in command("fit --pairs pairs.csv")


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("fit", "FILE"),
        ("fit absent.csv", "absent.csv: No such file"),
        ("fit empty.csv", "empty.csv: The file is empty"),
        ("fit one.csv", "one.csv: Every item is of one class"),
        ("fit bare.txt", "bare.txt: no labels"),
        ("fit demo:nothing", "Choose from: words"),
        ("fit words.csv --beta much", "--beta is “much”"),
        ("fit words.csv --alpha 2", "at most 1"),
        ("fit words.csv --seed -1", "--seed"),
        ("fit words.csv --gamma 0.1", "--gamma cannot be used with GESL for strings"),
        ("fit demo:wine --eta-gamma 0.1", "--eta-gamma cannot be used with SLLC for vectors"),
        ("fit demo:wine --save-costs costs.csv", "--save-costs cannot be used with SLLC for vectors"),
        ("fit words.csv --max-size 0", "max_size"),
        ("fit words.csv --max-size 5 --lam 1", "decides the size"),
        ("fit words.csv --scheduler unused://", "without --tune"),
        ("fit words.csv --cheapest", "without --costs"),
        ("fit words.csv --tune --pairs", "do not go together"),
        ("fit words.csv --pairs --lam 1", "--lam cannot be used with --pairs"),
        ("fit words.csv --pairs --drop north", "--drop cannot be used with --pairs"),
        ("fit words.csv --costs test.csv", "test.csv: No row and column"),
        ("fit words.csv --costs costs.csv --beta 1", "--beta cannot be used with --costs"),
        ("fit words.csv -o words.csv", "would be lost"),
        ("fit words.csv --save-costs words.csv", "would be lost"),
        ("fit words.csv --save-costs out.csv -o out.csv", "both"),
        ("fit words.csv -o nowhere/model.json", "does not exist"),
        ("fit words.csv --group even", "no column"),
        ("convert words.csv -o out.pdf", "the ending"),
        ("predict words.csv words.csv", "words.csv: This is no model file"),
        ("predict costs.json words.csv", "no classifier"),
    ],
)
def test_a_mistake_gets_one_line_and_changes_no_file(line, cause, capsys):
    Path("empty.csv").touch()
    Path("bare.txt").write_text("\n".join(WORDS))
    Path("costs.csv").write_text(",(gap),a\n(gap),0,1\na,1,0")
    table("one.csv", ("word", "label"), WORDS, ["same"] * 80)
    gesl.save(gesl.Levenshtein().fit(WORDS), "costs.json")
    before = {path: path.read_bytes() for path in Path().iterdir()}
    assert run(line.split()) == 2
    out, err = capsys.readouterr()
    errors = [one for one in err.splitlines() if not one.startswith("Note: ")]
    assert out == "" and len(errors) == 1 and cause in errors[0]
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


def test_help_loads_no_heavy_library(request):
    shown = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "gesl", "fit", "--help"],
        cwd=request.config.rootpath, capture_output=True, text=True, check=True,
    )  # fmt: skip
    assert "--max-size" in shown.stdout and "numpy" not in shown.stderr
