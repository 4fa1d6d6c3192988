"""Models as versioned JSON. Loading runs no code from the file, and checks everything that a kernel would trust."""

import json
import math
import os
from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.frozen import FrozenEstimator

from gesl import limits
from gesl.data.dataset import Reading
from gesl.edit.items import as_items
from gesl.edit.tree import Tree
from gesl.errors import InputError, located, quoted
from gesl.models.schema import Schema
from gesl.models.schemas import SCHEMAS
from gesl.paths import write_atomically

FORMAT = "gesl-model"
VERSION = 1

_MAX_CELLS = 50_000_000


def save(model: Any, path: str | os.PathLike[str], reading: Reading | None = None) -> None:
    """Write a fitted estimator. `reading`, from its `Dataset`, comes back as the loaded model's `reading_`."""
    write_atomically(Path(path), to_json(model, reading).encode())


def load(path: str | os.PathLike[str]) -> Any:
    """The fitted estimator that `save` wrote. No code from the file is run."""
    with located(os.fspath(path)):
        try:
            limits.check_file_size(Path(path).stat().st_size)
            return from_json(Path(path).read_bytes())
        except OSError as error:
            raise InputError(f"{error.strerror}. Check the path.") from None


def to_json(model: Any, reading: Reading | None = None) -> str:
    reading = reading or getattr(model, "reading_", None)
    document = {"format": FORMAT, "version": VERSION, "reading": reading and asdict(reading), "model": _fitted(model)}
    return json.dumps(document, allow_nan=False, default=_plain) + "\n"


def from_json(content: bytes | str) -> Any:
    try:
        document = json.loads(content)
    except (ValueError, RecursionError):
        raise InputError("This is no model file, or it is damaged or cut short. Save the model again.") from None
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise InputError("This is no GESL model file. Give one that was saved by gesl fit or by the explorer.")
    if isinstance(version := document.get("version"), int) and version > VERSION:
        raise InputError(f"The model has format version {version}, newer than {VERSION}. Upgrade GESL Explorer.")
    try:
        if version != VERSION:
            raise ValueError("its version is missing")
        model = _load_fitted(document["model"])
        model.reading_ = None if document["reading"] is None else Reading(**document["reading"])
    except (KeyError, TypeError, ValueError, IndexError, AttributeError, OverflowError, RecursionError) as error:
        cause = f"{error} is missing" if isinstance(error, KeyError) else quoted(error, 90)
        raise InputError(f"The model file is damaged: {cause}. Save the model again.") from None
    return model


def _plain(value: Any) -> Any:
    if isinstance(value, np.generic) and isinstance(value.item(), bool | int | float | str):
        return value.item()
    raise InputError(f"A {type(value).__name__} cannot be saved as JSON. Use text, numbers or tuples as labels.")


def _schema_of(model: Any) -> Schema:
    schema = SCHEMAS.get(type(model).__name__)
    if schema is None or schema.estimator is not type(model):
        raise InputError(f"A {type(model).__name__} cannot be saved as JSON. Save one of gesl's own estimators.")
    return schema


def _unfitted(model: Any) -> dict[str, Any]:
    model = model.estimator if isinstance(model, FrozenEstimator) else model
    _schema_of(model)
    settings = {}
    for name, value in model.get_params(deep=False).items():
        # A function or a generator has done its work in the fit, and has no place in a file.
        spent = callable(value) or isinstance(value, np.random.RandomState | np.random.Generator)
        settings[name] = _unfitted(value) if name == "similarity" else None if spent else value
    if "costs" in settings:
        settings |= {"costs": _array(np.asarray(model.costs, float)), "alphabet": list(model.alphabet)}
    return {"type": type(model).__name__, "settings": settings}


def _load_unfitted(saved: dict[str, Any]) -> Any:
    settings = {name: _load_unfitted(v) if name == "similarity" else v for name, v in saved["settings"].items()}
    if settings.get("constraints"):
        settings["constraints"] = [tuple(rule) for rule in settings["constraints"]]
    if "costs" in settings:
        settings["costs"] = _load_array(settings["costs"], float)
    return SCHEMAS[saved["type"]].estimator(**settings)


def _fitted(model: Any) -> dict[str, Any]:
    model = model.estimator if isinstance(model, FrozenEstimator) else model
    fields = _schema_of(model).fields
    if not all(hasattr(model, f"{name}_") for name in fields):
        raise InputError("The model is not trained yet. Call fit first.")
    fitted = {name: _CODECS[kind][0](getattr(model, f"{name}_")) for name, kind in fields.items()}
    return _unfitted(model) | {"fitted": fitted}


def _load_fitted(saved: dict[str, Any]) -> Any:
    model, schema = _load_unfitted(saved), SCHEMAS[saved["type"]]
    for name, kind in schema.fields.items():
        setattr(model, f"{name}_", _CODECS[kind][1](saved["fitted"][name]))
    if not schema.is_sound(model):
        raise ValueError(f"the parts of its {saved['type']} do not fit together")
    return model


def _array(array: np.ndarray) -> dict[str, Any]:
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


def _items(items: Any) -> Any:
    if isinstance(items, np.ndarray):  # vectors, in which a missing cell is null
        return {"shape": items.shape, "values": [None if math.isnan(cell) else cell for cell in items.ravel().tolist()]}
    return [{"tree": str(item)} if isinstance(item, Tree) else item for item in items]


def _load_items(saved: Any) -> Any:
    if isinstance(saved, dict):
        missing = np.array([cell is None for cell in saved["values"]], bool).reshape(saved["shape"])
        return np.where(missing, np.nan, _load_array(saved | {"values": [v or 0 for v in saved["values"]]}, float))
    return as_items([Tree.parse(item["tree"]) if isinstance(item, dict) else item for item in saved])


def _labels(labels: np.ndarray) -> dict[str, Any]:
    if labels.dtype.kind not in "biufUO":
        raise InputError(f"Labels of type {labels.dtype} cannot be saved as JSON. Use text, numbers or tuples.")
    return {"dtype": "U" if labels.dtype.kind == "U" else labels.dtype.name, "values": labels.tolist()}


def _load_labels(saved: dict[str, Any]) -> np.ndarray:
    def hashable(label: Any) -> Any:
        return tuple(map(hashable, label)) if isinstance(label, list) else label

    labels = np.fromiter(map(hashable, saved["values"]), object, len(saved["values"]))
    if len({*labels}) and not saved["dtype"].startswith(("U", "object", "bool", "int", "uint", "float")):
        raise ValueError("its labels are of an unknown type")
    return labels.astype("U" if saved["dtype"].startswith("U") else saved["dtype"])


def _checked(kind: type) -> Callable[[Any], Any]:
    def check(value: Any) -> Any:
        if not isinstance(value, kind) or (isinstance(value, float) and not math.isfinite(value)):
            raise ValueError(f"{value!r} is no {kind.__name__}")
        return value

    return check


_CODECS: dict[str, tuple[Callable[[Any], Any], Callable[[Any], Any]]] = {
    "number": (float, lambda value: _checked(float)(float(value))),
    "count": (int, _checked(int)),
    "text": (str, _checked(str)),
    "texts": (list, lambda values: list(map(_checked(str), _checked(list)(values)))),
    "numbers": (_array, lambda saved: _load_array(saved, float)),
    "counts": (_array, lambda saved: _load_array(saved, np.int64)),
    "flags": (_array, lambda saved: _load_array(saved, bool)),
    "items": (_items, _load_items),
    "labels": (_labels, _load_labels),
    "estimator": (_fitted, _load_fitted),
}
