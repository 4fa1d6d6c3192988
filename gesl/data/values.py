"""Raw values to items, by the rules of a `Reading`."""

import json
import re
import unicodedata
from contextlib import suppress
from typing import Any

import numpy as np

from gesl.data import limits
from gesl.data.dataset import Reading, Records
from gesl.data.features import in_training_order
from gesl.data.json_values import as_text
from gesl.data.numbers import is_missing, number_columns, row_cells
from gesl.data.tree_formats import PARSERS, common_format, format_of, tree_from_json
from gesl.edit.items import Item
from gesl.edit.tree import Tree
from gesl.errors import InputError, quoted

_TOKEN_LIST = re.compile(r'\[(\s*"([^"\\]|\\.)*+"\s*,?)++\]')


def _is_nested(value: Any) -> bool:
    return isinstance(value, dict) or (isinstance(value, list) and any(isinstance(v, list | dict) for v in value))


def kind_and_format(records: Records, wanted: str | None, tree_format: str | None) -> tuple[str, str | None]:
    """What the records hold, and the notation of trees that are still text."""
    values = records.values
    if isinstance(values[0], np.ndarray):
        return "vectors" if values[0].ndim == 1 else "bitmaps", None
    wanted = wanted or records.kind
    if isinstance(values[0], Tree):
        return "trees", records.layout.tree_format
    if any(map(_is_nested, values)) or (wanted == "trees" and isinstance(values[0], list)):
        return "trees", "json"
    if wanted in ("strings", "bitmaps"):
        return wanted, None
    texts = [value for value in values if isinstance(value, str)]
    if records.kind == "trees":
        tree_format = tree_format or "braces"
    found = tree_format or records.layout.tree_format or common_format(texts, majority=wanted is None)
    return ("trees", found or "braces") if found or wanted == "trees" else ("strings", None)


def _symbol(text: str, reading: Reading) -> str:
    if not text.isascii() and re.search("[\ud800-\udfff]", text):
        raise InputError("The text holds half of a surrogate pair, which is no character. Remove it.")
    return unicodedata.normalize("NFC", text.casefold() if reading.fold_case else text)


def _vector(value: Any, reading: Reading) -> np.ndarray:
    cells = row_cells(value, len(reading.features))
    order = in_training_order(len(cells), reading) if reading.features else range(len(cells))
    if all(is_missing(cells[at]) for at in order):
        raise InputError("There are no numbers. Give one for each feature, with spaces between them.")
    return number_columns([[cells[at]] for at in order], None, True, lambda _, at: f"at place {order[at] + 1}")[0]


def split_tokens(text: str) -> list[str]:
    """Tokens stand between spaces, or in a JSON list if they hold spaces themselves."""
    if _TOKEN_LIST.fullmatch(text):
        with suppress(ValueError):
            return list(json.loads(text))
    return text.split()


def to_item(value: Any, reading: Reading, tree_format: str | None = None) -> Any:
    """A cell, or what a user typed, as an item of the reading's kind. For bitmaps, that is a chain as text."""
    if reading.kind == "vectors":
        return _vector(value, reading)
    if reading.kind == "trees":
        if isinstance(value, str):
            if not value.strip():
                raise InputError("The tree is empty. Write at least a root, such as {a}.")
            value = PARSERS[tree_format or format_of(value) or "braces"](value)
        tree = value if isinstance(value, Tree) else tree_from_json(value)
        return Tree(tuple(_symbol(label, reading) for label in tree.labels), tree.sizes) if reading.fold_case else tree
    item: Item
    if reading.kind != "bitmaps" and (isinstance(value, list) or reading.tokens):
        value = value if isinstance(value, list) else split_tokens(as_text(value))
        limits.check_item_size(len(value))
        item = [_symbol(as_text(token), reading) for token in value]
    else:
        item = _symbol(as_text(value), reading)
        if reading.kind == "bitmaps" and item.strip("01234567"):
            raise InputError(f"{quoted(item)} is neither a picture nor a chain of the digits 0 to 7. Give pictures.")
    limits.check_item_size(len(item))
    return item
