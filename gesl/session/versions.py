"""A user's data: where it comes from, and how it stands after cleaning and grouping."""

import hashlib
import io
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from typing import Any

from gesl.data.dataset import Dataset
from gesl.data.demos import DEMOS
from gesl.data.labels import check_groups, regrouped
from gesl.data.read import read
from gesl.errors import InputError, check_count, located

PASTED = "Pasted text"

# An upload's name and bytes.
Upload = tuple[str, bytes]
# A new label for the item at each index, or None to drop it.
Changes = Mapping[int, str | None]


def named_bytes(name: str, content: bytes) -> io.BytesIO:
    file = io.BytesIO(content)
    file.name = name
    return file


@lru_cache(maxsize=len(DEMOS))
def _demo(name: str) -> Dataset:
    return read(f"demo:{name}")


@dataclass(frozen=True, eq=False)
class Origin:
    """Files and the arguments for `read`. A file is a demo, a path that the server was started with, or an upload."""

    files: tuple[str | Upload, ...]
    options: Mapping[str, Any] = field(default_factory=dict)

    @property
    def demo(self) -> str | None:
        first = self.files[0]
        return first.removeprefix("demo:") if isinstance(first, str) and first.startswith("demo:") else None

    @cached_property
    def key(self) -> str:
        """Of the files' content alone, however they are named or read."""
        hashes = (file.encode() if isinstance(file, str) else hashlib.sha256(file[1]).digest() for file in self.files)
        return hashlib.sha256(b"".join(hashes)).hexdigest()

    def read(self) -> Dataset:
        """Before any grouping of classes, which comes after the cleaning."""
        options = {name: value for name, value in self.options.items() if name != "groups"}
        if self.demo and not options:
            return _demo(self.demo)
        return read([file if isinstance(file, str) else named_bytes(*file) for file in self.files], **options)


@dataclass(frozen=True, eq=False)
class Version:
    """Each of the `rounds` of cleaning indexes the items `as_read`, so that it outlives a new grouping."""

    origin: Origin
    as_read: Dataset
    rounds: tuple[Changes, ...] = ()

    @classmethod
    def of(cls, origin: Origin) -> "Version":
        return cls(origin, origin.read())

    @cached_property
    def _rows(self) -> Dataset:
        """The data, with each item's index as read in its place."""
        labels: dict[int, str | None] = dict(enumerate(self.as_read.required_labels()))
        for changes in self.rounds:
            labels |= changes
        left = {row: label for row, label in labels.items() if label is not None}
        if not left:
            raise InputError("Every item is dropped. Keep some.")
        rows, groups = (
            replace(self.as_read, items=[*left], labels=[*left.values()], images=None),
            self.origin.options.get("groups"),
        )
        with located(rows.name):
            check_groups(groups or {}, self.as_read.required_labels())
            return regrouped(rows, groups or {})

    @cached_property
    def data(self) -> Dataset:
        if not self.rounds and not self.origin.options.get("groups"):
            return self.as_read
        picked = self.as_read.take(self._rows.items)
        return replace(self._rows, items=picked.items, images=picked.images)

    @property
    def title(self) -> str:
        files = self.origin.files
        folders = {None if isinstance(file, str) else "".join(file[0].partition("/")[:2]) for file in files}
        uploaded_folder = folders.pop() if len(files) > 1 and len(folders) == 1 else None
        name = DEMOS[self.origin.demo].title if self.origin.demo else uploaded_folder or self.as_read.name
        states = {"cleaned": self.rounds, "regrouped": self.origin.options.get("groups")}
        return name + "".join(f" ({state})" for state, holds in states.items() if holds)

    @property
    def is_own(self) -> bool:
        """Whether it holds something of the user's, which a demo's name cannot bring back."""
        return not self.origin.demo or bool(self.rounds)

    def cleaned(self, changes: Changes) -> "Version":
        """`changes` index `data`."""
        rows = self._rows.items
        for index, label in changes.items():
            check_count("An item's index", index, 0, len(rows) - 1)
            if label is not None and not label.strip():
                raise InputError(f"Item {index} has no new label. Give it one, or drop the item.")
        return replace(self, rounds=(*self.rounds, {rows[index]: label for index, label in changes.items()}))

    def has_rows_of(self, other: "Version") -> bool:
        """Whether the two read the same rows and classes from the same files, so that one cleaning suits both."""
        return self.origin.key == other.origin.key and self.as_read.labels == other.as_read.labels
