"""Which columns of a table are features, and their numbers."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from gesl import limits
from gesl.data.dataset import Layout, Records
from gesl.data.names import ITEM_NAMES, numbered_features, plain
from gesl.data.tables import Table, column_number
from gesl.errors import InputError, counted, listed, quoted
from gesl.kinds.notations import common_format
from gesl.kinds.numbers import is_missing, meanings, number_columns, row_cells
from gesl.kinds.reading import Reading
from gesl.kinds.vectors import in_training_order

_MOST_NUMBERED_CLASSES = 50
_MADE_UP_NAME = re.compile(r"(x|column )\d+")


def _likely_labels(table: Table, among: list[int]) -> int | None:
    """Classes are few, and stand first or last. Only words are taken for classes elsewhere."""
    columns, ends = table.columns, among[:1] + among[-1:]

    def fits(at: int) -> bool:
        if not columns[at].numeric:
            return columns[at].repeats and columns[at].distinct > 1
        few = 1 < columns[at].distinct <= min(_MOST_NUMBERED_CLASSES, max(2, columns[at].filled / 2))
        return few and at in ends and not columns[at].fractions and len(among) > 1

    return min(
        filter(fits, among),
        key=lambda at: (at not in ends, columns[at].numeric, columns[at].distinct, -at),
        default=None,
    )


def holds_vectors(table: Table, label: int | None) -> bool:
    """Whether the numbers are the items, rather than remarks on a column of strings or trees."""
    candidates, columns = table.candidates(), table.columns
    label = _likely_labels(table, candidates) if label is None else label
    others = [at for at in candidates if at != label]
    numeric = [at for at in others if columns[at].numeric and not columns[at].codes]
    for at in others:
        is_item = plain(table.written_names[at]) in ITEM_NAMES - {"name", "code"}
        if at in numeric:
            if is_item and len(numeric) == 1:
                return False
        elif is_item or common_format([row[at] for row in table.rows[:20] if isinstance(row[at], str)]):
            return False
    return len(numeric) > 1 or (numeric == others != [] and columns[numeric[0]].fractions)


def _counts_rows(table: Table, at: int) -> bool:
    """Whether the first column numbers the rows, whatever its name."""
    if at or not table.columns[at].counts_up:
        return False
    return len(table.rows) >= 20 or (len(table.rows) > 4 and table.cells(at)[-1] == str(len(table.rows)))


def _found_features(table: Table, label: int | None) -> list[int]:
    left_out: dict[str, list[str]] = {"identifiers": [], "text": []}
    chosen = []
    for at, column in enumerate(table.columns):
        if at == label or not (column.filled or table.written_names[at] or any(table.cells(at))):
            continue
        if table.is_identifier(at) or (column.codes and not column.repeats) or _counts_rows(table, at):
            left_out["identifiers"].append(table.names[at])
        elif column.numeric or all(is_missing(row[at]) for row in table.rows[:: 1 + len(table.rows) // 50]):
            chosen.append(at)
        else:
            left_out["text"].append(table.names[at])
    if not chosen:
        raise InputError("No column holds numbers to measure by. Choose the features, or another kind.")
    table.notices += [left_out_notice(names, f"of {what}") for what, names in left_out.items() if names]
    return chosen


def left_out_notice(names: Sequence[str], why: str) -> str:
    return f"Left out {counted(len(names), 'column')} {why}: {listed(map(quoted, names))}."


def _remembered_features(table: Table, label: int | None, reading: Reading) -> tuple[list[int], int | None]:
    """The columns of a model's features: by name, or in the training table's order where either has no names."""
    loose = {plain(name): at for at, name in enumerate(table.names)}
    exact = {name: at for at, name in enumerate(table.names)}
    found = [exact.get(name, loose.get(plain(name), -1)) for name in reading.features]
    if table.has_header and min(found) >= 0:
        rest = sorted({*table.candidates()} - {*found})
        if label is None and reading.label_column in table.names:
            label = table.names.index(reading.label_column)
        return found, _likely_labels(table, rest) if label is None else label
    if table.has_header and (max(found) >= 0 or not all(map(_MADE_UP_NAME.fullmatch, reading.features))):
        lacking = [quoted(name) for name, at in zip(reading.features, found, strict=True) if at < 0]
        raise InputError(f"There is no column {listed(lacking)}, which the training data had. Add or rename it.")

    width = len(table.names)
    if label is None and width == len(reading.columns) and reading.label_column in reading.columns:
        label = reading.columns.index(reading.label_column)
        words = [at for at, column in enumerate(table.columns) if column.filled and not column.numeric]
        label = words[0] if len(words) == 1 and width == len(reading.features) + 1 else label
    elif label is None and width == len(reading.columns) + 1 and reading.label_column not in reading.columns:
        label = _likely_labels(table, list(range(width)))
    places = [at for at in range(width) if at != label]
    order = in_training_order(len(places), reading)
    table.notices.append("Took the columns in the order of the training data, for lack of names to match.")
    return [places[at] for at in order], label


def _labels(table: Table, label: int | None) -> list[str] | None:
    """NumPy saves the class 1 as 1.000000000000000000e+00."""
    labels = table.labels(label)
    if labels and all(re.fullmatch(r"-?\d\.\d+e[-+]\d+", text) for text in set(labels)):
        return [f"{meanings(text)['.']:.15g}" for text in labels]
    return labels


def _matrix(table: Table, columns: Sequence[Sequence[Any]], names: Sequence[str], asked: Layout) -> np.ndarray:
    def place(row: int, column: int) -> str:
        return f"in {table.grid.unit} {table.numbers[row]}, column {quoted(names[column])},"

    limits.check_item_size(len(names), "features")
    return number_columns(columns, asked.decimal, table.grid.layout.separator not in (";", "\t"), place)


def table_vectors(table: Table, label: int | None, asked: Layout, reading: Reading) -> Records:
    table.skip_margins()
    if reading.features:
        chosen, label = _remembered_features(table, label, reading)
    else:
        chosen = list(dict.fromkeys(column_number(name, table.names) for name in asked.features))
        if label in chosen:
            raise InputError(
                f"{quoted(table.names[label])} holds the labels, and cannot be a feature too. Choose again."
            )
        if label is None:
            label = _likely_labels(table, sorted({*table.candidates()} - {*chosen}))
            if label is not None:
                table.notices.append(f"Took the labels from {quoted(table.names[label])}.")
        chosen = chosen or _found_features(table, label)
    names = reading.features or tuple(table.names[at] for at in chosen)
    matrix = _matrix(table, [table.cells(at) for at in chosen], names, asked)
    layout = replace(table.layout(None, label), features=names, decimal=asked.decimal)
    return Records(list(matrix), _labels(table, label), table.numbers, table.grid.unit, layout, table.notices)


def nameless_vectors(matrix: np.ndarray, asked: Layout, reading: Reading) -> tuple[list[np.ndarray], tuple[str, ...]]:
    """The rows of a bare matrix, and names for its features."""
    limits.check_item_size(matrix.shape[1], "features")
    if reading.features:
        return list(matrix[:, in_training_order(matrix.shape[1], reading)]), reading.features
    names = list(numbered_features(matrix.shape[1]))
    chosen = list(dict.fromkeys(column_number(name, names) for name in asked.features) or range(len(names)))
    return list(matrix[:, chosen]), tuple(names[at] for at in chosen)


def packed_vectors(table: Table, item: int, label: int | None, asked: Layout, reading: Reading) -> Records:
    """For a table with a whole vector in each cell of one column."""
    rows = [row_cells(cell, len(reading.features)) for cell in table.cells(item)]
    for row, number in zip(rows, table.numbers, strict=True):
        if len(row) != len(rows[0]) or not row:
            raise InputError(
                f"The vector in {table.grid.unit} {number} has {counted(len(row), 'number')}, and the first has "
                f"{len(rows[0])}. Give each the same features, and at least one."
            )
    matrix = _matrix(table, list(zip(*rows, strict=True)), [table.names[item]] * len(rows[0]), asked)
    vectors, names = nameless_vectors(matrix, asked, reading)
    layout = replace(table.layout(item, label), features=names)
    records = Records(vectors, table.labels(label), table.numbers, table.grid.unit, layout, table.notices)
    return replace(records, columns=numbered_features(matrix.shape[1]))
