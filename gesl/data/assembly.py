"""Files' records to one data set, with an account of everything that is left out."""

from collections import Counter, defaultdict
from dataclasses import replace
from itertools import compress

import numpy as np

from gesl import limits
from gesl.data.carrying import file_rows
from gesl.data.dataset import Dataset
from gesl.data.formats.base import Records
from gesl.data.labels import merged_spellings
from gesl.data.names import TOTAL, folded
from gesl.data.roots import label_by_roots, tree_notices
from gesl.edit.freeman import trace
from gesl.errors import Code, InputError, Notice, counted, listed, quoted
from gesl.kinds import kind_named
from gesl.kinds.notations import common_notation
from gesl.work import report

# A notice's code, and its text with room for a count.
Remark = tuple[Code, str]
_UNREADABLE: Remark = "left_out", "Could not read {}"


def _is_nested(value: object) -> bool:
    return isinstance(value, dict) or (isinstance(value, list) and any(isinstance(v, list | dict) for v in value))


def kind_and_notation(records: Records) -> tuple[str, str | None]:
    """What the records hold, and the notation of their trees."""
    file, values = records.file, records.values
    if records.kind and (file.bare_columns or not isinstance(values[0], str | list | dict | bool)):
        return records.kind, file.layout.tree_format
    wanted = file.reading.kind or ("trees" if file.asked.tree_format else records.kind)
    if any(map(_is_nested, values)) or (wanted == "trees" and isinstance(values[0], list)):
        return "trees", "json"
    if wanted in ("strings", "bitmaps"):
        return wanted, None
    notation = file.asked.tree_format or ("braces" if records.kind == "trees" else file.layout.tree_format)
    notation = notation or common_notation([one for one in values if isinstance(one, str)], majority=wanted is None)
    return ("trees", notation or "braces") if notation or wanted == "trees" else ("strings", None)


def _share_features(contents: list[Records], notices: list[Notice]) -> tuple[str, ...]:
    """Give every file's vectors the same features. Unless the user chose those, constant ones are left out."""
    names = max((records.file.layout.features for records in contents), key=len)
    limits.check_cell_count(len(names) * sum(len(records.values) for records in contents))
    matrices = []
    for records in contents:
        file = records.file
        own = {name: at for at, name in enumerate(file.layout.features)}
        if (lacking := [name for name in names if name not in own]) and file.layout.format != "LIBSVM":
            raise InputError(
                f"{file.source.name} has no numbers named {quoted(lacking[0])}, as other files have. Add them."
            )
        matrices.append(np.pad(records.values, ((0, 0), (0, 1)))[:, [own.get(name, -1) for name in names]])
    whole = np.concatenate(matrices)
    varies = np.fmin.reduce(whole) < np.fmax.reduce(whole)
    used = varies | bool(file.asked.features or not varies.any())
    for records, matrix in zip(contents, matrices, strict=True):
        records.values = list(np.ascontiguousarray(matrix[:, used]))
    if constant := [*map(quoted, compress(names, ~used))]:
        count = counted(len(constant), "column")
        notices.append(Notice("left_out", f"Left out {count} in which nothing varies: {listed(constant)}."))
    return tuple(compress(names, used))


def _empty_dataset(contents: list[Records], name: str, notices: list[Notice]) -> Dataset:
    """With the rules that all the files have in common."""
    first = contents[0].file
    for records in contents:
        records.kind, notation = kind_and_notation(records)
        records.file.decide(tree_format=notation)
        if records.kind != (expected := first.reading.kind or contents[0].kind):
            raise InputError(
                f"{records.file.source.name} holds {records.kind}, but {expected} are expected. Give data of one kind."
            )
    kind, layout, reading = kind_named(expected), first.layout, replace(first.reading, groups={})
    if reading.root_label and "root_label" not in kind.options:
        raise InputError(f"{name} holds {kind.name}, and only a tree has a root to take the label from. Turn that off.")
    if not reading.features:
        named = layout.header or (not kind.has_edits and layout.header is not None)
        has_lists = any(isinstance(value, list) for records in contents for value in records.values)
        reading = replace(
            reading,
            kind=kind.name,
            newick_rules=reading.newick_rules and "newick_rules" in kind.options,
            columns=first.bare_columns,
            tokens="tokens" in kind.options and (reading.tokens or (has_lists and not reading.joined)),
            item_column=layout.item_column if named else None,
            label_column=layout.label_column if named else None,
        )
    if not (reading.features or kind.has_edits):
        columns = max((records.file.bare_columns or records.file.layout.columns for records in contents), key=len)
        reading = replace(reading, features=_share_features(contents, notices), columns=columns)
        constant = {*layout.features} - {*reading.features}
        roles = tuple(
            "" if name in constant else role for name, role in zip(layout.columns, layout.roles, strict=False)
        )
        layout = replace(layout, features=reading.features, roles=roles)
    return Dataset([], None, kind.name, notices, [], reading, layout, name)


def assemble(contents: list[Records], name: str, notices: list[Notice]) -> Dataset:
    data = _empty_dataset(contents, name, notices)
    if contents[0].file.wants_labels:
        if data.reading.root_label:
            label_by_roots(contents, data.reading)
        data = replace(data, labels=[] if any(any(records.labels or ()) for records in contents) else None)
    remarks: dict[Remark, list[str]] = defaultdict(list)
    sayers: dict[Notice, list[str]] = defaultdict(list)
    faults: list[dict[int, str]] = []
    for records in contents:
        path = records.file.source.path
        for notice in records.file.notices:
            sayers[notice].append(path.name)
        file = "/".join(path.parts[-2:]) if len(contents) > 1 or not records.numbers else ""
        faults.append(dict(records.faults))
        for index, remark in _add_records(data, records, faults[-1]).items():
            remarks[remark].append((file + records.place(index)).removeprefix(", "))
    notices += [notice.about(listed(names, 3)) if len(contents) > 1 else notice for notice, names in sayers.items()]
    if not data.item_kind.has_edits:
        _report_gaps(data, contents)
    if not data.items:
        if contents[0].file.is_lenient and data.labels is None:
            raise InputError(f"{name}: no row can be read. {next(why for own in faults for why in own.values())}")
        raise InputError(f"{name}: no row has both an item and a label. Check which columns hold them.")
    for (code, text), places in remarks.items():
        count = counted(len(places), "picture" if data.images else "item")
        notices.append(Notice(code, f"{text.format(count)}: {listed(places)}."))
    if "root_label" in data.item_kind.options:
        notices += tree_notices(contents, data)
    labels, merges = merged_spellings(data.labels) if data.labels and data.reading.merge_labels else (data.labels, [])
    source, rows = file_rows(contents, faults)
    return replace(data, labels=labels, images=data.images or None, notices=notices + merges, source=source, rows=rows)


def _report_gaps(data: Dataset, contents: list[Records]) -> None:
    gaps = np.sum([np.isnan(records.values).sum(axis=0) for records in contents], axis=0)
    counts = Counter(dict(zip(data.reading.features, gaps.tolist(), strict=True)))
    if where := listed(f"{count:,} in {quoted(feature)}" for feature, count in (+counts).most_common()):
        if not data.items:
            raise InputError(f"{data.name}: every row lacks a number ({where}). Fill the gaps, or choose the features.")
        choice = " They can be filled instead." if data.labels and data.reading.missing == "drop" else ""
        data.notices.append(Notice("weak", f"Numbers are missing: {where}.{choice}"))


def _add_records(data: Dataset, records: Records, faults: dict[int, str]) -> dict[int, Remark]:
    """`faults` gains the reason for each record that gives no item."""
    labels, layout = records.labels or [""] * len(records.values), records.file.layout
    class_sizes, labelled, remarks = Counter(labels), data.labels is not None, {}
    for index, (value, label) in enumerate(zip(records.values, labels, strict=True)):
        if index % 200 == 0:
            report("Making items", index / len(labels))
        # A lone word in the column of labels, with nothing beside it, is a remark and not a class.
        is_lone = labelled and class_sizes[label] == 1 and layout.columns[:3] != ("label", "kind", "item")
        remark: Remark | None
        if index in faults:
            remark = _UNREADABLE
        elif labelled and not label:
            remark = "left_out", "Left out {} with no label"
        elif is_lone and index == len(labels) - 1 and TOTAL.fullmatch(folded(label)):
            remark = "left_out", "Left out {} that is a total"
        elif isinstance(value, str) and not value and (layout.tree_format or is_lone):
            remark = "left_out", "Left out {} with an empty cell"
        elif labelled and data.reading.features and data.reading.missing == "drop" and np.isnan(value).any():
            remark = "left_out", "Left out {} with a missing number"
        else:
            try:
                remark = _add_item(data, value, layout.tree_format)
            except InputError as error:
                if records.file.is_lenient:
                    faults[index], remarks[index] = str(error), _UNREADABLE
                    continue
                guessed = layout.tree_format and layout.format == "table" and not records.file.reading.kind
                hint = " If the items are not trees, set the kind to strings." if guessed else ""
                raise InputError(f"{records.file.source.name}{records.place(index)}: {error}{hint}") from None
            if data.labels is not None:
                data.labels.append(label)
        if remark:
            remarks[index] = remark
            if remark[0] == "left_out":
                faults.setdefault(index, remark[1].format("an item") + ".")
    return remarks


def _add_item(data: Dataset, value: object, notation: str | None) -> Remark | None:
    if not isinstance(value, np.ndarray):
        data.items.append(data.item_kind.parse(value, data.reading, notation))
        return None if data.items[-1] else ("weak", "Kept {} with no symbols")
    if value.ndim == 1:
        data.items.append(value)
        has_gap = np.isnan(value).any()
        return (
            ("changed", "Kept {} with a missing number, for which the training median will stand") if has_gap else None
        )
    tracing = trace(value, **data.reading.tracing)
    limits.check_item_size(len(tracing.chain))
    data.items.append(tracing.chain)
    if data.images is not None:
        data.images.append(value)
    if not tracing.shape.any():
        return "weak", "Found no ink in {}, kept as the empty chain"
    return ("changed", "{} lost ink outside the largest shape") if tracing.lost_share > 0 else None
