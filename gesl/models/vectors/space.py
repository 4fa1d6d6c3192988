"""From a table of numbers to coordinates: filling, scaling and kernel PCA, all fitted on training items alone."""

from collections.abc import Sequence
from typing import Self

import numpy as np
from scipy.linalg import eigh
from scipy.spatial.distance import cdist, pdist
from sklearn.utils import InputTags, Tags

from gesl.cache import cached, digest
from gesl.errors import InputError, check_flag
from gesl.kinds.vectors import as_vectors, column_names
from gesl.learn.blas import one_blas_thread
from gesl.model_selection.splits import Items
from gesl.models.estimator import Estimator, saved_as, with_parameters
from gesl.work import report, spans

ANCHORS = 1_000
COMPONENTS = (24, 200)

_FARTHEST = 1e12
_BLOCK_ROWS = 2_000


def taking_vectors(tags: Tags) -> Tags:
    tags.input_tags = InputTags(allow_nan=True, sparse=True)
    return tags


def some_of(points: np.ndarray, size: int) -> np.ndarray:
    return points[np.sort(np.random.default_rng(0).permutation(len(points))[:size])]


@with_parameters
class VectorSpace(Estimator):
    """Fill gaps with medians; if `scale`, give each feature mean 0 and variance 1; then perhaps apply `kernel_pca`.

    The kernel is exp(−d² / 2σ²), with σ the mean distance between items. It is fitted on up to 1,000 of them, the
    `anchors_`, and keeps three components a feature, but from 24 to 200.
    """

    scale: bool = True
    kernel_pca: bool = False

    saved_fields = saved_as(numbers="medians centre factors anchors axes offsets", number="sigma", texts="columns")

    def fit(self, X: Items) -> Self:
        scale, kernel_pca = check_flag("scale", self.scale), check_flag("kernel_pca", self.kernel_pca)
        if len(table := as_vectors(X)) < 2:
            raise InputError("Training takes more than one sample. Give two items or more.")
        self.columns_ = column_names(X)
        self.medians_ = np.nanmedian(np.where(np.isnan(table).all(axis=0), 0, table), axis=0)
        filled = np.where(np.isnan(table), self.medians_, table)
        spread = np.where(np.ptp(filled, axis=0) > 0, filled.std(axis=0), 0)
        self.centre_ = filled.mean(axis=0) if scale else np.zeros_like(spread)
        # A feature that never varied tells nothing, and its unit is unknown: it is ignored in new items too.
        self.factors_ = np.divide(1, spread, out=np.zeros_like(spread), where=spread > 0) if scale else spread * 0 + 1
        if not spread.any():
            raise InputError("All the training items are the same. Give features that vary.")
        self.anchors_ = some_of(self.scaled(table), ANCHORS if kernel_pca else 0)
        self.sigma_, self.axes_, self.offsets_ = 1.0, np.empty((0, 0)), np.empty(0)
        if kernel_pca:
            key = "kernel PCA", digest(self.anchors_)
            self.sigma_, self.axes_, self.offsets_ = cached(key, lambda: _kernel_axes(self.anchors_))
        return self

    @property
    def width(self) -> int:
        return len(self.offsets_ if self.kernel_pca else self.medians_)

    def names(self, features: Sequence[str]) -> list[str]:
        return [f"component {index + 1}" for index in range(self.width)] if self.kernel_pca else list(features)

    def is_sound(self) -> bool:
        (features,) = self.medians_.shape
        return (
            isinstance(self.kernel_pca, bool)
            and self.centre_.shape == self.factors_.shape == self.anchors_.shape[1:] == (features,)
            and len(self.columns_) in (0, features)
            and self.axes_.shape == (len(self.anchors_), *self.offsets_.shape)
            and self.offsets_.ndim == 1
            and min(self.width, self.sigma_) > 0
        )

    def checked(self, X: Items) -> np.ndarray:
        return as_vectors(X, len(self.medians_), self.columns_)

    def scaled(self, X: Items) -> np.ndarray:
        table = self.checked(X)
        scaled = (np.where(np.isnan(table), self.medians_, table) - self.centre_) * self.factors_
        return scaled.clip(-_FARTHEST, _FARTHEST) if self.scale else scaled

    @one_blas_thread()
    def transform(self, X: Items) -> np.ndarray:
        scaled = self.scaled(X)
        if not self.kernel_pca:
            return scaled
        components = np.empty((len(scaled), self.width))
        for rows in spans(len(scaled), _BLOCK_ROWS):
            report("Kernel PCA", rows.start / len(scaled))
            components[rows] = _kernel(scaled[rows], self.anchors_, self.sigma_) @ self.axes_ - self.offsets_
        return components


def _kernel(points: np.ndarray, anchors: np.ndarray, sigma: float) -> np.ndarray:
    return np.exp(cdist(points, anchors, "sqeuclidean") / (-2 * sigma**2))


@one_blas_thread()
def _kernel_axes(anchors: np.ndarray) -> tuple[float, np.ndarray, np.ndarray]:
    report("Kernel PCA")
    if not (sigma := float(pdist(anchors).mean())):
        raise InputError("Nearly all the training items are the same. Drop the repeats, or turn kernel PCA off.")
    kernel, n = _kernel(anchors, anchors, sigma), len(anchors)
    means, count = kernel.mean(axis=0), min(n - 1, int(np.clip(3 * anchors.shape[1], *COMPONENTS)))
    centred = kernel - means - means[:, None] + means.mean()
    values, vectors = eigh(centred, subset_by_index=(n - count, n - 1))
    real = np.flatnonzero(values > 1e-9 * values[-1])[::-1]
    axes = vectors[:, real] / np.sqrt(values[real])
    # Axes that sum to zero centre a new item's kernel row by themselves.
    axes = np.ascontiguousarray(axes - axes.mean(axis=0))
    return sigma, axes, means @ axes
