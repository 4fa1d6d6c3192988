"""Work that outlives a click or a page switch: queued for a bounded pool, followed, and stopped when nobody waits."""

import logging
import threading
from collections import deque
from collections.abc import Callable, Iterator
from typing import Any

from gesl.errors import InputError
from gesl.cache import Cache, caching
from gesl.work import Cancelled, core_count, watch

# Visits share stages. They are keyed by content, so a visit finds only what it could have computed itself.
STAGES = Cache(600_000_000)

_running = threading.local()


def publish(result: Any) -> None:
    """From within a job's work: hand the page a result so far."""
    _running.job.result = result
    _running.job.updates += 1


class Job:
    """`work` gives a result, or yields ever fuller ones. `key` says what it was asked for."""

    def __init__(self, key: Any, work: Callable[[], Any], is_awaited: Callable[[], bool]) -> None:
        self.key, self.stage, self.share_done = key, "", 0.0
        self.result: Any = None
        self.error: str | None = None
        self.updates = 0
        self.cancelled = self.abandoned = False
        self.ended = threading.Event()
        self._work: Callable[[], Any] | None = work
        self._is_awaited = is_awaited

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
                self.stage = "Starting"
                _running.job = self
                with watch(self._advance, self._should_stop), caching(STAGES):
                    outcome = self._work()
                    for result in outcome if isinstance(outcome, Iterator) else [outcome]:
                        publish(result)
        except Cancelled:
            pass
        except InputError as error:
            self.error = str(error)
        except MemoryError:
            self.error = "The machine ran out of memory. Lower α, or use fewer or shorter items."
        except Exception as error:
            logging.getLogger("gesl").exception("A job failed")
            self.error = f"GESL Explorer itself failed ({type(error).__name__}). The server's log has the details."
        finally:
            self._work = None
            self.ended.set()

    def _advance(self, stage: str, share_done: float) -> None:
        self.stage, self.share_done = stage, min(1.0, max(0.0, share_done))

    def _should_stop(self) -> bool:
        self.abandoned = self.abandoned or not self._is_awaited()
        return self.cancelled or self.abandoned


class Pool:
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
FITS = Pool(max(2, core_count()))
STUDIES = Pool(max(2, core_count() // 2))
