"""The one budget for time and memory. Work is estimated from the data alone, so every machine samples alike."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, replace
from typing import TypeVar

from gesl.errors import InputError, check_number

Value = TypeVar("Value")

_USUAL_SECONDS = 30.0
# Work that was asked for outright may take this many times what a default would choose.
_PATIENCE = 60


@contextmanager
def holding(variable: ContextVar[Value], value: Value) -> Iterator[None]:
    """The variable has that value during this block."""
    token = variable.set(value)
    try:
        yield
    finally:
        variable.reset(token)


@dataclass(frozen=True)
class Budget:
    seconds: float = _USUAL_SECONDS
    gigabytes: float = 4.0

    def __post_init__(self) -> None:
        check_number("The time budget", self.seconds, 0, 1e6)
        check_number("The memory budget", self.gigabytes, 0, 1e6)

    def bytes(self, share: float = 1.0) -> int:
        return int(self.gigabytes * 1e9 * share)


_USUAL = Budget()
_budget: ContextVar[Budget] = ContextVar("budget", default=_USUAL)


def current_budget() -> Budget:
    return _budget.get()


@contextmanager
def budget(seconds: float | None = None, gigabytes: float | None = None) -> Iterator[None]:
    """Let the work in this block take more time or memory, or less.

    Parameters
    ----------
    seconds : float, default 30
        What a default may spend on one stage, on one core. Samples grow with it. Work is refused at 60 times this.
    gigabytes : float, default 4
        Work that would need more memory is refused.

    Examples
    --------
    >>> with gesl.budget(seconds=0.3):
    ...     gesl.GESLClassifier(lam=3).fit(words.items, words.labels).n_landmarks_
    160
    """
    changes = {name: value for name, value in (("seconds", seconds), ("gigabytes", gigabytes)) if value is not None}
    with holding(_budget, replace(_budget.get(), **changes)):
        yield


def allowed_work(usual: float = _USUAL_SECONDS * 1e9) -> float:
    """The nanoseconds that a stage may take, given what it may take under the usual budget."""
    return usual * _budget.get().seconds / _USUAL_SECONDS


def allowed_items(usual: int) -> int:
    """The same for a number of items, where the work grows with its square."""
    return max(1, round(usual * math.sqrt(allowed_work(1.0))))


def check_work(task: str, nanoseconds: float, memory: float, mend: str) -> None:
    """Refuse work beforehand. `mend` is a sentence that says how to need less."""
    if nanoseconds > _PATIENCE * allowed_work():
        minutes = f"{nanoseconds / 6e10:,.0f}" if nanoseconds > 6e10 else f"{nanoseconds / 6e10:.1g}"
        raise InputError(f"{task} would take about {minutes} minutes of one core. {mend} Or raise the time budget.")
    if memory > _budget.get().bytes():
        gigabytes = f"{memory / 1e9:,.3g}"
        raise InputError(f"{task} would take about {gigabytes} GB of memory. {mend} Or raise the memory budget.")
