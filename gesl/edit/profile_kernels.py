"""What the scripts from a few points to many items add up to, position by position.

A script is kept as `places[symbol, point]`: twice the symbol's slot, plus 1 if it is inserted there. Slot i is the
point's i-th symbol counted from 1, and slot 0 comes before them all. A slot that nothing maps to is deleted.
"""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import extending, types, uint64

from gesl.jit import kernel

Array = np.ndarray

AT_ONCE = 12

intrinsic: Any = extending.intrinsic  # Numba's hints count an argument that callers never give
_SINGLES, _DOUBLES = ir.VectorType(ir.FloatType(), AT_ONCE), ir.VectorType(ir.DoubleType(), AT_ONCE)


@kernel
def find_parents(sizes: Array, offsets: Array, parents: Array) -> None:
    """Fill in each node's parent, counted within its tree."""
    for tree in range(len(offsets) - 1):
        first = offsets[tree]
        parents[first] = -1
        for node in range(first, offsets[tree + 1]):
            child = node + 1
            while child < node + sizes[node]:
                parents[child] = node - first
                child += sizes[child]


@kernel
def place_symbols(
    point: Array, y: Array, offsets: Array, parents: Array, partners: Array, places: Array, distances: Array
) -> None:
    """Turn one point's matchings into `places`, which arrives as zeros. An inserted symbol takes its parent's slot."""
    for item in range(len(offsets) - 1):
        first, distance = offsets[item], len(point)
        for position in range(len(point)):
            partner = partners[item * len(point) + position]
            if partner >= 0:
                places[first + partner] = 2 * position + 2
                distance -= point[position] == y[first + partner]
        for at in range(first, offsets[item + 1]):
            if places[at] == 0:
                places[at] = 1 if parents[at] < 0 else places[first + parents[at]] | 1
                distance += 1
        distances[item] = distance


@kernel
def place_without_gaps(
    x: Array, x_offsets: Array, from_end: Array, y: Array, offsets: Array, places: Array, distances: Array
) -> None:
    """Lay each item along each point of x, so that their starts meet or else their ends. The rest is inserted."""
    for item in range(len(offsets) - 1):
        first, count = offsets[item], offsets[item + 1] - offsets[item]
        for point in range(len(from_end)):
            length = x_offsets[point + 1] - x_offsets[point]
            shared = min(length, count)
            skipped, begin = (length - shared, count - shared) if from_end[point] else (0, 0)
            for at in range(count - shared):
                places[first + at + (0 if from_end[point] else shared), point] = 1 if begin else 2 * length + 1
            own, theirs, kept = uint64(x_offsets[point] + skipped), uint64(first + begin), 0
            for at in range(uint64(shared)):
                places[theirs + at, uint64(point)] = uint64(2 * skipped + 2) + at + at
                kept += x[own + at] == y[theirs + at]
            distances[point, item] = max(length, count) - kept


@kernel
def list_steps(
    symbols: Array, offsets: Array, places: Array, nearness: Array, lengths: Array, first_knots: Array,
    stride: int, kinds: int, sums: Array, mapped: Array, starts: Array, columns: Array, values: Array,
) -> int:  # fmt: skip
    """Write each item's steps as a compressed row, and return how many entries there are. `sums` arrives as zeros.

    A column is a knot and an outcome: 0 for a deletion, then the `kinds` of symbol, then the same inserted. A step
    between two knots is shared between them.
    """
    written, outcomes = 0, 2 * kinds + 1
    for item in range(len(offsets) - 1):
        first, count = offsets[item], offsets[item + 1] - offsets[item]
        for point in range(len(lengths)):
            begin = written
            mapped[: lengths[point] + 1] = False
            for step in range(count + lengths[point]):
                if step < count:
                    slot, inserted = divmod(np.int64(places[first + step, point]), 2)
                    outcome = 1 + symbols[first + step] + inserted * kinds
                    mapped[slot] |= inserted == 0
                else:
                    slot, outcome = step - count + 1, 0
                    if mapped[slot]:
                        continue
                knot, past = divmod(slot, stride)
                for side in range(1 + (past > 0)):
                    cell = (knot + side) * outcomes + outcome
                    columns[written] = cell
                    written += sums[cell] == 0
                    sums[cell] += past if side else stride - past
            for entry in range(begin, written):
                cell = columns[entry]
                columns[entry] = first_knots[point] * outcomes + cell
                values[entry], sums[cell] = sums[cell] * nearness[item, point] / stride, 0
        starts[item + 1] = written
    return written


@intrinsic
def _add_at_once(typing: Any, sums: Any, at: Any, table: Any, cell: Any) -> Any:
    """`sums[at : at + AT_ONCE] += table[cell : cell + AT_ONCE]`. LLVM would leave so short a loop scalar."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        target, source = (
            builder.bitcast(
                builder.gep(context.make_array(signature.args[i])(context, builder, arguments[i]).data, [index]),
                kind.as_pointer(),
            )
            for i, index, kind in ((0, arguments[1], _DOUBLES), (2, arguments[3], _SINGLES))
        )
        added = builder.fpext(builder.load(source, align=4, typ=_SINGLES), _DOUBLES)
        builder.store(builder.fadd(builder.load(target, align=8, typ=_DOUBLES), added), target, align=8)
        return context.get_dummy_value()

    return types.void(sums, uint64, table, uint64), emit


@kernel
def sum_steps(
    symbols: Array, offsets: Array, places: Array, nearness: Array, first_places: Array, table: Array,
    origins: Array, sums: Array, votes: Array,
) -> None:  # fmt: skip
    """A point's vote is its nearness times the sum of its origin and of `table[symbol, place]` over the item.

    It is added to `votes[item, point]`, or to `votes[item, 0]` if there is only that. Several columns go `AT_ONCE`,
    so `sums` is padded to a multiple of that, and the table has as many spare places.
    """
    weights, totals, apart = table.ravel(), sums.ravel(), votes.shape[1] > 1
    points, room, columns = np.uint64(len(sums)), np.uint64(sums.shape[1]), np.uint64(table.shape[2])
    for item in range(len(votes)):
        for point in range(points):
            for column in range(columns):
                sums[point, column] = origins[point, column]
        for at in range(uint64(offsets[item]), uint64(offsets[item + 1])):
            row = uint64(symbols[at] * table.shape[1])
            if columns == 1:
                for point in range(points):
                    totals[point] += weights[row + uint64(first_places[point]) + places[at, point]]
                continue
            for column in range(uint64(0), columns, uint64(AT_ONCE)):
                for point in range(points):
                    cell = (row + uint64(first_places[point]) + places[at, point]) * columns + column
                    _add_at_once(totals, point * room + column, weights, cell)
        for point in range(points):
            for column in range(columns):
                votes[item, point if apart else uint64(0), column] += nearness[item, point] * sums[point, column]
