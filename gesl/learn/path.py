"""The sparse classifier for any number of classes, along a ladder of λ."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from gesl.learn.sparse_lp import weight_path
from gesl.work import limit_threads, report, run_blocks, watch_as

# Every λ is reached down this one ladder, so that a model is the same whether it is fitted alone or on a path.
LADDER = (
    *(1000.0, 500.0, 300.0, 200.0, 150.0, 100.0, 70.0, 50.0, 30.0, 20.0, 15.0, 10.0, 7.0, 5.0, 4.0, 3.0, 2.0, 1.5),
    *(1.0, 0.7, 0.5, 0.3, 0.2, 0.1, 0.05, 0.02, 0.01),
)
POINTS_PER_CLASS = 150
_STAGE = "Choosing reasonable points"
_CELLS_WORTH_THREADS = 50_000
_NEAR_BEST = 0.0025


@dataclass(frozen=True)
class LambdaPath:
    """`weights` is λ × classifiers × landmarks. Two classes need one classifier, which speaks for the second.

    `points_chosen` is how many points a classifier chose on average, before any refit let it use the others' too.
    An automatic λ keeps that within `most_points`.
    """

    lams: np.ndarray
    weights: np.ndarray
    points_chosen: np.ndarray
    most_points: int = POINTS_PER_CLASS

    @property
    def sizes(self) -> np.ndarray:
        return (self.weights != 0).any(axis=1).sum(axis=1)

    @property
    def small(self) -> np.ndarray:
        """Which models an automatic λ may choose."""
        small = self.points_chosen <= self.most_points
        useful = self.sizes > 0
        return small & useful if (small & useful).any() else np.arange(len(small)) == useful.argmax()

    def accuracies(self, similarities: np.ndarray, classes: np.ndarray) -> np.ndarray:
        """At each λ, from items × landmarks."""
        scores = (class_scores(similarities[..., used], w[:, used]) for w in self.weights for used in [w.any(axis=0)])
        return np.array([(predicted_classes(score) == classes).mean() for score in scores])

    def only(self, step: int) -> "LambdaPath":
        return LambdaPath(self.lams[[step]], self.weights[[step]], self.points_chosen[[step]])

    def refitted(self, similarities: np.ndarray, signs: np.ndarray, share: float) -> "LambdaPath":
        """Each model's points with new weights, for a `share` of the λ that chose them, and also shrank them."""
        if share == 1:
            return self
        weights = np.zeros_like(self.weights)
        for step in np.flatnonzero(self.sizes):
            used = np.flatnonzero(self.weights[step].any(axis=0))
            with watch_as("Refitting the weights", step / len(weights), (step + 1) / len(weights)):
                refit = fit_path(similarities[..., used], signs, [self.lams[step] * share], None)
            weights[step][:, used] = refit.weights[0]
        return replace(self, weights=weights)

    def best(self, accuracies: np.ndarray, allowed: np.ndarray | None = None) -> int:
        """The largest λ among the allowed ones that is all but as accurate as their best."""
        scores = np.where(self.small if allowed is None else allowed, accuracies, -1)
        return int(np.argmax(scores >= scores.max() - _NEAR_BEST))


def class_scores(similarities: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Items × classifiers. Unlike BLAS, `einsum` gives the same bits on any number of threads."""
    spelling = "cij,cj->ic" if similarities.ndim == 3 else "ij,cj->ic"
    return np.einsum(spelling, np.ascontiguousarray(similarities), np.ascontiguousarray(weights))


def predicted_classes(scores: np.ndarray) -> np.ndarray:
    return (scores[:, 0] > 0).astype(np.int64) if scores.shape[1] == 1 else scores.argmax(axis=1)


def class_signs(classes: np.ndarray, class_count: int) -> np.ndarray:
    """Classifiers × items: 1 for the classifier's own class, and −1 for the rest."""
    own = np.arange(1, 2) if class_count == 2 else np.arange(class_count)
    return np.where(classes == own[:, None], 1.0, -1.0)


def ladder_to(lam: float) -> list[float]:
    return [*(rung for rung in LADDER if rung > lam), lam]


def fit_path(
    similarities: np.ndarray, signs: np.ndarray, lams: Sequence[float], points: float | None,
    size: float | None = None,
) -> LambdaPath:  # fmt: skip
    """Go down `lams` until the classifiers average more than so many `points`.

    Given a `size`, stop instead once they have more than that between them, or once a smaller λ can change nothing.
    `similarities` is items × landmarks, with a first axis if each classifier has a similarity of its own.
    """
    by_landmark = np.ascontiguousarray(np.swapaxes(similarities, -1, -2))
    paths = [
        weight_path(by_landmark[row] if by_landmark.ndim == 3 else by_landmark, own, lams)
        for row, own in enumerate(signs)
    ]
    threads = 1 if math.prod(similarities.shape[-2:]) < _CELLS_WORTH_THREADS else None
    weights: list[np.ndarray] = []
    chosen: list[float] = []
    done = 0.0
    while len(weights) < len(lams) and done <= 1:
        report(_STAGE, done)
        with watch_as(_STAGE, done, done), limit_threads(threads):
            weights.append(np.array(run_blocks(next, paths, _STAGE)))
        chosen.append(np.count_nonzero(weights[-1]) / len(paths))
        done = len(weights) / len(lams) if points is None else chosen[-1] / points
        if size is not None:
            used = weights[-1].any(axis=0)
            done = used.sum() / size
            if (class_scores(similarities[..., used], weights[-1][:, used]).T * signs).min() > 1 - 1e-6:
                break
    return LambdaPath(np.array(lams[: len(weights)], float), np.array(weights), np.array(chosen))
