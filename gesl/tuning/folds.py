"""Methods on the same folds. Triage compares them so, and `gesl fit` fills in a method's grid so."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import islice, product
from typing import Any

import numpy as np

from gesl.cache import caching
from gesl.config import allowed_items, allowed_work
from gesl.data.dataset import Dataset
from gesl.errors import InputError, is_auto
from gesl.method import Method, Settings, aims_in
from gesl.model_selection.curves import Curve, choose
from gesl.model_selection.measures import measure_of
from gesl.model_selection.splits import check_classes, check_group_count, parts_of, repeat_groups, sample
from gesl.models.base import Classifier, OneModel, path_of
from gesl.models.levenshtein import DistanceTable, reading_distances
from gesl.parallel import run_fits
from gesl.settings import AUTO
from gesl.work import report, watch_as

MAX_TRAIN = 2_400
MATRIX_WORK = 8e9
_FEWEST_ITEMS = 40
_FEWEST_OF_A_CLASS = 5
_FIVE_FOLD_WORK = 2e9
_FIVE_FOLD_SCORES = 5_000
# A landmark classifier solves a programme for each class, so more classes get fewer items.
_PROGRAMME_CELLS = 6e7
_MOST_PROGRAMMES = 100


def comparable_items(data: Dataset) -> int:
    """How many training items the budget allows for comparing methods."""
    affordable = int((allowed_work(MATRIX_WORK) / data.item_kind.pair_work(data.items)) ** 0.5)
    most, classes = min(allowed_items(MAX_TRAIN), max(_FEWEST_ITEMS, affordable)), len({*data.required_labels()})
    return min(most, int((allowed_work(_PROGRAMME_CELLS) / classes) ** 0.5)) if classes <= _MOST_PROGRAMMES else most


@dataclass(frozen=True, eq=False)
class Folds:
    """`of_item` is each training item's fold. A `table` spares the methods their edit distances.

    Every method is given the `aims`, and judged by their `measure`.
    """

    train: Dataset
    of_item: np.ndarray
    seed: int
    table: DistanceTable | None
    aims: Settings
    measure: str

    @classmethod
    def of(cls, train: Dataset, seed: int, table: DistanceTable | None = None, aims: Settings | None = None) -> "Folds":
        """Five folds, or three where the work is large."""
        labels, aims = np.array(train.required_labels()), aims or {}
        check_group_count(train, 2)
        distinct = np.unique(repeat_groups(train.items), return_index=True)[1]
        sizes = np.sort(np.unique(labels[distinct], return_counts=True)[1])
        # One item of each class may have gone to the test part.
        if len(sizes) < 2 or sizes[-2] < 2 or sizes[-1] < _FEWEST_OF_A_CLASS - 1:
            raise InputError(
                f"There are too few items to tell. Give at least {_FEWEST_OF_A_CLASS} different ones of two classes."
            )
        work = train.item_kind.pair_work(train.items) * len(train) ** 2
        is_quick = work <= allowed_work(_FIVE_FOLD_WORK) and len(train) * len(sizes) <= allowed_work(_FIVE_FOLD_SCORES)
        count, measure = min(5 if is_quick else 3, sizes[-1]), measure_of(aims.get("measure", AUTO), train)
        folds = cls(
            train, np.unique(parts_of(train, [1] * count, seed), return_inverse=True)[1], seed, table, aims, measure
        )
        try:
            for fold in range(folds.count):
                check_classes(folds.rest(fold).required_labels())
        except InputError:
            units = "items" if train.groups is None else "groups"
            raise InputError(f"Too many classes have too few {units} to tell. Join them, or leave them out.") from None
        return folds

    @property
    def count(self) -> int:
        return int(self.of_item.max()) + 1

    def rest(self, fold: int) -> Dataset:
        return self.train.take(np.flatnonzero(self.of_item != fold))


@dataclass(frozen=True, eq=False)
class Entry:
    """A method with some settings given, to be trained on a `share` of each fold's training items."""

    method: Method
    settings: Settings = field(default_factory=dict)
    share: float = 1.0


@dataclass(frozen=True, eq=False)
class Validated:
    """`settings` include what the folds chose. `correct` and `credits` are out of fold, for each training item."""

    method: Method
    settings: Settings
    correct: np.ndarray
    credits: np.ndarray
    size: float


def _curves(folds: Folds, task: tuple[Entry, int]) -> list[Curve | None] | InputError:
    """One for each candidate that the fold's items can bear; or why the method cannot be used at all."""
    (entry, fold), refusals = task, []
    method, rest = entry.method, folds.rest(fold)
    if (classes := len({*folds.train.required_labels()})) > method.max_classes:
        return InputError(
            f"It is too slow for {classes:,} classes. Join them into {method.max_classes} or fewer to try it."
        )
    train = sample(rest, max(1, round(entry.share * len(rest))), folds.seed)
    held = folds.train.take(np.flatnonzero(folds.of_item == fold))

    def curve(candidate: Settings) -> Curve | None:
        report(method.title)
        model = method.build(**folds.aims | entry.settings | candidate, random_state=folds.seed)
        try:
            if method.folds_share_path and is_auto(entry.settings.get(method.along or "", AUTO)):
                return Curve.of(path_of(model, train), held.items, held.labels, folds.measure)
            model.fit(train.items, train.labels, groups=train.groups)
            return Curve.of(OneModel(model), held.items, held.labels, folds.measure)
        except InputError as error:
            refusals.append(error)
            return None

    with reading_distances(folds.table), caching():
        curves = list(map(curve, method.candidates(entry.settings)))
    return curves if any(curves) else refusals[0]


def _validated(folds: Folds, entry: Entry, by_fold: Sequence[Any]) -> Validated | InputError:
    """Each fold is scored at the settings that the other folds choose, so that a larger grid gains nothing by luck."""
    if refusals := [one for one in by_fold if isinstance(one, InputError)]:
        return refusals[0]
    tried = zip(entry.method.candidates(entry.settings), zip(*by_fold, strict=True), strict=True)
    curves = [(candidate, Curve.joined(own)) for candidate, own in tried if all(own)]
    owners = [candidate for candidate, curve in curves for _ in curve.values]
    sizes, eligible, correct, credits = (
        np.concatenate([getattr(curve, part) for _, curve in curves])
        for part in ("sizes", "eligible", "correct", "credits")
    )
    places = np.argsort(np.argsort(folds.of_item, kind="stable"))
    steps = [
        choose(credits[:, places[folds.of_item != fold]].mean(axis=1), sizes, eligible) for fold in range(folds.count)
    ]
    best, out_of_fold = choose(credits.mean(axis=1), sizes, eligible), (np.array(steps)[folds.of_item], places)
    settings = folds.aims | entry.settings | owners[best]
    return Validated(entry.method, settings, correct[out_of_fold], credits[out_of_fold], float(sizes[best]))


def cross_validate(folds: Folds, entries: Sequence[Entry]) -> list[Validated | InputError]:
    curves = iter(list(run_fits(partial(_curves, folds), [*product(entries, range(folds.count))], "Cross-validating")))
    return [_validated(folds, entry, [*islice(curves, folds.count)]) for entry in entries]


def fit_method(method: Method, settings: Settings, train: Dataset, seed: int) -> Classifier:
    """With folds choosing among the method's candidates, if it has several."""
    with caching():
        if len(method.candidates(settings)) > 1:
            with watch_as("Choosing the settings", 0, 1):
                folds = Folds.of(sample(train, comparable_items(train), seed), seed, aims=aims_in(settings))
                (outcome,) = cross_validate(folds, [Entry(method, settings)])
            if isinstance(outcome, InputError):
                raise outcome
            settings = outcome.settings
        return method.build(**settings, random_state=seed).fit(train.items, train.labels, groups=train.groups)
