"""Pairs of strings or trees that a user has judged alike or not."""

import re
from dataclasses import dataclass

from gesl.data.assembly import kind_and_notation
from gesl.data.files import table_grid
from gesl.data.formats.base import File, Records
from gesl.data.names import folded
from gesl.data.read import asked_layout
from gesl.data.sources import collect, name_of
from gesl.data.tables import Table
from gesl.edit.items import Item
from gesl.errors import InputError, Notice, check_choice, counted, located, quoted
from gesl.kinds import kind_named, to_item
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
) -> Pairs:
    """Read pairs of strings or trees that were judged alike or not.

    Parameters
    ----------
    source : path or open file
        One table with the columns left, right and perhaps same, or with just those in that order.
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
    sources, name = collect(source), name_of(source)
    with located(name):
        if len(sources) != 1:
            raise InputError(f"There are {len(sources)} files. Give the pairs in one table.")
        file = File(sources[0], asked, Reading(kind=kind, tokens=bool(tokens), fold_case=bool(fold_case)))
        table = _pair_table(file)
        left, right, same = _pair_columns(table)
        answers = [answer.casefold() for answer in table.labels(same) or ["yes"] * len(table.rows)]
    values = table.cells(left) + table.cells(right)
    kind, notation = kind_and_notation(Records(file, values))
    tokens = "tokens" in kind_named(kind).options and (bool(tokens) or any(isinstance(one, list) for one in values))
    reading = Reading(kind=kind, tokens=tokens, fold_case=bool(fold_case), newick_rules=notation is not None)
    alike = None if same is None else [_ANSWERS.get(answer, False) for answer in answers if answer]
    pairs, unjudged, lone = Pairs([], [], alike, reading, file.notices, name), [], []
    for row, number, answer in zip(table.rows, table.numbers, answers, strict=True):
        if not answer:
            unjudged.append(number)
            continue
        with located(f"{name}, {table.unit} {number}"):
            if answer not in _ANSWERS:
                raise InputError(f"{quoted(answer)} does not say whether the two are alike. Write yes or no.")
            pairs.left.append(to_item(row[left], reading, notation))
            pairs.right.append(to_item(row[right], reading, notation))
        if "" in (row[left], row[right]):
            lone.append(number)
    file.note_each("left_out", f"Left out {counted(len(unjudged), 'pair')} with no answer: {table.unit}", unjudged)
    file.note_each("assumed", f"Kept {counted(len(lone), 'pair')} with an empty side: {table.unit}", lone)
    return pairs


def _pair_table(file: File) -> Table:
    """Pairs have no classes by which to tell a header, so it must show in its words."""
    grid, header = table_grid(file), file.asked.header
    if header is not None or any({"left", "right"} <= {*map(folded, row)} for row in grid.rows[:30]):
        return Table(file, grid, header, ("left", "right"))
    table = Table(File(file.source, file.asked), grid, False)  # a trial, whose notices are not wanted
    first = [folded(cell) for cell in table.rows[0]]
    asks = len(first) > 2 and first[-1] not in {*_ANSWERS, ""} and folded(table.rows[-1][-1]) in _ANSWERS
    header = grid.named or asks or sum(bool(_SIDE_NAME.fullmatch(name)) for name in first) > 1
    if not header:
        file.note("assumed", f"Read {grid.unit} {table.numbers[0]} as a pair, not as column names.")
    return Table(file, grid, header)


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
            same = max(sides, key=lambda at: (sum(folded(row[at]) in _ANSWERS for row in table.rows), at))
        left, right = (at for at in sides if at != same)
    else:
        table.file.note_each("left_out", "These columns were not read:", [quoted(table.names[at]) for at in others])
    return left, right, same if any(table.labels(same) or ()) else None
