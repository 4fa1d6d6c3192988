"""The baseline: a similarity from the plain edit distance."""

from typing import Any, Self

import numpy as np

from gesl.cache import cached
from gesl.config import check_work
from gesl.edit.alphabet import encode
from gesl.edit.compare import cost_matrix, typical_work
from gesl.edit.items import Item, as_items, form_of
from gesl.edit.matching import Matcher
from gesl.edit.script import Step
from gesl.errors import InputError, check_choice
from gesl.models.similarity import EditSimilarity

SHAPES = ("exponential", "linear")

_SURVEY_QUERIES = 200
_SURVEY_ITEMS = 1_500
_SURVEY_WORK = 2e9


def unit_distances(matcher: Matcher, n_jobs: int | None) -> np.ndarray:
    return cached(("distances", matcher.key), lambda: cost_matrix(matcher, n_jobs=n_jobs).astype(np.float32))


def survey(items: list[Item], tree_distance: str, n_jobs: int | None) -> tuple[np.ndarray, np.ndarray]:
    """Some items, and the distances from the first of them to all of them, with NaN from an item to itself."""
    chosen = np.random.default_rng(0).permutation(len(items))[:_SURVEY_ITEMS]
    (coded,) = encode([], [items[index] for index in chosen])
    work = typical_work(Matcher(coded, coded, tree_distance), in_matrix=True)
    check_work("Even a small fit", work * min(len(items), 100) ** 2, 0, "Shorten the items.")
    chosen = chosen[: max(5, int((_SURVEY_WORK / work) ** 0.5) * 2)]
    queries = min(_SURVEY_QUERIES, max(2, int(_SURVEY_WORK / work / len(chosen))))
    x, y = encode([], [items[index] for index in chosen[:queries]], [items[index] for index in chosen])
    distances = unit_distances(Matcher(x, y, tree_distance), n_jobs).astype(float)
    np.fill_diagonal(distances, np.nan)
    return chosen, distances


def median_distance(distances: np.ndarray) -> float:
    return max(1.0, float(np.nanmedian(distances)))


class Levenshtein(EditSimilarity):
    """Every edit costs 1, and the distance d becomes a similarity with constants from the training items.

    The `shape` "exponential" is 2 · 2^(−d / median d) − 1, and "linear" is 1 − 2d / max d, clipped at −1.
    Trees use their unit-cost `tree_distance`.
    """

    def __init__(
        self, shape: str = "exponential", *, tree_distance: str = "zhang-shasha", n_jobs: int | None = None
    ) -> None:
        self.shape = shape
        self.tree_distance = tree_distance
        self.n_jobs = n_jobs

    def fit(self, X: Any, y: Any = None) -> Self:
        check_choice("shape", self.shape, SHAPES)
        if len(items := as_items(X)) < 2:
            raise InputError("A typical distance takes two items or more. Give more.")
        distances = survey(items, self.tree_distance, self.n_jobs)[1]
        self.form_ = form_of(items[0])
        self.scale_ = (
            median_distance(distances) if self.shape == "exponential" else max(1.0, float(np.nanmax(distances)))
        )
        return self

    def dissimilarity(self, X: Any, Y: Any = None) -> np.ndarray:
        return unit_distances(self._matcher(X, Y), self.n_jobs).astype(float)

    def step_cost(self, step: Step) -> float:
        return float(step.action != "keep")

    def squash(self, dissimilarities: np.ndarray) -> np.ndarray:
        scaled = dissimilarities / -self.scale_
        return 2 * np.exp2(scaled) - 1 if self.shape == "exponential" else np.maximum(1 + 2 * scaled, -1)
