"""The steps of the scripts from each point to an item, as features and as scores."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from gesl.edit.alphabet import Coded
from gesl.edit.compare import places_in_lanes
from gesl.edit.matching import BLOCK_WORK, Matcher
from gesl.edit.profile_kernels import AT_ONCE, list_steps, place_symbols, place_without_gaps, sum_steps
from gesl.models.profiles.batches import batches, compressed, parents_of

# How a point meets an item: by the shortest script, or symbol by symbol from their starts, or from their ends.
BY_EDITS, FROM_START, FROM_END = range(3)
STRIDE = 4

_BATCH_STEPS = 1_000_000


class Scripts(NamedTuple):
    """`places[symbol, point]` is as in `gesl.edit.profile_kernels`. `nearness[item, point]` scales a point's vote."""

    places: np.ndarray
    nearness: np.ndarray


@dataclass(frozen=True)
class Steps:
    """The points, and how their scripts become features.

    A feature is a knot and an outcome. Every `stride`-th slot of a point is a knot, and the slots between two knots
    blend their weights. A point's vote falls at the rate `decay` with its relative distance beyond `near`. The first
    `symbols` codes are told apart, and all others count as one more.
    """

    points: Coded
    alignments: np.ndarray
    stride: int
    decay: float
    near: float
    symbols: int

    @property
    def outcomes(self) -> int:
        """A deletion, then each kind of symbol, then each kind inserted."""
        return 2 * self.symbols + 3

    @cached_property
    def first_knots(self) -> np.ndarray:
        return np.concatenate([[0], np.cumsum(-(-self.points.lengths // self.stride) + 1)])

    @cached_property
    def first_slots(self) -> np.ndarray:
        return self.points.offsets + np.arange(len(self.points) + 1)

    @property
    def width(self) -> int:
        return int(self.first_knots[-1]) * self.outcomes

    def kinds_of(self, items: Coded) -> np.ndarray:
        return np.minimum(items.codes - 1, self.symbols)

    def batches(self, items: Coded) -> list[Coded]:
        """Runs of the items that each take a moment, and little memory."""
        count, typical = len(self.points), np.argsort(self.points.lengths)[len(self.points) // 2]
        work = count * Matcher(self.points, items).work(np.array([typical]), np.arange(len(items)))
        steps = count * items.lengths + len(self.points.codes)
        return batches(items, np.maximum(work / BLOCK_WORK, steps / _BATCH_STEPS))

    def scripts(self, items: Coded) -> Scripts:
        places, distances = self.aligned(items)
        return Scripts(places, np.exp(-self.decay * np.maximum(distances.T - self.near, 0, order="C")))

    def aligned(self, items: Coded) -> tuple[np.ndarray, np.ndarray]:
        """The places, and the relative distances at [point, item]."""
        matcher = Matcher(self.points, items)
        places, distances = (self.alignments[0] == BY_EDITS and places_in_lanes(matcher)) or self._places(matcher)
        return places, relative(distances, self.points, items)

    def _places(self, matcher: Matcher) -> tuple[np.ndarray, np.ndarray]:
        points, items = matcher.x, matcher.y
        places = np.zeros((len(items.codes), len(points)), np.uint16 if points.lengths.max() < 2**15 else np.uint32)
        distances = np.empty((len(points), len(items)))
        if self.alignments[0] != BY_EDITS:
            from_end = self.alignments == FROM_END
            place_without_gaps(points.codes, points.offsets, from_end, items.codes, items.offsets, places, distances)
            return places, distances
        parents = parents_of(items)
        for point, codes in enumerate(np.split(points.codes, points.offsets[1:-1])):
            partners = matcher.match(np.full(len(items), point), np.arange(len(items)))
            place_symbols(codes, items.codes, items.offsets, parents, partners, places[:, point], distances[point])
        return places, distances

    def rows(self, items: Coded) -> csr_array:
        lengths, longest = self.points.lengths, int(self.points.lengths.max())
        room = 2 * (len(lengths) * len(items.codes) + len(items) * len(self.points.codes)) + 1
        written = np.zeros(len(items) + 1, np.int32), np.empty(room, np.int32), np.empty(room, np.float32)
        list_steps(
            self.kinds_of(items), items.offsets, *self.scripts(items), lengths, self.first_knots, self.stride,
            self.symbols + 1, np.zeros((longest + 2) * self.outcomes, np.int32), np.empty(longest + 1, bool), *written,
        )  # fmt: skip
        return compressed(*written, self.width)


def relative(distances: np.ndarray, points: Coded, items: Coded) -> np.ndarray:
    """Distances as shares of the two lengths' sum, so that short items are not near everything."""
    return distances / np.maximum(points.lengths[:, None] + items.lengths, 1)


@dataclass(frozen=True)
class Profiles:
    """Steps with their `weights[knot, outcome, column]`, where a column is a class against the rest."""

    steps: Steps
    weights: np.ndarray

    @cached_property
    def by_slot(self) -> np.ndarray:
        """The weights at every slot of every point, end to end."""
        steps, counts = self.steps, self.steps.points.lengths + 1
        knots, past = np.divmod(np.arange(counts.sum()) - np.repeat(steps.first_slots[:-1], counts), steps.stride)
        knots += np.repeat(steps.first_knots[:-1], counts)
        onward = (past / steps.stride)[:, None, None]
        weights = (1 - onward) * self.weights[knots] + onward * self.weights[knots + (past > 0)]
        weights[steps.first_slots[:-1], : steps.symbols + 2] = 0  # slot 0 only takes insertions
        # On this grid, the differences that the kernel's table holds are exact in single precision.
        unit = 2.0 ** (np.frexp(np.abs(weights).max())[1] - 22)
        return np.rint(weights / unit) * unit

    def of_point(self, point: int) -> np.ndarray:
        return self.by_slot[self.steps.first_slots[point] : self.steps.first_slots[point + 1]]

    @cached_property
    def _savings(self) -> tuple[np.ndarray, np.ndarray]:
        """What deleting each whole point weighs, and what a symbol at a place changes in that."""
        deleted, kinds = self.by_slot[:, 0], self.steps.symbols + 1
        table = self.by_slot[:, 1:].copy().reshape(2 * len(deleted), kinds, -1)
        table[::2] -= deleted[:, None]
        table = np.pad(np.ascontiguousarray(table.swapaxes(0, 1), np.float32), ((0, 0), (0, AT_ONCE), (0, 0)))
        return np.add.reduceat(deleted, self.steps.first_slots[:-1]), table

    def votes(self, items: Coded, *, by_point: bool) -> np.ndarray:
        """At [item, point, column], or else summed as though there were one point."""
        (deleting, table), steps = self._savings, self.steps
        points, columns = deleting.shape
        sums = np.zeros((points, 1 if columns == 1 else -(-columns // AT_ONCE) * AT_ONCE))
        votes, scripts = np.zeros((len(items), points if by_point else 1, columns)), steps.scripts(items)
        sum_steps(steps.kinds_of(items), items.offsets, *scripts, 2 * steps.first_slots, table, deleting, sums, votes)
        return votes
