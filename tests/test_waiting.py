"""What shortens the waits: previews, shared fits, deferred imports and kernels on disk. Nothing here is timed."""

import os
import subprocess
import sys
import threading
from importlib.metadata import version

import numpy as np
import pytest

import gesl
from gesl.inspection.runs import Request, train_run
from gesl.learn import sparse_lp
from gesl.methods import method_named
from gesl.model_selection.splits import Parts
from gesl.session.session import Session
from gesl.session.versions import Origin, Version
from gesl.work import limit_threads, stop_if_cancelled
from tests.explorer import files
from tests.triage.made import strings

WAIT = 120


def calls_of(monkeypatch, owner, name, before=lambda: None):
    calls, original = [], getattr(owner, name)

    def counted(*arguments):
        calls.append(arguments)
        before()
        return original(*arguments)

    monkeypatch.setattr(owner, name, counted)
    return calls


def python(code, *arguments, **variables):
    command = [sys.executable, "-c", code, *map(str, arguments)]
    return subprocess.check_output(command, text=True, env=os.environ | variables)


def test_a_run_shows_its_costs_and_then_the_wanted_model_and_solves_nothing_twice(monkeypatch):
    parts = Parts.of(gesl.sample(gesl.demo("words"), 200), 0)
    request, shown = Request(*parts.key, method_named("gesl", "strings")), []
    fits, solves = calls_of(monkeypatch, gesl.GESL, "fit"), calls_of(monkeypatch, sparse_lp._Simplex, "solve")
    with limit_threads(1):
        plain = train_run(request, parts)
    usual = len(solves)
    run = train_run(request, parts, shown.append, 2.0)
    assert (len(fits), len(solves)) == (2, 2 * usual)

    (costs, nothing), (same_costs, early) = shown
    assert nothing is None and costs is same_costs is early.model.similarity_
    assert early.run.curve.values[-1] == early.model.lam_ == 2.0 > run.curve.values[-1]
    alone = request.estimator(lam=2.0).fit(parts.train.items, parts.train.labels)
    assert early.size and np.array_equal(early.model.coef_, alone.coef_)
    assert np.array_equal(run.curve.correct, plain.curve.correct)
    assert np.array_equal(early.run.baseline.correct, plain.baseline.correct)


@pytest.mark.parametrize("first_leaves", [False, True])
def test_twenty_visitors_share_one_fit_even_if_the_first_gives_up(monkeypatch, first_leaves):
    begun, may_go_on = threading.Event(), threading.Event()

    def hold():
        begun.set()
        while not may_go_on.wait(0.01):
            stop_if_cancelled()
        stop_if_cancelled()

    fits = calls_of(monkeypatch, gesl.GESLClassifier, "fit_path", hold)
    table = files.table(strings(80, 700 + first_leaves, classes=3, changes=6))
    sessions = [Session(Version.of(Origin((("codes.csv", table),)))) for _ in range(20)]
    jobs = [sessions[0].advance(wants_model=True)]
    assert begun.wait(WAIT)
    jobs += [session.advance(wants_model=True) for session in sessions[1:]]
    if first_leaves:
        jobs[0].cancel()
    may_go_on.set()
    assert all(job.ended.wait(WAIT) for job in jobs)
    assert len({id(session.result.model) for session in sessions[first_leaves:]}) == 1
    assert len(fits) == 1 + first_leaves


def test_predict_leaves_slow_modules_unloaded_until_they_are_used(tmp_path):
    words = gesl.sample(gesl.demo("words"), 100)
    gesl.save(gesl.GESLClassifier(lam=1).fit(words.items, words.labels), model := tmp_path / "model.json")
    (items := tmp_path / "items.txt").write_text("nothing\nvoulez\n")
    code = """
import contextlib, sys, gesl.cli
with contextlib.suppress(SystemExit):
    gesl.cli.main()
print({"pandas.core", "scipy.stats.distributions", "scipy.optimize", "bs4"} & {*sys.modules})
import pandas, scipy.stats
print(pandas.Series([1, 2]).sum(), scipy.stats.norm.cdf(0))
"""
    loaded, used_later = python(code, "predict", model, items).splitlines()[-2:]
    assert used_later == "3 0.5" and "bs4" not in loaded
    if tuple(map(int, version("scikit-learn").split(".")[:2])) >= (1, 9):  # earlier ones may use them on import
        assert loaded == "set()"


@pytest.mark.slow
@pytest.mark.parametrize(("suffix", "content"), [("nbi", b""), ("nbc", b""), ("nbc", b"\x80\x05junk")])
def test_a_damaged_kernel_file_is_rebuilt(tmp_path, suffix, content):
    (tmp_path / "tiny.py").write_text("from gesl.jit import kernel\n\n@kernel\ndef twice(x):\n    return 2 * x\n")
    code = "import sys; sys.path += sys.argv[1:]; from tiny import twice; print(twice(2), len(twice.stats.cache_hits))"
    assert python(code, tmp_path, NUMBA_CACHE_DIR=str(tmp_path)) == "4 0\n"
    next(tmp_path.rglob(f"*.{suffix}")).write_bytes(content)
    assert [python(code, tmp_path, NUMBA_CACHE_DIR=str(tmp_path)) for _ in range(2)] == ["4 0\n", "4 1\n"]


@pytest.mark.slow
def test_after_warming_up_a_fit_compiles_nothing(tmp_path):
    python("from gesl.session.warming import compile_kernels; compile_kernels()", NUMBA_CACHE_DIR=str(tmp_path))
    code = """
import gesl
for name in ("words", "glycans"):
    data = gesl.sample(gesl.demo(name), 100)
    gesl.GESLClassifier().fit(data.items, data.labels)
"""
    kept = {*tmp_path.rglob("*.nbc")}
    python(code, NUMBA_CACHE_DIR=str(tmp_path))
    assert {*tmp_path.rglob("*.nbc")} == kept
