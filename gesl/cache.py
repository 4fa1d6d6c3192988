"""Results of stages, cached by what they depend on, so that a changed setting redoes only what follows from it."""

import hashlib
import sys
import threading
from collections import OrderedDict
from collections.abc import Callable, Collection, Hashable, Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from itertools import islice
from types import ModuleType
from typing import Any, cast

import numpy as np

from gesl.config import Value, current_budget, holding
from gesl.work import stop_if_cancelled

_ENTRY_BYTES = 1_000
_MEASURED_MEMBERS = 200
_PATIENCE_SECONDS = 0.05


def digest(*arrays: np.ndarray | None) -> bytes:
    """A key for the whole content of numeric arrays."""
    hasher = hashlib.sha256()
    for array in arrays:
        if array is not None:
            hasher.update(f"{array.dtype}{array.shape}".encode())
            hasher.update(np.ascontiguousarray(array).data)
    return hasher.digest()


def bytes_of(value: object, seen: set[int] | None = None) -> int:
    """The memory that a value keeps alive, with each part counted once. A long collection is judged by a sample."""
    seen = set() if seen is None else seen
    if id(value) in seen or isinstance(value, type | ModuleType):
        return 0
    seen.add(id(value))
    if isinstance(value, np.ndarray) and value.dtype != object:
        return value.nbytes
    members: Collection[object] = getattr(value, "__dict__", {}).values()
    if isinstance(value, dict):
        members = [*value, *value.values()]
    elif isinstance(value, tuple | list | set | frozenset | np.ndarray):
        members = value
    sample = list(islice(members, 0, None, len(members) // _MEASURED_MEMBERS + 1))
    return sys.getsizeof(value) + sum(bytes_of(one, seen) for one in sample) * len(members) // max(1, len(sample))


class Cache:
    """Drops the least recently used entries when they, keys included, pass `capacity` bytes.

    Threads may share one. While one of them computes an entry, the others that want it wait.
    """

    def __init__(self, capacity: int | None = None) -> None:
        self.capacity = current_budget().bytes(0.1) if capacity is None else capacity
        self.used = 0
        self._entries: OrderedDict[Hashable, tuple[object, int]] = OrderedDict()
        self._pending: dict[Hashable, threading.Event] = {}
        self._lock = threading.Lock()

    def get(self, key: Hashable, compute: Callable[[], Value]) -> Value:
        ours = threading.Event()
        with self._lock:
            if key in self._entries:
                self._entries.move_to_end(key)
                return cast(Value, self._entries[key][0])
            pending = self._pending.setdefault(key, ours)
        if pending is not ours:
            while not pending.wait(_PATIENCE_SECONDS):
                stop_if_cancelled()
            return self.get(key, compute)
        try:
            self._store(key, value := compute())
            return value
        finally:
            with self._lock:
                self._pending.pop(key).set()

    def _store(self, key: Hashable, value: object) -> None:
        if (size := bytes_of((key, value)) + _ENTRY_BYTES) > self.capacity // 2:
            return
        with self._lock:
            self._entries[key] = (value, size)
            self.used += size
            while self.used > self.capacity:
                self.used -= self._entries.popitem(last=False)[1][1]


_cache: ContextVar[Cache | None] = ContextVar("cache", default=None)


@contextmanager
def caching(cache: Cache | None = None) -> Iterator[None]:
    """Cache stages during this block: in `cache`, else in the one already in use, else in a new one."""
    with holding(_cache, cache or _cache.get() or Cache()):
        yield


def would_cache(size: int) -> bool:
    """Whether a result of `size` bytes is worth making only so that it can be cached."""
    cache = _cache.get()
    return cache is not None and size <= cache.capacity // 4


def cached(key: Hashable, compute: Callable[[], Value]) -> Value:
    """The result of `compute`, which must depend on nothing but `key`, and which the caller must not change."""
    cache = _cache.get()
    return compute() if cache is None else cache.get(key, compute)


_last_results: ContextVar[dict[Hashable, Any] | None] = ContextVar("last_results", default=None)


def starting_warm() -> AbstractContextManager[None]:
    """For searches only: two solves to one gap can differ slightly, so what is shown or saved is solved cold."""
    return holding(_last_results, {})


def warm_start(problem: Hashable, settings: Hashable, solve: Callable[[Value | None], Value]) -> Value:
    """Solve cold, and cache the result. Within `starting_warm`, start from the last result for this `problem`."""
    last = _last_results.get()
    if last is None:
        return cached((problem, settings), lambda: solve(None))
    earlier_settings, earlier = last.get(problem, (None, None))
    result = earlier if earlier is not None and earlier_settings == settings else solve(earlier)
    last[problem] = settings, result
    return result
