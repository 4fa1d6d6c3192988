"""A table to its records, strictly by the roles that were proposed. Nothing is guessed here."""

import re

import numpy as np

from gesl import limits
from gesl.data.arrays import greys, nameless_vectors
from gesl.data.formats.base import Records
from gesl.data.grids import Row
from gesl.data.proposal import Roles
from gesl.data.tables import Table
from gesl.errors import InputError, counted
from gesl.kinds.numbers import meanings, row_cells


def _cells(table: Table, columns: list[int]) -> Row:
    table.file.decide(item_column=table.names[columns[0]])
    return table.cells(columns[0])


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
    file.decide(features=file.reading.features or tuple(table.names[at] for at in columns), decimal=file.asked.decimal)
    return list(table.matrix(columns))


def _pixels(table: Table, columns: list[int]) -> list[np.ndarray]:
    blocks = [slice(at, at + 2_000) for at in range(0, len(table.rows), 2_000)]
    shades = np.concatenate([table.matrix(columns, block, usual_point=True).astype(np.float32) for block in blocks])
    if len(gaps := np.flatnonzero(np.isnan(shades).any(axis=1))):
        raise InputError(f"A pixel is missing in {table.unit} {table.numbers[gaps[0]]}. Fill it in.")
    return greys(shades)


_FORM_PARSERS = {"cell": _cells, "packed": _packed, "numbers": _numbers, "pixels": _pixels}


def parse_table(table: Table, roles: Roles) -> Records:
    values, labels = _FORM_PARSERS[roles.form](table, roles.items), table.labels(roles.label)
    # NumPy saves the class 1 as 1.000000000000000000e+00.
    if labels and roles.form == "numbers" and all(re.fullmatch(r"-?\d\.\d+e[-+]\d+", text) for text in set(labels)):
        labels = [f"{meanings(text)['.']:.15g}" for text in labels]
    table.file.decide(label_column=None if roles.label is None else table.names[roles.label])
    return Records(table.file, values, labels, table.numbers, table.unit, roles.kind)
