"""Independent fits on a Dask cluster, on loopback."""

import socket
import threading

import pytest

import gesl
from gesl import cluster, triage, tune
from gesl.cli import run
from gesl.data.dataset import Dataset
from gesl.errors import InputError
from gesl.parallel import run_fits
from tests.models.examples import three_languages

pytestmark = pytest.mark.slow

WORDS, LABELS = three_languages(90)
FIXED = {"alpha": 0.1, "pairing": "random", "eta_gamma": 0.3}
_LOOPBACK = {
    "host": "127.0.0.1",
    "dashboard_address": None,
    "scheduler_kwargs": {"dashboard": False, "dashboard_address": "127.0.0.1:0"},
}


@pytest.fixture(scope="module")
def scheduler():
    """The address of a real cluster on loopback, whose worker is a process of its own."""
    distributed = pytest.importorskip("distributed")
    with distributed.LocalCluster(n_workers=1, threads_per_worker=2, **_LOOPBACK) as local:
        yield local.scheduler_address


def outcome(tuning):
    return tuning.settings, tuning.model.coef_.tolist(), [(t.settings, t.accuracies.tolist()) for t in tuning.trials]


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
