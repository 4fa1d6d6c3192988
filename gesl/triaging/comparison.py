"""The methods' standing on the same folds, and at last their test accuracy."""

import copy
import time
from dataclasses import replace
from functools import partial

from sklearn.base import clone

from gesl.cache import Cache, caching
from gesl.data.dataset import Dataset
from gesl.errors import counted
from gesl.kinds.base import Kind
from gesl.methods import methods_for, settings_in_words
from gesl.model_selection.measures import Accuracy, correct_answers, differ
from gesl.models.base import settings_of
from gesl.models.levenshtein import reading_distances
from gesl.parallel import run_fits
from gesl.theory.certificate import SIGNIFICANCE
from gesl.triaging.pool import Pool
from gesl.triaging.results import MethodComparison, Score
from gesl.tuning.folds import Folds, Validated
from gesl.work import limit_threads


def is_ahead(folds: Folds, one: Validated, other: Validated, significance: float = SIGNIFICANCE) -> bool:
    return one.correct.sum() > other.correct.sum() and differ(
        one.correct, other.correct, folds.train.items, significance
    )


def beats_guessing(folds: Folds, one: Validated, majority: Validated) -> bool:
    """Each method gets a chance to beat the majority class by luck, so they share the chance of error."""
    rivals = sum(bool(method.role) for method in methods_for(folds.train.kind)) - 1
    return is_ahead(folds, one, majority, SIGNIFICANCE / rivals)


def score_of(folds: Folds, one: Validated) -> Score:
    estimator = one.method.build(**one.settings, random_state=folds.seed)
    words = ", ".join(settings_in_words(one.settings, one.settings))
    return Score(one.method, one.settings, estimator, words, Accuracy.of(one.correct, folds.train.items))


def ranking(folds: Folds, results: list[Validated]) -> list[tuple[Validated, str]]:
    """Each method with its standing: the recommended one, and then the others by accuracy.

    Of those that tie with the most accurate, the smallest that explains itself is recommended. If no method beats
    guessing, the majority class is.
    """
    ranked = sorted(results, key=lambda one: (-one.correct.sum(), one.size))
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
        model = clone(score.estimator).fit(folds.train.items, folds.train.labels)
        correct = correct_answers(model, test)
    seconds = time.thread_time() - started + seconds_a_pair * (table.pairs_read - pairs_before if table else 0)
    model.reading_ = folds.train.reading
    return replace(
        score, test=Accuracy.of(correct, test.items), model=model, seconds=seconds,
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
    how = (
        f"{folds.count}-fold cross-validation on {counted(len(folds.train), 'training item')} chose the settings "
        f"and the method. Only then were the {counted(len(pool.test), 'test item')} scored. Brackets hold 95% "
        "intervals. A tie is a gap that chance explains, by McNemar's test at 5%. Seconds are those of one core, to "
        "train once and label the test items."
    )
    answer = _verdict(scores, pool.data.item_kind) if learned else _nothing_learned(scores)
    return MethodComparison(answer, scores, how, learned)


def _nothing_learned(scores: list[Score]) -> str:
    return (
        f"Nothing was learned. The best method gets {scores[1].cv.value:.1%} and the majority class "
        f"{scores[0].cv.value:.1%}, so none is ahead by more than chance explains. "
        "The labels may have nothing to do with the items, or the items may be too few."
    )


def _verdict(scores: list[Score], kind: Kind) -> str:
    best, tied = scores[0], [score for score in scores if score.standing == "tied"]
    ours = ("profiles", "learned", "plain", "svm", "neighbours") if kind.has_edits else ("learned",)
    rival = next((score for score in scores if (score.role in ours) != (best.role in ours)), None)
    text = f"Recommended: {best.name}, with {best.cv.value:.1%} in cross-validation"
    if rival is None:
        text = f"{text}."
    elif rival.standing == "tied":
        text = f"It is a tie. {text}."
    else:
        lead = 100 * (best.cv.value - rival.cv.value)
        text = f"{'Yes' if best.role in ours else 'No'}. {text}, {lead:.1f} points ahead of {rival.name}."
    if tied:
        text += f" Tied with it: {', '.join(f'{score.name} ({score.cv.value:.1%})' for score in tied)}."
    if tied and best.method.explains:
        text += " Of those in the tie, it is the smallest that explains itself."
    return text + (f" On the test items, the recommended method scores {best.test.value:.1%}." if best.test else "")
