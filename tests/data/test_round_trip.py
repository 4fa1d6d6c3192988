"""A random data set, written in each format and layout, reads back as the same items or is refused."""

import bz2
import csv
import gzip
import io
import json
import lzma
from random import Random

import numpy as np
import pytest

import gesl
from gesl.data.write import plain_value
from tests.data.making import npz, parquet, read_files, rows_of, saved, tarred, workbook, zipped
from tests.data.test_bitmaps import idx

SEEDS = 8
CLASS_NAMES = [["pos", "neg"], ["0", "1", "2"], ["кот", "пес"], ["+", "-"], ["Oak", "Ash", "Elm"]]


def tree(rng, depth=0):
    children = [
        tree(rng, depth + 1) for _ in range(rng.randint(2, 3) if depth == 0 else rng.choice([0, 0, 2][: 5 - 2 * depth]))
    ]
    return gesl.Tree.node(rng.choice(["NP", "b", "é", "x1"]), children)


def picture(rng):
    ink = np.zeros((8, 8), np.uint8)
    ink[1 : rng.randint(3, 6), 2 : rng.randint(4, 7)] = 255
    return ink


MAKERS = {
    "text": lambda rng: "".join(rng.choices("abcdeé  ,;\"'.-", k=rng.randint(4, 14))).strip().center(16, "z"),
    "dna": lambda rng: "".join(rng.choices("ACGT", k=15)),
    "trees": tree,
    "vectors": lambda rng: [round(rng.uniform(-9, 99), 2), rng.randint(0, 500), round(rng.random(), 2)],
    "bitmaps": picture,
}


def written(tree, pattern, gap, node=0):
    inner = gap.join(written(tree, pattern, gap, child) for child in tree.children(node))
    return pattern.format(tree.labels[node], inner) if inner else tree.labels[node]


def newick(tree):
    return written(tree, "({1}){0}:0.5", ",") + ";"


def parentheses(tree):
    return written(tree, "({0} {1})", " ")


def cells_of(item, rng):
    if isinstance(item, gesl.Tree):
        return [rng.choice([str, newick, parentheses])(item)]
    if isinstance(item, str):
        return list(item) if item.isupper() and rng.random() < 0.5 else [item]
    return np.ravel(item).tolist()


def laid_out(rows, rng, named=False):
    """With the label at either end, and perhaps with row numbers, and familiar names or others."""
    style, label_first, numbered = rng.random(), rng.random() < 0.5, rng.random() < 0.3
    cells = [(label, cells_of(item, Random(style))) for label, item in rows]
    names = rng.choice([("label", "item"), ("Sort", "Written"), *([] if named else [None])])
    if names:
        width = len(cells[0][1])
        cells.insert(0, (names[0], [names[1]] if width == 1 else [f"{names[1]}{at}" for at in range(width)]))
    table = [[label, *item] if label_first else [*item, label] for label, item in cells]
    return [["id" if names and not at else at, *row] for at, row in enumerate(table)] if numbered else table


def delimited(separator, ending, pack=bytes):
    def write(rows, rng):
        csv.writer(text := io.StringIO(), delimiter=separator).writerows(laid_out(rows, rng))
        return {f"a.{ending}": pack(text.getvalue().encode())}

    return write


def as_records(rows, rng):
    names, *table = laid_out(rows, rng, named=True)
    return [dict(zip(names, row, strict=True)) for row in table]


def as_parquet(rows, rng):
    records = as_records(rows, rng)
    return {"a.parquet": parquet({name: [record[name] for record in records] for name in records[0]})}


def as_arff(rows, rng):
    names, *table = laid_out(rows, rng, named=True)
    types = ["string" if isinstance(cell, str) else "numeric" for cell in table[0]]
    head = "".join(f"@attribute {name} {kind}\n" for name, kind in zip(names, types, strict=True))
    body = "".join(",".join(json.dumps(cell, ensure_ascii=False) for cell in row) + "\n" for row in table)
    return {"a.arff": f"@relation r\n{head}@data\n{body}"}


def by_class(ending, line, head="", foot=""):
    def write(rows, rng):
        files = {
            f"{name}.{ending}": head
            + "".join(line(at, item) for at, (label, item) in enumerate(rows) if label == name)
            + foot
            for name in dict(rows)
        }
        return rng.choice([files, {"a.zip": zipped(files)}, {"a.tgz": tarred(files, "gz")}])

    return write


def one_file(name, line):
    return lambda rows, rng: {name: "".join(line(*row) + "\n" for row in rows)}


def as_arrays(rows):
    return np.array([item for _, item in rows]), np.array([label for label, _ in rows])


def with_label_table(rows, rng):
    table = "".join(f"{at}.png,{rows[at][0]}\n" for at in rng.sample(range(len(rows)), len(rows)))
    return {f"{at}.png": saved(item) for at, (_, item) in enumerate(rows)} | {"labels.csv": table}


def as_idx(rows, rng):
    pictures, labels = as_arrays(rows)
    return {"labels": idx(labels.astype(int)), "images": idx(pictures)}


EVERY = tuple(MAKERS)
WRITERS = {
    "csv": (EVERY, delimited(",", "csv")),
    "semicolons.gz": (EVERY, delimited(";", "txt.gz", gzip.compress)),
    "tsv.bz2": (EVERY, delimited("\t", "tsv.bz2", bz2.compress)),
    "spaces.xz": (("dna", "vectors", "bitmaps"), delimited(" ", "data.xz", lambda text: lzma.compress(text, preset=0))),
    "xlsx": (("text", "trees", "vectors"), lambda rows, rng: {"a.xlsx": workbook(Sheet=laid_out(rows, rng))}),
    "json": (EVERY, lambda rows, rng: {"a.json": json.dumps(as_records(rows, rng))}),
    "parquet": (EVERY, as_parquet),
    "arff": (EVERY, as_arff),
    "lists": (("text", "dna", "trees"), by_class("txt", lambda at, item: f"{item}\n")),
    "fasttext": (("text", "dna"), one_file("a.txt", "__label__{} {}".format)),
    "fasta": (("dna",), one_file("a.fa", ">id {}\n{}".format)),
    "fasta files": (("dna",), by_class("fa", lambda at, item: f">s{at} {'HM'[at % 2]} gene {at}\n{item}\n")),
    "fastq": (("dna",), by_class("fq", lambda at, item: f"@s{at}\n{item}\n+\n{'@' * 15}\n")),
    "stockholm": (("dna",), by_class("sto", "s{} -{}\n".format, "# STOCKHOLM 1.0\n", "//\n")),
    "clustal": (("dna",), by_class("aln", "s{:<8} {}-\n".format, "CLUSTAL W\n\n\n")),
    "newick": (("trees",), by_class("nwk", lambda at, item: newick(item) + "\n")),
    "nexus": (
        ("trees",),
        by_class("nex", lambda at, item: f"tree t{at} = {newick(item)}\n", "#NEXUS\nbegin trees;\n", "end;"),
    ),
    "treebank": (("trees",), by_class("mrg", lambda at, item: f"( {parentheses(item)} )\n", "A head\n")),
    "libsvm": (("vectors",), one_file("a.svm", lambda label, item: "{} 1:{} 2:{} 3:{}".format(label, *item))),
    "npz": (("vectors", "bitmaps"), lambda rows, rng: {"a.npz": npz(**dict(zip("Xy", as_arrays(rows), strict=True)))}),
    "folders": (
        ("bitmaps",),
        lambda rows, rng: {f"{label}/{at}.png": saved(item) for at, (label, item) in enumerate(rows)},
    ),
    "label table": (("bitmaps",), with_label_table),
    "idx": (("bitmaps",), as_idx),
}


@pytest.mark.parametrize(
    ("form", "content"), [(form, one) for form, (contents, _) in WRITERS.items() for one in contents]
)
def test_the_same_items_or_a_refusal(form, content):
    refused = 0
    for seed in range(SEEDS):
        rng = Random(f"{form} {content} {seed}")
        names = CLASS_NAMES[1] if form == "idx" else rng.choice(CLASS_NAMES)
        labels = names * 3 + rng.choices(names, k=rng.randint(0, 9))
        rows = [(label, MAKERS[content](rng)) for label in rng.sample(labels, len(labels))]
        try:
            data = read_files(WRITERS[form][1](rows, rng))
        except gesl.InputError:
            refused += 1
            continue
        wanted = [
            (label, gesl.freeman_chain(item) if content == "bitmaps" else plain_value(item)) for label, item in rows
        ]
        assert sorted(rows_of(data)) == sorted(wanted), seed
    assert refused <= SEEDS / 4
