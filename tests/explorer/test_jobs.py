import threading
from itertools import pairwise

import numpy as np
import pytest

import gesl
from gesl.cache import Cache
from gesl.config import Budget
from gesl.session.jobs import Job, Queue, publish
from gesl.ui.launch import server_arguments
from gesl.work import report

WAIT = 60


def submitted(pool, work, is_awaited=lambda: True):
    pool.submit(job := Job(None, work, is_awaited, Budget()))
    return job


def endless(started):
    started.set()
    while True:
        report("Spinning")


def test_jobs_beyond_the_pool_wait_their_turn():
    pool, gate, running, order = Queue(2), threading.Event(), threading.Semaphore(0), []
    blockers = [submitted(pool, lambda: (running.release(), gate.wait(WAIT))) for _ in range(2)]
    assert all(running.acquire(timeout=WAIT) for _ in blockers)
    waiting = [submitted(pool, lambda place=place: order.append(place)) for place in range(3)]
    assert [pool.ahead_of(job) for job in waiting] == [0, 1, 2]
    assert order == []
    waiting[1].cancel()
    gate.set()
    assert all(job.ended.wait(WAIT) for job in blockers + waiting)
    assert sorted(order) == [0, 2]
    assert [job.succeeded for job in waiting] == [True, False, True]


@pytest.mark.parametrize("reason", ["cancelled", "abandoned"])
def test_a_job_stops_when_nobody_wants_it(reason):
    pool, started, left = Queue(1), threading.Event(), threading.Event()
    job = submitted(pool, lambda: endless(started), lambda: not left.is_set())
    assert started.wait(WAIT)
    job.cancel() if reason == "cancelled" else left.set()
    assert job.ended.wait(WAIT)
    assert getattr(job, reason) and not job.succeeded
    assert submitted(pool, int).ended.wait(WAIT)


def test_a_failure_is_told_and_keeps_the_results_so_far():
    def work():
        publish("half")
        gesl.GESL(beta=-1).fit(["a", "b"], [0, 1])

    mistake, fault = submitted(Queue(1), work), submitted(Queue(1), lambda: 1 / 0)
    assert mistake.ended.wait(WAIT) and fault.ended.wait(WAIT)
    assert (mistake.result, mistake.error[:4]) == ("half", "beta")
    assert "ZeroDivisionError" in fault.error


def test_a_listener_hears_of_each_result_and_of_the_end():
    gate = threading.Semaphore(0)

    def work():
        gate.acquire(timeout=WAIT)
        yield "half"
        gate.acquire(timeout=WAIT)

    job = submitted(Queue(1), work)
    for updates_seen in (0, 1):
        assert not job.has_news(updates_seen, 0.01)
        gate.release()
        assert job.has_news(updates_seen, WAIT)
        assert job.active == (updates_seen == 0)


def test_the_cache_drops_what_was_used_longest_ago():
    cache, computed = Cache(350_000), []
    for key in "abcadab":
        cache.get(key, lambda key=key: computed.append(key) or np.zeros(100_000, np.uint8))
        assert cache.used <= cache.capacity
    assert "".join(computed) == "abcdb"


def test_the_server_is_open_to_others_only_on_request():
    def values(arguments, flag):
        return [value for name, value in pairwise(arguments) if name == flag]

    assert values(server_arguments("127.0.0.1", None, True, ()), "--server.allowedHosts") == []
    shared = server_arguments("0.0.0.0", 80, False, ["class.example"])
    assert values(shared, "--server.allowedHosts") == ["class.example", "127.0.0.1", "localhost", "::1"]
    assert values(shared, "--browser.serverAddress") == ["class.example"]
