"""Why a classifier predicts what it does for one item."""

from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from gesl.edit.script import Step
from gesl.errors import InputError, check_count
from gesl.learn.path import class_scores
from gesl.model_selection.measures import label_array
from gesl.model_selection.splits import Items, Labels
from gesl.models.display import votes_html
from gesl.models.inputs import class_place
from gesl.models.protocols import HasScripts, Votes, similarity_of
from gesl.models.similarity import similarities_to


class Vote(NamedTuple):
    """`vote` is `similarity` times `weight`, and `point` is a place in the model's `reasonable_items_`."""

    point: int
    item: Any
    label: Hashable
    similarity: float
    weight: float
    vote: float


class Neighbour(NamedTuple):
    """`place` is an index into the items that were given."""

    place: int
    item: Any
    distance: float


@dataclass(frozen=True, eq=False)
class Explanation:
    """`score` is the item's `decision_function`, and `votes` holds each reasonable point's share in it.

    With two classes a positive vote favours `classes_[1]`. With more, these are the votes for the predicted class,
    and `votes_for` gives another's. `before` and `after` map each class to its items that are nearest by the plain
    distance, and by the model's own.
    """

    item: Any
    prediction: Hashable
    score: float | np.ndarray
    before: dict[Hashable, list[Neighbour]]
    after: dict[Hashable, list[Neighbour]]
    _model: Votes = field(repr=False)
    _similarities: np.ndarray = field(repr=False)

    def _repr_html_(self) -> str:
        return votes_html(self, self._model)

    @property
    def votes(self) -> list[Vote]:
        return self.votes_for(self._model.classes_.tolist()[1] if len(self._model.coef_) == 1 else self.prediction)

    @property
    def columns(self) -> dict[str, float]:
        """For an item made of several columns, each one's share in the score for the predicted class."""
        return self._model.column_shares(self.item, self.prediction)

    def votes_for(self, label: Hashable) -> list[Vote]:
        """Strongest first, and positive where they favour the class `label`."""
        model, classes = self._model, self._model.classes_.tolist()
        place = class_place(label, model.classes_)
        row = place if len(classes) > 2 else 0
        weights = model.coef_[row] * (-1 if len(classes) == 2 and place == 0 else 1)
        points = zip(model.reasonable_items_, model.reasonable_labels_.tolist(), strict=True)
        numbers = zip(self._similarities[row].tolist(), weights.tolist(), strict=True)
        votes = [
            Vote(point, item, own, similarity, weight, similarity * weight)
            for point, ((item, own), (similarity, weight)) in enumerate(zip(points, numbers, strict=True))
            if weight
        ]
        return sorted(votes, key=lambda vote: -abs(vote.vote))

    def script(self, point: int) -> list[Step]:
        """The edits from the item to a vote's `point`. The similarity's `step_cost` prices each."""
        similarity, points = similarity_of(self._model), self._model.reasonable_items_
        if not isinstance(similarity, HasScripts):
            raise InputError("This similarity compares items without edit scripts. Look at the votes instead.")
        return similarity.script(self.item, points[check_count("point", point, 0, len(points) - 1)])


def explain(model: Votes, alone: Items, items: Items | None, labels: Labels | None, neighbours: int) -> Explanation:
    """`alone` holds the one item, and it and the `items` are checked."""
    similarities = similarities_to(model.similarity_, alone, model.reasonable_items_)
    scores = class_scores(similarities, model.coef_)
    before, after = ({}, {}) if items is None else _nearest(model, alone, items, labels, neighbours)
    return Explanation(
        alone[0],
        model.predict(alone).tolist()[0],
        float(scores[0, 0]) if len(model.coef_) == 1 else scores[0],
        before,
        after,
        model,
        np.broadcast_to(similarities[..., 0, :], model.coef_.shape),
    )


def _nearest(
    model: Votes, alone: Items, items: Items, labels: Labels, count: int
) -> list[dict[Hashable, list[Neighbour]]]:
    similarity, count = model.similarity_, check_count("neighbours", count)
    owners = () if labels is None else label_array(labels).tolist()
    if not len(items) == len(owners) > 0:
        raise InputError("Neighbours are sought among labelled items. Give items and labels, one for each.")

    def by_class(distances: np.ndarray) -> dict[Hashable, list[Neighbour]]:
        nearest = {}
        for place, label in enumerate(model.classes_.tolist()):
            # With several classes of vectors, each class has a similarity of its own.
            row = distances[0] if distances.ndim == 2 else distances[min(place, len(distances) - 1), 0]
            own = np.flatnonzero([owner == label for owner in owners])
            closest = own[np.argsort(row[own], kind="stable")[:count]].tolist()
            nearest[label] = [Neighbour(index, items[index], float(row[index])) for index in closest]
        return nearest

    return [by_class(measure(alone, items)) for measure in (similarity.plain_distance, similarity.dissimilarity)]
