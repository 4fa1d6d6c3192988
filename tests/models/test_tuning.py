"""The search for settings."""

import numpy as np
import pytest
from sklearn.model_selection import PredefinedSplit, cross_val_predict

import gesl
from gesl import GESLClassifier, InputError
from gesl.model_file import to_json
from gesl.model_selection.splits import assign_parts
from gesl.plot.tuning import landscape
from gesl.tuning import search
from gesl.tuning.search import Trial
from gesl.tuning.tune import tune
from tests.models.examples import classifier_for, three_clouds, three_languages, two_forests

WORDS, LABELS = three_languages(90)
HELD_OUT = three_languages(90, seed=1)
FIXED = {"alpha": 0.1, "pairing": "random", "eta_gamma": 0.3}


@pytest.fixture(scope="module")
def tuning():
    return tune(WORDS, LABELS, random_state=0, n_jobs=1)


def test_every_setting_is_searched_and_the_best_trial_wins(tuning):
    for name in ("beta", "eta_gamma", "alpha", "pairing", "blend", "refit_share"):
        assert len({trial.settings[name] for trial in tuning.trials}) > 1
    # The winner's figure, made again by plain fits on the same folds at its λ and the two beside it.
    folds, found, best = assign_parts(WORDS, LABELS, [1] * 3, 0), [], tuning.best
    first = np.flatnonzero(best.sizes)[0]
    for step in np.clip([best.step - 1, best.step, best.step, best.step + 1], first, len(best.lams) - 1):
        model = GESLClassifier(**best.settings, lam=best.lams[step], random_state=0)
        found.append((cross_val_predict(model, WORDS, LABELS, cv=PredefinedSplit(folds)) == LABELS).mean())
    assert tuning.accuracy == pytest.approx(np.mean(found), abs=0.012)
    assert tuning.accuracy > min(trial.accuracy for trial in tuning.trials) + 0.01
    assert not [trial for trial in tuning.trials if trial.accuracy > tuning.accuracy + 1e-9]
    assert tuning.model.score(*HELD_OUT) > 0.8


def test_the_tuned_model_is_the_one_that_its_settings_give(tuning):
    assert to_json(GESLClassifier(**tuning.settings, random_state=0, n_jobs=1).fit(WORDS, LABELS)) == to_json(
        tuning.model
    )


def test_a_trial_scores_the_given_validation_items():
    found = tune(WORDS, LABELS, HELD_OUT, random_state=0, **FIXED, blend=0.0)
    assert {trial.varied for trial in found.trials} <= {"refit_share", "beta", ""}
    assert all(trial.settings.items() >= FIXED.items() for trial in found.trials)
    first = found.trials[0]
    for step in (first.step, -1):
        model = GESLClassifier(**first.settings, lam=first.lams[step], random_state=0).fit(WORDS, LABELS)
        assert (model.score(*HELD_OUT), len(model.reasonable_items_)) == (first.accuracies[step], first.sizes[step])


def test_folds_hide_their_items_and_repeats_from_the_costs_too(monkeypatch):
    learned_from, fit = [], gesl.GESL.fit
    monkeypatch.setattr(gesl.GESL, "fit", lambda own, X, y: learned_from.append(X) or fit(own, X, y))
    labels = np.random.default_rng(0).permutation(LABELS).tolist()
    found = tune(WORDS * 2, labels * 2, random_state=0, **FIXED, beta=1e-4, blend=0.0, refit_share=1.0)
    # A model that memorises its items makes a leak plain: it would score as well on the folds as on those items.
    memoriser = tune(WORDS * 2, labels * 2, random_state=0, method="neighbours").trials[0]
    assert (
        memoriser.settings["k"] == 1 and gesl.make_classifier("neighbours").fit(WORDS, labels).score(WORDS, labels) == 1
    )
    assert memoriser.accuracy < 0.5 and found.accuracy < 0.5
    assert len(learned_from) > 3 and all(len({*items}) <= 60 for items in learned_from[1:-1])


@pytest.mark.parametrize("max_size", [2, 7])
def test_the_model_stays_within_the_size(max_size):
    found = tune(WORDS, LABELS, HELD_OUT, max_size, random_state=0, **FIXED, beta=1e-3)
    assert 0 < len(found.model.reasonable_points_) <= max_size


def test_a_size_between_two_models_is_judged_between_them():
    trial = Trial(
        "", {}, np.arange(6, 0, -1), np.array([0, 5, 10, 30, 50, 90]), np.array([1, 0.5, 0.6, 0.7, 0.8, 0.9]), 20
    )
    assert (trial.step, trial.accuracy) == (3, pytest.approx(0.65))


def test_a_lone_spike_loses_to_a_plateau():
    assert (
        Trial("", {}, np.arange(7, 0, -1), np.arange(1, 8), np.array([0.7, 0.9, 0.7, 0.85, 0.86, 0.85, 0.7]), None).step
        == 4
    )


def test_the_search_goes_on_while_larger_models_are_better(monkeypatch):
    monkeypatch.setattr(search, "_SMALLEST_LIMIT", 1)
    monkeypatch.setattr(search, "_LARGEST_SHARE", 0.01)
    found = tune(WORDS, LABELS, HELD_OUT, random_state=0, **FIXED, beta=1e-3, blend=1.0, refit_share=1.0)
    assert found.best is found.trials[1] and found.accuracy > found.trials[0].accuracy


def test_large_data_is_searched_on_a_sample_and_trained_in_full(monkeypatch):
    monkeypatch.setattr(search, "_MOST_ITEMS", 45)
    found = tune(WORDS, LABELS, random_state=0, lam=1.0, beta=1e-3, pairing="random", eta_gamma=0.3, blend=0.0)
    assert found.model.lam_ == 1 and found.model.similarity_.n_items_ == found.model.n_landmarks_ == 90
    assert "sample of 45" in found.notices[0]


@pytest.mark.parametrize(
    ("examples", "fixed", "searched"), [(two_forests, FIXED, "blend"), (three_clouds, {}, "gamma")]
)
def test_trees_and_vectors_are_tuned(examples, fixed, searched):
    items, labels = examples(60)
    found = tune(items, labels, examples(60, seed=1), random_state=0, **fixed)
    assert {"beta", searched} <= {trial.varied for trial in found.trials}
    assert found.model.score(*examples(60, seed=2)) > 0.8
    assert to_json(classifier_for(items, **found.settings, random_state=0).fit(items, labels)) == to_json(found.model)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"max_size": 0}, "max_size"),
        ({"max_size": 5, "lam": 1}, "decides the size"),
        ({"lam": "low"}, "lam"),
        ({"gamma": 0.1}, "“gamma” cannot be set"),
        ({"beta": -1}, "beta"),
        ({"validation": WORDS}, "pair of items"),
        ({"validation": (WORDS, LABELS[1:])}, "a label each"),
        ({"validation": (WORDS, ["other"] * 90)}, "training classes"),
        ({"X": WORDS[:4], "y": [0, 0, 1, 1]}, "too few"),
    ],
)
def test_bad_requests_are_named(arguments, cause):
    with pytest.raises(InputError, match=cause):
        tune(**{"X": WORDS, "y": LABELS} | arguments)


def test_the_figures_show_every_trial_and_mark_the_chosen_values(tuning):
    panels = landscape(tuning)
    assert {y for panel in panels.data for y in panel.y} >= {t.accuracy for t in tuning.trials if t.varied}
    assert [sorted(panel.marker.size)[-2:] for panel in panels.data] == [[9, 15]] * 6
