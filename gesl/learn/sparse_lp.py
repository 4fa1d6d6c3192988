"""The sparse classifier's linear programme, along a falling path of λ.

    minimise over w   Σ max(0, |ℓ| − ℓ ⟨w, ϕ(x)⟩) + λ ‖w‖₁,   where ℓ is an item's ±1, times what the item counts for

That is a sum of *terms* with one kink each: an item's margin less |ℓ|, with slopes −1 and 0, and a weight, with slopes
−λ and λ. So it suits the simplex method of Barrodale and Roberts (1973), whose steps pass many kinks at once. The
tableau gives the free terms as functions of those that are held at their kinks. It has a row only for the landmarks in
play, and the most promising others join a few at a time. Every answer is checked against its dual.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from gesl.jit import kernel, summing_kernel
from gesl.work import report

Array = np.ndarray

_TOLERANCE = 1e-8
_ACCEPTED_GAP = 1e-6
# Targets are nudged by up to this much, each differently, so that ties cannot make the method cycle.
_NUDGE = 1e-7
_CELLS_BETWEEN_REPORTS = 100_000_000


@summing_kernel
def _add_rows(matrix: Array, factors: Array, out: Array) -> None:
    for row in range(len(factors)):
        factor = factors[row]
        if factor != 0:
            for index in range(len(out)):
                out[index] += factor * matrix[row, index]


@summing_kernel
def _eliminate(tableau: Array, rows: int, source: Array, at: int, slopes: Array, rates: Array, norms: Array) -> None:
    """Subtract `source` from each row so that its entry `at` changes terms, and price the row while it is at hand.

    Two rows share each read of `source` and `slopes`. An odd one is paired with the tableau's spare row.
    """
    for row in range(0, rows, 2):
        upper, lower = tableau[row], tableau[row + 1]
        upper_factor, lower_factor = upper[at], lower[at]
        upper[at] = lower[at] = 0.0
        upper_rate = upper_norm = lower_rate = lower_norm = 0.0
        for index in range(len(source)):
            part, slope = source[index], slopes[index]
            above, below = upper[index] - upper_factor * part, lower[index] - lower_factor * part
            upper[index], lower[index] = above, below
            upper_rate, upper_norm = upper_rate + above * slope, upper_norm + above * above
            lower_rate, lower_norm = lower_rate + below * slope, lower_norm + below * below
        rates[row], norms[row], rates[row + 1], norms[row + 1] = upper_rate, upper_norm, lower_rate, lower_norm


@kernel
def _sift(keys: Array, places: Array, at: int, size: int) -> None:
    while 2 * at + 1 < size:
        child = 2 * at + 1
        if child + 1 < size and keys[child + 1] < keys[child]:
            child += 1
        if keys[at] <= keys[child]:
            return
        keys[at], keys[child] = keys[child], keys[at]
        places[at], places[child] = places[child], places[at]
        at = child


@kernel
def _pivot(
    tableau: Array, rows: int, held: Array, free: Array, values: Array, slopes: Array, lam: float,
    rates: Array, norms: Array, source: Array, keys: Array, places: Array, limit: int,
) -> int:  # fmt: skip
    """Take steepest-edge steps, and count them. Terms below n are items, and term n + j is the weight of landmark j."""
    n = len(free)
    for step in range(limit):
        row, best, rate, direction = -1, 0.0, 0.0, 0.0
        for candidate in range(rows):
            up = rates[candidate] + (0.0 if held[candidate] < n else lam)
            down = -rates[candidate] + (1.0 if held[candidate] < n else lam)
            steeper = min(up, down)
            if steeper < -_TOLERANCE and steeper * steeper > best * (norms[candidate] + 1):
                row, best, rate = candidate, steeper * steeper / (norms[candidate] + 1), steeper
                direction = 1.0 if up < down else -1.0
        if row < 0:
            return step

        # Pass the kinks ahead, nearest first, until the objective stops falling.
        kinks = top = np.intp(0)  # with a literal 0, `_sift` would be compiled three times
        for index in range(n):
            change = direction * tableau[row, index]
            keys[kinks], places[kinks] = max(0.0, -values[index] / change), index
            kinks += (change if slopes[index] < 0 else -change) > 1e-9
        for index in range(kinks // 2, -1, -1):
            _sift(keys, places, index, kinks)
        at, length = -1, 0.0
        while kinks > 0 and rate < -_TOLERANCE / 2:
            at, length = places[0], keys[0]
            kinks -= 1
            keys[0], places[0] = keys[kinks], places[kinks]
            _sift(keys, places, top, kinks)
            rate += abs(tableau[row, at]) * (1.0 if free[at] < n else 2 * lam)
            slopes[at] = -1.0 - slopes[at] if free[at] < n else -slopes[at]
        if at < 0:
            return step

        inverse = 1 / tableau[row, at]
        for index in range(n):
            values[index] += direction * length * tableau[row, index]
            source[index] = tableau[row, index] * inverse
            tableau[row, index] = 0.0
        source[at], values[at], tableau[row, at] = inverse, direction * length, -1.0
        held[row], free[at] = free[at], held[row]
        slopes[at] = min(direction, 0.0) if free[at] < n else direction * lam
        _eliminate(tableau, rows, source, at, slopes, rates, norms)
    return limit


@summing_kernel
def _admit(
    tableau: Array, rows: int, held: Array, free: Array, columns: Array, landmarks: Array,
    slopes: Array, rates: Array, norms: Array,
) -> None:  # fmt: skip
    """Add a row for each landmark: how the free terms move with its weight while the held ones stay put.

    `columns` is those landmarks × items: the similarities, times the items' signs.
    """
    n = len(free)
    for new in range(len(landmarks)):
        line, landmark = tableau[rows + new], columns[new]
        held[rows + new] = n + landmarks[new]
        for index in range(n):
            line[index] = landmark[free[index]] if free[index] < n else 0.0
        for row in range(rows):
            if held[row] < n:
                factor, other = landmark[held[row]], tableau[row]
                for index in range(n):
                    line[index] -= factor * other[index]
    for row in range(rows + len(landmarks)):
        rate = norm = 0.0
        for index in range(n):
            rate += tableau[row, index] * slopes[index]
            norm += tableau[row, index] * tableau[row, index]
        rates[row], norms[row] = rate, norm


class _Simplex:
    def __init__(self, similarities: Array, signs: Array) -> None:
        self.by_item, self.signs = np.ascontiguousarray(similarities.T), signs
        self.d, self.n = similarities.shape
        self.nudges: Array = _NUDGE * np.random.default_rng(0).random(len(signs))
        self.free, self.values, self.slopes = np.arange(self.n), -np.abs(signs) - self.nudges, np.full(self.n, -1.0)
        self.rows, self.tableau = 0, np.empty((0, self.n))
        self.held, self.rates, self.norms = np.empty(self.d, np.int64), np.empty(self.d + 1), np.empty(self.d + 1)
        self.multipliers, self.pull = np.zeros(self.n), np.zeros(self.d)

    def solve(self, lam: float) -> Array | None:
        """The weights, or None if rounding has spoilt the tableau."""
        n = self.n
        weighted = self.free >= n
        self.slopes[weighted] = np.copysign(lam, self.slopes[weighted])
        scratch = np.empty(n), np.empty(n + 1), np.empty(n + 1, np.int64)
        entering, allowed = np.empty(0, np.int64), 50 * (n + self.d)
        while allowed > 0:
            report("Choosing reasonable points")
            self._make_room(len(entering))
            state = self.tableau, self.rows, self.held, self.free
            columns = np.multiply(self.by_item.take(entering, axis=1).T, self.signs, order="C")
            _admit(*state, columns, entering, self.slopes, self.rates, self.norms)
            self.rows += len(entering)
            limit = min(60 + 2 * self.rows, 1 + _CELLS_BETWEEN_REPORTS // (1 + n * self.rows))
            steps = _pivot(
                self.tableau, self.rows, self.held, self.free, self.values, self.slopes, lam,
                self.rates, self.norms, *scratch, limit,
            )  # fmt: skip
            allowed -= steps + 1
            self._price()
            self._drop_idle_landmarks()
            excess = np.abs(self.pull) - lam
            excess[self.free[self.free >= n] - n] = 0
            entering = np.argsort(-excess, kind="stable")[: 20 + self.rows // 5]
            entering = entering[excess[entering] > 2 * _TOLERANCE]
            if steps < limit and not len(entering):
                return self._certified(lam, self.multipliers, self.pull)
        return None

    def _make_room(self, more: int) -> None:
        if self.rows + more >= len(self.tableau):
            grown = np.zeros((min(self.d, 2 * (self.rows + more)) + 1, self.n))
            grown[: self.rows] = self.tableau[: self.rows]
            self.tableau = grown

    def _price(self) -> None:
        """Few multipliers change in a round, so only their items' similarities are read."""
        terms = np.empty(self.n + self.d)
        terms[self.free], terms[self.held[: self.rows]] = -self.slopes, self.rates[: self.rows]
        _add_rows(self.by_item, (terms[: self.n] - self.multipliers) * self.signs, self.pull)
        self.multipliers = terms[: self.n]

    def _drop_idle_landmarks(self) -> None:
        needed = self.held[: self.rows] < self.n
        self.rows = int(needed.sum())
        holes, movers = np.flatnonzero(~needed[: self.rows]), self.rows + np.flatnonzero(needed[self.rows :])
        self.tableau[holes], self.held[holes] = self.tableau[movers], self.held[movers]

    def _certified(self, lam: float, multipliers: Array, pull: Array) -> Array | None:
        places = np.flatnonzero(self.free >= self.n)
        nudged = (self.tableau[: self.rows, places] * self.nudges[self.held[: self.rows], None]).sum(axis=0)
        weights = np.zeros(self.d)
        weights[self.free[places] - self.n] = self.values[places] - nudged
        weights[np.abs(weights) < 1e-9] = 0
        primal = objective(self.by_item.T, self.signs, weights, lam)
        dual = (multipliers * np.abs(self.signs)).sum() / max(1, np.abs(pull).max() / lam)
        feasible = multipliers.min() > -_ACCEPTED_GAP and multipliers.max() < 1 + _ACCEPTED_GAP
        return weights if feasible and primal - dual <= _ACCEPTED_GAP * primal else None


def objective(similarities: Array, signs: Array, weights: Array, lam: float) -> float:
    used = np.flatnonzero(weights)
    margins = signs * np.einsum("j,ji->i", weights[used], similarities[used])
    return float(np.maximum(0, np.abs(signs) - margins).sum() + lam * np.abs(weights).sum())


def weights_by_highs(similarities: Array, signs: Array, lam: float) -> Array:
    """The same programme through its dual, by a general solver: slower, and the last resort."""
    from scipy.optimize import linprog

    signed = similarities * signs
    limits = np.full(2 * len(signed), lam)
    result = linprog(-np.abs(signs), np.vstack([signed, -signed]), limits, bounds=(0, 1))
    above, below = np.split(result.ineqlin.marginals, 2)
    return np.where(np.abs(below - above) < 1e-9, 0, below - above)


def weight_path(similarities: Array, signs: Array, lams: Sequence[float]) -> Iterator[Array]:
    """The weights at each λ in turn. `similarities` is landmarks × items, and `signs` holds each item's ℓ.

    It is copied, unless it is the transpose of a contiguous array.
    """
    simplex = _Simplex(similarities, signs)
    for lam in lams:
        weights = simplex.solve(float(lam))
        if weights is None:
            simplex, weights = _Simplex(similarities, signs), weights_by_highs(similarities, signs, lam)
        yield weights
