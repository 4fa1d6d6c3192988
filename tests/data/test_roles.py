"""No column is given a role in silence, and two plausible readings are a question."""

import numpy as np
import pytest

import gesl
from gesl.data.faults import TableError
from tests.data.making import WORDS, lines, noticed, read, refusal, rows_of

RNG = np.random.default_rng(0)
DNA = [(("site", "other")[at % 2], "".join(RNG.choice(list("acgt"), 12))) for at in range(16)]
RAGGED = [(None, sequence[: 9 + at % 3]) for at, (_, sequence) in enumerate(DNA)]
MATRIX = RNG.integers(1, 99, (12, 3)).tolist()
CLASSES = [str(at % 3) for at in range(12)]


def table(*columns, gap=","):
    return "".join(
        gap.join(str(cell) for part in row for cell in np.ravel(part)) + "\n" for row in zip(*columns, strict=True)
    )


def test_what_was_chosen_is_said_in_one_line():
    data = read(lines("{n},{1},{0}"))
    assert data.notices == [data.layout.summary] and data.notices[0].code == "assumed"
    assert (
        "items from “column 2” and the labels from “column 3”, and kept “column 1” beside them" in data.layout.summary
    )
    assert data.layout.roles == ("", "item", "label") and data.layout.rows[0] == ("1", "molen", "dutch")


@pytest.mark.parametrize("head", ["id,sequence,len\n", "id,sequence,nt\n", ""])
def test_a_length_is_no_label(head):
    data = read(head + "".join(f"r{at},{item},{len(item)}\n" for at, (_, item) in enumerate(RAGGED)))
    assert rows_of(data) == RAGGED and noticed(data, "no labels")


@pytest.mark.parametrize("column", [["score", 0.5, 0.25], ["count", 1, 2], ["fold", "train", "test"]])
def test_measures_and_splits_are_no_labels(column):
    rows = [(item, column[1 + at % 2]) for at, (_, item) in enumerate(DNA)]
    assert read(f"sequence,{column[0]}\n" + lines("{0},{1}", rows)).labels is None


@pytest.mark.parametrize(
    "numbers",
    [
        [51_002 + 977 * (at // 2 * 2 if at < 2 else at) for at in range(12)],
        RNG.permutation(12) + 1,
        RNG.integers(10**5, 10**7, 12),
    ],
)
@pytest.mark.parametrize("head", ["", "Sample code number,a,b,c,class\n"])
def test_a_sample_number_is_no_feature(numbers, head):
    data = read(head + table(numbers, MATRIX, CLASSES))
    assert rows_of(data) == list(zip(CLASSES, MATRIX, strict=True)) and noticed(data, "identifiers")


ONE_HOT = np.eye(3, dtype=int)[np.arange(12) % 3]
PICTURES = np.zeros((12, 8, 8), int)
PICTURES[:, 2:4, 3:5] = 1


@pytest.mark.parametrize("first", [False, True])
def test_one_hot_labels_are_neither_pixels_nor_features(first):
    for values, items in ((PICTURES, ["0642"] * 12), (MATRIX, MATRIX)):
        text = table(*((ONE_HOT, values) if first else (values, ONE_HOT)), gap=" ")
        data = read(text, "a.data")
        assert rows_of(data) == list(zip(CLASSES, items, strict=True)) and noticed(data, "one-hot")
        assert rows_of(read(text, "b.data", reading=data.reading)) == rows_of(data)


def test_one_hot_labels_can_be_named_and_must_be_one_hot():
    text = "a,b,c,cat,dog,eel\n" + table(MATRIX, ONE_HOT)
    assert read(text).labels == read(text, label_column="4-6").labels == ["cat", "dog", "eel"] * 4
    assert "not one-hot in line 2" in refusal(text, label_column="3-6")
    assert len(read(text, label_column="none").features) == 6


@pytest.mark.parametrize("gap", [",", " ", "\t"])
@pytest.mark.parametrize("head", [False, True])
def test_a_letter_in_each_column_makes_one_string(gap, head):
    names = gap.join(["tag", *(f"p{at}" for at in range(12))]) + "\n" if head else ""
    data = read(names + table([row[0] for row in DNA], [list(row[1]) for row in DNA], gap=gap), "a.data")
    assert rows_of(data) == DNA
    assert read(",".join(DNA[0][1]), reading=data.reading, labels=False).items == [DNA[0][1]]


def test_a_class_of_one_letter_among_letters():
    letters = [list(item) for _, item in DNA]
    assert read(table(list("+-" * 8), letters)).labels == list("+-" * 8)
    assert "“column 13” or “column 1”" in refusal(table(list("ac" * 8), letters))


def test_columns_of_words_can_be_joined_as_tokens():
    text = "cost,doors,class\n" + "high,two,bad\nlow,four,good\n" * 4
    assert "items may be in “cost” or “doors”" in refusal(text)
    data = read(text, kind="strings", features=["1-2"])
    assert data.items[:2] == [["high", "two"], ["low", "four"]]
    assert read("doors,cost\ntwo,low\n", reading=data.reading, labels=False).items == [["low", "two"]]


def test_a_first_row_of_data_is_no_header():
    names = ["K7", "WEXB", *range(900, 886, -1)]
    assert rows_of(read(table([row[0] for row in DNA], names, [row[1] for row in DNA]))) == DNA
    rare = [("rare", DNA[0][1]), *DNA]
    assert rows_of(read(lines("{0},{1}", rare))) == rare
    assert read("5.5,1.5,9,rare\n" + table(MATRIX, ["x", "y"] * 6)).labels[0] == "rare"


def test_blank_column_names_are_left_out():
    data = read("label,text,,,\n" + lines("{0},{1},,,").replace("fiets,,", "fiets,checked,twice"))
    assert rows_of(data) == WORDS and noticed(data, "2 unnamed columns")
    assert "extra field in line 3" in refusal("label,text,\n" + lines("{0},{1},").replace("fiets", "fiets,bel"))


def test_names_and_numbers_between_spaces():
    text = table([f'"{item} x"' for _, item in DNA[:12]], np.divide(MATRIX, 4), ["in", "out"] * 6, gap="   ")
    assert read(text, "a.data").items[3].tolist() == np.divide(MATRIX[3], 4).tolist()


def test_tabs_that_only_line_up_columns():
    assert rows_of(read(lines("{0},n{n},\t\t{1}", DNA), "a.data")) == DNA
    text = table(MATRIX, CLASSES, gap="\t").replace("\t1\n", "\t\t1\n")
    assert rows_of(read(text, "a.txt")) == list(zip(CLASSES, MATRIX, strict=True))


def test_headers_that_programs_make_up():
    assert rows_of(read("v1,v2,,\n" + lines("{0},{1},,", DNA).replace(",,", ",a remark,", 1))) == DNA
    letters = table([list(item) for _, item in DNA], [label for label, _ in DNA])
    assert rows_of(read(table([range(13)]) + letters)) == DNA


def test_long_text_beside_a_few_numbers_is_a_question():
    text = "probe,mass,charge,label\n" + table([2 * item for _, item in DNA[:12]], np.array(MATRIX)[:, :2], CLASSES)
    assert "text in “probe”, or the columns of numbers" in refusal(text)
    assert read(text, kind="vectors").features == ("mass", "charge")


def test_a_long_sequence_beats_a_name_that_varies_more():
    rows = DNA + DNA[:2]
    assert rows_of(read(lines("{0},n{n},{1}", rows))) == rows


QUESTIONS = [
    (
        "sequence,tissue,host\n" + table([row[1] for row in DNA], ["gut", "skin"] * 8, ["cow"] * 8 + ["pig"] * 8),
        "--label-column",
        {"label_column": "host"},
        "cow",
    ),
    (table([0] * 6 + [1] * 6, MATRIX, [0, 1] * 6), "--label-column", {"label_column": 1}, "0"),
    ("class,old,new\n" + lines("{0},{1},{1}s"), "--item-column", {"item_column": "new"}, "dutch"),
    (
        lines("{0},{1}", [("german", "haus"), *WORDS, *WORDS, ("czech", "voda"), ("greek", "nero")]),
        "--no-header",
        {"header": False},
        "german",
    ),
]


@pytest.mark.parametrize(("text", "flag", "answer", "first_label"), QUESTIONS, ids=range(len(QUESTIONS)))
def test_a_question_names_the_option_that_settles_it_and_shows_the_rows(text, flag, answer, first_label):
    with pytest.raises(TableError, match=flag) as asked:
        read(text)
    layout = asked.value.layout
    assert isinstance(asked.value, gesl.InputError) and len(layout.rows[0]) == len(layout.columns) == len(layout.roles)
    assert read(text, **answer).labels[0] == first_label


def test_labels_are_no_question_where_none_are_wanted():
    assert read(QUESTIONS[0][0], labels=False).items == [item for _, item in DNA]
