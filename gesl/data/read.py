"""`read`: any files to one `Dataset`."""

import os
import re
from collections import Counter
from dataclasses import replace
from typing import Any

from gesl.data import limits
from gesl.data.dataset import Dataset, Layout, Reading, Records
from gesl.data.files import file_records, holds_pictures
from gesl.data.grids import SEPARATORS
from gesl.data.labels import check_groups, merged_spellings, regrouped
from gesl.data.sources import Source, collect
from gesl.data.tree_formats import PARSERS
from gesl.data.values import kind_and_format, to_item
from gesl.edit.freeman import trace
from gesl.errors import InputError, check_choice, counted, listed, located, quoted
from gesl.work import report

_ABOUT_THE_DATA = re.compile(r"(?i)readme|licen[cs]e|copying")

File = tuple[Source, Records]


def read(
    source: Any,
    *,
    reading: Reading | None = None,
    labels: bool = True,
    kind: str | None = None,
    tokens: bool | None = None,
    fold_case: bool | None = None,
    merge_labels: bool | None = None,
    groups: dict[str, str | None] | None = None,
    threshold: float | None = None,
    polarity: str | None = None,
    size: int | None = None,
    encoding: str | None = None,
    separator: str | None = None,
    header: bool | None = None,
    sheet: str | None = None,
    item_column: str | int | None = None,
    label_column: str | int | None = None,
    tree_format: str | None = None,
) -> Dataset:
    """Read a path, a folder, an open file, `"demo:NAME"`, or a list of files.

    Whatever is left at None is worked out, or taken from `reading`, such as a model's `reading_`. The result's
    `layout` and `notices` say what was decided. Columns go by name, or by number from 1. With `labels=False`, labels
    are ignored and no row is left out for the lack of one.
    """
    if isinstance(source, list | tuple) and len(source) == 1:
        source = source[0]
    given = {
        "kind": kind, "tokens": tokens, "fold_case": fold_case, "merge_labels": merge_labels,
        "threshold": threshold, "polarity": polarity, "size": size,
    }  # fmt: skip
    changes: dict[str, Any] = {name: value for name, value in given.items() if value is not None}
    reading = replace(reading or Reading(), **changes)
    if separator is not None and len(separator := SEPARATORS.get(separator, separator.replace("\\t", "\t"))) > 1:
        raise InputError(f"The separator is {quoted(separator)}. Give one character, or: {', '.join(SEPARATORS)}.")
    if separator in ('"', "\n", "\r"):
        raise InputError("A quotation mark or a line end cannot be the separator. Choose another.")
    asked = Layout(
        encoding=encoding,
        separator=separator,
        header=header,
        sheet=sheet,
        item_column=None if item_column is None else str(item_column),
        label_column=None if label_column is None else str(label_column),
        tree_format=None if tree_format is None else check_choice("tree_format", tree_format, PARSERS),
    )
    name = _name_of(source)
    if isinstance(source, str) and source.startswith("demo:"):
        from gesl.data.demos import demo_named

        demo = demo_named(source.removeprefix("demo:"))
        source, reading = demo.source(), replace(reading, groups=reading.groups or demo.groups)
        if demo.kind == "vectors":
            import numpy as np

            names, *rows = (line.split(",") for line in source.content.decode("utf-8-sig").splitlines())
            vectors = list(np.array([row[1:] for row in rows], float))
            reading = replace(reading, kind="vectors", features=tuple(names[1:]))
            data = Dataset(vectors, [row[0] for row in rows], "vectors", reading=reading, name=name)
            return regrouped(data, groups or {})

    sources, notices = _data_files(collect(source), name)
    files = []
    for one in sources:
        report("Reading files", len(files) / len(sources))
        with located(one.name):
            files.append((one, file_records(one, asked, reading)))
    with located(name):
        files = _with_idx_labels(files)
        limits.check_item_count(sum(len(records.values) for _, records in files))
    if labels:
        notices += _label_by_names(files)
    data = _Assembly(files, replace(reading, groups={}), asked, labels, notices).dataset(name)
    with located(name):
        data = regrouped(data, reading.groups)
        if groups:
            check_groups(groups, data.labels or [])
        return regrouped(data, groups or {})


def _name_of(source: Any) -> str:
    if isinstance(source, list | tuple):
        return listed(map(_name_of, source), 2)
    return os.fspath(source) if isinstance(source, str | os.PathLike) else str(getattr(source, "name", "data"))


def _data_files(sources: list[Source], name: str) -> tuple[list[Source], list[str]]:
    if not sources:
        raise InputError(f"{name or 'data'}: there are no files to read. Give some that hold items.")
    mostly_pictures = 2 * sum(map(holds_pictures, sources)) > len(sources)
    wanted = [holds_pictures(one) if mostly_pictures else not _ABOUT_THE_DATA.match(one.path.name) for one in sources]
    if all(wanted) or not any(wanted):
        return sources, []
    others = [one.path.name for one, keep in zip(sources, wanted, strict=True) if not keep]
    notice = f"Left out {counted(len(others), 'file')} that {'is' if len(others) == 1 else 'are'} not data: {listed(others)}."
    return [one for one, keep in zip(sources, wanted, strict=True) if keep], [notice]


def _with_idx_labels(files: list[File]) -> list[File]:
    """Give each IDX file of pictures the IDX labels that are as many."""
    filled = [(source, records) for source, records in files if records.values]
    for source, records in files:
        if not records.values:
            if records.layout.format != "IDX":
                raise InputError(f"{source.path.name} holds no items. Remove it, or fill it.")
            count = len(records.labels or ())
            owners = [other for _, other in filled if other.labels is None and len(other.values) == count]
            if not owners:
                raise InputError(f"{source.path.name} holds {count:,} labels. Give the file of as many pictures too.")
            owners[0].labels = records.labels
    return filled


def _label_by_names(files: list[File]) -> list[str]:
    """Label what has no labels of its own by its folder, or else by its file's name."""
    if len(files) == 1:
        return []
    for _, records in files:
        # A FASTA title may be a description, and is trusted over the file's name only if it looks like a class.
        if records.layout.format == "FASTA" and not 1 < len(set(records.labels or ())) <= len(records.values) / 2:
            records.labels = None
    bare = [(source, records) for source, records in files if records.labels is None]
    notices = []
    if len({source.path.parent for source, _ in bare}) > 1:
        names = [source.path.parent.name for source, _ in bare]
        top = min(len(source.path.parts) for source, _ in bare)
        if sum(len(source.path.parts) == top for source, _ in bare) < len(bare) / 2:  # strays beside the class folders
            names = [name * (len(source.path.parts) > top) for name, (source, _) in zip(names, bare, strict=True)]
        names = [re.sub(r"(?i)\.zip$", "", name) for name in names]
    elif all(len(records.values) == 1 for _, records in bare):
        names = [re.sub(r"[-_ ].*|(?<=\D)\d+$", "", source.path.stem) for source, _ in bare]
        if not 1 < len(set(names)) <= len(names) / 2:
            return []
        notices.append("Took each label from the start of its file's name.")
    elif len(bare) < len(files):
        raise InputError(f"{bare[0][0].name} has no labels, but other files have. Give it a label column too.")
    else:
        names = [source.path.stem for source, _ in bare]
    for name, (_, records) in zip(names, bare, strict=True):
        records.labels = [name.strip()] * len(records.values)
    return notices


class _Assembly:
    """Turns the files' records into items, and keeps account of every one that is left out."""

    def __init__(self, files: list[File], reading: Reading, asked: Layout, labelled: bool, notices: list[str]) -> None:
        self.files, self.notices = files, notices
        self.labelled = labelled and any(any(records.labels or ()) for _, records in files)
        self.items: list[Any] = []
        self.labels: list[str] = []
        self.images: list[Any] = []
        self.remarks: dict[str, list[str]] = {}
        wanted = reading.kind or ("trees" if asked.tree_format else None)
        kinds, self.formats = zip(*(kind_and_format(r, wanted, asked.tree_format) for _, r in files), strict=True)
        for (source, _), kind in zip(files, kinds, strict=True):
            if kind != (expected := reading.kind or kinds[0]):
                raise InputError(f"{source.name} holds {kind}, but {expected} are expected. Give data of one kind.")
        self.layout = replace(files[0][1].layout, tree_format=self.formats[0])
        named = self.layout.header and self.layout.format != "NumPy arrays"
        self.reading = replace(
            reading,
            kind=kinds[0],
            tokens=kinds[0] == "strings"
            and (reading.tokens or any(isinstance(v, list) for _, r in files for v in r.values)),
            item_column=self.layout.item_column if named else None,
            label_column=self.layout.label_column if named else None,
        )

    def dataset(self, name: str) -> Dataset:
        for (source, records), tree_format in zip(self.files, self.formats, strict=True):
            prefix = f"{source.path.name}: " if len(self.files) > 1 else ""
            self.notices += [prefix + notice for notice in records.notices]
            self._add(source, records, tree_format)
        if not self.items:
            raise InputError(f"{name}: no row has both an item and a label. Check which columns hold them.")
        for remark, places in self.remarks.items():
            self.notices.append(
                f"{remark.format(counted(len(places), 'picture' if self.images else 'item'))}: {listed(places)}."
            )
        labels = self.labels if self.labelled else None
        if labels and self.reading.merge_labels:
            labels, merges = merged_spellings(labels)
            self.notices += merges
        kind = self.reading.kind or "strings"
        return Dataset(self.items, labels, kind, self.notices, self.images or None, self.reading, self.layout, name)

    def _add(self, source: Source, records: Records, tree_format: str | None) -> None:
        labels = records.labels or [""] * len(records.values)
        class_sizes = Counter(labels)
        for index, (value, label) in enumerate(zip(records.values, labels, strict=True)):
            if index % 200 == 0:
                report("Making items", index / len(labels))
            blank = isinstance(value, str) and not value
            remark = None
            try:
                if self.labelled and not label:
                    remark = "Left out {} with no label"
                elif blank and (self.reading.kind == "trees" or (self.labelled and class_sizes[label] == 1)):
                    remark = "Left out {} with an empty cell"
                else:
                    remark = self._keep(value, label, tree_format)
            except InputError as error:
                raise InputError(f"{source.name}{records.place(index)}: {error}") from None
            if remark:
                where = "/".join(source.path.parts[-2:]) if len(self.files) > 1 or not records.numbers else ""
                self.remarks.setdefault(remark, []).append((where + records.place(index)).removeprefix(", "))

    def _keep(self, value: Any, label: str, tree_format: str | None) -> str | None:
        self.labels.append(label)
        if self.reading.kind != "bitmaps" or not hasattr(value, "shape"):
            self.items.append(to_item(value, self.reading, tree_format))
            return None if self.items[-1] else "Kept {} with no symbols"
        tracing = trace(value, **self.reading.tracing)
        limits.check_item_size(len(tracing.chain))
        self.items.append(tracing.chain)
        self.images.append(value)
        if not tracing.shape.any():
            return "Found no ink in {}, kept as the empty chain"
        return "{} lost ink outside the largest shape" if tracing.lost_share > 0 else None
