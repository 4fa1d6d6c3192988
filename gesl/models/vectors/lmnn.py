"""Large-margin nearest neighbours: with one linear map, one for each class, or a map bent by regression trees."""

import numpy as np
from scipy.spatial import KDTree

from gesl.config import allowed_items, check_work
from gesl.errors import check_count, sample_notices
from gesl.learn.boosting import FullTree, boost
from gesl.learn.large_margin import MAX_STEPS, Margins, learn_maps
from gesl.model_selection.splits import Items, Labels, stratified_sample
from gesl.models.estimator import saved_as, with_parameters
from gesl.models.inputs import RandomState, encode_labels, seed_of
from gesl.models.vectors.base import Mahalanobis, distances
from gesl.work import report, watch_as

LMNN_ITEMS = 1_500
MAX_DEPTH = 8


def _learn_linear(
    model: "LMNN | GBLMNN", points: np.ndarray, y: Labels, seed: int
) -> tuple[np.ndarray, np.ndarray, Margins]:
    """L; and the items that it was learned from, sorted by class, with their targets."""
    k, classes = check_count("k", model.k, 1, 100), encode_labels(y, len(points))[1]
    chosen = stratified_sample(classes, max(allowed_items(LMNN_ITEMS), 2 * classes.max() + 2), seed)
    model.notices_ += sample_notices("The metric was learned from", len(chosen), len(points))
    chosen = chosen[np.argsort(classes[chosen], kind="stable")]
    points, (n, width) = points[chosen], points[chosen].shape
    cells = width**2 * (classes.max() + 1 if isinstance(model, LocalLMNN) else 1)
    check_work("LMNN", 50 * n * (n * width + cells), 250 * cells + 8 * n**2, "Use fewer features, or kernel PCA.")
    margins = Margins.among(points, classes[chosen], k)
    # The margin is 1, so start where a typical target is about that far, whatever the features' units.
    apart = np.linalg.norm(points - points[margins.targets[:, 0]], axis=1)[margins.targets[:, 0] >= 0]
    unit = float(np.median(apart[apart > 0])) if apart.any() else float(points.std())
    maps, settled = learn_maps((points - points.mean(axis=0)) / unit, margins, np.eye(width)[None])
    if not settled:
        model._note("unconverged", f"LMNN was still improving when it stopped, after {MAX_STEPS} steps.")
    return maps[0] / unit, points, margins


@with_parameters
class LMNN(Mahalanobis):
    """Learn a linear map under which an item's `k` nearest of its class are nearer, by a margin, than any stranger.

    `kernel_pca` and `scale` are as in `Bilinear`. The map is `map_`, and M = LᵀL is `matrix_`.

    Examples
    --------
    >>> gesl.LMNN(random_state=0).fit(wine.items, wine.labels).transform(wine.items).shape
    (178, 13)
    """

    k: int = 3
    kernel_pca: bool = False
    scale: bool = True
    random_state: RandomState = None

    main_settings = ("k", "kernel_pca")

    def _learn(self, points: np.ndarray, y: Labels) -> None:
        self.map_ = _learn_linear(self, points, y, seed_of(self.random_state))[0]


class LocalLMNN(LMNN):
    """LMNN with a metric for each class, which measures the distance to the items of that class.

    `matrix_` holds them all, and `transform` gives the single map that they started from. The training items are
    kept: a new item in `Y` is measured by the metric of the nearest one.

    Examples
    --------
    >>> gesl.LocalLMNN(random_state=0).fit(wine.items, wine.labels).matrix_.shape
    (3, 13, 13)
    """

    saved_fields = LMNN.saved_fields | saved_as(numbers="maps", items="items", counts="item_classes")

    def is_sound(self) -> bool:
        shaped = super().is_sound() and self.maps_.shape[1:] == self.map_.shape
        return shaped and self._are_sound(self.items_, self.item_classes_, len(self.maps_))

    def matrix_factors(self, index: int) -> tuple[np.ndarray, np.ndarray]:
        return self.maps_[index].T, self.maps_[index].T

    def _fit(self, items: np.ndarray, y: Labels) -> None:
        self.items_, self.item_classes_ = items.copy(), encode_labels(y, len(items))[1]
        super()._fit(items, y)

    def _learn(self, points: np.ndarray, y: Labels) -> None:
        with watch_as("Learning the metric", 0, 0.5):
            self.map_, points, margins = _learn_linear(self, points, y, seed_of(self.random_state))
        start = np.tile(np.eye(len(self.map_)), (self.item_classes_.max() + 1, 1, 1))
        with watch_as("Learning the metric", 0.5, 1):
            maps, settled = learn_maps((points - points.mean(axis=0)) @ self.map_.T, margins, start)
        self.maps_ = maps @ self.map_
        if not settled:
            self._note("unconverged", f"The local metrics were still improving after {MAX_STEPS} steps.")

    @property
    def matrix_(self) -> np.ndarray:
        return np.einsum("cki,ckj->cij", self.maps_, self.maps_)

    def dissimilarity(self, X: Items, Y: Items | None = None) -> np.ndarray:
        Y = X if Y is None else Y
        first, second = self.coordinates(X), self.coordinates(Y)
        owners = self.item_classes_[KDTree(self.space_.scaled(self.items_)).query(self.space_.scaled(Y))[1]]
        found = np.empty((len(first), len(second)))
        for owner in np.unique(owners):
            mapped = (np.einsum("ij,kj->ik", side, self.maps_[owner]) for side in (first, second[owners == owner]))
            found[:, owners == owner] = distances(next(mapped), next(mapped))
        return found


@with_parameters
class GBLMNN(Mahalanobis):
    """Bend LMNN's map with regression trees of that `depth`, each fitted to the loss's downhill direction.

    Up to so many `trees` are grown, and a quarter of the items is held back to decide how many to keep. The other
    parameters are `LMNN`'s, and `map_` and `matrix_` are those of the linear part.

    Examples
    --------
    >>> gesl.GBLMNN(trees=5, random_state=0).fit(wine.items, wine.labels).transform(wine.items).shape
    (178, 13)
    """

    k: int = 3
    trees: int = 100
    depth: int = 4
    kernel_pca: bool = False
    scale: bool = True
    random_state: RandomState = None

    main_settings = ("k", "trees", "depth", "kernel_pca")
    saved_fields = Mahalanobis.saved_fields | saved_as(counts="splits", numbers="thresholds shifts")

    def is_sound(self) -> bool:
        trees, leaves, width = self.shifts_.shape
        return (
            super().is_sound()
            and width == len(self.map_)
            and leaves.bit_count() == 1
            and self.splits_.shape == self.thresholds_.shape == (trees, leaves - 1)
            and bool(((self.splits_ >= 0) & (self.splits_ < width)).all())
        )

    def _learn(self, points: np.ndarray, y: Labels) -> None:
        count, depth = check_count("trees", self.trees, 1, 2_000), check_count("depth", self.depth, 1, MAX_DEPTH)
        seed = seed_of(self.random_state)
        with watch_as("Learning the metric", 0, 0.3):
            self.map_, points, margins = _learn_linear(self, points, y, seed)
        with watch_as("Learning the metric", 0.3, 1):
            grown = boost(points, points @ self.map_.T, margins.classes, self.k, count, depth, seed)
        self.splits_ = np.array([tree.splits for tree in grown], np.int64).reshape(-1, 2**depth - 1)
        self.thresholds_ = np.array([tree.thresholds for tree in grown]).reshape(self.splits_.shape)
        self.shifts_ = np.array([tree.shifts for tree in grown]).reshape(-1, 2**depth, len(self.map_))
        if not grown:
            self._note("weak", "No tree helped on the items held back to check them, so this is LMNN's linear map.")

    def _mapped(self, coordinates: np.ndarray) -> np.ndarray:
        mapped = coordinates @ self.map_.T
        for index, arrays in enumerate(zip(self.splits_, self.thresholds_, self.shifts_, strict=True)):
            report("Comparing items", index / len(self.shifts_))
            mapped += FullTree(*arrays).predict(coordinates)
        return mapped
