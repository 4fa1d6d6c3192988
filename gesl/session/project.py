"""What a user would be sorry to lose: their data, their runs, and the record of test use."""

import secrets
import threading
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from gesl.cache import bytes_of
from gesl.config import current_budget
from gesl.inspection.runs import Request, Result, Run
from gesl.models.base import Classifier
from gesl.session.record import Use, UseRecord
from gesl.session.versions import Upload, Version

MAX_RUNS = 20
MAX_NAME_LENGTH = 80
_RUNS_SHARE = 0.05  # of the memory budget

# Files that were given to a page, or choices that were made for some items and not yet applied.
Note = tuple[Upload, ...] | dict[int, str]


@dataclass(eq=False)
class Filed:
    """A finished run with its own data. `request` is where the user left it."""

    number: int
    version: Version
    run: Run
    request: Request

    def answer(self, request: Request) -> Result | None:
        step = self.run.curve.step_of(request.place) if request.whole_path == self.request.whole_path else None
        return None if step is None else Result(self.run, step)

    @property
    def result(self) -> Result:
        return Result(self.run, self.run.curve.step_of(self.request.place) or 0)


class Opened(NamedTuple):
    name: str
    model: Classifier
    key: str


class Bookmark(NamedTuple):
    """Where the work was left. `others` hold the settings of the methods that are not in use."""

    version: Version
    request: Request
    others: tuple[Request, ...] = ()
    opened: Opened | None = None


@dataclass(eq=False)
class Project:
    """Several tabs may work in one, each with a session of its own. Whoever knows the `token` can open it.

    `shelf` holds the user's own data sets, and `notes` what a page must not lose when it is left. `on_change` is how
    it gets saved, and `trouble` says why it last could not be. `losses` name runs that could not be brought back.
    """

    bookmark: Bookmark
    token: str = field(default_factory=lambda: secrets.token_hex(16))
    name: str = ""
    shelf: list[Version] = field(default_factory=list)
    runs: tuple[Filed, ...] = ()
    record: UseRecord = field(default_factory=UseRecord)
    notes: dict[Hashable, Note] = field(default_factory=dict)
    on_change: Callable[["Project"], None] = lambda project: None
    trouble: str = ""
    losses: list[str] = field(default_factory=list)
    lock: threading.RLock = field(default_factory=threading.RLock)

    @property
    def title(self) -> str:
        return self.name or next(iter(self.shelf), self.bookmark.version).title

    def rename(self, name: str) -> None:
        self.name = " ".join(name.split())[:MAX_NAME_LENGTH]
        self.save()

    def save(self) -> None:
        self.on_change(self)

    def note_use(self, use: Use) -> None:
        self.record.add(use)
        self.save()

    def file(self, version: Version, run: Run, request: Request, held: Sequence[object]) -> None:
        """The oldest runs make room. What is `held` anyway does not count against them."""
        with self.lock:
            if any(one.answer(request) for one in self.runs):  # another tab was quicker
                return
            number = max((one.number for one in self.runs), default=0) + 1
            runs = (*self.runs, Filed(number, version, run, request))[-MAX_RUNS:]
            while runs[1:] and self._bytes_of(runs, held) > current_budget().bytes(_RUNS_SHARE):
                runs = runs[1:]
            self.runs = runs
            self.note_use(Use("training", version.origin.key, run.parts.key))

    def _bytes_of(self, runs: Sequence[Filed], held: Sequence[object]) -> int:
        """With any data that is kept only so that a run can be restored."""
        counted_already: set[int] = set()
        bytes_of((*held, *self.shelf), counted_already)
        return sum(bytes_of(run, counted_already) for run in runs)
