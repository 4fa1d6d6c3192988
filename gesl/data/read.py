"""`read`: any files to one `Dataset`."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from typing import Any

from gesl.data.assembly import assemble
from gesl.data.dataset import Dataset, Layout
from gesl.data.families import grouped
from gesl.data.faults import TableError
from gesl.data.formats.base import File
from gesl.data.gathering import gather
from gesl.data.grids import SEPARATORS
from gesl.data.labels import check_groups, regrouped
from gesl.data.sources import collect, name_of
from gesl.errors import InputError, check_choice, located, quoted
from gesl.kinds.notations import PARSERS
from gesl.kinds.numbers import DECIMALS
from gesl.kinds.reading import Reading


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
    item_column: str | int | Sequence[str | int] | None = None,
    label_column: str | int | None = None,
    tree_format: str | None = None,
    quotes: bool | None = None,
    root_label: bool | None = None,
    newick_rules: bool | None = None,
    group_by: str | None = None,
    strict: bool = True,
) -> Dataset:
    """Read any files as one data set. The result's `layout` and `notices` say what was decided.

    Parameters
    ----------
    source : path, folder, open file, "demo:NAME", DataFrame, or a list of files
    reading : Reading, optional
        The rules to start from, such as a model's `reading_`.
    labels : bool
        If False, labels are ignored, and no row is left out for the lack of one.
    kind, tokens, fold_case, merge_labels, groups, threshold, polarity, size, missing : optional
        Each replaces that rule of the `reading`.
    root_label, newick_rules : bool, optional
        The same, for trees.
    encoding, separator, quotes, header, sheet, decimal, tree_format : optional
        How the file is written. Whatever is left at None is worked out.
    item_column, label_column, features : optional
        Columns, by name or by number from 1. Several, such as "2-61", are features or one-hot labels. The label
        column may be "none", and for sequences "title" or "file". A list of item columns makes one item of them.
    group_by : str, optional
        A column, such as a donor's, whose groups every split keeps whole. "similar" groups near-copies, and
        "similar:2" those within 2 edits.
    strict : bool
        If False, a row that cannot be read is left out with a notice, where it would else be refused.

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
        label_column=label_column, features=features, decimal=decimal, tree_format=tree_format, quotes=quotes,
    )  # fmt: skip
    if asked.features and not kind and not (reading and reading.columns):
        kind = "vectors"
    given = {
        "kind": kind, "tokens": tokens, "fold_case": fold_case, "merge_labels": merge_labels, "threshold": threshold,
        "polarity": polarity, "size": size, "missing": missing, "root_label": root_label, "newick_rules": newick_rules,
        "group_by": group_by,
    }  # fmt: skip
    changes: dict[str, Any] = {name: value for name, value in given.items() if value is not None}
    if reading is None or reading.kind is None:  # a model that was trained without the rules goes on without them
        changes.setdefault("newick_rules", True)
    reading = replace(reading or Reading(), **changes)
    if asked.features or (reading.features and reading.kind != "vectors"):
        reading = replace(reading, features=(), columns=())
    if asked.features or asked.item_column or len(asked.joined) not in (0, len(reading.joined)):
        reading = replace(reading, joined=(), categories=())
    name = name_of(source)
    if isinstance(source, str) and source.startswith("demo:"):
        from gesl.data.demos import demo_named

        demo = demo_named(source.removeprefix("demo:"))
        source, reading = demo.source(), replace(reading, groups=reading.groups or demo.groups)

    data = _dataset([File(one, asked, reading, labels, not strict) for one in collect(source, encoding)], name)
    data.options.update({option: value for option, value in asdict(asked).items() if value not in (None, ())})
    if asked.joined:
        data.options["item_column"] = list(data.options.pop("joined"))
    with located(name):
        data = regrouped(grouped(data, is_asked=group_by is not None), reading.groups)
        if groups:
            check_groups(groups, data.labels or [])
        return regrouped(data, groups or {})


def _dataset(files: list[File], name: str) -> Dataset:
    try:
        contents, notices = gather(files, name)
        return assemble(contents, name, notices)
    except InputError as error:
        tables = [file.layout for file in files if file.layout.rows]
        if not tables:
            raise
        refusal = TableError(str(error))
        refusal.layout = tables[-1]
        raise refusal from None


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
    if isinstance(several := others.get("item_column"), list | tuple):
        parts = tuple(dict.fromkeys(map(str, several)))
        others |= {"item_column": None, "joined": parts} if len(parts) > 1 else {"item_column": next(iter(parts), None)}
    others |= {name: str(others[name]) for name in ("item_column", "label_column") if others.get(name) is not None}
    names = () if features is None else [features] if isinstance(features, str | int) else features
    return Layout(separator=separator, features=tuple(map(str, names)), **others)
