"""Results of stages, kept by what they depend on, so that a changed setting redoes only what follows from it."""

import hashlib
import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, TypeVar

import numpy as np

Value = TypeVar("Value")

_ENTRY_BYTES = 1_000


def digest(*arrays: np.ndarray | None) -> bytes:
    """A key for the whole content of numeric arrays."""
    hasher = hashlib.sha256()
    for array in arrays:
        if array is not None:
            hasher.update(f"{array.dtype}{array.shape}".encode())
            hasher.update(np.ascontiguousarray(array).data)
    return hasher.digest()


def array_bytes(value: Any, seen: set[int] | None = None) -> int:
    """The bytes of the arrays and texts within a result, each counted once."""
    seen = set() if seen is None else seen
    if id(value) in seen:
        return 0
    seen.add(id(value))
    if isinstance(value, np.ndarray):
        return value.nbytes
    if isinstance(value, tuple | list):
        return sum(array_bytes(part, seen) for part in value)
    if isinstance(value, str | bytes):
        return len(value)
    return sum(array_bytes(part, seen) for part in getattr(value, "__dict__", {}).values())


class StageCache:
    """Drops the least recently used results when their arrays pass `capacity` bytes. Threads may share one."""

    def __init__(self, capacity: int = 400_000_000) -> None:
        self.capacity = capacity
        self.used = 0
        self._entries: OrderedDict[Hashable, tuple[Any, int]] = OrderedDict()
        self._lock = threading.Lock()

    def get(self, key: Hashable, compute: Callable[[], Value]) -> Value:
        with self._lock:
            if key in self._entries:
                self._entries.move_to_end(key)
                return self._entries[key][0]
        value = compute()
        size = array_bytes(value) + _ENTRY_BYTES
        with self._lock:
            if key not in self._entries and size <= self.capacity // 2:
                self._entries[key] = (value, size)
                self.used += size
                while self.used > self.capacity:
                    self.used -= self._entries.popitem(last=False)[1][1]
        return value


_cache: ContextVar[StageCache | None] = ContextVar("stage_cache", default=None)


@contextmanager
def keeping(cache: StageCache | None = None) -> Iterator[None]:
    """Keep stages during this block: in `cache`, else in the one already in use, else in a new one."""
    token = _cache.set(cache or _cache.get() or StageCache())
    try:
        yield
    finally:
        _cache.reset(token)


def would_keep(size: int) -> bool:
    """Whether a result of `size` bytes is worth making only so that it can be kept."""
    cache = _cache.get()
    return cache is not None and size <= cache.capacity // 4


def kept(key: Hashable, compute: Callable[[], Value]) -> Value:
    """The result of `compute`, which must depend on nothing but `key`, and which the caller must not change."""
    cache = _cache.get()
    return compute() if cache is None else cache.get(key, compute)


_last_results: ContextVar[dict[Hashable, Any] | None] = ContextVar("last_results", default=None)


@contextmanager
def starting_warm() -> Iterator[None]:
    """For searches only: two solves to one gap can differ slightly, so what is shown or saved is solved cold."""
    token = _last_results.set({})
    try:
        yield
    finally:
        _last_results.reset(token)


def warm_start(problem: Hashable, settings: Hashable, solve: Callable[[Value | None], Value]) -> Value:
    """Solve cold, and keep the result. Within `starting_warm`, start from the last result for this `problem`."""
    last = _last_results.get()
    if last is None:
        return kept((problem, settings), lambda: solve(None))
    earlier_settings, earlier = last.get(problem, (None, None))
    result = earlier if earlier is not None and earlier_settings == settings else solve(earlier)
    last[problem] = settings, result
    return result
