"""The one convex programme, on all the items, under the settings that the search chose."""

from dataclasses import replace

import numpy as np
from scipy.sparse import csr_array, hstack

from gesl.edit.alphabet import Coded
from gesl.learn.squared_hinge import HingeFit, dot_rows, solve, weighted_sum
from gesl.models.profiles.batches import stacked, take
from gesl.models.profiles.fragments import Fragments
from gesl.models.profiles.scorer import Scorer
from gesl.models.profiles.search import Choice, fragment_share, unit_scale
from gesl.models.profiles.sizing import Allowance
from gesl.models.profiles.steps import Profiles
from gesl.work import run_blocks

_PRUNED_TO = 1 / 3
_DIGITS = 6


class ProfileProgramme:
    """The items' features, scaled. `most` caps the weights of each column, beside its intercept."""

    def __init__(self, items: Coded, choice: Choice, sizes: Allowance, most: int | None) -> None:
        self.steps, self.lam, self.most = choice.steps, choice.lam, most
        self.fragments, rarity = Fragments(np.zeros(0, np.int64), sizes.alphabet, 3), np.zeros(0)
        if choice.fragments:
            self.fragments, rarity = Fragments.learned_from(items, sizes.alphabet, sizes.fragments)
        share = fragment_share(choice.fragments)
        steps_scale = np.sqrt(1 - share) * unit_scale(choice.gram)
        self.scales = np.concatenate([np.full(self.steps.width, steps_scale), rarity * choice.fragment_scale])
        self.rows = stacked(run_blocks(self._rows_of, self.steps.batches(items), "Finding the scripts"))

    def _rows_of(self, items: Coded) -> csr_array:
        rows = self.steps.rows(items)
        if len(self.fragments.keys):
            rows = hstack([rows, self.fragments.rows(items)], format="csr")
        rows.data *= self.scales[rows.indices]
        return rows

    def solved(self, signs: np.ndarray, duals: np.ndarray) -> list[HingeFit]:
        """A solution for each row of `signs`, in which 0 leaves an item out. The solver starts from `duals`."""
        return run_blocks(lambda row: self._pruned(signs[row], duals[row]), range(len(signs)), "Learning the costs")

    def _pruned(self, signs: np.ndarray, duals: np.ndarray) -> HingeFit:
        """Drop the weights that move the scores least and solve again, a part at a time, until few enough are left."""
        rows, kept = self.rows, np.arange(self.rows.shape[1])
        solution = solve(rows, signs, self.lam, duals)
        while self.most is not None and (count := np.count_nonzero(solution.weights)) > self.most:
            shares = (signs != 0) / np.count_nonzero(signs)
            squares = csr_array((rows.data**2, rows.indices, rows.indptr), rows.shape)
            spread = np.maximum(weighted_sum(squares, shares) - weighted_sum(rows, shares) ** 2, 0)
            order = np.argsort(-(solution.weights**2) * spread, kind="stable")
            best = np.sort(order[: max(self.most, int(count * _PRUNED_TO))])
            rows, kept = rows[:, best], kept[best]
            solution = solve(rows, signs, self.lam, solution.duals)
        weights = np.zeros(self.rows.shape[1])
        weights[kept] = solution.weights
        return solution._replace(weights=weights)

    def scores(self, solutions: list[HingeFit]) -> np.ndarray:
        return np.column_stack([dot_rows(self.rows, one.weights) + one.intercept for one in solutions])

    def scorer(self, solutions: list[HingeFit]) -> tuple[Scorer, np.ndarray]:
        """The model without the points and fragments that have no weight, and which points it keeps."""
        steps = self.steps
        weights = _rounded(np.column_stack([one.weights * self.scales for one in solutions]))
        by_knot, of_fragments = (
            weights[: steps.width].reshape(-1, steps.outcomes, len(solutions)),
            weights[steps.width :],
        )
        voting, known = (
            np.logical_or.reduceat(by_knot.any(axis=(1, 2)), steps.first_knots[:-1]),
            of_fragments.any(axis=1),
        )
        voting[0] |= not voting.any()
        kept = replace(steps, points=take(steps.points, np.flatnonzero(voting)), alignments=steps.alignments[voting])
        profiles = Profiles(kept, by_knot[np.repeat(voting, np.diff(steps.first_knots))])
        fragments = replace(self.fragments, keys=self.fragments.keys[known])
        return Scorer(profiles, fragments, of_fragments[known], np.array([one.intercept for one in solutions])), voting


def _rounded(weights: np.ndarray) -> np.ndarray:
    """The solver's last digits are noise, and would double the size of the model file."""
    largest = np.abs(weights).max()
    return np.round(weights, _DIGITS - int(np.log10(largest))) if largest else weights
