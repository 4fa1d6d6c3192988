"""A fitted model's arithmetic, on coded items."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from gesl.edit.alphabet import Coded
from gesl.models.profiles.batches import parents_of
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

    def votes(self, items: Coded, column: np.ndarray) -> np.ndarray:
        """Items × voters, for a mix of the columns. The voters are the points, and then all the fragments as one."""
        return self._in_batches(lambda run: self._votes(run) @ column, items, (len(self.profiles.steps.points) + 1,))

    def scores(self, items: Coded) -> np.ndarray:
        return self._in_batches(lambda run: self._votes(run).sum(axis=1), items, self.intercept.shape) + self.intercept

    def fragment_shares(self, item: Coded, column: np.ndarray) -> np.ndarray:
        """By symbol of one item. A fragment's vote is split equally among its occurrences, and among their symbols."""
        fragments, shares = self.fragments, np.zeros(len(item.codes))
        row, found, parents = fragments.rows(item), fragments.find(item), parents_of(item).tolist()
        votes = row.data * (self.fragment_weights[row.indices] @ column)
        vote_of = dict(zip(fragments.keys[row.indices].tolist(), votes, strict=True))
        occurrences = Counter(keys := found.keys.tolist())
        for key, last in zip(keys, found.lasts.tolist(), strict=True):
            if key in vote_of:
                nodes = fragments.nodes_of(key, last, parents)
                shares[nodes] += vote_of[key] / occurrences[key] / len(nodes)
        return shares

    def _in_batches(self, compute: Callable[[Coded], np.ndarray], items: Coded, shape: tuple[int, ...]) -> np.ndarray:
        if not len(items):
            return np.zeros((0, *shape))
        return np.concatenate(run_blocks(compute, self.profiles.steps.batches(items), "Predicting"))

    def _votes(self, items: Coded) -> np.ndarray:
        fragments = np.zeros((len(items), len(self.intercept)))
        if len(self.fragments.keys):
            fragments = self.fragments.rows(items) @ self.fragment_weights
        return np.concatenate([self.profiles.votes(items), fragments[:, None]], axis=1)
