"""SLLC's programme, for items x in the unit ball with signs ℓ, and μ the mean of ℓ x.

    minimise over M   mean of max(0, 1 − ℓ xᵀ M μ / γ) + β ‖M‖²

The loss sees only v = M μ / γ, and the smallest M with a given v is γ v μᵀ / ‖μ‖². What is left is a linear SVM in v,
whose strength of regularisation is β γ² / ‖μ‖².
"""

import numpy as np

from gesl.errors import InputError
from gesl.learn.svm import Separator, hinge_svm

# A μ that is shorter than this is what rounding left of zero.
_NO_PULL = 1e-12


def signed_means(points: np.ndarray, signs: np.ndarray) -> np.ndarray:
    """μ for each row of `signs`."""
    means = signs @ points / len(points)
    return means * (np.linalg.norm(means, axis=-1, keepdims=True) > _NO_PULL)


def separator(points: np.ndarray, signs: np.ndarray, mean: np.ndarray, beta_gamma2: float, tol: float) -> Separator:
    """v, which depends on β and γ only through β γ²."""
    if not mean.any():
        return Separator(np.zeros_like(mean), 0.0)
    return hinge_svm(points * signs[:, None], beta_gamma2 / (mean @ mean), tol)


def matrix_by_cvxpy(points: np.ndarray, signs: np.ndarray, beta: float, gamma: float) -> np.ndarray:
    """The reference, which knows nothing of the reduction: every entry of M is a variable."""
    import cvxpy as cp

    matrix = cp.Variable((points.shape[1],) * 2)
    margins = (points * signs[:, None]) @ (matrix @ (signs @ points / len(points))) / gamma
    problem = cp.Problem(cp.Minimize(cp.sum(cp.pos(1 - margins)) / len(points) + beta * cp.sum_squares(matrix)))
    try:
        problem.solve(solver=cp.CLARABEL, tol_gap_abs=1e-10, tol_gap_rel=1e-10)  # the default leaves M four digits
    except cp.SolverError:
        raise InputError('Clarabel could not solve this programme. Raise beta, or use solver="dual".') from None
    return np.asarray(matrix.value)
