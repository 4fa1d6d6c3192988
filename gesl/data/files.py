"""The table of formats, and one file to its records by the first format that it fits."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from gesl.data.dataset import Layout
from gesl.data.formats.base import EMPTY_FILE, File, Records
from gesl.data.formats.delimited import TABLE_ENDINGS, has_stated_separator, read_lines, read_table
from gesl.data.formats.fasta import read_fasta
from gesl.data.formats.idx import read_idx
from gesl.data.formats.json_tables import read_json
from gesl.data.formats.libsvm import is_libsvm, read_libsvm
from gesl.data.formats.markup import read_document
from gesl.data.formats.npz import read_npz
from gesl.data.formats.pictures import read_picture
from gesl.data.formats.trees import file_notation, read_trees
from gesl.data.formats.workbook import read_workbook
from gesl.data.grids import Grid
from gesl.data.parsing import parse_table
from gesl.data.proposal import propose
from gesl.data.sources import Source, zip_format
from gesl.errors import InputError
from gesl.kinds.notations import notation_of


@dataclass(frozen=True)
class Format:
    """The `signature` is a pattern for the start of the bytes or of the text, or a test of the whole file."""

    name: str
    read: Callable[[File], Grid | Records]
    signature: bytes | str | Callable[[File], object]
    endings: tuple[str, ...] = ()

    def fits(self, file: File) -> bool:
        if file.source.suffix in self.endings:
            return True
        if isinstance(self.signature, bytes):
            return bool(re.match(self.signature, file.source.content, re.DOTALL))
        return bool(re.match(self.signature, file.start) if isinstance(self.signature, str) else self.signature(file))


def _refuse_old_workbook(file: File) -> Grid:
    raise InputError("This is an old or password-locked Excel file. Save it as .xlsx without a password, or as CSV.")


PICTURES = Format(
    "pictures",
    read_picture,
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\0|MM\0\*|RIFF....WEBP",
    (".png", ".jpg", ".jpeg", ".gif", ".bmp", ".tif", ".tiff", ".webp", ".pbm", ".pgm", ".ppm", ".pnm", ".heic"),
)
FORMATS = (
    PICTURES,
    Format("IDX", read_idx, rb"\0\0[\x08\x09\x0b-\x0e][\x01-\x04]...."),
    Format("NumPy arrays", read_npz, rb"\x93NUMPY"),
    Format("NumPy arrays", read_npz, lambda file: zip_format(file.source.content) == "npz"),
    Format("workbook", read_workbook, rb"PK\x03\x04"),
    Format("workbook", _refuse_old_workbook, rb"\xd0\xcf\x11\xe0"),
    Format("LIBSVM", read_libsvm, is_libsvm),
    Format("table", read_lines, has_stated_separator, TABLE_ENDINGS),
    Format("FASTA", read_fasta, r"([;#!].*\n\s*)*>|.*\n>\S.*\n[^>]", (".fasta", ".fa", ".faa", ".fna", ".fas")),
    Format("documents", partial(read_document, "html"), r"(?i)<(!doctype html|html)", (".html", ".htm")),
    Format("documents", partial(read_document, "xml"), r"<\?xml", (".xml", ".xhtml", ".svg")),
    Format("JSON", read_json, lambda file: notation_of(file.start) == "json", (".json", ".jsonl", ".ndjson")),
    Format("trees", read_trees, file_notation),
    Format("table", read_lines, b""),
)


def _format_of(file: File) -> Format:
    found = next(one for one in FORMATS if one.fits(file))
    file.decide(format=found.name)
    return found


def file_records(file: File) -> Records:
    content = _format_of(file).read(file)
    return content if isinstance(content, Records) else parse_table(*propose(file, _with_rows(content)))


def table_grid(file: File) -> Grid:
    """A file that must be a table."""
    found = _format_of(file)
    grid = found.read(file) if found.name in ("workbook", "JSON") else read_table(file)
    assert isinstance(grid, Grid)
    grid.layout = file.layout
    return _with_rows(grid)


def file_grid(source: Source, asked: Layout) -> Grid:
    return table_grid(File(source, asked))


def _with_rows(grid: Grid) -> Grid:
    if not grid.rows:
        raise InputError(EMPTY_FILE)
    return grid
