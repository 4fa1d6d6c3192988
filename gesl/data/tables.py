"""A grid as a table: rows of one width under named columns, without titles, units and totals."""

import re
import reprlib
from collections import Counter
from collections.abc import Collection, Iterable, Sequence

import numpy as np

from gesl import limits
from gesl.data.formats.base import File
from gesl.data.grids import Grid, Row
from gesl.data.headers import filled, find_header, is_word, profile
from gesl.data.names import LABEL_NAMES, SERIAL_NAME, TOTAL, column_runs, folded, is_identifier
from gesl.errors import InputError, counted, quoted
from gesl.kinds.json_values import as_text
from gesl.kinds.notations import common_notation
from gesl.kinds.numbers import Number, meanings, number_columns

_SPREADSHEET_ERROR = re.compile(r"#(N/A|DIV/0!|VALUE!|REF!|NAME\?|NUM!|NULL!)")
_NOTE_ROWS = 10
_SHOWN_ROWS, _SHOWN_LETTERS = 6, 200


def show_rows(file: File, rows: list[Row], names: Sequence[str] = ()) -> None:
    """Put the first rows in the file's layout, where a page finds them even after a refusal."""
    texts = [[cell if isinstance(cell, str) else reprlib.repr(cell) for cell in row] for row in rows[:_SHOWN_ROWS]]
    names = names or [f"column {at + 1}" for at in range(max(map(len, texts)))]
    blank = ("",) * len(names)
    shown = tuple(tuple(text[:_SHOWN_LETTERS] for text in [*row, *blank][: len(names)]) for row in texts)
    file.decide(columns=tuple(names), rows=shown, roles=blank)


def _used(row: Row) -> int:
    return next((at + 1 for at in range(len(row) - 1, -1, -1) if row[at] != ""), 0)


class Table:
    """`expected` holds names by which the header can be told."""

    def __init__(self, file: File, grid: Grid, header: bool | None, expected: Iterable[str | None] = ()) -> None:
        self.file, self.unit = file, grid.unit
        self.stated_label, self.has_unreadable = grid.label, grid.has_unreadable
        show_rows(file, grid.rows)
        wanted = {name for name in map(folded, expected) if name and not meanings(name)}
        start, self.has_header, sure = find_header(grid, header, wanted)
        file.note_each("left_out", f"Skipped the title in {grid.unit}", grid.numbers[:start])
        if self.has_header and not sure:
            file.note("assumed", f"Read {grid.unit} {grid.numbers[start]} as column names, not as an item.")
        first, self.first_number = grid.rows[start], grid.numbers[start] + 1 if self.has_header else 1
        self.faults: dict[int, str] = {}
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
        file.decide(header=self.has_header)
        show_rows(file, self.rows, self.names)

    def refuse_row(self, number: int, why: str) -> None:
        if not self.file.is_lenient:
            raise InputError(why)
        self.faults[number] = why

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
        if self.has_header:  # blank names at its end may have remarks under them
            width = max([width, *(_used(row) for row in self.rows if width < len(row) <= len(first))])
        if self.unit != "line":  # only a separator in the text can be a stray one
            width = max(width, *widths)
        limits.check_cell_count(width * len(self.rows))
        for row, number in zip(self.rows, self.numbers, strict=True):
            if len(row) > width and _used(row) > width:
                self.refuse_row(
                    number,
                    f"There is an extra field in line {number}: {counted(_used(row), 'field')} where {width} "
                    f"{'is' if width == 1 else 'are'} expected. Put a cell that holds the separator in double quotes.",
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
        if len(self.columns) > 2 and SERIAL_NAME.fullmatch(folded(name)) and self._holds_serial_numbers(index):
            return True
        if name:
            return is_identifier(name)
        is_index = self.has_header and not index and column.distinct == column.filled
        return len(self.columns) > 2 and (column.counts_up or is_index)

    def _holds_serial_numbers(self, index: int) -> bool:
        """First or last of the numbers: whole ones that hardly repeat, and count the rows or dwarf all the others."""
        column, first = self.columns[index], 0 if self.columns[0].numeric else 1
        if (
            index not in (first, len(self.columns) - 1)
            or not column.numeric
            or not 0.75 * column.filled <= column.distinct > 5
        ):
            return False
        others = max(other.largest for other in self.columns if other is not column)
        if column.median >= max(1_000, 20 * others):
            return True
        counted_rows = {str(number) for number in range(len(self.rows) + 1)}
        return len(self.rows) > 9 and len({*map(str, self.cells(index))} & counted_rows) == len(self.rows)

    def is_sparse(self, index: int) -> bool:
        return 2 * self.columns[index].filled < max(column.filled for column in self.columns)

    def is_spare(self, index: int) -> bool:
        """Whether a header leaves a column unnamed, while it names the labels and more, or while little is in it."""
        if not self.has_header or self.written_names[index] or self.is_identifier(index):
            return False
        names = {folded(name) for name in self.written_names if not is_identifier(name)}
        return self.is_sparse(index) or (len(names) > 1 and not names.isdisjoint(LABEL_NAMES))

    def candidates(self) -> list[int]:
        """Columns that hold something, other than identifiers, groups and unnamed remarks."""
        used = [index for index, column in enumerate(self.columns) if column.filled or self.written_names[index]]
        group = folded(self.file.reading.group_by)
        used = [index for index in used if group not in (folded(self.names[index]), str(index + 1))]
        return [index for index in used if not (self.is_identifier(index) or self.is_spare(index))] or used or [0]

    def holds_trees(self, index: int) -> bool:
        return bool(common_notation([row[index] for row in self.rows[:20] if isinstance(row[index], str)]))

    def holds_number_lists(self, index: int) -> bool:
        cells = self.cells(index)
        if not all(isinstance(cell, list) and len(cell) == len(cells[0]) > 1 for cell in cells):
            return False
        return all(isinstance(number, Number | None) for cell in cells for number in cell)

    def remembered_columns(self) -> list[int]:
        """Those that a model's strings or pictures were put together from, if this table has them."""
        wanted = self.file.reading.columns
        if len(wanted) == len(self.names) and not self.has_header:
            return list(range(len(wanted)))
        return [self.names.index(name) for name in wanted] if {*wanted} <= {*self.names} else []

    def title(self, columns: Sequence[int]) -> str | None:
        """As the user would ask for them."""
        return self.names[columns[0]] if len(columns) == 1 else column_runs(columns) or None

    def show_roles(self, items: Sequence[int], labels: Sequence[int]) -> None:
        roles = dict.fromkeys(items, "item") | dict.fromkeys(labels, "label")
        self.file.decide(
            roles=tuple(roles.get(at, "") for at in range(len(self.names))), label_column=self.title(labels)
        )
