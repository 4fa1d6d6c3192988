"""Independent fits through joblib: on this machine's threads, or on a Dask cluster."""

from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import contextmanager, suppress
from contextvars import Context, ContextVar, copy_context
from typing import TypeVar

from joblib import Parallel, delayed, parallel_config

from gesl.config import Budget, budget, current_budget, holding
from gesl.errors import InputError, quoted
from gesl.work import Cancelled, Output, limit_threads, report, sharing_threads, thread_count

Task = TypeVar("Task")

_CONNECT_SECONDS = 5
_on_cluster: ContextVar[bool] = ContextVar("on_cluster", default=False)


@contextmanager
def cluster(scheduler: str | None) -> Iterator[None]:
    """Send the independent fits of this block to the Dask `scheduler` at that address. None keeps them here.

    Examples
    --------
    >>> with gesl.cluster(None):  # or "tcp://host:8786"
    ...     found = gesl.tune(words.items, words.labels, method="neighbours")
    """
    if scheduler is None:
        yield
        return
    try:
        from distributed import Client
    except ImportError:
        raise InputError("A scheduler needs Dask. Install gesl-explorer[cluster].") from None
    try:
        client = Client(scheduler, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError):
        raise InputError(f"No Dask scheduler answers at {quoted(scheduler)}. Start it, or check the address.") from None
    with client, parallel_config(backend="dask", client=client), holding(_on_cluster, True):
        if not client.nthreads():
            raise InputError(f"The Dask scheduler at {quoted(scheduler)} has no workers. Start some.")
        yield


def _within(limits: Budget, function: Callable[[Task], Output], task: Task) -> Output:
    with budget(limits.seconds, limits.gigabytes), limit_threads(1):
        return function(task)


def run_fits(function: Callable[[Task], Output], tasks: Sequence[Task], stage: str) -> Iterator[Output]:
    """`function` of each task, in order, as results arrive. It must pickle, and depend on nothing but its task."""
    report(stage)
    if _on_cluster.get():
        sent = (delayed(_within)(current_budget(), function, task) for task in tasks)
        yield from _reported(Parallel(n_jobs=-1, return_as="generator")(sent), len(tasks), stage)
        return
    threads = max(1, min(thread_count(), len(tasks)))
    with sharing_threads(threads) as stoppably:
        # Kernels release the GIL, and threads share the cache.
        context = copy_context()
        calls = (delayed(Context.run)(context.copy(), stoppably, function, task) for task in tasks)
        arriving = Parallel(threads, backend="threading", return_as="generator", batch_size=1)(calls)
        yield from _reported(arriving, len(tasks), stage)


def _reported(results: Generator[Output, None, None], total: int, stage: str) -> Iterator[Output]:
    try:
        for done, result in enumerate(results, 1):
            yield result
            report(stage, done / total)
    finally:
        with suppress(Cancelled):  # joblib stops quietly on an error, but warns if it is merely left
            results.throw(Cancelled())
