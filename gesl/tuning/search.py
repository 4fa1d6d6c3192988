"""Trials of a classifier's settings along λ, on items that it was not trained on."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from sklearn.base import clone

from gesl.model_selection.splits import assign_parts
from gesl.errors import InputError, check_count, check_number, counted
from gesl.learn.path import LADDER, ladder_to
from gesl.models.inputs import encode_labels, is_auto, items_for, label_array, stratified_sample, taken
from gesl.models.landmarks import MAX_ROWS, LandmarkClassifier, Training
from gesl.parallel import run_fits
from gesl.cache import caching, starting_warm
from gesl.work import watch_as

_FOLDS = 3
_MOST_ITEMS = 2_000
_FEWEST_ITEMS = 200
_MATRIX_WORK = 7e9
_SHARE_KEPT = 1 / 4
_SMALLEST_LIMIT = 50
_HALVINGS = 5

Settings = dict[str, Any]


@dataclass(frozen=True, eq=False)
class Trial:
    """One choice of `settings`, tried while the search `varied` one of them (or none), and its results at each λ.

    Over folds, sizes and accuracies are means. It is judged by its best model of at most `max_size` points.
    """

    varied: str
    settings: Settings
    lams: np.ndarray
    sizes: np.ndarray
    accuracies: np.ndarray
    max_size: int | None

    @cached_property
    def _scores(self) -> np.ndarray:
        """Each accuracy averaged with its neighbours': alone, the best is too often luck."""
        scores, used = np.zeros(len(self.sizes)), self.sizes > 0
        if used.any():
            scores[used] = np.convolve(np.pad(self.accuracies[used], 1, "edge"), [0.25, 0.5, 0.25], "valid")
        if self.max_size and len(over := np.flatnonzero(self.sizes > self.max_size)):
            # The first model that is too large stands for one between it and the last that is small enough.
            around = slice(max(0, over[0] - 1), over[0] + 1)
            scores[over[0] :] = np.interp(self.max_size, self.sizes[around], scores[around])
        return scores

    @property
    def step(self) -> int:
        """The place of its best λ."""
        return int(self._scores.round(9).argmax())

    @property
    def accuracy(self) -> float:
        return float(self._scores[self.step])


class _Fold(NamedTuple):
    items: Any
    classes: np.ndarray
    held_items: Any
    held_classes: np.ndarray


class _Task(NamedTuple):
    models: list[LandmarkClassifier]
    fold: _Fold
    lams: list[float]
    lam_share: float
    size: int | None


def _try_in_turn(task: _Task) -> list[np.ndarray]:
    """Each model's solver starts from the costs of the one before."""
    with caching(), starting_warm():
        return [_curve(Training(model, task.fold.items, task.fold.classes), task) for model in task.models]


def _curve(training: Training, task: _Task) -> np.ndarray:
    """Sizes and accuracies along λ."""
    path = training.chosen([lam * task.lam_share for lam in task.lams], size=task.size)
    places = {own: place for place, own in enumerate(training.labels.tolist())}
    classes = np.array([places.get(own, -1) for own in task.fold.held_classes.tolist()])
    similarities, found = training.similarities(task.fold.held_items), []
    for step in range(len(path.lams)) if task.size else [-1]:
        model = training.refitted(path.only(step))
        found.append((model.sizes[0], model.accuracies(similarities, classes)[0]))
        # Refitting many points is slow, and pointless once it has begun to overfit.
        best_size = max(found, key=lambda one: one[1])[0]
        if training.model.refit_share < 1 and found[-1][0] > max(_SMALLEST_LIMIT, 2 * best_size):
            break
    return np.array(found).T


class Search:
    """Varies one setting of `model` at a time, from the best so far."""

    def __init__(self, model: LandmarkClassifier, X: Any, y: Any, validation: Any, max_size: int | None) -> None:
        if not is_auto(model.lam):
            check_number("lam", model.lam)
            if max_size is not None:
                raise InputError("λ decides the size, so it cannot be fixed when a size is asked for. Leave one out.")
        self.max_size = None if max_size is None else check_count("max_size", max_size)
        self.model, self.labels, seed = model, y, model.random_state
        similarity = model._unfitted_similarity(seed)
        self.items = items_for(similarity, X)
        labels, classes = encode_labels(y, len(self.items))
        affordable = int((_MATRIX_WORK / similarity.pair_work(self.items)) ** 0.5)
        chosen = stratified_sample(classes, min(_MOST_ITEMS, max(_FEWEST_ITEMS, affordable)), seed)
        self.sample, self.sample_classes = taken(self.items, chosen), classes[chosen]
        self.folds = self._own_folds(seed) if validation is None else [self._given_fold(similarity, labels, validation)]
        self.limit = max_size or max(_SMALLEST_LIMIT, int(len(chosen) * _SHARE_KEPT))
        self.trials: list[Trial] = []

    def _own_folds(self, seed: int) -> list[_Fold]:
        items, classes = self.sample, self.sample_classes
        parts = assign_parts(items, classes, [1] * _FOLDS, seed)
        sides = [(np.flatnonzero(parts != part), np.flatnonzero(parts == part)) for part in range(_FOLDS)]
        if any(not len(held) or (np.bincount(classes[rest]) > 1).sum() < 2 for rest, held in sides):
            raise InputError(f"{counted(len(items), 'item')} are too few to tune on. Give 5 different ones a class.")
        return [_Fold(taken(items, rest), classes[rest], taken(items, held), classes[held]) for rest, held in sides]

    def _given_fold(self, similarity: Any, labels: np.ndarray, validation: Any) -> _Fold:
        if not isinstance(validation, tuple | list) or len(validation) != 2 or isinstance(validation[0], str):
            raise InputError("validation must be a pair of items and their labels. Give (X, y), or None for folds.")
        items, places = items_for(similarity, validation[0]), {own: at for at, own in enumerate(labels.tolist())}
        classes = np.array([places.get(own, -1) for own in label_array(validation[1]).tolist()], np.int64)
        if len(items) != len(classes) or not (classes >= 0).any():
            raise InputError("The validation items need a label each, of the training classes. Check both.")
        chosen = stratified_sample(classes + 1, _MOST_ITEMS, 0)
        return _Fold(self.sample, self.sample_classes, taken(items, chosen), classes[chosen])

    def vary(self, name: str, chains: Sequence[Sequence[Settings]], *, near_best: bool = False) -> None:
        """Try changes to the best settings so far. Those in one chain are solved in turn, each from the last.

        With `near_best`, models much larger than the best so far are not tried.
        """
        base = self.best.settings if self.trials else {}
        tried = [[base | change for change in chain] for chain in chains if chain]
        lams, size = (list(LADDER), self.limit) if is_auto(self.model.lam) else (ladder_to(float(self.model.lam)), None)
        if size and near_best and not self.max_size:
            size = min(size, max(_SMALLEST_LIMIT, int(1.5 * self.best.sizes[self.best.step])))
        threads = {"n_jobs": 1} if len(tried) * len(self.folds) > 1 else {}  # the tasks already fill the cores
        models = [[clone(self.model).set_params(**settings | threads) for settings in chain] for chain in tried]
        tasks = [_Task(chain, fold, lams, self._lam_share(fold), size) for chain in models for fold in self.folds]
        results = iter(list(run_fits(_try_in_turn, tasks, "Tuning", self.model.n_jobs)))
        trials = []
        for chain in tried:
            by_settings = zip(*(next(results) for _ in self.folds), strict=True)
            trials += [
                self._trial(name, settings, np.array(lams if size else lams[-1:]), curves)
                for settings, curves in zip(chain, by_settings, strict=True)
            ]
        self.trials += trials

    def _lam_share(self, fold: _Fold) -> float:
        """The loss is a sum, so fewer items need a smaller λ for a model of the same size.

        But more items also bear a larger model, so unless the size is fixed, a fold's best λ is the best for all.
        """
        return len(fold.items if self.max_size else self.sample) / min(len(self.items), MAX_ROWS)

    def widen(self) -> None:
        """If the best model is the largest that was tried, try the same settings without a limit."""
        best = self.best
        if not self.max_size and is_auto(self.model.lam) and best.sizes[best.step] > self.limit:
            self.limit = len(self.sample)
            self.vary("", [[{}]])

    @property
    def best(self) -> Trial:
        return max(self.trials, key=lambda trial: round(trial.accuracy, 9))

    def _trial(self, name: str, settings: Settings, lams: np.ndarray, curves: Sequence[np.ndarray]) -> Trial:
        steps, shares = max(curve.shape[1] for curve in curves), [len(fold.held_classes) for fold in self.folds]
        padded = [np.pad(curve, ((0, 0), (0, steps - curve.shape[1])), "edge") for curve in curves]
        sizes, accuracies = np.average(padded, axis=0, weights=shares)
        return Trial(name, settings, lams[:steps], sizes, accuracies, self.max_size)

    def hold_to(self, max_size: int) -> None:
        """Judge the trials anew, by their models of at most this size."""
        self.max_size, self.trials = max_size, [replace(trial, max_size=max_size) for trial in self.trials]

    def fitted(self) -> LandmarkClassifier:
        """The best settings on all the training items, solved cold: the very model that `fit` gives for them."""
        lam = float(self.best.lams[self.best.step])
        model = clone(self.model).set_params(**self.best.settings | {"lam": lam})
        with caching():
            if self.max_size:
                with watch_as("Finding the largest model within the size", 0, 1):
                    model.set_params(lam=_lam_within(Training(model, self.items, self.labels), lam, self.max_size))
            return model.fit(self.items, self.labels)


def _lam_within(training: Training, lam: float, max_size: int) -> float:
    """`lam`, or else about the smallest larger value whose model has some points, but no more than `max_size`."""

    def size_at(lam: float) -> int:
        return int(training.refitted(training.chosen(ladder_to(lam)).only(-1)).sizes[0])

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
