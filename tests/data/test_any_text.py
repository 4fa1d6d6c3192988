"""Whatever a file holds, a reader gives a sound result or an InputError."""

import json
from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gesl import InputError, Reading, Tree
from gesl.data.pairs import read_pairs
from gesl.kinds import to_item
from gesl.kinds.notations import PARSERS
from tests.data.making import WORDS, npz, parquet, read, saved, tarred, upload, workbook, zipped

PIECES = [
    *"(){}[]<>,;:|'\"\\/#.-=? \t\n\n\n",
    "a",
    "é",
    "1",
    "0",
    "2.5",
    "1e",
    "²",
    "٣",
    "null",
    "label",
    "text",
    "\\ud800",
]
TEXTS = st.lists(st.sampled_from(PIECES), max_size=25).map("".join) | st.text(max_size=20)
CELLS = st.sampled_from(
    ["", "a", "b", "1", "0", "2.5", "1,234", "?", "label", "text", "id", "x", "y", "Total", "{a}", "1:2", "1 2"]
)
TABLES = st.builds(
    lambda rows, separator: "\n".join(map(separator.join, rows)),
    st.integers(1, 5).flatmap(lambda width: st.lists(st.lists(CELLS, min_size=width - 1, max_size=width), max_size=7)),
    st.sampled_from(",;\t "),
)
KEYS = st.sampled_from(["label", "item", "kind", "children", "name", "columns", "data", "left", "right", "a"])
JSON = st.recursive(
    st.none() | st.booleans() | st.integers(0, 3) | CELLS,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=3),
    max_leaves=10,
).map(json.dumps)
OPTIONS = st.sampled_from(
    [
        *[{}] * 4,
        *({"kind": kind} for kind in ("strings", "trees", "bitmaps", "vectors")),
        *({"labels": False}, {"tokens": True}, {"header": True}, {"header": False}, {"features": [1]}),
        *(
            {"root_label": True},
            {"label_column": "1-2"},
            {"label_column": "none"},
            {"kind": "strings", "features": "1-2"},
        ),
        {"reading": Reading(kind="vectors", features=("x", "y"), columns=("x", "y", "label"), label_column="label")},
    ]
)


def check_reading(content, name, options):
    with suppress(InputError):
        data = read(content, name, **options)
        assert len(data.items) == len(data.labels or data.items) > 0
        forms = {"strings": (str, list), "bitmaps": (str,), "trees": (Tree,), "vectors": (np.ndarray,)}[data.kind]
        assert all(type(item) in forms for item in data.items)
        assert data.kind != "vectors" or np.shape(data.items) == (len(data), len(data.features))
    with suppress(InputError):
        pairs = read_pairs(upload(content, name))
        assert len(pairs.left) == len(pairs.right) == len(pairs.same or pairs.left) > 0


@pytest.mark.parametrize("notation", PARSERS)
@given(text=TEXTS)
def test_tree_parsers(notation, text):
    with suppress(InputError):
        tree = PARSERS[notation](text)
        assert Tree.parse(str(tree)) == tree


@settings(max_examples=250)
@given(
    TEXTS | TABLES,
    st.sampled_from(["a.csv", "a.tsv", "a.txt", "a.fasta", "a.nwk", "a.json", "a.nex", "a.arff", "a.fq", "a.sto"]),
    OPTIONS,
)
def test_text_files(text, name, options):
    check_reading(text, name, options)


@given(JSON, OPTIONS)
def test_json_files(text, options):
    check_reading(text, "a.json", options)


@given(TEXTS)
def test_typed_vectors(text):
    with suppress(InputError):
        assert not np.isinf(to_item(text, Reading(kind="vectors"))).any()


PICTURE = np.eye(8, dtype=np.uint8) * 255
BINARY = {
    **{f"a.{form}": saved(PICTURE, form) for form in ("png", "gif", "bmp", "tiff", "jpeg", "webp", "ppm")},
    "a.npz": npz(images=[PICTURE], labels=[1]),
    "a.xlsx": workbook(Sheet=WORDS),
    "a.tar": tarred({"a/1.txt": "one", "b/2.txt": "two"})[:2_048],
    "a.tar.xz": tarred({"a/1.txt": "one", "b/2.txt": "two"}, "xz"),
    "a.parquet": parquet({"label": ["a", "b"], "text": ["one", "two"]}),
    "a.zip": zipped({"a/1.txt": "one", "b/2.txt": "two"}),
}


@pytest.mark.parametrize("name", BINARY)
def test_damaged_binary_files(name):
    rng = np.random.default_rng(0)
    for _ in range(40):
        content = np.frombuffer(BINARY[name], np.uint8).copy()
        content[rng.integers(len(content), size=2)] = rng.integers(256, size=2)
        check_reading(content.tobytes(), name, {})
