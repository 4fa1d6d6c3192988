"""A fitted model's arithmetic, on coded items."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from gesl.edit.alphabet import Coded
from gesl.models.profiles.fragments import Fragments
from gesl.models.profiles.steps import Profiles
from gesl.work import run_blocks


@dataclass(frozen=True)
class Scorer:
    """The last axis of all weights is a column: a class against the rest, or the second of two classes."""

    profiles: Profiles
    fragments: Fragments
    fragment_weights: np.ndarray
    intercept: np.ndarray

    def votes(self, items: Coded) -> np.ndarray:
        """At [item, voter, column]. The voters are the points, and then all the fragments as one."""
        return self._in_batches(self._votes, items, (len(self.profiles.steps.points) + 1, len(self.intercept)))

    def scores(self, items: Coded) -> np.ndarray:
        return self._in_batches(lambda run: self._votes(run).sum(axis=1), items, self.intercept.shape) + self.intercept

    def _in_batches(self, compute: Callable[[Coded], np.ndarray], items: Coded, shape: tuple[int, ...]) -> np.ndarray:
        if not len(items):
            return np.zeros((0, *shape))
        return np.concatenate(run_blocks(compute, self.profiles.steps.batches(items), "Predicting"))

    def _votes(self, items: Coded) -> np.ndarray:
        fragments = np.zeros((len(items), len(self.intercept)))
        if len(self.fragments.keys):
            fragments = self.fragments.rows(items) @ self.fragment_weights
        return np.concatenate([self.profiles.votes(items), fragments[:, None]], axis=1)
