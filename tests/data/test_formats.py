"""A known format is read as that format, or refused by name."""

import bz2
import io
import lzma
import pickle
import struct
import zipfile
import zlib

import numpy as np
import openpyxl
import pandas as pd
import pytest

from tests.data.making import (
    WORDS,
    lines,
    noticed,
    parquet,
    read,
    read_files,
    refusal,
    rows_of,
    tarred,
    workbook,
    zipped,
)

CLEAN = "label,text\n" + lines("{0},{1}")
LISTS = {f"{name}.txt": lines("{1}", [row for row in WORDS if row[0] == name]) for name in dict(WORDS)}
ARFF = "% words\n@RELATION 'my words'\n@attribute\tw\tstring\n@attribute 'the tongue'{dutch,french}\n@data\n"
WORD_FILES = {
    "a.csv.bz2": bz2.compress(CLEAN.encode()),
    "a.csv.xz": lzma.compress(CLEAN.encode()),
    **{
        f"a.tar.{form}": tarred({f"./{name}": text for name, text in LISTS.items()}, form)
        for form in ("", "gz", "bz2", "xz")
    },
    "a.parquet": pd.DataFrame(WORDS, columns=["label", "text"], index=[9, 2, 4, 3, 7, 1])
    .astype({"label": "category"})
    .to_parquet(),
    "a.arff": ARFF + lines("'{1}',{0}"),
    "fasttext.txt": lines("__label__{0} {1}"),
    "fasttext last": lines("{1}\t__label__{0}"),
    "fasttext commas": lines("__label__{0} , {1}"),
    "spaces.txt": lines("{0}   {1}"),
    "named spaces.txt": "word language\n" + lines("{1} {0}"),
}


@pytest.mark.parametrize("name", WORD_FILES)
def test_words_in_each_format(name):
    assert rows_of(read(WORD_FILES[name], name)) == WORDS


SEQUENCES = {
    "FASTQ": "@r1 1:N:0:AT\nACGT\n+\n@III\n@r2 1:N:0:AT\nAG\nT\n+r2 1:N:0:AT\n>I\nI\n",
    "Stockholm": "# STOCKHOLM 1.0\n#=GF ID one\n\nr1 AC\nr2 A-\n#=GC SS_cons <.\n\nr1 GT\nr2 GT\n#=GC SS_cons .>\n//\n",
    "Clustal": "CLUSTAL W (1.83) multiple sequence alignment\n\n\nr1    ACGT\nr2    A-GT\n      * **\n",
}


@pytest.mark.parametrize("form", SEQUENCES)
def test_sequences_are_told_by_their_content(form):
    data = read(SEQUENCES[form], "a.txt")
    assert (data.layout.format, data.items, data.labels) == (form, ["ACGT", "AGT"], None)
    assert read_files({"x": SEQUENCES[form], "y": SEQUENCES[form]}).labels == list("xxyy")


def test_each_family_of_a_stockholm_file_is_a_class():
    data = read(SEQUENCES["Stockholm"] + SEQUENCES["Stockholm"].replace("one", "two"), "a.sto")
    assert data.labels == ["one", "one", "two", "two"] and noticed(data, "gaps")


def test_nexus_names_its_leaves_by_its_tables():
    text = """#nexus [made; [by] hand's work]
    begin taxa; taxlabels ant 'b;c' d_e; end;
    begin trees; tree first = [&R] ((1:1,2)3:2,3); end;
    BEGIN TREES; Translate 1 fly, 2 'it''s';
    TREE * 'a = b' [&lnP=-3] = (2[&rate=1]:0.1,
    1)top;
    END;"""
    assert [str(tree) for tree in read(text, "a.tre").items] == ["{{{ant}{b;c}}{d e}}", "{top{it's}{fly}}"]


FOLD = "GGAAACC\n((...)) ( -1.20)\n{(,..)} [ -1.45]\n....... {  0.00 d=0.52}\n frequency of mfe structure 0.66\n"
TREE_FILES = {
    "ensemble.fa": (f">s\n{FOLD}" * 2, "{R{S{H}}}"),
    "untitled.out": (FOLD * 2, "{R{S{H}}}"),
    "wrapped.dbn": (">s\nGGAAAC\nCAAAAA\nAA..((\n..))aa\n" * 2, "{R{S{H}}}"),
    "tabs.txt": ("(a,\tb)\tr;\n" * 2, "{r{a}{b}}"),
    "tabs.nwk": ("(a:1,\tb:2)r;\n" * 2, "{r{a}{b}}"),
    "head.mrg": ("*x* Copyright (C) 1995 *x*\n\n" + "( (S\n\t(NP it)) )\n" * 2, "{S{NP{it}}}"),
    "head.txt": ("Parsed in May, by hand (twice)\n" + "# a remark\n(S (NP it))\n" * 2, "{S{NP{it}}}"),
}


@pytest.mark.parametrize("name", TREE_FILES)
def test_trees_among_other_lines(name):
    text, tree = TREE_FILES[name]
    assert [str(item) for item in read(text, name).items] == [tree, tree]


def test_arff_may_be_sparse_and_have_gaps():
    head = "@relation r\n@attribute on {0,1}\n@attribute n integer\n@attribute day date\n@attribute sick {0,1}\n@data\n"
    data = read(head + "1,2.5,2024-05-01,1\n{1 4, 2 2024-05-02}\n0,?,2024-05-03,1\n", "a.data")
    assert rows_of(data) == [("1", [1, 2.5]), ("0", [0, 4])] and noticed(data, "missing", "record 3")


def test_parquet_keeps_numbers_lists_and_gaps():
    columns = {"a": [1.234, None, 2], "b": [1, 2, 3], "label": [True, False, False]}
    assert rows_of(read(parquet(columns), "a")) == [("true", [1.234, 1]), ("false", [2, 3])]
    assert read(parquet({"label": [1, 2], "tokens": [["a", "b"], ["c"]]}), "a").items == [["a", "b"], ["c"]]


REFUSED = {
    "GenBank": "LOCUS       AB01   12 bp    DNA\nORIGIN\n        1 acgtacgtac gt\n//\n",
    "EMBL": "ID   X1; SV 1; linear; DNA; 12 BP.\nSQ   Sequence 12 BP;\n",
    "PHYLIP": " 2 10\nant       ACGTACGTAC\nbee       ACGTAC-TAC\n",
    "SAM": "@HD\tVN:1.6\nr1\t0\tchr\t1\n",
    "VCF": "##fileformat=VCFv4.2\n#CHROM\tPOS\n",
    "CoNLL-U": "# text = Hi\n1\tHi\thi\tINTJ\tUH\t_\t0\troot\t_\t_\n",
    "CT format": "3 dG = 0 one\n1 G 0 2 0 1\n2 A 1 3 0 2\n3 C 2 0 0 3\n",
    "pickle": pickle.dumps(WORDS),
    "Zstandard": b"\x28\xb5\x2f\xfd\0\0",
    "HDF5": b"\x89HDF\r\n\x1a\n\0",
    "NEXUS file has no trees": "#NEXUS\nbegin data; matrix a ACGT; end;",
    "FASTQ record 2": "@a\nAC\n+\nII\n@b\nAC\n+\nI\n",
    "Stockholm": "# STOCKHOLM 1.0\na ACGT\nb AC\n//\n",
    "ARFF file is broken at line 6": ARFF + "molen,german\n",
    "Line 2 has 2 fastText labels": "__label__a one\n__label__a __label__b two\n",
    "Parquet file is damaged": WORD_FILES["a.parquet"][:-9],
    "bz2 data is damaged": WORD_FILES["a.csv.bz2"][:-9],
    "archive is damaged": tarred({"a.txt": "a" * 2_000})[:1_000],
    "binary data": parquet({"image": [{"bytes": b"\x89PNG\xff", "path": "a"}], "label": [1]}),
}


@pytest.mark.parametrize("words", REFUSED)
def test_what_is_not_read_is_refused_by_name(words):
    assert words in refusal(REFUSED[words], "a.txt")


@pytest.mark.parametrize(
    "items", [["@ann hi", "hello", "+1"], ["12 34", "two words", "and more"], ["apple", "pear", "{a{b}}"]]
)
def test_a_list_that_is_a_little_like_a_format_stays_a_list(items):
    assert read("\n".join(items) + "\n", "a.txt").items == items


def legacy_zip(files, encoding, with_unicode=False):
    """As Windows packs them: names in a code page, which the archive does not name."""
    content, names = io.BytesIO(), {name.encode(encoding): name for name in files}
    stand_ins = {written: str(at).encode().rjust(len(written), b"~") for at, written in enumerate(names)}
    with zipfile.ZipFile(content, "w") as archive:
        for written, name in names.items():
            member, field = zipfile.ZipInfo(stand_ins[written].decode()), name.encode()
            if with_unicode:
                member.extra = struct.pack("<HHBI", 0x7075, 5 + len(field), 1, zlib.crc32(written)) + field
            archive.writestr(member, files[name])
    packed = content.getvalue()
    for written, stand_in in stand_ins.items():
        packed = packed.replace(stand_in, written)
    return packed


@pytest.mark.parametrize(("encoding", "names"), [("cp866", ["кот", "пес"]), ("gbk", ["狗", "猫"])])
def test_no_file_of_an_old_zip_is_lost(encoding, names):
    files = {f"{names[0]}.txt": "a\nb\n", f"{names[1]}.txt": "c\nd\n"}
    wanted = list(zip(np.repeat(names, 2), "abcd", strict=True))
    assert rows_of(read(legacy_zip(files, encoding, with_unicode=True), "a.zip")) == wanted
    assert rows_of(read(legacy_zip(files, encoding), "a.zip", encoding=encoding)) == wanted
    guessed = read(legacy_zip(files, encoding), "a.zip")
    assert sorted(guessed.items) == list("abcd") and len(set(guessed.labels)) == 2 and noticed(guessed, "not Unicode")


@pytest.mark.parametrize("pattern", ["{0}\t{1}", "{1}\t{0}"])
@pytest.mark.parametrize("last", ['six inch"', "six inch", '"six" inch'])
def test_stray_quotes_between_tabs_merge_no_rows(pattern, last):
    rows = [("a", '"well then'), ("a", "plain"), ("b", last), ("b", "two feet"), ("a", "more"), ("b", "yard")]
    data = read(lines(pattern, [("label", "text"), *rows]), "a.tsv")
    assert rows_of(data) == rows and noticed(data, "quotation marks")


def test_stray_quotes_between_commas_are_a_question():
    text = 'label,text\na,"well\nb,inch"\nb,foot\na,then\n'
    assert "line 2" in refusal(text) and "--no-quotes" in refusal(text)
    assert read(text, quotes=False).items == ['"well', 'inch"', "foot", "then"]
    assert read(text, quotes=True).items == ["well\nb,inch", "foot", "then"]
    assert read('label,text\na,"well\nyes, sir"\nb,foot\n').items == ["well\nyes, sir", "foot"]


def test_a_merged_cell_labels_each_of_its_rows():
    book, content = (
        openpyxl.load_workbook(
            io.BytesIO(workbook(Sheet=[["Mine"], ["text", "label"], *(row[::-1] for row in WORDS)]))
        ),
        io.BytesIO(),
    )
    for span in ("A1:B1", "B3:B5", "B6:C8"):
        book.active.merge_cells(span)
    book.save(content)
    assert rows_of(read(content.getvalue(), "a.xlsx")) == WORDS


def test_a_formula_without_a_value_is_refused_where_it_is_needed():
    rows = [["label", "text", "len"], *([*row, "=LEN(B2)"] for row in WORDS)]
    assert rows_of(read(workbook(Sheet=rows), "a.xlsx")) == WORDS
    rows[3][1] = "=LOWER(B2)"
    assert "row 4, column 2, is a formula with no stored value" in refusal(workbook(Sheet=rows), "a.xlsx")
    numbers = [["a", "b", "twice", "label"], *([at, at % 3, "=2*A2", "xy"[at % 2]] for at in range(6))]
    assert "formula" in refusal(workbook(Sheet=numbers), "a.xlsx")


@pytest.mark.parametrize(("stored", "item"), [("<f>A1</f><v>7</v>", "7"), ("<f>A1</f><v></v>", "")])
def test_a_formula_with_a_value_gives_that_value(stored, item):
    with zipfile.ZipFile(io.BytesIO(workbook(Sheet=[["label", "text"], ["a", "=A1"], ["a", "b"]]))) as book:
        parts = {name: book.read(name).decode() for name in book.namelist()}
    sheet = "xl/worksheets/sheet1.xml"
    before, _, after = parts[sheet].partition('<c r="B2">')
    parts[sheet] = f'{before}<c r="B2" t="str">{stored}{after[after.index("</c>") :]}'
    assert read(zipped(parts), "a.xlsx").items == [item, "b"]


def test_a_workbooks_escaped_line_end_is_a_line_end():
    rows = [["label", "text"], ["a_x000D_", "one_x000D_\ntwo"], ["b", "x_x0041_"]]
    assert rows_of(read(workbook(Sheet=rows), "a.xlsx")) == [("a", "one\ntwo"), ("b", "x_x0041_")]
