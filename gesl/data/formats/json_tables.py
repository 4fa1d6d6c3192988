"""The many ways in which JSON holds a table, to one grid."""

from typing import Any

from gesl import limits
from gesl.data.formats.base import File
from gesl.data.grids import Grid, Row
from gesl.data.names import ITEM_NAMES, LABEL_NAMES, folded
from gesl.errors import InputError, listed
from gesl.kinds.json_values import json_values


def _is_node(value: object) -> bool:
    return isinstance(value, dict) and "children" in value


def _is_row(value: object) -> bool:
    return isinstance(value, list) and not (len(value) > 2 and isinstance(value[0], list | dict))


def _records_of(document: dict[str, Any]) -> Any:
    """What an object at the top stands for: a list of records or items, or else just itself."""
    lists = {key: value for key, value in document.items() if isinstance(value, list)}
    labels = [value for key, value in document.items() if folded(key) in LABEL_NAMES]
    names = {*map(folded, document)}
    if {"columns", "data"} <= lists.keys() and all(isinstance(row, list) for row in lists["data"]):  # pandas
        return [dict(zip(map(str, lists["columns"]), row, strict=False)) for row in lists["data"]]
    if labels and all(isinstance(value, dict) for value in document.values()):  # pandas, by column
        return [{key: column.get(row) for key, column in document.items()} for row in labels[0]]
    if labels and not isinstance(labels[0], list) and names & ITEM_NAMES:
        return document
    if len(lists) == 1 and (len(document) == 1 or folded(next(iter(lists))) not in ITEM_NAMES - {"item"}):
        return next(iter(lists.values()))
    if len(lists) > 1 and {*map(folded, lists)} & LABEL_NAMES:
        if len({*map(len, lists.values())}) > 1:
            raise InputError(f"The lists {listed(lists)} differ in length. Give each item one label.")
        return [dict(zip(lists, row, strict=True)) for row in zip(*lists.values(), strict=True)]
    if len(lists) > 1:
        return [{"label": key, "item": item} for key, items in lists.items() for item in items]
    if all(isinstance(value, str) for value in document.values()) and 2 * len({*document.values()}) <= len(document):
        return [{"label": label, "item": item} for item, label in document.items()]
    return document


def read_json(file: File) -> Grid:
    """Records, rows, columns, lists by class, or plain items. If the trees are said to be JSON, each value is one."""
    whole_values = file.asked.tree_format == "json"
    limits.check_item_count(file.text.count("\n{") + file.text.count("\n["))
    numbered, grid = json_values(file.text), Grid()
    if len(numbered) == 1 and not _is_node(document := numbered[0][1]):
        grid.unit = "record"
        document = _records_of(document) if isinstance(document, dict) else document
        is_tree = isinstance(document, list) and len({isinstance(value, list) for value in document}) > 1
        numbered = list(enumerate(document if isinstance(document, list) and not is_tree else [document], 1))
    limits.check_item_count(len(numbered))

    values = [value for _, value in numbered]
    rows: list[Row]
    if values and all(isinstance(value, dict) for value in values) and _are_records(values, whole_values):
        names = list(dict.fromkeys(key for value in values for key in value))
        limits.check_cell_count(len(names) * len(values))
        rows = [[value.get(name) for name in names] for value in values]
    elif not whole_values and values and all(map(_is_row, values)) and len({*map(len, values)}) == 1 <= len(values[0]):
        names, rows = [], values
    else:
        names, rows = ["item"], [[value] for value in values]
    if names:
        grid.named = True
        grid.add(0, names)
    for (number, _), row in zip(numbered, rows, strict=True):
        grid.add(number, ["" if cell is None else cell for cell in row])
    return grid


def _are_records(objects: list[dict[str, Any]], whole_values: bool) -> bool:
    """Whether objects are rows of a table, rather than trees."""
    keys = {folded(key) for value in objects[:100] for key in value}
    if any(map(_is_node, objects)):
        return False
    if keys & ITEM_NAMES:
        return True
    return not whole_values and len(keys) > 1 and all(len(value) > 1 for value in objects[:100])
