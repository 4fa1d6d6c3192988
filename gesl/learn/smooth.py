"""The programme with a smooth loss, by L-BFGS-B on the primal. The dual at u = V′(r) certifies the answer."""

import numpy as np
from scipy.optimize import minimize

from gesl.learn.blas import one_blas_thread
from gesl.learn.programme import LOSSES, SLOPES, Programme, Solution, relative_gap, residuals, share_converged
from gesl.work import report

_MAX_STEPS = 5_000


@one_blas_thread()
def solve_smooth(programme: Programme, tol: float, start: Solution | None = None) -> Solution:
    counts, alike, beta = programme.counts.sparse(), programme.alike, programme.beta
    n, signs = len(alike), np.where(alike, 1.0, -1.0)
    # Frequent operations bend the objective far more than rare ones; these units even that out.
    units = np.append(1 / np.sqrt(counts.power(2).sum(axis=0) / (2 * n) + 2 * beta), 1)
    history: list[tuple[float, float, float]] = []
    best = np.empty(0), 0.0, np.inf

    def evaluate(point: np.ndarray) -> tuple[float, np.ndarray]:
        nonlocal best
        costs, b2 = np.clip((point * units)[:-1], *programme.cost_range), float(point[-1])
        residual = residuals(counts @ costs, alike, b2, programme.eta_gamma)
        loss, u = float(LOSSES[programme.loss](residual).mean()), SLOPES[programme.loss](residual)
        pull = -(u * signs) @ counts / n
        objective = loss + beta * float((costs**2).sum())
        primal, dual = history[-1][1:] if history else (np.inf, 0.0)
        if objective < primal:
            best = costs, b2, loss
        history.append((len(history) + 1, min(primal, objective), max(dual, programme.dual_value(u, pull))))
        return objective, np.append(2 * beta * costs - pull, -(u * signs).mean()) * units

    def check(point: np.ndarray) -> None:
        if (gap := relative_gap(*history[-1][1:])) <= tol:
            raise StopIteration
        report("Learning the costs", share_converged(gap, tol))

    bounds = np.column_stack([programme.cost_range, programme.b2_range]) / units
    first = np.clip(np.zeros(len(units)) if start is None else np.append(start.costs, start.b2) / units, *bounds)
    options = {"maxiter": _MAX_STEPS, "maxcor": 20, "ftol": 0, "gtol": 0}
    minimize(evaluate, first, jac=True, method="L-BFGS-B", bounds=bounds.T, callback=check, options=options)
    return Solution(*best, np.array(history))
