"""The linear SVM without an intercept, by Mehrotra's interior-point method on its dual.

    minimise over v   mean of max(0, 1 − ⟨v, a⟩) + strength ‖v‖²,   where a is an item times its sign

A step costs items × features², and a few dozen reach ten digits however weak the regularisation is.
"""

from typing import NamedTuple

import numpy as np
from scipy.linalg.lapack import dpotrf, dpotrs

from gesl.work import report

_MAX_STEPS = 200
_PATIENCE = 5


class Separator(NamedTuple):
    """`gap` bounds how far the objective is above its least value, as a share of it."""

    weights: np.ndarray
    gap: float


def hinge_svm(signed: np.ndarray, strength: float, tol: float) -> Separator:
    n, width = signed.shape
    if width > n:  # the answer lies in the items' span
        basis, reduced = np.linalg.qr(signed.T)
        weights, gap = hinge_svm(reduced.T, strength, tol)
        return Separator(basis @ weights, gap)
    root = (2 * n * strength) ** -0.5
    rows = root * signed
    # The dual variables u and 1 − u, and the multipliers that keep each above zero.
    shares, prices = np.full((2, n), 0.5), np.ones((2, n))
    best, idle = Separator(np.zeros(width), np.inf), 0
    for step in range(_MAX_STEPS):
        report("Learning the similarity", 1 - 0.9**step)
        weights = shares[0] @ rows
        excess, penalty = rows @ weights - 1, weights @ weights / 2
        primal = np.maximum(-excess, 0).sum() + penalty
        gap = float(1 - (shares[0].sum() - penalty) / primal)
        best, idle = (Separator(root * weights, gap), 0) if gap < best.gap else (best, idle + (best.gap < 1e-4))
        if gap <= tol or idle == _PATIENCE or not _advance(rows, excess, shares, prices):
            break
    return best


def _advance(rows: np.ndarray, excess: np.ndarray, shares: np.ndarray, prices: np.ndarray) -> bool:
    """One predictor and corrector step, in place. False once rounding allows no more."""
    ease = 1 / (prices / shares).sum(axis=0)
    scaled = rows * np.sqrt(ease)[:, None]
    factor, failed = dpotrf(scaled.T @ scaled + np.eye(rows.shape[1]))
    if failed:
        return False

    def direction(products: np.ndarray) -> tuple[np.ndarray, np.ndarray, float]:
        """Towards shares × prices = `products`; and how far one can go that way."""
        wanted = products / shares
        pull = ease * (wanted[0] - wanted[1] - excess)
        move = pull - ease * (rows @ dpotrs(factor, pull @ rows)[0])
        moves = np.array([move, -move])
        changes = wanted - prices - prices * moves / shares
        return moves, changes, 1 / max(1.0, -(moves / shares).min(), -(changes / prices).min())

    moves, changes, length = direction(np.zeros_like(shares))
    now, reachable = (shares * prices).mean(), ((shares + length * moves) * (prices + length * changes)).mean()
    moves, changes, length = direction(reachable**3 / now**2 - moves * changes)
    shares += 0.99 * length * moves
    prices += 0.99 * length * changes
    return True
