"""How good a model's probabilities are on labelled items."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from gesl.models.confidence import Calibration

_BINS = 10


class Reliability(NamedTuple):
    """For each tenth of the scale that has items: the mean probability `claimed`, and the share `observed`."""

    claimed: np.ndarray
    observed: np.ndarray
    items: np.ndarray

    @classmethod
    def of(cls, chances: np.ndarray, outcomes: np.ndarray) -> "Reliability":
        bins = np.unique(np.minimum((chances * _BINS).astype(np.int64), _BINS - 1), return_inverse=True)[1]
        items = np.bincount(bins)
        return cls(np.bincount(bins, chances) / items, np.bincount(bins, outcomes) / items, items)

    @property
    def error(self) -> float:
        """The expected calibration error."""
        return float(np.average(np.abs(self.claimed - self.observed), weights=self.items))


class Operating(NamedTuple):
    """What comes of naming one class from a `threshold` on. Each is a number, or an array along the thresholds."""

    threshold: np.ndarray
    recall: np.ndarray
    precision: np.ndarray
    false_alarms: np.ndarray


class Coverage(NamedTuple):
    """The share of sets that hold the true class, their mean size, and the share with just one class."""

    reached: float
    mean_size: float
    decided: float


@dataclass(frozen=True, eq=False)
class Probabilities:
    """`targets` index the classes, and are -1 for one that the model lacks."""

    calibration: Calibration
    scores: np.ndarray
    targets: np.ndarray

    @cached_property
    def chances(self) -> np.ndarray:
        return self.calibration.probabilities(self.scores)

    def reliability(self, place: int | None = None) -> Reliability:
        """Of one class's probability; or of the likeliest class's."""
        if place is None:
            return Reliability.of(self.chances.max(axis=1), self.chances.argmax(axis=1) == self.targets)
        return Reliability.of(self.chances[:, place], self.targets == place)

    def operating(self, place: int, thresholds: np.ndarray | float | None = None) -> Operating:
        """At every threshold that matters, from the highest down, unless some are given."""
        chances, own = self.chances[:, place], self.targets == place
        at = np.asarray(np.append(np.inf, np.unique(chances)[::-1]) if thresholds is None else thresholds)
        hits, alarms = (side.sum() - np.sort(chances[side]).searchsorted(at) for side in (own, ~own))
        precision = np.where(hits + alarms > 0, hits / np.maximum(hits + alarms, 1), np.nan)
        return Operating(np.minimum(at, 1), hits / max(1, own.sum()), precision, alarms / max(1, (~own).sum()))

    def coverage(self, wanted: float) -> Coverage:
        sets = self.calibration.sets(self.chances, wanted)
        held, sizes = sets[np.arange(len(sets)), self.targets] & (self.targets >= 0), sets.sum(axis=1)
        return Coverage(float(held.mean()), float(sizes.mean()), float((sizes == 1).mean()))
