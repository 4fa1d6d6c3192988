from dataclasses import replace

import numpy as np
import pytest
from rapidfuzz.distance import Levenshtein
from sklearn.base import clone

import gesl
from gesl import Dataset, InputError
from gesl.edit.string_lanes import _choose
from gesl.method import Method
from gesl.methods import methods_for
from gesl.triaging import pool
from gesl.triaging.pool import pool_of
from gesl.triaging.steps import triage
from tests.triage.made import added, of_kind, strings

FLIPPED = (3, 18, 40, 77, 101, 150)


def shuffled(data, seed):
    return replace(data, labels=np.random.default_rng(seed).permutation(data.labels).tolist())


def choices(result):
    return [(score.name, score.settings, score.cv, score.standing) for score in result.comparison.scores]


@pytest.fixture(scope="module")
def steps():
    data, steps = strings(160, classes=3), []
    triage(cleaned(data, {index: data.labels[index + 1] for index in FLIPPED}), on_step=steps.append)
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
    monkeypatch.setattr(pool, "MAX_TRAIN", 60)
    data = strings(200, changes=3)
    result = triage(cleaned(data, {index: data.labels[index + 1] for index in FLIPPED}))
    assert result.notices == ("The methods were trained on a sample of 60 of the 160 training items.",)
    assert sorted(one.index for one in result.suspects.ranked[: len(FLIPPED)]) == list(FLIPPED)


def test_test_items_play_no_part_in_the_choice():
    data, test = strings(60, changes=7), strings(40, seed=1, changes=7)
    first = triage(data, test)
    second = triage(data, replace(test, labels=test.labels[::-1]), n_jobs=1)
    assert choices(first) == choices(second)
    assert first.suspects == second.suspects and first.curve.accuracies == second.curve.accuracies
    assert first.recommended.test.value == pytest.approx(1 - second.recommended.test.value)
    assert first.recommended.cv.value == max(score.cv.value for score in first.comparison.scores)


@pytest.mark.parametrize("kind", ["strings", "vectors"])
def test_a_fold_is_scored_by_plain_fits_on_the_other_folds(kind):
    items = pool_of(of_kind(kind), None, 0, 1)
    train, held = (items.data.take(np.flatnonzero((items.folds == 1) == side)) for side in (False, True))
    for method in methods_for(items):
        (name, lam), right = list(_try_settings(items, (method, 1, 1)).items())[-1]
        model = clone(method.candidates[name]).set_params(**{"lam": lam} if lam else {})
        assert right.tolist() == (model.fit(train.items, train.labels).predict(held.items) == held.labels).tolist()


def test_a_large_grid_of_guesses_gains_nothing():
    items, rng = pool_of(strings(500), None, 0, 1), np.random.default_rng(0)
    guesses = Method("svm", "Guesses", {str(number): gesl.GESLClassifier() for number in range(300)})
    tried = [{(name, None): rng.random(size) < 0.5 for name in guesses.candidates} for size in np.bincount(items.folds)]
    luckiest = max(sum(fold[setting].sum() for fold in tried) for setting in tried[0]) / len(items.train)
    assert _choose(items, guesses, tried).score.cv.value < 0.54 < luckiest


def test_repeats_share_a_fold_and_do_not_narrow_intervals():
    once = shuffled(strings(60, changes=9), 0)
    data = added(once, once.items * 3, once.labels * 3)
    items = pool_of(data, None, 0, 1)
    parts = [*items.folds, *[-1] * len(items.test)]
    assert len(set(zip(items.data.items, parts, strict=True))) == 60
    accuracy = accuracy_of(items, items.train, items.train % 2 == 0)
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
    assert comparison.answer.startswith("It is a tie.") and len(standings) == 6
    assert standings["majority"] == "behind" and {standings["svm"], standings["linear"]} <= {"tied", "recommended"}


def test_both_answers_come_out():
    rng = np.random.default_rng(0)
    noise = ["".join(row) for row in rng.choice(list("abcdefgh"), (140, 30))]
    motifs = [text[: at % 27] + ("xy", "yx")[at % 2] + text[at % 27 :] for at, text in enumerate(noise)]
    result = triage(Dataset(motifs, ["a", "b"] * 70, "strings"))
    assert result.recommended.role == "linear" and result.comparison.answer.startswith("No.")
    # Both classes hold the same runs, in another order.
    runs = [[(letter + "-" * 4) * rng.integers(2, 6) for letter in "abc"] for _ in range(100)]
    ordered = ["".join(parts[:: 1 - 2 * (at % 2)]).join(("----", "")) for at, parts in enumerate(runs)]
    result = triage(Dataset(ordered, ["a", "b"] * 50, "strings"))
    assert result.recommended.role != "linear" and result.comparison.answer.startswith("Yes.")


def test_the_learning_curve_tells_a_rise_from_a_plateau():
    rising = triage(strings(200, classes=10, changes=6))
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
    assert len(result.comparison.scores) == 6


def test_a_method_that_would_be_too_slow_is_left_out_with_a_notice(monkeypatch):
    monkeypatch.setitem(methods._MAX_CLASSES, "learned", 2)
    result = triage(strings(45, classes=3))
    assert len(result.comparison.scores) == 5 and result.notices[0].startswith("GESL was left out")


def test_cleaning_copies_and_keeps_pictures_in_step():
    data = Dataset(["0", "1", "2"], ["a", "b", "c"], "bitmaps", images=[np.full((1, 1), shade) for shade in range(3)])
    mended = cleaned(data, {2: " a ", 0: "z"}, {0})
    assert (mended.items, mended.labels, [image.item() for image in mended.images]) == (["1", "2"], ["b", "a"], [1, 2])
    assert data.labels == ["a", "b", "c"]


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda: triage(["a", "b"]), "takes a Dataset"),
        (lambda: triage(replace(strings(), labels=None)), "no labels"),
        (lambda: triage(replace(strings(), labels=["a"] * 80)), "one class"),
        (lambda: triage(strings(), of_kind("trees")), "no items like"),
        (lambda: triage(strings(), seed=-1), "seed"),
        (lambda: cleaned(strings(), {80: "a"}), "from 0 to 79"),
        (lambda: cleaned(strings(), {0: " "}), "no new label"),
        (lambda: cleaned(strings(), {}, range(80)), "Every item"),
    ],
)
def test_mistakes_are_named(mistake, message):
    with pytest.raises(InputError, match=message):
        mistake()
