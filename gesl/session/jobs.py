"""Work that outlives a click or a page switch: queued for a few threads, followed, and stopped when nobody waits."""

import logging
import threading
from collections import deque
from collections.abc import Callable, Iterator
from copy import copy
from dataclasses import asdict
from typing import Any

from gesl.cache import caching
from gesl.config import Budget, budget, current_budget
from gesl.countdown import Countdown, counting_down
from gesl.errors import InputError
from gesl.session.shared import SHARED
from gesl.session.warming import SERVER_ENDED
from gesl.work import Cancelled, core_count, watch

_running = threading.local()


def publish(result: Any) -> None:
    """From within a job's work: hand the page a result so far."""
    job = _running.job
    with job.news:
        job.result, job.updates = result, job.updates + 1
        job.news.notify_all()


class Job:
    """`work` gives a result, or yields ever fuller ones. `key` says what it was asked for."""

    def __init__(self, key: Any, work: Callable[[], Any], is_awaited: Callable[[], bool], limits: Budget) -> None:
        self.key, self.countdown = key, Countdown()
        self.result: Any = None
        self.error: str | None = None
        self.refusal: InputError | None = None
        self.updates = 0
        self.cancelled = self.abandoned = False
        self.ended, self.news = threading.Event(), threading.Condition()
        self._work: Callable[[], Any] | None = work
        self._is_awaited, self._budget = is_awaited, limits

    @property
    def active(self) -> bool:
        return not (self.ended.is_set() or self.cancelled)

    @property
    def succeeded(self) -> bool:
        return self.ended.is_set() and not (self.cancelled or self.abandoned or self.error)

    def cancel(self) -> None:
        self.cancelled = self.cancelled or not self.ended.is_set()

    def run(self) -> None:
        try:
            if self._work is not None and not self._should_stop():
                self.countdown = Countdown()
                self.countdown.advance("Starting", 0)
                _running.job = self
                with (
                    watch(self.countdown.advance, self._should_stop),
                    counting_down(self.countdown),
                    caching(SHARED),
                    budget(**asdict(self._budget)),
                ):
                    outcome = self._work()
                    for result in outcome if isinstance(outcome, Iterator) else [outcome]:
                        publish(result)
        except Cancelled:
            pass
        except InputError as error:
            self.error, self.refusal = str(error), copy(error)  # a copy holds on to none of the work
        except MemoryError:
            self.error = "The machine ran out of memory. Lower α, or use fewer or shorter items."
        except Exception as error:
            if not SERVER_ENDED.is_set():  # a Python that is closing refuses a job its threads
                logging.getLogger("gesl").exception("A job failed")
            self.error = f"GESL Explorer itself failed ({type(error).__name__}). The server's log has the details."
        finally:
            self._work = None
            with self.news:
                self.ended.set()
                self.news.notify_all()

    def has_news(self, updates_seen: int, patience: float) -> bool:
        """Whether it stops, or has more to show, within so many seconds."""
        with self.news:
            return self.news.wait_for(lambda: not self.active or self.updates != updates_seen, patience)

    @property
    def stage(self) -> str:
        return self.countdown.stage

    def _should_stop(self) -> bool:
        self.abandoned = self.abandoned or not self._is_awaited()
        return self.cancelled or self.abandoned


class Queue:
    """First come, first served. Its threads are daemons, unlike an executor's, so Ctrl-C never waits for a job."""

    def __init__(self, workers: int) -> None:
        self._waiting: deque[Job] = deque()
        self._idle = workers
        self._lock = threading.Lock()

    def submit(self, job: Job) -> None:
        with self._lock:
            self._waiting.append(job)
            if self._idle:
                self._idle -= 1
                threading.Thread(target=self._serve, daemon=True, name="gesl-job").start()

    def ahead_of(self, job: Job) -> int:
        with self._lock:
            waiting = [one for one in self._waiting if one.active]
        return waiting.index(job) if job in waiting else 0

    def _serve(self) -> None:
        while True:
            with self._lock:
                if not self._waiting:
                    self._idle += 1
                    return
                job = self._waiting.popleft()
            job.run()


# Studies take far longer than fits, and so have a queue of their own.
FITS = Queue(max(2, core_count()))
STUDIES = Queue(max(2, core_count() // 2))
# Work that nobody has asked for yet takes one core at most, however many visitors there are.
IDLE = Queue(1)


class Jobs:
    """One session's. It has one job a slot, so it cannot flood the queues. They keep the budget that it began with."""

    def __init__(self, is_awaited: Callable[[], bool]) -> None:
        self._slots: dict[str, Job] = {}
        self._budget = current_budget()
        self.is_awaited = is_awaited

    def __iter__(self) -> Iterator[Job]:
        return iter(tuple(self._slots.values()))

    def get(self, slot: str, key: object = None) -> Job | None:
        """The job in that slot, if it was asked for just this. One that stopped while nobody waited is forgotten."""
        job = self._slots.get(slot)
        return job if job is not None and key in (None, job.key) and not job.abandoned else None

    def start(self, slot: str, key: object, work: Callable[[], Any], queue: Queue = FITS) -> Job:
        self.drop(slot)
        self._slots[slot] = job = Job(key, work, lambda: self.is_awaited(), self._budget)
        queue.submit(job)
        return job

    def ensure(self, slot: str, key: object, work: Callable[[], Any], queue: Queue = FITS) -> Job:
        return self.get(slot, key) or self.start(slot, key, work, queue)

    def drop(self, slot: str) -> None:
        if (job := self._slots.pop(slot, None)) is not None:
            job.cancel()
