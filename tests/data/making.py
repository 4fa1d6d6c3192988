"""Files built in memory, as an upload gives them."""

import io
import tarfile
import zipfile

import numpy as np
import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from PIL import Image

import gesl
from gesl.data.write import plain_value

WORDS = [("dutch", word) for word in ("molen", "fiets", "gracht")] + [("french", w) for w in ("forêt", "œuf", "été")]


def upload(content, name="data.csv"):
    file = io.BytesIO(content.encode() if isinstance(content, str) else content)
    file.name = name
    return file


def read(content, name="data.csv", **options):
    return gesl.read(upload(content, name), **options)


def read_files(files, **options):
    return gesl.read([upload(content, name) for name, content in files.items()], **options)


def refusal(content, name="data.csv", **options):
    with pytest.raises(gesl.InputError) as caught:
        read(content, name, **options)
    assert "\n" not in str(caught.value)
    return str(caught.value)


def lines(pattern, rows=WORDS):
    """A line for each row, in which {0} is the label, {1} the item and {n} a count from 1."""
    return "".join(pattern.format(*row, n=number) + "\n" for number, row in enumerate(rows, 1))


def rows_of(data):
    items = [plain_value(item) for item in data.items]
    return list(zip(data.labels or [None] * len(items), items, strict=True))


def noticed(data, *words):
    return any(all(word in notice for word in words) for notice in data.notices)


def workbook(**sheets):
    book, content = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(content)
    return content.getvalue()


def zipped(files):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, inner in files.items():
            archive.writestr(name, inner)
    return content.getvalue()


def saved(image, form="PNG", **options):
    content = io.BytesIO()
    (Image.fromarray(image) if isinstance(image, np.ndarray) else image).save(content, form, **options)
    return content.getvalue()


def npz(**arrays):
    content = io.BytesIO()
    np.savez_compressed(content, **arrays)
    return content.getvalue()


def tarred(files, compression=""):
    content = io.BytesIO()
    with tarfile.open(fileobj=content, mode=f"w:{compression}") as archive:
        for name, inner in files.items():
            member, data = tarfile.TarInfo(name), inner.encode() if isinstance(inner, str) else inner
            member.size = len(data)
            archive.addfile(member, io.BytesIO(data))
    return content.getvalue()


def parquet(columns, **options):
    content = io.BytesIO()
    pq.write_table(pa.table(columns), content, **options)
    return content.getvalue()
