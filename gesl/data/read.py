"""`read`: any files to one `Dataset`."""

import re
from collections.abc import Sequence
from dataclasses import asdict, replace
from typing import Any

from gesl import limits
from gesl.data.assembly import assemble
from gesl.data.dataset import Dataset, Layout
from gesl.data.files import PICTURES, file_records
from gesl.data.formats.base import File, Records
from gesl.data.grids import SEPARATORS
from gesl.data.labelling import label_by_names, with_idx_labels
from gesl.data.labels import check_groups, regrouped
from gesl.data.sources import collect, name_of
from gesl.errors import InputError, Notice, check_choice, counted, listed, located, quoted
from gesl.kinds.notations import PARSERS
from gesl.kinds.numbers import DECIMALS
from gesl.kinds.reading import Reading
from gesl.work import report

_ABOUT_THE_DATA = re.compile(r"(?i)readme|licen[cs]e|copying")


def read(
    source: object,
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
    """Read any files as one data set. The result's `layout` and `notices` say what was decided.

    Parameters
    ----------
    source : path, folder, open file, "demo:NAME", or a list of files
    reading : Reading, optional
        The rules to start from, such as a model's `reading_`.
    labels : bool
        If False, labels are ignored, and no row is left out for the lack of one.
    kind, tokens, fold_case, merge_labels, groups, threshold, polarity, size, missing : optional
        Each replaces that rule of the `reading`.
    encoding, separator, header, sheet, decimal, tree_format : optional
        How the file is written. Whatever is left at None is worked out.
    item_column, label_column, features : optional
        Columns, by name or by number from 1.

    Examples
    --------
    >>> import io
    >>> data = gesl.read(io.StringIO("word,language\\nnight,english\\nnuit,french"))
    >>> data.items, data.labels
    (['night', 'nuit'], ['english', 'french'])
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

    files, notices = _data_files([File(one, asked, reading) for one in collect(source)], name)
    contents = _read_each(files)
    with located(name):
        contents = with_idx_labels(contents)
        limits.check_item_count(sum(len(records.values) for records in contents))
    if labels:
        notices += label_by_names(contents)
    data = assemble(contents, name, labels, notices)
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


def _data_files(files: list[File], name: str) -> tuple[list[File], list[Notice]]:
    if not files:
        raise InputError(f"{name or 'data'}: there are no files to read. Give some that hold items.")
    if 2 * sum(map(PICTURES.fits, files)) > len(files):
        others = [file for file in files if not PICTURES.fits(file)]
    else:
        others = [file for file in files if _ABOUT_THE_DATA.match(file.source.path.name)]
    if len(others) in (0, len(files)):
        return files, []
    names = listed(file.source.path.name for file in others)
    notice = Notice("left_out", f"Left out {counted(len(others), 'file')} with no data: {names}.")
    return [file for file in files if file not in others], [notice]


def _read_each(files: list[File]) -> list[Records]:
    contents: list[Records] = []
    held = 0
    for file in files:
        report("Reading files", len(contents) / len(files))
        with located(file.source.name):
            contents.append(records := file_records(file))
            if file.layout.format == PICTURES.name:  # small files may unpack to large pictures
                limits.check_unpacked_size(held := held + records.values[0].nbytes)
    return contents
