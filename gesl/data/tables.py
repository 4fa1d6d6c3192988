"""A grid as a table: rows of one width under named columns, without titles, units and totals."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Sequence

import numpy as np

from gesl import limits
from gesl.data.formats.base import File
from gesl.data.grids import Grid, Row
from gesl.data.headers import filled, find_header, is_word, profile
from gesl.data.names import TOTAL, folded, is_identifier
from gesl.errors import InputError, counted, quoted
from gesl.kinds.json_values import as_text
from gesl.kinds.numbers import meanings, number_columns

_SPREADSHEET_ERROR = re.compile(r"#(N/A|DIV/0!|VALUE!|REF!|NAME\?|NUM!|NULL!)")
_NOTE_ROWS = 10


def _used(row: Row) -> int:
    return next((at + 1 for at in range(len(row) - 1, -1, -1) if row[at] != ""), 0)


class Table:
    """`expected` holds names by which the header can be told."""

    def __init__(self, file: File, grid: Grid, header: bool | None, expected: Iterable[str | None] = ()) -> None:
        self.file, self.unit = file, grid.unit
        wanted = {name for name in map(folded, expected) if name and not meanings(name)}
        start, self.has_header, sure = find_header(grid, header, wanted)
        file.note_each("left_out", f"Skipped the title in {grid.unit}", grid.numbers[:start])
        if self.has_header and not sure:
            file.note("assumed", f"Read {grid.unit} {grid.numbers[start]} as column names, not as an item.")
        first = grid.rows[start]
        self.rows, self.numbers = grid.rows[start + self.has_header :], grid.numbers[start + self.has_header :]
        if self.has_header and filled(first) > 1 and not grid.named:
            self._skip("the column names repeated", {at for at, row in enumerate(self.rows) if row == first})
        if not self.rows:
            raise InputError("There are column names but no rows. Add items under them.")
        if self.has_header and file.layout.separator == " " and first[0] == "#":  # as NumPy writes a header
            first = first[1:]
        elif self.has_header and self._has_row_names(first):
            first = ["", *first]
        width = self._width(first)
        names = [" ".join(as_text(cell).split()) for cell in first] if self.has_header else []
        self.written_names = (names + [""] * width)[:width]
        taken = Counter(self.written_names)
        self.names = [
            name if name and taken[name] == 1 else f"{name or 'column'} {index + 1}"
            for index, name in enumerate(self.written_names)
        ]
        self.columns = profile(self.rows, width)
        file.decide(header=self.has_header, columns=tuple(self.names))

    def _skip(self, what: str, rows: Collection[int]) -> None:
        if rows:
            self.file.note_each("left_out", f"Skipped {what} in {self.unit}", [self.numbers[at] for at in sorted(rows)])
            self.rows = [row for at, row in enumerate(self.rows) if at not in rows]
            self.numbers = [number for at, number in enumerate(self.numbers) if at not in rows]

    def _has_row_names(self, header: Row) -> bool:
        """R writes a name before each row, and none above them."""
        longer = self.unit == "line" and all(len(row) == len(header) + 1 for row in self.rows)
        return longer and any(row[-1] for row in self.rows) and len({row[0] for row in self.rows}) == len(self.rows) > 2

    def _width(self, first: Row) -> int:
        widths = Counter(map(_used, self.rows))
        common = max(1, *(width for width in widths if 4 * widths[width] >= max(widths.values())))
        width = max(_used(first), min(common, len(first))) if self.has_header else common
        if self.unit != "line":  # only a separator in the text can be a stray one
            width = max(width, *widths)
        limits.check_cell_count(width * len(self.rows))
        for row, number in zip(self.rows, self.numbers, strict=True):
            if len(row) > width and _used(row) > width:
                raise InputError(
                    f"There is an extra field in line {number}: {counted(_used(row), 'field')} where {width} "
                    f"{'is' if width == 1 else 'are'} expected. Put a cell that holds the separator in double quotes."
                )
            row += [""] * (width - len(row))
        return width

    def skip_margins(self) -> None:
        """Leave out a row of units above a table of numbers, and totals and notes below it."""
        if len(self.rows) < 3:
            return
        top = [cell for cell, column in zip(self.rows[0], self.columns, strict=False) if column.numeric]
        if self.has_header and not any(map(meanings, top)) and sum(map(is_word, top)) > 1:
            self._skip("the units", [0])
        below: list[int] = []
        for at in range(len(self.rows) - 1, max(0, len(self.rows) - 1 - _NOTE_ROWS), -1):
            cells = [cell for cell in self.rows[at] if cell != ""] or [""]
            if not (TOTAL.fullmatch(folded(cells[0])) or (len(cells) == 1 and is_word(cells[0]))):
                break
            below.append(at)
        # A word that also stands in the rows above is a class, not a remark.
        worded = [at for at, column in enumerate(self.columns) if not column.numeric] if below else []
        words = {folded(row[at]) for row in self.rows[: len(self.rows) - len(below)] for at in worded} - {""}
        self._skip("the totals or notes", [at for at in below if words.isdisjoint(map(folded, self.rows[at]))])

    def cells(self, column: int) -> Row:
        return [row[column] for row in self.rows]

    def matrix(self, columns: Sequence[int], rows: slice = slice(None), usual_point: bool = False) -> np.ndarray:
        block = self.rows[rows]
        return self.numbers_in([[row[at] for row in block] for at in columns], columns, rows.start or 0, usual_point)

    def numbers_in(
        self, cells: Sequence[Sequence[object]], columns: Sequence[int], first_row: int = 0, usual_point: bool = False
    ) -> np.ndarray:
        def place(row: int, at: int) -> str:
            return f"in {self.unit} {self.numbers[first_row + row]}, column {quoted(self.names[columns[at]])},"

        usual_point = usual_point or self.file.layout.separator not in (";", "\t")
        return number_columns(cells, self.file.asked.decimal, usual_point, place)

    def labels(self, column: int | None) -> list[str] | None:
        if column is None:
            return None
        labels = [as_text(cell).strip() for cell in self.cells(column)]
        errors = {label for label in set(labels) if _SPREADSHEET_ERROR.fullmatch(label)}
        return ["" if label in errors else label for label in labels]

    def named(self, names: Iterable[str | None], among: Iterable[int]) -> int | None:
        """The column with the first of `names` that any has."""
        written = {index: folded(self.written_names[index]) for index in among}
        for name in filter(None, map(folded, names)):
            matches = [index for index in written if written[index] == name]
            if len(matches) > 1:
                raise InputError(f"{len(matches)} columns are named {quoted(name)}. Choose one by its number.")
            if matches:
                return matches[0]
        return None

    def is_identifier(self, index: int) -> bool:
        column, name = self.columns[index], self.written_names[index]
        if column.numeric and column.fractions:
            return False
        if name:
            return is_identifier(name)
        is_index = self.has_header and not index and column.distinct == column.filled
        return len(self.columns) > 2 and (column.counts_up or is_index)

    def candidates(self) -> list[int]:
        """Columns that hold something, other than identifiers."""
        used = [index for index, column in enumerate(self.columns) if column.filled or self.written_names[index]]
        return [index for index in used if not self.is_identifier(index)] or used or [0]
