"""The methods' standing on the same folds, and at last their test accuracy."""

import copy
import time
from dataclasses import replace
from functools import partial

from sklearn.base import clone

from gesl.cache import Cache, caching
from gesl.choices import MEASURES
from gesl.data.dataset import Dataset
from gesl.errors import counted
from gesl.inspection.evaluation import evaluate
from gesl.kinds.base import Kind
from gesl.methods import methods_for, settings_in_words
from gesl.model_selection.measures import Accuracy, commonest_share, differ, labels_for
from gesl.models.estimator import settings_of
from gesl.models.levenshtein import reading_distances
from gesl.parallel import run_fits
from gesl.theory.certificate import SIGNIFICANCE
from gesl.triaging.pool import Pool
from gesl.triaging.results import MethodComparison, Score
from gesl.tuning.folds import Folds, Validated
from gesl.work import limit_threads


def is_ahead(folds: Folds, one: Validated, other: Validated, significance: float = SIGNIFICANCE) -> bool:
    return one.credits.sum() > other.credits.sum() and differ(one.credits, other.credits, folds.train, significance)


def beats_guessing(folds: Folds, one: Validated, majority: Validated) -> bool:
    """Each method gets a chance to beat the majority class by luck, so they share the chance of error."""
    rivals = sum(bool(method.role) for method in methods_for(folds.train.kind)) - 1
    return is_ahead(folds, one, majority, SIGNIFICANCE / rivals)


def score_of(folds: Folds, one: Validated) -> Score:
    estimator = one.method.build(**one.settings, random_state=folds.seed)
    words = ", ".join(settings_in_words(one.settings, one.settings))
    figures = Accuracy.of(one.correct, folds.train), Accuracy.of(one.credits, folds.train, folds.measure)
    return Score(one.method, one.settings, estimator, words, *figures)


def ranking(folds: Folds, results: list[Validated]) -> list[tuple[Validated, str]]:
    """Each method with its standing: the recommended one, and then the others by the measure.

    Of those that tie with the best, the smallest that explains itself is recommended. If no method beats
    guessing, the majority class is.
    """
    ranked = sorted(results, key=lambda one: (-one.credits.sum().round(6), one.size))
    majority = next(one for one in ranked if one.method.role == "majority")
    top = ranked[0] if any(beats_guessing(folds, one, majority) for one in ranked) else majority
    tied = [one for one in ranked if not is_ahead(folds, top, one)]
    readable = (one for one in tied if one.method.explains and beats_guessing(folds, one, majority))
    best = min(readable, key=lambda one: one.size, default=top)
    return [(best, "recommended"), *((one, "tied" if one in tied else "behind") for one in ranked if one is not best)]


def standings(folds: Folds, results: list[Validated]) -> list[Score]:
    return [replace(score_of(folds, one), standing=standing) for one, standing in ranking(folds, results)]


def _tested(folds: Folds, test: Dataset, seconds_a_pair: float, score: Score) -> Score:
    """Alone on one thread, with nothing that was cached, and charged for the distances that it looks up."""
    table, started = copy.copy(folds.table), time.thread_time()
    pairs_before = table.pairs_read if table else 0
    with reading_distances(table), limit_threads(1), caching(Cache()):
        model = clone(score.estimator).fit(folds.train)
        answers, labels = model.answers(test.items), labels_for(model.classes_, test)
    seconds = time.thread_time() - started + seconds_a_pair * (table.pairs_read - pairs_before if table else 0)
    accuracy, measured = (Accuracy.of(answers.credits(labels, by), test, by) for by in ("accuracy", folds.measure))
    return replace(
        score, test=accuracy, test_score=measured, model=model, seconds=seconds,
        settings=", ".join(settings_in_words(settings_of(model), model.settings_used())),
        notices=tuple(notice.about(score.name) for notice in model.notices_ if notice.code == "unconverged"),
    )  # fmt: skip


def concluded(pool: Pool, folds: Folds, results: list[Validated]) -> MethodComparison:
    """Standings are fixed before any test item is looked at."""
    chosen = standings(folds, results)
    learned = chosen[0].role != "majority"
    slowest_first = sorted(chosen, key=lambda score: score.role != "learned")
    test = partial(_tested, folds, pool.test, pool.seconds_a_pair())
    tested = {score.name: score for score in run_fits(test, slowest_first, "Testing")}
    scores = [tested[score.name] for score in chosen]
    grouped = (
        "" if folds.train.groups is None else " No fold parted a group, and the intervals and ties allow for groups."
    )
    is_plain = folds.measure == "accuracy" and not grouped
    how = (
        f"{folds.count}-fold cross-validation on {counted(len(folds.train), 'training item')} chose the settings "
        f"and the method, by {MEASURES[folds.measure]}. Only then were the {counted(len(pool.test), 'test item')} "
        f"scored.{grouped} Brackets hold 95% intervals. A tie is a gap that chance explains, by "
        f"{'McNemar’s test' if is_plain else 'a paired t-test'} at 5%. Seconds are those of one core, to train once "
        "and label the test items."
    )
    answer = _verdict(scores, pool.data.item_kind) if learned else _nothing_learned(scores)
    answer += "" if folds.measure == "accuracy" else f" These figures are {MEASURES[folds.measure]}."
    answer += (
        f" The commonest class holds {commonest_share(folds.train.required_labels()):.1%} of the items."
        if learned
        else ""
    )
    assert scores[0].model is not None
    with reading_distances(folds.table):
        evaluation = evaluate(scores[0].model, pool.test, folds.train, measure=folds.measure)
    return MethodComparison(answer, scores, how, learned, folds.measure, evaluation)


def _nothing_learned(scores: list[Score]) -> str:
    return (
        f"Nothing was learned. The best method gets {scores[1].cv_score.value:.1%} and the majority class "
        f"{scores[0].cv_score.value:.1%}, so none is ahead by more than chance explains. "
        "The labels may have nothing to do with the items, or the items may be too few."
    )


def _verdict(scores: list[Score], kind: Kind) -> str:
    best, tied = scores[0], [score for score in scores if score.standing == "tied"]
    ours = ("profiles", "learned", "plain", "svm", "neighbours") if kind.has_edits else ("learned",)
    rival = next((score for score in scores if (score.role in ours) != (best.role in ours)), None)
    text = f"Recommended: {best.name}, with {best.cv_score.value:.1%} in cross-validation"
    if rival is None:
        text = f"{text}."
    elif rival.standing == "tied":
        text = f"It is a tie. {text}."
    else:
        lead = 100 * (best.cv_score.value - rival.cv_score.value)
        text = f"{'Yes' if best.role in ours else 'No'}. {text}, {lead:.1f} points ahead of {rival.name}."
    if tied:
        text += f" Tied with it: {', '.join(f'{score.name} ({score.cv_score.value:.1%})' for score in tied)}."
    if tied and best.method.explains:
        text += " Of those in the tie, it is the smallest that explains itself."
    return text + (
        f" On the test items, the recommended method scores {best.test_score.value:.1%}." if best.test_score else ""
    )
