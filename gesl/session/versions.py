"""A user's data: where it comes from, and how it stands after cleaning and grouping."""

import hashlib
import io
import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from itertools import chain
from pathlib import Path
from typing import Any

from gesl import limits
from gesl.data.dataset import Dataset
from gesl.data.demos import DEMOS
from gesl.data.labels import check_groups, regrouped
from gesl.data.read import read
from gesl.data.write import dataset_table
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


def _content(path: Path) -> bytes:
    with located(path.name):
        try:
            limits.check_file_size(path.stat().st_size)
            return path.read_bytes()
        except OSError as error:
            raise InputError(f"{error.strerror}. Check the path.") from None


@lru_cache(maxsize=len(DEMOS))
def _demo(name: str) -> Dataset:
    return read(f"demo:{name}")


@dataclass(frozen=True, eq=False)
class Origin:
    """Files and the arguments for `read`. A file is a demo or an upload, and never a path."""

    files: tuple[str | Upload, ...]
    options: Mapping[str, Any] = field(default_factory=dict)

    @classmethod
    def of_paths(cls, paths: Sequence[str]) -> "Origin":
        """The files that a server was started with, as if they had been uploaded. A project then needs no path."""
        if paths[0].startswith("demo:"):
            return cls(tuple(paths))
        given = [Path(os.path.normpath(Path(path).absolute())) for path in paths]
        base = os.path.commonpath([path.parent for path in given])
        files = [file for path in given for file in (sorted(path.rglob("*")) if path.is_dir() else [path])]
        return cls(tuple((file.relative_to(base).as_posix(), _content(file)) for file in files if not file.is_dir()))

    @property
    def uploads(self) -> tuple[Upload, ...]:
        return tuple(file for file in self.files if not isinstance(file, str))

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
        rows = replace(self.as_read.take([*left]), items=[*left], labels=[*left.values()])
        groups = self.origin.options.get("groups")
        with located(rows.name):
            check_groups(groups or {}, self.as_read.required_labels())
            return regrouped(rows, groups or {})

    @cached_property
    def data(self) -> Dataset:
        if not self.rounds and not self.origin.options.get("groups"):
            return self.as_read
        return replace(self._rows, items=[self.as_read.items[row] for row in self._rows.items])

    @property
    def changes(self) -> dict[int, str | None]:
        """All the rounds as one, without what came back to how it was read."""
        merged, labels = dict(chain.from_iterable(one.items() for one in self.rounds)), self.as_read.required_labels()
        return {index: label for index, label in sorted(merged.items()) if label != labels[index]}

    def cleaned_table(self) -> tuple[list[str], Iterable[list[Any]]]:
        """The user's own rows with only the `changes`; or, of a file that has no rows to show, the items."""
        source, rows = self.as_read.source, self.as_read.row_numbers
        if source is None or not {*source.item_names} <= source.columns.keys():
            return dataset_table(self.data)
        changed = source.relabelled({rows[index]: label for index, label in self.changes.items()})
        return [*source.columns] if source.has_header else [], changed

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

    def is_like(self, other: "Version") -> bool:
        ours, theirs = ((one.origin.key, one.origin.options, one.rounds, one.as_read.labels) for one in (self, other))
        return ours == theirs

    def has_rows_of(self, other: "Version") -> bool:
        """Whether the two read the same rows and classes from the same files, so that one cleaning suits both."""
        return self.origin.key == other.origin.key and self.as_read.labels == other.as_read.labels
