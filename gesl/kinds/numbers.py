"""Numbers as people write them: with decimal commas, thousands separators, signs of money, and gaps."""

import math
import re
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from gesl.errors import InputError, quoted
from gesl.work import report

DECIMALS = (".", ",")

_MISSING = re.compile(r"(?i)|[-?.–—]+|n\.?/?a\.?|<na>|nan|null|none|missing|#[a-z/0]+[!?]?")
_DRESSED = re.compile(r"([-+(]?)\s?[$€£¥]?\s?([-+]?)([\d.,][\d.,'’\s]*(?<!\s)(?:[eE][-+]?\d+)?)\s?([%$€£¥]?)(\)?)")
_GROUPED_DIGITS = {
    mark: re.compile(
        rf"(\d*|[1-9]\d{{0,2}}(?:[{other}'’\s]\d{{3}})+|[1-9]\d?(?:,\d\d)+,\d{{3}})(?:[{mark}](\d*))?([eE].*)?"
    )
    for mark, other in (".,", ",.")
}
_FORMATTED = re.compile(r"[^-+.\deE\n]")
_SURELY_A_POINT = re.compile(r"(?m)\.(?!\d{3}$)|(^[-+]?0?|\d{4})\.")
_LONGEST_NUMBER = 400


class Number(str):
    """The text of what a workbook or JSON stores as a number, so that its point is beyond doubt."""

    __slots__ = ()


def is_missing(cell: object) -> bool:
    return isinstance(cell, str) and bool(_MISSING.fullmatch(cell.strip()))


def meanings(cell: object) -> dict[str, float]:
    """A cell's value under each decimal mark that makes a number of it. “1,234” has two, and “n/a” has none."""
    if isinstance(cell, Number):
        return dict.fromkeys(DECIMALS, float(cell))
    if not isinstance(cell, str) or len(cell) > _LONGEST_NUMBER:
        return {}
    dressed = _DRESSED.fullmatch(cell.strip().replace("−", "-").replace("–", "-"))
    if not dressed or (dressed[1] == "(") != (dressed[5] == ")") or (dressed[1] and dressed[2]):
        return {}
    sign = -1 if dressed[1] in ("-", "(") or dressed[2] == "-" else 1
    found = {}
    for mark, pattern in _GROUPED_DIGITS.items():
        if (parts := pattern.fullmatch(dressed[3])) and (parts[1] or parts[2]):
            whole = re.sub(r"\D", "", parts[1])
            found[mark] = sign * float(f"{whole}.{parts[2] or 0}{parts[3] or ''}") / (100 if dressed[4] == "%" else 1)
    return found


def as_bit(cell: object) -> float:
    """0 or 1, however it is written, or else NaN."""
    if isinstance(cell, str | bool) and (word := str(cell).lower()) in ("true", "false"):
        return float(word == "true")
    number = min(meanings(cell).values(), default=math.nan)
    return number if number in (0, 1) else math.nan


def _unformatted_column(cells: Sequence[Any]) -> tuple[np.ndarray, set[str]] | None:
    """The quick way, for a column as programs write it."""
    try:
        text = "\n".join(cells)
        if _FORMATTED.search(text) or ("." in text and not _SURELY_A_POINT.search(text)):
            return None
        values = np.array([cell or "nan" for cell in cells], float)
    except (TypeError, ValueError):
        return None
    proves_point = any("." in cell and not isinstance(cell, Number) for cell in cells)
    return None if np.isinf(values).any() else (values, {"."} if proves_point else set())


def number_columns(
    columns: Sequence[Sequence[object]], decimal: str | None, usual_point: bool, place: Callable[[int, int], str]
) -> np.ndarray:
    """Columns of cells as a matrix, with NaN for what is missing. `place(row, column)` names a cell in a message.

    Without `decimal`, a doubtful cell follows the other cells of its column, or else those of the other columns.
    With `usual_point`, as where commas part the cells, “1.234” needs no such witness.
    """
    matrix = np.full((len(columns[0]), len(columns)), np.nan)
    marks: list[set[str]] = [set() for _ in columns]
    doubts: list[tuple[int, int]] = []
    for column, cells in enumerate(columns):
        report("Reading numbers", column / len(columns))
        if decimal != "," and (quick := _unformatted_column(cells)):
            matrix[:, column], marks[column] = quick
            continue
        for row, cell in enumerate(cells):
            if is_missing(cell):
                continue
            found = {mark: value for mark, value in meanings(cell).items() if decimal in (None, mark)}
            if not found or not all(map(math.isfinite, found.values())):
                under = f" with the decimal mark {quoted(decimal)}" if meanings(cell) and not found else ""
                raise InputError(f"{quoted(cell)} {place(row, column)} is no number{under}. Mend it, or empty it.")
            if len(set(found.values())) > 1:
                doubts.append((row, column))
            elif len(found) == 1:
                marks[column].update(found)
            matrix[row, column] = next(iter(found.values()))
    everywhere = set().union(*marks)
    for row, column in doubts:
        cell = columns[column][row]
        witnessed = marks[column] or everywhere or ({"."} if usual_point and "." in str(cell) else set())
        if len(witnessed) != 1:
            either = " or ".join(f"{value:g}" for value in sorted(meanings(cell).values()))
            raise InputError(
                f"{quoted(cell)} {place(row, column)} may mean {either}. Say whether the decimal mark is “.” or “,”."
            )
        matrix[row, column] = meanings(cell)[min(witnessed)]
    return matrix


def row_cells(value: object, count: int = 0) -> Sequence[object]:
    """The cells of a vector that stands in one cell or was typed, split so as to give `count` if that can be."""
    if isinstance(value, list):
        return ["" if cell is None else Number(cell) if type(cell) in (int, float) else cell for cell in value]
    text = str(value).strip().removeprefix("[").removesuffix("]").strip()
    splits = [re.split(gap, text) for gap in (r"[;\t]", r",\s+", r"\s+", ",")]
    return max(splits, key=lambda cells: (all(is_missing(c) or meanings(c) for c in cells), len(cells) == count))
