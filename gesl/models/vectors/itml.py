"""Metrics that stay close to the Euclidean one in LogDet divergence: ITML, and its online form, LEGO."""

from typing import Self

import numpy as np
import pandas as pd
from scipy.spatial.distance import pdist

from gesl.config import check_work
from gesl.errors import InputError, check_count, check_number, is_auto
from gesl.kinds.vectors import column_names
from gesl.learn.logdet import MAX_SWEEPS, itml, lego
from gesl.model_selection.measures import label_array
from gesl.model_selection.splits import Items, Labels
from gesl.models.estimator import saved_as, with_parameters
from gesl.models.inputs import RandomState, encode_labels, seed_of
from gesl.models.vectors.base import SURVEY_ITEMS, Mahalanobis
from gesl.models.vectors.space import VectorSpace, some_of
from gesl.work import spans, watch_as

_PERCENTILES = (5, 95)
_MAX_PAIRS = 4_000
_MEMORY = 50
_PARTNERS = 5
_BLOCK_ITEMS = 1_000


def _limits(points: np.ndarray) -> np.ndarray:
    """The d² that alike pairs should stay under, and that unlike pairs should pass."""
    squares = pdist(some_of(points, SURVEY_ITEMS), "sqeuclidean")
    if not squares.any():
        raise InputError("Nearly all the training items are the same. Drop the repeats.")
    return np.percentile(squares[squares > 0], _PERCENTILES)


def drawn_pairs(classes: np.ndarray, count: int, rng: np.random.Generator) -> np.ndarray:
    """Alike and unlike pairs in turn, each of a random item and a random partner."""
    by_class, sizes = np.argsort(classes, kind="stable"), np.bincount(classes)
    places = rng.choice(np.flatnonzero(sizes[classes[by_class]] > 1), count)
    size, start = (values[classes[by_class[places]]] for values in (sizes, np.cumsum(sizes) - sizes))
    alike = start + (places - start + rng.integers(1, size)) % size
    unlike = (start + rng.integers(size, len(classes))) % len(classes)
    return by_class[np.column_stack([places, np.where(np.arange(count) % 2, unlike, alike)])]


@with_parameters
class ITML(Mahalanobis):
    """Find the metric nearest to the Euclidean one under which alike pairs are close, and unlike pairs far apart.

    Parameters
    ----------
    pairs : int or "auto"
        How many are drawn, half of them alike. "auto" is 40 × classes², up to 4,000.
    slack : float
        What a pair pays for missing its target. Smaller values stay nearer to the Euclidean distance.
    kernel_pca, scale : bool
        As in `Bilinear`.

    Examples
    --------
    >>> gesl.ITML(random_state=0).fit(wine.items, wine.labels).matrix_.shape
    (13, 13)
    """

    pairs: int | str = "auto"
    slack: float = 1.0
    kernel_pca: bool = False
    scale: bool = True
    random_state: RandomState = None

    main_settings = ("slack", "kernel_pca")

    def _learn(self, points: np.ndarray, y: Labels) -> None:
        slack, classes = check_number("slack", self.slack, 1e-6, 1e6, closed=True), encode_labels(y, len(points))[1]
        usual = min(40 * (int(classes.max()) + 1) ** 2, _MAX_PAIRS)
        count, width = usual if is_auto(self.pairs) else check_count("pairs", self.pairs, 2), points.shape[1]
        check_work("ITML", 50 * count * width**2, 24 * width * (count + width), "Use fewer pairs, or kernel PCA.")
        left, right = drawn_pairs(classes, count, np.random.default_rng(seed_of(self.random_state))).T
        unlike = (classes[left] != classes[right]).astype(np.int64)
        self.map_, settled = itml(points[left] - points[right], 1.0 - 2 * unlike, _limits(points)[unlike], slack)
        if not settled:
            text = f"ITML was still changing when it stopped, after {MAX_SWEEPS:,} sweeps of the pairs."
            self._note("unconverged", text)


@with_parameters
class LEGO(Mahalanobis):
    """Learn a metric from a stream: each item meets a few recent ones, and each pair moves M once, at that `rate`.

    `fit` starts afresh, and meets the items in a shuffled order. `partial_fit` goes on, in the order given, with any
    number of items and classes. Its first batch fixes the scaling, kernel PCA and targets, so make it typical.

    Examples
    --------
    >>> gesl.LEGO(random_state=0).fit(wine.items, wine.labels).partial_fit(wine.items[:2], wine.labels[:2]).n_items_
    180
    """

    rate: float = 0.1
    kernel_pca: bool = False
    scale: bool = True
    random_state: RandomState = None

    main_settings = ("rate", "kernel_pca")
    saved_fields = Mahalanobis.saved_fields | saved_as(
        count="seed n_items", numbers="limits", labels="labels", items="recent", counts="recent_classes"
    )

    def is_sound(self) -> bool:
        return (
            super().is_sound()
            and self._are_sound(self.recent_, self.recent_classes_, len(self.labels_))
            and self.limits_.shape == (2,)
            and self.limits_.min() > 0
            and min(self.seed_, self.n_items_) >= 0
        )

    def _fit(self, items: np.ndarray, y: Labels) -> None:
        classes, targets = encode_labels(y, len(items))
        self._start(items)
        order = np.random.default_rng(self.seed_).permutation(len(items))
        self._meet(items[order], classes[targets[order]])

    def partial_fit(self, X: Items, y: Labels) -> Self:
        items, labels = self.check_items(X), label_array(y)
        if len(labels) != len(items) or pd.isna(labels).any():
            given = pd.notna(labels).sum()
            raise InputError(f"There are {len(items):,} items and {given:,} labels. Give one for each.")
        with self._trial() as trial:
            if "map_" not in vars(self):
                trial._start(items)
                trial.space_.columns_ = column_names(X)
            trial._meet(items, labels)
        return self

    def _start(self, items: np.ndarray) -> None:
        self.space_ = VectorSpace(scale=self.scale, kernel_pca=self.kernel_pca).fit(items)
        self.limits_ = _limits(self.space_.transform(some_of(items, SURVEY_ITEMS)))
        self.seed_, self.n_items_, self.notices_ = seed_of(self.random_state), 0, []
        self.labels_, self.recent_, self.recent_classes_ = np.empty(0, object), items[:0], np.empty(0, np.int64)
        check_work("LEGO", 0, 24 * self.space_.width**2, "Use fewer features, or kernel PCA.")
        self.map_ = np.eye(self.space_.width)

    def _meet(self, items: np.ndarray, labels: np.ndarray) -> None:
        # The loss is a squared difference of d², so this makes the rate free of units.
        rate = check_number("rate", self.rate, 0, 1e6) / self.limits_[1] ** 2
        known = {label: place for place, label in enumerate(self.labels_.tolist())}
        arriving = np.array([known.setdefault(label, len(known)) for label in labels.tolist()], np.int64)
        self.labels_ = np.fromiter(known, object, len(known))
        for rows in spans(len(items), _BLOCK_ITEMS):
            pool, classes = np.vstack([self.recent_, items[rows]]), np.append(self.recent_classes_, arriving[rows])
            # Each item has its own stretch of the random numbers, so the sizes of batches change nothing.
            rng = np.random.Generator(np.random.PCG64(self.seed_).advance(self.n_items_ * 4 * _PARTNERS))
            left, right = _recent_pairs(classes, rng.random((len(arriving[rows]), 2 * _PARTNERS, 2)))
            unlike = (classes[left] != classes[right]).astype(np.int64)
            with watch_as("Learning the metric", rows.start / len(items), rows.stop / len(items)):
                points = self.space_.transform(pool)
                self.map_ = lego(self.map_, points[left] - points[right], 1.0 - 2 * unlike, self.limits_[unlike], rate)
            recent = np.sort(np.concatenate([np.flatnonzero(classes == own)[-_MEMORY:] for own in np.unique(classes)]))
            self.recent_, self.recent_classes_ = pool[recent], classes[recent]
            self.n_items_ += len(arriving[rows])
        self._survey(self.recent_)


def _recent_pairs(classes: np.ndarray, draws: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Pair the last items with earlier ones, of their own class and of another in turn.

    Classes are numbered as they first came. `draws` holds, for each new item and partner, two numbers in [0, 1).
    """
    total = len(classes)
    new = np.arange(total - len(draws), total)[:, None]
    known = np.maximum.accumulate(classes)[new] + 1
    away = (1 + (draws[..., 0] * (known - 1)).astype(np.int64)) * (np.arange(draws.shape[1]) % 2)
    wanted = (classes[new] + away) % known
    by_class = np.argsort(classes, kind="stable")
    keys = classes[by_class] * total + by_class
    end = np.searchsorted(keys, wanted * total + new)
    choices = np.minimum(end - np.searchsorted(keys, wanted * total), _MEMORY)
    partners = by_class[end - 1 - (draws[..., 1] * choices).astype(np.int64)]
    possible = (choices > 0) & (away < known)
    return np.broadcast_to(new, partners.shape)[possible], partners[possible]
