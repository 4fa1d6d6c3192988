"""How much of the data each part of a fit may use, within the budget."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from gesl.config import allowed_items, allowed_work, check_work, current_budget
from gesl.edit.alphabet import Coded
from gesl.edit.compare import typical_work
from gesl.edit.matching import Matcher
from gesl.edit.string_lanes import LANES
from gesl.errors import sample_notices
from gesl.model_selection.splits import stratified_sample
from gesl.models.estimator import Plan

FEW_POINTS = 12
MOST_POINTS = LANES  # more gain little, and take the string kernel a second pass

_FEWEST_POINTS = 4
_FEWEST_ITEMS = 200
_SEARCHED = 2_000
_CANDIDATES = 600
_TABLE_CELLS = 4_000_000
_FRAGMENTS = 200_000
_FRAGMENT_CELLS = 1_000_000

# Nanoseconds and bytes.
_STEP_WORK = 10
_SOLVING_WORK = 40  # for a step and a class
_GRAM_WORK = 0.05  # for a step and an item
_TRIALS_WORK = 200  # for a pair of items and a class
_STEP_BYTES = 24


@dataclass(frozen=True)
class Allowance:
    """The most `points`; the items `trained` on, `searched` on, and that may be points; the `symbols` told apart."""

    points: int
    trained: int
    searched: int
    candidates: int
    symbols: int
    alphabet: int
    fragments: int
    plan: Plan

    @classmethod
    def of(cls, items: Coded, alphabet: int, columns: int, n_points: int | None) -> Self:
        length, matcher = float(items.lengths.mean()) + 1, Matcher(items, items)
        script = typical_work(matcher, in_matrix=False) + _STEP_WORK * length
        fewest = min(len(items), max(_FEWEST_ITEMS, 4 * columns))
        affordable = int(allowed_work() / (2 * script * min(len(items), _SEARCHED)))
        usual = max(_FEWEST_POINTS, min(MOST_POINTS, affordable, max(FEW_POINTS, len(items) // 4)))
        # Up to the usual, a user's number changes nothing else, so that all those models lie on one path.
        points = min(len(items), max(usual, n_points or 0))

        steps = (points + 4) * length  # fragments weigh about as much as four points
        work, memory = points * script + _SOLVING_WORK * steps * columns, _STEP_BYTES * steps
        trained = max(fewest, int(min(len(items), allowed_work() / work, current_budget().bytes(0.5) / memory)))
        check_work(
            f"Aligning {trained:,} items with {points:,} points",
            trained * work,
            trained * memory + 40 * points * length * 5 * columns,
            "Lower n_points, or use fewer classes or shorter items.",
        )
        pairs = allowed_work() / 2 / (_GRAM_WORK * steps + _TRIALS_WORK * columns)
        searched = max(fewest, min(trained, allowed_items(_SEARCHED), int(pairs**0.5)))
        candidates = int(allowed_work() / 20 / (searched * typical_work(matcher, in_matrix=True)))
        symbols = min(alphabet, max(1, int(_TABLE_CELLS / (2 * points * length * columns))))
        fragments = min(_FRAGMENTS, _FRAGMENT_CELLS // columns)
        candidates = max(2 * points, min(_CANDIDATES, candidates))
        medoids = min(candidates, searched) * searched * typical_work(matcher, in_matrix=True)
        # The search aligns its first points twice, and the fit aligns all that were kept.
        aligning = script * (searched * (points + min(points, FEW_POINTS)) + trained * points)
        effort = columns**0.7  # the more classes, the fewer items lie near each one's margin
        solving = searched**2 * (_GRAM_WORK * steps + _TRIALS_WORK * effort) + trained * _SOLVING_WORK * steps * effort
        notices = sample_notices("The costs are learned from", trained, len(items))
        plan = Plan(medoids + aligning, solving, points * script, notices)
        return cls(points, trained, searched, candidates, symbols, alphabet, fragments, plan)

    def candidates_among(self, classes: np.ndarray, seed: int) -> np.ndarray:
        return stratified_sample(classes, self.candidates, seed)
