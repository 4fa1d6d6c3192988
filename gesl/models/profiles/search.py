"""Choosing the points, their alignment, the fragments' weight and λ, all by leave-one-out log loss."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from gesl.choices import FRAGMENT_WEIGHTS
from gesl.edit.alphabet import Coded
from gesl.errors import counted
from gesl.learn.calibration import calibrate, calibrate_with_offsets
from gesl.learn.gram import centred_gram
from gesl.learn.path import class_signs
from gesl.learn.squared_hinge import INTERCEPT, leave_one_out
from gesl.models.profiles.batches import stacked, take
from gesl.models.profiles.fragments import Fragments
from gesl.models.profiles.points import Medoids
from gesl.models.profiles.sizing import FEW_POINTS, MOST_POINTS, Allowance
from gesl.models.profiles.steps import BY_EDITS, FROM_END, FROM_START, STRIDE, Steps
from gesl.models.training_set import TrainingSet
from gesl.work import run_blocks, watch_as

_STAGE = "Choosing the points and settings"
RUNGS = (FEW_POINTS, MOST_POINTS)
_LAMS = (0.01, 0.03, 0.1, 0.3, 1.0, 3.0, 10.0)
_DECAY = 4.0  # the mean distance between two items costs a point's vote a factor of exp(-4)
_LEAST_DISTANCE = 0.25  # among near copies, a few more edits should not silence a point
_NEAR_SHARE = 0.02
_GAIN = 0.995  # a change must bring the loss below this share
_GAIN_OF_SIZE = 0.98  # and more points or any fragments, below this one


@dataclass(frozen=True)
class Choice:
    """Settings, and what the search knows of them. The leave-one-out `scores` and the `duals` are columns × items."""

    points: np.ndarray
    steps: Steps
    gram: np.ndarray
    fragments: float
    lam: float
    duals: np.ndarray
    scores: np.ndarray
    loss: float = np.inf
    fragment_scale: float = 0.0


def unit_scale(gram: np.ndarray) -> float:
    """The factor that gives centred rows a mean squared length of 1."""
    spread = float(gram.diagonal().mean(dtype=float))
    return spread**-0.5 if spread > 1e-12 else 0.0


def fragment_share(weight: float) -> float:
    """The fragments' part of a row's squared length, if they are `weight` times as long as the steps."""
    return weight**2 / (1 + weight**2)


class PointSearch:
    """A greedy search on distinct items, few enough for their Gram matrices. A `fragments` of None is chosen."""

    def __init__(
        self, items: Coded, training: TrainingSet, fragments: float | None, sizes: Allowance, seed: int
    ) -> None:
        self.items, self.training, self.fragments, self.sizes = items, training, fragments, sizes
        self.signs = class_signs(training.targets, len(training.classes), training.weights)
        self.groups = training.groups if training.groups is not None and np.ptp(training.groups) else None
        self.medoids = Medoids(items, training.targets, sizes.candidates_among(training.targets, seed))
        self._choices: dict[int, Choice] = {}

    def best(self) -> Choice:
        """More points are kept only if they help clearly."""
        few, many = (self.with_points(min(count, self.sizes.points)) for count in RUNGS)
        return many if many.loss < _GAIN_OF_SIZE * few.loss else few

    def with_points(self, count: int) -> Choice:
        if count not in self._choices:
            fewer = [rung for rung in RUNGS if rung < count]
            start = self.with_points(fewer[-1]) if fewer else None
            with watch_as(f"Choosing {counted(count, 'point')} and the settings", len(fewer) / 3, len(fewer) / 3):
                self._choices[count] = self._first(count) if start is None else self._grown(start, count)
        return self._choices[count]

    def _first(self, count: int) -> Choice:
        points = self.medoids.extended(np.zeros(0, np.int64), count, np.ones(len(self.items)))
        nothing = np.zeros(self.signs.shape)
        starts = (Choice(points, way, self._gram(way), 0.0, 0.3, nothing, nothing) for way in self._ways(points))
        best = min(map(self._scored, starts), key=lambda choice: choice.loss)
        if self.fragments != 0:
            mixed = self._scored(replace(best, fragments=self.fragments or 1.0))
            best = mixed if self.fragments or mixed.loss < best.loss else best
        return self._tuned(best)

    def _ways(self, points: np.ndarray) -> list[Steps]:
        """By edits; and for strings without gaps, or by edits with weights that change smoothly along the point."""
        decay = _DECAY / max(self.medoids.mean_distance, _LEAST_DISTANCE)
        plain = Steps(take(self.items, points), np.full(len(points), BY_EDITS), 1, decay, 0.0, self.sizes.symbols)
        ways = [self._levelled(plain)]
        if self.items.sizes is None and np.median(self.items.lengths) >= 4 * STRIDE:
            ways.append(replace(ways[0], stride=STRIDE))
        if self.items.sizes is None:  # positions mean the same along every point, so far ones can vote too
            ways.append(self._levelled(replace(plain, alignments=_anchors(len(points)), decay=decay / 3)))
        return ways

    def _levelled(self, steps: Steps) -> Steps:
        """The nearest few items count alike, or a point's own near copies would drown out all the others."""
        distances = np.hstack(run_blocks(lambda run: steps.aligned(run)[1], steps.batches(self.items), _STAGE))
        return replace(steps, near=float(np.quantile(distances, _NEAR_SHARE)))

    def _grown(self, choice: Choice, count: int) -> Choice:
        had, steps = len(choice.points), choice.steps
        hardness = np.abs(choice.duals).sum(axis=0)
        points = self.medoids.extended(choice.points, count, hardness + hardness.mean())
        if len(points) == had:
            return choice
        alignments = np.full(len(points), BY_EDITS) if steps.alignments[0] == BY_EDITS else _anchors(len(points))
        added = self._gram(replace(steps, points=take(self.items, points[had:]), alignments=alignments[had:]))
        steps = replace(steps, points=take(self.items, points), alignments=alignments)
        grown = self._scored(replace(choice, points=points, steps=steps, gram=choice.gram + added))
        return self._tuned(grown) if grown.loss < _GAIN * choice.loss else grown

    def _gram(self, steps: Steps) -> np.ndarray:
        return centred_gram(stacked(run_blocks(steps.rows, steps.batches(self.items), _STAGE)))

    @cached_property
    def _fragment_gram(self) -> np.ndarray:
        fragments, rarity = Fragments.learned_from(self.items, self.sizes.alphabet, self.sizes.fragments)
        rows = fragments.rows(self.items)
        rows.data *= rarity[rows.indices]
        return centred_gram(rows)

    def _tuned(self, choice: Choice) -> Choice:
        if self.fragments is None:
            choice = self._climbed(choice, FRAGMENT_WEIGHTS, choice.fragments, lambda c, to: replace(c, fragments=to))
        return self._climbed(choice, _LAMS, choice.lam, lambda c, to: replace(c, lam=to))

    def _climbed(
        self, choice: Choice, ladder: Sequence[float], value: float, changed: Callable[[Choice, float], Choice]
    ) -> Choice:
        """Up the ladder from `value` while that pays, or else down."""
        start, best = ladder.index(value), choice
        for rungs in (ladder[start + 1 :], ladder[:start][::-1]):
            for rung in rungs:
                if (tried := self._scored(changed(best, rung))).loss >= _GAIN * best.loss:
                    break
                best = tried
            if best is not choice:
                break
        return best

    def _scored(self, choice: Choice) -> Choice:
        share, scale = fragment_share(choice.fragments), 0.0
        gram = (1 - share) * unit_scale(choice.gram) ** 2 * choice.gram
        if share:
            scale = share**0.5 * unit_scale(self._fragment_gram)
            gram += scale**2 * self._fragment_gram
        gram += INTERCEPT
        starts = list(zip(self.signs, choice.duals, strict=True))
        solved = run_blocks(
            lambda start: leave_one_out(gram, start[0], choice.lam, start[1], self.groups), starts, _STAGE
        )
        duals, scores = map(np.array, zip(*solved, strict=True))
        fit = calibrate_with_offsets if self.training.favours_classes else calibrate
        loss = fit(scores.T, self.training.targets, self.training.weights)[-1] / (_GAIN_OF_SIZE if share else 1)
        return replace(choice, duals=duals, scores=scores, loss=loss, fragment_scale=scale)


def _anchors(count: int) -> np.ndarray:
    return np.where(np.arange(count) % 2, FROM_END, FROM_START)
