"""Which labels look wrong."""

from functools import partial

import numpy as np
from sklearn.base import clone

from gesl.errors import counted
from gesl.model_selection.splits import units_of
from gesl.models.base import Classifier
from gesl.models.levenshtein import reading_distances
from gesl.parallel import run_fits
from gesl.triaging.comparison import beats_guessing, score_of
from gesl.triaging.pool import Pool
from gesl.triaging.results import Suspect, Suspects
from gesl.tuning.folds import Folds, Validated

_NEIGHBOURS = 3


def _margins(
    pool: Pool, folds: Folds, estimator: Classifier, task: tuple[int, np.ndarray]
) -> tuple[np.ndarray, np.ndarray]:
    """For each row, its label's lead over the best other label, and that label."""
    fold, rows = task
    train, judged = folds.rest(fold), pool.data.take(rows)
    with reading_distances(folds.table):
        model = clone(estimator).fit(train.items, train.labels, groups=train.groups)
        scores = model.decision_function(judged.items)
    scores = np.column_stack([-scores, scores]) / 2 if scores.ndim == 1 else scores
    is_own = np.array(judged.labels)[:, None] == model.classes_
    # A class that the fold has never seen gets the lowest score.
    own = np.where(is_own, scores, scores.min(axis=1, keepdims=True)).max(axis=1)
    others = np.where(is_own, -np.inf, scores)
    return own - others.max(axis=1), model.classes_[others.argmax(axis=1)]


def _neighbours(pool: Pool, row: int) -> tuple[int, ...]:
    order = np.argsort(pool.distances[row], kind="stable")[: _NEIGHBOURS + 1]
    return tuple(pool.refs[other].index for other in order[order != row][:_NEIGHBOURS])


def suspects(pool: Pool, folds: Folds, results: list[Validated]) -> Suspects:
    """By the SVM or the logistic regression, whichever validated better, since their scores are finely graded."""
    judges = [one for one in results if one.method.role in ("svm", "linear")]
    judge = max(judges, key=lambda one: one.credits.sum())
    if not beats_guessing(folds, judge, next(one for one in results if one.method.role == "majority")):
        return Suspects("None can be singled out, since the models that would judge them do no better than guessing.")

    # An item outside the training sample goes to a fold too: that of its repeats or its group, if it has any there.
    checked = sum(not ref.in_test for ref in pool.refs)
    fold_of = np.arange(len(pool.refs)) % folds.count
    units = units_of(pool.data.items, pool.data.groups)
    fold_of[units[: len(folds.train)]] = folds.of_item
    tasks = [(fold, np.flatnonzero(fold_of[units[:checked]] == fold)) for fold in range(folds.count)]
    score, labels = score_of(folds, judge), pool.data.required_labels()
    judged = list(run_fits(partial(_margins, pool, folds, score.estimator), tasks, "Judging the labels"))
    ranked = [
        Suspect(pool.refs[row].index, labels[row], str(likelier), float(margin), _neighbours(pool, row))
        for (_, rows), (margins, others) in zip(tasks, judged, strict=True)
        for row, margin, likelier in zip(rows.tolist(), margins, others, strict=True)
        if margin < 0
    ]
    ranked.sort(key=lambda one: (one.margin, one.index))
    how = (
        f"Judged by {score.name}. The margin is the score of an item's own label less that of the likelier one, "
        "from a model that never saw the item. Items are numbered as read, from 1."
    )
    return Suspects(_answer(pool, ranked, checked), ranked, how)


def _answer(pool: Pool, ranked: list[Suspect], checked: int) -> str:
    if not ranked:
        return f"None. Each of {checked:,} items gets its own label from a model that never saw it."
    label_of = {ref.index: label for ref, label in zip(pool.refs[:checked], pool.data.required_labels(), strict=False)}
    backed = sum(all(label_of[other] == one.likelier for other in one.neighbours) for one in ranked)
    agreed = f" For {backed:,} of these, all {_NEIGHBOURS} nearest neighbours have that label too." if backed else ""
    return (
        f"A model that never saw them prefers another label for {len(ranked):,} of {counted(checked, 'item')} "
        f"({len(ranked) / checked:.1%}).{agreed} Some may be hard and not wrong, so read from the top."
    )
