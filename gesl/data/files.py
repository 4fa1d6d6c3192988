"""One file to its records, by what its content and its name say that it is."""

import re
from dataclasses import replace

from gesl.data import limits
from gesl.data.dataset import Layout, Reading, Records
from gesl.data.fasta import fasta_records
from gesl.data.grids import Grid, delimited_grid, json_grid, likely_separator, workbook_grid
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
from gesl.data.tables import has_classes, table_records
from gesl.data.tree_formats import format_of, parse_html, parse_xml, split_trees
from gesl.errors import InputError

_TABLES = (".csv", ".tsv", ".tab")
_FASTA = (".fasta", ".fa", ".faa", ".fna", ".fas", ".dbn")
_NEWICK = (".nwk", ".newick", ".nhx", ".new", ".nw")
_JSON = (".json", ".jsonl", ".ndjson")
_EMPTY = "The file is empty. Give one that holds items."


def holds_pictures(source: Source) -> bool:
    return source.suffix in PICTURE_SUFFIXES or is_picture(source.content)


def file_records(source: Source, asked: Layout, reading: Reading) -> Records:
    content = source.content
    if not content:
        raise InputError(_EMPTY)
    if holds_pictures(source):
        return picture_records(content)
    if is_idx(content):
        array = idx_array(content)
        if array.ndim == 1:
            return Records([], label_texts(array), layout=Layout(format="IDX"))
        return Records(greys(array), None, list(range(1, len(array) + 1)), "picture", Layout(format="IDX"))
    if content.startswith(b"\x93NUMPY") or (content.startswith(b"PK\x03\x04") and zip_format(source) == "npz"):
        return npz_records(content, asked)
    if content.startswith(b"PK\x03\x04"):
        return _from_grid(workbook_grid(content, asked.sheet), asked, reading)
    if content.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError(
            "This is an old or password-locked Excel file. Save it as .xlsx without a password, or as CSV."
        )

    text, encoding = source.text(asked.encoding)
    if not text.strip():
        raise InputError(_EMPTY)
    records = _text_records(source, text, asked, reading)
    records.layout = replace(records.layout, encoding=encoding)
    if asked.encoding is None and not encoding.startswith(("utf", "ascii")):
        records.notices.append(
            f"The text is not Unicode, and was read as {encoding}. If it looks wrong, name the encoding."
        )
    return records


def _from_grid(grid: Grid, asked: Layout, reading: Reading) -> Records:
    if not grid.rows:
        raise InputError(_EMPTY)
    return table_records(grid, asked, reading)


def _text_records(source: Source, text: str, asked: Layout, reading: Reading) -> Records:
    if asked.separator is not None:
        return _from_grid(delimited_grid(text, asked.separator), asked, reading)
    if source.suffix not in _TABLES and (records := _structured_records(source, text, asked, reading)):
        return records
    limits.check_item_count(len(re.findall(r"\n(?=[^\n])", text[: 50 * limits.ITEMS])) - 100)
    separator = likely_separator(text)
    about_columns = (asked.header, asked.item_column, asked.label_column) != (None,) * 3
    if source.suffix in _TABLES or about_columns:
        return _from_grid(delimited_grid(text, separator), asked, reading)
    if separator == "\t" or (separator and has_classes(delimited_grid(_head(text), separator))):
        return _from_grid(delimited_grid(text, separator), asked, reading)
    numbered = [(number, line.strip()) for number, line in enumerate(text.split("\n"), 1) if line.strip()]
    return Records(
        [line for _, line in numbered], None, [number for number, _ in numbered], layout=Layout(format="list")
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
    if suffix in _JSON or format_of(start) == "json":
        return _from_grid(json_grid(text, whole_values=asked.tree_format == "json"), asked, reading)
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
