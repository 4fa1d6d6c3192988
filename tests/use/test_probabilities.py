"""Probabilities, thresholds, sets of classes, doubts and rare classes."""

from functools import cache

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics
from sklearn.calibration import calibration_curve

import gesl
from gesl.methods import methods_for
from gesl.model_file import from_json, to_json
from tests.use.made import COLUMNS, rare_french


@cache
def halves(name="words", size=1200):
    return gesl.split(gesl.sample(gesl.demo(name), size), (0.5, 0.5))


@cache
def fitted():
    return gesl.make_classifier("ngrams").fit(halves()[0])


EVERY_METHOD = [
    pytest.param(demo, method, id=f"{demo}-{method.name}")
    for demo, kind in (("words", "strings"), ("breast", "vectors"))
    for method in methods_for(kind)
]


@pytest.mark.parametrize(("demo", "method"), EVERY_METHOD)
def test_every_method_has_honest_probabilities_that_survive_saving(demo, method):
    train, test = halves(demo, 400)
    model = method.build().fit(train)
    chances, right = model.predict_proba(test), model.predict(test) == np.array(test.labels)
    assert chances.sum(axis=1) == pytest.approx(1) and abs(chances.max(axis=1).mean() - right.mean()) < 0.1
    assert from_json(to_json(model)).predict_proba(test) == pytest.approx(chances)


@pytest.mark.parametrize(("demo", "method"), EVERY_METHOD[:9])
def test_every_method_heeds_weights(demo, method):
    train, test = halves(demo, 300)
    weights = np.where(np.array(train.labels) == "french", 30, 1)
    # A model that fits every item has no use for weights.
    modest = {name: value for name, value in {"lam": 3, "k": 9, "C": 0.1}.items() if name in method.parameters}
    plain, by_item = (method.build(random_state=0, **modest).fit(train, sample_weight=one) for one in (None, weights))
    assert (by_item.predict(test) == "french").mean() > (plain.predict(test) == "french").mean()


def test_a_model_that_knows_its_training_items_by_heart_is_not_sure_of_new_ones():
    train = halves()[0]
    labels = np.random.default_rng(0).permutation(train.labels)
    model = gesl.NeighboursClassifier(gesl.Levenshtein(), k=1).fit(train.items, labels)
    assert model.score(train.items, labels) == 1 and model.predict_proba(halves()[1]).max() < 0.6


def test_the_curves_are_scikit_learns():
    test = halves()[1]
    found, is_french = gesl.evaluate(fitted(), test), np.array(test.labels) == "french"
    chances, curve = fitted().predict_proba(test)[:, 1], found.probabilities.operating(1)
    alarms, recall, _ = metrics.roc_curve(is_french, chances, drop_intermediate=False)
    assert (curve.false_alarms, curve.recall) == (pytest.approx(alarms), pytest.approx(recall))
    assert curve.precision[1:] == pytest.approx(metrics.precision_recall_curve(is_french, chances)[0][-2::-1])
    assert found.scores["auc"].value == pytest.approx(metrics.roc_auc_score(is_french, chances))
    reliability, (observed, claimed) = (
        found.probabilities.reliability(1),
        calibration_curve(is_french, chances, n_bins=10, strategy="uniform"),
    )
    assert (reliability.observed, reliability.claimed) == (pytest.approx(observed), pytest.approx(claimed))


@pytest.mark.parametrize("coverage", [0.7, 0.9, 0.97])
def test_sets_reach_their_coverage(coverage):
    test = halves()[1]
    held = [label in one for label, one in zip(test.labels, fitted().predict_sets(test, coverage), strict=True)]
    assert np.mean(held) == pytest.approx(coverage, abs=0.05)
    assert gesl.evaluate(fitted(), test).probabilities.coverage(coverage).reached == np.mean(held)


def test_a_threshold_is_saved_with_the_model(command):
    command(f"fit train.csv {COLUMNS} --method ngrams --cutoff ebv=0.1 -o model.json")
    rows, notices = command("predict model.json new.csv --json --coverage 0.9")
    assert [row["prediction"] == "ebv" for row in rows] == [row["probability_ebv"] >= 0.1 for row in rows]
    assert "from a probability of 0.1 on" in notices and max(len(row["classes"]) for row in rows) > 1


@pytest.mark.parametrize(
    ("demo", "strange"), [("dna", "hello world"), ("dna", "ACGT"), ("words", "z" * 40), ("wine", [1e4] * 13)]
)
def test_a_strange_item_is_doubted_and_usual_ones_are_not(demo, strange):
    train, test = halves(demo, 400)
    model = from_json(to_json(gesl.make_classifier("majority", kind=train.kind).fit(train)))
    assert model.doubts([strange])[0] and np.mean([*map(bool, model.doubts(test))]) < 0.03


@pytest.mark.parametrize("method", ["gesl", "profiles", "ngrams"])
def test_a_rare_class_is_found_by_default(command, method):
    rare_french().to_csv("rare.csv", index=False)
    (summary,), _ = command(f"fit rare.csv --method {method} --json")
    assert summary["measure"] == "balanced_accuracy" and summary["scores"]["balanced_accuracy"] > 0.6
    (summary,), _ = command(f"fit rare.csv --method {method} --measure accuracy --json")
    assert summary["test_accuracy"] > 0.93


def test_a_score_stands_beside_the_commonest_class(command):
    words = gesl.sample(gesl.demo("words"), 1000).items
    pd.DataFrame({"word": words, "label": ["yes", *["no"] * 99] * 10}).to_csv("rare.csv", index=False)
    lines = command("fit rare.csv --method majority")[0].splitlines()
    assert "99.0%" in lines[0] and "50.0%" in lines[1] and lines[2].split()[:3] == ["Commonest", "class", "99.0%"]


@pytest.mark.parametrize(
    ("options", "weights", "cause"),
    [
        ({"measure": "recall"}, None, "measure"),
        ({"class_weight": {"german": 2}}, None, "german"),
        ({}, [1, 2], "for each of the 600"),
        ({}, [0] * 600, "zero"),
    ],
)
def test_mistaken_aims_are_named(options, weights, cause):
    with pytest.raises(gesl.InputError, match=cause):
        gesl.GESLClassifier(**options).fit(halves()[0], sample_weight=weights)
