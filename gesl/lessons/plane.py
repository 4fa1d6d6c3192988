"""Goodness with points in the plane, where it can be seen."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.spatial.distance import cdist

from gesl.theory.goodness import Goodness

CLASS_NAMES = ("blue", "orange")
CLUSTER_SIZE = 20
WANTED_EPSILON, WANTED_GAMMA = 0.1, 0.05

# Like a chessboard, so that no straight line parts the classes.
_CENTRES = ((-1, 1), (1, 1), (1, -1), (-1, -1))
_SPREAD = 0.3


@dataclass(frozen=True, eq=False)
class Plane:
    """`phi` holds each item's mean similarity to the reasonable points of each class."""

    positions: np.ndarray
    classes: np.ndarray
    chosen: np.ndarray
    phi: np.ndarray | None
    goodness: Goodness | None

    @classmethod
    def with_points(cls, chosen: Sequence[int]) -> "Plane":
        """Without a point of each class there is nothing to measure."""
        positions = np.random.default_rng(1).normal(np.repeat(_CENTRES, CLUSTER_SIZE, axis=0), _SPREAD)
        classes, points = np.repeat([0, 1, 0, 1], CLUSTER_SIZE), np.array(chosen, np.int64)
        if len(set(classes[points])) < 2:
            return cls(positions, classes, points, None, None)
        similarities = 2 * np.exp(-cdist(positions, positions[points])) - 1
        phi = np.column_stack([similarities[:, classes[points] == own].mean(axis=1) for own in (0, 1)])
        goodness = Goodness.measured(similarities, classes == 1, classes[points] == 1, len(points) / len(classes))
        return cls(positions, classes, points, phi, goodness.balanced)

    def is_good(self, gamma: float) -> bool:
        return self.goodness is not None and gamma >= WANTED_GAMMA and self.goodness.violations(gamma) <= WANTED_EPSILON

    def is_smallest_good(self, gamma: float) -> bool:
        """No fewer points will do than there are clusters."""
        return self.is_good(gamma) and len(self.chosen) == len(_CENTRES)
