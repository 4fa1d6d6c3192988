import io
import json
from dataclasses import asdict, replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.datasets import dump_svmlight_file, load_breast_cancer, load_wine

import gesl
from gesl.data.dataset import Dataset
from gesl.data.demos import DEMOS
from gesl.edit.items import identity_of
from gesl.kinds import to_item
from gesl.kinds.numbers import meanings
from gesl.model_selection.splits import Parts
from tests.data.making import noticed, npz, read, read_files, refusal, workbook

MATRIX = np.array([[1.5, 1200.25, 3], [-2.25, 950, 7], [0.5, 31000, 4], [4, 2000, 9], [3.125, 15.5, 1], [2, 7, 8]])
LABELS = list("aabbab")
NAMES = ("length", "mass", "count")
FRAME = pd.DataFrame(MATRIX, columns=NAMES).assign(sort=LABELS)
CLEAN = FRAME.to_csv(index=False)


def dressed(thousands, decimal, separator):
    marks = str.maketrans({",": thousands, ".": decimal})
    frame = FRAME.map(lambda cell: cell if isinstance(cell, str) else f"{cell:,g}".translate(marks))
    return frame.to_csv(index=False, sep=separator)


SAVED = {
    "clean.csv": CLEAN,
    "indexed.csv": FRAME.set_axis([5, 3, 1, 0, 2, 4]).to_csv(),
    "counted.csv": FRAME.set_axis(range(1, 7)).to_csv(index_label="case"),
    "identified.csv": FRAME.assign(PatientId=[81, 17, 55, 23, 90, 12], name=list("uvwxyz"), site=4).to_csv(index=False),
    "label first.tsv": FRAME[["sort", *NAMES]].to_csv(index=False, sep="\t"),
    "bare.csv": FRAME.to_csv(index=False, header=False),
    "spaces.dat": FRAME.to_string(index=False),
    "numbered.csv": FRAME.set_axis(range(4), axis=1).to_csv(index=False),
    "german.csv": dressed(".", ",", ";"),
    "french.csv": dressed("\u202f", ",", ";"),
    "swiss.txt": dressed("'", ".", ";"),
    "english.csv": dressed(",", ".", ","),
    "quoted commas.csv": dressed("", ",", ","),
    "report.csv": "Birds, by weight\n" + CLEAN.replace("sort\n", "sort\ncm,g,,\n") + "Total,35172.75,32,\nSource: us\n",
    "book.xlsx": workbook(Sheet=[list(FRAME), ["1,5", "1.200,25", "3", "a"], *FRAME.to_numpy().tolist()[1:]]),
    "records.json": FRAME.to_json(orient="records"),
    "lists.jsonl": "\n".join(json.dumps({"label": y, "v": x}) for x, y in zip(MATRIX.tolist(), LABELS, strict=True)),
    "arrays.npz": npz(X=MATRIX, y=LABELS),
}


@pytest.mark.parametrize("name", SAVED)
def test_numbers_however_saved_are_read_as_meant(name):
    data = read(SAVED[name], name)
    assert (data.kind, data.labels, len(data.features)) == ("vectors", LABELS, 3)
    np.testing.assert_array_equal(data.items, MATRIX)
    remembered = gesl.Reading(**json.loads(json.dumps(asdict(data.reading))))
    assert remembered == data.reading
    again = read(SAVED[name], name, reading=remembered)
    assert again.labels == LABELS
    np.testing.assert_array_equal(again.items, MATRIX)


def test_columns_that_are_left_out_are_named_and_can_be_chosen():
    data = read(SAVED["identified.csv"])
    assert data.features == NAMES
    assert (
        noticed(data, "identifiers", "PatientId") and noticed(data, "text", "name") and noticed(data, "varies", "site")
    )
    chosen = read(SAVED["identified.csv"], features=["site", 1, "PatientId"])
    assert chosen.features == ("site", "length", "PatientId") and chosen.items[0].tolist() == [4, 1.5, 81]


@given(st.integers(-(10**9), 10**9), st.sampled_from([",.", ".,", " ,", "’.", "\xa0."]))
def test_a_number_with_cents_has_its_one_meaning(cents, marks):
    assert meanings(f"{cents / 100:,.2f}".translate(str.maketrans(",.", marks))) == {marks[1]: cents / 100}


@pytest.mark.parametrize(
    ("text", "value"),
    [("−3", -3), ("(2.5)", -2.5), ("$1,200.50", 1200.5), ("4,5 €", 4.5), ("25%", 0.25), ("1,5E-2", 0.015), (".5", 0.5)],
)
def test_dressed_numbers(text, value):
    assert set(meanings(text).values()) == {value}


@pytest.mark.parametrize("text", ["1.2.3", "01.02.2024", "2024-05-01", "12:30", "1_000", "1 2", "e5", "(3", "--3", "."])
def test_what_is_no_number(text):
    assert meanings(text) == {}


@pytest.mark.parametrize(("mark", "other"), [".,", ",."])
def test_a_doubtful_mark_is_refused_until_it_is_settled(mark, other):
    text = f"a;b;label\n1{mark}500;2;x\n12;3;y\n"
    assert f"“1{mark}500” in line 2, column “a”, may mean 1.5 or 1500" in refusal(text)
    assert read(text, decimal=mark).items[0][0] == read(text.replace(";3;", f";3{mark}5;")).items[0][0] == 1.5
    assert read(text, decimal=other).items[0][0] == read(text.replace(";3;", f";3{other}5;")).items[0][0] == 1500


def test_a_point_is_beyond_doubt_between_commas_and_in_a_workbook():
    assert read("a,b,label\n1.500,2,x\n12,3,y\n").items[0][0] == 1.5
    book = workbook(Sheet=[["a", "b", "label"], [1.234, "2,5", "x"], [12, 3, "y"]])
    assert read(book, "a.xlsx", decimal=",").items[0].tolist() == [1.234, 2.5]


@pytest.mark.parametrize("gap", ["", "?", "NA", "n/a", "NaN", "-", "#DIV/0!"])
def test_gaps_are_reported_and_dropped_or_kept(gap):
    text = CLEAN.replace("950.0", gap)
    dropped = read(text)
    np.testing.assert_array_equal(dropped.items, np.delete(MATRIX, 1, axis=0))
    assert dropped.labels == list("abbab") and noticed(dropped, "Left out 1", "line 3")
    for kept in (read(text, missing="fill"), read(text, reading=dropped.reading, labels=False)):
        np.testing.assert_array_equal(kept.items, np.where(MATRIX == 950, np.nan, MATRIX))
        assert noticed(kept, "1 in “mass”")


@pytest.mark.parametrize(
    ("content", "options", "words"),
    [
        (CLEAN.replace("950.0", "about 950"), {}, "“about 950” in line 3, column “mass”, is no number"),
        (CLEAN.replace("950.0", "1e999"), {}, "“1e999” in line 3"),
        (CLEAN, {"decimal": ","}, "with the decimal mark “,”"),
        (CLEAN, {"decimal": ";"}, "Give “.” or “,”"),
        (CLEAN, {"missing": "guess"}, "drop, fill"),
        (CLEAN, {"features": ["width"]}, "no column “width”"),
        (CLEAN, {"features": ["count"], "label_column": "count"}, "cannot be a feature"),
        ("label,text\na,x\nb,y\n", {"kind": "vectors"}, "No column holds numbers"),
        ("a,b,label\n1,,x\n2,,x\n,3,y\n,4,y\n", {}, "every row lacks a number"),
        ("1 1:2 2:3\n0 1:2 2:4\n1 2:x\n", {}, "“2:x” in line 3"),
    ],
)
def test_a_refusal_names_its_cause(content, options, words):
    assert words in refusal(content, **options)


@pytest.mark.parametrize(
    "new",
    [
        "COUNT,extra,mass,length\n3,9,20,1.5\n",
        "1.5,20,3\n",
        "1.5,20,3,70,q,4\n",
        "1.5,20,3,a,70,q,4\n",
        '{"label": null, "kind": "vectors", "item": [1.5, 20, 3]}',
    ],
)
def test_a_new_file_gives_the_features_of_training(new):
    data = read(new, "new", reading=read(SAVED["identified.csv"]).reading, labels=False)
    assert data.features == NAMES and data.items[0].tolist() == [1.5, 20, 3]


def test_a_new_file_that_lacks_a_feature_is_refused():
    reading = read(CLEAN).reading
    assert "no column “mass”" in refusal("length,count\n1,2\n", reading=reading)
    assert "2 values, but the training data had 3" in refusal("1,2\n", reading=reading)
    assert "no feature named “length”" in refusal("1 1:2 2:3\n", reading=reading)


@pytest.mark.parametrize("zero_based", [True, False])
def test_libsvm_as_scikit_learn_writes_it(zero_based):
    matrix, file = np.random.default_rng(0).normal(size=(30, 5)).round(3).clip(0), io.BytesIO()
    matrix[4] = 0
    dump_svmlight_file(matrix, np.arange(30) % 2, file, zero_based=zero_based, comment="made up", query_id=[1] * 30)
    data = read(file.getvalue(), "train")
    assert data.labels == ["0", "1"] * 15
    np.testing.assert_allclose(data.items, matrix)


def test_libsvm_files_with_other_indices_are_read_alike():
    data = read_files({"a": "+1 1:5 2:1\n-1 2:2\n", "b": "-1 1:7 4:3\n"})
    assert data.features == ("x1", "x2", "x4") and np.array(data.items).tolist() == [[5, 1, 0], [0, 2, 0], [7, 0, 3]]
    assert read("x1,x2,x4\n1,2,3\n", reading=replace(data.reading, label_column="y")).items[0].tolist() == [1, 2, 3]
    assert read("2:8\n", "new", reading=data.reading).items[0].tolist() == [0, 8, 0]
    longer = read("1 4:2 9:1\n", "new", reading=data.reading)
    assert longer.items[0].tolist() == [0, 0, 2] and noticed(longer, "x9")


def test_a_table_for_each_class_keeps_a_feature_that_varies_only_between_them():
    data = read_files({"a.csv": "h,w\n1,2.5\n1,3\n", "b.csv": "w,h\n4.5,2\n5,2\n"})
    assert data.labels == list("aabb") and np.array(data.items).tolist() == [[1, 2.5], [1, 3], [2, 4.5], [2, 5]]


def test_y_beside_x_is_a_feature():
    data = read("x,y,colour\n1,2,red\n1,3,red\n2,2,blue\n3,3,blue\n")
    assert data.features == ("x", "y") and data.labels == ["red", "red", "blue", "blue"]


def test_many_measurements_are_no_picture():
    file, matrix = io.BytesIO(), np.random.default_rng(0).normal(size=(8, 256))
    np.savetxt(file, np.column_stack([matrix, np.arange(8) % 2]))
    data = read(file.getvalue(), "embeddings.txt")
    assert data.labels == ["0", "1"] * 4
    np.testing.assert_array_equal(data.items, matrix)


@pytest.mark.parametrize("typed", ["1.5 20 ?", "1.5,20,", "1,5; 20; NA", "[1.5, 20, nan]", "1,5 20 -", "1.5\t20\t?"])
def test_a_typed_row_becomes_a_vector(typed):
    np.testing.assert_array_equal(to_item(typed, read(CLEAN).reading), [1.5, 20, np.nan])


@pytest.mark.parametrize(("typed", "words"), [("1 2", "had 3"), ("1 x 3", "“x” at place 2"), ("", "had 3")])
def test_a_wrongly_typed_row_is_refused(typed, words):
    with pytest.raises(gesl.InputError, match=words):
        to_item(typed, read(CLEAN).reading)


@pytest.mark.parametrize("name", DEMOS)
def test_each_demo_is_of_its_kind_and_splits_without_leaks(name):
    data = gesl.demo(name)
    assert data.kind == DEMOS[name].kind and f"{len(data):,}" in DEMOS[name].about
    parts = Parts.of(data, 0)
    assert set(parts.test.labels) == set(data.labels)
    assert abs(len(parts.train) / len(data) - 0.6) < 0.02


@pytest.mark.parametrize(("name", "load"), [("breast", load_breast_cancer), ("wine", load_wine)])
def test_scikit_learns_sets_come_through_unchanged(name, load):
    data, bunch = gesl.demo(name), load()
    assert data.features == tuple(bunch.feature_names) and data.labels == list(bunch.target_names[bunch.target])
    np.testing.assert_array_equal(data.items, bunch.data)


def test_repeats_of_a_vector_stay_in_one_part():
    items = [np.array([at % 20, (0.0, -0.0)[at // 20 % 2], (np.nan, -np.nan)[at // 40]]) for at in range(80)]
    parts = Parts.of(Dataset(items, ["ab"[at % 2] for at in range(80)], "vectors"), 0)
    values = [{*map(identity_of, part.items)} for part in (parts.train, parts.validation, parts.test)]
    assert [len(part) for part in values] == [12, 4, 4]
