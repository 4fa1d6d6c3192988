import itertools
import time
import zlib
from dataclasses import replace

import numpy as np
import pytest
from rapidfuzz.distance import Levenshtein
from sklearn.exceptions import ConvergenceWarning
from sklearn.model_selection import PredefinedSplit, cross_val_predict

from gesl import Dataset, InputError
from gesl.method import Method
from gesl.methods import METHODS, methods_for
from gesl.model_selection.measures import Accuracy
from gesl.models.estimator import with_parameters
from gesl.models.linear import MajorityClassifier
from gesl.settings import Setting
from gesl.triaging.pool import pool_of
from gesl.triaging.steps import triage
from gesl.tuning import folds as folding
from gesl.tuning.folds import Entry, Folds, cross_validate
from tests.triage.made import added, of_kind, relabelled, strings

FLIPPED = (3, 18, 40, 77, 101, 150)


def shuffled(data, seed):
    return replace(data, labels=np.random.default_rng(seed).permutation(data.labels).tolist())


def choices(result):
    return [(score.name, score.settings, score.cv, score.standing) for score in result.comparison.scores]


@pytest.fixture(scope="module")
def steps():
    data, steps = strings(160, classes=3), []
    triage(relabelled(data, {index: data.labels[index + 1] for index in FLIPPED}), on_step=steps.append)
    return steps


def test_quick_findings_come_first(steps):
    first = [
        next(at for at, step in enumerate(steps) if getattr(step, name))
        for name in ("suspects", "recommended", "curve")
    ]
    assert 0 < first[0] < first[1] < first[2] == len(steps) - 1
    assert not any(score.test for step in steps[: first[1]] if step.comparison for score in step.comparison.scores)


def test_flipped_labels_are_the_top_suspects_with_their_true_neighbours(steps):
    result, truth = steps[-1], strings(160, classes=3)
    ranked = result.suspects.ranked
    assert sorted(one.index for one in ranked[: len(FLIPPED)]) == list(FLIPPED)
    assert [one.margin for one in ranked] == sorted(one.margin for one in ranked)
    for one in ranked[: len(FLIPPED)]:
        assert one.likelier == truth.labels[one.index] != one.label
        distances = [Levenshtein.distance(truth.items[one.index], item) for item in truth.items]
        assert [distances[other] for other in one.neighbours] == sorted(distances)[1:4]


def test_suspects_index_the_whole_file_when_it_is_sampled(monkeypatch):
    monkeypatch.setattr(folding, "MAX_TRAIN", 60)
    data = strings(200, changes=3)
    result = triage(relabelled(data, {index: data.labels[index + 1] for index in FLIPPED}))
    assert result.notices == ("The methods are trained on a sample of 60 of the 160 training items.",)
    assert sorted(one.index for one in result.suspects.ranked[: len(FLIPPED)]) == list(FLIPPED)


def test_test_items_play_no_part_in_the_choice():
    data, test = strings(60, changes=7), strings(40, seed=1, changes=7)
    first = triage(data, test)
    second = triage(data, replace(test, labels=test.labels[::-1]), n_jobs=1)
    assert choices(first) == choices(second)
    assert first.suspects == second.suspects and first.curve.accuracies == second.curve.accuracies
    assert first.recommended.test.value == pytest.approx(1 - second.recommended.test.value)
    assert max(first.comparison.scores, key=lambda score: score.cv.value).standing != "behind"


@pytest.mark.parametrize("kind", ["strings", "vectors"])
def test_a_fold_is_scored_by_plain_fits_on_the_other_folds(kind):
    folds = pool_of(of_kind(kind), None, 0).folds(0)
    for method in (one for one in methods_for(kind) if one.role):
        settings = method.candidates({})[-1] | ({"lam": 1.0} if method.along == "lam" else {})
        (validated,) = cross_validate(folds, [Entry(method, settings)])
        model, train = method.build(**settings, random_state=0), folds.train
        expected = cross_val_predict(model, train.items, train.labels, cv=PredefinedSplit(folds.of_item))
        assert validated.correct.tolist() == (expected == train.labels).tolist(), method.name


def test_a_solver_that_stopped_early_is_named(monkeypatch):
    monkeypatch.setattr("gesl.models.vectors.sllc._ACCEPTED", -1)
    with pytest.warns(ConvergenceWarning):
        result = triage(of_kind("vectors"))
    assert [notice.partition(" at a")[0] for notice in result.notices if notice.code == "unconverged"] == [
        "SLLC: SLLC stopped"
    ]


def test_seconds_leave_out_the_work_of_other_threads(monkeypatch):
    """Each clock is a counter here. Only the thread's own may be read: the others race ahead."""
    racing = itertools.count(step=1_000)
    monkeypatch.setattr(time, "process_time", lambda: next(racing))
    monkeypatch.setattr(time, "thread_time", lambda: 0)
    assert {score.seconds for score in triage(strings(40)).comparison.scores} == {0}


@with_parameters
class Guesser(MajorityClassifier):
    luck: int = 0

    def _scores(self, items):
        return np.eye(2)[[zlib.crc32(f"{item} {self.luck}".encode()) // 7 % 2 for item in items]]


def test_a_large_grid_of_guesses_gains_nothing():
    train = strings(400, changes=9)
    guesses = Method(
        "guesses", "Guesses", "", ["strings"], Guesser, settings=(Setting("luck", "", "", grid=(*range(300),)),)
    )
    (validated,) = cross_validate(Folds.of(train, 0), [Entry(guesses)])
    luckiest = guesses.build(**validated.settings).fit(train.items, train.labels).score(train.items, train.labels)
    assert validated.correct.mean() < 0.54 < luckiest


def test_repeats_share_a_fold_and_do_not_narrow_intervals():
    once = shuffled(strings(60, changes=9), 0)
    data = added(once, once.items * 3, once.labels * 3)
    items = pool_of(data, None, 0)
    parts = [*items.folds(0).of_item, *[-1] * len(items.test)]
    assert len(set(zip(items.data.items, parts, strict=True))) == 60
    accuracy = Accuracy.of(np.arange(len(items.train)) % 2 == 0, items.train)
    assert accuracy.high - accuracy.low == pytest.approx(2 * 1.96 * 0.5 / 48**0.5, abs=0.02)
    assert not triage(data).comparison.learned


@pytest.mark.parametrize("kind", ["strings", "trees", "vectors"])
def test_shuffled_labels_teach_nothing(kind):
    result = triage(shuffled(of_kind(kind, 80), 1))
    assert result.comparison.answer.startswith("Nothing was learned")
    assert result.recommended.role == "majority" and not result.suspects.ranked


def test_ties_are_called_ties(steps):
    comparison = steps[-1].comparison
    standings = {score.role: score.standing for score in comparison.scores}
    assert comparison.answer.startswith("It is a tie.") and len(standings) == 7
    assert standings["majority"] == "behind" and {standings["svm"], standings["linear"]} <= {"tied", "recommended"}


@pytest.mark.slow
def test_both_answers_come_out(monkeypatch):
    rng = np.random.default_rng(0)
    noise = ["".join(row) for row in rng.choice(list("abcdefgh"), (140, 30))]
    motifs = [text[: at % 27] + ("xy", "yx")[at % 2] + text[at % 27 :] for at, text in enumerate(noise)]
    result = triage(Dataset(motifs, ["a", "b"] * 70, "strings"))
    standings = {score.method.name: score.standing for score in result.comparison.scores}
    assert (standings["profiles"], standings["ngrams"], standings["gesl"]) == ("recommended", "tied", "behind")
    monkeypatch.setattr("gesl.methods.METHODS", [one for one in METHODS if one.name not in ("profiles", "positions")])
    assert triage(result.data).comparison.answer.startswith("No.")
    # Both classes hold the same runs, in another order.
    runs = [[(letter + "-" * 4) * rng.integers(2, 6) for letter in "abc"] for _ in range(100)]
    ordered = ["".join(parts[:: 1 - 2 * (at % 2)]).join(("----", "")) for at, parts in enumerate(runs)]
    result = triage(Dataset(ordered, ["a", "b"] * 50, "strings"))
    assert result.recommended.role != "linear" and result.comparison.answer.startswith("Yes.")


@pytest.mark.slow
def test_the_learning_curve_tells_a_rise_from_a_plateau():
    rising = triage(strings(240, classes=12, changes=7))
    assert rising.curve.answer.startswith("Yes.") and rising.curve.accuracies[-1] == rising.recommended.cv
    assert triage(strings(80, changes=2)).curve.answer.startswith("Hardly.")


@pytest.mark.parametrize(
    ("data", "reason"),
    [
        (strings(6), "too few items"),
        (Dataset(["a", "b"] * 20, ["x", "y"] * 20, "strings"), "too few items"),
        (replace(strings(40), labels=["x"] * 39 + ["y"]), "too few items"),
        (replace(strings(60), labels=["x", "y"] * 16 + list(map(str, range(28)))), "Too many classes"),
        (Dataset([str(number) * 60_000 for number in range(10, 30)], ["x", "y"] * 10, "strings"), "Shorten them"),
    ],
)
def test_what_cannot_be_compared_is_still_checked(data, reason):
    result = triage(data)
    assert result.recommended is None and len(result.soundness.findings) >= 6
    assert reason in result.comparison.answer and reason in result.suspects.answer


def test_a_class_of_one_is_doubted_and_breaks_nothing():
    result = triage(replace(strings(50), labels=[*strings(50).labels[:49], "clas 1"]))
    assert (49, "class 1") in [(one.index, one.likelier) for one in result.suspects.ranked]
    assert len(result.comparison.scores) == 8


def test_a_method_that_would_be_too_slow_is_left_out_with_a_notice(monkeypatch):
    monkeypatch.setattr("gesl.methods.METHODS", [replace(METHODS[0], max_classes=2), *METHODS[1:]])
    result = triage(strings(45, classes=3))
    assert len(result.comparison.scores) == 7 and result.notices[0].startswith("GESL was left out")


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda: triage(["a", "b"]), "takes a Dataset"),
        (lambda: triage(replace(strings(), labels=None)), "no labels"),
        (lambda: triage(replace(strings(), labels=["a"] * 80)), "one class"),
        (lambda: triage(strings(), of_kind("trees")), "no items like"),
        (lambda: triage(strings(), seed=-1), "seed"),
    ],
)
def test_mistakes_are_named(mistake, message):
    with pytest.raises(InputError, match=message):
        mistake()
