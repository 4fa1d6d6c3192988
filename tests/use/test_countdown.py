"""Long work says how long. No test here looks at a real clock."""

import numpy as np
import pytest

import gesl
from gesl.countdown import Countdown, Estimate
from gesl.methods import method_named
from gesl.tuning import estimates
from tests.use.made import COLUMNS, text


def test_one_bar_runs_through_all_the_stages():
    now = [0.0]
    countdown = Countdown(clock=lambda: now[0])
    countdown.expect(Estimate(80))
    shown = []
    for now[0], stage, share in ((20, "Pairing", 0.9), (40, "Solving", 0.1), (100, "Solving", 0.8)):
        countdown.advance(stage, share)
        shown.append((countdown.share_done, countdown.status))
    assert shown == [
        (0.25, "Pairing, about 60 seconds left"),
        (0.5, "Solving, about 40 seconds left"),
        (0.95, "Solving, 20 seconds over the estimate"),
    ]


def test_without_an_estimate_only_one_steady_run_is_extrapolated():
    now = [0.0]
    countdown = Countdown(clock=lambda: now[0])
    now[0] = 10
    countdown.advance("Predicting", 0.25)
    assert countdown.time_left == "about 30 seconds left"
    countdown.advance("Another stage", 0.1)
    assert countdown.time_left == ""


@pytest.mark.parametrize("name", ["gesl", "profiles"])
def test_a_long_job_is_shrunk_to_the_budget_and_says_so_beforehand(name):
    rng = np.random.default_rng(0)
    data = gesl.Dataset([text(rng, 3_000, "ACGT") for _ in range(300)], ["a", "b"] * 150, "strings")
    usual = estimates.fit_plan(method_named(name, "strings"), {}, data, 60)
    with gesl.budget(seconds=3_000):
        raised = estimates.fit_plan(method_named(name, "strings"), {}, data, 60)
    assert usual.comparing < raised.comparing / 2
    assert ("sampled" in {one.code for one in usual.notices}) == (name == "gesl")  # profiles take fewer points instead


def test_the_estimate_comes_first_and_short_work_has_none(command, monkeypatch):
    line = f"fit train.csv {COLUMNS} --lam 1"
    assert "This will take" not in command(line)[1]
    monkeypatch.setattr(estimates, "_WORTH_SAYING", 0)
    assert "This will take about" in command(line)[1]
