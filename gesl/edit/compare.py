"""Distances, e_G and operation counts for many pairs, in blocks over threads."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from gesl.cache import cached, would_cache
from gesl.edit.alphabet import encode
from gesl.edit.items import Item
from gesl.edit.matching import BLOCK_WORK, Matcher
from gesl.edit.operations import UNIT_PRICES, Prices, count_operations, sum_savings
from gesl.edit.string_lanes import LANES, MAX_LENGTH, WORD_BITS, compare_in_lanes
from gesl.errors import InputError
from gesl.work import run_blocks, spans

# Lanes need a table of all codes by all codes, and a trail for every lane. Beyond these sizes, pairs go one by one.
_MAX_LANE_CODES = 2_100
_MAX_LANE_TRAIL = 200_000
_LANE_WORD_WORK = 16
_TILE_PAIRS = 65_536
_MAX_COUNT = np.iinfo(np.uint16).max
_NO_SAVINGS = np.zeros((0, 0), np.int64)
_NO_PLACES = np.zeros(0, np.uint16)


@dataclass(frozen=True)
class Counts:
    """Operations by pair, as compressed rows. Column k is the flat cell `cells[k]` of the cost matrix."""

    starts: np.ndarray
    columns: np.ndarray
    values: np.ndarray
    cells: np.ndarray

    def __len__(self) -> int:
        return len(self.starts) - 1

    def sparse(self) -> Any:
        from scipy.sparse import csr_array

        parts = (self.values.astype(float), self.columns.astype(np.int64), self.starts.copy())
        return csr_array(parts, shape=(len(self), len(self.cells)))

    def totals(self) -> np.ndarray:
        """How often each column's operation occurs."""
        totals = np.zeros(len(self.cells))
        for span in spans(len(self.columns), 1 << 20):
            totals += np.bincount(self.columns[span], self.values[span], len(self.cells))
        return totals

    def pairs_using(self, cell: int) -> np.ndarray:
        entries = np.flatnonzero((self.cells == cell)[self.columns])
        return np.searchsorted(self.starts, entries, side="right") - 1


def typical_work(matcher: Matcher, *, in_matrix: bool) -> float:
    """Nanoseconds for an average pair, estimated from the items' sizes alone, so that it is the same on every run."""
    rng = np.random.default_rng(0)
    work = float(matcher.work(rng.integers(len(matcher.x), size=500), rng.integers(len(matcher.y), size=500)).mean())
    in_lanes = in_matrix and matcher.method == "strings" and matcher.x.lengths.mean() < MAX_LENGTH
    return work / 4 if in_lanes else work


def _pair_arrays(pairs: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    return np.ascontiguousarray(pairs[:, 0], np.int64), np.ascontiguousarray(pairs[:, 1], np.int64)


def pair_counts(matcher: Matcher, pairs: np.ndarray, symbols: int, *, symmetric: bool = False) -> Counts:
    """The operations of each pair's script, over an alphabet of so many `symbols`."""
    x, y, side = matcher.x, matcher.y, symbols + 1
    if (longest := max(x.lengths.max(), y.lengths.max())) > _MAX_COUNT:
        raise InputError(f"An item has {longest:,} symbols. Costs are learned from items of up to {_MAX_COUNT:,}.")
    all_left, all_right = _pair_arrays(pairs)
    used = np.zeros(side * side, bool)

    def count(block: slice) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        left, right = all_left[block], all_right[block]
        room = int(x.lengths[left].sum() + y.lengths[right].sum())
        lengths, cells, values = np.empty(len(left), np.int64), np.empty(room, np.uint32), np.empty(room, np.uint16)
        written = count_operations(
            x.codes, x.offsets, y.codes, y.offsets, left, right, matcher.match(left, right),
            side, symmetric, np.zeros(side * side, np.int32), np.zeros(longest, np.int64), lengths, cells, values,
        )  # fmt: skip
        used[cells[:written]] = True
        return lengths, cells[:written].copy(), values[:written].copy()

    blocks = run_blocks(count, matcher.blocks(all_left, all_right), "Finding the pairs' scripts")
    column_of = (np.cumsum(used) - 1).astype(np.uint32)
    lengths, cells, values = zip(*blocks, strict=True)
    for part in cells:
        part[:] = column_of[part]
    starts = np.concatenate([[0], np.cumsum(np.concatenate(lengths))])
    return Counts(starts, np.concatenate(cells), np.concatenate(values), np.flatnonzero(used))


class _Pricer:
    """Turns matchings into costs."""

    def __init__(self, matcher: Matcher, prices: Prices) -> None:
        self.x, self.y, self.prices = matcher.x, matcher.y, prices
        self.deleting = prices.gap_totals(self.x.codes, self.x.offsets, inserted=False)
        self.inserting = prices.gap_totals(self.y.codes, self.y.offsets, inserted=True)

    def costs(self, left: np.ndarray, right: np.ndarray, partners: np.ndarray) -> np.ndarray:
        x, y, saved = self.x, self.y, np.empty(len(left), np.int64)
        sum_savings(x.codes, x.offsets, y.codes, y.offsets, left, right, partners, self.prices.table, saved)
        return (self.deleting[left] + self.inserting[right] - saved) * self.prices.unit


def pair_costs(matcher: Matcher, pairs: np.ndarray, prices: Prices) -> np.ndarray:
    """e_G of each pair."""
    left, right = _pair_arrays(pairs)
    pricer, out = _Pricer(matcher, prices), np.empty(len(pairs))

    def fill(block: slice) -> None:
        out[block] = pricer.costs(left[block], right[block], matcher.match(left[block], right[block]))

    run_blocks(fill, matcher.blocks(left, right), "Comparing pairs")
    return out


def cost_matrix(matcher: Matcher, prices: Prices = UNIT_PRICES) -> np.ndarray:
    """e_G from every item of x to every item of y. At unit prices, that is the edit distance."""
    x, y = matcher.x, matcher.y
    out = np.empty((len(x), len(y)))
    if not out.size:
        return out
    pricer, rows = _Pricer(matcher, prices), np.argsort(x.lengths, kind="stable")
    if matcher.method == "strings" and matcher.unit_costs and matcher.code_count <= _MAX_LANE_CODES:
        trails = (x.lengths[rows] // WORD_BITS + 1) * y.lengths.max()
        in_lanes = (x.lengths[rows] <= MAX_LENGTH) & (trails <= _MAX_LANE_TRAIL)
        _fill_in_lanes(matcher, pricer, rows[in_lanes], out)
        rows = rows[~in_lanes]
    if len(rows):
        _fill_by_pairs(matcher, pricer, rows, out)
    return out


def places_in_lanes(matcher: Matcher) -> tuple[np.ndarray, np.ndarray] | None:
    """The places of y's symbols in each of a few x, as in `profile_kernels`, and the distances; if lanes can serve."""
    x, y = matcher.x, matcher.y
    most, longest = int(x.lengths.max()), int(y.lengths.max())
    fits = most <= MAX_LENGTH and (most // WORD_BITS + 1) * longest <= _MAX_LANE_TRAIL
    if matcher.method != "strings" or matcher.code_count > _MAX_LANE_CODES or not fits:
        return None
    width, unpriced = -(-len(x) // LANES) * LANES, np.zeros(0, np.int64)
    places, distances = np.empty((len(y.codes), width), np.uint16), np.empty((len(x), len(y)))
    for lanes in spans(len(x), LANES):
        words = int(x.lengths[lanes].max()) // WORD_BITS + 1
        compare_in_lanes(
            x.codes, x.offsets, np.arange(len(x))[lanes], y.codes, y.offsets, 0, len(y), words,
            _NO_SAVINGS, unpriced, unpriced, 1.0, *_lane_room(matcher, words, longest), distances,
            places.ravel()[lanes.start :], width,
        )  # fmt: skip
    return places, distances


def _lane_room(matcher: Matcher, words: int, longest: int) -> list[np.ndarray]:
    sizes = (matcher.code_count * words, words * WORD_BITS, 2 * words, max(longest, 1) * 2 * words, 3)
    return [*(np.zeros(size * LANES, np.uint16) for size in sizes), np.zeros(LANES, np.int64)]


def _fill_in_lanes(matcher: Matcher, pricer: _Pricer, rows: np.ndarray, out: np.ndarray) -> None:
    x, y, prices = matcher.x, matcher.y, pricer.prices
    savings = _NO_SAVINGS if prices is UNIT_PRICES else prices.savings(matcher.code_count)
    longest, mean_length = int(y.lengths.max()), y.lengths.mean() + 1

    def fill(block: tuple[np.ndarray, int, slice]) -> None:
        group, words, span = block
        compare_in_lanes(
            x.codes, x.offsets, group, y.codes, y.offsets, span.start, span.stop, words,
            savings, pricer.deleting, pricer.inserting, prices.unit,
            *_lane_room(matcher, words, longest), out, _NO_PLACES, 0,
        )  # fmt: skip

    blocks = []
    for lanes in spans(len(rows), LANES):
        words = int(x.lengths[rows[lanes][-1]]) // WORD_BITS + 1
        breadth = int(BLOCK_WORK / (_LANE_WORD_WORK * words * mean_length)) + 1
        blocks += [(rows[lanes], words, span) for span in spans(len(y), breadth)]
    run_blocks(fill, blocks, "Comparing items")


def _fill_by_pairs(matcher: Matcher, pricer: _Pricer, rows: np.ndarray, out: np.ndarray) -> None:
    x, y = matcher.x, matcher.y
    # A partner is a position in an item of y, or -1, so its type must be signed.
    narrow = np.min_scalar_type(-1 - int(y.lengths.max()))
    # Tree scripts are slow to find and quick to price, so they are worth caching for other costs.
    worth_caching = (
        matcher.method != "strings" and matcher.unit_costs and would_cache(narrow.itemsize * len(x.codes) * len(y))
    )
    typical = np.argsort(y.lengths)[[len(y) * 3 // 4] * len(rows)]
    work = matcher.work(rows, typical)
    tiles = []
    for span in spans(len(rows), 32):
        pairs = min(_TILE_PAIRS, int(BLOCK_WORK // work[span].max()) + 1)
        for part in spans(span.stop - span.start, pairs):
            group = rows[span][part]
            tiles += [(group, columns) for columns in spans(len(y), pairs // len(group))]

    def fill(tile: tuple[np.ndarray, slice]) -> None:
        group, columns = tile
        others = np.arange(columns.start, columns.stop)
        # The string kernel prepares the left item, and the tree kernels the right one, so that one changes least.
        indexing: Literal["ij", "xy"] = "ij" if matcher.method == "strings" else "xy"
        left, right = (grid.ravel() for grid in np.meshgrid(group, others, indexing=indexing))
        if worth_caching:
            key = ("matchings", matcher.key, int(group[0]), columns.start)
            partners = cached(key, lambda: matcher.match(left, right).astype(narrow))
        else:
            partners = matcher.match(left, right)
        out[left, right] = pricer.costs(left, right, partners.astype(np.int32, copy=False))

    run_blocks(fill, tiles, "Comparing items")


def distance_work(items: Sequence[Item], tree_distance: str = "zhang-shasha") -> float:
    """Nanoseconds for one entry of a matrix of distances among such items."""
    (coded,) = encode([], items[:: len(items) // 1_000 + 1])
    return typical_work(Matcher(coded, coded, tree_distance), in_matrix=True)
