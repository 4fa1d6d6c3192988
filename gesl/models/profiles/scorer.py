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

        def votes(run: Coded) -> np.ndarray:
            return np.column_stack([self.profiles.votes(run, by_point=True) @ column, self._of_fragments(run) @ column])

        return self._in_batches(votes, items, len(self.profiles.steps.points) + 1)

    def scores(self, items: Coded) -> np.ndarray:
        def scores(run: Coded) -> np.ndarray:
            return self.profiles.votes(run, by_point=False)[:, 0] + self._of_fragments(run) + self.intercept

        return self._in_batches(scores, items, len(self.intercept))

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

    def _in_batches(self, compute: Callable[[Coded], np.ndarray], items: Coded, width: int) -> np.ndarray:
        if not len(items):
            return np.zeros((0, width))
        return np.concatenate(run_blocks(compute, self.profiles.steps.batches(items), "Predicting"))

    def _of_fragments(self, items: Coded) -> np.ndarray:
        if not len(self.fragments.keys):
            return np.zeros((len(items), len(self.intercept)))
        return self.fragments.rows(items) @ self.fragment_weights
