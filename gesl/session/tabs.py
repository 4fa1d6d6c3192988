"""Browser tabs come and go, and their sessions wait for them: through a reload, or a dropped connection."""

import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property

from gesl.cache import bytes_of
from gesl.config import current_budget
from gesl.session.project import Project
from gesl.session.session import Session

GRACE_SECONDS = 300.0
_MOST_WAITING, _WAITING_SHARE = 60, 0.25  # the share is of the memory budget


@dataclass(eq=False)
class Tab:
    session: Session
    browser: str
    is_connected: Callable[[], bool]
    grace: float
    seen: float = field(default_factory=time.monotonic)

    def is_awaited(self) -> bool:
        if connected := self.is_connected():
            self.seen = time.monotonic()
        return connected or time.monotonic() - self.seen < self.grace

    def leave(self) -> None:
        self.is_connected, self.seen = lambda: False, time.monotonic()

    @cached_property
    def weight(self) -> int:
        project = self.session.project
        return bytes_of((project.runs, project.shelf, project.notes.copy(), self.session.parts))


class Tabs:
    """Jobs go on for `grace` seconds after their tab was last connected."""

    def __init__(self, grace: float = GRACE_SECONDS) -> None:
        self._grace = grace
        self._tabs: list[Tab] = []
        self._lock = threading.Lock()

    def __contains__(self, tab: object) -> bool:
        return tab in self._tabs

    def open(self, project: Project, browser: str, is_connected: Callable[[], bool]) -> Tab:
        """With the session that this browser left in the project, jobs and all, or else with a new one."""
        with self._lock:
            gone = sorted((tab for tab in self._tabs if not tab.is_connected()), key=lambda tab: -tab.seen)
            left = next((tab for tab in gone if tab.session.project is project and tab.browser == browser), None)
            room = current_budget().bytes(_WAITING_SHARE)
            for place, tab in enumerate(gone):
                if tab is left or place >= _MOST_WAITING or (room := room - tab.weight) < 0:
                    self._tabs.remove(tab)
        tab = Tab(left.session if left else Session.within(project), browser, is_connected, self._grace)
        tab.session.jobs.is_awaited = tab.is_awaited
        with self._lock:
            self._tabs.append(tab)
        return tab

    def close_all(self, token: str) -> None:
        with self._lock:
            for tab in [tab for tab in self._tabs if tab.session.project.token == token]:
                self._tabs.remove(tab)
                for job in tab.session.jobs:
                    job.cancel()
