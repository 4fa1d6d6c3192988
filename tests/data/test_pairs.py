import json

import pytest

from gesl import InputError, Tree
from gesl.data.pairs import read_pairs
from tests.data.making import lines, noticed, upload, workbook

ROWS = [("teh", "the", True), ("007", "7", True), ("cat", "dog", False)]


def pairs_in(content, name="pairs.csv", **options):
    return read_pairs(upload(content, name), **options)


SAVED = {
    "clean.csv": "left,right,same\nteh,the,yes\n007,7,yes\ncat,dog,no\n",
    "typed.csv": "My pairs\nid;Same;Right;Left\n1;Y;the;teh\n2; TRUE;7;007\n3;No;dog;cat\n",
    "bare.tsv": "teh\tthe\t1\n007\t7\t1\ncat\tdog\t0\n",
    "answer first.txt": "1,teh,the\n1,007,7\n-1,cat,dog\n",
    "own names.csv": "typed,meant,alike?\n" + lines("{0},{1},{2}", ROWS),
    "book.xlsx": workbook(Sheet=[("left", "right", "same"), *ROWS]),
    "records.json": json.dumps([dict(zip(("left", "right", "same"), row, strict=True)) for row in ROWS]),
    "rows.json": json.dumps(ROWS),
}


@pytest.mark.parametrize("name", SAVED)
def test_pairs_however_saved(name):
    pairs = pairs_in(SAVED[name], name)
    assert list(zip(pairs.left, pairs.right, pairs.same, strict=True)) == ROWS


@pytest.mark.parametrize("header", ["", "left,right\n", "wrong,correct\n", "left,right,same\n"])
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
