"""Which kind of item a file's values are."""

from typing import Any

import numpy as np

from gesl.data.dataset import Records
from gesl.edit.tree import Tree
from gesl.kinds.notations import common_format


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
