"""Similarities of vectors that learn nothing from the labels."""

import math
from collections.abc import Sequence
from dataclasses import field

import numpy as np

from gesl.errors import check_number
from gesl.learn.blas import one_blas_thread
from gesl.model_selection.splits import Items, Labels
from gesl.models.estimator import saved_as, with_parameters
from gesl.models.vectors.base import DistanceSimilarity, VectorSimilarity, distances

_WITHIN_BALL = 0.99
_CONSTANT = 0.5


@with_parameters
class Bilinear(VectorSimilarity):
    """The plain similarity xᵀx′, of items shrunk into the unit ball. It is SLLC's with the identity for M.

    Parameters
    ----------
    kernel_pca : bool
        Whether to work on kernel principal components, and a constant, in place of the features.
    scale : bool
        Whether to give each feature mean 0 and variance 1 first.

    Examples
    --------
    >>> gesl.Bilinear().fit([[0], [2]]).similarity([[0]], [[0], [2]]).tolist()
    [[1.0, -1.0]]
    """

    kernel_pca: bool | str = False
    scale: bool = True

    saved_fields = VectorSimilarity.saved_fields | saved_as(number="radius")

    def is_sound(self) -> bool:
        return super().is_sound() and self.radius_ > 0

    def _learn(self, points: np.ndarray, y: Labels) -> None:
        # A few outliers must not crush the rest: they are pulled in to the ball's surface instead.
        norms = np.linalg.norm(points, axis=1)
        radius = float(np.quantile(norms[norms > 0], _WITHIN_BALL))
        self.radius_ = radius if self.scale or self.kernel_pca_ else max(1.0, radius)

    def _placed(self, points: np.ndarray) -> np.ndarray:
        points = points / self.radius_
        if self.kernel_pca_:  # the classifier has no intercept, and centred components cannot stand in for one
            points = np.column_stack([points * math.sqrt(1 - _CONSTANT**2), np.full(len(points), _CONSTANT)])
        return points / np.maximum(1, np.linalg.norm(points, axis=1))[:, None]

    def coordinate_names(self, features: Sequence[str]) -> list[str]:
        return [*super().coordinate_names(features), *(["constant"] if self.kernel_pca_ else [])]

    @one_blas_thread()
    def similarity(self, X: Items, Y: Items | None = None) -> np.ndarray:
        return self.coordinates(X) @ self.coordinates(X if Y is None else Y).T


@with_parameters
class Cosine(VectorSimilarity):
    """The cosine of the angle between two items, and 0 for an item at the origin.

    With `scale`, angles are seen from the training items' mean. `kernel_pca` takes them between kernel components.

    Examples
    --------
    >>> gesl.Cosine(scale=False).fit([[1, 0], [0, 1]]).similarity([[3, 0]], [[1, 0], [0, 1]]).tolist()
    [[1.0, 0.0]]
    """

    kernel_pca: bool = False
    scale: bool = True

    def _mapped(self, coordinates: np.ndarray) -> np.ndarray:
        norms = np.linalg.norm(coordinates, axis=1, keepdims=True)
        return coordinates / np.where(norms > 0, norms, 1)

    @one_blas_thread()
    def similarity(self, X: Items, Y: Items | None = None) -> np.ndarray:
        return (self.transform(X) @ self.transform(X if Y is None else Y).T).clip(-1, 1)

    def dissimilarity(self, X: Items, Y: Items | None = None) -> np.ndarray:
        return np.sqrt(2 - 2 * self.similarity(X, Y))


def check_order(p: object) -> float:
    """Below 0.1, a sum of many features to the power 1/p passes what a float holds; above 20, one of them may."""
    return math.inf if p == "inf" or p == math.inf else check_number('p, unless it is "inf",', p, 0.1, 20, closed=True)


@with_parameters
class Minkowski(DistanceSimilarity):
    """The distance (Σ |x − x′|^p)^(1/p): Manhattan for `p` = 1, Euclidean for 2, and the largest difference for "inf".

    `kernel_pca` and `scale` are as in `Bilinear`.

    Examples
    --------
    >>> gesl.Minkowski(1, scale=False).fit([[0, 0], [3, 4]]).dissimilarity([[0, 0]], [[3, 4]]).tolist()
    [[7.0]]
    """

    p: float | str = field(default=2, kw_only=False)
    kernel_pca: bool = False
    scale: bool = True

    main_settings = ("p", "kernel_pca")

    def is_sound(self) -> bool:
        return super().is_sound() and check_order(self.p) > 0

    def dissimilarity(self, X: Items, Y: Items | None = None) -> np.ndarray:
        return distances(self.transform(X), self.transform(X if Y is None else Y), check_order(self.p))
