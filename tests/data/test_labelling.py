"""Labels come from where people put them."""

import io
import json
from dataclasses import asdict

import numpy as np
import pytest

import gesl
from gesl.kinds import to_item
from tests.data.making import lines, noticed, read, read_files, refusal, rows_of, saved, workbook
from tests.data.test_bitmaps import CHAINS, LABELS, NUMBERS, STACK, idx

SCANS = {f"set/images/scan{at}.png": saved(picture) for at, picture in enumerate(STACK)}
ROWS = [(LABELS[at], f"scan{at}") for at in (2, 0, 3, 1)]
TABLES = {
    "labels.csv": "file,label\n" + lines("{1}.png,{0}", ROWS),
    "stems.tsv": "digit\timage_id\twidth\n" + lines("{0}\t{1}\t8", ROWS),
    "paths.csv": lines("C:\\work\\images\\{1}.png,{0}", ROWS),
    "list.txt": lines("./images/{1}.png {0}", ROWS),
    "one hot.csv": "image,3,5\n" + "".join(f"{name},{label == '3':d},{label == '5':d}\n" for label, name in ROWS),
    "book.xlsx": workbook(Sheet=[("Picture", "Shows"), *((f"{name}.png", label) for label, name in ROWS)]),
    "map.json": json.dumps({f"{name}.png": label for label, name in ROWS}),
}


@pytest.mark.parametrize("name", TABLES)
def test_a_table_labels_the_pictures_beside_it(name):
    data = read_files(SCANS | {f"set/{name}": TABLES[name], "set/notes.txt": "scanned in May"})
    assert (data.labels, data.items) == (LABELS, CHAINS) and noticed(data, name, "Gave the labels")


def test_what_a_table_of_labels_lacks_is_said():
    data = read_files(SCANS | {"set/labels.csv": TABLES["labels.csv"].replace("scan0", "lost")})
    assert data.labels == LABELS[1:] and noticed(data, "no label", "scan0.png") and noticed(data, "no item", "line 3")
    with pytest.raises(gesl.InputError, match="second label in line 6"):
        read_files(SCANS | {"set/labels.csv": TABLES["labels.csv"] + "scan0.png,9\n"})
    with pytest.raises(gesl.InputError, match="extra field in line 6"):
        read_files(SCANS | {"set/labels.csv": TABLES["labels.csv"] + "scan0.png,9,9\n"})


def test_each_part_has_its_own_table_of_labels():
    files = {f"{part}/{at}.png": saved(STACK[at]) for part in ("test", "train") for at in (0, 1)}
    tables = {"test.csv": "id,label\n0,1\n1,1\n", "train.csv": "id,label\n0,0\n1,2\n"}
    assert read_files(files | tables).labels == list("1102")


def test_a_table_labels_sequences_and_documents():
    table = "name,family\nb,two\na,one\n"
    assert rows_of(read_files({"s.fa": ">a x\nAC\n>b y\nGT\n", "t.csv": table})) == [("one", "AC"), ("two", "GT")]
    assert read_files({"a.xml": "<p/>", "b.xml": "<q/>", "t.csv": table}).labels == ["one", "two"]


def fasta(*titles):
    return "".join(f">s{at} {title}\nACGT\n" for at, title in enumerate(titles * 2))


@pytest.mark.parametrize("titles", [("Homo sapiens {}", "Mus musculus"), ("Homo sapiens", "Mus musculus")])
def test_one_fasta_file_for_each_class_is_not_labelled_by_genus(titles):
    files = {f"{name}.fasta": fasta(*titles) for name in ("globins", "kinases")}
    data = read_files(files)
    assert data.labels == ["globins"] * 4 + ["kinases"] * 4 and noticed(data, "files' names")
    assert read_files(files, label_column="title").labels[1] == "Mus musculus"


def test_one_word_titles_in_several_files_are_a_question_unless_those_are_parts():
    assert (
        read_files({f"rna_{part}.fa": fasta("pos", "neg") for part in ("train", "test")}).labels == ["pos", "neg"] * 4
    )
    files = {f"{name}.fa": fasta("human", "mouse") for name in "ab"}
    with pytest.raises(gesl.InputError, match="--label-column file"):
        read_files(files)
    assert read_files(files, label_column="file").labels == list("aaaabbbb")


def npy(array):
    np.save(content := io.BytesIO(), array)
    return content.getvalue()


@pytest.mark.parametrize(
    ("pictures", "labels", "form"),
    [("{}-images-idx3-ubyte", "{}-labels.idx1-ubyte", idx), ("x_{}.npy", "y_{}.npy", npy)],
)
def test_labels_pair_with_their_pictures_by_name(pictures, labels, form):
    files = {pictures.format("train"): form(STACK), pictures.format("t10k"): form(STACK)}
    assert read_files(
        files | {labels.format("t10k"): form(NUMBERS + 1), labels.format("train"): form(NUMBERS)}
    ).labels == [*LABELS, *"4466"]
    with pytest.raises(gesl.InputError, match="may belong to"):
        read_files(files | {"answers": form(NUMBERS)})


SENTIMENTS = "(4 (2 A) (3 joy))\n(0 (2 A) (1 bore))\n(4 (2 So) (4 good))\n"


def test_the_roots_label_is_offered_as_the_class_and_taken_out():
    files = {"train.txt": SENTIMENTS, "dev.txt": SENTIMENTS}
    offered = read_files(files)
    assert offered.labels is None and noticed(offered, "--root-label")
    data = read_files(files, root_label=True)
    assert rows_of(data)[:2] == [("4", "{{2{A}}{3{joy}}}"), ("0", "{{2{A}}{1{bore}}}")] and noticed(
        data, "give the class away"
    )
    assert read(SENTIMENTS, "new.txt", reading=data.reading, labels=False).items == data.items[:3]
    assert to_item("(1 (2 A) (3 joy))", data.reading) == data.items[0]
    assert "only a tree has a root" in refusal("a\nb\n", root_label=True)


def test_a_model_from_before_newicks_rules_reads_names_as_written():
    text = "(a_b,c)95;\n"
    data = read(text, "a.nwk")
    assert str(data.items[0]) == "{{a b}{c}}" and noticed(data, "support values", "underscores")
    assert read(text, "a.nwk", reading=data.reading).items == data.items
    older = {name: value for name, value in asdict(data.reading).items() if name not in ("newick_rules", "root_label")}
    for options in ({"reading": gesl.Reading(**older)}, {"newick_rules": False}):
        assert str(read(text, "a.nwk", **options).items[0]) == "{95{a_b}{c}}"
