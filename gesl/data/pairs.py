"""Pairs of strings or trees that a user has judged alike or not."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

from gesl.data.assembly import kind_and_notation
from gesl.data.dataset import Layout
from gesl.data.files import FORMATS
from gesl.data.formats.base import File, Records
from gesl.data.names import COLUMN_RUNS
from gesl.data.pair_columns import ANSWERS, find_pair_columns, holds_pairs, pair_table
from gesl.data.read import asked_layout
from gesl.data.sources import collect, name_of
from gesl.edit.items import Item
from gesl.errors import InputError, Notice, check_choice, counted, located, quoted
from gesl.kinds import kind_named, to_item
from gesl.kinds.reading import Reading

_TABLES = ("table", "DataFrame", "workbook", "Parquet", "JSON")


@dataclass(frozen=True, repr=False)
class Pairs:
    """`same` is None if the file does not say, and so gives only pairs that are alike."""

    left: list[Item]
    right: list[Item]
    same: list[bool] | None
    reading: Reading
    notices: list[Notice]
    name: str

    def __len__(self) -> int:
        return len(self.left)

    def __repr__(self) -> str:
        return f"<Pairs {self.name!r}: {len(self):,} pairs of {self.reading.kind}>"


def read_pairs(
    source: object,
    *,
    kind: str | None = None,
    tokens: bool | None = None,
    fold_case: bool | None = None,
    encoding: str | None = None,
    separator: str | None = None,
    header: bool | None = None,
    sheet: str | None = None,
    tree_format: str | None = None,
    quotes: bool | None = None,
    item_column: str | Sequence[str | int] | None = None,
    label_column: str | int | None = None,
) -> Pairs:
    """Read pairs of strings or trees that were judged alike or not.

    Parameters
    ----------
    source : path, open file or DataFrame
        One table, with two columns of items and perhaps one that says yes or no. They may have any names.
    item_column, label_column : optional
        The two columns of items and that of the answers, by name or by number from 1, if they cannot be worked out.
    kind, tokens, fold_case, encoding, separator, header, sheet, tree_format, quotes : optional
        As for `read`.

    Examples
    --------
    >>> import io
    >>> pairs = gesl.read_pairs(io.StringIO("left,right,same\\nteh,the,yes\\ncat,dog,no"))
    >>> pairs.left, pairs.same
    (['teh', 'cat'], [True, False])
    """
    if kind is not None:
        check_choice("The kind of a pair's items", kind, ("strings", "trees"))
    asked = asked_layout(
        encoding=encoding, separator=separator, header=header, sheet=sheet, tree_format=tree_format, quotes=quotes
    )
    name, sides, same_name = name_of(source), _sides(item_column), None if label_column is None else str(label_column)
    file = _one_file(source, asked, Reading(kind=kind, tokens=bool(tokens), fold_case=bool(fold_case)))
    with located(name):
        table = pair_table(file, sides)
        left, right, same = find_pair_columns(table, sides, same_name)
        answers = [answer.casefold() for answer in table.labels(same) or ["yes"] * len(table.rows)]
    values = table.cells(left) + table.cells(right)
    kind, notation = kind_and_notation(Records(file, values))
    tokens = "tokens" in kind_named(kind).options and (bool(tokens) or any(isinstance(one, list) for one in values))
    reading = Reading(kind=kind, tokens=tokens, fold_case=bool(fold_case), newick_rules=notation is not None)
    alike = None if same is None else [ANSWERS.get(answer, False) for answer in answers if answer]
    pairs, unjudged, lone = Pairs([], [], alike, reading, file.notices, name), [], []
    for row, number, answer in zip(table.rows, table.numbers, answers, strict=True):
        if not answer:
            unjudged.append(number)
            continue
        with located(f"{name}, {table.unit} {number}"):
            if answer not in ANSWERS:
                raise InputError(f"{quoted(answer)} does not say whether the two are alike. Write yes or no.")
            pairs.left.append(to_item(row[left], reading, notation))
            pairs.right.append(to_item(row[right], reading, notation))
        if "" in (row[left], row[right]):
            lone.append(number)
    file.note_each("left_out", f"Left out {counted(len(unjudged), 'pair')} with no answer: {table.unit}", unjudged)
    file.note_each("assumed", f"Kept {counted(len(lone), 'pair')} with an empty side: {table.unit}", lone)
    return pairs


def _one_file(source: object, asked: Layout, reading: Reading) -> File:
    if len(sources := collect(source)) != 1:
        raise InputError(f"{name_of(source)}: There are {len(sources)} files. Give the pairs in one table.")
    return File(sources[0], asked, reading)


def _sides(asked: str | Sequence[str | int] | None) -> list[str]:
    """Two columns may also come as one text, "A,B"."""
    names = [] if asked is None else [str(asked)] if isinstance(asked, str | int) else [*map(str, asked)]
    return names[0].split(",") if len(names) == 1 and not COLUMN_RUNS.fullmatch(names[0]) else names


def pair_column_names(source: object, header: bool | None = None) -> list[str]:
    """Those that a user may choose from."""
    file = _one_file(source, Layout(header=header), Reading())
    with located(name_of(source)):
        return pair_table(file).names


def is_pair_file(source: object, asked: Layout | None = None) -> bool:
    """Whether a file that was given as a data set is plainly one of pairs."""
    with suppress(InputError):
        file = _one_file(source, asked or Layout(), Reading())
        if next(one.name for one in FORMATS if one.fits(file)) in _TABLES:
            return holds_pairs(table := pair_table(file), find_pair_columns(table))
    return False
