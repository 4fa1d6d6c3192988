import bz2
import gzip
import io
import lzma
import struct
import tarfile
import tracemalloc
import zipfile
import zlib
from functools import partial

import numpy as np
import pyarrow as pa
import pytest

import gesl
from gesl import limits
from tests.data.making import parquet, read, refusal, saved, tarred, upload, zipped


def peak_of_refusal(words, content, name):
    read("label,text\na,b\n")  # so that imports are not counted
    tracemalloc.start()
    try:
        assert words in refusal(content, name)
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def test_a_large_file_is_refused_by_its_size_alone(tmp_path):
    with (tmp_path / "large.csv").open("wb") as file:
        file.truncate(limits.FILE_BYTES + 1)
    with pytest.raises(gesl.InputError, match="limit is 200 MB"):
        gesl.read(tmp_path / "large.csv")


def test_archives_are_measured_before_they_are_unpacked(monkeypatch):
    monkeypatch.setattr(limits, "UNPACKED_BYTES", 30_000_000)
    block = bytes(1_000_000)
    assert peak_of_refusal("Unpacked", gzip.compress(block) * 40, "a.csv.gz") < 20e6
    assert peak_of_refusal("Unpacked", zipped({f"{at}.txt": block for at in range(40)}), "a.zip") < 1e6


@pytest.mark.parametrize("compress", [bz2.compress, partial(lzma.compress, preset=0)])
def test_other_compressions_are_measured_too(compress, monkeypatch):
    monkeypatch.setattr(limits, "UNPACKED_BYTES", 30_000_000)
    assert peak_of_refusal("Unpacked", compress(bytes(1_000_000)) * 40, "a.csv") < 20e6


@pytest.mark.parametrize("method", [zipfile.ZIP_DEFLATED, zipfile.ZIP_LZMA])
def test_a_zip_that_understates_its_size_is_not_unpacked(method):
    with zipfile.ZipFile(content := io.BytesIO(), "w", method) as archive:
        archive.writestr("a.txt", bytes(20_000_000))
        archive.getinfo("a.txt").file_size = 100
    assert peak_of_refusal("damaged", content.getvalue(), "a.zip") < 15e6


def test_links_in_a_tar_count_as_the_file_that_they_name(monkeypatch):
    monkeypatch.setattr(limits, "UNPACKED_BYTES", 3_000_000)
    content = io.BytesIO(tarred({"first": bytes(100_000)}))
    with tarfile.open(fileobj=content, mode="a") as archive:
        for at in range(100):
            link = tarfile.TarInfo(f"link{at}")
            link.type, link.linkname = tarfile.LNKTYPE, "first"
            archive.addfile(link)
    assert peak_of_refusal("Unpacked", content.getvalue(), "a.tar") < 2e6


LONG = pa.DictionaryArray.from_arrays(np.zeros(4_000, np.int32), ["a" * 10_000])
PARQUET_BOMBS = {
    "repeated text": lambda: parquet({"text": LONG}),
    "repeated in lists": lambda: parquet({"text": pa.ListArray.from_arrays(range(0, 4_001, 100), LONG)}),
    "compressed text": lambda: parquet({"text": LONG.cast(pa.string())}, use_dictionary=False, compression="zstd"),
    "text as changes": lambda: parquet(
        {"text": LONG.cast(pa.string())}, use_dictionary=False, column_encoding="DELTA_BYTE_ARRAY"
    ),
    "zeros": lambda: parquet({f"x{at}": np.zeros(100_000) for at in range(50)}),
}


@pytest.mark.parametrize("form", PARQUET_BOMBS)
def test_parquet_is_measured_before_it_is_unpacked(form, monkeypatch):
    monkeypatch.setattr(limits, "UNPACKED_BYTES", 30_000_000)
    content = PARQUET_BOMBS[form]()
    read(parquet({"text": ["a"]}), "a.parquet")
    assert len(content) < 100_000 and peak_of_refusal("Unpacked", content, "a.parquet") < 3e6


def test_sparse_arff_is_counted_before_it_is_filled_in(monkeypatch):
    monkeypatch.setattr(limits, "CELLS", 1_000_000)
    header = "@relation r\n" + "".join(f"@attribute a{at} real\n" for at in range(1_000))
    assert peak_of_refusal("cells", header + "@data\n" + "{}\n" * 2_000, "a.arff") < 3e6


def test_pictures_count_as_unpacked(monkeypatch):
    monkeypatch.setattr(limits, "UNPACKED_BYTES", 1_000_000)
    picture = saved(np.zeros((500, 500), np.uint8))
    assert "Unpacked" in refusal(zipped({f"{at}.png": picture for at in range(5)}), "a.zip")


@pytest.mark.parametrize("side", [7_100, 60_000])
def test_a_huge_picture_is_refused_by_its_header(side):
    small = saved(np.zeros((4, 4), np.uint8))
    header = b"IHDR" + struct.pack(">II", side, side) + small[24:29]
    huge = small[:12] + header + struct.pack(">I", zlib.crc32(header)) + small[33:]
    assert peak_of_refusal("50 megapixels", huge, "a.png") < 5e6


@pytest.mark.parametrize(
    ("name", "row"),
    [("a.csv", "a,b\n"), ("a.txt", "word\n"), ("a.fa", ">a\nC\n"), ("a.jsonl", "{}\n"), ("a.nwk", "(a);\n")],
)
def test_too_many_items_are_refused_before_they_are_split(name, row, monkeypatch):
    monkeypatch.setattr(limits, "ITEMS", 30_000)
    content = row.encode() * (limits.ITEMS + 200)
    assert peak_of_refusal("30,000 items", content, name) < 3e6


def test_the_limit_on_items_is_exact(monkeypatch):
    monkeypatch.setattr(limits, "ITEMS", 50)
    assert len(read("label,text\n" + "a,b\n" * 50)) == 50
    assert "more than 50 items" in refusal("label,text\n" + "a,b\n" * 51)


@pytest.mark.parametrize(
    ("name", "make"),
    [
        ("a.txt", lambda size: "a" * size),
        ("a.txt", lambda size: "{a" * size + "}" * size),
        ("a.nwk", lambda size: "(" + "a," * (size - 2) + "a);"),
        ("a.xml", lambda size: "<a>" + "<b/>" * (size - 1) + "</a>"),
        ("a.json", lambda size: '{"children": [' * size + "]}" * size),
        ("a.svm", lambda size: f"1 1:1 {size}:1\n"),
    ],
)
def test_the_limit_on_an_items_size_is_exact(name, make):
    assert len(read(make(10_000), name).items[0]) == 10_000
    assert "more than 10,000" in refusal(make(10_001), name)


def test_an_endless_line_is_refused_before_it_is_split():
    content = b"label,text\na," + b"a" * 12_000_000
    assert peak_of_refusal("10,000,000 characters", content, "a.csv") < 4 * len(content)


def test_small_files_that_would_make_huge_tables():
    assert peak_of_refusal("cells", "1 10000:1\n" * 13_000, "a.svm") < 20e6
    assert peak_of_refusal("cells", "a," * 200_000, "a.csv") < 20e6
    assert peak_of_refusal("items", struct.pack(">HBB3I", 0, 8, 3, 4 * 10**9, 0, 0), "images") < 1e6


def test_reading_can_be_cancelled():
    stages = []
    with gesl.watch(lambda stage, _: stages.append(stage), lambda: len(stages) > 3), pytest.raises(gesl.Cancelled):
        gesl.read(upload("a,b\n" * 20_000))
    assert stages[-1] == "Reading rows"
