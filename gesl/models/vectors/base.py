"""What the similarities of vectors share."""

import copy
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, ClassVar, Self, cast

import numpy as np
from scipy.spatial.distance import cdist
from sklearn.utils import Tags, TransformerTags
from sklearn.utils.validation import check_is_fitted

from gesl.errors import Code, Notice
from gesl.kinds.reading import Reading
from gesl.kinds.vectors import as_vectors, column_names
from gesl.learn.blas import one_blas_thread
from gesl.model_selection.splits import Items, Labels
from gesl.models.estimator import saved_as
from gesl.models.similarity import Similarity
from gesl.models.vectors.space import VectorSpace, some_of, taking_vectors
from gesl.work import report, spans

SURVEY_ITEMS = 500

_BLOCK_PRODUCTS = 100_000_000


class VectorSimilarity(Similarity):
    """`coordinates` gives items as the method sees them, and `transform` gives them after learning.

    The `dissimilarity` of two items, which k-NN uses, is the distance between them after learning.
    """

    scale: bool
    kernel_pca: Any
    space_: VectorSpace
    notices_: list[Notice]
    main_settings: ClassVar[tuple[str, ...]] = ("kernel_pca",)
    saved_fields = saved_as(estimator="space", notices="notices")

    def __sklearn_tags__(self) -> Tags:
        tags = taking_vectors(super().__sklearn_tags__())
        tags.transformer_tags, tags.target_tags.required = TransformerTags(), self.learns_from_labels
        return tags

    def fit(self, X: Items, y: Labels | None = None) -> Self:
        return self._fit_table(X, y)

    def _fit_table(self, X: Items, *supervision: Any) -> Self:
        with self._trial() as trial:
            trial.notices_ = []
            trial._fit(as_vectors(X), *supervision)
            trial.space_.columns_ = column_names(X)
        return self

    def fit_transform(self, X: Items, y: Labels | None = None) -> np.ndarray:
        return self.fit(X, y).transform(X)

    @contextmanager
    def _trial(self) -> Iterator[Self]:
        """A copy to train, so that a failed or cancelled fit changes nothing."""
        trial = copy.copy(self)
        with one_blas_thread():
            yield trial
        self.__dict__.update(trial.__dict__)

    def _fit(self, items: np.ndarray, y: Labels) -> None:
        self.space_ = VectorSpace(scale=self.scale, kernel_pca=self.kernel_pca).fit(items)
        self._learn(self.space_.transform(items), y)

    def _learn(self, points: np.ndarray, y: Labels) -> None:
        """Fixed similarities have nothing to learn."""

    def _note(self, code: Code, text: str) -> None:
        self.notices_.append(Notice(code, text))

    @property
    def kernel_pca_(self) -> bool:
        return bool(self.space_.kernel_pca)

    @property
    def n_features_in_(self) -> int:
        return len(self.space_.medians_)

    def check_items(self, X: Items) -> np.ndarray:
        return self.space_.checked(X) if "space_" in vars(self) else as_vectors(X)

    def usual_reading(self) -> Reading:
        return Reading(kind="vectors", features=tuple(self.space_.columns_))

    def is_sound(self) -> bool:
        return type(self.space_) is VectorSpace

    def pair_work(self, items: Items) -> float:
        return 10.0 + cast(np.ndarray, items).shape[1]

    def coordinates(self, X: Items) -> np.ndarray:
        check_is_fitted(self)
        return self._placed(self.space_.transform(X))

    def coordinate_names(self, features: Sequence[str]) -> list[str]:
        return self.space_.names(features)

    @one_blas_thread()
    def transform(self, X: Items) -> np.ndarray:
        return self._mapped(self.coordinates(X))

    def _placed(self, points: np.ndarray) -> np.ndarray:
        return points

    def _mapped(self, coordinates: np.ndarray) -> np.ndarray:
        return coordinates

    def plain_distance(self, X: Items, Y: Items) -> np.ndarray:
        """Between the scaled items, without kernel PCA."""
        check_is_fitted(self)
        return distances(self.space_.scaled(X), self.space_.scaled(Y))

    def dissimilarity(self, X: Items, Y: Items | None = None) -> np.ndarray:
        return distances(self.transform(X), self.transform(X if Y is None else Y))


class DistanceSimilarity(VectorSimilarity):
    """A distance d becomes 2 · 2^(−d / median d) − 1, as the edit distance does in `Levenshtein`."""

    saved_fields = VectorSimilarity.saved_fields | saved_as(number="median")

    def is_sound(self) -> bool:
        return super().is_sound() and self.median_ > 0

    def _fit(self, items: np.ndarray, y: Labels) -> None:
        super()._fit(items, y)
        self._survey(items)

    def _survey(self, items: np.ndarray) -> None:
        apart = self.dissimilarity(some_of(items, SURVEY_ITEMS))
        self.median_ = float(np.median(apart[apart > 0])) if apart.any() else 1.0

    def squash(self, dissimilarities: np.ndarray) -> np.ndarray:
        return 2 * np.exp2(dissimilarities / -self.median_) - 1


class Mahalanobis(DistanceSimilarity):
    """The Euclidean distance after a linear `map_` L, which is the Mahalanobis distance of `matrix_` = LᵀL."""

    map_: np.ndarray
    learns_from_labels = True
    saved_fields = DistanceSimilarity.saved_fields | saved_as(numbers="map")

    def is_sound(self) -> bool:
        return super().is_sound() and self.map_.shape == (self.space_.width,) * 2

    def matrix_factors(self, index: int) -> tuple[np.ndarray, np.ndarray]:
        return self.map_.T, self.map_.T

    def _are_sound(self, items: np.ndarray, targets: np.ndarray, classes: int) -> bool:
        return targets.shape == (len(self.check_items(items)),) and 0 <= targets.min() <= targets.max() == classes - 1

    @property
    def matrix_(self) -> np.ndarray:
        return np.einsum("ki,kj->ij", self.map_, self.map_)

    def _mapped(self, coordinates: np.ndarray) -> np.ndarray:
        return coordinates @ self.map_.T


def distances(first: np.ndarray, second: np.ndarray, p: float = 2) -> np.ndarray:
    """Minkowski's, from each of `first` to each of `second`."""
    found = np.empty((len(first), len(second)))
    for rows in spans(len(first), 1 + _BLOCK_PRODUCTS // (1 + second.size * (1 if p in (1, 2, np.inf) else 20))):
        report("Comparing items", rows.start / len(first))
        cdist(first[rows], second, "minkowski", p=p, out=found[rows])
    return found
