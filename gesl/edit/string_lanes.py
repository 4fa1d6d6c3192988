"""Whole matrices of string distances and e_G, with 32 strings in step.

The algorithm is that of `string_kernels`, on 16-bit words that sit side by side in vector registers. LLVM would not
vectorise the trace-back by itself, so a small Numba type states the vectors, and LLVM maps them to any processor.
"""

import operator
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from llvmlite import ir
from llvmlite.ir import IRBuilder, Value
from numba import extending, types, uint64
from numba.core.base import BaseContext
from numba.core.typing.templates import Signature
from numba.extending import lower_builtin, models, register_model, type_callable

from gesl.jit import kernel

LANES = 32
WORD_BITS = 16
MAX_LENGTH = 65_536 // LANES - 1  # a lane's row and number share 16 bits

Array = np.ndarray
# What an intrinsic gives: its signature, and a function that emits its code.
Lowering = tuple[Signature, Callable[..., Value]]

intrinsic: Any = extending.intrinsic  # Numba's hints count an argument that callers never give
_VECTOR = ir.VectorType(ir.IntType(WORD_BITS), LANES)
_L, _2L = uint64(LANES), uint64(2 * LANES)


class _Words(types.Type):
    """One unsigned 16-bit word for each lane."""


_words = _Words("lane_words")
register_model(_Words)(lambda manager, kind: models.PrimitiveModel(manager, kind, _VECTOR))


def _spread(context: BaseContext, builder: IRBuilder, value: Value, kind: types.Type) -> Value:
    if kind == _words:
        return value
    first = builder.insert_element(_VECTOR(None), context.cast(builder, value, kind, types.uint16), ir.IntType(32)(0))
    return builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), LANES)(None))


def _define(symbol: Callable[..., object], instruction: Callable[..., Value]) -> None:
    """Give words an operator, whose right side may be a plain number."""
    type_callable(symbol)(lambda context: lambda a, b: _words if a == _words else None)

    @lower_builtin(symbol, _Words, types.Any)
    def emit(context: BaseContext, builder: IRBuilder, signature: Signature, arguments: Sequence[Value]) -> Value:
        return instruction(builder, arguments[0], _spread(context, builder, arguments[1], signature.args[1]))


for _symbol, _instruction in {
    operator.and_: IRBuilder.and_,
    operator.or_: IRBuilder.or_,
    operator.xor: IRBuilder.xor,
    operator.add: IRBuilder.add,
    operator.sub: IRBuilder.sub,
    operator.lshift: IRBuilder.shl,
    operator.rshift: IRBuilder.lshr,
    # Comparisons give all ones or all zeros in each lane.
    operator.eq: lambda builder, a, b: builder.sext(builder.icmp_signed("==", a, b), _VECTOR),
    operator.gt: lambda builder, a, b: builder.sext(builder.icmp_signed(">", a, b), _VECTOR),
}.items():
    _define(_symbol, _instruction)
type_callable(operator.invert)(lambda context: lambda a: _words if a == _words else None)
lower_builtin(operator.invert, _Words)(lambda context, builder, signature, arguments: builder.not_(arguments[0]))


def _address(context: BaseContext, builder: IRBuilder, signature: Signature, arguments: Sequence[Value]) -> Value:
    data = context.make_array(signature.args[0])(context, builder, arguments[0]).data
    return builder.bitcast(builder.gep(data, [arguments[1]]), _VECTOR.as_pointer())


@intrinsic
def _load(typing: object, array: types.Type, at: types.Type) -> Lowering:
    return _words(array, uint64), lambda c, builder, s, a: builder.load(
        _address(c, builder, s, a), align=2, typ=_VECTOR
    )


@intrinsic
def _store(typing: object, array: types.Type, at: types.Type, words: types.Type) -> Lowering:
    def emit(context: BaseContext, builder: IRBuilder, signature: Signature, arguments: Sequence[Value]) -> Value:
        builder.store(arguments[2], _address(context, builder, signature, arguments), align=2)
        return context.get_dummy_value()

    return types.void(array, uint64, words), emit


@intrinsic
def _everywhere(typing: object, number: types.Type) -> Lowering:
    return _words(number), lambda context, builder, signature, a: _spread(context, builder, a[0], signature.args[0])


@intrinsic
def _choose(typing: object, test: types.Type, if_set: types.Type, if_zero: types.Type) -> Lowering:
    def emit(context: BaseContext, builder: IRBuilder, signature: Signature, arguments: Sequence[Value]) -> Value:
        return builder.select(builder.icmp_unsigned("!=", arguments[0], _VECTOR(None)), *arguments[1:])

    return _words(test, if_set, if_zero), emit


@intrinsic
def _count_bits(typing: object, words: types.Type) -> Lowering:
    def emit(context: BaseContext, builder: IRBuilder, signature: Signature, arguments: Sequence[Value]) -> Value:
        name, kind = f"llvm.ctpop.v{LANES}i{WORD_BITS}", ir.FunctionType(_VECTOR, [_VECTOR])
        return builder.call(builder.module.globals.get(name) or ir.Function(builder.module, kind, name), arguments)

    return _words(words), emit


@kernel
def compare_in_lanes(
    x: Array, x_offsets: Array, group: Array, y: Array, y_offsets: Array, begin: int, end: int, words: Any,
    savings: Array, deleting: Array, inserting: Array, unit: float,
    masks: Array, symbols: Array, column: Array, trail: Array, notes: Array, totals: Array, out: Array,
    places: Array, width: int,
) -> None:  # fmt: skip
    """Fill `out[group, begin:end]` with e_G, or with the distance if `savings` is empty.

    e_G is the price of `deleting` all of x and `inserting` all of y, less `savings[b, a]` for each diagonal step.
    `masks`, `symbols` and `notes` arrive as zeros. If `width` is not 0, the scripts go to `places` beside the
    distances, in the form of `profile_kernels`, with one symbol of y every `width` entries.
    """
    words = uint64(words)
    for lane in range(len(group)):
        first = x_offsets[group[lane]]
        length = x_offsets[group[lane] + 1] - first
        notes[lane], notes[LANES + lane], notes[2 * LANES + lane] = length >> 4, (2 << (length & 15)) - 1, lane
        for row in range(1, length + 1):
            symbols[row * LANES + lane] = x[first + row - 1]
            masks[(np.int64(x[first + row - 1]) * np.int64(words) + (row >> 4)) * LANES + lane] |= 1 << (row & 15)
    # A place in a column is a word, and the rows of that word at or below the place.
    last_word, last_rows, lane_number = _load(notes, 0), _load(notes, LANES), _load(notes, 2 * LANES)
    zero = _everywhere(0)
    stride = words * _2L if len(savings) or width else uint64(0)

    for other in range(uint64(begin), uint64(end)):
        start = uint64(y_offsets[other])
        columns = uint64(y_offsets[other + uint64(1)]) - start
        for word in range(words):
            _store(column, word * _2L, ~_everywhere(word == 0))
            _store(column, word * _2L + _L, zero)
        for j in range(columns):
            carry_up, carry_down, real_rows = _everywhere(1), zero, ~_everywhere(1)
            symbol_at = y[start + j] * words * _L
            for word in range(words):
                equal = _load(masks, symbol_at + word * _L)
                up, down = _load(column, word * _2L), _load(column, word * _2L + _L)
                source = equal | carry_down
                unchanged = (((source & up) + up) ^ up) | source | down
                across_up, across_down = down | ~(unchanged | up), unchanged & up
                shifted_up = (across_up << 1) | carry_up
                up = (across_down << 1) | carry_down | ~(unchanged | shifted_up)
                carry_up, carry_down = across_up >> 15, across_down >> 15
                _store(column, word * _2L, up)
                _store(column, word * _2L + _L, shifted_up & unchanged)
                diagonal = equal | ~unchanged
                _store(trail, j * stride + word * _2L, diagonal | ~up)
                _store(trail, j * stride + word * _2L + _L, diagonal & real_rows)
                real_rows = ~zero

        if not len(savings):
            rise = _everywhere(MAX_LENGTH)  # keeps the unsigned sum from going below zero
            for word in range(words):
                inside = (last_word > word) | ((last_word == word) & last_rows)
                rise = rise + _count_bits(_load(column, word * _2L) & inside)
                rise = rise - _count_bits(_load(column, word * _2L + _L) & inside)
            _store(notes, 0, rise)
            for lane in range(len(group)):
                out[uint64(group[lane]), other] = np.int64(columns + notes[lane]) - MAX_LENGTH
            if not width:
                continue

        at_word, at_rows = last_word, last_rows
        for back in range(columns):
            j = columns - back - uint64(1)
            leaving = diagonal = found_word = zero
            for word in range(words):
                rows = _load(trail, j * stride + word * _2L) & ((at_word > word) | ((at_word == word) & at_rows))
                leaving = _choose(rows, rows, leaving)
                diagonal = _choose(rows, _load(trail, j * stride + word * _2L + _L), diagonal)
                found_word = _choose(rows, _everywhere(word), found_word)
            leaving = leaving | (leaving >> 1)
            leaving = leaving | (leaving >> 2)
            leaving = leaving | (leaving >> 4)
            leaving = leaving | (leaving >> 8)
            diagonal = diagonal & (leaving ^ (leaving >> 1))
            at_word, at_rows = found_word, _choose(diagonal, leaving >> 1, leaving)
            if width:
                row = (found_word << 4) + _count_bits(leaving) - 1
                _store(places, (start + j) * uint64(width), (row << 1) | ((diagonal == 0) & 1))
                continue
            # The spent column now holds where each lane's symbol is, or the gap's place if the step was no diagonal.
            found_row = _choose(diagonal, (found_word << 4) + _count_bits(at_rows), zero)
            _store(trail, j * stride, (found_row << 5) | lane_number)
        if width:
            continue
        for quad in range(0, len(group), 4):
            a = b = c = d = 0
            for j in range(columns):
                target, at = y[start + j], j * stride + uint64(quad)
                a += savings[target, symbols[trail[at]]]
                b += savings[target, symbols[trail[at + uint64(1)]]]
                c += savings[target, symbols[trail[at + uint64(2)]]]
                d += savings[target, symbols[trail[at + uint64(3)]]]
            totals[quad], totals[quad + 1], totals[quad + 2], totals[quad + 3] = a, b, c, d
        for lane in range(len(group)):
            item = uint64(group[lane])
            out[item, other] = (deleting[item] + inserting[other] - totals[lane]) * unit
