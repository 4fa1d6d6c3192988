"""`read`: any files to one `Dataset`."""

import os
import re
from collections.abc import Sequence
from dataclasses import asdict, replace
from typing import Any

from gesl import limits
from gesl.data.assembly import Assembly, File
from gesl.data.dataset import Dataset, Layout
from gesl.data.files import file_records, holds_pictures
from gesl.data.grids import SEPARATORS
from gesl.data.labels import check_groups, regrouped
from gesl.data.sources import Source, collect
from gesl.errors import InputError, check_choice, counted, listed, located, quoted
from gesl.kinds.notations import PARSERS
from gesl.kinds.numbers import DECIMALS
from gesl.kinds.reading import Reading
from gesl.work import report

_PART = re.compile(r"(?i)train(ing)?|test(ing)?|val(id(ation)?)?|dev")
_ABOUT_THE_DATA = re.compile(r"(?i)readme|licen[cs]e|copying")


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
    features: Sequence[str | int] | None = None,
    missing: str | None = None,
    decimal: str | None = None,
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

    For vectors, `features` chooses the columns, `decimal` is "." or ",", and `missing` is "drop" to leave out a row
    with a gap, or "fill" to keep the gap as NaN, for which a model puts in its training median.
    """
    if isinstance(source, list | tuple) and len(source) == 1:
        source = source[0]
    asked = asked_layout(
        encoding=encoding, separator=separator, header=header, sheet=sheet, item_column=item_column,
        label_column=label_column, features=features, decimal=decimal, tree_format=tree_format,
    )  # fmt: skip
    given = {
        "kind": kind or ("vectors" if asked.features else None), "tokens": tokens, "fold_case": fold_case,
        "merge_labels": merge_labels, "threshold": threshold, "polarity": polarity, "size": size, "missing": missing,
    }  # fmt: skip
    changes: dict[str, Any] = {name: value for name, value in given.items() if value is not None}
    reading = replace(reading or Reading(), **changes)
    if asked.features or reading.kind != "vectors":
        reading = replace(reading, features=(), columns=())
    name = name_of(source)
    if isinstance(source, str) and source.startswith("demo:"):
        from gesl.data.demos import demo_named

        demo = demo_named(source.removeprefix("demo:"))
        source, reading = demo.source(), replace(reading, groups=reading.groups or demo.groups)

    sources, notices = _data_files(collect(source), name)
    files: list[File] = []
    held = 0
    for one in sources:
        report("Reading files", len(files) / len(sources))
        with located(one.name):
            files.append((one, records := file_records(one, asked, reading)))
            if records.layout.format == "pictures":  # small files may unpack to large pictures
                limits.check_unpacked_size(held := held + records.values[0].nbytes)
    with located(name):
        files = _with_idx_labels(files)
        limits.check_item_count(sum(len(records.values) for _, records in files))
    if labels:
        notices += _label_by_names(files)
    data = Assembly(files, replace(reading, groups={}), asked, labels, notices).dataset(name)
    data.options.update({option: value for option, value in asdict(asked).items() if value not in (None, ())})
    with located(name):
        data = regrouped(data, reading.groups)
        if groups:
            check_groups(groups, data.labels or [])
        return regrouped(data, groups or {})


def asked_layout(*, separator: str | None, features: Any = None, **others: Any) -> Layout:
    """What a user says of a file's layout, checked."""
    if separator is not None and len(separator := SEPARATORS.get(separator, separator.replace("\\t", "\t"))) > 1:
        raise InputError(f"The separator is {quoted(separator)}. Give one character, or: {', '.join(SEPARATORS)}.")
    if separator in ('"', "\n", "\r"):
        raise InputError("A quotation mark or a line end cannot be the separator. Choose another.")
    if others.get("decimal") not in (None, *DECIMALS):
        raise InputError(f"The decimal mark is {quoted(others['decimal'])}. Give “.” or “,”.")
    if others.get("tree_format") is not None:
        check_choice("tree_format", others["tree_format"], PARSERS)
    others |= {name: str(others[name]) for name in ("item_column", "label_column") if others.get(name) is not None}
    names = () if features is None else [features] if isinstance(features, str | int) else features
    return Layout(separator=separator, features=tuple(map(str, names)), **others)


def name_of(source: Any) -> str:
    if isinstance(source, list | tuple):
        return listed(map(name_of, source), 2)
    return os.fspath(source) if isinstance(source, str | os.PathLike) else str(getattr(source, "name", "data"))


def _data_files(sources: list[Source], name: str) -> tuple[list[Source], list[str]]:
    if not sources:
        raise InputError(f"{name or 'data'}: there are no files to read. Give some that hold items.")
    mostly_pictures = 2 * sum(map(holds_pictures, sources)) > len(sources)
    wanted = [holds_pictures(one) if mostly_pictures else not _ABOUT_THE_DATA.match(one.path.name) for one in sources]
    if all(wanted) or not any(wanted):
        return sources, []
    others = [one.path.name for one, keep in zip(sources, wanted, strict=True) if not keep]
    notice = f"Left out {counted(len(others), 'file')} with no data: {listed(others)}."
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
    folders = {source.path.parent for source, _ in bare}
    if len(folders) > 1 and not all(_PART.fullmatch(folder.name) for folder in folders):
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
