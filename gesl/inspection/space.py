"""Items in ϕ-space, where each axis is the similarity to one reasonable point, and flat views of it."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from gesl.data.dataset import Dataset
from gesl.learn.path import class_scores, predicted_classes
from gesl.models.base import Classifier
from gesl.models.protocols import Votes

PLOTTED_ITEMS = 600
_CLOSE_CALLS = 10
_ENOUGH_TO_VARY = 1e-12


def class_indices(labels: Any, model: Any) -> np.ndarray:
    """Each label's place among the model's classes. A label from a file may be the text of a class."""
    places = {str(name): place for place, name in enumerate(model.classes_.tolist())}
    return np.array([places[str(label)] for label in labels], np.int64)


def classifier_row(model: Votes, class_index: int) -> tuple[int, int]:
    """Which weights speak for a class, and with which sign."""
    return (0, 2 * class_index - 1) if len(model.coef_) == 1 else (class_index, 1)


def spread_out(coordinates: np.ndarray) -> np.ndarray:
    """Items that lie on one line, moved off it at random, so that each can be seen."""
    return np.column_stack([coordinates[:, 0], np.random.default_rng(0).uniform(-1, 1, len(coordinates))])


def _principal(points: np.ndarray, count: int) -> np.ndarray:
    """Each axis points to where its largest loading is, so that a picture does not flip between runs."""
    centred = points - points.mean(axis=0)
    axes = np.linalg.svd(centred, full_matrices=False)[2][:count]
    axes = axes * np.sign(axes[np.arange(len(axes)), np.abs(axes).argmax(axis=1)])[:, None]
    projected = centred @ axes.T
    projected[:, projected.var(axis=0) < _ENOUGH_TO_VARY] = 0
    return np.pad(projected, ((0, 0), (0, count - len(axes))))


@dataclass(frozen=True, eq=False)
class Space:
    """Rows are the held-out items, and then the model's own reasonable points."""

    model: Votes
    items: list[Any]
    classes: np.ndarray
    held_out: int
    similarities: np.ndarray
    scores: np.ndarray

    @classmethod
    def of(cls, model: Votes, data: Dataset) -> "Space":
        items = [*data.items, *model.reasonable_items_]
        classes = class_indices([*data.required_labels(), *model.reasonable_labels_.tolist()], model)
        similarities = model.similarity_.similarity(items, model.reasonable_items_)
        return cls(model, items, classes, len(data), similarities, class_scores(similarities, model.coef_))

    @property
    def predicted(self) -> np.ndarray:
        return predicted_classes(self.scores)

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
        """With several classes of vectors, each classifier has a space of its own."""
        return self.similarities[row] if self.similarities.ndim == 3 else self.similarities

    def by_pca(self, row: int) -> np.ndarray:
        return _principal(self.phi(row), 2)

    def along_classifier(self, row: int) -> np.ndarray:
        """The score, and the direction across it in which the items vary most."""
        phi, weights = self.phi(row), self.model.coef_[row]
        direction = weights / (np.linalg.norm(weights) or 1)
        return np.column_stack([self.scores[:, row], _principal(phi - np.outer(phi @ direction, direction), 1)])

    def by_points(self, points: list[Any], row: int) -> np.ndarray:
        """The similarity to any items, so that another model can be seen on the same axes."""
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


def weighted_points(model: Votes) -> list[Point]:
    """Heaviest first. With two classes every weight is given as a vote for one of them."""
    points = []
    for index, (item, label) in enumerate(zip(model.reasonable_items_, model.reasonable_labels_.tolist(), strict=True)):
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
    """The held-out items that get the most of this point's vote, which are those most similar to it."""
    return np.argsort(-space.phi(point.row)[: space.held_out, point.index], kind="stable")[:count]


def confusion(model: Classifier, data: Dataset) -> np.ndarray:
    """True classes × predicted classes."""
    counts = np.zeros((len(model.classes_),) * 2, np.int64)
    np.add.at(
        counts, (class_indices(data.required_labels(), model), class_indices(model.predict(data.items), model)), 1
    )
    return counts
