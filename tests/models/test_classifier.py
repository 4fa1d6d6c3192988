"""The classifiers, and their explanations."""

from collections import Counter

import numpy as np
import pytest
from rapidfuzz.distance.Levenshtein import distance

import gesl
from gesl import GESL, GESLClassifier, InputError, LandmarkClassifier, Levenshtein, NeighboursClassifier
from gesl.choices import LADDER
from gesl.data.demos import demo
from gesl.model_selection.curves import choose
from gesl.models import base, landmark_path
from gesl.models.landmark_path import LandmarkPath, LandmarkProblem
from tests.models.examples import EDIT_SETS, classifier_for, three_clouds, three_languages
from tests.models.test_solvers import least_by_linprog, value_of
from tests.reference import two_languages

WORDS, LABELS = two_languages(60)
SETS = EDIT_SETS | {"vectors": three_clouds}


@pytest.mark.slow
def test_the_defaults_reach_79_percent_on_the_demo_words_with_150_points():
    data, scores = gesl.demo("words"), []
    for seed in range(3):
        order = np.random.default_rng(seed).permutation(len(data))
        train, test = data.take(order[:1600]), data.take(order[1600:])
        model = GESLClassifier(random_state=seed).fit(train.items, train.labels)
        scores.append((model.score(test.items, test.labels), len(model.reasonable_points_)))
    accuracy, size = np.mean(scores, axis=0)
    assert accuracy >= 0.79 and size <= 150


def test_each_class_has_the_optimal_weights_against_the_rest():
    words, labels = three_languages(60)
    model = GESLClassifier(lam=0.7, random_state=0).fit(words, labels)
    similarities, weights = model.similarity_.similarity(words), np.zeros((3, 60))
    weights[:, model.reasonable_points_] = model.coef_
    for own, name in zip(weights, model.classes_, strict=True):
        signs = np.where(np.array(labels) == name, 1.0, -1.0)
        assert value_of(own, similarities, signs, 0.7) == pytest.approx(least_by_linprog(similarities, signs, 0.7))
    assert model.coef_.any(axis=0).all()
    assert model.reasonable_items_ == [words[at] for at in model.reasonable_points_]
    assert model.reasonable_labels_.tolist() == [labels[at] for at in model.reasonable_points_]
    assert model.decision_function(words) == pytest.approx(similarities @ weights.T)


@pytest.mark.parametrize("share", [1.0, 0.1])
def test_a_model_on_the_path_is_the_one_that_fit_gives(share):
    words, labels = three_languages(60)
    automatic = GESLClassifier(refit_share=share, random_state=0)
    on_path = automatic.fit_path(words, labels).model(LADDER.index(2.0))
    for model in (on_path, automatic.fit(words, labels)):
        alone = GESLClassifier(lam=model.lam_, refit_share=share, random_state=0).fit(words, labels)
        assert np.array_equal(alone.coef_, model.coef_) and alone.reasonable_items_ == model.reasonable_items_


def test_a_refit_fits_better_with_no_more_points():
    plain, refitted = (GESLClassifier(lam=8, refit_share=s, random_state=0).fit(WORDS, LABELS) for s in (1, 0.05))
    signs = np.where(np.array(LABELS) == "south", 1, -1)
    losses = [np.maximum(0, 1 - signs * model.decision_function(WORDS)).sum() for model in (plain, refitted)]
    assert losses[1] < losses[0] and set(refitted.reasonable_points_) <= set(plain.reasonable_points_)


def test_an_automatic_lambda_takes_the_smallest_of_the_nearly_best_within_the_cap():
    path = LandmarkPath(None, [5, 4, 3, 2, 1], np.tri(5, 4, -1)[:, None], most_points=3)
    assert choose(np.array([0.95, 0.7, 0.8, 0.801, 0.9]), np.arange(5), path.eligible) == 2


def test_the_folds_that_choose_lambda_learn_their_costs_without_the_held_out_items(monkeypatch):
    learned_from, scored, fit, similarity = {}, [], gesl.GESL.fit, gesl.GESL.similarity
    monkeypatch.setattr(gesl.GESL, "fit", lambda own, X, y: learned_from.update({own: {*X}}) or fit(own, X, y))
    monkeypatch.setattr(gesl.GESL, "similarity", lambda own, X, Y: scored.append((own, {*X})) or similarity(own, X, Y))
    words, labels = two_languages(90)
    GESLClassifier(random_state=0).fit(words, labels)
    held_out = [items for costs, items in scored if not items & learned_from[costs]]
    assert len(held_out) == 3 and set().union(*held_out) == {*words}


def test_a_lambda_that_leaves_no_point_says_so_and_still_predicts():
    model = GESLClassifier(lam=1e6, random_state=0).fit(WORDS, LABELS)
    assert "Lower λ" in model.notices_[0] and set(model.predict(WORDS)) == {"north"}
    assert model.explain("abc").votes == []


def test_caps_on_landmarks_and_rows_are_said_and_keep_every_class(monkeypatch):
    monkeypatch.setattr(landmark_path, "MAX_ROWS", 300)
    words, labels = two_languages(600)
    labels[:2] = ["rare", "rare"]
    model = LandmarkClassifier(Levenshtein(), lam=1, max_landmarks=10, random_state=0)
    training = LandmarkProblem.of(model, words, labels)
    assert training.matrix.shape == (300, 10) and {0, 1} <= {*training.landmarks} <= {*training.rows}
    assert [notice.split(" of the ")[0][-3:] for notice in model.fit(words, labels).notices_] == ["300", " 10"]
    assert set(model.reasonable_points_) <= set(training.landmarks)


def test_a_matrix_for_each_class_lowers_the_cap_on_landmarks():
    items, labels = three_clouds(600)
    model = classifier_for(items, beta=0.1, gamma=0.01, kernel_pca=False, random_state=0)
    assert LandmarkProblem.of(model, items, labels).matrix.shape == (3, 600, landmark_path.DEFAULT_LANDMARKS // 3)


def test_prediction_in_blocks_equals_prediction_at_once(monkeypatch):
    model = GESLClassifier(lam=1, random_state=0).fit(WORDS, LABELS)
    whole = model.decision_function(WORDS)
    monkeypatch.setattr(base, "_BLOCK_CELLS", 1_400)
    assert np.array_equal(model.decision_function(WORDS), whole)
    assert model.predict([]).shape == (0,)


def test_empty_strings_and_new_symbols_just_work():
    model = GESLClassifier(random_state=0).fit(["", "", *WORDS], ["north", "south", *LABELS])
    assert np.isfinite(model.decision_function(["", "🙂", "$"])).all()
    assert model.predict(["aabb🙂", "gghh$"]).tolist() == ["north", "south"]


@pytest.mark.parametrize("k", [1, 2, 5])
def test_neighbours_match_a_plain_search(k):
    (words, labels), new = three_languages(45), three_languages(30, seed=1)[0]
    model = NeighboursClassifier(Levenshtein(), k=k).fit(words, labels)
    nearest = [sorted(range(45), key=lambda at: distance(word, words[at]))[:k] for word in new]
    winners = [Counter(labels[at] for at in found).most_common(1)[0] for found in nearest]
    predicted, shares = model.predict_with_scores(new)
    assert model.kneighbors(new).tolist() == nearest
    assert list(zip(predicted, shares * k, strict=True)) == winners


def test_neighbours_by_learned_costs_look_from_the_new_item():
    model, new = NeighboursClassifier(GESL(), random_state=0).fit(WORDS, LABELS), two_languages(20, seed=1)[0]
    assert np.array_equal(model.kneighbors(new)[:, 0], model.similarity_.similarity(new, WORDS).argmax(axis=1))
    with pytest.raises(InputError, match="from 1 to 60"):
        model.set_params(k=61).fit(WORDS, LABELS)


@pytest.mark.parametrize("name", SETS)
def test_votes_add_up_to_the_decision(name):
    items, labels = SETS[name](60)
    model = classifier_for(items, random_state=0).fit(items, labels)
    for item in SETS[name](6, seed=1)[0]:
        told, decision = model.explain(item), model.decision_function([item])[0]
        assert told.prediction == model.predict([item])[0] and told.score == pytest.approx(decision)
        by_class = [sum(vote.vote for vote in told.votes_for(label)) for label in model.classes_]
        assert by_class == pytest.approx(decision if np.ndim(decision) else [-decision, decision])
        assert sum(vote.vote for vote in told.votes) == pytest.approx(np.max(decision))
        assert (np.diff([abs(vote.vote) for vote in told.votes]) <= 0).all()
        assert all(vote.label == labels[model.reasonable_points_[vote.point]] for vote in told.votes)


@pytest.mark.parametrize("name", EDIT_SETS)
def test_a_votes_script_gives_its_similarity(name):
    items, labels = EDIT_SETS[name](60)
    model = GESLClassifier(tree_distance="selkow", random_state=0).fit(items, labels)
    told = model.explain(EDIT_SETS[name](6, seed=1)[0][0])
    assert told.votes
    for vote in told.votes:
        assert 2 * np.exp(-sum(map(model.similarity_.step_cost, told.script(vote.point)))) - 1 == pytest.approx(
            vote.similarity
        )


def test_the_nearest_of_each_class_before_and_after_learning():
    words, labels = three_languages(60)
    model = GESLClassifier(random_state=0).fit(words, labels)
    told, learned = (
        model.explain("abhx", words, labels, neighbours=2),
        model.similarity_.dissimilarity(["abhx"], words)[0],
    )
    for label in set(labels):
        own = [at for at in range(60) if labels[at] == label]
        assert [one.place for one in told.before[label]] == sorted(own, key=lambda at: distance("abhx", words[at]))[:2]
        assert [one.distance for one in told.after[label]] == sorted(learned[own])[:2]
    for mistake in (lambda: model.explain("a", words), lambda: told.votes_for("east"), lambda: told.script(999)):
        with pytest.raises(InputError):
            mistake()


def test_vectors_have_neighbours_but_no_scripts():
    items, labels = three_clouds(60)
    told = classifier_for(items, random_state=0).fit(items, labels).explain(items[4], items, labels)
    assert told.before[1][0].place == told.after[1][0].place == 4
    with pytest.raises(InputError, match="without edit scripts"):
        told.script(0)


@pytest.mark.parametrize(
    "wrong",
    [{"beta": 0}, {"beta": "big"}, {"beta": np.nan}, {"eta_gamma": -1}, {"alpha": 1.5}, {"alpha": True}, {"lam": 0},
     {"lam": None}, {"pairing": "near"}, {"loss": "l2"}, {"solver": "fast"}, {"blend": 2}, {"tol": 0}, {"max_pairs": 1},
     {"tree_distance": "klein"}, {"max_landmarks": 0}, {"n_jobs": 0}, {"refit_share": 0}, {"symmetric": "no"}],
)  # fmt: skip
def test_a_bad_setting_is_named_and_the_trained_model_stays(wrong):
    model = GESLClassifier(lam=1, random_state=0).fit(WORDS[:20], LABELS[:20])
    before = model.decision_function(WORDS)
    with pytest.raises(InputError, match=next(iter(wrong))):
        model.set_params(**wrong).fit(WORDS, LABELS)
    assert np.array_equal(model.set_params(n_jobs=None).decision_function(WORDS), before)


@pytest.mark.parametrize(
    ("items", "labels", "cause"),
    [
        ([], [], "no items"),
        (WORDS, ["one"] * 60, "one class"),
        (WORDS, LABELS[:-1], "60 items but 59 labels"),
        (WORDS, None, "needs labels"),
        (WORDS, [None, *LABELS[1:]], "Item 0 has no label"),
        (WORDS, [[1]] * 60, "changeable"),
        (WORDS, np.arange(60) / 7, "60 classes"),
        (WORDS, np.ones((60, 2)), "shape"),
        (["a", "b"], [0, 1], "2 classes among 2 items"),
        (["same"] * 60, LABELS, "all the same"),
        ([""] * 60, LABELS, "all the same"),
        ("word", LABELS, "in a list"),
        ([None, *WORDS[1:]], LABELS, "Item 0"),
        (np.ones((60, 3)), LABELS, "Item 0"),
        ([["a"], *WORDS[1:]], LABELS, "mix"),
        (["ab" * 5_000] * 20_000, [0, 1] * 10_000, "minutes"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_data_is_named(items, labels, cause):
    with pytest.raises(InputError, match=cause):
        GESLClassifier(max_landmarks=20_000).fit(items, labels)


def test_items_of_another_form_are_named():
    model = GESLClassifier(lam=1, random_state=0).fit(WORDS, LABELS)
    for items in ([["a", "b"]], [gesl.Tree.parse("{a}")]):
        with pytest.raises(InputError, match="trained on strings"):
            model.predict(items)


def test_the_smallest_set_trains():
    assert GESLClassifier(random_state=0).fit(["aa", "ab", "zz"], [0, 0, 1]).predict(["aa", "zz"]).tolist() == [0, 1]


def test_a_data_set_beyond_the_rows_used_may_have_a_larger_model(monkeypatch):
    words = demo("words").take(range(0, 2_600, 4))
    monkeypatch.setattr(landmark_path, "POINTS_PER_CLASS", 3)
    capped = GESLClassifier(random_state=0).fit(words.items, words.labels)
    monkeypatch.setattr(landmark_path, "MAX_ROWS", len(words) - 1)
    grown = GESLClassifier(random_state=0).fit(words.items, words.labels)
    assert len(capped.reasonable_points_) <= 3 < len(grown.reasonable_points_) <= 103
