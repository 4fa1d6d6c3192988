"""The methods on the same folds: their settings, their standing, and at last their test accuracy."""

import time
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
from sklearn.base import clone
from sklearn.pipeline import Pipeline

from gesl.model_selection.splits import check_classes
from gesl.errors import InputError, counted
from gesl.parallel import run_fits
from gesl.inspection.runs import fit_curve
from gesl.triaging.methods import Lender, Method, size_of
from gesl.triaging.pool import Pool, sampled
from gesl.triaging.results import Accuracy, Comparison, Score
from gesl.theory.certificate import SIGNIFICANCE, accuracy_interval, paired_p_value
from gesl.work import report, spans

# Five methods each get a chance to beat the majority class by luck.
_LEARNING_SIGNIFICANCE = SIGNIFICANCE / 5
_MUCH_SMALLER = 3
_SMALL_FIRST = ("majority", "learned", "plain", "linear", "svm", "neighbours")

Setting = tuple[str, float | None]


@dataclass(frozen=True)
class Validated:
    """`right` says which training items were classified rightly, out of fold."""

    method: Method
    score: Score
    right: np.ndarray


def accuracy_of(pool: Pool, rows: np.ndarray, right: np.ndarray) -> Accuracy:
    """Repeats are no new evidence, so the interval is that of Kish's effective number of items."""
    sizes = np.bincount(pool.repeats[rows])
    effective = round(len(rows) ** 2 / int(sizes @ sizes))
    low, high = accuracy_interval(np.arange(effective) < round(right.mean() * effective))
    return Accuracy(float(right.mean()), low, high)


def is_ahead(pool: Pool, right: np.ndarray, other_right: np.ndarray, significance: float = SIGNIFICANCE) -> bool:
    """On the training items, by more than chance explains. Each repeated item counts once."""
    once = np.unique(pool.repeats[pool.train], return_index=True)[1]
    ours, theirs = right[once], other_right[once]
    return bool(ours.sum() > theirs.sum() and paired_p_value(ours, theirs) < significance)


def beats_guessing(pool: Pool, one: Validated, majority: Validated) -> bool:
    return is_ahead(pool, one.right, majority.right, _LEARNING_SIGNIFICANCE)


def fitted(lender: Lender, estimator: Any, rows: np.ndarray) -> Any:
    train = lender.pool.data.take(rows)
    return lender.twin(estimator).fit(train.items, train.labels)


def right_on(pool: Pool, model: Any, rows: np.ndarray) -> np.ndarray:
    return model.predict(pool.data.take(rows).items) == pool.labels[rows]


def _try_settings(pool: Pool, task: tuple[Method, float, int]) -> dict[Setting, np.ndarray] | InputError:
    """Which of a fold's items each setting gets right, or why the method cannot be used."""
    method, share, fold = task
    rows, held = np.flatnonzero(pool.folds != fold), np.flatnonzero(pool.folds == fold)
    rows = rows[sampled(pool.labels[rows], round(share * len(rows)), pool.seed)]
    train, held_out, lender = pool.data.take(rows), pool.data.take(held), Lender(pool)
    right: dict[Setting, np.ndarray] = {}
    features = None
    try:
        method.check_suits(len(set(pool.labels[pool.train])))
        check_classes(train.required_labels())
        for name, estimator in method.candidates.items():
            report(method.name)
            model = lender.twin(estimator)
            if method.tries_each_lam:
                curve = fit_curve(name, model, train, held_out)
                right |= {(name, lam): row for lam, row in zip(curve.lams, curve.right, strict=True)}
            elif isinstance(model, Pipeline):  # a method's candidates differ in their last step alone
                features = features or (model[:-1].fit_transform(train.items), model[:-1].transform(held_out.items))
                right[name, None] = model[-1].fit(features[0], train.labels).predict(features[1]) == pool.labels[held]
            else:
                right[name, None] = right_on(pool, model.fit(train.items, train.labels), held)
    except InputError as error:
        return error
    return right


def _choose(pool: Pool, method: Method, by_fold: list[dict[Setting, np.ndarray]]) -> Validated:
    """Each fold is scored at the setting that the other folds choose, so that a larger grid gains nothing by luck."""
    settings = [setting for setting in by_fold[0] if all(setting in tried for tried in by_fold)]
    hits = np.array([[tried[setting].sum() for setting in settings] for tried in by_fold])
    right = np.zeros(len(pool.train), bool)
    for fold, tried in enumerate(by_fold):
        right[pool.folds == fold] = tried[settings[(hits.sum(axis=0) - hits[fold]).argmax()]]
    words, lam = settings[hits.sum(axis=0).argmax()]
    estimator = clone(method.candidates[words])
    if lam is not None:
        estimator.set_params(lam=lam)
        words = f"{words}, λ = {lam:g}".removeprefix(", ")
    score = Score(method.name, method.role, estimator, words, accuracy_of(pool, pool.train, right))
    return Validated(method, score, right)


def cross_validated(pool: Pool, trials: list[tuple[Method, float]]) -> list[Validated | str]:
    """Each method on a share of every fold's training items, or a notice that it could not be used."""
    tasks = [(method, share, fold) for method, share in trials for fold in range(pool.fold_count)]
    tried: list[Any] = list(run_fits(partial(_try_settings, pool), tasks, "Cross-validating"))
    outcomes: list[Validated | str] = []
    for (method, _), folds in zip(trials, spans(len(tasks), pool.fold_count), strict=True):
        errors = [one for one in tried[folds] if isinstance(one, InputError)]
        outcomes.append(f"{method.name} was left out. {errors[0]}" if errors else _choose(pool, method, tried[folds]))
    return outcomes


def ranking(results: list[Validated]) -> list[Validated]:
    """Best first. Of equally accurate methods, the one with the smaller kind of model leads."""
    return sorted(results, key=lambda one: (-one.score.cv.value, _SMALL_FIRST.index(one.score.role)))


def _tested(pool: Pool, score: Score) -> Score:
    lender, started = Lender(pool), time.thread_time()
    model = fitted(lender, score.estimator, pool.train)
    right = right_on(pool, model, pool.test)
    seconds = time.thread_time() - started + lender.seconds_saved
    size, unit = size_of(model)
    unsolved = tuple(f"{score.name}: {text}" for text in getattr(model, "notices_", ()) if "solver stopped" in text)
    test = accuracy_of(pool, pool.test, right)
    return replace(score, test=test, size=size, unit=unit, seconds=seconds, notices=unsolved)


def concluded(pool: Pool, results: list[Validated]) -> Comparison:
    """`results` start with the majority class. Standings are fixed before any test item is looked at."""
    majority = results[0]
    learned = any(beats_guessing(pool, one, majority) for one in results)
    ranked = ranking(results) if learned else [majority, *ranking(results[1:])]
    best = ranked[0]
    standings = ["recommended", *("behind" if is_ahead(pool, best.right, o.right) else "tied" for o in ranked[1:])]
    chosen = [replace(one.score, standing=standing) for one, standing in zip(ranked, standings, strict=True)]
    chosen.sort(key=lambda score: score.role != "learned")  # the slowest starts first
    tested = {score.name: score for score in run_fits(partial(_tested, pool), chosen, "Testing")}
    scores = [tested[one.score.name] for one in ranked]
    how = (
        f"{pool.fold_count}-fold cross-validation on {counted(len(pool.train), 'training item')} chose the settings "
        f"and the method. Only then were the {counted(len(pool.test), 'test item')} scored. Brackets hold 95% "
        "intervals. A tie is a gap that chance explains, by McNemar's test at 5%. Seconds are those of one core, to "
        "train once and label the test items."
    )
    return Comparison(_verdict(scores, pool.data.kind) if learned else _nothing_learned(scores), scores, how, learned)


def _nothing_learned(scores: list[Score]) -> str:
    return (
        f"Nothing was learned. The best method gets {scores[1].cv.value:.1%} and the majority class "
        f"{scores[0].cv.value:.1%}, so none is ahead by more than chance explains. "
        "The labels may have nothing to do with the items, or the items may be too few."
    )


def _verdict(scores: list[Score], kind: str) -> str:
    best, tied = scores[0], [score for score in scores if score.standing == "tied"]
    ours = ("learned",) if kind == "vectors" else ("neighbours", "svm", "plain", "learned")
    inside, outside = ([s for s in scores if (s.role in ours) == wanted] for wanted in (True, False))
    rival = next(iter(outside if best.role in ours else inside), None)
    opening = ("Yes. " if best.role in ours else "No. ") * bool(inside)
    text = f"Recommended: {best.name}, with {best.cv.value:.1%} in cross-validation"
    if rival is not None and rival.standing == "tied":
        opening = "It is a tie. "
    elif rival is not None:
        text += f", {100 * (best.cv.value - rival.cv.value):.1f} points ahead of {rival.name}"
    text = f"{opening}{text}."
    if tied:
        text += f" Tied with it: {', '.join(f'{score.name} ({score.cv.value:.1%})' for score in tied)}."
    small = min(
        (score for score in tied if score.role in ("plain", "learned")), key=lambda s: s.size or 0, default=None
    )
    if small is not None and _MUCH_SMALLER * (small.size or 0) <= (best.size or 0):
        text += f" For a small model take {small.name}: {small.kept}, against {best.kept}."
    return text + (f" On the test items, the recommended method scores {best.test.value:.1%}." if best.test else "")
