"""The hinge form of the programme, by dual coordinate descent with shrinking.

Each pair has a multiplier u in [0, 1], and C = max(0, −Σ u s # / 2βn), with s = 1 for alike pairs and −1 for others.
With a small βn, one step swings C wildly, and B2 has no penalty at all. So each round adds a proximal term that holds
both near their last values. The gap is always that of the programme itself, without this term.
"""

import math

import numpy as np
from numba import uint64

from gesl.edit.compare import Counts
from gesl.jit import kernel
from gesl.learn.programme import Programme, Solution, relative_gap, residuals, share_converged
from gesl.work import report

Array = np.ndarray

MAX_ROUNDS = 5_000
_MAX_VISITS = 400_000_000  # a round's check of every pair counts as a visit to each
# Found by trial on words, digit chains and glycans; they affect the speed alone.
_EASY_STEP = 1e-3
_OVERSHOOT = 1.3
_NEAR_SHARE = 0.1
_B2_SHARE = 0.1


@kernel
def _copy_rows(
    starts: Array, columns: Array, values: Array, places: Array,
    to_starts: Array, to_columns: Array, to_values: Array, norms: Array,
) -> None:  # fmt: skip
    """Each row to its place, if it has one. Scattered writes are far quicker than scattered reads."""
    for row in range(len(places)):
        if places[row] >= 0:
            at, norm = uint64(to_starts[places[row]]), 0.0
            for entry in range(uint64(starts[row]), uint64(starts[row + 1])):
                to_columns[at], to_values[at] = columns[entry], values[entry]
                norm += np.float64(values[entry]) * values[entry]
                at += uint64(1)
            norms[places[row]] = norm


@kernel
def _row_products(starts: Array, columns: Array, values: Array, costs: Array, out: Array) -> None:
    for row in range(len(out)):
        total = 0.0
        for entry in range(uint64(starts[row]), uint64(starts[row + 1])):
            total += values[entry] * costs[columns[entry]]
        out[row] = total


def script_costs(counts: Counts, costs: Array) -> Array:
    """e_G of each pair."""
    out = np.empty(len(counts))
    _row_products(counts.starts, counts.columns, counts.values, costs, out)
    return out


@kernel
def _descend(
    starts: Array, columns: Array, values: Array, norms: Array, alike: Array, u: Array, order: Array,
    raw: Array, least: Array, most: Array, raw_b2: float, low: float, high: float, eta: float, scale: float,
    b2_weight: float, budget: int,
) -> tuple[float, int]:  # fmt: skip
    """Sweep the rows until `budget` visits are spent. `raw` and `raw_b2` are C and B2 before they are clipped."""
    live, visits, near = len(order), 0, np.inf
    seed = uint64(budget)
    while visits < budget and live > 0 and near > 1e-14:
        still_live, worst = 0, 0.0
        for place in range(live):
            row = uint64(order[place])
            entries = range(uint64(starts[row]), uint64(starts[row + uint64(1)]))
            excess = -min(high, max(low, raw_b2))
            for entry in entries:
                excess += values[entry] * min(most[columns[entry]], max(least[columns[entry]], raw[columns[entry]]))
            sign = 1.0 if alike[row] else -1.0
            residual = sign * excess + (0.0 if alike[row] else eta)
            moved = min(1.0, max(0.0, u[row] + _OVERSHOOT * residual / ((norms[row] + b2_weight) * scale)))
            if moved != u[row]:
                step = (moved - u[row]) * sign * scale
                u[row], worst = moved, max(worst, abs(residual))
                raw_b2 += step * b2_weight
                for entry in entries:
                    raw[columns[entry]] -= step * values[entry]
            elif abs(residual) > near:
                continue  # at its bound and far from leaving it: skip it for the rest of the round
            # The rows arrive shuffled, so the second sweep too can run through memory in order.
            seed = seed * uint64(6364136223846793005) + uint64(1442695040888963407)
            other = ((seed >> uint64(32)) * uint64(still_live + 1)) >> uint64(32) if visits else uint64(still_live)
            order[still_live] = order[other]
            order[other] = row
            still_live += 1
        visits, live, near = visits + live, still_live, _NEAR_SHARE * worst
    return raw_b2, visits


def _compacted(counts: Counts, rows: Array) -> tuple[Array, Array, Array, Array]:
    starts, places = np.concatenate([[0], np.cumsum(np.diff(counts.starts)[rows])]), np.full(len(counts), -1)
    places[rows] = np.arange(len(rows))
    copy = starts, np.empty(starts[-1], np.uint32), np.empty(starts[-1], np.uint16), np.empty(len(rows))
    _copy_rows(counts.starts, counts.columns, counts.values, places, *copy)
    return copy


def _unsettled(u: Array, residual: Array) -> Array:
    """The rows that would move, and as many again that are nearest to moving."""
    slack = np.where(u == 0, -residual, residual)
    slack[(u > 0) & (u < 1)] = -1
    last = min(len(u) - 1, 2 * int((slack < 0).sum()))
    return np.flatnonzero(slack <= np.partition(slack, last)[last])


def solve_hinge(programme: Programme, tol: float, start: Solution | None = None) -> Solution:
    """Solve to a relative gap of `tol`, or until the work allowed is spent. `start` solved the same pairs."""
    counts, alike, beta, eta = programme.counts, programme.alike, programme.beta, programme.eta_gamma
    n, (low, high), (least, most) = len(counts), programme.b2_range, programme.cost_range
    full_scale = 1 / (2 * beta * n)
    scale = min(full_scale, math.sqrt(full_scale * _EASY_STEP))
    hold = 1 - scale / full_scale
    # With long scripts or a large β, B2 would barely move unless it counted for more.
    norms = _compacted(counts, np.arange(0, n, 1 + n // 1_000))[3]
    typical = min(float(norms.mean()), 10 * float(np.median(norms)))  # one very long item must not decide it
    b2_weight = max(1.0, 1 / (scale * n), _B2_SHARE * typical)

    u, costs, pull, b2 = np.zeros(n), np.zeros(len(counts.cells)), np.zeros(len(counts.cells)), (low + high) / 2
    if start is not None and start.multipliers is not None:
        u, costs, b2 = start.multipliers.astype(float), start.costs, min(high, max(low, start.b2))
        pull = np.where(alike, -u, u) @ counts.sparse() / n

    rng = np.random.default_rng(0)  # the order of visits is no part of the model
    rows, visits = np.arange(n), 0
    history: list[tuple[float, float, float]] = []
    primal, dual = math.inf, 0.0
    while len(history) < MAX_ROUNDS and visits + n * len(history) < _MAX_VISITS:
        rng.shuffle(rows)
        raw, moved = hold * costs + pull * (n * scale), u[rows]
        b2 += scale * b2_weight * float(2 * (u * alike).sum() - u.sum())
        b2, spent = _descend(
            *_compacted(counts, rows), alike[rows], moved, np.arange(len(rows), dtype=np.uint32),
            raw, least, most, b2, low, high, eta, scale, b2_weight, max(2 * n, 10_000),
        )  # fmt: skip
        u[rows], visits = moved, visits + spent
        pull = (raw - hold * costs) / (n * scale)
        costs, b2 = np.clip(raw, least, most), min(high, max(low, b2))

        residual = residuals(script_costs(counts, costs), alike, b2, eta)
        loss = float(np.maximum(residual, 0).mean())
        if (objective := loss + beta * float((costs**2).sum())) < primal:
            primal, best = objective, (costs, b2, loss)
        dual = max(dual, programme.dual_value(u, pull))
        history.append((visits / n, primal, dual))
        if (gap := relative_gap(primal, dual)) <= tol:
            break
        report("Learning the costs", share_converged(gap, tol))
        rows = _unsettled(u, residual)
    return Solution(*best, np.array(history), u.astype(np.float32))
