"""The linear SVM with the squared hinge, by dual coordinate descent (Hsieh and others, 2008).

    minimise over w, b   Σ c max(0, 1 − y (⟨w, x − x̄⟩ + b))² + λ (‖w‖² + b² / INTERCEPT)

Centring is what makes the descent quick. It is implicit, so the rows stay sparse. A dual a has the sign of its y, and
w = Σ a (x − x̄). On the items with a ≠ 0 the optimum is a ridge regression, which gives leave-one-out scores.
The `signs` hold c y, where c is what an item counts for.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy.linalg.lapack import spotrf, strtri
from scipy.sparse import csr_array

from gesl.jit import summing_kernel
from gesl.work import stop_if_cancelled

Array = np.ndarray

INTERCEPT = 0.25

_MAX_ROUNDS = 100
_SWEEPS_OF_SUPPORT = 4
_SEARCH_TOLERANCE = 1e-2


class HingeFit(NamedTuple):
    """A row x scores ⟨weights, x⟩ + intercept."""

    weights: Array
    intercept: float
    duals: Array
    converged: bool


def solve(rows: csr_array, signs: Array, lam: float, start: Array, tol: float = 1e-3) -> HingeFit:
    """Fit to the rows whose sign is not 0, from the duals `start`, until no item's gradient exceeds `tol`."""
    parts, used = (rows.indptr, rows.indices, rows.data), np.flatnonzero(signs)
    mean = weighted_sum(rows, (signs != 0) / len(used))
    along, squares = dot_rows(rows, mean), np.empty(len(signs))
    _square_rows(*parts, squares)
    offset = mean @ mean + INTERCEPT
    duals = np.where(start * signs > 0, start, 0.0)
    summed, totals = weighted_sum(rows, duals), np.array([duals.sum(), duals @ along])
    state = (signs, lam, along, squares - 2 * along + offset, offset, duals, summed, totals)
    converged = _descend(lambda order: _sweep_rows(*parts, order, *state), used, duals, tol)
    return HingeFit(summed - totals[0] * mean, float(totals[0] * offset - totals[1]), duals, converged)


def leave_one_out(
    gram: Array, signs: Array, lam: float, start: Array, groups: Array | None = None
) -> tuple[Array, Array]:
    """The duals, and each item's score had it been left out, with its group, while the others kept their sides.

    `gram` holds the centred rows' products plus INTERCEPT, in single precision.
    """
    duals = start.copy()
    scores = gram @ duals.astype(np.float32)
    everything = np.arange(len(signs))
    _descend(lambda order: _sweep_gram(gram, order, signs, lam, duals, scores), everything, duals, _SEARCH_TOLERANCE)
    support = np.flatnonzero(duals)
    ridge = gram[support].take(support, axis=1)
    ridge[np.diag_indices(len(support))] += lam / np.abs(signs[support])
    factor, failed = spotrf(ridge.T, lower=True, overwrite_a=True)
    inverse = strtri(factor, lower=True, overwrite_c=True)[0]
    if failed:  # rounding has spoilt the factor, so these items count as undecided
        scores[support] = 0
    elif groups is None:
        scores[support] = np.sign(signs[support]) - duals[support] / np.einsum("ij,ij->j", inverse, inverse)
    else:
        inverse = inverse.T @ inverse
        for group in np.unique(groups[support]):
            own, members = np.flatnonzero(groups[support] == group), np.flatnonzero(groups == group)
            change = np.linalg.solve(inverse[np.ix_(own, own)], duals[support[own]]) @ inverse[own]
            scores[members] -= gram[np.ix_(members, support)] @ change
    return duals, scores.astype(float)


def weighted_sum(rows: csr_array, factors: Array) -> Array:
    """`factors @ rows`, without SciPy's copy of the rows in double precision."""
    total = np.zeros(rows.shape[1])
    _add_rows(rows.indptr, rows.indices, rows.data, factors, total)
    return total


def dot_rows(rows: csr_array, weights: Array) -> Array:
    """`rows @ weights`, likewise."""
    products = np.empty(rows.shape[0])
    _dot_rows(rows.indptr, rows.indices, rows.data, weights, products)
    return products


def _descend(sweep: Callable[[Array], float], items: Array, duals: Array, tol: float) -> bool:
    rng = np.random.default_rng(0)
    for _ in range(_MAX_ROUNDS):
        if sweep(rng.permutation(items)) < tol:
            return True
        for _ in range(_SWEEPS_OF_SUPPORT):
            stop_if_cancelled()
            if sweep(rng.permutation(np.flatnonzero(duals))) < tol:
                break
    return False


@summing_kernel
def _step(dual: float, sign: float, score: float, curvature: float, lam: float) -> float:
    ridge = lam / abs(sign)
    moved = dual + (np.sign(sign) - score - ridge * dual) / (curvature + ridge)
    return moved - dual if moved * sign > 0 else -dual


@summing_kernel
def _sweep_gram(gram: Array, order: Array, signs: Array, lam: float, duals: Array, scores: Array) -> float:
    worst = 0.0
    for item in order:
        step = _step(duals[item], signs[item], scores[item], gram[item, item], lam)
        if step != 0:
            worst = max(worst, abs(step) * (gram[item, item] + lam / abs(signs[item])))
            duals[item] += step
            narrow, row = np.float32(step), gram[item]
            for other in range(len(scores)):
                scores[other] += narrow * row[other]
    return worst


@summing_kernel
def _dot(starts: Array, columns: Array, values: Array, row: int, weights: Array) -> float:
    total = 0.0
    for entry in range(np.uint64(starts[row]), np.uint64(starts[row + 1])):
        total += values[entry] * weights[np.uint32(columns[entry])]
    return total


@summing_kernel
def _add(starts: Array, columns: Array, values: Array, row: int, factor: float, total: Array) -> None:
    for entry in range(np.uint64(starts[row]), np.uint64(starts[row + 1])):
        total[np.uint32(columns[entry])] += factor * values[entry]


@summing_kernel
def _sweep_rows(
    starts: Array, columns: Array, values: Array, order: Array, signs: Array, lam: float,
    along: Array, curvatures: Array, offset: float, duals: Array, summed: Array, totals: Array,
) -> float:  # fmt: skip
    """`along` is ⟨x, x̄⟩. Keeps up `summed`, which is Σ a x, and `totals`: Σ a and Σ a ⟨x, x̄⟩."""
    worst = 0.0
    for item in order:
        score = _dot(starts, columns, values, item, summed) + totals[0] * (offset - along[item]) - totals[1]
        step = _step(duals[item], signs[item], score, curvatures[item], lam)
        if step != 0:
            worst = max(worst, abs(step) * (curvatures[item] + lam / abs(signs[item])))
            duals[item] += step
            totals[0] += step
            totals[1] += step * along[item]
            _add(starts, columns, values, item, step, summed)
    return worst


@summing_kernel
def _dot_rows(starts: Array, columns: Array, values: Array, weights: Array, products: Array) -> None:
    for row in range(len(products)):
        products[row] = _dot(starts, columns, values, row, weights)


@summing_kernel
def _add_rows(starts: Array, columns: Array, values: Array, factors: Array, total: Array) -> None:
    for row in range(len(factors)):
        if factors[row] != 0:
            _add(starts, columns, values, row, factors[row], total)


@summing_kernel
def _square_rows(starts: Array, columns: Array, values: Array, squares: Array) -> None:
    for row in range(len(squares)):
        total = 0.0
        for entry in range(starts[row], starts[row + 1]):
            total += np.float64(values[entry]) ** 2
        squares[row] = total
