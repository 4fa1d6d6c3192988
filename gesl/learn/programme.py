"""GESL's convex programme, and what its solvers return.

    minimise  mean V(r) + β ‖C‖²   over  C ≥ 0  and  max(0, ln 2 − η) ≤ B2 ≤ ln 2

The residual r is e_G − B2 for a pair of one class, and B2 + η − e_G for any other.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import entr, expit

from gesl.edit.compare import Counts

LN2 = math.log(2)

LOSSES: dict[str, Callable[[ArrayLike], np.ndarray]] = {
    "hinge": lambda r: np.maximum(r, 0),
    "logistic": lambda r: np.logaddexp(r, 0),
    "squared_hinge": lambda r: np.maximum(r, 0) ** 2,
}
SLOPES = {"logistic": expit, "squared_hinge": lambda r: 2 * np.maximum(r, 0)}
_CONJUGATES: dict[str, Callable[[np.ndarray], float]] = {
    "hinge": lambda u: 0.0,
    "logistic": lambda u: -float((entr(u) + entr(1 - u)).mean()),
    "squared_hinge": lambda u: float((u**2).mean()) / 4,
}


def residuals(edit_costs: np.ndarray, alike: np.ndarray, b2: float, eta_gamma: float) -> np.ndarray:
    return np.where(alike, edit_costs - b2, b2 + eta_gamma - edit_costs)


@dataclass(frozen=True)
class Programme:
    counts: Counts
    alike: np.ndarray
    beta: float
    eta_gamma: float
    loss: str = "hinge"
    bounds: np.ndarray | None = None  # the least and the most that each cost may be, as two rows

    @property
    def cost_range(self) -> np.ndarray:
        return np.repeat([[0], [np.inf]], len(self.counts.cells), axis=1) if self.bounds is None else self.bounds

    @property
    def b2_range(self) -> tuple[float, float]:
        return max(0.0, LN2 - self.eta_gamma), LN2

    def dual_value(self, u: np.ndarray, pull: np.ndarray) -> float:
        """A lower bound on the optimum, from multipliers `u` and their `pull`, the mean of −u s #."""
        of_alike = float((u * self.alike).sum()) / len(u)
        of_unlike = float(u.sum()) / len(u) - of_alike
        threshold = max(b2 * (of_alike - of_unlike) for b2 in self.b2_range)
        costs = np.clip(pull / (2 * self.beta), *self.cost_range)
        penalty = float((costs * (self.beta * costs - pull)).sum())
        return self.eta_gamma * of_unlike + penalty - threshold - _CONJUGATES[self.loss](u)


@dataclass(frozen=True)
class Solution:
    """`costs` has one entry for each column of the counts. A row of `history` holds passes, primal and dual."""

    costs: np.ndarray
    b2: float
    loss: float
    history: np.ndarray
    multipliers: np.ndarray | None = None

    @property
    def objective(self) -> float:
        return float(self.history[-1, 1])

    @property
    def gap(self) -> float:
        return relative_gap(*self.history[-1, 1:])


def relative_gap(primal: float, dual: float) -> float:
    return float(max(0.0, primal - dual) / primal) if primal > 0 else 0.0


def share_converged(gap: float, tol: float) -> float:
    """Progress from 0 to 1, by the digits of the gap that are settled."""
    return min(1.0, max(0.0, math.log(max(gap, tol)) / math.log(min(tol, 0.5))))
