"""The programme stated to cvxpy and solved by Clarabel: the reference, and the way to add convex constraints."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np

from gesl.errors import InputError
from gesl.learn.programme import LOSSES, Programme, Solution, residuals

if TYPE_CHECKING:
    import cvxpy as cp

# Takes a cvxpy variable with one entry for each column of the counts.
Constraints = Callable[["cp.Variable"], list["cp.Constraint"]]


def _solved(objective: "cp.Expression", constraints: list["cp.Constraint"]) -> Any:
    """Clarabel's own result, which holds the dual value that `Problem.solve` drops."""
    import cvxpy as cp

    problem = cp.Problem(cp.Minimize(objective), constraints)
    try:
        data, chain, inverse = problem.get_problem_data(cp.CLARABEL, solver_opts={})
        result = chain.solve_via_data(problem, data)
        problem.unpack_results(result, chain, inverse)
    except cp.DCPError:
        raise InputError("A constraint is not convex by cvxpy's rules. Restate it.") from None
    except cp.SolverError:
        raise InputError("Clarabel could not solve this programme. Raise beta, or use fewer pairs.") from None
    if problem.status not in cp.settings.SOLUTION_PRESENT:
        raise InputError("No costs meet all the constraints. Loosen them: costs are never negative.")
    return result


def solve_by_cvxpy(programme: Programme, constraints: Constraints | None = None) -> Solution:
    import cvxpy as cp

    counts, alike = programme.counts.sparse(), programme.alike
    costs, b2 = cp.Variable(counts.shape[1]), cp.Variable()
    residual = cp.multiply(np.where(alike, 1, -1), counts @ costs - b2) + programme.eta_gamma * ~alike
    losses = {"hinge": cp.pos, "logistic": cp.logistic, "squared_hinge": lambda r: cp.square(cp.pos(r))}
    (least, most), (low, high) = programme.cost_range, programme.b2_range
    capped = np.flatnonzero(np.isfinite(most))
    limits = [costs >= least, b2 >= low, b2 <= high, *([costs[capped] <= most[capped]] if len(capped) else [])]
    clarabel = _solved(
        cp.sum(losses[programme.loss](residual)) / len(alike) + programme.beta * cp.sum_squares(costs),
        limits + (constraints(costs) if constraints else []),
    )
    found, threshold = np.clip(np.asarray(costs.value), least, most), float(np.clip(np.asarray(b2.value), low, high))
    loss = float(LOSSES[programme.loss](residuals(counts @ found, alike, threshold, programme.eta_gamma)).mean())
    primal = loss + programme.beta * float((found**2).sum())
    history = [(clarabel.iterations, primal, primal - abs(clarabel.obj_val - clarabel.obj_val_dual))]
    return Solution(found, threshold, loss, np.array(history))


def nearest_allowed(costs: np.ndarray, settled: np.ndarray, constraints: Constraints) -> np.ndarray:
    """Move the costs that are not `settled` as little as the constraints need."""
    import cvxpy as cp

    moved = cp.Variable(len(costs), nonneg=True)
    # A heavy weight, not an equality: the settled costs meet the constraints only to the solver's precision.
    _solved(cp.sum_squares(cp.multiply(np.where(settled, 1e3, 1), moved - costs)), constraints(moved))
    return np.where(settled, costs, np.maximum(np.asarray(moved.value), 0))
