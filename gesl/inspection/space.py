"""Items in ϕ-space, where each axis is the similarity to one reasonable point, and flat views of it."""

from collections import Counter
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np
from scipy.special import softmax

from gesl.data.dataset import Dataset
from gesl.inspection.profiles import VoteSpace, vote_space
from gesl.kinds.numbers import meanings
from gesl.learn.calibration import by_class
from gesl.learn.path import class_scores
from gesl.models.base import Classifier
from gesl.models.protocols import HasPoints, HasProfiles, part_with
from gesl.models.similarity import similarities_to

PLOTTED_ITEMS = 600
_CLOSE_CALLS = 10
_MOST_COLOURS = 9
_ENOUGH_TO_VARY = 1e-12


def class_indices(labels: Any, model: Any) -> np.ndarray:
    """Each label's place among the model's classes. A label from a file may be the text of a class."""
    places = {str(name): place for place, name in enumerate(model.classes_.tolist())}
    return np.array([places[str(label)] for label in labels], np.int64)


def classifier_row(model: HasPoints, class_index: int) -> tuple[int, int]:
    """Which weights speak for a class, and with which sign."""
    return (0, 2 * class_index - 1) if len(model.classes_) == 2 else (class_index, 1)


def spread_out(coordinates: np.ndarray) -> np.ndarray:
    """Items that lie on one line, moved off it at random, so that each can be seen."""
    return np.column_stack([coordinates[:, 0], np.random.default_rng(0).uniform(-1, 1, len(coordinates))])


def _principal(points: np.ndarray, count: int, fitted: int | None = None) -> np.ndarray:
    """Each axis points to where its largest loading is, so that a picture does not flip between runs."""
    centred = points - points[:fitted].mean(axis=0)
    axes = np.linalg.svd(centred[:fitted], full_matrices=False)[2][:count]
    axes = axes * np.sign(axes[np.arange(len(axes)), np.abs(axes).argmax(axis=1)])[:, None]
    projected = centred @ axes.T
    projected[:, projected.var(axis=0) < _ENOUGH_TO_VARY] = 0
    return np.pad(projected, ((0, 0), (0, count - len(axes))))


def _vote_spaces(model: Any, items: Any) -> list[VoteSpace]:
    """One for each class; of two classes, only the second's."""
    labels = model.classes_.tolist()
    return [vote_space(model, items, label) for label in (labels[1:] if len(labels) == 2 else labels)]


def phi_of(model: Any, items: Any) -> np.ndarray:
    """Similarities, or votes, × items × points. There is one similarity, or one for each class."""
    if part_with(model, HasProfiles):
        return np.array([one.votes for one in _vote_spaces(model, items)])
    similarities = similarities_to(model.similarity_, items, model.reasonable_items_)
    return similarities if similarities.ndim == 3 else similarities[None]


@dataclass(frozen=True, eq=False)
class Space:
    """Rows are the held-out items, and then the model's own reasonable points.

    A column is the similarity to a point; for profiles it is that point's vote, and the last is the fragments'.
    `weights` turn the columns into `scores`, but for an intercept.
    """

    model: Any
    items: list[Any]
    classes: np.ndarray
    held_out: int
    similarities: np.ndarray
    weights: np.ndarray
    scores: np.ndarray
    data: Dataset

    @classmethod
    def of(cls, model: Any, data: Dataset) -> "Space":
        items = [*data.items, *model.reasonable_items_]
        classes = class_indices([*data.required_labels(), *model.reasonable_labels_.tolist()], model)
        if part_with(model, HasProfiles):
            spaces = _vote_spaces(model, items)
            votes, scores = np.array([one.votes for one in spaces]), np.column_stack([one.scores for one in spaces])
            return cls(model, items, classes, len(data), votes, np.ones(votes.shape[::2]), scores, data)
        similarities = model.similarity_.similarity(items, model.reasonable_items_)
        return cls(
            model, items, classes, len(data), similarities, model.coef_, class_scores(similarities, model.coef_), data
        )

    @property
    def predicted(self) -> np.ndarray:
        return self.model.winners(by_class(self.scores))

    def details(self, row: int) -> str:
        return self.data.details(row) if row < self.held_out else ""

    @property
    def is_point(self) -> np.ndarray:
        return np.arange(len(self.items)) >= self.held_out

    @property
    def is_mistake(self) -> np.ndarray:
        return (self.predicted != self.classes) & ~self.is_point

    @property
    def doubtful(self) -> list[int]:
        """The mistakes, worst first. If there are none, the held-out items that came closest to being one."""
        scores = np.hstack([-self.scores, self.scores]) if self.scores.shape[1] == 1 else self.scores
        is_own = self.classes[:, None] == np.arange(scores.shape[1])
        margins = (scores[is_own] - np.where(is_own, -np.inf, scores).max(axis=1))[: self.held_out]
        order = np.argsort(margins, kind="stable")
        return (order[self.is_mistake[order]] if self.is_mistake.any() else order[:_CLOSE_CALLS]).tolist()

    def phi(self, row: int) -> np.ndarray:
        """With profiles, or several classes of vectors, each classifier has a space of its own."""
        return self.similarities[row] if self.similarities.ndim == 3 else self.similarities

    @property
    def _fitted(self) -> int | None:
        """The rows that decide a view's axes."""
        return self.held_out if part_with(self.model, HasProfiles) else None

    def in_view(self, coordinates: np.ndarray) -> np.ndarray:
        """A profile votes for itself far more than for any other item, so its point is drawn in to the items' edge."""
        if self._fitted is None:
            return coordinates
        middle = coordinates[: self.held_out].mean(axis=0)
        offsets = coordinates - middle
        low, high = (edge(offsets[: self.held_out], axis=0) for edge in (np.min, np.max))
        beyond = np.maximum(offsets / np.maximum(high, _ENOUGH_TO_VARY), offsets / np.minimum(low, -_ENOUGH_TO_VARY))
        return middle + offsets / np.maximum(1, beyond.max(axis=1, keepdims=True))

    def by_pca(self, row: int) -> np.ndarray:
        return _principal(self.phi(row), 2, self._fitted)

    def by_scores(self) -> np.ndarray:
        """With several classes: each pulls an item its own way, by its score. So the picture never turns."""
        angles = 2 * np.pi * np.arange(self.scores.shape[1]) / self.scores.shape[1]
        pulls = self.scores
        if len(angles) > 3:  # the other classes' scores would pull it all ways
            pulls = softmax(2 * pulls, axis=1)
        return pulls @ np.column_stack([np.sin(angles), np.cos(angles)])

    def along_classifier(self, row: int) -> np.ndarray:
        """The score, and the direction across it in which the items vary most."""
        phi, weights = self.phi(row), self.weights[row]
        direction = weights / (np.linalg.norm(weights) or 1)
        return np.column_stack(
            [self.scores[:, row], _principal(phi - np.outer(phi @ direction, direction), 1, self._fitted)]
        )

    def by_points(self, points: list[Any], row: int) -> np.ndarray:
        """The similarity to any items, so that two models can be seen on the same axes; or profiles' own votes."""
        if part_with(self.model, HasProfiles):
            return self.phi(row)[:, [*map(self.model.reasonable_items_.index, points)]]
        similarities = self.model.similarity_.similarity(self.items, points)
        return similarities[row] if similarities.ndim == 3 else similarities


@dataclass(frozen=True)
class Point:
    """A reasonable point at its heaviest: `weight` is its vote for the class `favours`, or against it if negative."""

    index: int
    item: Any
    label: Any
    favours: Any
    weight: float
    row: int


def weighted_points(model: Any) -> list[Point]:
    """Heaviest first. With two classes every weight is given as a vote for one of them."""
    points, own = [], list(enumerate(zip(model.reasonable_items_, model.reasonable_labels_.tolist(), strict=True)))
    if part_with(model, HasProfiles):
        # A profile's weight is how far its vote swings, from one of the other points to another.
        space = Space.of(model, Dataset([], [], "strings"))
        for index, (item, label) in own:
            row = classifier_row(model, space.classes[index])[0]
            votes = space.phi(row)[:, index]
            points.append(
                Point(
                    index, item, label, label, float(np.ptp(votes if len(votes) < 3 else np.delete(votes, index))), row
                )
            )
        return sorted(points, key=lambda point: -point.weight)
    for index, (item, label) in own:
        row = int(np.abs(model.coef_[:, index]).argmax())
        weight, favours = float(model.coef_[row, index]), model.classes_[row]
        if len(model.coef_) == 1:
            weight, favours = abs(weight), model.classes_[int(weight > 0)]
        points.append(Point(index, item, label, favours, weight, row))
    return sorted(points, key=lambda point: -abs(point.weight))


def telling_pair(points: list[Point]) -> list[int]:
    """Places in `points` of the heaviest, and of the heaviest that votes another way."""
    other = next((place for place, point in enumerate(points) if point.favours != points[0].favours), 1)
    return [0, other][: len(points)]


def most_swayed(space: Space, point: Point, count: int) -> np.ndarray:
    """The held-out items that get the most of this point's vote."""
    sign = classifier_row(space.model, space.classes[space.held_out + point.index])[1]
    column = space.phi(point.row)[: space.held_out, point.index] * (sign if part_with(space.model, HasProfiles) else 1)
    return np.argsort(-column, kind="stable")[:count]


def confusion(model: Classifier, data: Dataset) -> np.ndarray:
    """True classes × predicted classes."""
    counts = np.zeros((len(model.classes_),) * 2, np.int64)
    np.add.at(
        counts, (class_indices(data.required_labels(), model), class_indices(model.predict(data.items), model)), 1
    )
    return counts


def value_bands(cells: list[Any]) -> tuple[np.ndarray, list[str]]:
    """Each cell's band, and the bands' names: the column's commonest values, or ranges of its numbers."""
    texts = [str(cell) or "(blank)" for cell in cells]
    counts, numbers = Counter(texts), np.array([next(iter(meanings(text).values()), np.nan) for text in texts])
    if len(counts) > _MOST_COLOURS and np.isfinite(numbers).mean() > 0.9:
        edges = np.unique(np.quantile(numbers[np.isfinite(numbers)], np.linspace(0, 1, 6)))
        names = [f"{low:.4g} to {high:.4g}" for low, high in pairwise(edges)]
        bands = np.where(np.isfinite(numbers), edges[1:-1].searchsorted(numbers), len(names))
    else:
        names = sorted(name for name, _ in counts.most_common(_MOST_COLOURS))
        bands = np.array([names.index(text) if text in names else len(names) for text in texts])
    return bands, [*names, "others"][: bands.max() + 1]
