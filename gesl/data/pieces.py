"""A large file of rows, read a piece at a time, so that memory does not grow with it."""

import codecs
import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from gesl.data.dataset import Dataset, Layout
from gesl.data.formats.base import File
from gesl.data.read import read
from gesl.data.sources import Source, collect
from gesl.errors import InputError, located

_PIECE = 500_000  # characters
# A piece ends after a line that is not blank, since blank lines at a file's end are no rows.
_ROW_END, _RECORD_END = re.compile(r"[^\s,;|]\n"), re.compile(r"\n(?=>)")
_has_rows = re.compile(r"[^\s,;|]").search


def _end_from(text: str, start: int, has_quotes: bool) -> int:
    for found in (_RECORD_END if text.startswith(">") else _ROW_END).finditer(text, start + _PIECE):
        if not has_quotes or text.count('"', start, found.end()) % 2 == 0:
            return found.end()
    return len(text)


def _same_way(first: Dataset) -> dict[str, Any]:
    """The options that hold later pieces to what the first one decided."""
    layout, items = first.layout, first.source.item_names if first.source else ()
    if layout.format == "list":
        return {"separator": "none", "header": False, "quotes": False, "item_column": None}
    decided = {"separator": layout.separator or "none", "quotes": layout.quotes, "header": layout.header}
    return decided | ({"item_column": items[0]} if len(items) == 1 else {}) if layout.format == "table" else {}


def read_in_pieces(files: object, **options: Any) -> Iterator[tuple[Dataset, float]]:
    """Each piece, with the share of the file that is then read. Only lists, tables and FASTA of strings are cut."""
    sources, reading = collect(files, options.get("encoding")), options["reading"]
    if len(sources) == 1 and len(sources[0].content) > 4 * _PIECE and reading.kind in ("strings", "trees"):
        try:
            first, text, end = _first_piece(sources[0], options)
        except InputError:  # it is no text, or cannot be cut there. The whole will say what is wrong, if anything is
            first = None
        if first is not None and first.layout.format in ("list", "table", "FASTA"):
            yield first, end / len(text) if _has_rows(text, end) else 1.0
            yield from _later_pieces(sources[0], text, end, first, options)
            return
    yield read(sources, **options), 1.0


def _piece(source: Source, text: str, options: dict[str, Any]) -> Dataset:
    mark = codecs.BOM_UTF8 if source.content.startswith(codecs.BOM_UTF8) else b""
    options = {**options, "encoding": "utf-8"}
    return read(replace(source, content=mark + text.encode()), **options)


def _first_piece(source: Source, options: dict[str, Any]) -> tuple[Dataset, str, int]:
    file = File(source, Layout(encoding=options.get("encoding")))
    end = _end_from(file.text, 0, has_quotes=file.text.count('"') % 2 == 0)
    first = _piece(source, file.text[:end], options)
    first.notices.extend(file.notices)
    return first, file.text, end


def _later_pieces(
    source: Source, text: str, end: int, first: Dataset, options: dict[str, Any]
) -> Iterator[tuple[Dataset, float]]:
    titles = first.source.first_line - 1 if first.source and first.layout.format == "table" else 0
    head, options = "".join(f"{line}\n" for line in text[:end].split("\n")[:titles]), options | _same_way(first)
    while _has_rows(text, start := end):
        end = _end_from(text, start, has_quotes=bool(first.layout.quotes))
        try:
            piece = _piece(source, head + text[start:end], options)
        except InputError:
            with located(f"Counted from line {text.count(chr(10), 0, start) + 1 - titles:,}"):
                raise
        piece.notices.clear()  # they would repeat the first piece's, and each row says what is wrong with it
        yield piece, end / len(text) if _has_rows(text, end) else 1.0
