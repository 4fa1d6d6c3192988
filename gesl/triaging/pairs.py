"""Learned costs beside what a practitioner would try first on pairs, each with a threshold from the training pairs."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any, Literal

import numpy as np
from sklearn.base import clone

from gesl.config import allowed_work
from gesl.data.pairs import Pairs
from gesl.edit.items import form_of
from gesl.errors import InputError, Notice, check_count, counted, located, sample_notices
from gesl.model_selection.measures import Accuracy, differ
from gesl.models.costs import GESL
from gesl.triaging.pair_measures import Judged, PairForm, cost_forms, edit_forms, tfidf_forms
from gesl.triaging.pair_results import PairComparison, PairScore

_PARTS = 5
_FEWEST_OF_AN_ANSWER = 5
_MOST_COUNTED_SYMBOLS = 2_000_000


def compare_pairs(pairs: Pairs, test: Pairs | None = None, seed: int = 0, **settings: Any) -> PairComparison:
    """Learn costs from pairs, and say whether they judge new pairs better than Levenshtein or TF-IDF does.

    Parameters
    ----------
    pairs : from `read_pairs`
        Every method learns its threshold from these alone.
    test : from `read_pairs`, optional
        Without them, a fifth of the pairs is held out from the scored methods.
    **settings
        Those of `GESL`.

    Returns
    -------
    PairComparison
        With the `answer` in words; the learned costs' `verdict`, "win", "tie" or "loss"; the `model`, a `GESL` that
        learned from all the `pairs`; `notices`; and `scores` by "gesl", "normalised", "levenshtein" and "tfidf". A
        score has `accuracy`, `auc`, `threshold`, `standing` and `predict(left, right)`.

    Examples
    --------
    >>> import pandas as pd
    >>> table = pd.DataFrame({"scanned": [word.replace("o", "0") for word in words.items], "meant": words.items})
    >>> result = gesl.compare_pairs(gesl.read_pairs(table))
    >>> result.verdict, result.scores["gesl"].predict(["f00d", "f00d"], ["food", "question"]).tolist()
    ('tie', [True, False])
    """
    if not isinstance(pairs, Pairs) or not isinstance(test, Pairs | None):
        raise InputError("compare_pairs takes pairs, and others as the test set. Make them with gesl.read_pairs.")
    if unknown := settings.keys() - GESL().get_params().keys():
        raise InputError(f"GESL has no setting {min(unknown)}. Leave it out.")
    seed = check_count("The seed", seed, 0, 2**32 - 1)
    held_out = None if test is None else _test_pairs(test, pairs, seed)
    with located(pairs.name):
        model = GESL(**{"random_state": seed, **settings}).fit_pairs(pairs.left, pairs.right, pairs.same)
    if test is not None and held_out is not None:
        how = f"Every method learned, and chose its threshold, on {pairs.name}, and was scored on {test.name}."
        return _compared(model, model, _judged(pairs).completed(seed), held_out, len(test), seed, how)
    try:
        train, held_out = _held_out(_judged(pairs), seed)
        scored = clone(model).fit_pairs(train.left, train.right, train.alike)
        completed = _with_both_answers(held_out, seed)
    except InputError as error:
        return PairComparison(model, f"Nothing was compared. {error}", notices=tuple(model.notices_))
    how = (
        f"Every method learned, and chose its threshold, on {counted(len(train), 'pair')}, and was scored on the "
        f"held-out fifth. The costs that you get learned from all {len(pairs):,}."
    )
    return _compared(model, scored, train.completed(seed), completed, len(held_out), seed, how)


def _judged(pairs: Pairs) -> Judged:
    return Judged(pairs.left, pairs.right, np.ones(len(pairs), bool) if pairs.same is None else np.array(pairs.same))


def _with_both_answers(pairs: Judged, seed: int) -> Judged:
    if len({*(completed := pairs.completed(seed)).alike.tolist()}) < 2:
        raise InputError("A test takes both alike and unlike pairs. Give some of each, or more different alike ones.")
    return completed


def _test_pairs(test: Pairs, pairs: Pairs, seed: int) -> Judged:
    with located(test.name):
        if len({form_of(item) for item in (*test.left[:1], *pairs.left[:1])}) > 1:
            raise InputError(f"These pairs are not of the kind of those in {pairs.name}. Read both in one way.")
        return _with_both_answers(_judged(test), seed)


def _held_out(pairs: Judged, seed: int) -> tuple[Judged, Judged]:
    """Unlike pairs are drawn after this, so that no row lends a side to both parts."""
    if min(len({*pairs.take(pairs.alike == one).keys}) for one in {*pairs.alike.tolist()}) < _FEWEST_OF_AN_ANSWER:
        raise InputError(f"Holding some out takes {_FEWEST_OF_AN_ANSWER} different pairs of each answer. Give more.")
    is_test = pairs.parts(_PARTS, seed) == 0
    return pairs.take(~is_test), pairs.take(is_test)


def best_threshold(distances: np.ndarray, alike: np.ndarray) -> tuple[float, float]:
    """The cut below which to call pairs alike that is right most often, and its accuracy. Of equal ones, the middle."""
    values, places = np.unique(distances.round(9), return_inverse=True)
    hits = (~alike).sum() + np.append(0, np.cumsum(np.bincount(places, 2 * alike - 1)))
    cuts = np.concatenate([[0], (values[:-1] + values[1:]) / 2, [values[-1] + 1]])
    best = np.flatnonzero(hits == hits.max())
    return float(cuts[best[len(best) // 2]]), float(hits.max() / len(alike))


def _scored(method: str, name: str, forms: Iterable[PairForm], test: Judged) -> PairScore:
    from sklearn.metrics import roc_auc_score

    form, (threshold, _) = max(((one, best_threshold(*one.known)) for one in forms), key=lambda found: found[1][1])
    distances = form.measure(test)
    accuracy = Accuracy.of((distances < threshold) == test.alike, test.as_data)
    auc = float(roc_auc_score(test.alike, -distances))
    return PairScore(method, name, form.name, threshold, accuracy, auc, distances, form.measure)


def _compared(
    model: GESL, scored: GESL, train: Judged, test: Judged, given: int, seed: int, how: str
) -> PairComparison:
    """`given` is how many of the test pairs came from the user."""
    most = max(200, int(allowed_work(_MOST_COUNTED_SYMBOLS) / train.lengths.mean()))
    sample = train.take(np.sort(np.random.default_rng(seed).permutation(len(train))[:most]))
    edits, pieces = ("tree edit distance", "Fragment") if model.form_ == "trees" else ("Levenshtein", "Character")
    scores = [
        _scored("gesl", "Learned costs", cost_forms(scored, train, seed), test),
        _scored("normalised", f"Normalised {edits}", edit_forms(model.tree_distance, True, train), test),
        _scored("levenshtein", f"Plain {edits}", edit_forms(model.tree_distance, False, train), test),
        _scored("tfidf", f"{pieces} TF-IDF", tfidf_forms(sample), test),
    ]
    notices = [*model.notices_, *sample_notices("TF-IDF learned from", len(sample), len(train), "pairs")]
    if len(test) > given:
        text = "The unlike test pairs came from pairing rows anew. They are easy, so give real ones for a fair test."
        notices.append(Notice("weak", text))
    if seen := sum(map({*train.keys}.__contains__, test.keys)):
        notices.append(Notice("weak", f"Training also has {seen:,} of the {counted(len(test), 'test pair')}."))
    scores = _ranked(scores, test)
    verdict, answer = _verdict(scores, test)
    commonest = max(share := float(test.alike.mean()), 1 - share)
    always = f"always saying “{'alike' if share > 0.5 else 'unlike'}”"
    if max(one.accuracy.low for one in scores) <= commonest:
        answer += f" No method is clearly better than {always}."
    how += f" {always.capitalize()} would score {commonest:.1%}."
    return PairComparison(model, answer, verdict, {one.method: one for one in scores}, test.alike, how, tuple(notices))


def _ranked(scores: list[PairScore], test: Judged) -> list[PairScore]:
    """A method is behind if McNemar's test, in which repeats count once, tells it from the most accurate."""
    correct = {one: (one.distances < one.threshold) == test.alike for one in scores}
    top = max(scores, key=lambda one: one.accuracy.value)
    level = [one for one in scores if not differ(correct[one], correct[top], test.as_data)]
    return [replace(one, standing="tied" if level[1:] else "best") if one in level else one for one in scores]


def _verdict(scores: list[PairScore], test: Judged) -> tuple[Literal["win", "tie", "loss"], str]:
    learned, *baselines = scores
    rival = max(baselines, key=lambda one: (one.standing != "behind", one.accuracy.value))
    figures = (
        f"{learned.accuracy.value:.1%} of {counted(len(test), 'test pair')} right, against {rival.accuracy.value:.1%} "
        f"for {rival.name[0].lower()}{rival.name[1:]}"
    )
    if learned.standing == "best":
        return "win", f"The learned costs win. They get {figures}, the best baseline."
    if learned.standing == "tied":
        return "tie", f"It is a tie. The learned costs get {figures}, and chance explains any gap."
    return "loss", f"The learned costs lose. They get {figures}, so use that."
