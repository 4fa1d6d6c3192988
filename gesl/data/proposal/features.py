"""Tables of numbers: which columns are the features."""

import re

from gesl.data.names import COLUMN_RUNS, ITEM_NAMES, VAGUE_ITEM_NAMES, column_numbers, folded
from gesl.data.proposal.classes import one_of, rivals_beside_numbers
from gesl.data.proposal.roles import Roles
from gesl.data.tables import Table
from gesl.errors import InputError, counted, listed, quoted
from gesl.kinds.numbers import is_missing
from gesl.kinds.vectors import in_training_order

# Beside so few numbers, text so long may be what they describe.
_LONG_TEXT, _FEW_REMARKS = 20, 6
_MADE_UP_NAME = re.compile(r"(x|column )\d+")


def number_roles(table: Table, labels: list[int] | None, chosen: list[int]) -> Roles | None:
    file = table.file
    if (
        _has_packed_vectors(table)
        if file.must_hold("vectors")
        else not (file.may_hold("vectors") and _holds_vectors(table, labels))
    ):
        return None
    table.skip_margins()
    if file.reading.features:
        return Roles("numbers", *_matched_features(table, labels), "vectors", is_named=True)
    if labels is None:
        labels = _likely_labels(table, chosen)
    return Roles("numbers", chosen or _found_features(table, labels), labels, "vectors", table.has_header)


def _likely_labels(table: Table, features: list[int]) -> list[int]:
    return one_of(table, rivals_beside_numbers(table, sorted({*table.candidates()} - {*features})))


def _holds_vectors(table: Table, labels: list[int] | None) -> bool:
    """Whether the numbers are the items, rather than remarks on a column of strings or trees."""
    candidates, columns = table.candidates(), table.columns
    labels = next(iter(rivals_beside_numbers(table, candidates)), []) if labels is None else labels
    others = [at for at in candidates if at not in labels]
    numeric = [at for at in others if columns[at].numeric and not columns[at].codes and not _counts_rows(table, at)]
    for at in others:
        is_item = folded(table.written_names[at]) in ITEM_NAMES - VAGUE_ITEM_NAMES
        if at in numeric:
            if is_item and len(numeric) == 1:
                return False
        elif is_item or table.holds_trees(at):
            return False
    texts = [
        at for at in others if not columns[at].numeric and not columns[at].repeats and columns[at].length >= _LONG_TEXT
    ]
    if texts and 1 < len(numeric) <= _FEW_REMARKS:
        raise InputError(
            f"The items may be the text in {quoted(table.names[texts[0]])}, or the columns of numbers. "
            "Choose the item column (--item-column), or the kind vectors (--kind)."
        )
    return len(numeric) > 1 or (numeric == others != [] and columns[numeric[0]].fractions)


def _has_packed_vectors(table: Table) -> bool:
    """Whether each vector stands in one cell."""
    item = table.named(["item"], table.candidates())
    if item is not None and " " in str(table.rows[0][item]) and sum(column.numeric for column in table.columns) < 4:
        return True
    return any(map(table.holds_number_lists, table.candidates()))


def _counts_rows(table: Table, at: int) -> bool:
    """Whether the first column numbers the rows, whatever its name."""
    if at or not table.columns[at].counts_up:
        return False
    return len(table.rows) >= 20 or (len(table.rows) > 4 and table.cells(at)[-1] == str(len(table.rows)))


def _found_features(table: Table, labels: list[int]) -> list[int]:
    left_out: dict[str, list[str]] = {"identifiers": [], "text": []}
    found = []
    for at, column in enumerate(table.columns):
        if at in labels or table.is_spare(at) or not (column.filled or table.written_names[at] or any(table.cells(at))):
            continue
        if table.is_identifier(at) or (column.codes and not column.repeats) or _counts_rows(table, at):
            left_out["identifiers"].append(table.names[at])
        elif column.numeric or all(is_missing(row[at]) for row in table.rows[:: 1 + len(table.rows) // 50]):
            found.append(at)
        else:
            left_out["text"].append(table.names[at])
    if not found:
        raise InputError("No column holds numbers to measure by. Choose the features, or another kind.")
    for what, names in left_out.items():
        table.file.note_each("left_out", f"Left out {counted(len(names), 'column')} of {what}:", [*map(quoted, names)])
    return found


def _matched_features(table: Table, labels: list[int] | None) -> tuple[list[int], list[int]]:
    """The columns of a model's features: by name, or in the training table's order where either has no names."""
    reading, width = table.file.reading, len(table.names)
    loose = {folded(name): at for at, name in enumerate(table.names)}
    exact = {name: at for at, name in enumerate(table.names)}
    found = [exact.get(name, loose.get(folded(name), -1)) for name in reading.features]
    was_one_hot = reading.label_column not in reading.columns and COLUMN_RUNS.fullmatch(reading.label_column or "")
    if was_one_hot and tuple(table.names) == reading.columns:
        return found, column_numbers([reading.label_column or ""], table.names) if labels is None else labels
    if table.has_header and min(found) >= 0:
        if labels is None and reading.label_column in exact:
            labels = [exact[reading.label_column]]
        return found, _likely_labels(table, found) if labels is None else labels
    if table.has_header and (max(found) >= 0 or not all(map(_MADE_UP_NAME.fullmatch, reading.features))):
        lacking = [quoted(name) for name, at in zip(reading.features, found, strict=True) if at < 0]
        raise InputError(f"There is no column {listed(lacking)}, which the training data had. Add or rename it.")

    if labels is None and width == len(reading.columns) and reading.label_column in reading.columns:
        words = [at for at, column in enumerate(table.columns) if column.filled and not column.numeric]
        has_moved = len(words) == 1 and width == len(reading.features) + 1
        labels = words if has_moved else [reading.columns.index(reading.label_column)]
    elif labels is None and width == len(reading.columns) + 1 and reading.label_column not in reading.columns:
        labels = one_of(table, rivals_beside_numbers(table, list(range(width))))
    places = [at for at in range(width) if at not in (labels or ())]
    order = in_training_order(len(places), reading)
    table.file.note("assumed", "Took the columns in the order of the training data, for lack of names to match.")
    return [places[at] for at in order], labels or []
