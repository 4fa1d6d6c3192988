"""For the proposal of a table of numbers: which columns are its features, and which its labels."""

import re

from gesl.data.names import column_numbers, folded
from gesl.data.tables import Table
from gesl.errors import InputError, counted, listed, quoted
from gesl.kinds.numbers import is_missing
from gesl.kinds.vectors import in_training_order

_MOST_NUMBERED_CLASSES = 50
_MADE_UP_NAME = re.compile(r"(x|column )\d+")


def likely_labels(table: Table, among: list[int]) -> int | None:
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


def _counts_rows(table: Table, at: int) -> bool:
    """Whether the first column numbers the rows, whatever its name."""
    if at or not table.columns[at].counts_up:
        return False
    return len(table.rows) >= 20 or (len(table.rows) > 4 and table.cells(at)[-1] == str(len(table.rows)))


def find_features(table: Table, label: int | None) -> tuple[list[int], int | None]:
    chosen = column_numbers(table.file.asked.features, table.names)
    if label in chosen:
        raise InputError(f"{quoted(table.names[label])} holds the labels, and cannot be a feature too. Choose again.")
    if label is None and (label := likely_labels(table, sorted({*table.candidates()} - {*chosen}))) is not None:
        table.file.note("assumed", f"Took the labels from {quoted(table.names[label])}.")
    if chosen:
        return chosen, label
    left_out: dict[str, list[str]] = {"identifiers": [], "text": []}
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
    for what, names in left_out.items():
        table.file.note_each("left_out", f"Left out {counted(len(names), 'column')} of {what}:", [*map(quoted, names)])
    return chosen, label


def match_features(table: Table, label: int | None) -> tuple[list[int], int | None]:
    """The columns of a model's features: by name, or in the training table's order where either has no names."""
    reading = table.file.reading
    loose = {folded(name): at for at, name in enumerate(table.names)}
    exact = {name: at for at, name in enumerate(table.names)}
    found = [exact.get(name, loose.get(folded(name), -1)) for name in reading.features]
    if table.has_header and min(found) >= 0:
        rest = sorted({*table.candidates()} - {*found})
        if label is None and reading.label_column in table.names:
            label = table.names.index(reading.label_column)
        return found, likely_labels(table, rest) if label is None else label
    if table.has_header and (max(found) >= 0 or not all(map(_MADE_UP_NAME.fullmatch, reading.features))):
        lacking = [quoted(name) for name, at in zip(reading.features, found, strict=True) if at < 0]
        raise InputError(f"There is no column {listed(lacking)}, which the training data had. Add or rename it.")

    width = len(table.names)
    if label is None and width == len(reading.columns) and reading.label_column in reading.columns:
        label = reading.columns.index(reading.label_column)
        words = [at for at, column in enumerate(table.columns) if column.filled and not column.numeric]
        label = words[0] if len(words) == 1 and width == len(reading.features) + 1 else label
    elif label is None and width == len(reading.columns) + 1 and reading.label_column not in reading.columns:
        label = likely_labels(table, list(range(width)))
    places = [at for at in range(width) if at != label]
    order = in_training_order(len(places), reading)
    table.file.note("assumed", "Took the columns in the order of the training data, for lack of names to match.")
    return [places[at] for at in order], label
