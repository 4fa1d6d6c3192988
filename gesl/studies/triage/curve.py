"""Would more data help? The best method, trained on ever larger shares of each fold."""

from functools import partial

import numpy as np
from sklearn.base import clone

from gesl.errors import InputError
from gesl.models.landmarks import LandmarkClassifier
from gesl.parallel import run_fits
from gesl.studies.triage.comparison import accuracy_of, fitted, is_ahead, right_on
from gesl.studies.triage.methods import Lender
from gesl.studies.triage.pool import Pool, sampled
from gesl.studies.triage.results import Comparison, LearningCurve, Score

_SHARES = (1 / 16, 1 / 8, 1 / 4, 1 / 2, 1)
_FEWEST_ITEMS = 16
_LITTLE = 0.005


def _right_with(pool: Pool, score: Score, task: tuple[float, int]) -> np.ndarray | None:
    share, fold = task
    rows, estimator = np.flatnonzero(pool.folds != fold), clone(score.estimator)
    rows = rows[sampled(pool.labels[rows], round(share * len(rows)), pool.seed)]
    if isinstance(estimator, LandmarkClassifier):  # its loss is a sum, so fewer items need a smaller λ
        estimator.set_params(lam=share * float(estimator.lam))
    try:
        return right_on(pool, fitted(Lender(pool), estimator, rows), np.flatnonzero(pool.folds == fold))
    except InputError:  # too few items for so many classes
        return None


def learning_curve(pool: Pool, comparison: Comparison, n_jobs: int | None) -> LearningCurve:
    folds = pool.fold_count
    full = len(pool.train) * (folds - 1) / folds
    shares = [share for share in _SHARES if share * full >= _FEWEST_ITEMS]
    score = next((one for one in comparison.scores if one.role != "majority"), None)
    right: dict[int, np.ndarray] = {}
    if score is not None:
        tasks = [(share, fold) for share in shares for fold in range(folds)]
        answers = list(run_fits(partial(_right_with, pool, score), tasks, "Drawing the learning curve", n_jobs))
        places = np.argsort(np.argsort(pool.folds, kind="stable"))
        for step, share in enumerate(shares):
            parts = [part for part in answers[step * folds : (step + 1) * folds] if part is not None]
            if len(parts) == folds:
                right[round(share * full)] = np.concatenate(parts)[places]
    if score is None or len(right) < 2:
        return LearningCurve("Probably: there are too few items even to draw a learning curve.")
    answer = _answer(pool, right) if comparison.learned else "Nothing suggests so, since nothing was learned so far."
    how = f"{score.name} at its chosen settings, trained on a share of each fold's training items."
    accuracies = [accuracy_of(pool, pool.train, one) for one in right.values()]
    return LearningCurve(answer, score, list(right), accuracies, how)


def _answer(pool: Pool, right: dict[int, np.ndarray]) -> str:
    *_, quarter, half, full = [min(right), *right]
    before, after = right[half].mean(), right[full].mean()
    change = f"Going from {half:,} to {full:,} training items takes accuracy from {before:.1%} to {after:.1%}"
    if after > 1 - _LITTLE:
        return f"Hardly. {change}, which leaves almost nothing to gain."
    if is_ahead(pool, right[full], right[half]):
        return f"Yes. {change}, more than chance explains."
    if after - before > _LITTLE and is_ahead(pool, right[full], right[quarter]):
        return f"Probably a little. {change}. That step could be chance, but the rise since {quarter:,} items is not."
    gain = "a gain that chance explains" if after > before else "which is no gain"
    return f"There is no clear sign of it. {change}, {gain}."
