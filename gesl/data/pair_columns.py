"""Which columns of a table hold a pair and its answer, and whether a table is one of pairs at all."""

import re
from collections.abc import Sequence
from difflib import SequenceMatcher
from itertools import combinations
from statistics import fmean
from typing import NamedTuple

from gesl.data.files import table_grid
from gesl.data.formats.base import File
from gesl.data.grids import Row
from gesl.data.headers import sampled
from gesl.data.names import LABEL_NAMES, NO_COLUMN, column_number, column_numbers, folded
from gesl.data.tables import Table
from gesl.errors import InputError, counted, listed, quoted

_YES = "yes,y,true,t,1,+1,1.0,same,alike,similar,match,duplicate,oui,vrai,ja,wahr"
_NO = (
    "no,n,false,f,0,-1,0.0,-1.0,different,unlike,dissimilar,distinct,mismatch,no match,no_match,non-match,non_match,"
    "nonmatch,not duplicate,non,faux,nein,falsch"
)
ANSWERS = dict.fromkeys(_YES.split(","), True) | dict.fromkeys(_NO.split(","), False)
_SAME_NAMES = ("same", "is_same", "alike", "match", "is_match", "similar", "duplicate", "is_duplicate")
_SIDE_NAME = re.compile(
    r"left|right|source|target|wrong|correct(ion)?|typo|misspelling|(text|string|word|name|tree|item)[ _]?[12ab]"
)
# What tells apart the names of two columns of one sort, as in question1 or left_title.
_SIDE_MARK = re.compile(r"[ _.]?[12]$|[ _.]([ablrxy]|left|right)$|^([ablr]|left|right|ltable|rtable)[ _.]")
_JUDGED_ROWS, _JUDGED_LETTERS = 200, 100
# By how much the sides of alike rows must resemble each other more.
_ABOVE_STRANGERS, _ABOVE_UNLIKE = 0.2, 0.05


class PairColumns(NamedTuple):
    left: int
    right: int
    same: int | None


def _are_twins(first: str, second: str) -> bool:
    stems = {_SIDE_MARK.sub("", name) for name in (first, second)}
    return len(stems) == 1 and first != second and stems.isdisjoint({"", first, second})


def _has_twins(row: Row) -> bool:
    return any(_are_twins(*two) for two in combinations([folded(cell)[:_JUDGED_LETTERS] for cell in row[:50]], 2))


def _answer(cell: object) -> bool | None:
    return cell if isinstance(cell, bool) else ANSWERS.get(folded(cell))


def _answer_share(rows: list[Row], column: int) -> float:
    """Of the filled cells."""
    return fmean([_answer(row[column]) is not None for row in sampled(rows, 2_000) if row[column] != ""] or [0])


def pair_table(file: File, asked_names: Sequence[str] = ()) -> Table:
    """Pairs have no classes by which to tell a header, so it must show in its words."""
    grid, header = table_grid(file), file.asked.header
    for names in ({"left", "right"}, {folded(name) for name in asked_names if not name[:1].isdigit()}):
        if names and any(names <= {*map(folded, row)} for row in grid.rows[:30]):
            return Table(file, grid, header is not False, names)
    if header is not None:
        return Table(file, grid, header)
    table = Table(File(file.source, file.asked), grid, False)  # a trial, whose notices are not wanted
    first, rest = table.rows[0], table.rows[1:]
    asks = len(first) > 2 and any(
        cell != "" and _answer(cell) is None and _answer_share(rest, at) > 0.9 for at, cell in enumerate(first)
    )
    header = grid.named or asks or sum(bool(_SIDE_NAME.fullmatch(folded(cell))) for cell in first) > 1
    if not header:
        header = bool(rest) and _has_twins(first) and not any(map(_has_twins, rest[:30]))
        read_as = "column names, not as a pair" if header else "a pair, not as column names"
        file.note("assumed", f"Read {grid.unit} {table.numbers[0]} as {read_as}.")
    return Table(file, grid, header)


def find_pair_columns(table: Table, sides: Sequence[str] = (), answers: str | None = None) -> PairColumns:
    """Those asked for; else by their names, and else by what they hold."""
    used = [at for at, column in enumerate(table.columns) if column.filled or table.written_names[at]]
    used = table.candidates() if len(used) > 3 or (table.has_header and len(used) > 2) else used
    chosen = column_numbers(sides, table.names) if sides else _named_sides(table, used)
    others = [at for at in used if at not in chosen]
    if answers is None:
        same = _answer_column(table, others, spare=len(others) - (0 if chosen else 2), is_named=bool(chosen))
    else:
        same = None if folded(answers) == NO_COLUMN else column_number(answers, table.names)
    chosen = chosen or _likely_sides(table, [at for at in others if at != same])
    if len(chosen) != 2 or same in chosen:
        raise InputError(
            f"A pair takes two columns, apart from its answer. The table has {counted(len(table.names), 'column')}: "
            f"{listed(map(quoted, table.names))}. Name two of them left and right, or choose them (--item-column A,B)."
        )
    unread = [quoted(table.names[at]) for at in used if at not in (*chosen, same)]
    table.file.note_each("left_out", "These columns were not read:", unread)
    return PairColumns(chosen[0], chosen[1], same if any(table.labels(same) or ()) else None)


def _named_sides(table: Table, used: list[int]) -> list[int]:
    found = [at for name in ("left", "right") if (at := table.named([name], used)) is not None]
    return found if len(found) == 2 else []


def _answer_column(table: Table, others: list[int], spare: int, is_named: bool) -> int | None:
    """`spare` is how many columns there are beyond the two sides."""
    if spare < 1:
        return None
    if (named := table.named([*_SAME_NAMES, "label"], others)) is not None:
        return named
    shares = {at: _answer_share(table.rows, at) for at in others}
    if spare == 1 and not is_named:
        return max(others, key=lambda at: (shares[at], at))
    if len(found := [at for at in others if shares[at] > 0.9]) > 1:
        names = listed(quoted(table.names[at]) for at in found)
        raise InputError(f"Any of {names} might say which pairs are alike. Choose one (--label-column).")
    return next(iter(found), None)


def _likely_sides(table: Table, columns: list[int]) -> list[int]:
    if len(columns) <= 2:
        return columns
    texts = [at for at in columns if not table.columns[at].numeric]
    twins = [two for two in combinations(texts, 2) if _are_twins(*(folded(table.written_names[at]) for at in two))]
    return list(twins[0]) if len(twins) == 1 else texts


def _shared(first: object, second: object) -> float:
    """The share of their letters that two cells have in common, with their words as written or else sorted."""
    texts = [str(cell)[:_JUDGED_LETTERS].casefold() for cell in (first, second)]
    by_word = [" ".join(sorted(text.split())) for text in texts]
    return max(SequenceMatcher(None, a, b).ratio() for a, b in (texts, by_word))


def _resemblance(left: Row, right: Row) -> float:
    return fmean([*map(_shared, left, right)] or [0])


def holds_pairs(table: Table, columns: PairColumns) -> bool:
    """Two columns and a yes or no may as well be a labelled item of two parts. So names or resemblance must show it."""
    left, right, same = columns
    if any(table.columns[at].numeric and not table.columns[at].codes for at in (left, right)):
        return False
    if same is not None and _answer_share(table.rows, same) < 1:
        return False
    if [folded(table.written_names[at]) for at in (left, right)] == ["left", "right"]:
        return True
    alike, unlike = (
        sampled([row for row in table.rows if (same is None or _answer(row[same])) is wanted], _JUDGED_ROWS)
        for wanted in (True, False)
    )
    firsts, seconds = [row[left] for row in alike], [row[right] for row in alike]
    own, half = _resemblance(firsts, seconds), len(alike) // 2
    if own < _resemblance(firsts, seconds[half:] + seconds[:half]) + _ABOVE_STRANGERS:
        return False
    if same is None:
        return len(table.names) == 2 and not any(column.has_classes for column in table.columns)
    of_unlike = _resemblance([row[left] for row in unlike], [row[right] for row in unlike])
    return folded(table.written_names[same]) not in LABEL_NAMES or own > of_unlike + _ABOVE_UNLIKE
