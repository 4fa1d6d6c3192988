"""Blocks of work over threads, with progress and cancelling."""

import threading
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar, copy_context
from dataclasses import dataclass
from functools import cache, wraps
from numbers import Integral
from typing import Any, TypeVar, cast

from gesl.config import holding
from gesl.errors import check_count

Block = TypeVar("Block")
Output = TypeVar("Output")
Function = TypeVar("Function", bound=Callable[..., object])

COMPILING = "Compiling for this machine (first use only)"


class Cancelled(Exception):
    """Raised inside work whose watcher asked it to stop.

    Examples
    --------
    >>> with gesl.watch(cancelled=lambda: True):
    ...     gesl.GESL().fit(words.items, words.labels)
    Traceback (most recent call last):
    gesl.work.Cancelled
    """


@dataclass(frozen=True)
class _Watcher:
    progress: Callable[[str, float], None] | None = None
    cancelled: Callable[[], bool] | None = None


_UNWATCHED = _Watcher()
_watcher: ContextVar[_Watcher] = ContextVar("watcher", default=_UNWATCHED)


def watch(
    progress: Callable[[str, float], None] | None = None, cancelled: Callable[[], bool] | None = None
) -> AbstractContextManager[None]:
    """Follow the work done in this block.

    `progress(stage, share_done)` is called as it advances. Once `cancelled()` is true, it raises `Cancelled`.

    Examples
    --------
    >>> stages = []
    >>> with gesl.watch(progress=lambda stage, share_done: stages.append(stage)):
    ...     distances = gesl.edit_distances(words.items)
    >>> stages[-1]
    'Comparing items'
    """
    return holding(_watcher, _Watcher(progress, cancelled))


@contextmanager
def watch_as(stage: str, start: float, end: float) -> Iterator[None]:
    """Report everything in this block as one stretch of a larger stage."""
    outer = _watcher.get()

    def progress(inner: str, share_done: float) -> None:
        if outer.progress is not None:
            outer.progress(inner if inner == COMPILING else stage, start + (end - start) * share_done)

    with watch(progress, outer.cancelled):
        yield


def announce(stage: str, share_done: float = 0.0) -> None:
    if (progress := _watcher.get().progress) is not None:
        progress(stage, share_done)


def stop_if_cancelled() -> None:
    if (cancelled := _watcher.get().cancelled) is not None and cancelled():
        raise Cancelled


def report(stage: str, share_done: float = 0.0) -> None:
    """Tell the watcher how far the work is, and stop here if it was cancelled."""
    stop_if_cancelled()
    announce(stage, share_done)


def run_stoppably(function: Callable[[], Output], stage: str) -> Output:
    """For foreign code that never checks in: if the work can be cancelled, it runs in a process that can be killed."""
    report(stage)
    if _watcher.get().cancelled is None:
        return function()
    from joblib.externals.loky import ProcessPoolExecutor

    process = ProcessPoolExecutor(1)
    try:
        future = process.submit(function)
        while not wait([future], timeout=0.1).done:
            report(stage)
        return future.result()
    finally:
        process.shutdown(kill_workers=True)


@cache
def core_count() -> int:
    from joblib import cpu_count  # it knows of containers' quotas

    return int(cpu_count())


_thread_limit: ContextVar[int | None] = ContextVar("thread_limit", default=None)


def thread_count() -> int:
    return _thread_limit.get() or core_count()


@contextmanager
def limit_threads(n_jobs: int | None) -> Iterator[None]:
    """All work in this block keeps to `n_jobs`, and to any limit around it. -1 is every core and -2 all but one."""
    outer = limit = _thread_limit.get()
    if n_jobs is not None:
        from_the_top = isinstance(n_jobs, Integral) and n_jobs < 0
        limit = max(1, core_count() + 1 + n_jobs) if from_the_top else check_count("n_jobs", n_jobs)
    with holding(_thread_limit, min(outer, limit) if outer and limit else limit):
        yield


def using_n_jobs(method: Function) -> Function:
    """Runs an estimator's method within the estimator's `n_jobs`."""

    @wraps(method)
    def limited(self: Any, *arguments: object, **keywords: object) -> object:
        with limit_threads(self.n_jobs):
            return method(self, *arguments, **keywords)

    return cast(Function, limited)


def spans(total: int, size: int) -> list[slice]:
    return [slice(start, min(start + size, total)) for start in range(0, total, size)]


@contextmanager
def sharing_threads(workers: int) -> Iterator[Callable[..., Any]]:
    """Gives a way to call functions on so many threads. They share the limit, and stop once this block is left."""
    cancelled, left, share = _watcher.get().cancelled, threading.Event(), max(1, thread_count() // workers)

    def stoppably(function: Callable[[Block], Output], argument: Block) -> Output:
        with watch(cancelled=lambda: left.is_set() or bool(cancelled and cancelled())), limit_threads(share):
            stop_if_cancelled()
            return function(argument)

    try:
        yield stoppably
    finally:
        left.set()


def run_blocks(function: Callable[[Block], Output], blocks: Sequence[Block], stage: str) -> list[Output]:
    """`function` of each block, in order. It should spend its time in kernels that release the GIL."""
    threads = min(thread_count(), len(blocks))
    results: list[Output] = []
    if threads <= 1:
        for block in blocks:
            report(stage, len(results) / len(blocks))
            results.append(function(block))
        return results

    # Only a few blocks are in flight, so that Ctrl-C need not wait for a long queue.
    running: deque[Future[Output]] = deque()
    with ThreadPoolExecutor(threads) as pool, sharing_threads(threads) as stoppably:
        while len(results) < len(blocks):
            report(stage, len(results) / len(blocks))
            while len(running) < 2 * threads and len(results) + len(running) < len(blocks):
                block = blocks[len(results) + len(running)]
                running.append(pool.submit(copy_context().run, stoppably, function, block))
            results.append(running.popleft().result())
    return results
