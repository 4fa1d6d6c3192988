"""A data set, and the record of how it was read."""

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from gesl.edit.freeman import DEFAULT_SIZE, check_tracing
from gesl.errors import InputError, check_choice

KINDS = ("strings", "trees", "bitmaps", "vectors")


@dataclass(frozen=True, kw_only=True)
class Reading:
    """How raw values became items and labels. A model keeps it, so that new files are read in the same way.

    The column names are only tried first in a new file. `groups` renames classes, and drops those it maps to None.
    """

    kind: str | None = None
    tokens: bool = False
    fold_case: bool = False
    merge_labels: bool = True
    groups: dict[str, str | None] = field(default_factory=dict)
    threshold: float | None = None
    polarity: str = "auto"
    size: int = DEFAULT_SIZE
    item_column: str | None = None
    label_column: str | None = None
    features: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        object.__setattr__(self, "features", tuple(self.features))  # JSON gives a list
        if self.kind is not None:
            check_choice("kind", self.kind, KINDS)
        check_tracing(self.threshold, self.polarity, self.size)
        if not isinstance(self.groups, dict):
            raise InputError("groups must map each class to its new name, or to None to drop it.")

    @property
    def tracing(self) -> dict[str, Any]:
        return {"threshold": self.threshold, "polarity": self.polarity, "size": self.size}


@dataclass(frozen=True, kw_only=True)
class Layout:
    """Where things are in a file: as asked for, where None leaves it to the reader, or as the reader decided."""

    format: str | None = None
    encoding: str | None = None
    separator: str | None = None
    sheet: str | None = None
    sheets: tuple[str, ...] = ()
    header: bool | None = None
    columns: tuple[str, ...] = ()
    item_column: str | None = None
    label_column: str | None = None
    tree_format: str | None = None


@dataclass(frozen=True, repr=False, eq=False)
class Dataset:
    """Items with their labels, which are None if the file had none. Bitmaps' items are their Freeman chains."""

    items: list[Any]
    labels: list[str] | None
    kind: str
    notices: list[str] = field(default_factory=list)
    images: list[np.ndarray] | None = None
    reading: Reading = field(default_factory=Reading)
    layout: Layout = field(default_factory=Layout)
    name: str = "data"

    def __len__(self) -> int:
        return len(self.items)

    def __repr__(self) -> str:
        return f"<Dataset {self.name!r}: {len(self):,} {self.kind} in {len(set(self.labels or ()))} classes>"

    @property
    def features(self) -> tuple[str, ...]:
        """The name of each number in a vector. Other kinds have none."""
        if self.kind != "vectors" or self.reading.features:
            return self.reading.features
        return tuple(f"x{index}" for index in range(1, len(self.items[0]) + 1))

    def required_labels(self) -> list[str]:
        if self.labels is None:
            raise InputError(
                f"{self.name}: no labels were found, and training needs them. "
                "Add or choose a label column, or give one file or folder for each class."
            )
        return self.labels

    def take(self, indices: Any) -> "Dataset":
        def picked(values: list[Any] | None) -> Any:
            return None if values is None else [values[index] for index in indices]

        return replace(self, items=picked(self.items), labels=picked(self.labels), images=picked(self.images))


@dataclass
class Records:
    """What one file holds, before it becomes items: text, token lists, JSON values, trees or grey pictures."""

    values: list[Any]
    labels: list[str] | None = None
    numbers: list[int] | None = None
    unit: str = "line"
    layout: Layout = field(default_factory=Layout)
    notices: list[str] = field(default_factory=list)

    def place(self, index: int) -> str:
        return "" if self.numbers is None else f", {self.unit} {self.numbers[index]}"
