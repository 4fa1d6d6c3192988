import pickle

import numpy as np
import pytest
from sklearn.base import clone

import gesl
from gesl.model_file import from_json, to_json
from tests.profiles.made import demo, planted, random_strings


def test_it_learns_every_kind(fitted):
    model, items, labels = fitted
    assert model.out_of_fold_.learned
    assert model.score(items, labels) >= model.out_of_fold_.accuracy > model.out_of_fold_.chance + 0.15
    assert model.reasonable_items_ == [items[index] for index in model.reasonable_points_]
    assert model.reasonable_labels_.tolist() == [labels[index] for index in model.reasonable_points_]
    assert model.size_.number == model.settings_used()["n_points"] == 6
    assert not model.notices_


def test_probabilities_agree_with_predictions(fitted):
    model, items, _ = fitted
    probabilities = model.predict_proba(items)
    assert probabilities.sum(axis=1) == pytest.approx(1)
    assert model.classes_[probabilities.argmax(axis=1)].tolist() == model.predict(items).tolist()
    assert model.predict_proba([]).shape == (0, len(model.classes_))


def test_probabilities_are_calibrated():
    train, test = gesl.split(gesl.demo("words"), (0.3, 0.7))
    model = gesl.ProfileClassifier(n_points=4, random_state=0).fit(train.items, train.labels)
    sureness, right = model.predict_proba(test.items).max(axis=1), model.predict(test.items) == test.labels
    for part in (sureness < 0.85, sureness >= 0.85):
        assert right[part].mean() == pytest.approx(sureness[part].mean(), abs=0.05)
    assert model.out_of_fold_.accuracy == pytest.approx(right.mean(), abs=0.04)


def test_copies_and_other_threads_give_the_same_scores(fitted):
    model, items, labels = fitted
    refitted = clone(model).set_params(n_jobs=1).fit(items, labels)
    for other in (pickle.loads(pickle.dumps(model)), from_json(to_json(model)), refitted):
        assert np.array_equal(other.decision_function(items), model.decision_function(items))
        assert (other.n_weights_, other.out_of_fold_) == (model.n_weights_, model.out_of_fold_)


def test_an_item_scores_the_same_alone(fitted):
    model, items, _ = fitted
    alone = np.concatenate([model.decision_function([item]) for item in items[:5]])
    assert alone == pytest.approx(model.decision_function(items)[:5], abs=1e-12)


def test_a_second_fit_forgets_the_first():
    model = gesl.ProfileClassifier(n_points=2, random_state=0).fit(*demo("words", 100))
    model.predict(["word"])
    items, labels = planted("GT", [14], 100)
    fresh = clone(model).fit(items, labels)
    assert np.array_equal(model.fit(items, labels).predict_proba(items), fresh.predict_proba(items))


@pytest.mark.parametrize(("repeats", "max_weights"), [(1, None), (3, None), (3, 30)])
def test_shuffled_labels_give_chance_and_a_notice(repeats, max_weights):
    items, labels = demo("words", 600)
    labels = np.random.default_rng(0).permutation(labels).tolist()
    model = gesl.ProfileClassifier(max_weights=max_weights, random_state=0).fit(items * repeats, labels * repeats)
    assert model.out_of_fold_.accuracy == pytest.approx(0.5, abs=0.07)
    assert not model.out_of_fold_.learned
    assert [notice.code for notice in model.notices_] == ["weak"]
    assert model.predict_proba(random_strings(50, 6, "aeiourstn")).max() < 0.7


@pytest.mark.parametrize(("name", "cap", "least"), [("words", 100, 0.7), ("glycans", 200, 0.7), ("words", 2, 0.5)])
def test_the_weights_can_be_capped(name, cap, least):
    items, labels = demo(name, 300)
    model = gesl.ProfileClassifier(n_points=4, max_weights=cap, random_state=0).fit(items, labels)
    assert cap * 0.9 < model.n_weights_ <= cap
    assert model.out_of_fold_.accuracy >= least
    assert model.settings_used()["max_weights"] == cap
    assert np.array_equal(from_json(to_json(model)).predict_proba(items), model.predict_proba(items))


def test_no_fragments_are_kept_when_none_are_wanted():
    model = gesl.ProfileClassifier(n_points=2, fragments=0).fit(*demo("words", 100))
    assert model.explain("nothing").shares.fragments == 0
    assert model.n_weights_ == np.count_nonzero(model.step_weights_) + 1


def test_the_path_holds_the_models_of_single_fits():
    items, labels = demo("digits", 100)
    path = gesl.ProfileClassifier(random_state=0).fit_path(items, labels, including=15)
    assert path.values == [size for size, _ in path.predictions(items)] == [2, 4, 8, 12, 15, 20, 25]
    for step in (1, 4, 6):
        single = clone(path.model(step)).fit(items, labels)
        assert np.array_equal(single.decision_function(items), path.model(step).decision_function(items))
        assert single.reasonable_items_[:4] == path.model(1).reasonable_items_


def test_a_small_budget_samples_and_says_so():
    data = gesl.demo("words")
    with gesl.budget(seconds=0.005):
        model = gesl.ProfileClassifier(random_state=0).fit(data.items, data.labels)
        with pytest.raises(gesl.InputError, match="Lower n_points"):
            gesl.ProfileClassifier(n_points=200).fit(*planted("GT", [14], length=500))
    assert [notice.code for notice in model.notices_] == ["sampled", "sampled"]
    assert model.reasonable_items_ == [data.items[index] for index in model.reasonable_points_]
    assert model.out_of_fold_.accuracy == pytest.approx(model.score(data.items, data.labels), abs=0.1)


def test_it_reports_progress_and_can_be_cancelled():
    stages = []
    watching = gesl.watch(lambda stage, share: stages.append(stage), lambda: "Learning the costs" in stages)
    with watching, pytest.raises(gesl.Cancelled):
        gesl.ProfileClassifier(n_jobs=1).fit(*demo("glycans", 60))
    assert "Choosing 12 points and the settings" in stages


@pytest.mark.parametrize(
    "items", [["a", "a", "b", "b"], ["", "", "b", "bb"], ["a", "aa", "", ""], [["x y"], ["x y", "x"], ["z"], ["z"] * 2]]
)
@pytest.mark.parametrize("max_weights", [None, 5])
def test_a_handful_of_items_is_fitted(items, max_weights):
    model = gesl.ProfileClassifier(max_weights=max_weights).fit(items, [0, 0, "one", "one"])
    assert model.predict(items).tolist() == [0, 0, "one", "one"]
    assert np.isfinite(model.predict_proba([items[0][:0], items[-1] * 50])).all()


def test_equal_items_give_the_commonest_class():
    model = gesl.ProfileClassifier().fit(["same"] * 6, [0, 0, 1, 1, 1, 1])
    assert model.predict(["same", "other"]).tolist() == [1, 1]


@pytest.mark.parametrize(
    ("settings", "items", "message"),
    [
        ({"n_points": 0}, "abcd", "n_points is “0”"),
        ({"fragments": -1}, "abcd", "fragments is “-1”"),
        ({"max_weights": 1}, "abcd", "max_weights is “1”. Give a whole number of at least 2"),
        ({}, [""] * 4, "Every item is empty"),
        ({}, [[1.0, 2.0]] * 4, "Give a str"),
    ],
)
def test_mistakes_are_named(settings, items, message):
    with pytest.raises(gesl.InputError, match=message):
        gesl.ProfileClassifier(**settings).fit([*items], [0, 0, 1, 1])


def test_another_form_of_item_is_refused(fitted):
    model, items, _ = fitted
    with pytest.raises(gesl.InputError, match="was trained on"):
        model.predict(["text" if isinstance(items[0], gesl.Tree) else gesl.Tree.parse("{a}")])
