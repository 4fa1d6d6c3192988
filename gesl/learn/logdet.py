"""ITML and LEGO: rank-one changes to M, each the least in LogDet divergence that serves one pair.

Both change L, where M = LᵀL, so that rounding cannot make M indefinite. `differences` holds z = x − x′ for each pair,
and `signs` is 1 for an alike pair and −1 for an unlike one.
"""

import numpy as np

from gesl.jit import summing_kernel
from gesl.work import report, spans

Array = np.ndarray

MAX_SWEEPS = 1_000

_TOLERANCE = 1e-3
_PRODUCTS_BETWEEN_REPORTS = 50_000_000


@summing_kernel
def _square(factor: Array, z: Array, image: Array) -> float:
    """zᵀ M z, leaving L z in `image`."""
    square = 0.0
    for row in range(len(z)):
        total = 0.0
        for column in range(len(z)):
            total += factor[row, column] * z[column]
        image[row] = total
        square += total * total
    return square


@summing_kernel
def _stretch(factor: Array, image: Array, square: float, wanted: float, pulled: Array) -> None:
    """Add the multiple of M z zᵀ M that brings zᵀ M z from `square` to `wanted`."""
    amount = (np.sqrt(wanted / square) - 1) / square
    pulled[:] = 0.0
    for row in range(len(image)):
        share = image[row]
        for column in range(len(image)):
            pulled[column] += share * factor[row, column]
    for row in range(len(image)):
        share = amount * image[row]
        for column in range(len(image)):
            factor[row, column] += share * pulled[column]


@summing_kernel
def _project(factor: Array, differences: Array, signs: Array, targets: Array, multipliers: Array, slack: float) -> None:
    image, pulled = np.empty(len(factor)), np.empty(len(factor))
    for pair in range(len(signs)):
        square, sign = _square(factor, differences[pair], image), signs[pair]
        if square > 1e-12 * targets[pair]:
            step = min(multipliers[pair], sign * (1 / square - 1 / targets[pair]) * slack / (slack + 1))
            if step != 0:
                multipliers[pair] -= step
                targets[pair] = 1 / (1 / targets[pair] + sign * step / slack)
                _stretch(factor, image, square, square / (1 - sign * step * square), pulled)


@summing_kernel
def _follow(factor: Array, differences: Array, signs: Array, targets: Array, rate: float) -> None:
    image, pulled = np.empty(len(factor)), np.empty(len(factor))
    for pair in range(len(signs)):
        square = _square(factor, differences[pair], image)
        if square > 1e-12 * targets[pair] and signs[pair] * (square - targets[pair]) > 0:
            # The positive root of r p q² + (1 − r y p) q = p, in the form that does not cancel.
            linear = 1 - rate * targets[pair] * square
            root = np.sqrt(linear * linear + 4 * rate * square * square)
            wanted = 2 * square / (linear + root) if linear > 0 else (root - linear) / (2 * rate * square)
            _stretch(factor, image, square, wanted, pulled)


def _blocks(differences: Array) -> list[slice]:
    return spans(len(differences), 1 + _PRODUCTS_BETWEEN_REPORTS // differences.shape[1] ** 2)


def itml(differences: Array, signs: Array, targets: Array, slack: float) -> tuple[Array, bool]:
    """L, from the identity; and whether the multipliers settled. Each pair's d² should lie beyond its target."""
    factor, targets, multipliers = np.eye(differences.shape[1]), targets.copy(), np.zeros(len(signs))
    for sweep in range(MAX_SWEEPS):
        before = multipliers.copy()
        for some in _blocks(differences):
            report("Learning the metric", 1 - 0.95**sweep)
            _project(factor, differences[some], signs[some], targets[some], multipliers[some], slack)
        if np.abs(multipliers - before).sum() <= _TOLERANCE * multipliers.sum():
            return factor, True
    return factor, False


def lego(factor: Array, differences: Array, signs: Array, targets: Array, rate: float) -> Array:
    """L after meeting each pair once. A pair that is already beyond its target changes nothing."""
    factor = factor.copy()
    for some in _blocks(differences):
        report("Learning the metric", some.start / len(signs))
        _follow(factor, differences[some], signs[some], targets[some], rate)
    return factor
