"""Files' records to one data set, with an account of everything that is left out."""

from collections import Counter
from dataclasses import replace
from typing import Any

import numpy as np

from gesl import limits
from gesl.data.dataset import Dataset, Layout, Records
from gesl.data.features import left_out_notice
from gesl.data.labels import merged_spellings
from gesl.data.names import TOTAL, plain
from gesl.data.sources import Source
from gesl.data.values import kind_and_format
from gesl.edit.freeman import trace
from gesl.errors import InputError, counted, listed, quoted
from gesl.kinds import to_item
from gesl.kinds.reading import Reading
from gesl.work import report

File = tuple[Source, Records]


def _shared_features(files: list[File], chosen: bool) -> tuple[tuple[str, ...], list[str]]:
    """Give every file's vectors the same features. Unless those were `chosen`, constant ones are left out."""
    names = max((records.layout.features for _, records in files), key=len)
    matrices: list[np.ndarray] = []
    for source, records in files:
        own = {name: at for at, name in enumerate(records.layout.features)}
        if (lacking := [name for name in names if name not in own]) and records.layout.format != "LIBSVM":
            raise InputError(f"{source.name} has no numbers named {quoted(lacking[0])}, as other files have. Add them.")
        limits.check_cell_count(len(names) * (len(records.values) + sum(map(len, matrices))))
        matrices.append(np.pad(records.values, ((0, 0), (0, 1)))[:, [own.get(name, -1) for name in names]])
    whole = np.concatenate(matrices)
    varies = np.fmin.reduce(whole) < np.fmax.reduce(whole)
    kept = varies | (chosen or not varies.any())
    for (_, records), matrix in zip(files, matrices, strict=True):
        records.values = list(np.ascontiguousarray(matrix[:, kept]))
    constant = [name for name, keep in zip(names, kept, strict=True) if not keep]
    notices = [left_out_notice(constant, "in which nothing varies")] * bool(constant)
    return tuple(name for name, keep in zip(names, kept, strict=True) if keep), notices


class Assembly:
    def __init__(self, files: list[File], reading: Reading, asked: Layout, labelled: bool, notices: list[str]) -> None:
        self.files, self.notices = files, notices
        self.labelled = labelled and any(any(records.labels or ()) for _, records in files)
        self.items: list[Any] = []
        self.labels: list[str] = []
        self.images: list[Any] = []
        self.remarks: dict[str, list[str]] = {}
        wanted = reading.kind or ("trees" if asked.tree_format else None)
        self.guessed = wanted is None
        kinds, self.formats = zip(*(kind_and_format(r, wanted, asked.tree_format) for _, r in files), strict=True)
        for (source, _), kind in zip(files, kinds, strict=True):
            if kind != (expected := reading.kind or kinds[0]):
                raise InputError(f"{source.name} holds {kind}, but {expected} are expected. Give data of one kind.")
        self.layout = layout = replace(files[0][1].layout, tree_format=self.formats[0])
        named = layout.header or (kinds[0] == "vectors" and layout.header is not None)
        has_lists = any(isinstance(value, list) for _, records in files for value in records.values)
        self.reading = replace(
            reading,
            kind=kinds[0],
            tokens=kinds[0] == "strings" and (reading.tokens or has_lists),
            item_column=layout.item_column if named else None,
            label_column=layout.label_column if named else None,
        )
        if reading.features:
            self.reading = reading
        elif kinds[0] == "vectors":
            features, constant = _shared_features(files, bool(asked.features))
            columns = max((records.columns or records.layout.columns for _, records in files), key=len)
            self.reading = replace(self.reading, features=features, columns=columns)
            self.layout = replace(layout, features=features)
            self.notices += constant

    def dataset(self, name: str) -> Dataset:
        for (source, records), tree_format in zip(self.files, self.formats, strict=True):
            prefix = f"{source.path.name}: " if len(self.files) > 1 else ""
            self.notices += [prefix + notice for notice in records.notices]
            self._add(source, records, tree_format)
        if self.reading.kind == "vectors":
            self._report_gaps(name)
        if not self.items:
            raise InputError(f"{name}: no row has both an item and a label. Check which columns hold them.")
        for remark, places in self.remarks.items():
            count = counted(len(places), "picture" if self.images else "item")
            self.notices.append(f"{remark.format(count)}: {listed(places)}.")
        labels = self.labels if self.labelled else None
        if labels and self.reading.merge_labels:
            labels, merges = merged_spellings(labels)
            self.notices += merges
        kind = self.reading.kind or "strings"
        return Dataset(self.items, labels, kind, self.notices, self.images or None, self.reading, self.layout, name)

    def _report_gaps(self, name: str) -> None:
        gaps = sum(np.isnan(records.values).sum(axis=0) for _, records in self.files)
        counts = Counter(dict(zip(self.reading.features, np.asarray(gaps).tolist(), strict=True)))
        if where := listed(f"{count:,} in {quoted(feature)}" for feature, count in (+counts).most_common()):
            if not self.items:
                raise InputError(f"{name}: every row lacks a number ({where}). Fill the gaps, or choose the features.")
            choice = " They can be filled instead." * (self.labelled and self.reading.missing == "drop")
            self.notices.append(f"Numbers are missing: {where}.{choice}")

    def _add(self, source: Source, records: Records, tree_format: str | None) -> None:
        labels = records.labels or [""] * len(records.values)
        class_sizes = Counter(labels)
        file = "/".join(source.path.parts[-2:]) if len(self.files) > 1 or not records.numbers else ""
        for index, (value, label) in enumerate(zip(records.values, labels, strict=True)):
            if index % 200 == 0:
                report("Making items", index / len(labels))
            blank = isinstance(value, str) and not value
            # A lone word in the column of labels, with nothing beside it, is a remark and not a class.
            is_remark = self.labelled and class_sizes[label] == 1 and not records.kind
            remark = None
            try:
                if self.labelled and not label:
                    remark = "Left out {} with no label"
                elif is_remark and index == len(labels) - 1 and TOTAL.fullmatch(plain(label)):
                    remark = "Left out {} that is a total"
                elif blank and (self.reading.kind == "trees" or is_remark):
                    remark = "Left out {} with an empty cell"
                elif self.reading.kind == "vectors":
                    remark = self._keep_vector(value, label)
                else:
                    remark = self._keep(value, label, tree_format)
            except InputError as error:
                guessed = self.guessed and self.reading.kind == "trees" and records.layout.format == "table"
                hint = " If the items are not trees, set the kind to strings." * guessed
                raise InputError(f"{source.name}{records.place(index)}: {error}{hint}") from None
            if remark:
                self.remarks.setdefault(remark, []).append((file + records.place(index)).removeprefix(", "))

    def _keep_vector(self, vector: np.ndarray, label: str) -> str | None:
        has_gap = np.isnan(vector).any()
        if has_gap and self.labelled and self.reading.missing == "drop":
            return "Left out {} with a missing number"
        self.labels.append(label)
        self.items.append(vector)
        return "Kept {} with a missing number, for which the training median will stand" if has_gap else None

    def _keep(self, value: Any, label: str, tree_format: str | None) -> str | None:
        self.labels.append(label)
        if not isinstance(value, np.ndarray):
            self.items.append(to_item(value, self.reading, tree_format))
            return None if self.items[-1] else "Kept {} with no symbols"
        tracing = trace(value, **self.reading.tracing)
        limits.check_item_size(len(tracing.chain))
        self.items.append(tracing.chain)
        self.images.append(value)
        if not tracing.shape.any():
            return "Found no ink in {}, kept as the empty chain"
        return "{} lost ink outside the largest shape" if tracing.lost_share > 0 else None
