"""Which items triage trains on, tests on and only checks; and the one matrix of distances."""

import time
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from gesl.cache import Cache, caching
from gesl.config import allowed_items, allowed_work, check_work
from gesl.countdown import Estimate, foretell
from gesl.data.dataset import Dataset
from gesl.edit.items import identity_of
from gesl.errors import InputError, Notice, sample_notices
from gesl.method import Settings
from gesl.methods import methods_for
from gesl.model_selection.splits import (
    TEST_SHARES,
    check_group_count,
    parts_of,
    repeat_groups,
    stratified_sample,
)
from gesl.models.estimator import Plan
from gesl.models.levenshtein import DistanceTable
from gesl.triaging.results import Ref
from gesl.tuning.estimates import comparison_plan, timed
from gesl.tuning.folds import MATRIX_WORK, Folds, comparable_items
from gesl.work import limit_threads, report, spans, watch_as

MAX_TEST = 4_000
MAX_CHECKED = 10_000
_MATRICES = 8
_TIMED_ITEMS, _TIMED_WORK = 40, 5e8
_STAGE = "Comparing items"


@dataclass(frozen=True, eq=False)
class Pool:
    """The items in play. The `train` items come first, and those of a test file last.

    `distances` runs from every item to the first few, among which are all the training items.
    """

    data: Dataset
    refs: list[Ref]
    train: Dataset
    test: Dataset
    distances: np.ndarray
    notices: list[Notice]

    @cached_property
    def repeats(self) -> np.ndarray:
        return repeat_groups(self.data.items)

    def folds(self, seed: int, aims: Settings | None = None) -> Folds:
        row_of = {identity_of(item): row for row, item in reversed(list(enumerate(self.data.items)))}
        return Folds.of(self.train, seed, DistanceTable(row_of, self.distances), aims)

    def seconds_a_pair(self) -> float:
        """On this thread's own clock, so that other work on the machine does not count."""
        kind, items = self.data.item_kind, self.train.items
        affordable = 1 + int(_TIMED_WORK / kind.pair_work(items) / len(items))
        measure, some = kind.measure_among(items), items[: min(_TIMED_ITEMS, affordable)]
        with limit_threads(1), caching(Cache(0)):
            started = time.thread_time()
            pairs = measure(some, items).size
            return (time.thread_time() - started) / pairs


def pool_of(data: Dataset, test: Dataset | None, seed: int, will_test: bool = True) -> Pool:
    """Before its distances are worked out, it foretells how long they and the comparison of the methods will take."""
    labels, most = np.array(data.required_labels()), comparable_items(data)
    work = data.item_kind.pair_work(data.items + (test.items if test else []))
    check_work("Comparing these items", _MATRICES * work * min(most, len(data)) ** 2, 0, "Shorten them.")
    affordable = max(most, int(allowed_work(MATRIX_WORK) / work / most))

    check_group_count(data, 2 if test else 3)
    parts = np.zeros(len(data)) if test else parts_of(data, TEST_SHARES, seed)
    trainable, held_out = np.flatnonzero(parts == 0), np.flatnonzero(parts == 1)
    train, testable = trainable[stratified_sample(labels[trainable], most, seed)], test or data.take(held_out)
    tested = stratified_sample(testable.labels, min(allowed_items(MAX_TEST), affordable), seed)
    own = np.concatenate([train, held_out[:0] if test else held_out[tested]])
    others = np.random.default_rng(seed).permutation(np.setdiff1d(np.arange(len(data)), own))
    checked = np.concatenate([own, others[: max(0, min(allowed_items(MAX_CHECKED), affordable) - len(own))]])

    pooled, test_part = (
        replace(part, images=None, source=None, rows=None) for part in (data.take(checked), testable.take(tested))
    )
    refs = [Ref(index) for index in checked.tolist()]
    if test:
        items, labels_too = pooled.items + test_part.items, pooled.required_labels() + test_part.required_labels()
        groups = pooled.groups and pooled.groups + (test_part.groups or [test.name] * len(tested))
        pooled = replace(pooled, items=items, labels=labels_too, groups=groups)
        refs += [Ref(index, in_test=True) for index in tested.tolist()]
    notices = [
        *sample_notices("The methods are trained on", len(train), len(trainable), "training items"),
        *sample_notices("The methods are tested on", len(tested), len(testable), "test items"),
        *sample_notices("Wrong labels and near-repeats are sought in", len(checked), len(data)),
    ]
    columns, training = min(len(checked), round(most / TEST_SHARES[0] * 1.05)), pooled.take(range(len(train)))

    def estimate() -> Estimate | None:
        with suppress(InputError):  # the step that meets the fault will name it
            methods = [method for method in methods_for(data.kind) if method.role]
            comparison = comparison_plan(methods, Folds.of(training, seed), len(tested) * will_test)
            return timed(Plan(len(pooled) * columns * work, notices=notices).plus(comparison), data)
        return None

    foretell(estimate)
    return Pool(pooled, refs, training, test_part, _distances(pooled, columns), notices)


def _distances(data: Dataset, columns: int) -> np.ndarray:
    distances, measure = np.empty((len(data), columns), np.float32), data.item_kind.measure_among(data.items)
    for rows in spans(len(data), 1_000):
        with watch_as(_STAGE, rows.start / len(data), rows.stop / len(data)):
            report(_STAGE)
            distances[rows] = measure(data.items[rows], data.items[:columns])
    return distances
