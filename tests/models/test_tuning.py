"""The search for settings, here and on a Dask cluster."""

import socket
import threading

import numpy as np
import pytest

import gesl
from gesl import Dataset, GESLClassifier, InputError, cluster, triage
from gesl.cli import run
from gesl.model_file import to_json
from gesl.parallel import run_fits
from gesl.plot.tuning import landscape
from gesl.tuning.search import Trial
from gesl.tuning.tune import tune
from tests.models.examples import three_clouds, three_languages, two_forests

WORDS, LABELS = three_languages(90)
HELD_OUT = three_languages(90, seed=1)
FIXED = {"alpha": 0.1, "pairing": "random", "eta_gamma": 0.3}
_LOOPBACK = {
    "host": "127.0.0.1",
    "dashboard_address": None,
    "scheduler_kwargs": {"dashboard": False, "dashboard_address": "127.0.0.1:0"},
}


@pytest.fixture(scope="module")
def tuning():
    return tune(WORDS, LABELS, random_state=0, n_jobs=1)


@pytest.fixture(scope="module")
def scheduler():
    """The address of a real cluster on loopback, whose worker is a process of its own."""
    distributed = pytest.importorskip("distributed")
    with distributed.LocalCluster(n_workers=1, threads_per_worker=2, **_LOOPBACK) as local:
        yield local.scheduler_address


def outcome(tuning):
    return tuning.settings, tuning.model.coef_.tolist(), [(t.settings, t.accuracies.tolist()) for t in tuning.trials]


def test_every_setting_is_searched_and_the_best_trial_wins(tuning):
    for name in ("beta", "eta_gamma", "alpha", "pairing", "blend", "refit_share"):
        assert len({trial.settings[name] for trial in tuning.trials}) > 1
    assert tuning.accuracy == pytest.approx(max(trial.accuracy for trial in tuning.trials))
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


def test_folds_hide_their_items_and_repeats_from_the_costs_too():
    labels = np.random.default_rng(0).permutation(LABELS).tolist()
    found = tune(WORDS * 2, labels * 2, random_state=0, **FIXED, beta=1e-4, blend=0.0, refit_share=1.0)
    assert found.accuracy < 0.5 < found.model.score(WORDS, labels) + 0.2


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
    monkeypatch.setattr(search, "_SHARE_KEPT", 0.01)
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
    curves = frontier(tuning).data
    assert len(curves) == len(tuning.trials) and max(curves[-1].y) == tuning.best.accuracies.max()


def _worker_name(_):
    return threading.current_thread().name


def _refuse(task):
    raise InputError(f"Task {task} is wrong.")


def test_threads_and_a_cluster_give_the_same_search(scheduler):
    def searched(n_jobs):
        return outcome(
            tune(WORDS, LABELS, max_size=12, random_state=0, n_jobs=n_jobs, **FIXED, blend=0.0, refit_share=1.0)
        )

    alone = searched(1)
    with cluster(scheduler):
        assert all("Dask" in name for name in run_fits(_worker_name, range(4), "Asking"))
        assert searched(1) == alone
    assert not any("Dask" in name for name in run_fits(_worker_name, range(4), "Asking"))
    assert searched(3) == alone


def test_the_command_saves_the_same_model_from_a_cluster(scheduler, tmp_path):
    fit = ["fit", "demo:wine", "--tune", "--gamma", "0.01", "--no-kernel-pca", "-o"]
    assert run([*fit, str(tmp_path / "here.json")]) == 0
    assert run([*fit, str(tmp_path / "there.json"), "--scheduler", scheduler]) == 0
    assert (tmp_path / "here.json").read_text() == (tmp_path / "there.json").read_text()


@pytest.mark.filterwarnings("error::UserWarning")
@pytest.mark.parametrize("remote", [False, True])
def test_mistakes_and_cancelling_come_through(remote, scheduler):
    with cluster(scheduler if remote else None):
        with pytest.raises(InputError, match="Task 0 is wrong"):
            list(run_fits(_refuse, [0], "Failing"))
        heard = []
        with gesl.watch(lambda _, done: heard.append(done), lambda: len(heard) > 2), pytest.raises(gesl.Cancelled):
            list(run_fits(abs, range(50), "Counting"))
        assert list(run_fits(abs, range(-3, 0), "Counting")) == [3, 2, 1] and not list(run_fits(abs, [], "Idling"))


def test_a_silent_scheduler_is_named(monkeypatch):
    pytest.importorskip("distributed")
    monkeypatch.setattr("gesl.parallel._CONNECT_SECONDS", 0.2)
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))
        with pytest.raises(InputError, match="No Dask scheduler"), cluster(f"tcp://127.0.0.1:{ours.getsockname()[1]}"):
            pass


def test_a_scheduler_without_workers_is_named():
    idle = pytest.importorskip("distributed").LocalCluster(n_workers=0, **_LOOPBACK)
    with idle, pytest.raises(InputError, match="no workers"), cluster(idle.scheduler_address):
        pass


def test_triage_on_a_cluster_gives_the_local_answers(scheduler):
    data = Dataset(WORDS, LABELS, "strings")
    with cluster(scheduler):
        there = triage(data)
    here = triage(data)
    assert repr(there) == repr(here) and there.suspects == here.suspects
    assert [score.cv for score in there.comparison.scores] == [score.cv for score in here.comparison.scores]
