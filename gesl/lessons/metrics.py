"""The lesson on choosing a metric: nearest neighbours on stripes under any ball, and SLLC on the rings."""

import math
from dataclasses import dataclass
from functools import cache

import numpy as np

from gesl.data.dataset import Dataset
from gesl.data.demos import demo
from gesl.errors import check_number
from gesl.model_selection.splits import split
from gesl.models.neighbours import vote_shares
from gesl.models.vectors.base import distances
from gesl.models.vectors.fixed import check_order
from gesl.models.vectors.lmnn import LMNN
from gesl.models.vectors.sllc import SLLCClassifier

_NEIGHBOURS = 3
SLANT = 30
MAX_STRETCH = 10.0
POWERS: tuple[float | str, ...] = (0.3, 0.5, 1.0, 1.5, 2.0, 4.0, 10.0, "inf")
WANTED_ACCURACY = 0.97

_ITEMS, _TEST_ITEMS = 72, 1_500
_STRIPES = 6
_PASSES = 5
_PROBE = np.array([0.85, 0.17])


def _turn(degrees: float) -> np.ndarray:
    """Rows: the direction at that angle, and the one across it."""
    cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    return np.array([[cos, sin], [-sin, cos]])


def _stripes(count: int, slant: float, seed: int) -> tuple[np.ndarray, np.ndarray]:
    """Thin stripes of two classes in turn, so that only the direction across them matters."""
    rng, stripe = np.random.default_rng(seed), np.arange(count) % _STRIPES
    across = (2 * stripe + 1) / _STRIPES - 1 + rng.normal(0, 0.04, count)
    return np.column_stack([rng.uniform(-2.2, 2.2, count), across]) @ _turn(slant), stripe % 2


def unit_ball(p: float | str) -> np.ndarray:
    """The outline of the points at distance 1 from the origin."""
    angles = np.linspace(0, 2 * np.pi, 721)
    circle = np.column_stack([np.cos(angles), np.sin(angles)]).round(12)  # a small p magnifies what is left of 0
    return circle / distances(circle, np.zeros((1, 2)), check_order(p))


@dataclass(frozen=True, eq=False)
class Neighbourhood:
    """3-NN under one metric. `outline` is the ball around `probe` that just holds its `nearest` points.

    `accuracy` is on 1,500 fresh points, and `euclidean_accuracy` is the same under the ordinary distance.
    """

    points: np.ndarray
    classes: np.ndarray
    probe: np.ndarray
    nearest: np.ndarray
    outline: np.ndarray
    accuracy: float
    euclidean_accuracy: float


def _neighbourhood(slant: float, linear: np.ndarray, p: float) -> Neighbourhood:
    (points, classes), (fresh, truth) = _stripes(_ITEMS, slant, 0), _stripes(_TEST_ITEMS, slant, 1)

    def accuracy(apart: np.ndarray) -> float:
        shares = vote_shares(classes[np.argsort(apart, axis=1)[:, :_NEIGHBOURS]], 2)
        return float((shares.argmax(axis=1) == truth).mean())

    probe, mapped = _PROBE @ _turn(slant), points @ linear.T
    away = distances((linear @ probe)[None], mapped, p)[0]
    nearest = np.argsort(away)[:_NEIGHBOURS]
    outline = probe + away[nearest[-1]] * unit_ball(p) @ np.linalg.inv(linear).T
    scores = accuracy(distances(fresh @ linear.T, mapped, p)), accuracy(distances(fresh, points))
    return Neighbourhood(points, classes, probe, nearest, outline, *scores)


def under_minkowski(p: float | str, slant: float = 0) -> Neighbourhood:
    """Level stripes favour a small p, whose ball reaches along the axes. At a `slant` of 45° a large p is better."""
    return _neighbourhood(slant, np.eye(2), check_order(p))


@cache
def best_power() -> float | str:
    return max(POWERS, key=lambda p: under_minkowski(p).accuracy)


def under_mahalanobis(stretch: float, angle: float) -> Neighbourhood:
    """The ellipse is `stretch` times as long as it is wide, and lies at `angle` degrees. The stripes lie at 30°."""
    return _neighbourhood(SLANT, _turn(angle) / [[check_number("stretch", stretch)], [1]], 2)


@cache
def learned_ellipse() -> tuple[float, float]:
    """The stretch and the angle that LMNN finds from the lesson's points. It would stretch without end if let."""
    (points, classes), linear = _stripes(_ITEMS, SLANT, 0), np.eye(2)
    for _ in range(_PASSES):  # the first target neighbours lie on other stripes, so each pass chooses them anew
        linear = LMNN(scale=False, random_state=0).fit(points @ linear.T, classes).map_ @ linear
    _, (most, least), (_, along) = np.linalg.svd(linear)
    return float(most / max(least, most / MAX_STRETCH)), math.degrees(math.atan2(along[1], along[0])) % 180


@dataclass(frozen=True, eq=False)
class Rings:
    model: SLLCClassifier
    test: Dataset
    accuracy: float


@cache
def rings(kernel_pca: bool) -> Rings:
    """SLLC on the rings demo, scored on held-out points."""
    train, test = split(demo("rings"), (0.7, 0.3))
    model = SLLCClassifier(kernel_pca=kernel_pca, random_state=0).fit(train.items, train.labels)
    return Rings(model, test, model.score(test.items, test.labels))
