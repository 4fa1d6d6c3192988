"""All that one browser tab has chosen and trained. Nothing in it is shared with another visit, but the demos."""

import io
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Any, TypeVar

import streamlit as st
from streamlit import runtime
from streamlit.runtime.scriptrunner import get_script_run_ctx

from gesl.data.dataset import Dataset
from gesl.data.demos import DEMOS
from gesl.data.read import read
from gesl.errors import InputError, located
from gesl.cache import Cache, array_bytes, caching
from gesl.inspection.runs import Parts, Result, Run, check_fits, default_settings
from gesl.session.jobs import FITS, STAGES, Job, Pool

Value = TypeVar("Value")

PASTED = "Pasted text"
MAX_RUNS = 20
_MAX_RUN_BYTES = 200_000_000
_MAX_VIEW_BYTES = 60_000_000


@dataclass(frozen=True, eq=False)
class Origin:
    """Where data comes from, and the arguments for `read`. A file is a demo, a path that the server was started
    with, or an upload's name and bytes."""

    files: tuple[str | tuple[str, bytes], ...]
    options: dict[str, Any] = field(default_factory=dict)

    @property
    def demo(self) -> str | None:
        first = self.files[0]
        return first.removeprefix("demo:") if isinstance(first, str) and first.startswith("demo:") else None

    def read(self) -> Dataset:
        if self.demo and not self.options:
            return _demo(self.demo)
        return read([file if isinstance(file, str) else named_bytes(*file) for file in self.files], **self.options)


def named_bytes(name: str, content: bytes) -> io.BytesIO:
    file = io.BytesIO(content)
    file.name = name
    return file


@lru_cache(maxsize=len(DEMOS))
def _demo(name: str) -> Dataset:
    return read(f"demo:{name}")


@lru_cache(maxsize=4)
def _parts(data: Dataset, seed: int) -> Parts:
    return Parts.of(data, seed)


def title_for(origin: Origin, history: list[Dataset]) -> str:
    folders = {None if isinstance(file, str) else "".join(file[0].partition("/")[:2]) for file in origin.files}
    uploaded_folder = len(origin.files) > 1 and len(folders) == 1 and folders.pop()
    name = DEMOS[origin.demo].title if origin.demo else uploaded_folder or history[0].name
    return name + " (cleaned)" * (len(history) > 1) + " (regrouped)" * bool(origin.options.get("groups"))


@dataclass
class Visit:
    """`history` holds the data as read, and then as it stood after each cleaning."""

    origin: Origin
    history: list[Dataset]
    settings: Any
    lam: float | str = "auto"
    own: tuple[Origin, list[Dataset]] | None = None
    draft: Origin | None = None
    runs: list[Run] = field(default_factory=list)
    run_origins: dict[Run, tuple[Origin, list[Dataset]]] = field(default_factory=dict)
    runs_made: int = 0
    shown: Result | None = None
    opened: tuple[str, Any] | None = None
    tested: dict[str, dict[Hashable, Any]] = field(default_factory=dict)
    messages: list[str] = field(default_factory=list)
    jobs: dict[str, Job] = field(default_factory=dict)
    _views: Cache = field(default_factory=lambda: Cache(_MAX_VIEW_BYTES))
    _split: Parts | None = None

    @property
    def data(self) -> Dataset:
        return self.history[-1]

    @property
    def title(self) -> str:
        return title_for(self.origin, self.history)

    def title_of(self, run: Run) -> str:
        return title_for(*self.run_origins[run])

    @property
    def parts(self) -> Parts:
        if self._split is None or self._split.data is not self.data or self._split.seed != self.settings.seed:
            self._split = (_parts if self.origin.demo else Parts.of)(self.data, self.settings.seed)
        return self._split

    def use(self, origin: Origin, history: list[Dataset]) -> None:
        """Switch to other data. If it cannot be trained on, this raises, and all stays as it was."""
        data = history[-1]
        data.required_labels()
        with located(data.name):
            parts = (_parts if origin.demo else Parts.of)(data, self.settings.seed)
        if origin.files != self.origin.files or data.kind != self.data.kind:
            self.settings, self.lam = default_settings(data.kind, self.settings.seed), "auto"
        self.origin, self.history, self._split, self.draft = origin, history, parts, None
        if not origin.demo:
            self.own = origin, history
        if self.opened is not None and not self.opened_fits():
            self.opened = None
        for slot in [slot for slot, job in self.jobs.items() if job.active or slot == "read"]:
            self.drop(slot)

    def opened_fits(self) -> bool:
        try:
            check_fits(self.opened[1] if self.opened else None, self.data)
        except InputError:
            return False
        return True

    def change(self, **settings: Any) -> None:
        self.opened = None
        self.lam = settings.pop("lam", self.lam)
        self.settings = replace(self.settings, **settings)

    def reset(self) -> None:
        self.settings, self.lam, self.opened = default_settings(self.data.kind, self.settings.seed), "auto", None

    def keep(self, run: Run) -> None:
        if run in self.runs:
            return
        self.runs_made += 1
        self.runs.append(run)
        self.run_origins[run] = self.origin, self.history
        while len(self.runs) > MAX_RUNS or (self.runs[1:] and self._run_bytes() > _MAX_RUN_BYTES):
            del self.run_origins[self.runs.pop(0)]
            self._views = Cache(_MAX_VIEW_BYTES)  # its keys would keep the run alive

    def _run_bytes(self) -> int:
        """With the uploads that are kept only so that a run can be restored."""
        earlier = [origin.files for origin, _ in self.run_origins.values() if origin.files is not self.origin.files]
        return array_bytes([earlier, [run.curve.models[0].similarity_ for run in self.runs]])

    def number_of(self, run: Run) -> int:
        return self.runs_made - len(self.runs) + self.runs.index(run) + 1

    def restore(self, run: Run) -> None:
        self.use(*self.run_origins[run])
        self.settings, self.lam, self.opened = run.settings, run.asked_lam, None

    def has_seen_test(self, parts: Parts) -> bool:
        other_seeds = any(run.parts.key[0] == parts.key[0] and run.parts.seed != parts.seed for run in self.runs)
        triaged = any(slot.startswith("triage") and job.key[0] == parts.key[0] for slot, job in self.jobs.items())
        return other_seeds or triaged or len(self.history) > 1

    def view(self, key: Hashable, compute: Callable[[], Value]) -> Value:
        """What a page derives from a result, kept so that the next click need not derive it again."""
        with caching(STAGES):
            return self._views.get(key, compute)

    def job(self, slot: str, key: object) -> Job | None:
        """The job in that slot, if it was asked for just this. One that stopped while the tab was away is forgotten."""
        job = self.jobs.get(slot)
        return job if job is not None and job.key == key and not job.abandoned else None

    def start(self, slot: str, key: object, work: Callable[[], Any], pool: Pool = FITS) -> Job:
        """A visit has one job a slot, so it cannot flood the queue."""
        self.drop(slot)
        self.jobs[slot] = job = Job(key, work, _is_connected())
        pool.submit(job)
        return job

    def drop(self, slot: str) -> None:
        if (job := self.jobs.pop(slot, None)) is not None:
            job.cancel()


def _is_connected() -> Callable[[], bool]:
    context = get_script_run_ctx()
    if context is None or not runtime.exists():
        return lambda: True
    server, session = runtime.get_instance(), context.session_id
    return lambda: server.is_active_session(session)


def this_visit() -> Visit:
    return st.session_state["visit"]
