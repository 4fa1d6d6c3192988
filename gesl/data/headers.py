"""What a grid's columns look like, and where its titles end and its header stands."""

import math
import re
from collections import Counter
from dataclasses import dataclass
from random import Random

import numpy as np

from gesl.data.grids import Grid, Row
from gesl.data.names import ITEM_NAMES, LABEL_NAMES, PIXEL_NAME, folded, is_identifier
from gesl.errors import InputError, quoted
from gesl.kinds.notations import notation_of
from gesl.kinds.numbers import is_missing, meanings

_SAMPLE_CELLS = 40_000
_TITLE_ROWS = 30
_CODE = re.compile(r"0\d+|\d{16,}")


@dataclass(frozen=True)
class Column:
    """What a sample of a column's cells looks like. `codes` are digits that a number would not keep, as in 0642."""

    distinct: int
    filled: int
    numeric: bool
    fractions: bool
    codes: bool
    counts_up: bool
    length: float
    letters: bool
    # Of its numbers, whatever their signs.
    median: float
    largest: float

    @classmethod
    def of(cls, cells: Row) -> "Column":
        # Nested JSON values are never labels, so each may count as different.
        texts = [
            cell.casefold() if isinstance(cell, str) else str(cell) if isinstance(cell, bool) else f"[{id(cell)}"
            for cell in cells
            if cell != ""
        ]
        counts = Counter(texts)
        present = {text: meanings(text) for text in counts if not is_missing(text)}
        numbers = {text: min(found.values(), key=abs) for text, found in present.items() if found}
        whole = [int(text) for text in texts if text.isascii() and text.isdigit() and len(text) < 12]
        sizes = sorted(map(abs, numbers.values())) or [0]
        return cls(
            distinct=len(counts),
            filled=len(texts),
            numeric=2 * sum(counts[text] for text in numbers) > sum(counts[text] for text in present),
            fractions=any(math.isfinite(number) and not number.is_integer() for number in numbers.values()),
            codes=all(map(str.isdigit, present)) and any(map(_CODE.fullmatch, present)),
            counts_up=len(whole) == len(counts) == len(texts) > 2 and whole == sorted(whole),
            length=sum(map(len, texts)) / max(1, len(texts)),
            letters=all(len(text) == 1 for text in counts) and 2 * len(numbers) < len(counts),
            median=sizes[len(sizes) // 2],
            largest=sizes[-1],
        )

    @property
    def has_classes(self) -> bool:
        return 1 < self.distinct <= self.filled / 2

    @property
    def repeats(self) -> bool:
        """Whether it could hold classes."""
        return 0 < self.distinct <= self.filled / 2 or (self.distinct > 0 and self.filled < 8)


def sampled(rows: list[Row], count: int) -> list[Row]:
    """Always the same ones, in their order. Even steps would meet only one class where classes take turns."""
    return [rows[at] for at in sorted(Random(0).sample(range(len(rows)), min(count, len(rows))))]


def profile(rows: list[Row], width: int) -> list[Column]:
    sample = sampled(rows, max(100, _SAMPLE_CELLS // max(width, 10)))
    return [Column.of([row[index] for row in sample if index < len(row)]) for index in range(width)]


def filled(row: Row) -> int:
    return sum(cell != "" for cell in row)


def is_word(cell: object) -> bool:
    return isinstance(cell, str) and not is_missing(cell) and not meanings(cell)


def is_table(grid: Grid) -> bool:
    """Whether a grid is surely a table, rather than lines that happen to hold a separator."""
    if not grid.rows or any(_is_header(row, set()) for row in grid.rows[:_TITLE_ROWS] if len(row) > 1):
        return bool(grid.rows)
    columns = profile(grid.rows, min(map(len, grid.rows[-3:])))
    has_classes = any(0 < column.distinct < min(column.filled, 1 + column.filled / 2) for column in columns)
    return has_classes or sum(column.numeric for column in columns) > 1


def _is_header(row: Row, wanted: set[str]) -> bool:
    names = {*map(folded, row)} - {""}
    has_item, has_label = bool(names & ITEM_NAMES), bool(names & LABEL_NAMES)
    has_partner = has_label or any(map(is_identifier, names - ITEM_NAMES))
    return (has_item and has_partner) or len(names & wanted) > 1 or sum(map(bool, map(PIXEL_NAME.fullmatch, names))) > 3


def _preamble(grid: Grid) -> int:
    """How many rows are comments, or stand apart above a blank line and share no cell with the rows below."""
    rows, numbers = grid.rows, grid.numbers
    ends = range(1, min(_TITLE_ROWS, len(rows) // 2 + 1))
    comments = next((end - 1 for end in ends if not str(rows[end - 1][0]).startswith("# ")), 0)
    gap = next((end for end in ends if numbers[end] > numbers[end - 1] + 1), 0)
    if gap < 1 or filled(rows[gap]) < 2 or not all(is_word(cell) or cell == "" for cell in rows[gap]):
        return comments
    cells = Counter((at, folded(cell)) for row in rows[:2_000] for at, cell in enumerate(row) if cell != "")
    # The row after the blank line is a header, so it shares nothing either, while the table has classes.
    apart = all(cells[at, folded(cell)] <= 1 for row in rows[: gap + 1] for at, cell in enumerate(row))
    return max(comments, gap) if apart and max(cells.values()) > 1 else comments


def _first_table_row(rows: list[Row]) -> int:
    """Titles fill fewer cells than the table's rows. Above numbers, the header is the fullest row of words."""
    usual = Counter(map(filled, rows[:200])).most_common(1)[0][0]
    body = [row for row in rows[min(_TITLE_ROWS, len(rows) // 2) :][:50] if 2 * filled(row) > usual] or rows[:1]
    numeric = [at for at, column in enumerate(profile(body, max(map(len, body)))) if column.numeric]
    top = rows[:_TITLE_ROWS]
    if len(numeric) > 1:
        counts = [sum(bool(meanings(row[at])) for at in numeric if at < len(row)) for row in top]
        above = top[: next((at for at, count in enumerate(counts) if 2 * count > len(numeric)), 0)]
        words = [sum(map(is_word, row)) for row in above]
        if words and 2 * max(words) > usual:
            return words.index(max(words))
        top = [row if any(map(meanings, row)) and len(row) > max(numeric) else [] for row in top]
    return next((at for at, row in enumerate(top) if filled(row) > min(1, usual - 1)), 0)


def find_header(grid: Grid, header: bool | None, wanted: set[str]) -> tuple[int, bool, bool]:
    """The first row of the table proper, whether it is a header, and whether that is more than a guess."""
    rows = grid.rows
    if grid.named:
        return 0, True, True
    if header is not False:
        for index, row in enumerate(rows[:_TITLE_ROWS]):
            if _is_header(row, wanted):
                return index, True, True
    start = _preamble(grid)
    start += _first_table_row(rows[start:])
    if header is not None:
        return start, header, True

    first, rest = rows[start], rows[start + 1 :]
    names = [folded(cell) for cell in first]
    known = any(name in ITEM_NAMES | LABEL_NAMES | wanted or (name and is_identifier(name)) for name in names)
    if len(first) == 1 or not rest:
        return start, known, False

    def recurs(at: int) -> bool:
        return any(at < len(row) and folded(row[at]) == names[at] for row in rest)

    columns = profile(rest, len(first))
    numeric = [at for at, column in enumerate(columns) if column.numeric]
    worded = [at for at in numeric if is_word(first[at])]
    # A header's entry in the column of classes is no class.
    classes = min(range(len(first)), key=lambda at: (columns[at].distinct < 2, columns[at].distinct or math.inf))
    # One word among numbers may be a slip or a name in the first row, unless it is a name that people use.
    is_slip = len(worded) == 1 and not known and columns[classes].has_classes and recurs(classes)
    if worded and (known or 2 * len(worded) >= len(numeric)) and not recurs(worded[0]) and not is_slip:
        return start, True, known or len(worded) > 1
    digits = [name for name in names if name.isdigit()]
    if len(digits) >= max(3, len(numeric) - 1) and digits == [*map(str, range(len(digits)))]:  # as pandas
        return start, True, False
    looks_named = 0 < 2 * columns[classes].distinct <= len(rest) and filled(first) > 1 and is_word(first[classes])
    if len(numeric) > 1:
        names_labels = any(name in LABEL_NAMES and not recurs(at) for at, name in enumerate(names))
        # Numbers that name columns, such as years or wavelengths, go up in even steps.
        steps = np.diff([meanings(first[at]).get(".", np.nan) for at in numeric])
        is_scale = len(steps) > 1 and steps[0] != 0 and np.allclose(steps, steps[0], rtol=0.1)
        looks_named = looks_named and is_scale and classes not in numeric and not recurs(classes)
        return start, names_labels or looks_named, False
    if recurs(classes) or known or not looks_named:
        return start, known and not recurs(classes), known
    written = [at for at, name in enumerate(names) if name]
    if 2 * sum(map(recurs, written)) > len(written) or any(_is_like(first[at], rest, at) for at in written):
        return start, False, False
    if [*Counter(folded(row[classes]) for row in rest if classes < len(row)).values()].count(1) > 1:
        raise InputError(
            f"{grid.unit.capitalize()} {grid.numbers[start]} may name the columns, or be an item of the rare class "
            f"{quoted(first[classes])}. Say whether there is a header (--header or --no-header)."
        )
    return start, True, False


def _is_like(cell: object, rows: list[Row], at: int) -> bool:
    """Whether a cell is no name, but a number, a tree, a sentence, or a sequence of the letters below it."""
    if not isinstance(cell, str) or not cell:
        return False
    letters = {letter for row in rows[:200] if at < len(row) for letter in str(row[at])}
    is_sequence = {*cell} <= letters and len(cell) >= (3 if len(letters) <= 6 else 14) and len(letters) <= 26
    return bool(is_sequence or len(cell) > 60 or notation_of(cell) or (len(cell) > 1 and meanings(cell)))
