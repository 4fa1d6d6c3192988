"""A file's other columns follow its items, and several columns can make one."""

import unicodedata
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import gesl
from gesl.data import pieces
from gesl.inspection.new_files import label_files
from gesl.session.versions import Origin, Version
from tests.use.made import COLUMNS, receptors


@pytest.fixture
def model(command):
    command(f"fit train.csv {COLUMNS} --method ngrams -o model.json")
    return gesl.load("model.json")


def test_other_columns_follow_each_item_through_a_split():
    table = receptors(60)
    for part in gesl.split(gesl.read(table, item_column="cdr3", label_column="epitope")):
        rows = table.set_index("id").loc[part.columns["id"]]
        assert (rows["cdr3"].tolist(), rows["donor"].tolist()) == (part.items, part.columns["donor"])


def test_sequence_ids_are_kept():
    Path("a.fasta").write_text(">p1 north\nACGT\n>p2 south\nGGCA\n")
    assert ["p1", "p2"] in [[cell.split()[0] for cell in one] for one in gesl.read("a.fasta").columns.values()]


def test_every_row_comes_back_in_order_with_its_columns(command, model):
    table = receptors(20, seed=2).drop(columns="epitope")
    table.loc[3, "cdr3"], table.loc[5, "cdr3"] = "", "hello world"
    table.to_csv("rows.csv", index=False)
    rows, notices = command("predict model.json rows.csv --json")
    assert pd.DataFrame(rows)[table.columns].equals(table)
    assert "much shorter" in rows[3]["note"] and "unknown symbols" in rows[5]["note"] and "2 unfamiliar" in notices
    items = [row["cdr3"] for row in rows]
    assert [row["prediction"] for row in rows] == model.predict(items).tolist()
    chances = [[row[f"probability_{name}"] for name in model.classes_] for row in rows]
    assert chances == pytest.approx(model.predict_proba(items))


def test_a_blank_line_shifts_no_answer(command, model):
    Path("list.txt").write_text("CASSIRSAAAQYF\n\nCASSPGTAAAQYF\n")
    rows, notices = command("predict model.json list.txt --json")
    assert [row["prediction"] for row in rows] == ["flu", None, "cmv"]
    assert rows[1]["note"] and "1 row could not be labelled" in notices


def test_a_pipe_gets_three_fields_unless_it_asks_for_all(command, model):
    bare, notices = command("predict model.json new.csv")
    assert {len(line.split("\t")) for line in bare.splitlines()} == {3} and "--all-columns" in notices
    header, *lines = command("predict model.json new.csv --all-columns")[0].splitlines()
    assert {"probability", "id", "donor"} <= {*header.split("\t")}
    assert [line.split("\t")[:3] for line in lines] == [line.split("\t") for line in bare.splitlines()]


def test_rows_can_be_ranked_for_a_class(command, model):
    chances = [row["probability_ebv"] for row in command("predict model.json new.csv --rank EBV --json")[0]]
    assert len(chances) == 90 and chances == sorted(chances, reverse=True) and chances[0] > chances[-1]


@pytest.mark.parametrize("name", ["rows.csv", "rows.txt", "rows.fasta"])
def test_a_file_read_in_pieces_gives_the_same_rows(command, model, monkeypatch, name):
    table = receptors(200, seed=3)
    table.loc[::7, "id"] = 'two\nlines, "quoted"'
    table.loc[::11, "cdr3"] = ""
    table.to_csv("rows.csv", index=False)
    Path("rows.txt").write_text("\n".join(table["cdr3"][1:]))
    Path("rows.fasta").write_text("".join(f">s{at}\n{one}\n" for at, one in enumerate(table["cdr3"]) if one))
    whole = command(f"predict model.json {name} --json")[0]
    monkeypatch.setattr(pieces, "_PIECE", 300)
    assert len([*pieces.read_in_pieces([name], reading=model.reading_, labels=False, strict=False)]) > 5
    assert command(f"predict model.json {name} --json")[0] == whole


def test_donors_are_not_taken_for_labels(model):
    receptors(30, seed=2).drop(columns="epitope").to_csv("bare.csv", index=False)
    assert label_files(model, "bare.csv", None, 0.9).evaluation is None
    labelled = receptors(90, seed=1)
    accuracy = label_files(model, "new.csv", None, 0.9).evaluation.accuracy
    assert accuracy == model.score(labelled["cdr3"], labelled["epitope"])


@pytest.mark.parametrize("method", ["gesl", "profiles", "ngrams", "svm"])
def test_a_category_beside_the_sequence_is_used_and_has_its_share(command, method):
    line = f"fit train.csv --test new.csv --method {method} --json -o model.json"
    (alone,), _ = command(f"{line} {COLUMNS}")
    (joined,), _ = command(f"{line} --item-column gene {COLUMNS}")
    assert joined["test_accuracy"] > alone["test_accuracy"] + 0.05
    model, table = gesl.load("model.json"), receptors(90, seed=1)
    assert model.score(table, table["epitope"]) == joined["test_accuracy"]
    own, other = (model.column_shares((gene, "CASSWWWAAAQYF"), "cmv") for gene in ("TRBV7", "TRBV19"))
    assert [*own] == ["gene", "cdr3"] and own["gene"] > other["gene"]


def test_the_cleaned_table_is_the_users_own_with_only_the_chosen_changes():
    rows = [[f"No {at}", f"Word{at}", ("North", "South")[at % 2] if at != 2 else ""] for at in range(30)]
    content = "\n".join(map(",".join, [["Id", "Word", "Label"], *rows])).encode()
    origin = Origin((("words.csv", content),), {"fold_case": True, "item_column": "Word"})
    columns, cleaned = Version.of(origin).cleaned({0: "South", 2: None}).cleaned_table()
    rows[0][2] = "South"
    del rows[3]  # the third item, since a row without a label gave none
    assert (columns, [*cleaned]) == (["Id", "Word", "Label"], rows)


def test_a_loaded_model_prepares_items_as_its_training_file_was(command):
    command("fit demo:words --method ngrams --fold-case -o model.json")
    items = ["Quickly", "TOUJOURS", "Été", unicodedata.normalize("NFD", "Été")]
    Path("items.txt").write_text("\n".join(items), "utf-8")
    scores = gesl.load("model.json").predict_with_scores(items)[1]
    assert scores == pytest.approx([row["score"] for row in command("predict model.json items.txt --json")[0]])
    assert np.array_equal(scores, gesl.load("model.json").predict_with_scores(["quickly", "toujours", "été", "été"])[1])
