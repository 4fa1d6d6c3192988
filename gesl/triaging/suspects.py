"""Which labels look wrong, and the data once a user has mended them."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from gesl.data.dataset import Dataset
from gesl.errors import InputError, check_count, counted
from gesl.parallel import run_fits
from gesl.triaging.comparison import Validated, beats_guessing, fitted
from gesl.triaging.methods import Lender
from gesl.triaging.pool import Pool
from gesl.triaging.results import Suspect, Suspects
from gesl.work import spans

_NEIGHBOURS = 3


def cleaned(data: Dataset, relabels: Mapping[int, str], drops: Collection[int] = ()) -> Dataset:
    """A copy with new labels at some indices, and without the items at others. To undo, leave a change out."""
    labels = list(data.required_labels())
    dropped = {check_count("An item's index", index, 0, len(data) - 1) for index in drops}
    for index, label in relabels.items():
        if not isinstance(label, str) or not label.strip():
            raise InputError(f"Item {index} has no new label. Give it one as text, or drop the item.")
        labels[check_count("An item's index", index, 0, len(data) - 1)] = label.strip()
    if len(dropped) == len(data):
        raise InputError("Every item is dropped. Keep some.")
    return replace(data, labels=labels).take([index for index in range(len(data)) if index not in dropped])


def _margins(pool: Pool, estimator: Any, task: tuple[int, np.ndarray]) -> tuple[np.ndarray, np.ndarray]:
    """For each row, its label's lead over the best other label, and that label."""
    fold, rows = task
    model = fitted(Lender(pool), estimator, np.flatnonzero(pool.folds != fold))
    scores = np.concatenate(
        [model.decision_function(pool.data.take(rows[part]).items) for part in spans(len(rows), 500)]
    )
    scores = np.column_stack([-scores, scores]) / 2 if scores.ndim == 1 else scores
    is_own = pool.labels[rows, None] == model.classes_
    # A class that the fold has never seen gets the lowest score.
    own = np.where(is_own, scores, scores.min(axis=1, keepdims=True)).max(axis=1)
    others = np.where(is_own, -np.inf, scores)
    return own - others.max(axis=1), model.classes_[others.argmax(axis=1)]


def _neighbours(pool: Pool, row: int) -> tuple[int, ...]:
    order = np.argsort(pool.distances[row], kind="stable")[: _NEIGHBOURS + 1]
    return tuple(pool.refs[other].index for other in order[order != row][:_NEIGHBOURS])


def suspects(pool: Pool, results: list[Validated]) -> Suspects:
    """By the SVM or the logistic regression, whichever validated better, since their scores are finely graded."""
    judges = [one for one in results if one.score.role in ("svm", "linear")]
    judge = max(judges, key=lambda one: one.score.cv.value)
    if not beats_guessing(pool, judge, results[0]):
        return Suspects("None can be singled out, since the models that would judge them do no better than guessing.")

    # An item outside the training sample goes to a fold too: that of its repeats, if it has any there.
    checked = sum(not ref.in_test for ref in pool.refs)
    fold_of = np.arange(len(pool.refs)) % pool.fold_count
    fold_of[pool.repeats[pool.train]] = pool.folds
    tasks = [(fold, np.flatnonzero(fold_of[pool.repeats[:checked]] == fold)) for fold in range(pool.fold_count)]
    judged = list(run_fits(partial(_margins, pool, judge.score.estimator), tasks, "Judging the labels"))
    ranked = [
        Suspect(pool.refs[row].index, str(pool.labels[row]), str(likelier), float(margin), _neighbours(pool, row))
        for (_, rows), (margins, labels) in zip(tasks, judged, strict=True)
        for row, margin, likelier in zip(rows.tolist(), margins, labels, strict=True)
        if margin < 0
    ]
    ranked.sort(key=lambda one: (one.margin, one.index))
    how = (
        f"Judged by {judge.score.name}. The margin is the score of an item's own label less that of the likelier one, "
        "from a model that never saw the item. Items are numbered as read, from 1."
    )
    return Suspects(_answer(pool, ranked, checked), ranked, how)


def _answer(pool: Pool, ranked: list[Suspect], checked: int) -> str:
    if not ranked:
        return f"None. Each of {checked:,} items gets its own label from a model that never saw it."
    label_of = {ref.index: label for ref, label in zip(pool.refs[:checked], pool.labels, strict=False)}
    backed = sum(all(label_of[other] == one.likelier for other in one.neighbours) for one in ranked)
    agreed = f" For {backed:,} of these, all {_NEIGHBOURS} nearest neighbours have that label too." * bool(backed)
    return (
        f"A model that never saw them prefers another label for {len(ranked):,} of {counted(checked, 'item')} "
        f"({len(ranked) / checked:.1%}).{agreed} Some may be hard and not wrong, so read from the top."
    )
