import csv
import io
import unicodedata

import numpy as np
import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gesl import InputError, Tree
from gesl.data.write import TABLE_SUFFIXES, table_bytes, write_table
from tests.data.making import read

FORMULAS = ["=1+1", "+SUM(A1)", "-2+3", "@home", " =A1", "\t=A1", "'=quoted"]
ITEMS = {
    "strings": [
        "",
        "0044",
        " spaced ",
        'a "b", c;d',
        "two\nlines",
        "tab\tbed",
        "null",
        "é🙂",
        "_x000D_",
        "-5",
        "'tis",
        *FORMULAS,
    ],
    "like trees": ["{a}", "{b{c}}"],
    "tokens": [["the", "cat"], [], ["New York", ""], ["=", "x"], ['["a"]']],
    "trees": [Tree.parse(text) for text in ("{a{b c}{}}", r"{\{{\ x}}", '{"a":{=1}}', '{"b":}', '{"c":}')],
    "bitmaps": ["0044", "", "0" * 40],
    "vectors": [np.array(vector) for vector in ([np.nan, 0.1 + 0.2, 1.234], [-1.5, 1e-300, 1000], [1e22, 3, 2])],
}


def read_back(items, kind, suffix, **options):
    labels = [("=a", "01", "b c")[at % 3] for at in range(len(items))]
    rows = [(label, kind, item) for label, item in zip(labels, items, strict=True)]
    data = read(table_bytes(("label", "kind", "item"), rows, suffix), f"out{suffix}", missing="fill", **options)
    assert (data.kind, data.labels) == (kind, labels)
    return data.items


@pytest.mark.parametrize("suffix", TABLE_SUFFIXES)
@pytest.mark.parametrize("form", ITEMS)
def test_a_written_table_reads_back_to_the_same_items(form, suffix):
    kind = form if form in ("trees", "bitmaps", "vectors") else "strings"
    np.testing.assert_equal(read_back(ITEMS[form], kind, suffix, tokens=form == "tokens"), ITEMS[form])


@settings(max_examples=60)
@given(
    st.lists(st.text("ab ,;|\t\n\"'=-#{(1.:é\xa0", max_size=6), min_size=1, max_size=6), st.sampled_from(TABLE_SUFFIXES)
)
def test_any_strings_read_back(items, suffix):
    assert read_back(items, "strings", suffix) == [unicodedata.normalize("NFC", item) for item in items]


def test_no_formula_is_live_and_numbers_stay_numbers():
    rows = [(text, -0.5) for text in [*FORMULAS, "0044"]]
    written = list(csv.reader(io.StringIO(table_bytes(("=item", "score"), rows, ".csv").decode("utf-8-sig"))))
    assert written == [["'=item", "score"], *([f"'{text}", "-0.5"] for text in FORMULAS), ["0044", "-0.5"]]
    sheet = openpyxl.load_workbook(io.BytesIO(table_bytes(("item", "score"), rows, ".xlsx"))).active
    assert list(sheet.values)[1:] == rows and {cell.data_type for cell in sheet["A"]} == {"s"}


def test_what_cannot_be_written_leaves_the_old_file(tmp_path):
    (path := tmp_path / "out.xlsx").write_text("old")
    with pytest.raises(InputError, match=r"Row 2 .* Use \.jsonl"):
        write_table(path, ["item"], [["\x07"]])
    assert path.read_text() == "old"
    with pytest.raises(InputError, match=r"\.csv"):
        write_table(tmp_path / "out.doc", ["item"], [])
