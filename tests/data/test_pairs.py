import json

import pandas as pd
import pytest

from gesl import InputError, Tree, demo, sample
from gesl.data.pairs import is_pair_file, read_pairs
from tests.data.making import lines, noticed, upload, workbook
from tests.models.examples import misreadings

ROWS = [("teh", "the", True), ("007", "7", True), ("cat", "dog", False)]


def pairs_in(content, name="pairs.csv", **options):
    return read_pairs(upload(content, name), **options)


SAVED = {
    "clean.csv": "left,right,same\nteh,the,yes\n007,7,yes\ncat,dog,no\n",
    "typed.csv": "My pairs\nid;Same;Right;Left\n1;Y;the;teh\n2; TRUE;7;007\n3;No;dog;cat\n",
    "bare.tsv": "teh\tthe\t1\n007\t7\t1\ncat\tdog\t0\n",
    "answer first.txt": "1,teh,the\n1,007,7\n-1,cat,dog\n",
    "own names.csv": "typed,meant,alike?\n" + lines("{0},{1},{2}", ROWS),
    "own names, answer first.csv": "verdict,typed,meant\nmatch,teh,the\nmatch,007,7\nnon-match,cat,dog\n",
    "wide.csv": "id,qid1,qid2,question1,question2,is_duplicate\n1,4,5,teh,the,1\n2,6,7,007,7,1\n3,8,9,cat,dog,0\n",
    "twins.csv": "shop,left_title,right_title,gold\n" + lines("north,{0},{1},{2}", ROWS),
    "sides named.csv": "left,right,gold\n" + lines("{0},{1},{2}", ROWS),
    "book.xlsx": workbook(Sheet=[("left", "right", "same"), *ROWS]),
    "records.json": json.dumps([dict(zip(("left", "right", "same"), row, strict=True)) for row in ROWS]),
    "rows.json": json.dumps(ROWS),
}


@pytest.mark.parametrize("name", SAVED)
def test_pairs_however_saved(name):
    pairs = pairs_in(SAVED[name], name)
    assert list(zip(pairs.left, pairs.right, pairs.same, strict=True)) == ROWS


@pytest.mark.parametrize("header", ["", "left,right\n", "wrong,correct\n", "title_a,title_b\n", "left,right,same\n"])
def test_pairs_with_no_answers(header):
    pairs = pairs_in(header + lines("{0},{1}", ROWS))
    assert (pairs.left, pairs.right, pairs.same) == (["teh", "007", "cat"], ["the", "7", "dog"], None)


def test_pairs_of_trees_and_of_tokens():
    trees = pairs_in("left\tright\n(b,c)a;\t(b)a;\n")
    assert (trees.reading.kind, trees.right) == ("trees", [Tree.parse("{a{b}}")])
    assert pairs_in("left,right\nA b,c\n", tokens=True, fold_case=True).left == [["a", "b"]]


def test_a_pair_with_no_answer_is_left_out_with_a_notice():
    pairs = pairs_in("left,right,same\na,b,\nc,,no\n")
    assert (pairs.left, pairs.right, pairs.same) == (["c"], [""], [False])
    assert noticed(pairs, "no answer", "line 2") and noticed(pairs, "empty side", "line 3")


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("left,right,same\na,b,yes\nc,d,maybe\n", "line 3: “maybe”"),
        ("a\nb\n", "1 column"),
        ("a,b,c,d\ne,f,g,h\n", "4 columns"),
        ("left,right\n{a},{b}\n{a},{b\n", "line 3: A brace"),
        ("", "empty"),
    ],
)
def test_a_refusal_names_its_cause(text, words):
    with pytest.raises(InputError, match=words):
        pairs_in(text)


@pytest.mark.parametrize("sides", [["seen", "meant"], "seen,meant", "2,4", [2, "MEANT"]])
def test_columns_can_be_chosen(sides):
    text = "shop,seen,city,meant,checked,gold\n" + lines("north,{0},Rome,{1},yes,{2}", ROWS)
    pairs = pairs_in(text, item_column=sides, label_column="gold")
    assert list(zip(pairs.left, pairs.right, pairs.same, strict=True)) == ROWS
    assert pairs_in(text, item_column=sides, label_column="none").same is None
    with pytest.raises(InputError, match="“checked”, “gold” might say"):
        pairs_in(text, item_column=sides)
    with pytest.raises(InputError, match=r"6 columns.*--item-column"):
        pairs_in(text, label_column="gold")


def test_a_data_frame_with_any_names_and_index():
    pairs = read_pairs(pd.DataFrame(ROWS, [9, 4, 7], ["typed", "meant", "ok"]))
    assert list(zip(pairs.left, pairs.right, pairs.same, strict=True)) == ROWS


SCANNED, MEANT = misreadings(60)
WORDS = sample(demo("words"), 60)
EVERY_OTHER = [1, 0] * 30
MIXED = [word if same else MEANT[at - 1] for at, (word, same) in enumerate(zip(MEANT, EVERY_OTHER, strict=True))]
TABLES = {
    "judged": (True, {"a": SCANNED, "b": MIXED, "label": EVERY_OTHER}),
    "all alike": (True, {"scanned": SCANNED, "meant": MEANT}),
    "named, however unlike": (True, {"left": WORDS.items, "right": MEANT, "same": EVERY_OTHER}),
    "words": (False, {"word": WORDS.items, "language": WORDS.labels}),
    "words, yes or no": (False, {"word": WORDS.items, "label": EVERY_OTHER}),
    "two chains that bind": (False, {"chain_a": WORDS.items, "chain_b": MEANT, "label": EVERY_OTHER}),
    "a donor": (False, {"donor": WORDS.labels, "sequence": MEANT, "label": EVERY_OTHER}),
    "a word and its stem": (False, {"word": MEANT, "stem": [word[:-1] for word in MEANT], "label": EVERY_OTHER}),
    "two forms and a class": (False, {"raw": SCANNED, "clean": MEANT, "class": WORDS.labels}),
    "names that hold their class": (
        False,
        {"name": [f"{c}{at}" for at, c in enumerate(WORDS.labels)], "c": WORDS.labels},
    ),
    "numbers": (False, {"left": range(60), "right": range(60), "label": EVERY_OTHER}),
}


@pytest.mark.parametrize("name", TABLES)
def test_pairs_are_told_from_labelled_items(name):
    expected, columns = TABLES[name]
    assert is_pair_file(upload(pd.DataFrame(columns).to_csv(index=False), "data.csv")) == expected
