"""How much of a job is done, and how long the rest will take."""

import time
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from contextvars import ContextVar
from typing import NamedTuple

from gesl.config import holding
from gesl.errors import Notice
from gesl.work import COMPILING

# Before this, the time so far says little about the time left.
_SETTLED_SECONDS = 3
_ALMOST = 0.95


class Estimate(NamedTuple):
    """The `notices` say what will be sampled."""

    seconds: float
    notices: Sequence[Notice] = ()


def rough_time(seconds: float) -> str:
    return f"{max(5, 5 * round(seconds / 5))} seconds" if seconds < 95 else f"{round(seconds / 60):,} minutes"


class Countdown:
    """With an estimate, one bar runs by the clock through all the stages. Without one it shows the share reported."""

    def __init__(
        self, on_estimate: Callable[[Estimate], None] | None = None, clock: Callable[[], float] = time.monotonic
    ) -> None:
        self.stage = ""
        self.estimate: Estimate | None = None
        self._on_estimate, self._clock, self._started = on_estimate, clock, clock()
        self._reported, self._is_one_run = 0.0, True

    def advance(self, stage: str, share_done: float) -> None:
        self._is_one_run &= stage == COMPILING or share_done >= self._reported - 1e-9
        self.stage, self._reported = stage, min(1.0, max(0.0, share_done))

    def expect(self, estimate: Estimate) -> None:
        self.estimate, self._started = estimate, self._clock()
        if self._on_estimate is not None:
            self._on_estimate(estimate)

    @property
    def share_done(self) -> float:
        return (
            min(_ALMOST, (self._clock() - self._started) / self.estimate.seconds) if self.estimate else self._reported
        )

    @property
    def status(self) -> str:
        return ", ".join(filter(None, (self.stage or "Starting", self.time_left)))

    @property
    def time_left(self) -> str:
        """In words, or "" if there is no telling."""
        spent, done = self._clock() - self._started, self._reported
        if self.estimate:
            left = self.estimate.seconds - spent
            return f"about {rough_time(left)} left" if left > 0 else f"{rough_time(-left)} over the estimate"
        is_telling = self._is_one_run and spent > _SETTLED_SECONDS and 0.02 < done < 1
        return f"about {rough_time(spent * (1 - done) / done)} left" if is_telling else ""


_countdown: ContextVar[Countdown | None] = ContextVar("countdown", default=None)


def counting_down(countdown: Countdown) -> AbstractContextManager[None]:
    return holding(_countdown, countdown)


def foretell(estimate: Callable[[], Estimate | None]) -> None:
    """It is worked out only if somebody is waiting. None is for work too short to speak of."""
    if (countdown := _countdown.get()) is not None and (found := estimate()) is not None:
        countdown.expect(found)
