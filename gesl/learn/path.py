"""The sparse classifier for any number of classes, along a ladder of λ."""

import math
from collections.abc import Callable, Sequence

import numpy as np

from gesl.learn.sparse_lp import weight_path
from gesl.work import limit_threads, report, run_blocks, watch_as

POINTS_PER_CLASS = 150
_STAGE = "Choosing reasonable points"
_CELLS_WORTH_THREADS = 50_000


def class_scores(similarities: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Items × classifiers. Unlike BLAS, `einsum` gives the same bits on any number of threads."""
    spelling = "cij,cj->ic" if similarities.ndim == 3 else "ij,cj->ic"
    return np.einsum(spelling, np.ascontiguousarray(similarities), np.ascontiguousarray(weights))


def predicted_classes(scores: np.ndarray) -> np.ndarray:
    return (scores[:, 0] > 0).astype(np.int64) if scores.shape[1] == 1 else scores.argmax(axis=1)


def class_signs(classes: np.ndarray, class_count: int, weights: np.ndarray | float = 1.0) -> np.ndarray:
    """Classifiers × items: the item's weight for the classifier's own class, else its negative.

    Two classes need one classifier, for the second.
    """
    own = np.arange(1, 2) if class_count == 2 else np.arange(class_count)
    return np.where(classes == own[:, None], 1.0, -1.0) * weights


def weights_along(
    similarities: np.ndarray, signs: np.ndarray, lams: Sequence[float], points: float | None,
    size: float | None = None, on_the_way: Callable[[np.ndarray], None] | None = None,
) -> np.ndarray:  # fmt: skip
    """λ × classifiers × landmarks, down `lams` until the classifiers average more than so many `points`.

    Given a `size`, stop instead once they have more than that between them, or once a smaller λ can change nothing.
    `similarities` is items × landmarks, with a first axis if each classifier has a similarity of its own.
    `on_the_way` is given the weights so far, whenever there are more to come.
    """
    by_landmark = np.swapaxes(np.ascontiguousarray(similarities), -1, -2)
    paths = [
        weight_path(by_landmark[row] if by_landmark.ndim == 3 else by_landmark, own, lams)
        for row, own in enumerate(signs)
    ]
    threads = 1 if math.prod(similarities.shape[-2:]) < _CELLS_WORTH_THREADS else None
    weights: list[np.ndarray] = []
    done = 0.0
    while len(weights) < len(lams) and done <= 1:
        if weights and on_the_way is not None:
            on_the_way(np.array(weights))
        report(_STAGE, done)
        with watch_as(_STAGE, done, done), limit_threads(threads):
            weights.append(np.array(run_blocks(next, paths, _STAGE)))
        done = len(weights) / len(lams) if points is None else np.count_nonzero(weights[-1]) / len(paths) / points
        if size is not None:
            used = weights[-1].any(axis=0)
            done = used.sum() / size
            if (class_scores(similarities[..., used], weights[-1][:, used]).T * np.sign(signs)).min() > 1 - 1e-6:
                break
    return np.array(weights)
