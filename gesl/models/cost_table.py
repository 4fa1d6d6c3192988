"""Cost matrices as labelled tables, which survive a visit to a spreadsheet.

A row is the symbol before, and a column the symbol after. `(gap)` names the gap, and the one number in the row
`(other)` is the cost of blank cells and of unlisted symbols. A symbol that a spreadsheet might take for a formula, a
number or a date stands in square brackets.
"""

import math
import os
import re
import unicodedata
from pathlib import Path
from typing import Any

import numpy as np

from gesl.data.dataset import Layout
from gesl.data.files import file_grid
from gesl.data.grids import Grid
from gesl.data.sources import Source, collect
from gesl.data.write import write_table
from gesl.edit.alphabet import MAX_SYMBOLS
from gesl.errors import InputError, located, quoted
from gesl.models.fixed import FixedCosts, priced_part

GAP, OTHER = "(gap)", "(other)"

_CORNER = "from / to"
_SAFE = re.compile(r"(?i)(?!true$|false$)[^\W\d_]+|[0-9]")
_ESCAPE = re.compile(r"\\u\{([0-9a-f]{1,5}|10[0-9a-f]{4})\}")


def cost_table(model: Any) -> tuple[list[str], list[list[Any]]]:
    """The columns and rows for a trained model's costs. Cells that were not learned are blank."""
    similarity = priced_part(model)
    names = [GAP, *map(_name_of, similarity.alphabet_)]
    cells = similarity.costs_.astype(object)
    cells[~similarity.learned_ & ~np.eye(len(names), dtype=bool)] = None
    rows = [[name, *row] for name, row in zip(names, cells.tolist(), strict=True)]
    return [_CORNER, *names], [*rows, [OTHER, similarity.unseen_cost_, *[None] * (len(names) - 1)]]


def save_costs(model: Any, path: str | os.PathLike[str]) -> None:
    """Write a trained model's cost matrix as .csv, .tsv, .xlsx or .jsonl."""
    write_table(Path(path), *cost_table(model))


def read_costs(source: Any, **settings: Any) -> FixedCosts:
    """A table of costs, from a path or an open file, as a similarity. `settings` go to `FixedCosts`."""
    sources = collect(source)
    if len(sources) != 1:
        raise InputError(f"A cost matrix is one table, and {len(sources)} files were found. Give one.")
    with located(sources[0].name):
        costs, alphabet, other = _matrix(_grid(sources[0]))
    return FixedCosts(costs, alphabet, unseen_cost=other).set_params(**settings)


def _name_of(symbol: str) -> str:
    normal = unicodedata.is_normalized("NFC", symbol)
    if normal and _SAFE.fullmatch(symbol):
        return symbol
    kept = (c if c.isprintable() and c != "\\" and (normal or c.isascii()) else f"\\u{{{ord(c):x}}}" for c in symbol)
    return f"[{''.join(kept)}]"


def _symbol_of(name: str) -> str | None:
    if name.startswith("[") and name.endswith("]"):
        return _ESCAPE.sub(lambda found: chr(int(found[1], 16)), name[1:-1])
    return None if name.lower() == GAP else name


def _grid(source: Source) -> Grid:
    # Decimal commas and symbols can outnumber the separators, but only a separator stands beside the gap's name.
    beside = re.search(rb'(?i)([\t;,|]) *"?\(gap\)', source.content.replace(b"\0", b""))
    return file_grid(source, Layout(separator=beside[1].decode() if beside else None))


def _cost(cell: str, place: str, decimal_comma: bool) -> float:
    try:
        cost = float(cell.replace(",", ".") if decimal_comma else cell)
    except ValueError:
        cost = math.nan
    if not 0 <= cost < math.inf:
        raise InputError(f"{place} holds {quoted(cell)}. Give a cost of at least 0, such as 0.25.")
    return cost


def _matrix(grid: Grid) -> tuple[np.ndarray, list[str], float | None]:
    rows = [(number, [str(cell) for cell in row]) for number, row in zip(grid.numbers, grid.rows, strict=True)]
    start = next((at for at, (_, row) in enumerate(rows) if GAP in map(str.lower, row[1:])), len(rows))
    body = rows[start + 1 :]
    if GAP not in (row[0].lower() for _, row in body):
        raise InputError(f"No row and column are named {GAP}. Name those for inserting and deleting so.")
    header, unit = rows[start][1], grid.unit.capitalize()
    decimal_comma = not any("." in cell for _, row in body for cell in row[1:])
    others = [(number, row) for number, row in body if row[0].lower() == OTHER]
    given = {_cost(cell, f"{unit} {n}", decimal_comma) for n, row in others for cell in row[1:] if cell}
    if len(given) > 1:
        raise InputError(f"The row {OTHER} holds several costs. Keep one.")
    other, body = next(iter(given), None), [(number, row) for number, row in body if row[0].lower() != OTHER]

    sources, targets = [row[0] for _, row in body if row[0]], list(filter(None, header[1:]))
    for side, names in (("row", sources), ("column", targets)):
        if len(symbols := list(map(_symbol_of, names))) > MAX_SYMBOLS + 1:
            raise InputError(f"There are over {MAX_SYMBOLS:,} symbols, which is the limit. Leave out rare ones.")
        if repeats := [name for at, name in enumerate(names) if symbols[at] in symbols[:at]]:
            raise InputError(f"Two {side}s are named {quoted(repeats[0])}. Mend one; if accents were lost, use UTF-8.")
    alphabet = sorted({symbol for symbol in map(_symbol_of, sources + targets) if symbol is not None})
    if not alphabet:
        raise InputError("The table names no symbol. Add a row and a column for each.")
    axis = [None, *alphabet]
    index = {symbol: place for place, symbol in enumerate(axis)}
    columns = {at: index[_symbol_of(name)] for at, name in enumerate(header) if at and name}

    costs = np.where(np.eye(len(axis)), 0, math.nan if other is None else other)
    for number, row in body:
        for at in (at for at, cell in enumerate(row) if at and cell):
            if not row[0] or at not in columns:
                raise InputError(f"{unit} {number} has a cost without a symbol. Name each; a space is written [ ].")
            place = f"{unit} {number}, under {quoted(header[at])},"
            costs[index[_symbol_of(row[0])], columns[at]] = _cost(row[at], place, decimal_comma)
    if len(blank := np.argwhere(np.isnan(costs))):
        source, target = (GAP if axis[place] is None else quoted(axis[place]) for place in blank[0])
        raise InputError(f"{source} to {target} has no cost. Fill it in, or add a row {OTHER} with one for blanks.")
    return costs, alphabet, other
