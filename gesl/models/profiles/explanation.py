"""An item's score, shared out exactly among its symbols."""

from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from gesl.edit.alphabet import Coded
from gesl.edit.items import Item, symbols_of
from gesl.edit.script import Step, steps_of
from gesl.errors import check_count
from gesl.kinds.joined import columns_of
from gesl.kinds.reading import Reading
from gesl.models.display import shares_html
from gesl.models.inputs import class_place
from gesl.models.profiles.scorer import Scorer


class Shares(NamedTuple):
    """The `score` for one class, where more speaks for it, split in two ways.

    It is `intercept + symbols.sum() + gap`, with a share for each symbol, or each node in preorder, and the points'
    deletions in `gap`. It is also `intercept + points.sum() + fragments`, with the vote of each reasonable point.
    """

    label: Hashable
    score: float
    intercept: float
    symbols: np.ndarray
    gap: float
    points: np.ndarray
    fragments: float


class WeightedStep(NamedTuple):
    """The weights of a script sum to its point's vote."""

    step: Step
    weight: float


def column_for(label: Hashable, classes: np.ndarray) -> np.ndarray:
    """Multiplies the last axis of a model's weights into those that speak for one class."""
    return np.array([[-1.0], [1.0]] if len(classes) == 2 else np.eye(len(classes)))[class_place(label, classes)]


@dataclass(frozen=True, eq=False)
class ProfileExplanation:
    """`score` is the item's `decision_function`. `nearness`, from 0 to 1, is what scaled each point's weights."""

    item: Item
    prediction: Hashable
    score: float | np.ndarray
    probabilities: dict[Hashable, float]
    classes: np.ndarray
    points: list[Item]
    nearness: np.ndarray
    _scorer: Scorer = field(repr=False)
    _coded: Coded = field(repr=False)
    _places: np.ndarray = field(repr=False)
    _reading: Reading | None = field(repr=False)

    def _repr_html_(self) -> str:
        return shares_html(self, self._reading)

    @property
    def columns(self) -> dict[str, float]:
        """For an item made of several columns, each one's share in the score for the predicted class."""
        return self.columns_for(self.prediction)

    def columns_for(self, label: Hashable) -> dict[str, float]:
        if not (self._reading and self._reading.joined):
            return {}
        owners, names = columns_of(symbols_of(self.item), self._reading), self._reading.joined
        shares = np.bincount(np.array(owners, np.int64), self.shares_for(label).symbols, len(names))
        return dict(zip(names, shares.tolist(), strict=True))

    @property
    def shares(self) -> Shares:
        """Those that sum to `score`: for the second of two classes, and else for the predicted one."""
        return self.shares_for(self.classes.tolist()[1] if len(self.classes) == 2 else self.prediction)

    def shares_for(self, label: Hashable) -> Shares:
        column = column_for(label, self.classes)
        of_symbols, of_slots = zip(*(self._weights(point, column) for point in range(len(self.points))), strict=True)
        gaps = np.array([weights.sum() for weights in of_slots])
        fragments = self._scorer.fragment_shares(self._coded, column)
        votes, intercept = np.sum(of_symbols, axis=1) + gaps, float(self._scorer.intercept @ column)
        score, symbols = float(intercept + votes.sum() + fragments.sum()), np.sum(of_symbols, axis=0) + fragments
        return Shares(label, score, intercept, symbols, float(gaps.sum()), votes, float(fragments.sum()))

    def script(self, point: int, label: Hashable) -> list[WeightedStep]:
        """The steps from one of the `points` to the item, each with its weight for the class `label`."""
        point = check_count("point", point, 0, len(self.points) - 1)
        of_symbols, of_slots = self._weights(point, column_for(label, self.classes))
        slots, inserted = np.divmod(self._places[:, point], 2)
        partners = np.full(len(self.points[point]), -1)
        partners[slots[inserted == 0] - 1] = np.flatnonzero(inserted == 0)
        steps = steps_of(symbols_of(self.points[point]), symbols_of(self.item), partners.tolist())
        weights = (of_slots[s.source_index] if s.target_index is None else of_symbols[s.target_index] for s in steps)
        return [WeightedStep(step, float(weight)) for step, weight in zip(steps, weights, strict=True)]

    def _weights(self, point: int, column: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Of each symbol of the item; and of each symbol of the point, if it is deleted."""
        profiles = self._scorer.profiles
        table, (slots, inserted) = profiles.of_point(point), np.divmod(self._places[:, point].astype(np.int64), 2)
        outcomes = 1 + profiles.steps.kinds_of(self._coded) + inserted * (profiles.steps.symbols + 1)
        deleted = table[:, 0] @ column
        deleted[slots[inserted == 0]] = 0
        return self.nearness[point] * (table[slots, outcomes] @ column), self.nearness[point] * deleted[1:]
