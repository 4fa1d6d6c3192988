"""Which columns hold the labels. A list of none is a table without labels, and None is not yet known."""

from collections.abc import Iterator

import numpy as np

from gesl.data.headers import sampled
from gesl.data.names import LABEL_RANKING, MEASURE, NO_COLUMN, OUTSIDE_COLUMNS, PART, column_numbers, folded
from gesl.data.proposal.roles import ask_which
from gesl.data.tables import Table
from gesl.kinds.numbers import as_bit, meanings

_MOST_NUMBERED_CLASSES = 50
_FEW_CLASSES = 12


def asked_labels(table: Table) -> list[int] | None:
    name = table.file.asked.label_column
    if name is None:
        return None
    is_outside = folded(name) in OUTSIDE_COLUMNS and folded(name) not in map(folded, table.names)
    return [] if is_outside else column_numbers([name], table.names)


def named_labels(table: Table, among: list[int]) -> list[int] | None:
    """The column named like labels, unless it holds measurements, or is the y beside an x."""
    reading = table.file.reading
    among = [at for at in among if table.names[at] not in reading.features]
    plane = len(among) > 2 and "x" in map(folded, table.written_names)
    names = [name for name in LABEL_RANKING[3:] if not (plane and name == "y")]
    whole = [at for at in among if not (table.columns[at].numeric and table.columns[at].fractions)]
    found = table.named([reading.label_column, *LABEL_RANKING[:3]], among)
    if found is None:
        found = table.stated_label if table.stated_label in among else table.named(names, whole)
    return None if found is None else [found]


def one_hot_runs(table: Table, among: list[int]) -> Iterator[list[int]]:
    """Runs of columns at either end in which each row has one 1 among zeros, the shortest first."""
    rows = sampled(table.rows, 1_000)
    for inwards in (among[::-1], among):
        ones, used = np.zeros(len(rows)), 0
        for count, at in enumerate(inwards, 1):
            cells = [as_bit(row[at]) for row in rows]
            ones, used = ones + cells, used + any(cells)
            if not (ones <= 1).all():
                break
            if ones.all() and used > 1 and len(rows) > 3:
                yield sorted(inwards[:count])


def _could_be_classes(table: Table, at: int) -> bool:
    """Not measurements, and not the parts of a split."""
    column = table.columns[at]
    if column.numeric:
        return not (column.fractions or MEASURE.fullmatch(folded(table.written_names[at])))
    return not all(PART.fullmatch(folded(row[at])) for row in table.rows)


def _are_lengths(table: Table, at: int, item: int) -> bool:
    """Whether the column counts the letters or the words of nearly every item."""
    rows = [(meanings(row[at]).get("."), row[item]) for row in sampled(table.rows, 300) if row[at] != ""]
    letters = sum(count == len(cell if isinstance(cell, list) else str(cell)) for count, cell in rows)
    words = sum(count == len(str(cell).split()) > 1 for count, cell in rows)
    return max(letters, words) > 0.8 * len(rows) > 2


def rivals_beside_text(table: Table, among: list[int], item: int) -> list[list[int]]:
    columns = table.columns
    if one_hot := next(one_hot_runs(table, among), None):
        among = [at for at in among if at not in one_hot]
    usable = [
        at for at in among if columns[at].repeats and _could_be_classes(table, at) and not _are_lengths(table, at, item)
    ]
    usable = [at for at in usable if columns[at].distinct > 1 or len(among) == 1]
    usable.sort(key=lambda at: (columns[at].distinct, columns[at].length))
    likely = [at for at in usable if columns[at].has_classes and not table.is_sparse(at)]
    # Beside words, or beside two or three values, many different numbers are counts.
    likely = [
        at for at in likely if at == likely[0] or not (columns[at].numeric and columns[at].distinct > _FEW_CLASSES)
    ]
    return [[at] for at in likely] + ([one_hot] if one_hot else []) or [[at] for at in usable[:1]]


def rivals_beside_numbers(table: Table, among: list[int]) -> list[list[int]]:
    """Classes are few, and stand first or last. Only words are taken for classes elsewhere."""
    columns, ends = table.columns, sorted({*among[:1], *among[-1:]}, reverse=True)
    usable = [at for at in among if columns[at].distinct > 1 and _could_be_classes(table, at)]
    words = [at for at in usable if not columns[at].numeric and columns[at].repeats]
    words = [at for at in words if columns[at].has_classes] or sorted(
        words, key=lambda at: (at not in ends, columns[at].distinct, -at)
    )[:1]
    one_hot = next(one_hot_runs(table, among), [])
    numbers = [
        at
        for at in ends
        if at in usable and columns[at].numeric and at not in one_hot and len(among) > 1
        and columns[at].distinct <= min(_MOST_NUMBERED_CLASSES, max(2, columns[at].filled / 2))
    ]  # fmt: skip
    if at_ends := [at for at in ends if at in words]:
        fewer = [
            at
            for at in numbers
            if at == among[-1] and columns[at].distinct <= min(_FEW_CLASSES, columns[at_ends[0]].distinct)
        ]
        return [[at] for at in at_ends + fewer]
    if len(numbers) == 2:
        last, first = (columns[at].distinct for at in numbers)
        numbers = numbers[:1] if first > 2 * last else numbers[1:] if last > max(_FEW_CLASSES, 2 * first) else numbers
    if one_hot and len(one_hot) < len(among):
        return [one_hot, *([at] for at in numbers if columns[at].distinct <= len(one_hot))]
    if numbers and columns[numbers[0]].distinct <= _FEW_CLASSES:
        return [[at] for at in numbers]
    return [[at] for at in numbers + words]


def one_of(table: Table, rivals: list[list[int]]) -> list[int]:
    if len(rivals) > 1 and table.file.wants_labels:
        ask_which(table, "labels", rivals, f"Choose the label column (--label-column), or give “{NO_COLUMN}”.")
    return rivals[0] if rivals else []
