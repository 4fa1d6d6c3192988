"""Other projects' files, against what their makers or other readers find in them."""

import gzip
import json

import numpy as np
import pandas as pd
import pytest
from defusedxml import ElementTree
from sklearn.datasets import load_svmlight_file

import gesl
from gesl.data.dataset import Layout
from gesl.data.files import file_grid
from gesl.data.sources import collect
from tests.data.making import rows_of


def expected(folder):
    files = json.loads((folder / "expected.json").read_text("utf-8"))["files"]
    assert files
    return [(folder / name, answers) for name, answers in files.items()]


def test_files_as_people_save_them(outside_data):
    folder = outside_data.parent / "inputs"
    if not folder.is_dir():
        pytest.skip("there is no folder of inputs beside GESL_DATA")
    for name, answer in json.loads((folder / "expected.json").read_text("utf-8")).items():
        if "error" in answer:
            with pytest.raises(gesl.InputError, match=rf"line {answer['line']}\b"):
                gesl.read(folder / name)
        else:
            data = gesl.read(folder / name)
            assert (data.kind, [list(row) for row in rows_of(data)]) == (answer["kind"], answer["rows"]), name
            assert data.notices or "notice" not in answer, name


def test_files_as_people_really_have_them(outside_data):
    folder = outside_data.parent / "wild"
    if not folder.is_dir():
        pytest.skip("there is no folder of wild files beside GESL_DATA")
    for name, answer in json.loads((folder / "expected.json").read_text("utf-8")).items():
        data = gesl.read(folder / name)
        rows = [[str(label), item] for label, item in rows_of(data)]
        assert (data.kind, rows) == (answer["kind"], answer["rows"]), name
        assert data.notices or "notice" not in answer, name


def test_newick(outside_data):
    for path, answers in expected(outside_data / "formats/newick"):
        try:
            counts = [[len(tree), tree.sizes.count(1)] for tree in gesl.read(path).items]
        except gesl.InputError:
            assert answers["dendropy"] != answers["biopython"], path
        else:
            assert counts in answers.values(), path


def test_fasta(outside_data):
    for path, answers in expected(outside_data / "formats/fasta"):
        sequences = [sequence for _, sequence in answers["fasta-pearson"]]
        if path.name == "aster_blast.pro":  # Biopython was not told of this dialect, and kept its comments
            sequences = gesl.read(path.with_name("aster.pro")).items
        assert gesl.read(path).items == sequences, path


def test_csv(outside_data):
    paths = sorted((outside_data / "formats/csv-spectrum/csvs").iterdir())
    assert paths
    for path in paths:
        records = json.loads((path.parents[1] / "json" / f"{path.stem}.json").read_text("utf-8"))
        rows = [[cell.replace("\r\n", "\n") for cell in record.values()] for record in records]
        assert file_grid(collect(path)[0], Layout()).rows == [list(records[0]), *rows], path
        for at, name in enumerate(records[0]):
            assert gesl.read(path, item_column=name, kind="strings", labels=False).items == [row[at] for row in rows]


def test_xml(outside_data):
    paths = sorted((outside_data / "formats/xml").glob("*.xml"))
    assert paths
    for path in paths:
        elements = list(ElementTree.parse(path).iter())
        (tree,) = gesl.read(path).items
        assert tree.labels == tuple(element.tag.split("}")[-1] for element in elements)
        assert tree.sizes == tuple(len(list(element.iter())) for element in elements)


def test_png(outside_data):
    folder = outside_data / "formats/pngsuite"
    pixels = json.loads(gzip.decompress((folder / "expected_rgba.json.gz").read_bytes()))
    paths = sorted((folder / "png").iterdir())
    assert paths
    for path in paths:
        (grey,) = gesl.read(path).images
        colours = np.reshape(pixels[path.stem], (*grey.shape, 4)) / (257 if path.stem.endswith("16") else 1)
        shade, alpha = colours[..., :3] @ [0.299, 0.587, 0.114], colours[..., 3] / 255
        assert min(abs(shade * alpha + ground * (1 - alpha) - grey).max() for ground in (0, 255)) <= 2, path


@pytest.mark.parametrize("pattern", ["breast*", "ionosphere*", "pima*", "splice_*", "svmguide1_*", "codrna*"])
def test_tables_of_numbers(outside_data, pattern):
    paths = sorted((outside_data / "public").glob(pattern))
    assert paths
    for path in paths:
        frame, data = (
            pd.read_csv(path, dtype={"label": str}),
            gesl.read(path, missing="fill"),
        )
        assert data.labels == frame.pop("label").tolist()
        assert data.features == tuple(frame.columns[frame.nunique() > 1])
        np.testing.assert_allclose(data.items, frame[list(data.features)], rtol=1e-14)


def test_libsvm(outside_data):
    path = outside_data / "public/svmguide1.txt"
    (matrix, labels), data = load_svmlight_file(path), gesl.read(path)
    np.testing.assert_array_equal(data.items, matrix.toarray())
    np.testing.assert_array_equal(np.array(data.labels, float), labels)


def test_mnist(outside_data):
    data = gesl.read(sorted((outside_data / "public").glob("t10k-*")))
    assert len(data) == 10_000 and data.labels[:5] == list("72104") and all(data.items)
