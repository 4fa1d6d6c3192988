"""The baseline: a similarity from the plain edit distance."""

from collections.abc import Hashable
from contextlib import AbstractContextManager
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Self

import numpy as np

from gesl.cache import cached
from gesl.choices import SHAPES
from gesl.config import check_work, holding
from gesl.edit.alphabet import encode
from gesl.edit.compare import cost_matrix, typical_work
from gesl.edit.items import Item, as_items, form_of, identity_of
from gesl.edit.matching import Matcher
from gesl.edit.script import Step
from gesl.errors import InputError, check_choice
from gesl.model_selection.splits import Items, Labels
from gesl.models.estimator import saved_as, with_parameters
from gesl.models.similarity import EditSimilarity
from gesl.work import using_n_jobs

_SURVEY_QUERIES = 200
_SURVEY_ITEMS = 1_500
_SURVEY_WORK = 2e9


@dataclass(eq=False)
class DistanceTable:
    """Distances from some items to the first few of them, for many fits to share."""

    row_of: dict[Hashable, int]
    distances: np.ndarray
    pairs_read: int = 0

    def look_up(self, X: Items, Y: Items) -> np.ndarray:
        rows, columns = ([self.row_of[identity_of(item)] for item in items] for items in (X, Y))
        self.pairs_read += len(rows) * len(columns)
        return self.distances[rows].take(columns, axis=1).astype(float)


_table: ContextVar[DistanceTable | None] = ContextVar("distance_table", default=None)


def reading_distances(table: DistanceTable | None) -> AbstractContextManager[None]:
    """In this block `Levenshtein` reads its distances from the table, which must hold all that it needs."""
    return holding(_table, table)


def unit_distances(matcher: Matcher) -> np.ndarray:
    return cached(("distances", matcher.key), lambda: cost_matrix(matcher).astype(np.float32))


def survey(items: list[Item], tree_distance: str) -> tuple[np.ndarray, np.ndarray]:
    """Some items, and the distances from the first of them to all of them, with NaN from an item to itself."""
    chosen = np.random.default_rng(0).permutation(len(items))[:_SURVEY_ITEMS]
    (coded,) = encode([], [items[index] for index in chosen])
    work = typical_work(Matcher(coded, coded, tree_distance), in_matrix=True)
    check_work("Even a small fit", work * min(len(items), 100) ** 2, 0, "Shorten the items.")
    chosen = chosen[: max(5, int((_SURVEY_WORK / work) ** 0.5) * 2)]
    queries = min(_SURVEY_QUERIES, max(2, int(_SURVEY_WORK / work / len(chosen))))
    x, y = encode([], [items[index] for index in chosen[:queries]], [items[index] for index in chosen])
    distances = unit_distances(Matcher(x, y, tree_distance)).astype(float)
    np.fill_diagonal(distances, np.nan)
    return chosen, distances


def survey_work(items: int, pair_work: float) -> float:
    return min(_SURVEY_WORK, min(items, _SURVEY_QUERIES) * min(items, _SURVEY_ITEMS) * pair_work)


def median_distance(distances: np.ndarray) -> float:
    return max(1.0, float(np.nanmedian(distances)))


@with_parameters
class Levenshtein(EditSimilarity):
    """Every edit costs 1, and the distance d becomes a similarity with constants from the training items.

    Parameters
    ----------
    shape : {"exponential", "linear"}
        2 · 2^(−d / median d) − 1, or 1 − 2d / max d, clipped at −1.
    tree_distance : {"zhang-shasha", "selkow"}

    Examples
    --------
    >>> gesl.Levenshtein().fit(["cat", "cot", "dog"]).similarity(["cat"], ["cat", "cow"]).tolist()
    [[1.0, 0.0]]
    """

    shape: str = field(default="exponential", kw_only=False)
    tree_distance: str = "zhang-shasha"
    n_jobs: int | None = None

    saved_fields = saved_as(text="form", number="scale")
    main_settings = ("shape",)

    @using_n_jobs
    def fit(self, X: Items, y: Labels | None = None) -> Self:
        check_choice("shape", self.shape, SHAPES)
        if len(items := as_items(X)) < 2:
            raise InputError("A typical distance takes two items or more. Give more.")
        distances = survey(items, self.tree_distance)[1]
        longest = max(1.0, float(np.nanmax(distances)))
        self.form_ = form_of(items[0])
        self.scale_ = median_distance(distances) if self.shape == "exponential" else longest
        return self

    def is_sound(self) -> bool:
        return super().is_sound() and self.shape in SHAPES and self.scale_ > 0

    @using_n_jobs
    def dissimilarity(self, X: Items, Y: Items | None = None) -> np.ndarray:
        if (table := _table.get()) is not None and self.tree_distance == "zhang-shasha":
            return table.look_up(X, X if Y is None else Y)
        return unit_distances(self._matcher(X, Y)).astype(float)

    def step_cost(self, step: Step) -> float:
        return float(step.action != "keep")

    def squash(self, dissimilarities: np.ndarray) -> np.ndarray:
        scaled = dissimilarities / -self.scale_
        return 2 * np.exp2(scaled) - 1 if self.shape == "exponential" else np.maximum(1 + 2 * scaled, -1)
