"""A table to its records, strictly by the roles that were proposed. Nothing is guessed here."""

import re
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from gesl import limits
from gesl.data.arrays import greys, nameless_vectors
from gesl.data.formats.base import Records
from gesl.data.grids import Row, check_readable
from gesl.data.proposal.roles import Roles
from gesl.data.tables import Table
from gesl.errors import InputError, counted, quoted
from gesl.kinds.json_values import as_text
from gesl.kinds.numbers import as_bit, is_missing, meanings, row_cells

_MOST_CATEGORIES = 300
# A wider table's item columns would take many times the memory of its items.
_MOST_KEPT_CELLS = 5_000_000


def _cells(table: Table, columns: list[int]) -> Row:
    table.file.decide(item_column=table.names[columns[0]])
    return table.cells(columns[0])


def _symbols(table: Table, columns: list[int]) -> list[str] | list[list[str]]:
    """Single letters make a string, and longer cells a list of tokens."""
    table.file.bare_columns = tuple(table.names[at] for at in columns)
    rows = [[as_text(row[at]) for at in columns if row[at] != ""] for row in table.rows]
    if table.file.reading.tokens or any(len(cell) > 1 for row in rows for cell in row):
        return rows
    return ["".join(row) for row in rows]


def _joined(table: Table, columns: list[int]) -> list[tuple[object, ...]]:
    """A column of few different values holds categories, unless a model remembers otherwise."""
    file, names = table.file, tuple(table.names[at] for at in columns)
    if trees := [table.names[at] for at in columns if table.holds_trees(at)]:
        raise InputError(f"{quoted(trees[0])} holds trees, which cannot be joined to other columns. Choose it alone.")
    if len(names) != len(file.reading.joined):
        sizes = {table.names[at]: (len({*map(str, table.cells(at))}), len(table.rows)) for at in columns}
        categories = [name for name, (distinct, rows) in sizes.items() if distinct <= min(_MOST_CATEGORIES, rows / 4)]
        file.reading = replace(file.reading, joined=names, categories=tuple(categories))
        parts = (f"{quoted(name)} as {'a category' if name in categories else 'a sequence'}" for name in names)
        file.note("assumed", f"Made each item of {' and '.join(parts)}.")
    return [tuple(row[at] for at in columns) for row in table.rows]


def _packed(table: Table, columns: list[int]) -> list[np.ndarray]:
    rows = [row_cells(cell, len(table.file.reading.features)) for cell in _cells(table, columns)]
    for row, number in zip(rows, table.numbers, strict=True):
        if len(row) != len(rows[0]) or not row:
            raise InputError(
                f"The vector in {table.unit} {number} has {counted(len(row), 'number')}, and the first has "
                f"{len(rows[0])}. Give each the same features, and at least one."
            )
    limits.check_item_size(len(rows[0]), "features")
    return nameless_vectors(table.file, table.numbers_in(list(zip(*rows, strict=True)), columns * len(rows[0])))


def _numbers(table: Table, columns: list[int]) -> list[np.ndarray]:
    file = table.file
    limits.check_item_size(len(columns), "features")
    for row, number in zip(table.rows, table.numbers, strict=True) if file.is_lenient else ():
        for at in columns:
            if not (is_missing(row[at]) or meanings(row[at])):
                table.refuse_row(number, f"{quoted(row[at])} in column {quoted(table.names[at])} is no number.")
                row[at] = ""
    file.decide(features=file.reading.features or tuple(table.names[at] for at in columns), decimal=file.asked.decimal)
    return list(table.matrix(columns))


def _pixels(table: Table, columns: list[int]) -> list[np.ndarray]:
    if table.file.asked.features or table.remembered_columns():
        table.file.bare_columns = tuple(table.names[at] for at in columns)
    blocks = [slice(at, at + 2_000) for at in range(0, len(table.rows), 2_000)]
    shades = np.concatenate([table.matrix(columns, block, usual_point=True).astype(np.float32) for block in blocks])
    if len(gaps := np.flatnonzero(np.isnan(shades).any(axis=1))):
        raise InputError(f"A pixel is missing in {table.unit} {table.numbers[gaps[0]]}. Fill it in.")
    return greys(shades)


_FORM_PARSERS: dict[str, Callable[[Table, list[int]], Row]] = {
    "cell": _cells,
    "symbols": _symbols,
    "joined": _joined,
    "packed": _packed,
    "numbers": _numbers,
    "pixels": _pixels,
}


def _one_hot_labels(table: Table, columns: list[int]) -> list[str]:
    """The name of the column with the 1, or its place from 0. A row of zeros has no label."""
    names = [table.written_names[at] or str(place) for place, at in enumerate(columns)]
    labels = []
    for row, number in zip(table.rows, table.numbers, strict=True):
        bits = [as_bit(row[at]) if row[at] != "" else 0 for at in columns]
        if sum(bits) not in (0, 1):
            raise InputError(
                f"The columns {table.title(columns)} are not one-hot in {table.unit} {number}. "
                "Put one 1 among zeros there, or choose one label column."
            )
        labels.append(names[bits.index(1)] if any(bits) else "")
    return labels


def table_labels(table: Table, columns: list[int]) -> list[str] | None:
    if len(columns) > 1:
        return _one_hot_labels(table, columns)
    labels = table.labels(columns[0] if columns else None)
    # NumPy saves the class 1 as 1.000000000000000000e+00.
    if labels and all(re.fullmatch(r"-?\d\.\d+e[-+]\d+", text) for text in set(labels)):
        return [f"{meanings(text)['.']:.15g}" for text in labels]
    return labels


def parse_table(table: Table, roles: Roles) -> Records:
    labelled = roles.labels if table.file.wants_labels else []
    if table.has_unreadable:
        check_readable(table.rows, table.numbers, [*roles.items, *labelled])
    is_wide = len(roles.items) > 1 and len(roles.items) * len(table.rows) > _MOST_KEPT_CELLS
    spent = {*(roles.items if is_wide else ()), *(labelled if len(labelled) > 1 else ())}
    columns = {name: table.cells(at) for at, name in enumerate(table.names) if at not in spent}
    values = _FORM_PARSERS[roles.form](table, roles.items)
    return Records(
        table.file, values, table_labels(table, labelled), table.numbers, table.unit, roles.kind,
        columns={name: cells for name, cells in columns.items() if any(cells) or name in table.written_names},
        item_names=tuple(table.names[at] for at in roles.items),
        label_name=table.names[labelled[0]] if len(labelled) == 1 else None, first_number=table.first_number,
        faults={at: table.faults[number] for at, number in enumerate(table.numbers) if number in table.faults},
    )  # fmt: skip
