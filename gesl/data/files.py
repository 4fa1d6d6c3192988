"""One file to its records, by what its content and its name say that it is."""

import codecs
import io
import re
from dataclasses import replace

from gesl import limits
from gesl.data.columns import table_records
from gesl.data.dataset import Layout, Records
from gesl.data.fasta import fasta_records
from gesl.data.grids import Grid, delimited_grid, likely_separator, workbook_grid
from gesl.data.headers import is_table, is_word
from gesl.data.json_grids import json_grid
from gesl.data.libsvm import is_libsvm, libsvm_records
from gesl.data.pictures import (
    PICTURE_SUFFIXES,
    greys,
    idx_array,
    is_idx,
    is_picture,
    label_texts,
    npz_records,
    picture_records,
)
from gesl.data.sources import Source, zip_format
from gesl.data.write import restore_defused
from gesl.errors import InputError, counted
from gesl.kinds.notations import format_of, parse_html, parse_xml, split_trees
from gesl.kinds.numbers import meanings
from gesl.kinds.reading import Reading

_TABLES = (".csv", ".tsv", ".tab")
_FASTA = (".fasta", ".fa", ".faa", ".fna", ".fas")
_NEWICK = (".nwk", ".newick", ".nhx", ".new", ".nw")
_JSON = (".json", ".jsonl", ".ndjson")
_STATED_SEPARATOR = re.compile(r'(?i)"?sep=([^"\n])"?[,;\t]*(?=\n)')  # Excel's own first line
_EMPTY = "The file is empty. Give one that holds items."


def holds_pictures(source: Source) -> bool:
    return source.suffix in PICTURE_SUFFIXES or is_picture(source.content)


def file_records(source: Source, asked: Layout, reading: Reading) -> Records:
    content = source.content
    if content and holds_pictures(source):
        return picture_records(content)
    if is_idx(content):
        array = idx_array(content)
        if array.ndim == 1:
            return Records([], label_texts(array), layout=Layout(format="IDX"))
        return Records(greys(array), None, list(range(1, len(array) + 1)), "picture", Layout(format="IDX"))
    if content.startswith(b"\x93NUMPY") or (content.startswith(b"PK\x03\x04") and zip_format(source) == "npz"):
        return npz_records(content, asked, reading)
    if content.startswith(b"PK\x03\x04"):
        return table_records(file_grid(source, asked), asked, reading)
    text, encoding, notices = _decoded(source, asked)
    records = _text_records(source, text, asked, reading)
    records.layout = replace(records.layout, encoding=encoding)
    records.notices += notices
    return records


def file_grid(source: Source, asked: Layout) -> Grid:
    """A file that must be a table."""
    if source.content.startswith(b"PK\x03\x04"):
        return _filled(workbook_grid(source.content, asked.sheet))
    text, _, notices = _decoded(source, asked)
    is_json = source.suffix in _JSON or (source.suffix not in _TABLES and format_of(text[:2_000]) == "json")
    grid = _filled(json_grid(text, whole_values=False)) if is_json else _text_grid(source, text, asked.separator)
    grid.notices += notices
    return grid


def _decoded(source: Source, asked: Layout) -> tuple[str, str, list[str]]:
    if source.content.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError(
            "This is an old or password-locked Excel file. Save it as .xlsx without a password, or as CSV."
        )
    text, encoding = source.text(asked.encoding)
    if not text.strip():
        raise InputError(_EMPTY)
    guessed = asked.encoding is None and not encoding.startswith(("utf", "ascii"))
    notice = f"The text is not Unicode, and was read as {encoding}. If it looks wrong, name the encoding."
    return text, encoding, [notice] * guessed


def _filled(grid: Grid) -> Grid:
    if not grid.rows:
        raise InputError(_EMPTY)
    return grid


def _text_grid(source: Source, text: str, separator: str | None) -> Grid:
    if stated := _STATED_SEPARATOR.match(text):
        text, separator = text[stated.end() :], stated[1] if separator is None else separator
    limits.check_lines(text)
    grid = _filled(delimited_grid(text, likely_separator(text) if separator is None else separator))
    # The tables that this product writes begin with the mark.
    if source.content.startswith(codecs.BOM_UTF8) and "'" in text and (count := restore_defused(grid.rows)):
        grid.notices.append(f"Took off the apostrophe that kept {counted(count, 'cell')} from running as a formula.")
    return grid


def _text_records(source: Source, text: str, asked: Layout, reading: Reading) -> Records:
    separator = asked.separator
    if separator is None and not _STATED_SEPARATOR.match(text):
        may_be_numbers = reading.kind in (None, "vectors") and not reading.tokens
        if may_be_numbers and (is_libsvm(text) or (reading.kind and re.match(r"\s*\d+:\d", text))):
            limits.check_lines(text)
            return libsvm_records(text, asked, reading)
        if source.suffix not in _TABLES and (records := _structured_records(source, text, asked, reading)):
            return records
        limits.check_lines(text)
        separator = likely_separator(text)
        about_columns = (asked.header, asked.item_column, asked.label_column) != (None,) * 3
        if source.suffix in _TABLES[1:] and separator != "\t" and not is_table(delimited_grid(_head(text), separator)):
            separator = ""
        surely_table = source.suffix in _TABLES or about_columns or reading.kind == "vectors" or separator == "\t"
        if may_be_numbers and separator != "\t" and _is_spaced_table(text):
            separator = " "
        elif not (surely_table or (separator and is_table(delimited_grid(_head(text), separator)))):
            return _list_records(text)
    return table_records(_text_grid(source, text, separator), asked, reading)


def _list_records(text: str) -> Records:
    numbered = [(number, line.strip()) for number, line in enumerate(io.StringIO(text), 1) if line.strip()]
    return Records(
        [line for _, line in numbered], None, [number for number, _ in numbered], layout=Layout(format="list")
    )


def _is_spaced_table(text: str) -> bool:
    """Equally many cells on each line, with spaces between them, and numbers in all but perhaps one."""
    rows = [line.split() for line in text[:1_000_000].split("\n")[:30] if line.strip()]
    rows = rows[len(rows) // 3 : max(1, len(rows) - 1)]
    if not rows or any(re.search("[,;|]", cell) and (is_word(cell) or cell[-1] == ",") for cell in rows[0]):
        return False
    return all(
        len(row) == len(rows[0]) and sum(map(is_word, row)) <= 1 < sum(map(bool, map(meanings, row))) for row in rows
    )


def _head(text: str) -> str:
    """The first lines, without quotes, which might be cut in two."""
    return re.sub(r'"[^"\n]*"|"', "_", "\n".join(text[:1_000_000].split("\n")[:2_000]))


def _structured_records(source: Source, text: str, asked: Layout, reading: Reading) -> Records | None:
    """Formats that are neither tables nor lists."""
    start, suffix = text.lstrip()[:2_000], source.suffix
    first_line = start.partition("\n")[0]
    if suffix in _FASTA or re.match(r"([;#!].*\n\s*)*>|.*\n>\S.*\n[^>]", start):
        return fasta_records(text, structures=reading.kind != "strings")
    if suffix in (".html", ".htm") or re.match(r"(?i)<(!doctype html|html)", start):
        return Records([parse_html(text)], layout=Layout(format="documents", tree_format="html"))
    if suffix in (".xml", ".xhtml", ".svg") or start.startswith("<?xml"):
        return Records([parse_xml(text)], layout=Layout(format="documents", tree_format="xml"))
    limits.check_item_count(text.count("\n{") + text.count("\n(") + text.count("\n["))
    if suffix in _JSON or format_of(start) == "json":
        return table_records(_filled(json_grid(text, whole_values=asked.tree_format == "json")), asked, reading)
    if reading.kind == "strings" or re.search(r"\S\t+\S|^[({].*[)};],\w+$", first_line):
        return None
    tree_format = asked.tree_format or ("newick" if suffix in _NEWICK else format_of(first_line))
    if tree_format != "dot-bracket" and not asked.tree_format and (start.startswith("(") or start.startswith("[&")):
        tree_format = format_of(text) if suffix not in _NEWICK else "newick"
    if tree_format not in ("braces", "newick", "parentheses"):
        return None
    trees = list(split_trees(text, tree_format))
    layout = Layout(format="trees", tree_format=tree_format)
    return Records([tree for _, tree in trees], None, [line for line, _ in trees], layout=layout)
