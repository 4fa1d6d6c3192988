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
from gesl.data.names import ITEM_NAMES, LABEL_NAMES, OUTSIDE_COLUMNS, folded
from gesl.data.tables import show_rows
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
            'Close it, or put the whole cell in quotes and write each inner quote twice (""), or give --no-quotes.'
        ) from None


def _likely_separator(text: str) -> str:
    """The separator that splits the most rows into equally many cells, or "" if none splits most of them."""

    def share(separator: str, quotes: bool = True) -> float:
        rows = [cells for _, _, cells in islice(_csv_rows(text[:2_000_000], separator, quotes, strict=False), 200)]
        widths = Counter(len(cells) for cells in rows if sum(map(bool, cells)) > 1)
        if widths.total() <= 1 < len(rows) - 1 and all(len(cells) > 1 for cells in rows):
            return 0.5  # one column, and an empty one beside it
        if not widths:
            return 0
        named = any(len(cells) > 1 and {*map(folded, cells)} & (ITEM_NAMES | LABEL_NAMES) for cells in rows[:1])
        return (widths.most_common(1)[0][1] + widths.total()) / (2 * len(rows)) + (0.5 if named else 0)

    shares = {separator: share(separator) for separator in "\t;,|"}
    shares["\t"] = max(shares["\t"], share("\t", quotes=False))  # a stray quote may swallow the rows
    if not re.search(r"[^,;\t]\t", text[:100_000]) and re.search(r"[,;]\t.", text[:100_000]):
        shares["\t"] = min(shares["\t"], 0.5)  # tabs that only pad what follows a comma
    best = max(shares, key=shares.__getitem__)
    return best if shares[best] >= 0.5 else ""


def _split(text: str, separator: str, quotes: bool = True) -> tuple[Grid, dict[int, int]]:
    """The rows, and the first and last line of those that run over several."""
    grid, long_rows = Grid(), {}
    for first, last, cells in _csv_rows(text, separator, quotes):
        is_rule = separator == "|" and re.fullmatch(r"(:?---+:?)+", "".join(cells))  # in a Markdown table
        if (any(cells) or not separator) and not is_rule:
            grid.add(first, cells)
        if last > first:
            long_rows[first] = last
    return grid, long_rows


def _swallowed_rows(text: str, separator: str, grid: Grid, long_rows: dict[int, int]) -> tuple[int, bool] | None:
    """The line of a quoted cell whose lines look like rows, and whether they repeat cells of the other rows."""
    if not separator or not long_rows:
        return None
    lines, width = text.split("\n"), Counter(map(len, grid.rows)).most_common(1)[0][0]
    known = {(at, cell) for row in grid.rows[:5_000] for at, cell in enumerate(row) if cell}
    found = []
    for first, last in long_rows.items():
        rows = [line.split(separator) for line in lines[first - 1 : last] if line.strip()]
        if all(len(row) == width > 1 for row in rows):
            inner = [
                *(pair for row in rows[1:-1] for pair in enumerate(row)),
                (0, rows[-1][0]),
                (width - 1, rows[0][-1]),
            ]
            found.append((first, not known.isdisjoint(inner)))
    return max(found, key=lambda one: one[1], default=None)


def _split_minding_quotes(file: File, text: str, separator: str) -> tuple[Grid, dict[int, int]]:
    """Many programs write tabs between cells and never quote them, so that a quotation mark is a letter like any."""
    if file.asked.quotes is not None or '"' not in text:
        return _split(text, separator, file.asked.quotes is not False)
    try:
        grid, long_rows = _split(text, separator)
    except InputError:
        if separator not in ("\t", ""):
            return _split(re.sub(rf'(?m)"[ \t]+(?={re.escape(separator)}|$)', '"', text), separator)
    else:
        line, surely = _swallowed_rows(text, separator, grid, long_rows) or (None, False)
        usually_quoted = separator != "\t" or file.source.content.startswith(codecs.BOM_UTF8)
        if line is None or (usually_quoted and not surely):
            return grid, long_rows
        if separator != "\t" or not surely:
            show_rows(file, _split(text, separator, quotes=False)[0].rows)
            raise InputError(
                f"The quotation mark in line {line} may open a cell of several lines, or be part of the text. "
                "Say whether quotes enclose cells (--quotes or --no-quotes)."
            )
    file.note("assumed", "Kept the quotation marks as part of the text, for they do not enclose cells.")
    file.decide(quotes=False)
    return _split(text, separator, quotes=False)


def read_table(file: File, separator: str | None = None) -> Grid:
    text, separator = file.text, file.asked.separator if separator is None else separator
    if stated := _STATED_SEPARATOR.match(text):
        text, separator = text[stated.end() :], stated[1] if separator is None else separator
    limits.check_lines(text)
    separator = _likely_separator(text) if separator is None else separator
    file.decide(separator=separator, quotes=file.asked.quotes is not False)
    grid, long_rows = _split_minding_quotes(file, text.replace("\t", " ") if separator == " " else text, separator)
    if file.asked.quotes is None:
        mend = ". If the quotation marks are part of the text, turn quotes off."
        file.note_each("assumed", "A quoted cell runs over several lines at line", list(long_rows), mend)
    # The tables that this product writes begin with the mark.
    if file.source.content.startswith(codecs.BOM_UTF8) and "'" in text and (count := restore_defused(grid.rows)):
        file.note("changed", f"Took off the apostrophe that kept {counted(count, 'cell')} from running as a formula.")
    return grid


def _splits_into_a_table(text: str, separator: str) -> bool:
    # The first lines, without quotes, which might be cut in two.
    head = re.sub(r'"[^"\n]*"|"', "_", "\n".join(text[:1_000_000].split("\n")[:2_000]))
    return is_table(_split(head, separator)[0])


def _spaced_rows(text: str) -> list[list[str]]:
    """Lines from all over the text, split at spaces, if they have equally many cells. Titles and notes may differ."""
    lines = [line for line in text[:2_000_000].split("\n") if line.strip()]
    lines = lines[min(10, len(lines) // 3) : max(1, len(lines) - 1)]
    rows = [re.findall(r'"[^"]*"|\S+', line) for line in lines[:: 1 + len(lines) // 30]]
    if not rows or any(re.search("[,;|]", cell) and (is_word(cell) or cell[-1] == ",") for cell in rows[0]):
        return []
    return rows if all(len(row) == len(rows[0]) > 1 for row in rows) else []


def _has_tabs_for_looks(text: str) -> bool:
    """Whether tabs only line up columns: beside runs of spaces, or doubled in some rows."""
    lines = [line.strip() for line in text.split("\n")[1:-1] if line.strip()]
    is_uneven = len({line.count("\t") for line in lines}) > 1 == len({len(line.split()) for line in lines})
    return is_uneven or bool(re.search(r"\d  +-?\d", text))


def _has_spaced_numbers(text: str) -> bool:
    counts = [(sum(map(is_word, row)), sum(map(bool, map(meanings, row)))) for row in _spaced_rows(text)]
    return bool(counts) and all(numbers > max(1, words) for words, numbers in counts)


def _has_spaced_classes(file: File) -> bool:
    """Whether words between spaces are columns: under familiar names, or with classes at one end."""
    if file.reading.tokens or not _spaced_rows(file.text):
        return False
    rows = [line.split() for line in islice(io.StringIO(file.text), 100_000) if line.strip()]
    if {*map(folded, rows[0])} & LABEL_NAMES and {*map(folded, rows[0])} & ITEM_NAMES:
        return True
    has_classes = any(1 < len({row[end] for row in rows[1:]}) <= min(20, len(rows) / 3) for end in (0, -1))
    if not (file.is_alone and has_classes and len({*map(len, rows[1:])}) == 1):
        return False
    if not file.wants_labels:
        raise InputError("Each line may be one item, or columns between spaces. Give --separator none or space.")
    return True


def read_lines(file: File) -> Grid | Records:
    """A table if the file's name, the user or the lines themselves say so."""
    if has_stated_separator(file):
        return read_table(file)
    text, asked, suffix = file.text, file.asked, file.source.suffix
    limits.check_lines(text)
    separator = _likely_separator(text)
    if suffix in (".tsv", ".tab") and separator != "\t" and not _splits_into_a_table(text, separator):
        separator = ""
    may_be_spaced = separator != "\t" or _has_tabs_for_looks(file.start)
    if may_be_spaced and (file.may_hold("vectors") or file.must_hold("bitmaps")) and _has_spaced_numbers(text):
        return read_table(file, " ")
    if not separator and suffix not in TABLE_ENDINGS and _has_spaced_classes(file):
        return read_table(file, " ")
    about_columns = (
        (asked.header, asked.item_column) != (None, None)
        or asked.label_column not in (None, *OUTSIDE_COLUMNS)
        or file.must_hold("vectors")
    )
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
