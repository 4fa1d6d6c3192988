"""The kinds of item. Each is one object, which knows how its items are parsed, checked, compared and drawn."""

from collections.abc import Collection
from numbers import Real
from typing import Any

import numpy as np

from gesl.edit.tree import Tree
from gesl.errors import check_choice
from gesl.kinds.base import Kind
from gesl.kinds.bitmaps import Bitmaps
from gesl.kinds.reading import Reading
from gesl.kinds.strings import Strings
from gesl.kinds.trees import Trees
from gesl.kinds.vectors import Vectors

KINDS: dict[str, Kind] = {kind.name: kind for kind in (Strings(), Trees(), Bitmaps(), Vectors())}


def kind_named(name: str | None) -> Kind:
    return KINDS[check_choice("kind", name or "strings", KINDS)]


def kind_of(items: object) -> Kind:
    """Judged by the first item. Bitmaps' chains are strings like any others."""
    rows = items.to_numpy() if hasattr(items, "to_numpy") else items if isinstance(items, Collection) else ()
    first = next(iter(rows), None)
    if isinstance(first, list | tuple | np.ndarray) and any(isinstance(value, Real) for value in first):
        return KINDS["vectors"]
    return KINDS["trees" if isinstance(first, Tree) else "strings"]


def to_item(value: object, reading: Reading, notation: str | None = None) -> Any:
    """A cell, or what a user typed, as an item of the reading's kind."""
    return kind_named(reading.kind).parse(value, reading, notation)
