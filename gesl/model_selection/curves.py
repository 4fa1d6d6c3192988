"""The one way to choose: score candidates on held-out items, and take the smallest that is all but the best."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np
from numpy.typing import ArrayLike

from gesl.model_selection.measures import Answers, matches
from gesl.model_selection.splits import Items, Labels

_NEAR_BEST = 0.0025


class ModelPath(Protocol):
    """Models that one fit gives, for each of the `values` of a setting such as λ, from the smallest model on."""

    @property
    def values(self) -> Sequence[float | None]: ...

    @property
    def eligible(self) -> np.ndarray:
        """Which of them an automatic choice may take."""

    def predictions(self, items: Items) -> Iterator[tuple[int, Answers]]:
        """Each model's size, and its answers for the items."""

    def model(self, step: int) -> Any: ...


def choose(
    accuracies: np.ndarray, sizes: ArrayLike, eligible: np.ndarray | bool = True, tolerance: float = _NEAR_BEST
) -> int:
    """Among equally small ones it is the most accurate, and then the first."""
    scores = np.where(eligible if np.any(eligible) else True, accuracies, -np.inf).round(9)
    return int(np.lexsort((-scores, np.asarray(sizes), scores < scores.max() - tolerance))[0])


def smoothed(accuracies: np.ndarray) -> np.ndarray:
    """Each averaged with its neighbours along a setting: alone, the best is too often luck."""
    return np.convolve(np.pad(accuracies, 1, "edge"), [0.25, 0.5, 0.25], "valid")


@dataclass(frozen=True, eq=False)
class Curve:
    """A path on held-out items. `correct` and `credits` are steps × items, and the credits are by the `measure`."""

    values: list[float | None]
    sizes: np.ndarray
    correct: np.ndarray
    eligible: np.ndarray
    credits: np.ndarray
    measure: str

    @classmethod
    def of(
        cls, path: ModelPath, items: Items, labels: Labels, measure: str = "accuracy", give_up_beyond: float = math.inf
    ) -> "Curve":
        """Beyond that size, it ends once the models are twice as large as the best so far."""
        sizes, correct, credits = [], [], []
        for size, answers in path.predictions(items):
            sizes.append(size)
            correct.append(matches(answers.predicted, labels))
            credits.append(answers.credits(labels, measure))
            if size > max(give_up_beyond, 2 * sizes[np.sum(credits, axis=1).argmax()]):
                break
        values, eligible = list(path.values[: len(sizes)]), path.eligible[: len(sizes)]
        return cls(values, np.array(sizes), np.array(correct), eligible, np.array(credits), measure)

    @classmethod
    def joined(cls, folds: Sequence["Curve"]) -> "Curve":
        """The folds' items end to end, and their mean sizes. Where a fold ended early, its last model stands in."""
        values = max((fold.values for fold in folds), key=len)
        steps = [np.minimum(np.arange(len(values)), len(fold.values) - 1) for fold in folds]
        sizes, correct, eligible, credits = (
            [getattr(fold, part)[own] for fold, own in zip(folds, steps, strict=True)]
            for part in ("sizes", "correct", "eligible", "credits")
        )
        mean_sizes = np.average(sizes, axis=0, weights=[fold.correct.shape[1] for fold in folds])
        return cls(
            values, mean_sizes, np.hstack(correct), np.all(eligible, axis=0), np.hstack(credits), folds[0].measure
        )

    @property
    def accuracies(self) -> np.ndarray:
        return self.correct.mean(axis=1)

    @property
    def scores(self) -> np.ndarray:
        """By the measure."""
        return self.credits.mean(axis=1)

    @property
    def best(self) -> int:
        return choose(self.scores, self.sizes, self.eligible)

    def best_within(self, size: float) -> int | None:
        allowed = (self.sizes <= size) & (self.sizes > 0)
        return choose(self.scores, self.sizes, allowed, tolerance=0) if allowed.any() else None
