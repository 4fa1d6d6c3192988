import datetime
import gzip
import io
import json
import unicodedata

import pandas as pd
import pytest

import gesl
from tests.data.making import WORDS, lines, noticed, read, read_files, refusal, rows_of, upload, workbook, zipped

CLEAN = "label,text\n" + lines("{0},{1}")
FRAME = pd.DataFrame(WORDS, columns=["label", "text"])

SAVED = {
    "clean.csv": CLEAN,
    "windows.csv": CLEAN.replace("\n", "\r\n"),
    "old mac.csv": CLEAN.replace("\n", "\r"),
    "marked.csv": CLEAN.encode("utf-8-sig"),
    "western.csv": CLEAN.replace(",", ";").encode("cp1252"),
    "unicode text.txt": CLEAN.replace(",", "\t").encode("utf-16"),
    "decomposed.csv": unicodedata.normalize("NFD", CLEAN),
    "stated.csv": "sep=|\n" + CLEAN.replace(",", "|"),
    "spaced.csv": "label , text\n" + lines(" {0} , {1} "),
    "quoted.csv": '"label","text"\n' + lines('"{0}", "{1}" '),
    "trailing.csv": CLEAN.replace("\n", ",,\n") + ",,,\n\n",
    "gaps.csv": "My words,\n,\n" + CLEAN.replace("fiets\n", "fiets\n\n,\n"),
    "title.csv": "Words, in May\n\nTongue,Spelling\n" + lines("{0},{1}"),
    "comments.csv": "# by hand\n# checked, twice\n" + lines("{0},{1}"),
    "label first.csv": lines("{0},{1}"),
    "label last.txt": lines("{1},{0}"),
    "own names.csv": "id,Word,Language\n" + lines("{n},{1},{0}"),
    "unknown names.csv": "Tongue;Spelling\n" + lines("{0};{1}"),
    "numbered.csv": lines("{n},{1},{0}"),
    "with remarks.csv": lines("{1},{0},checked"),
    "with counts.csv": "word,language,count,share\n" + lines("{1},{0},{n},0.{n}"),
    "pandas.csv": FRAME.set_axis([5, 3, 1, 0, 2, 4]).to_csv(),
    "from r.csv": '"label","text"\n' + lines('"{n}","{0}","{1}"'),
    "joined.csv": CLEAN.replace("french,forêt", "label,text\nfrench,forêt"),
    "total.csv": CLEAN + "Total,6\n",
    "markdown.txt": "| label | text |\n|:---|---|\n" + lines("| {0} | {1} |"),
    "packed.csv.gz": gzip.compress(CLEAN.encode()),
    "archive.zip": zipped({"words.csv": CLEAN, "README.md": "About these", "__MACOSX/._words.csv": "\0"}),
    "book.xlsx": workbook(Cover=[["Read on"]], Words=[["Mine"], [], *((None, *r) for r in [list(FRAME), *WORDS])]),
    "lines.jsonl": FRAME.to_json(orient="records", lines=True),
    "lists.json": json.dumps(FRAME.to_dict("list")),
    "rows.json": json.dumps(WORDS),
    "classes.json": json.dumps(FRAME.groupby("label").text.apply(list).to_dict()),
    "mapping.json": json.dumps({word: label for label, word in WORDS}),
    **{f"{form}.json": FRAME.to_json(orient=form) for form in ("records", "columns", "split", "table")},
}  # fmt: skip


@pytest.mark.parametrize("name", SAVED)
def test_a_table_however_saved_gives_the_same_rows(name):
    data = read(SAVED[name], name)
    assert (data.kind, rows_of(data)) == ("strings", WORDS)
    assert rows_of(read(SAVED[name], name, reading=data.reading, **data.options)) == WORDS
    assert read(SAVED[name], name, reading=data.reading, labels=False).items[:6] == data.items


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("western.csv", ["cp1252"]),
        ("gaps.csv", ["title", "line 1"]),
        ("unknown names.csv", ["line 1", "column names"]),
        ("joined.csv", ["repeated", "line 5"]),
        ("total.csv", ["total", "line 8"]),
        ("archive.zip", ["README.md"]),
        ("book.xlsx", ["title", "row 1"]),
        ("book.xlsx", ["sheets", "Words"]),
    ],
)
def test_what_is_skipped_or_guessed_is_said(name, words):
    assert noticed(read(SAVED[name], name), *words)


def test_a_clean_table_has_no_notices():
    assert read(CLEAN).notices == []


@pytest.mark.parametrize(
    "rows",
    [
        [("NA", "null"), ("NA", "None"), ("x", "nan"), ("x", "N/A"), ("x", "1e5"), ("x", "true")],
        [("-1", "0642"), ("-1", "0044"), ("1", "0" * 30 + "4"), ("1", "62"), ("1", "0")],
        [("a", "=2*3"), ("a", "<i>it</i>"), ("b", "$a$ **b**"), ("b", "漢字"), ("b", "x🙂"), ("b", "'@me")],
    ],
)
def test_text_stays_text(rows):
    data = read("label,text\n" + lines("{0},{1}", rows))
    assert (data.kind, rows_of(data)) == ("strings", rows)


def test_only_quotes_keep_spaces_and_separators():
    data = read('label,text\na, x \na," y "\nb,"1,""2""\n3"\nb,\n')
    assert data.items == ["x", " y ", '1,"2"\n3', ""]
    assert noticed(data, "no symbols", "line 6")


def test_cells_of_a_workbook_read_as_they_show():
    cells = [642, "0044", 2.5, True, datetime.datetime(2024, 5, 1), 1e20]
    data = read(workbook(Sheet=[["label", "text"], *([1.0, cell] for cell in cells)]), "a.xlsx")
    assert data.items == ["642", "0044", "2.5", "TRUE", "2024-05-01", "1" + "0" * 20]
    assert {type(text) for text in data.items + data.labels} == {str} and set(data.labels) == {"1"}
    assert noticed(data, "Row 7", "rounds")


def test_spellings_of_a_label_merge_unless_asked_not_to():
    text = "label,text\nred,a\nRed ,b\nred,c\nA,d\na,e\n"
    assert read(text).labels == ["red", "red", "red", "A", "a"]
    assert noticed(read(text), "“Red” into “red”")
    assert read(text, merge_labels=False).labels == ["red", "Red", "red", "A", "a"]


@pytest.mark.parametrize("typed", ["dark red.", "dark\xa0 red", "ｄａｒｋ red"])
def test_a_slip_in_a_label_makes_no_new_class(typed):
    data = read(f"label,text\ndark red,a\n{typed},b\ndark red,c\nC,d\nC++,e\n")
    assert data.labels == [*["dark red"] * 3, "C", "C++"] and noticed(data, "Merged")


@pytest.mark.parametrize("label", ["", "#N/A"])
def test_a_row_with_no_label_is_left_out_only_from_training(label):
    data = read(f"{CLEAN}{label},stray\n")
    assert rows_of(data) == WORDS and noticed(data, "no label", "line 8")
    assert read(f"{CLEAN}{label},stray\n", labels=False).items[-1] == "stray"


@pytest.mark.parametrize(
    ("content", "options", "words"),
    [
        ("", {}, "empty"),
        (" \n\n", {}, "empty"),
        ("label,text\n", {}, "no rows"),
        ("label\na\nb\n", {}, "only a column of labels"),
        (CLEAN.replace("fiets", "fiets,bel"), {}, "extra field in line 3"),
        (CLEAN.replace("fiets", '"fiets'), {}, "quotation mark in line 3"),
        ("label,text,text\na,b,c\n", {}, "2 columns are named"),
        (CLEAN, {"item_column": "word"}, "no column “word”"),
        (CLEAN, {"item_column": 1, "label_column": "label"}, "same column"),
        (CLEAN, {"encoding": "ascii"}, "not text in “ascii”"),
        (CLEAN, {"separator": "ab"}, "one character"),
        (CLEAN, {"kind": "sounds"}, "Choose from"),
        (CLEAN, {"groups": {"german": None}}, "no class “german”"),
        (b"\xd0\xcf\x11\xe0 old", {}, "Save it as .xlsx"),
        (gzip.compress(CLEAN.encode())[:-9], {}, "cut short"),
        (SAVED["book.xlsx"][:500], {}, "damaged"),
        (SAVED["book.xlsx"], {"sheet": "Other"}, "Cover, Words"),
    ],
    ids=lambda value: value if isinstance(value, str) and "\n" not in value else "",
)
def test_a_refusal_names_its_cause(content, options, words):
    assert words in refusal(content, **options)


def test_every_decision_can_be_overridden():
    text = "žena één\nword label\n".encode("cp1250")
    data = read(text, encoding="cp1250", separator="space", header=False, item_column=1, label_column=2)
    assert rows_of(data) == [("één", "žena"), ("label", "word")]
    assert read("label,text\na,{x}\n", kind="strings").items == ["{x}"]
    assert read("a,b\na,c\n", separator="none").items == ["a,b", "a,c"]


def test_a_reading_carries_tokens_case_and_groups_to_a_new_file():
    text = "label,text\na,The Cat\nb,A dog\nc,x\n"
    data = read(text, tokens=True, fold_case=True, groups={"a": "pet", "b": "pet", "c": None})
    assert rows_of(data) == [("pet", ["the", "cat"]), ("pet", ["a", "dog"])] and noticed(data, "Left out 1", "“c”")
    assert rows_of(read("text,label\nBIG Fish,b\n", reading=data.reading)) == [("pet", ["big", "fish"])]


@pytest.mark.parametrize(
    "items", [["well, then", "yes, sir"], ["12:30", "13:45"], ["John 3:16", "Luke 4:5"], ["06", "44"]]
)
def test_a_list_is_not_taken_for_a_table(items):
    assert read("\n".join(items), "list.txt").items == items


@pytest.mark.parametrize("pattern", ["{}.txt", "lists/{}.csv", "all/{}/words.txt"])
def test_a_file_or_folder_for_each_class(pattern, tmp_path):
    files = {pattern.format(name): lines("{1}", [row for row in WORDS if row[0] == name]) for name in dict(WORDS)}
    files |= {"all/.DS_Store": "\0", "Thumbs.db": "\0"}
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text, "utf-8")
    for data in (read_files(files), read(zipped(files), "a.zip"), gesl.read(tmp_path)):
        assert rows_of(data) == WORDS


def test_folders_of_parts_are_not_classes():
    files = {f"{part}/{name}.txt": "one\ntwo\n" for part in ("train", "test") for name in "ab"}
    assert read_files(files).labels == list("aabbaabb")


def test_an_upload_can_be_read_twice_and_pasted_text_once():
    file = upload(CLEAN)
    assert rows_of(gesl.read(file)) == rows_of(gesl.read(file)) == rows_of(gesl.read(io.StringIO(CLEAN))) == WORDS


def test_fasta_takes_labels_from_titles_or_from_files():
    data = read("\ufeff\n; notes\n>p1 TM\nAAG\r\nAT\n\n>p2 TM\nLL\n>p3 AMP\nG L\n>p4 AMP\nKW", "a.fasta")
    assert rows_of(data) == [("TM", "AAGAT"), ("TM", "LL"), ("AMP", "GL"), ("AMP", "KW")]
    files = {"x.fa": ">1 first one\nAC\n>2 second\nGT\n", "y.fa": ">3\nTT\n"}
    assert rows_of(read_files(files)) == [("x", "AC"), ("x", "GT"), ("y", "TT")]
    assert "not FASTA" in refusal("ACGT\n", "a.fasta")


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(gesl.InputError, match=r"absent\.csv: No such file"):
        gesl.read(tmp_path / "absent.csv")
