"""The table of formats, and one file to its records by the first format that it fits."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from gesl.data.archives import archive_format
from gesl.data.dataset import Layout
from gesl.data.formats.alignments import read_alignments
from gesl.data.formats.arff import read_arff
from gesl.data.formats.base import EMPTY_FILE, File, Records
from gesl.data.formats.delimited import TABLE_ENDINGS, has_stated_separator, read_lines, read_table
from gesl.data.formats.fasta import has_untitled_folds, read_fasta, read_untitled_folds
from gesl.data.formats.fastq import read_fastq
from gesl.data.formats.fasttext import is_fasttext, read_fasttext
from gesl.data.formats.frame import read_frame
from gesl.data.formats.idx import read_idx
from gesl.data.formats.json_tables import read_json
from gesl.data.formats.libsvm import is_libsvm, read_libsvm
from gesl.data.formats.markup import read_document
from gesl.data.formats.nexus import read_nexus
from gesl.data.formats.npz import read_npz
from gesl.data.formats.parquet import read_parquet
from gesl.data.formats.pictures import read_picture
from gesl.data.formats.trees import file_notation, read_trees
from gesl.data.formats.unread import UNREAD_BINARY, UNREAD_TEXT, refuse_format
from gesl.data.formats.workbook import read_workbook
from gesl.data.grids import Grid, check_readable
from gesl.data.parsing import parse_table
from gesl.data.proposal import propose, table_in
from gesl.data.sources import Source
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


PICTURES = Format(
    "pictures",
    read_picture,
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\0|MM\0\*|RIFF....WEBP",
    (".png", ".jpg", ".jpeg", ".gif", ".bmp", ".tif", ".tiff", ".webp", ".pbm", ".pgm", ".ppm", ".pnm", ".heic"),
)
FASTA = Format("FASTA", read_fasta, r"([;#!].*\n\s*)*+>|.*\n>\S.*\n[^>]", (".fasta", ".fa", ".faa", ".fna", ".fas"))
FASTQ = Format("FASTQ", read_fastq, r"@(\S.*)\n([A-Za-z.*-]+\n)++\+\1?\n", (".fastq", ".fq"))
HTML = Format("documents", partial(read_document, "html"), r"(?i)<(!doctype html|html)", (".html", ".htm"))
XML = Format("documents", partial(read_document, "xml"), r"<\?xml", (".xml", ".xhtml", ".svg"))
_REFUSED = [Format(name, partial(refuse_format, name, mend), signature) for name, mend, signature in UNREAD_BINARY]
# First what its bytes give away, then what the user says is a table, then text by sure signs and by less sure ones.
FORMATS = (
    Format("DataFrame", read_frame, lambda file: file.source.frame is not None),
    PICTURES,
    Format("IDX", read_idx, rb"\0\0[\x08\x09\x0b-\x0e][\x01-\x04]...."),
    Format("NumPy arrays", read_npz, rb"\x93NUMPY"),
    Format("NumPy arrays", read_npz, lambda file: archive_format(file.source.content) == "npz"),
    Format("workbook", read_workbook, rb"PK\x03\x04"),
    Format("Parquet", read_parquet, rb"PAR1\x15", (".parquet",)),
    *_REFUSED,
    Format("table", read_lines, has_stated_separator),
    Format("ARFF", read_arff, r"(?i)(%.*\n\s*)*+@relation\s", (".arff",)),
    Format("NEXUS", read_nexus, r"(?i)#nexus\b", (".nex", ".nexus", ".nxs")),
    Format("Stockholm", partial(read_alignments, "Stockholm"), r"# STOCKHOLM \d", (".sto", ".stk", ".stockholm")),
    Format(
        "Clustal",
        partial(read_alignments, "Clustal"),
        r"CLUSTAL\b.*\n\s*\n|(MUSCLE|PROBCONS|MSAPROBS|Kalign)\b.* alignment",
    ),
    FASTQ,
    *(Format(name, partial(refuse_format, name, mend), signature) for name, mend, signature in UNREAD_TEXT),
    Format("fastText", read_fasttext, is_fasttext),
    Format("LIBSVM", read_libsvm, is_libsvm),
    Format("table", read_lines, lambda file: file.source.suffix in TABLE_ENDINGS),
    FASTA,
    Format("RNA structures", read_untitled_folds, has_untitled_folds),
    HTML,
    XML,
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
    return (
        content
        if isinstance(content, Records)
        else parse_table(table := table_in(file, _with_rows(content)), propose(table))
    )


def table_grid(file: File) -> Grid:
    """A file that must be a table."""
    found = _format_of(file)
    grid = (
        found.read(file)
        if found.read in (read_frame, read_workbook, read_parquet, read_arff, read_json) or found in _REFUSED
        else read_table(file)
    )
    assert isinstance(grid, Grid)
    if grid.has_unreadable:
        check_readable(grid.rows, grid.numbers, range(max(map(len, grid.rows))))
    grid.layout = file.layout
    return _with_rows(grid)


def file_grid(source: Source, asked: Layout) -> Grid:
    return table_grid(File(source, asked))


def _with_rows(grid: Grid) -> Grid:
    if not grid.rows:
        raise InputError(EMPTY_FILE)
    return grid
