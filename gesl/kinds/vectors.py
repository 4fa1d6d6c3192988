"""Rows of numbers."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse import issparse

from gesl.config import check_work
from gesl.errors import InputError, counted, listed, quoted
from gesl.kinds.base import Kind
from gesl.kinds.numbers import is_missing, number_columns, row_cells
from gesl.kinds.reading import Reading

_LARGEST = 1e150  # so that a square is still a float
_NEAR_SHARE = 0.05
_BY_CHANCE = 0.01


class _NotNumbers(InputError, TypeError):
    """scikit-learn's tools expect a TypeError here."""


def column_names(X: object) -> list[str]:
    """Those of a DataFrame, if they are text and tell its columns apart."""
    named = isinstance(X, pd.DataFrame) and X.columns.is_unique and all(isinstance(name, str) for name in X.columns)
    return list(X.columns) if named and isinstance(X, pd.DataFrame) else []


def as_vectors(X: Any, width: int | None = None, names: Sequence[str] = ()) -> np.ndarray:
    """Rows of numbers as a 2-D array, with NaN for a missing one. Named columns are matched to the `names`.

    The errors hold the phrases that scikit-learn's contract asks for.
    """
    if names and (given := column_names(X)):
        if lacking := [name for name in names if name not in given]:
            raise InputError(f"The table lacks {listed(map(quoted, lacking))}, which training had. Add or rename them.")
        X = X[list(names)]
    if issparse(X):
        check_work("Holding the table in full", 0, 8 * X.shape[0] * X.shape[1], "Use fewer features.")
        X = X.toarray()
    try:
        table = np.asarray(X.tolist() if isinstance(X, pd.Series) else X)
        if table.dtype.kind in "USc":
            raise TypeError("Complex data not supported" if table.dtype.kind == "c" else "some are text")
        table = np.asarray(np.where(pd.isna(table), np.nan, table) if table.dtype == object else table, float)
    except (TypeError, ValueError) as error:
        raise _NotNumbers(
            f"The items must be equally long rows of numbers: {quoted(error, 90)}. Leave out text, and put NaN for a "
            "missing number."
        ) from None
    if table.shape == (0,):
        table = table.reshape(0, width or 1)
    if table.ndim != 2:
        raise InputError(f"The items have the shape {table.shape}. Reshape your data to one row of numbers an item.")
    if not table.shape[1]:
        raise InputError(
            f"The items have 0 feature(s) (shape={table.shape}) while a minimum of 1 is required. Add one."
        )
    if width is not None and table.shape[1] != width:
        raise InputError(
            f"X has {table.shape[1]} features, but gesl is expecting {width} features as input, as in training. "
            "Give the same columns, in the same order."
        )
    if (huge := np.abs(table) > _LARGEST).any():
        row, column = np.argwhere(huge)[0]
        raise InputError(f"Item {row} has {table[row, column]:g} as feature {column + 1}. Correct it, or put NaN.")
    return np.ascontiguousarray(table)


def in_training_order(count: int, reading: Reading) -> list[int]:
    """Where a model's features are among `count` nameless numbers."""
    known = [name for name in reading.columns if name != reading.label_column]
    if count == len(known) and {*reading.features} <= {*known}:
        return [known.index(name) for name in reading.features]
    if count != len(reading.features):
        raise InputError(
            f"A row has {counted(count, 'value')}, but the training data had {len(reading.features):,} "
            f"({listed(map(quoted, reading.features))}). Give just those, in that order."
        )
    return list(range(count))


class Vectors(Kind):
    name = "vectors"
    has_edits = False
    options = ("decimal", "missing", "features")
    prompt = "A number for each feature"

    def parse(self, value: Any, reading: Reading, notation: str | None = None) -> np.ndarray:
        cells = row_cells(value, len(reading.features))
        order = in_training_order(len(cells), reading) if reading.features else range(len(cells))
        if all(is_missing(cells[at]) for at in order):
            raise InputError("There are no numbers. Give one for each feature, with spaces between them.")
        return number_columns([[cells[at]] for at in order], None, True, lambda _, at: f"at place {order[at] + 1}")[0]

    def check(self, items: Any, like: object = None) -> np.ndarray:
        return as_vectors(items, names=column_names(like))

    def pair_work(self, items: Any) -> float:
        return 10.0

    def measure_among(self, items: Any) -> Callable[[Any, Any], np.ndarray]:
        """Euclidean, once each column is scaled over all the items. A gap stands for the column's median."""
        from scipy.spatial.distance import cdist

        table = pd.DataFrame(as_vectors(items))
        medians = table.median().fillna(0).to_numpy()
        spread = table.fillna(dict(enumerate(medians))).std(ddof=0).replace(0, np.inf).to_numpy()
        return lambda *sides: cdist(*(np.where(np.isnan(side), medians, side) / spread for side in sides))

    def near_limits(self, items: Any, nearest: np.ndarray, distances: np.ndarray) -> tuple[np.ndarray, str]:
        # The fewer the columns, the closer chance alone puts two points.
        share = min(_NEAR_SHARE, (_BY_CHANCE / len(items)) ** (1 / len(items[0])))
        return np.full(len(items), share * np.median(distances)), f"{100 * share:.2g}% of the usual gap"

    def properties(self, items: Any, features: Sequence[str]) -> dict[str, np.ndarray]:
        columns = zip(features, np.array(items).T, strict=True)
        return {f"the column {quoted(name, 200)}": column for name, column in columns}

    def text(self, item: np.ndarray) -> str:
        return ", ".join(f"{number:.4g}" for number in item)
