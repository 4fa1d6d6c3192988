"""LMNN's loss, over each item i, its target neighbours j, and the items l of other classes.

    Σ d²(i, j) + Σ max(0, 1 + d²(i, j) − d²(i, l))

Items come sorted by class. The distance to an item is measured in the map of that item's group, and there is either
one group, or one for each class.
"""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize
from scipy.spatial.distance import cdist

from gesl.jit import summing_kernel
from gesl.work import report

Array = np.ndarray

MAX_STEPS = 200

_TOLERANCE = 1e-4
# L-BFGS tries steps of length 1 first. Unscaled, that takes a single feature's map to 0, where the gradient vanishes.
_STRIDE = 0.3


@summing_kernel
def _loss_and_slopes(squares: Array, classes: Array, targets: Array) -> float:
    """Overwrites the squared distances with the loss's slope in each. A target of −1 is none."""
    loss = 0.0
    reach, pulls = np.empty(targets.shape[1]), np.empty(targets.shape[1])
    for item in range(len(squares)):
        row, count, widest = squares[item], 0, -np.inf
        for target in targets[item]:
            if target >= 0:
                loss += row[target]
                reach[count], pulls[count] = 1 + row[target], 1.0
                widest = max(widest, reach[count])
                count += 1
        for other in range(len(row)):
            square, row[other] = row[other], 0.0
            if square < widest and classes[other] != classes[item]:
                for place in range(count):
                    if square < reach[place]:
                        loss += reach[place] - square
                        pulls[place] += 1
                        row[other] -= 1
        for place in range(count):
            row[targets[item, place]] = pulls[place]
    return loss


def class_spans(classes: Array) -> list[slice]:
    ends = np.cumsum(np.bincount(classes)).tolist()
    return [slice(start, end) for start, end in zip([0, *ends], ends, strict=False)]


@dataclass(frozen=True)
class Margins:
    classes: Array
    targets: Array

    @classmethod
    def among(cls, points: Array, classes: Array, k: int) -> "Margins":
        """Each item's targets are the `k` nearest of its class, or all the others in a smaller class."""
        targets = np.full((len(points), k), -1)
        for own in class_spans(classes):
            report("Finding neighbours", own.start / len(points))
            squares = cdist(points[own], points[own], "sqeuclidean")
            np.fill_diagonal(squares, np.inf)
            nearest = np.argsort(squares, axis=1, kind="stable")[:, :-1][:, :k]
            targets[own, : nearest.shape[1]] = own.start + nearest
        return cls(classes, targets)

    def loss_and_gradient(self, mapped: Array) -> tuple[float, Array]:
        """The mean loss an item, and its gradient in `mapped`, which is groups × items × coordinates."""
        n = len(self.classes)
        groups = [slice(0, n)] if len(mapped) == 1 else class_spans(self.classes)
        table, ones = np.empty((n, n)), np.ones((n, 1))
        for points, own in zip(mapped, groups, strict=True):
            norms = (points**2).sum(axis=1, keepdims=True)
            np.matmul(np.hstack([-2 * points, norms, ones]), np.hstack([points, ones, norms])[own].T, out=table[:, own])
        loss, gradient = _loss_and_slopes(table, self.classes, self.targets), np.empty_like(mapped)
        for points, own, found in zip(mapped, groups, gradient, strict=True):
            padded = np.hstack([points, ones])  # the last column sums the slopes
            outward, inward = table[:, own] @ padded[own], table[:, own].T @ padded
            found[:] = outward[:, -1:] * points - outward[:, :-1]
            found[own] += inward[:, -1:] * points[own] - inward[:, :-1]
        return loss / n, 2 * gradient / n

    def of_maps(self, points: Array, maps: Array) -> tuple[float, Array]:
        """The same for linear `maps`, groups × coordinates × coordinates, with the gradient in them."""
        loss, gradient = self.loss_and_gradient(points @ maps.swapaxes(1, 2))
        return loss, gradient.swapaxes(1, 2) @ points


def learn_maps(points: Array, margins: Margins, start: Array) -> tuple[Array, bool]:
    """By L-BFGS from the maps `start`; and whether it settled within its steps."""
    steps = 0

    def loss_and_gradient(flat: Array) -> tuple[float, Array]:
        nonlocal steps
        steps += 1
        report("Learning the metric", 1 - 0.98**steps)
        loss, gradient = margins.of_maps(points, _STRIDE * flat.reshape(start.shape))
        return loss, _STRIDE * gradient.ravel()

    options = {"maxiter": MAX_STEPS, "ftol": _TOLERANCE}
    result = minimize(loss_and_gradient, start.ravel() / _STRIDE, jac=True, method="L-BFGS-B", options=options)
    return _STRIDE * result.x.reshape(start.shape), result.nit < MAX_STEPS
