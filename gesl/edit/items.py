"""What an item is, and the check that a user's collection holds items."""

from collections.abc import Hashable, Iterable, Mapping, Sequence, Set

import numpy as np

from gesl.edit.tree import Tree
from gesl.errors import InputError, quoted

Item = str | list[str] | Tree

_FORMS = {str: "text", list: "tokens", Tree: "trees", np.ndarray: "vectors"}


def symbols_of(item: Item) -> Sequence[str]:
    return item.labels if isinstance(item, Tree) else item


def identity_of(item: Item | Sequence[float] | np.ndarray) -> Hashable:
    """Equal for repeats of an item."""
    if isinstance(item, np.ndarray):
        return np.where(np.isnan(item), np.nan, item + 0.0).tobytes()  # one NaN and one zero, whatever their signs
    return tuple(item) if isinstance(item, list) else item


def text_of(item: Item | np.ndarray) -> str:
    if isinstance(item, np.ndarray):
        return " ".join("?" if np.isnan(number) else repr(number).removesuffix(".0") for number in item.tolist())
    return " ".join(item) if isinstance(item, list) else str(item)


def form_of(item: Item | np.ndarray) -> str:
    return _FORMS[type(item)]


def as_item(value: object, name: str = "The item") -> Item:
    if isinstance(value, Tree):
        return value
    if isinstance(value, str):
        return str(value)
    if isinstance(value, list | tuple | np.ndarray) and all(isinstance(token, str) for token in value):
        return [str(token) for token in value]
    raise InputError(
        f"{name} is {quoted(value)}, of type {type(value).__name__}. Give a str, a list of str tokens or a gesl.Tree."
    )


def as_items(values: object) -> list[Item]:
    """A list, array, series or one-column table as a list of items of one form."""
    if isinstance(values, str | bytes | Tree | Mapping | Set) or not isinstance(values, Iterable):
        raise InputError(f"Expected a list of items, not one {type(values).__name__}. Put a single item in a list.")
    shape: tuple[int, ...] = getattr(values, "shape", ())
    if len(shape) == 2:
        if shape[1] != 1 and getattr(values, "columns", None) is not None:
            raise InputError(f"The table has {shape[1]} columns. Pass only the column that holds the items.")
        values = np.asarray(values)[:, 0] if shape[1] == 1 else np.asarray(values)
    items = [value if type(value) is str else as_item(value, f"Item {index}") for index, value in enumerate(values)]
    if len(forms := {_FORMS[kind] for kind in {*map(type, items)}}) > 1:
        raise InputError(f"The items mix {' and '.join(sorted(forms))}. Give them all in one form.")
    return items


def check_comparable(first: Sequence[Item], second: Sequence[Item]) -> None:
    if first and second and isinstance(first[0], Tree) != isinstance(second[0], Tree):
        raise InputError("A tree cannot be compared with a string. Make trees with gesl.Tree.parse.")
