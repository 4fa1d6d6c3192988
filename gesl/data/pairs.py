"""Pairs of strings or trees that a user has judged alike or not."""

import re
from dataclasses import dataclass, replace
from typing import Any

from gesl.data.dataset import Records
from gesl.data.files import file_grid
from gesl.data.grids import Grid
from gesl.data.names import plain
from gesl.data.read import asked_layout, name_of
from gesl.data.sources import collect
from gesl.data.tables import Table
from gesl.data.values import kind_and_format
from gesl.edit.items import Item
from gesl.errors import InputError, check_choice, counted, listed, located, quoted
from gesl.kinds import to_item
from gesl.kinds.reading import Reading

_ANSWERS = {
    **dict.fromkeys(("yes", "y", "true", "t", "1", "+1", "1.0", "same", "alike", "oui", "vrai", "ja", "wahr"), True),
    **dict.fromkeys(("no", "n", "false", "f", "0", "-1", "0.0", "different", "unlike", "non", "faux", "nein"), False),
    "falsch": False,
}
_SAME_NAMES = ("same", "is_same", "alike", "match", "similar", "duplicate", "is_duplicate", "label")
_SIDE_NAME = re.compile(
    r"left|right|source|target|wrong|correct(ion)?|typo|misspelling|(text|string|word|name|tree|item)[ _]?[12ab]"
)


@dataclass(frozen=True, repr=False)
class Pairs:
    """`same` is None if the file does not say, and so gives only pairs that are alike."""

    left: list[Item]
    right: list[Item]
    same: list[bool] | None
    reading: Reading
    notices: list[str]
    name: str

    def __len__(self) -> int:
        return len(self.left)

    def __repr__(self) -> str:
        return f"<Pairs {self.name!r}: {len(self):,} pairs of {self.reading.kind}>"


def read_pairs(
    source: Any,
    *,
    kind: str | None = None,
    tokens: bool | None = None,
    fold_case: bool | None = None,
    encoding: str | None = None,
    separator: str | None = None,
    header: bool | None = None,
    sheet: str | None = None,
    tree_format: str | None = None,
) -> Pairs:
    """Read one table with the columns left, right and perhaps same, or with just those in that order."""
    if kind is not None:
        check_choice("The kind of a pair's items", kind, ("strings", "trees"))
    asked = asked_layout(encoding=encoding, separator=separator, header=header, sheet=sheet, tree_format=tree_format)
    sources, name = collect(source), name_of(source)
    with located(name):
        if len(sources) != 1:
            raise InputError(f"There are {len(sources)} files. Give the pairs in one table.")
        table = _pair_table(file_grid(sources[0], asked), header)
        left, right, same = _pair_columns(table)
        answers = [answer.casefold() for answer in table.labels(same) or ()]
    values = table.cells(left) + table.cells(right)
    kind, tree_format = kind_and_format(Records(values), kind or ("trees" if tree_format else None), tree_format)
    tokens = kind == "strings" and (bool(tokens) or any(isinstance(value, list) for value in values))
    reading = Reading(kind=kind, tokens=tokens, fold_case=bool(fold_case))
    pairs, unjudged, lone = Pairs([], [], [], reading, table.notices, name), [], []
    for row, number, answer in zip(table.rows, table.numbers, answers or ["yes"] * len(table.rows), strict=True):
        if not answer:
            unjudged.append(number)
            continue
        with located(f"{name}, {table.grid.unit} {number}"):
            if answer not in _ANSWERS:
                raise InputError(f"{quoted(answer)} does not say whether the two are alike. Write yes or no.")
            pairs.left.append(to_item(row[left], reading, tree_format))
            pairs.right.append(to_item(row[right], reading, tree_format))
        lone += [number] * ("" in (row[left], row[right]))
    for remark, numbers in (("Left out {} with no answer", unjudged), ("Kept {} with an empty side", lone)):
        if numbers:
            pairs.notices.append(
                f"{remark.format(counted(len(numbers), 'pair'))}: {table.grid.unit} {listed(numbers)}."
            )
    return replace(pairs, same=[_ANSWERS[answer] for answer in answers if answer] if answers else None)


def _pair_table(grid: Grid, header: bool | None) -> Table:
    """Pairs have no classes by which to tell a header, so it must show in its words."""
    if header is not None or any({"left", "right"} <= {*map(plain, row)} for row in grid.rows[:30]):
        return Table(grid, header, ("left", "right"))
    table = Table(grid, False)
    first = [plain(cell) for cell in table.rows[0]]
    asks = len(first) > 2 and first[-1] not in {*_ANSWERS, ""} and plain(table.rows[-1][-1]) in _ANSWERS
    if grid.named or asks or sum(bool(_SIDE_NAME.fullmatch(name)) for name in first) > 1:
        return Table(grid, True)
    table.notices.append(f"Read {grid.unit} {table.numbers[0]} as a pair, not as column names.")
    return table


def _pair_columns(table: Table) -> tuple[int, int, int | None]:
    used = [at for at, column in enumerate(table.columns) if column.filled or table.written_names[at]]
    used = table.candidates() if len(used) > 3 or table.has_header else used
    left, right, same = (table.named(names, used) for names in (["left"], ["right"], _SAME_NAMES))
    others = [at for at in used if at not in (left, right, same)]
    if left is None or right is None:
        sides = [at for at in used if at != same]
        if len(sides) not in ((2, 3) if same is None else (2,)):
            raise InputError(
                f"The table has {counted(len(used), 'column')}. Give the columns left, right and, if you like, same."
            )
        if len(sides) == 3:
            same = max(sides, key=lambda at: (sum(plain(row[at]) in _ANSWERS for row in table.rows), at))
        left, right = (at for at in sides if at != same)
    elif others:
        table.notices.append(f"These columns were not read: {listed(quoted(table.names[at]) for at in others)}.")
    return left, right, same if any(table.labels(same) or ()) else None
