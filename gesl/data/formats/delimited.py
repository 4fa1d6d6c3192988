"""Text with a row on each line: a table between separators, or else a list of items."""

import codecs
import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from typing import Literal

from gesl import limits
from gesl.data.formats.base import File, Records
from gesl.data.grids import Grid
from gesl.data.headers import is_table, is_word
from gesl.data.names import ITEM_NAMES, LABEL_NAMES, folded
from gesl.data.write import restore_defused
from gesl.errors import InputError, counted
from gesl.kinds.numbers import meanings

TABLE_ENDINGS = (".csv", ".tsv", ".tab")
_STATED_SEPARATOR = re.compile(r'(?i)"?sep=([^"\n])"?[,;\t]*(?=\n)')  # Excel's own first line

csv.field_size_limit(limits.FILE_BYTES)  # so that a long item meets our own limit, and its message


def has_stated_separator(file: File) -> bool:
    return file.asked.separator is not None or bool(_STATED_SEPARATOR.match(file.text))


def _csv_rows(
    text: str, separator: str, quotes: bool = True, strict: bool = True
) -> Iterator[tuple[int, int, list[str]]]:
    """The first line, the last line and the cells of each row. Only quoted cells keep their outer spaces."""
    raw: list[str] = []

    def lines() -> Iterator[str]:
        for line in io.StringIO(text):
            raw.append(line)
            if len(line) > limits.COLUMNS and line.count(separator or "\0") >= limits.COLUMNS:
                raise InputError(
                    f"A line has more than {limits.COLUMNS:,} cells, which is the limit. Give one item a line."
                )
            yield line

    quoting: Literal[0, 3] = csv.QUOTE_MINIMAL if quotes else csv.QUOTE_NONE
    reader = csv.reader(lines(), delimiter=separator or "\0", skipinitialspace=True, quoting=quoting, strict=strict)
    try:
        for cells in reader:
            written = "".join(raw)
            if '"' in written:
                trimmed = [cell if '"' + cell.replace('"', '""') + '"' in written else cell.strip() for cell in cells]
            else:
                trimmed = list(map(str.strip, cells))
            if any(trimmed) or '""' in written:
                yield reader.line_num - len(raw) + 1, reader.line_num, trimmed
            raw.clear()
    except csv.Error:
        raise InputError(
            f"The quotation mark in line {reader.line_num - len(raw) + 1} is not closed at the end of its cell. "
            'Close it, or put the whole cell in quotes and write each inner quote twice ("").'
        ) from None


def _likely_separator(text: str) -> str:
    """The separator that splits the most rows into equally many cells, or "" if none splits most of them."""

    def share(separator: str) -> float:
        rows = [cells for _, _, cells in islice(_csv_rows(text[:2_000_000], separator, strict=False), 200)]
        widths = Counter(len(cells) for cells in rows if sum(map(bool, cells)) > 1)
        if widths.total() <= 1 < len(rows) - 1 and all(len(cells) > 1 for cells in rows):
            return 0.5  # one column, and an empty one beside it
        if not widths:
            return 0
        named = any(len(cells) > 1 and {*map(folded, cells)} & (ITEM_NAMES | LABEL_NAMES) for cells in rows[:1])
        return (widths.most_common(1)[0][1] + widths.total()) / (2 * len(rows)) + (0.5 if named else 0)

    shares = {separator: share(separator) for separator in "\t;,|"}
    best = max(shares, key=shares.__getitem__)
    return best if shares[best] >= 0.5 else ""


def _split(text: str, separator: str, quotes: bool = True) -> tuple[Grid, list[int]]:
    """The rows, and the lines at which those start that run over several."""
    grid, long_rows = Grid(), []
    for first, last, cells in _csv_rows(text, separator, quotes):
        is_rule = separator == "|" and re.fullmatch(r"(:?---+:?)+", "".join(cells))  # in a Markdown table
        if (any(cells) or not separator) and not is_rule:
            grid.add(first, cells)
        if last > first:
            long_rows.append(first)
    return grid, long_rows


def read_table(file: File, separator: str | None = None) -> Grid:
    text, separator = file.text, file.asked.separator if separator is None else separator
    if stated := _STATED_SEPARATOR.match(text):
        text, separator = text[stated.end() :], stated[1] if separator is None else separator
    limits.check_lines(text)
    separator = _likely_separator(text) if separator is None else separator
    try:
        grid, long_rows = _split(text, separator)
    except InputError:
        if '"' not in text:
            raise
        if separator in ("\t", ""):  # many programs write these without any quoting
            grid, long_rows = _split(text, separator, quotes=False)
        else:
            grid, long_rows = _split(re.sub(rf'(?m)"[ \t]+(?={re.escape(separator)}|$)', '"', text), separator)
    file.decide(separator=separator)
    file.note_each("assumed", "A quoted cell runs over several lines at line", long_rows)
    # The tables that this product writes begin with the mark.
    if file.source.content.startswith(codecs.BOM_UTF8) and "'" in text and (count := restore_defused(grid.rows)):
        file.note("changed", f"Took off the apostrophe that kept {counted(count, 'cell')} from running as a formula.")
    return grid


def _splits_into_a_table(text: str, separator: str) -> bool:
    # The first lines, without quotes, which might be cut in two.
    head = re.sub(r'"[^"\n]*"|"', "_", "\n".join(text[:1_000_000].split("\n")[:2_000]))
    return is_table(_split(head, separator)[0])


def _is_spaced_table(text: str) -> bool:
    """Equally many cells on each line, with spaces between them, and numbers in all but perhaps one."""
    rows = [line.split() for line in text[:1_000_000].split("\n")[:30] if line.strip()]
    rows = rows[len(rows) // 3 : max(1, len(rows) - 1)]
    if not rows or any(re.search("[,;|]", cell) and (is_word(cell) or cell[-1] == ",") for cell in rows[0]):
        return False
    return all(
        len(row) == len(rows[0]) and sum(map(is_word, row)) <= 1 < sum(map(bool, map(meanings, row))) for row in rows
    )


def read_lines(file: File) -> Grid | Records:
    """A table if the file's name, the user or the lines themselves say so."""
    if has_stated_separator(file):
        return read_table(file)
    text, asked, suffix = file.text, file.asked, file.source.suffix
    limits.check_lines(text)
    separator = _likely_separator(text)
    if suffix in (".tsv", ".tab") and separator != "\t" and not _splits_into_a_table(text, separator):
        separator = ""
    if separator != "\t" and file.may_hold("vectors") and _is_spaced_table(text):
        return read_table(file, " ")
    about_columns = (asked.header, asked.item_column, asked.label_column) != (None,) * 3 or file.must_hold("vectors")
    if (
        suffix in TABLE_ENDINGS
        or about_columns
        or separator == "\t"
        or (separator and _splits_into_a_table(text, separator))
    ):
        return read_table(file, separator)
    file.decide(format="list")
    lines = dict(file.lines())
    return Records(file, list(lines.values()), numbers=list(lines))
