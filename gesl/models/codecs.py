"""How each sort of fitted attribute is written as JSON, and checked as it is read."""

import base64
import math
from collections.abc import Callable
from typing import Any, TypeVar, cast

import numpy as np

from gesl.cache import cached
from gesl.edit.items import as_items
from gesl.edit.tree import Tree
from gesl.errors import Code, InputError, Notice
from gesl.model_selection.splits import Items

Value = TypeVar("Value")

_MAX_CELLS = 50_000_000


def _array(array: np.ndarray) -> dict[str, object]:
    """A matrix for a large alphabet is nearly all one value, which is then written once."""
    values, counts = np.unique(array, return_counts=True)
    if array.size < 10_000 or 2 * counts.max() < array.size:
        return {"shape": array.shape, "values": array.ravel().tolist()}
    cells = np.flatnonzero(array != (fill := values[counts.argmax()]))
    return {"shape": array.shape, "fill": fill, "cells": cells.tolist(), "values": array.flat[cells].tolist()}


def _load_array(saved: dict[str, Any], dtype: type) -> np.ndarray:
    if "fill" in saved:
        if math.prod(map(int, saved["shape"])) > _MAX_CELLS:
            raise ValueError("an array is too large")
        array = np.full(saved["shape"], saved["fill"], dtype)
        array.flat[np.array(saved["cells"], np.int64)] = saved["values"]
    else:
        array = np.array(saved["values"], dtype).reshape(saved["shape"])
    if not np.isfinite(array).all():
        raise ValueError("a number is missing or infinite")
    return array


def _items(items: Items) -> object:
    if isinstance(items, np.ndarray):  # vectors, in which a missing cell is null
        return {"shape": items.shape, "values": [None if math.isnan(cell) else cell for cell in items.ravel().tolist()]}
    return [{"tree": str(item)} if isinstance(item, Tree) else item for item in items]


def _load_tree(text: str) -> Tree:
    return cached(("tree", text), lambda: Tree.parse(text))


def _load_items(saved: Any) -> Items:
    if isinstance(saved, dict):
        missing = np.array([cell is None for cell in saved["values"]], bool).reshape(saved["shape"])
        return np.where(missing, np.nan, _load_array(saved | {"values": [v or 0 for v in saved["values"]]}, float))
    return as_items([_load_tree(item["tree"]) if isinstance(item, dict) else item for item in saved])


def _labels(labels: np.ndarray) -> dict[str, object]:
    if labels.dtype.kind not in "biufUO":
        raise InputError(f"Labels of type {labels.dtype} cannot be saved as JSON. Use text, numbers or tuples.")
    return {"dtype": "U" if labels.dtype.kind == "U" else labels.dtype.name, "values": labels.tolist()}


def hashable_label(label: Any) -> Any:
    return tuple(map(hashable_label, label)) if isinstance(label, list) else label


def _load_labels(saved: dict[str, Any]) -> np.ndarray:
    labels = np.fromiter(map(hashable_label, saved["values"]), object, len(saved["values"]))
    if len({*labels}) and not saved["dtype"].startswith(("U", "object", "bool", "int", "uint", "float")):
        raise ValueError("its labels are of an unknown type")
    return labels.astype("U" if saved["dtype"].startswith("U") else saved["dtype"])


def _checked(kind: type[Value]) -> Callable[[object], Value]:
    def check(value: object) -> Value:
        if not isinstance(value, kind) or (isinstance(value, float) and not math.isfinite(value)):
            raise ValueError(f"{value!r} is no {kind.__name__}")
        return value

    return check


def _notices(notices: list[Notice]) -> list[dict[str, str]]:
    return [{"code": getattr(notice, "code", "other"), "text": str(notice)} for notice in notices]


def _load_notices(saved: list[dict[str, Any]]) -> list[Notice]:
    return [Notice(cast(Code, _checked(str)(one["code"])), _checked(str)(one["text"])) for one in _checked(list)(saved)]


CODECS: dict[str, tuple[Callable[[Any], Any], Callable[[Any], Any]]] = {
    "number": (float, lambda value: _checked(float)(float(value))),
    "count": (int, _checked(int)),
    "text": (str, _checked(str)),
    "texts": (list, lambda values: list(map(_checked(str), _checked(list)(values)))),
    "numbers": (_array, lambda saved: _load_array(saved, float)),
    "counts": (_array, lambda saved: _load_array(saved, np.int64)),
    "flags": (_array, lambda saved: _load_array(saved, bool)),
    "digests": (
        lambda digests: base64.b64encode(digests.tobytes()).decode(),
        lambda text: np.frombuffer(base64.b64decode(text, validate=True), "<u4"),
    ),
    "items": (_items, _load_items),
    "labels": (_labels, _load_labels),
    "notices": (_notices, _load_notices),
}
