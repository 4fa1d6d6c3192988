"""A memoryless stochastic transducer: the probability of a pair over all its scripts, and one step of EM.

A table holds the probability of each operation, from row to column with the gap first, and of stopping at [0, 0].
Sums run in plain floats that start near their upper limit. A pair that still comes near underflow is done again in
logarithms, which is slower and never fails.
"""

import math

import numpy as np

from gesl.edit.alphabet import Coded
from gesl.edit.matching import BLOCK_WORK
from gesl.jit import kernel
from gesl.work import run_blocks, spans

Array = np.ndarray

_START = 2.0**1000
_FLOOR = 2.0**-900  # what underflowed on the way to a larger sum than this is below its rounding
_LANES = 32
_LONGEST_PLAIN = 400
_LANE_CELL_WORK, _PLAIN_CELL_WORK, _LOG_CELL_WORK = 0.25, 2, 25


@kernel
def _forward(x: Array, y: Array, table: Array, in_logs: bool, sums: Array) -> float:
    """Sum over the scripts of each two prefixes, and give the whole pair's sum. Two rows of `sums` are enough."""
    row = sums[0]
    row[0] = 0.0 if in_logs else _START
    for j in range(len(y)):
        row[j + 1] = row[j] + table[0, y[j]] if in_logs else row[j] * table[0, y[j]]
    for i in range(len(x)):
        above, row, turn, insert = row, sums[(i + 1) % len(sums)], table[x[i]], table[0]
        row[0] = last = above[0] + turn[0] if in_logs else above[0] * turn[0]
        for j in range(len(y)):
            if in_logs:
                a, b, c = above[j] + turn[y[j]], above[j + 1] + turn[0], last + insert[y[j]]
                top = max(a, b, c)
                last = top + math.log(math.exp(a - top) + math.exp(b - top) + math.exp(c - top))
            else:
                last = above[j] * turn[y[j]] + above[j + 1] * turn[0] + last * insert[y[j]]
            row[j + 1] = last
    return row[len(y)]


@kernel
def _expect(
    codes: Array, offsets: Array, pairs: Array, table: Array, logs: Array, before: Array, after: Array, counts: Array
) -> float:
    """Add each pair's expected operations to `counts`, and give the sum of ln p, without the stops."""
    total = 0.0
    for pair in range(len(pairs)):
        x = codes[offsets[pairs[pair, 0]] : offsets[pairs[pair, 0] + 1]]
        y = codes[offsets[pairs[pair, 1]] : offsets[pairs[pair, 1] + 1]]
        n, m = len(x), len(y)
        whole = _forward(x, y, table, False, before)
        in_logs = whole < 1  # a product of two sums needs the other half of the range
        if in_logs:
            whole = _forward(x, y, logs, True, before)
        # The sums over suffixes are those over the prefixes of the reversed pair.
        _forward(x[::-1].copy(), y[::-1].copy(), logs if in_logs else table, in_logs, after)
        total += whole if in_logs else math.log(whole) - math.log(_START)
        inverse = 1 / whole
        for i in range(n + 1):
            for j in range(m + 1):
                a, b = x[i - 1] if i else 0, y[j - 1] if j else 0
                if in_logs:
                    rest = after[n - i, m - j] - whole
                    counts[a, 0] += math.exp(before[i - 1, j] + logs[a, 0] + rest) if i else 0.0
                    counts[0, b] += math.exp(before[i, j - 1] + logs[0, b] + rest) if j else 0.0
                    counts[a, b] += math.exp(before[i - 1, j - 1] + logs[a, b] + rest) if i and j else 0.0
                else:
                    rest = after[n - i, m - j] / _START
                    counts[a, 0] += before[i - 1, j] * inverse * table[a, 0] * rest if i else 0.0
                    counts[0, b] += before[i, j - 1] * inverse * table[0, b] * rest if j else 0.0
                    counts[a, b] += before[i - 1, j - 1] * inverse * table[a, b] * rest if i and j else 0.0
    return total


@kernel
def _score_in_lanes(x: Array, offsets: Array, table: Array, profile: Array, lengths: Array, out: Array) -> None:
    """The plain sums from each x to several targets in step. `profile[a, j, lane]` is a → that lane's symbol j."""
    columns = profile.shape[1]
    above, row = np.empty((columns + 1) * _LANES), np.empty((columns + 1) * _LANES)
    insert = profile[0].ravel()
    for item in range(len(out)):
        row[:_LANES] = _START
        for at in range(np.uint64(columns * _LANES)):
            row[at + np.uint64(_LANES)] = row[at] * insert[at]
        for a in x[offsets[item] : offsets[item + 1]]:
            above, row, turn, delete = row, above, profile[a].ravel(), table[a, 0]
            for lane in range(_LANES):
                row[lane] = above[lane] * delete
            for at in range(np.uint64(columns * _LANES)):
                ahead = at + np.uint64(_LANES)
                row[ahead] = above[at] * turn[at] + above[ahead] * delete + row[at] * insert[at]
        for lane in range(len(lengths)):
            out[item, lane] = row[lengths[lane] * _LANES + lane]


def matrix_work(length: float) -> float:
    """Nanoseconds for one entry of a matrix, between items of this length."""
    return 30 + (length + 1) ** 2 * (_LANE_CELL_WORK if length < _LONGEST_PLAIN / 2 else _LOG_CELL_WORK)


def step_work(cells: Array) -> Array:
    """Nanoseconds for one EM step on pairs whose tables have so many cells."""
    return 300 + 4 * cells * np.where(cells < (_LONGEST_PLAIN / 2) ** 2, _PLAIN_CELL_WORK, _LOG_CELL_WORK)


def _known(items: Coded, table: Array) -> Array:
    """Foreign symbols share the table's last row and column."""
    return np.minimum(items.codes, len(table) - 1)


def log_probabilities(x: Coded, y: Coded, table: Array) -> Array:
    """ln p from every item of x to every item of y."""
    out, logs = np.empty((len(x), len(y))), np.log(table)
    x_codes, y_codes = _known(x, table), _known(y, table)

    def fill(block: tuple[slice, Array]) -> None:
        rows, group = block
        targets = [y_codes[y.offsets[index] : y.offsets[index + 1]] for index in group]
        sums = np.zeros((rows.stop - rows.start, len(group)))
        if len(targets[-1]) <= _LONGEST_PLAIN:
            padded = np.zeros((len(targets[-1]), _LANES), np.int64)
            for lane, target in enumerate(targets):
                padded[: len(target), lane] = target
            _score_in_lanes(x_codes, x.offsets[rows.start :], table, table.take(padded, 1), y.lengths[group], sums)
        found, scratch = np.log(np.maximum(sums, _FLOOR)) - math.log(_START), np.empty((2, len(targets[-1]) + 1))
        for row, lane in np.argwhere(sums < _FLOOR):
            source = x_codes[x.offsets[rows.start + row] : x.offsets[rows.start + row + 1]]
            found[row, lane] = _forward(source, targets[lane], logs, True, scratch)
        out[rows, group] = found + logs[0, 0]

    by_length = np.argsort(y.lengths, kind="stable")
    short = int((y.lengths <= _LONGEST_PLAIN).sum())
    groups = [*(by_length[lanes] for lanes in spans(short, _LANES)), *by_length[short:, None]]
    blocks = []
    for group in groups if len(x) else ():
        work = len(group) * matrix_work(math.sqrt(y.lengths[group[-1]] * x.lengths.mean()))
        blocks += [(rows, group) for rows in spans(len(x), int(BLOCK_WORK / work) + 1)]
    run_blocks(fill, blocks, "Comparing items")
    return out


def expected_counts(items: Coded, pairs: Array, table: Array) -> tuple[Array, float]:
    """How often each operation is expected in the pairs' scripts, stops included, and the pairs' log-likelihood."""
    codes, logs, sides = _known(items, table), np.log(table), items.lengths[pairs] + 1

    def count(block: Array) -> tuple[Array, float]:
        counts, (before, after) = np.zeros_like(table), np.empty((2, *np.maximum(sides[block].max(axis=0), 2)))
        return counts, _expect(codes, items.offsets, pairs[block], table, logs, before, after, counts)

    block_of = np.cumsum(step_work(sides.prod(axis=1))) // BLOCK_WORK
    blocks = np.split(np.arange(len(pairs)), np.flatnonzero(np.diff(block_of)) + 1)
    parts, likelihoods = zip(*run_blocks(count, blocks, "Training the transducer"), strict=True)
    counts = np.sum(parts, axis=0)
    counts[0, 0] = len(pairs)
    return counts, sum(likelihoods) + len(pairs) * logs[0, 0]


def likeliest_table(counts: Array, joint: bool) -> Array:
    """The M-step. In the conditional model, whatever does not insert either stops or reads the source's next symbol."""
    table = counts / counts.sum()
    if not joint:
        table[0, 0] = 1 - table[0, 1:].sum()
        table[1:] *= table[0, 0] / table[1:].sum(axis=1, keepdims=True)
    return table
