"""A data set, and the record of how it was read."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import islice
from typing import Any

import numpy as np

from gesl.data.names import numbered_features
from gesl.data.rows import FileRows
from gesl.edit.freeman import Tracing, trace
from gesl.errors import InputError, Notice, listed, quoted
from gesl.kinds import kind_named
from gesl.kinds.base import Kind
from gesl.kinds.reading import Reading


@dataclass(frozen=True, kw_only=True)
class Layout:
    """Where things are in a file: as asked for, where None leaves it to the reader, or as the reader decided.

    Of a table, `rows` are the first few as they stand in the file, and `roles` has "item", "label" or "" for each of
    the `columns`.
    """

    format: str | None = None
    encoding: str | None = None
    separator: str | None = None
    sheet: str | None = None
    sheets: tuple[str, ...] = ()
    header: bool | None = None
    columns: tuple[str, ...] = ()
    item_column: str | None = None
    joined: tuple[str, ...] = ()
    label_column: str | None = None
    features: tuple[str, ...] = ()
    decimal: str | None = None
    tree_format: str | None = None
    quotes: bool | None = None
    roles: tuple[str, ...] = ()
    rows: tuple[tuple[str, ...], ...] = field(default=(), repr=False)

    def _columns_as(self, role: str) -> str:
        names = [quoted(name) for name, own in zip(self.columns, self.roles, strict=True) if own == role]
        return f"{len(names):,} columns ({names[0]} to {names[-1]})" if len(names) > 4 else listed(names)

    @property
    def summary(self) -> str:
        """What was chosen, in one line."""
        if "item" not in self.roles:
            return f"The format is {quoted(self.format)}." if self.format else ""
        items, labels, others = map(self._columns_as, ("item", "label", ""))
        one_hot = "one-hot " if self.roles.count("label") > 1 else ""
        parts = [f"the items from {items}", f"the {one_hot}labels from {labels}" if labels else "no labels"]
        beside = f", and kept {others} beside them" if others else ""
        header = " No row names the columns." if self.header is False else ""
        return f"Took {' and '.join(parts)}{beside}.{header}"


@dataclass(frozen=True, repr=False, eq=False)
class Dataset:
    """Items with their labels, and the record of how they were read.

    Attributes
    ----------
    items : list
        Strings, lists of tokens, trees, the Freeman chains of the `images`, or vectors, as `kind` says.
    labels : list of str or None
        None if the file had none.
    columns : dict of lists
        Each item's cells in the file's other columns, such as an identifier, or its file's name.
    groups : list of str or None
        The group of each item, if `read` was given `group_by`. Every split keeps a group on one side.
    notices : list of Notice
        What was left out, changed or assumed.
    reading, layout, options
        The rules that made the items, where things were in the file, and what was asked of the layout.
        `read(source, reading=data.reading, **data.options)` gives the same data again.

    Examples
    --------
    >>> gesl.Dataset(["night", "nuit", "jour"], ["en", "fr", "fr"], "strings").take([0, 2]).items
    ['night', 'jour']
    """

    items: list[Any]
    labels: list[str] | None
    kind: str
    notices: list[Notice] = field(default_factory=list)
    images: list[np.ndarray] | None = None
    reading: Reading = field(default_factory=Reading)
    layout: Layout = field(default_factory=Layout)
    name: str = "data"
    options: dict[str, Any] = field(default_factory=dict)
    groups: list[str] | None = None
    # All the rows of the files, and each item's row among them.
    source: FileRows | None = None
    rows: np.ndarray | None = None

    def __post_init__(self) -> None:
        for name in ("items", "labels", "groups"):
            if hasattr(values := getattr(self, name), "iloc"):  # a Series would be indexed by its labels
                object.__setattr__(self, name, values.tolist())
        if self.rows is not None and len(self.rows) != len(self.items):  # other items have taken the file's place
            vars(self).update(source=None, rows=None)

    def __len__(self) -> int:
        return len(self.items)

    def __repr__(self) -> str:
        return f"<Dataset {self.name!r}: {len(self):,} {self.kind} in {len(set(self.labels or ()))} classes>"

    @property
    def item_kind(self) -> Kind:
        return kind_named(self.kind)

    @property
    def features(self) -> tuple[str, ...]:
        """The name of each number in a vector. Other kinds have none."""
        if self.item_kind.has_edits or self.reading.features:
            return self.reading.features
        return numbered_features(len(self.items[0]))

    @property
    def row_numbers(self) -> list[int]:
        return list(range(len(self))) if self.rows is None else self.rows.tolist()

    @cached_property
    def columns(self) -> dict[str, list[Any]]:
        if self.source is None:
            return {}
        return {name: [self.source.columns[name][row] for row in self.row_numbers] for name in self.source.other_names}

    def details(self, index: int, limit: int = 4) -> str:
        """An item's first few other columns, for people."""
        cells = ((name, column[index]) for name, column in self.columns.items() if column[index] != "")
        return ", ".join(f"{name}: {cell}" for name, cell in islice(cells, limit))

    def tracing_of(self, item: object) -> Tracing | None:
        """Of the first picture that gave this item, if there is one."""
        if not self.images or item not in self.items:
            return None
        return trace(self.images[self.items.index(item)], **self.reading.tracing)

    def required_labels(self) -> list[str]:
        if self.labels is None:
            raise InputError(
                f"{self.name}: no labels were found, and training needs them. "
                "Add or choose a label column, or give one file or folder for each class."
            )
        return self.labels

    def take(self, indices: Sequence[int] | np.ndarray) -> "Dataset":
        """The items at these positions, with their labels, pictures, columns and groups."""
        return replace(
            self,
            items=[self.items[at] for at in indices],
            labels=self.labels and [self.labels[at] for at in indices],
            images=self.images and [self.images[at] for at in indices],
            groups=self.groups and [self.groups[at] for at in indices],
            rows=None if self.rows is None else self.rows[np.asarray(indices, np.int64)],
        )
