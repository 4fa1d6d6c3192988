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

_MUCH_SMALLER = 3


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


def ranking(results: list[Validated]) -> list[Validated]:
    """Best first. Of equally accurate methods, the smaller leads."""
    return sorted(results, key=lambda one: (-one.correct.sum(), one.size))


def standings(folds: Folds, results: list[Validated]) -> list[Score]:
    """The recommended method first. It is the majority class if no other beats guessing."""
    majority, ranked = next(one for one in results if one.method.role == "majority"), ranking(results)
    best = ranked[0] if any(beats_guessing(folds, one, majority) for one in results) else majority
    others = [(one, "behind" if is_ahead(folds, best, one) else "tied") for one in ranked if one is not best]
    return [replace(score_of(folds, one), standing=standing) for one, standing in [(best, "recommended"), *others]]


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
    ours = ("neighbours", "svm", "plain", "learned") if kind.has_edits else ("learned",)
    inside, outside = ([s for s in scores if (s.role in ours) == wanted] for wanted in (True, False))
    rival = next(iter(outside if best.role in ours else inside), None)
    opening = "Yes. " if best.role in ours else "No. " if inside else ""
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
        text += f" For a small model take {small.name}: {small.size_in_words}, against {best.size_in_words}."
    return text + (f" On the test items, the recommended method scores {best.test.value:.1%}." if best.test else "")
