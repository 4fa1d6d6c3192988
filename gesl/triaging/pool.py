"""Which items triage trains on, tests on and only checks; their folds; and the one matrix of distances."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from sklearn.metrics import euclidean_distances

from gesl.model_selection import splits as splitting
from gesl.data.dataset import Dataset
from gesl.edit.items import identity_of
from gesl.edit.script import edit_distances
from gesl.errors import InputError, check_count, check_number
from gesl.models.inputs import check_work, stratified_sample
from gesl.models.levenshtein import Levenshtein
from gesl.models.vectors.space import VectorSpace
from gesl.triaging.results import Ref
from gesl.work import report, spans, watch_as

SHARES = (0.8, 0.2)
MAX_TRAIN = 2_400
MAX_TEST = 4_000
MAX_CHECKED = 10_000
# A landmark classifier solves a programme for each class, so more classes get fewer items, up to this many.
MAX_LANDMARK_CLASSES = 100

_FEWEST_ITEMS = 40
_FEWEST_OF_A_CLASS = 5
# Nanoseconds for one matrix of the training items, estimated from the data alone so that every machine samples alike.
_MATRIX_WORK = 8e9
_FIVE_FOLD_WORK = 2e9
_FIVE_FOLD_SCORES = 5_000
_PROGRAMME_CELLS = 6e7
_MATRICES = 8
_STAGE = "Comparing items"
_TOO_FEW = f"There are too few items to tell. Give at least {_FEWEST_OF_A_CLASS} different ones of two classes."


def split(data: Dataset, shares: Sequence[float] = SHARES, seed: int = 0) -> list[Dataset]:
    """One part for each of the `shares`, with the classes in proportion. Repeats of an item stay in one part."""
    wanted = [check_number("A share", share) for share in shares]
    parts = splitting.assign_parts(data.items, data.required_labels(), wanted, check_count("The seed", seed, 0))
    return [data.take(np.flatnonzero(parts == part)) for part in range(len(wanted))]


def sample(data: Dataset, size: int, seed: int = 0) -> Dataset:
    """At most `size` of the items, in their order, with the classes in proportion."""
    return data.take(sampled(data.required_labels(), check_count("size", size), check_count("The seed", seed, 0)))


def sampled(labels: Any, size: int, seed: int) -> np.ndarray:
    return stratified_sample(np.unique(labels, return_inverse=True)[1], size, seed)


@dataclass(frozen=True, eq=False)
class Pool:
    """The items in play: those of the file come first, and those of a test file last.

    `distances` runs from every item to the first few, among which are all the training items. `folds` has a number
    for each training item, and is empty if there are too few to cross-validate.
    """

    data: Dataset
    refs: list[Ref]
    test: np.ndarray
    folds: np.ndarray
    distances: np.ndarray
    seconds_a_pair: float
    seed: int
    notices: list[str]

    @cached_property
    def labels(self) -> np.ndarray:
        return np.array(self.data.required_labels())

    @cached_property
    def repeats(self) -> np.ndarray:
        return splitting.repeat_groups(self.data.items)

    @cached_property
    def _row_of(self) -> dict[Any, int]:
        return {identity_of(item): row for row, item in reversed(list(enumerate(self.data.items)))}

    @property
    def train(self) -> np.ndarray:
        return np.arange(len(self.folds))

    @property
    def fold_count(self) -> int:
        return int(self.folds.max()) + 1

    def look_up(self, X: Any, Y: Any) -> np.ndarray:
        """The distances from any of the items to training items."""
        rows, columns = ([self._row_of[identity_of(item)] for item in items] for items in (X, Y))
        return self.distances[rows].take(columns, axis=1).astype(float)

    def check_enough(self) -> None:
        if not len(self.folds):
            raise InputError(_TOO_FEW)
        try:
            for fold in range(self.fold_count):
                splitting.check_classes(self.labels[np.flatnonzero(self.folds != fold)].tolist())
        except InputError:
            raise InputError("Too many classes have too few items to tell. Join them, or leave them out.") from None


def pool_of(data: Dataset, test: Dataset | None, seed: int) -> Pool:
    labels = np.array(data.required_labels())
    work = 10.0 if data.kind == "vectors" else Levenshtein().pair_work(data.items + (test.items if test else []))
    most = min(MAX_TRAIN, max(_FEWEST_ITEMS, int((_MATRIX_WORK / work) ** 0.5)))
    if (classes := len(set(labels))) <= MAX_LANDMARK_CLASSES:
        most = min(most, int((_PROGRAMME_CELLS / classes) ** 0.5))
    check_work("Comparing these items", _MATRICES * work * min(most, len(data)) ** 2, 0, "Shorten them.")
    affordable = max(most, int(_MATRIX_WORK / work / most))

    parts = np.zeros(len(data)) if test else splitting.assign_parts(data.items, labels, SHARES, seed)
    trainable, held_out = np.flatnonzero(parts == 0), np.flatnonzero(parts == 1)
    train = trainable[sampled(labels[trainable], most, seed)]
    testable = np.array(test.required_labels()) if test else labels[held_out]
    tested = sampled(testable, min(MAX_TEST, affordable), seed)
    own = np.concatenate([train, held_out[:0] if test else held_out[tested]])
    others = np.random.default_rng(seed).permutation(np.setdiff1d(np.arange(len(data)), own))
    checked = np.concatenate([own, others[: max(0, min(MAX_CHECKED, affordable) - len(own))]])

    pooled = replace(data.take(checked), images=None)
    refs = [Ref(index) for index in checked.tolist()]
    if test:
        part = test.take(tested)
        pooled = replace(
            pooled, items=pooled.items + part.items, labels=[*labels[checked].tolist(), *testable[tested].tolist()]
        )
        refs += [Ref(index, in_test=True) for index in tested.tolist()]
    counts = (
        ("The methods were trained on", len(train), len(trainable), "training items"),
        (
            "They were tested on" if len(train) < len(trainable) else "The methods were tested on",
            len(tested),
            len(testable),
            "test items",
        ),
        ("Wrong labels and near-repeats were sought in", len(checked), len(data), "items"),
    )
    notices = [
        f"{what} a sample of {used:,} of the {total:,} {noun}." for what, used, total, noun in counts if used < total
    ]

    if data.kind != "vectors":
        edit_distances(data.items[:1])  # so that loading the kernels is not timed
    started = time.process_time()
    distances = _distances(pooled, min(len(checked), round(most / SHARES[0] * 1.05)))
    seconds = (time.process_time() - started) / distances.size
    is_quick = work * len(train) ** 2 <= _FIVE_FOLD_WORK and len(train) * classes <= _FIVE_FOLD_SCORES
    folds = _folds(data.take(train), 5 if is_quick else 3, seed)
    test_rows = (len(checked) if test else len(train)) + np.arange(len(tested))
    return Pool(pooled, refs, test_rows, folds if len(tested) else folds[:0], distances, seconds, seed, notices)


def _folds(train: Dataset, count: int, seed: int) -> np.ndarray:
    labels = np.array(train.required_labels())
    distinct = np.unique(splitting.repeat_groups(train.items), return_index=True)[1]
    sizes = np.sort(np.unique(labels[distinct], return_counts=True)[1])
    # One item of each class may have gone to the test part.
    if len(sizes) < 2 or sizes[-2] < 2 or sizes[-1] < _FEWEST_OF_A_CLASS - 1:
        return np.zeros(0, np.int64)
    return splitting.assign_parts(train.items, labels, [1] * min(count, sizes[-1]), seed)


def _distances(data: Dataset, columns: int) -> np.ndarray:
    """Vectors are scaled over all the items, which suits a search for neighbours. No method is given that matrix."""
    distances = np.empty((len(data), columns), np.float32)
    if data.kind == "vectors":
        points = VectorSpace().fit(data.items).transform(data.items)
    for rows in spans(len(data), 1_000):
        with watch_as(_STAGE, rows.start / len(data), rows.stop / len(data)):
            report(_STAGE)
            if data.kind == "vectors":
                distances[rows] = euclidean_distances(points[rows], points[:columns])
            else:
                distances[rows] = edit_distances(data.items[rows], data.items[:columns])
    return distances
