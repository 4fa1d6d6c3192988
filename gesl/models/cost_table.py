"""Cost matrices as labelled tables, which survive a visit to a spreadsheet.

A row is the symbol before, and a column the symbol after. `(gap)` names the gap, and the one number in the row
`(other)` is the cost of blank cells and of unlisted symbols. A symbol that a spreadsheet might take for a formula, a
number or a date stands in square brackets.
"""

import os
import re
import unicodedata
from pathlib import Path

import numpy as np

from gesl.data.dataset import Layout
from gesl.data.files import file_grid
from gesl.data.grids import Grid
from gesl.data.sources import Source, collect
from gesl.data.write import write_table
from gesl.edit.alphabet import MAX_SYMBOLS
from gesl.errors import InputError, located, quoted
from gesl.kinds.json_values import as_text
from gesl.kinds.numbers import number_columns
from gesl.models.fixed import FixedCosts, costs_of

GAP, OTHER = "(gap)", "(other)"

_CORNER = "from / to"
_SPARE_LINES = 10
_SAFE = re.compile(r"(?i)(?!true$|false$)[^\W\d_]+|[0-9]")
_ESCAPE = re.compile(r"\\u\{([0-9a-f]{1,5}|10[0-9a-f]{4})\}")


def cost_table(model: object) -> tuple[list[str], list[list[str | float | None]]]:
    """The columns and rows for a trained model's costs. Cells that were not learned are blank."""
    similarity = costs_of(model)
    names = [GAP, *map(_name_of, similarity.alphabet_)]
    cells = similarity.costs_.astype(object)
    cells[~similarity.learned_ & ~np.eye(len(names), dtype=bool)] = None
    rows = [[name, *row] for name, row in zip(names, cells.tolist(), strict=True)]
    return [_CORNER, *names], [*rows, [OTHER, similarity.unseen_cost_, *[None] * (len(names) - 1)]]


def save_costs(model: object, path: str | os.PathLike[str]) -> None:
    """Write a trained model's cost matrix as .csv, .tsv, .xlsx or .jsonl.

    Examples
    --------
    >>> gesl.save_costs(gesl.GESL().fit(words.items, words.labels), "costs.csv")
    >>> open("costs.csv", encoding="utf-8-sig").read(19)
    'from / to,(gap),a,b'
    """
    write_table(Path(path), *cost_table(model))


def read_costs(source: object, **settings: object) -> FixedCosts:
    """A table of costs, from a path or an open file, as a similarity. `settings` go to `FixedCosts`.

    Examples
    --------
    >>> gesl.save_costs(gesl.GESL().fit(words.items, words.labels), "costs.csv")
    >>> gesl.read_costs("costs.csv").alphabet[:3]
    ['a', 'b', 'c']
    """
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
    shown = (c if c.isprintable() and c != "\\" and (normal or c.isascii()) else f"\\u{{{ord(c):x}}}" for c in symbol)
    return f"[{''.join(shown)}]"


def _symbol_of(name: str) -> str | None:
    if name.startswith("[") and name.endswith("]"):
        return _ESCAPE.sub(lambda found: chr(int(found[1], 16)), name[1:-1])
    return None if name.lower() == GAP else name


def _grid(source: Source) -> Grid:
    # Decimal commas and symbols can outnumber the separators, but only a separator stands beside the gap's name.
    beside = re.search(rb'(?i)([\t;,|]) *"?\(gap\)', source.content.replace(b"\0", b""))
    is_json = source.suffix in (".json", ".jsonl")
    return file_grid(source, Layout(separator=beside[1].decode() if beside and not is_json else None))


def _labelled(grid: Grid) -> tuple[list[str], list[str], np.ndarray]:
    """The names of the rows and of the columns, and the numbers, with NaN in blank cells."""
    texts = [[as_text(cell) if not isinstance(cell, str) else cell for cell in row] for row in grid.rows]
    start = next((at for at, row in enumerate(texts) if GAP in map(str.lower, row[1:])), len(texts))
    if GAP not in (row[0].lower() for row in texts[start + 1 :]):
        raise InputError(f"No row and column are named {GAP}. Name those for inserting and deleting so.")
    width, lines = max(map(len, texts[start:])), grid.numbers[start + 1 :]
    if max(width, len(lines)) > MAX_SYMBOLS + _SPARE_LINES:
        raise InputError(f"There are over {MAX_SYMBOLS:,} symbols, which is the limit. Leave out rare ones.")
    header, *body = (row + [""] * (width - len(row)) for row in texts[start:])
    sources, *columns = zip(*body, strict=True)

    def place(row: int, column: int) -> str:
        return f"in {grid.unit} {lines[row]}, under {quoted(header[column + 1])},"

    numbers = number_columns(columns, None, grid.layout.separator != ";", place)
    if len(negative := np.argwhere(numbers < 0)):
        raise InputError(f"The cost {place(*negative[0])} is negative. Give costs of at least 0, not scores.")
    named = np.outer([bool(name) for name in sources], [bool(name) for name in header[1:]])
    if len(strays := np.argwhere(~named & ~np.isnan(numbers))):
        raise InputError(f"The cost {place(*strays[0])} lacks a symbol. Name each; a space is written [ ].")
    return list(sources), header[1:], numbers


def _matrix(grid: Grid) -> tuple[np.ndarray, list[str], float | None]:
    sources, targets, numbers = _labelled(grid)
    others = numbers[[name.lower() == OTHER for name in sources]]
    if len(given := np.unique(others[~np.isnan(others)])) > 1:
        raise InputError(f"The row {OTHER} holds several costs. Keep one.")
    other, rows, columns = next(iter(given.tolist()), None), _places(sources, "row"), _places(targets, "column")
    if not (alphabet := sorted(symbol for symbol in rows | columns if symbol is not None)):
        raise InputError("The table names no symbol. Add a row and a column for each.")

    axis = [None, *alphabet]
    padded = np.pad(numbers, (0, 1), constant_values=np.nan)  # for a symbol that has only a row, or only a column
    costs = padded[np.ix_(*([places.get(symbol, -1) for symbol in axis] for places in (rows, columns)))]
    costs[np.eye(len(axis), dtype=bool) & np.isnan(costs)] = 0
    if other is not None:
        costs[np.isnan(costs)] = other
    if len(blank := np.argwhere(np.isnan(costs))):
        source, target = (GAP if axis[place] is None else quoted(axis[place]) for place in blank[0])
        raise InputError(f"{source} to {target} has no cost. Fill it in, or add a row {OTHER} with one for blanks.")
    return costs, alphabet, other


def _places(names: list[str], side: str) -> dict[str | None, int]:
    places: dict[str | None, int] = {}
    for at, name in enumerate(names):
        if name and name.lower() != OTHER and places.setdefault(_symbol_of(name), at) != at:
            raise InputError(f"Two {side}s are named {quoted(name)}. Mend one; if accents were lost, save as UTF-8.")
    return places
