"""Trials of a method's settings, each along λ if it has one, on items that it was not trained on."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice
from typing import NamedTuple

import numpy as np
from sklearn.base import clone

from gesl.cache import caching, starting_warm
from gesl.choices import ladder_for, ladder_to
from gesl.config import allowed_items, allowed_work
from gesl.errors import InputError, check_count, check_number, counted
from gesl.kinds import kind_of
from gesl.kinds.base import Kind
from gesl.kinds.vectors import column_names
from gesl.method import Method, Settings
from gesl.model_selection.curves import Curve, choose, smoothed
from gesl.model_selection.measures import label_array
from gesl.model_selection.splits import Groups, Items, Labels, assign_parts, stratified_sample, taken
from gesl.models.base import Classifier, OneModel
from gesl.models.landmark_path import MAX_ROWS, LandmarkProblem
from gesl.models.landmarks import LandmarkClassifier
from gesl.models.training_set import TrainingSet
from gesl.parallel import run_fits
from gesl.settings import AUTO
from gesl.work import watch_as

Validation = tuple[Items, Labels]

_FOLDS = 3
_MOST_ITEMS = 2_000
_FEWEST_ITEMS = 200
_MATRIX_WORK = 7e9
_LARGEST_SHARE = 1 / 4
_SMALLEST_LIMIT = 50
_HALVINGS = 5


@dataclass(frozen=True, eq=False)
class Trial:
    """One choice of `settings`, tried while the search `varied` one of them (or none), and its results at each λ.

    Over folds, sizes and `accuracies`, which are by the search's measure, are means.
    It is judged by its best model of at most `max_size` points.
    A method without λ has one model, and NaN in `lams`.
    """

    varied: str
    settings: Settings
    lams: np.ndarray
    sizes: np.ndarray
    accuracies: np.ndarray
    max_size: int | None

    @cached_property
    def _scores(self) -> np.ndarray:
        scores, used = np.zeros(len(self.sizes)), self.sizes >= min(self.sizes.max(), 1e-9)
        scores[used] = smoothed(self.accuracies[used])
        if self.max_size and len(over := np.flatnonzero(self.sizes > self.max_size)):
            # The first model that is too large stands for one between it and the last that is small enough.
            around = slice(max(0, over[0] - 1), over[0] + 1)
            scores[over[0] :] = np.interp(self.max_size, self.sizes[around], scores[around])
        return scores

    @property
    def step(self) -> int:
        """The place of its best λ."""
        return choose(self._scores, np.arange(len(self.sizes)), tolerance=0)

    @property
    def accuracy(self) -> float:
        return float(self._scores[self.step])


class _Fold(NamedTuple):
    items: Items
    targets: np.ndarray
    held_items: Items
    held_targets: np.ndarray
    groups: np.ndarray | None


class _Task(NamedTuple):
    """With a `size`, the models go down the ladder until they pass it. λ is multiplied by `lam_share`."""

    models: list[Classifier]
    fold: _Fold
    lam_share: float
    size: int | None
    ladder: Sequence[float]
    measure: str


def _try_in_turn(task: _Task) -> list[Curve]:
    """Each model's solver starts from the costs of the one before."""
    with caching(), starting_warm():
        return [_curve(model, task) for model in task.models]


def _curve(model: Classifier, task: _Task) -> Curve:
    items, targets, held_items, held_targets, groups = task.fold
    if task.size is None:
        scaled = {"lam": float(model.lam) * task.lam_share} if isinstance(model, LandmarkClassifier) else {}
        fitted = clone(model).set_params(**scaled).fit(items, targets, groups=groups)
        return Curve.of(OneModel(fitted), held_items, held_targets, task.measure)
    path = LandmarkProblem.of(model, items, targets, groups).path(
        [lam * task.lam_share for lam in task.ladder], size=task.size
    )
    # Refitting many points is slow, and pointless once it has begun to overfit.
    return Curve.of(
        path, held_items, held_targets, task.measure, _SMALLEST_LIMIT if model.refit_share < 1 else math.inf
    )


class Search:
    """Varies one setting of a method at a time, from the best so far. The `fixed` ones include the seed."""

    def __init__(
        self,
        method: Method,
        fixed: Settings,
        X: Items,
        y: Labels,
        validation: Validation | None,
        max_size: int | None,
        groups: Groups = None,
    ) -> None:
        self.max_size = None if max_size is None else check_count("max_size", max_size)
        self.seeks_lam = method.along == "lam" and "lam" not in fixed
        if max_size is not None and not self.seeks_lam:
            if method.along is None or method.along in fixed:
                cause = "fixed" if method.along else f"not a setting of {method.title}"
                raise InputError(f"A size was asked for, but what decides the size is {cause}. Leave one out.")
            fixed, self.max_size = fixed | {method.along: max_size}, None
        if "lam" in fixed:
            check_number("lam", fixed["lam"])
        kind, seed = kind_of(X), fixed["random_state"]
        self.method, self.fixed, self.items = method, fixed, kind.check(X)
        self.training = X if column_names(X) else self.items, y
        whole = TrainingSet.of(X, self.items, y, None, groups, fixed.get("measure", AUTO), fixed.get("class_weight"))
        classes, targets, self.groups, self.measure = whole.classes, whole.targets, whole.groups, whole.measure
        # The folds' models know the classes by number.
        weights = fixed.get("class_weight")
        self._of_folds = {"class_weight": dict(enumerate(whole.class_weights))} if isinstance(weights, Mapping) else {}
        affordable = int((allowed_work(_MATRIX_WORK) / kind.pair_work(self.items)) ** 0.5)
        chosen = stratified_sample(targets, min(allowed_items(_MOST_ITEMS), max(_FEWEST_ITEMS, affordable)), seed)
        sample = whole.take(chosen)
        self.sample, self.sample_targets, self._sample_groups = sample.items, sample.targets, sample.groups
        self.folds = self._own_folds(seed) if validation is None else [self._given_fold(kind, X, classes, validation)]
        self.limit = max_size or max(_SMALLEST_LIMIT, int(len(chosen) * _LARGEST_SHARE))
        self.ladder = ladder_for(min(len(self.items), MAX_ROWS), len(classes))
        self.trials: list[Trial] = []

    def _own_folds(self, seed: int) -> list[_Fold]:
        items, targets, groups = self.sample, self.sample_targets, self._sample_groups
        parts = assign_parts(items, targets, [1] * _FOLDS, seed, groups)
        sides = [(np.flatnonzero(parts != part), np.flatnonzero(parts == part)) for part in range(_FOLDS)]
        if any(not len(held) or (np.bincount(targets[rest]) > 1).sum() < 2 for rest, held in sides):
            units = "ones" if groups is None else "groups"
            raise InputError(f"{counted(len(items), 'item')} are too few to tune on. Give 5 different {units} a class.")
        return [
            _Fold(
                taken(items, rest),
                targets[rest],
                taken(items, held),
                targets[held],
                None if groups is None else groups[rest],
            )
            for rest, held in sides
        ]

    def _given_fold(self, kind: Kind, X: Items, classes: np.ndarray, validation: Validation) -> _Fold:
        if not isinstance(validation, tuple | list) or len(validation) != 2 or isinstance(validation[0], str):
            raise InputError("validation must be a pair of items and their labels. Give (X, y), or None for folds.")
        items, places = kind.check(validation[0], like=X), {own: at for at, own in enumerate(classes.tolist())}
        targets = np.array([places.get(own, -1) for own in label_array(validation[1]).tolist()], np.int64)
        if len(items) != len(targets) or not (targets >= 0).any():
            raise InputError("The validation items need a label each, of the training classes. Check both.")
        chosen = stratified_sample(targets, allowed_items(_MOST_ITEMS), 0)
        return _Fold(self.sample, self.sample_targets, taken(items, chosen), targets[chosen], self._sample_groups)

    def build(self, settings: Settings) -> Classifier:
        return self.method.build(**self.fixed | settings)

    def vary(self, name: str, chains: Sequence[Sequence[Settings]], *, near_best: bool = False) -> None:
        """Try changes to the best settings so far. Those in one chain are solved in turn, each from the last.

        With `near_best`, models much larger than the best so far are not tried.
        """
        base = self.best.settings if self.trials else {}
        tried = [[base | change for change in changes] for changes in chains if changes]
        size = self.limit if self.seeks_lam else None
        if size and near_best and not self.max_size:
            size = min(size, max(_SMALLEST_LIMIT, int(1.5 * self.best.sizes[self.best.step])))
        tasks = [
            _Task(
                [self.build(one | self._of_folds) for one in own],
                fold,
                self._lam_share(fold),
                size,
                self.ladder,
                self.measure,
            )
            for own in tried
            for fold in self.folds
        ]
        results = iter(list(run_fits(_try_in_turn, tasks, "Tuning")))
        for own in tried:
            for settings, curves in zip(own, zip(*islice(results, len(self.folds)), strict=True), strict=True):
                curve = Curve.joined(curves)
                lams = np.array(self.ladder[: len(curve.values)] if size else [self.fixed.get("lam", math.nan)])
                self.trials.append(Trial(name, settings, lams, curve.sizes, curve.scores, self.max_size))

    def _lam_share(self, fold: _Fold) -> float:
        """The loss is a sum, so fewer items need a smaller λ for a model of the same size.

        But more items also bear a larger model, so unless the size is fixed, a fold's best λ is the best for all.
        """
        return len(fold.items if self.max_size else self.sample) / min(len(self.items), allowed_items(MAX_ROWS))

    def widen(self) -> None:
        """If the best model is the largest that was tried, try the same settings without a limit."""
        best = self.best
        if not self.max_size and self.seeks_lam and best.sizes[best.step] > self.limit:
            self.limit = len(self.sample)
            self.vary("", [[{}]])

    @property
    def best(self) -> Trial:
        accuracies = np.array([trial.accuracy for trial in self.trials])
        return self.trials[choose(accuracies, np.arange(len(accuracies)), tolerance=0)]

    def hold_to(self, max_size: int) -> None:
        """Judge the trials anew, by their models of at most this size."""
        self.max_size, self.trials = max_size, [replace(trial, max_size=max_size) for trial in self.trials]

    def fitted(self) -> Classifier:
        """The best settings on all the training items, solved cold: the very model that `fit` gives for them."""
        lam = float(self.best.lams[self.best.step])
        model = self.build(self.best.settings | ({"lam": lam} if self.seeks_lam else {}))
        with caching():
            if self.max_size:
                with watch_as("Finding the largest model within the size", 0, 1):
                    model.set_params(
                        lam=_lam_within(LandmarkProblem.of(model, *self.training, self.groups), lam, self.max_size)
                    )
            return model.fit(*self.training, groups=self.groups)


def _lam_within(problem: LandmarkProblem, lam: float, max_size: int) -> float:
    """`lam`, or else about the smallest larger value whose model has some points, but no more than `max_size`."""

    def size_at(lam: float) -> int:
        return problem.path(ladder_to(lam, problem.ladder)).size(-1)

    if (size := size_at(lam)) <= max_size:
        return lam
    low, high = lam, lam
    while size > max_size:
        low, size = high, size_at(high := float(f"{high * 1.5:.3g}"))
    for halving in range(3 * _HALVINGS):
        if size and halving >= _HALVINGS:
            break
        middle = float(f"{math.sqrt(low * high):.4g}")
        low, high, size = (low, middle, found) if (found := size_at(middle)) <= max_size else (middle, high, size)
    if not size:
        raise InputError(f"No λ gives a model of at most {counted(max_size, 'point')}. Allow more.")
    return high
