"""The budget, the thread limit, the cache and notices."""

import copy
import pickle
import sys
import threading
import time
import tracemalloc
import weakref
from concurrent.futures import ThreadPoolExecutor

import pytest
from sklearn.base import clone

import gesl
from gesl import work
from gesl.cache import Cache, bytes_of
from gesl.cli import run
from gesl.model_file import from_json, to_json
from tests.reference import two_languages

WORDS, LABELS = two_languages(300)


def test_the_time_budget_decides_the_samples_and_a_notice_says_so():
    with gesl.budget(seconds=0.3):
        model = gesl.LandmarkClassifier(gesl.Levenshtein(), lam=1).fit(WORDS, LABELS)
    assert model.n_landmarks_ == 160 and [notice.code for notice in model.notices_] == ["sampled"]
    assert clone(model).fit(WORDS, LABELS).n_landmarks_ == 300


def test_work_beyond_the_budget_is_refused_until_it_is_raised(capsys):
    fit = ["fit", "demo:peptides", "--method", "levenshtein", "--shape", "linear", "--lam", "5", "--memory-budget"]
    assert run([*fit, "0.001"]) == 2 and "raise the memory budget" in capsys.readouterr().err
    assert run([*fit, "1"]) == 0
    assert run([*fit, "-1"]) == 2 and "memory budget" in capsys.readouterr().err


@pytest.mark.parametrize("similarity", [gesl.Levenshtein(), gesl.GESL(), gesl.Transducer()], ids=repr)
def test_one_job_means_one_thread_in_the_similarity_too(similarity, monkeypatch):
    pools, real = [], work.ThreadPoolExecutor
    monkeypatch.setattr(work, "core_count", lambda: 4)
    monkeypatch.setattr(work, "ThreadPoolExecutor", lambda threads: pools.append(threads) or real(threads))
    gesl.LandmarkClassifier(similarity, lam=3, n_jobs=1).fit(WORDS, LABELS).predict(WORDS)
    assert pools == []
    gesl.LandmarkClassifier(similarity, lam=3, n_jobs=3).fit(WORDS, LABELS)
    assert max(pools) == 3


def test_the_cache_counts_what_its_keys_hold():
    cache, words = Cache(600_000), gesl.demo("words")
    copies = [gesl.Dataset([item + "s" for item in words.items], words.labels, "strings") for _ in range(12)]
    alive = [weakref.ref(one) for one in copies]
    while copies:
        cache.get(("size", copies.pop()), int)
    assert 0 < sum(one() is not None for one in alive) <= 600_000 / sum(map(sys.getsizeof, words.items))


def test_memory_is_estimated_within_a_half():
    tracemalloc.start()
    trees = [gesl.Tree.node(f"root {n}", [gesl.Tree.node(f"leaf {n} {m}") for m in range(9)]) for n in range(3_000)]
    traced = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    assert bytes_of(trees) == pytest.approx(traced, rel=0.5)


def test_threads_that_want_one_entry_share_one_computation():
    cache, calls, barrier = Cache(), [], threading.Barrier(4)

    def ask(_):
        barrier.wait(60)
        return cache.get("key", lambda: calls.append(time.sleep(0.2)) or object())

    with ThreadPoolExecutor(4) as pool:
        assert len({*pool.map(ask, range(4))}) == len(calls) == 1


def test_a_notice_keeps_its_code_when_copied_or_saved():
    model = gesl.GESLClassifier(lam=1e6).fit(WORDS[:40], LABELS[:40])
    for other in (pickle.loads(pickle.dumps(model)), copy.deepcopy(model), from_json(to_json(model))):
        assert [(notice, notice.code) for notice in other.notices_] == [(model.notices_[0], "weak")]
