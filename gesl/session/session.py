"""All that one user has chosen and trained. Pages read it, and change it only through its methods."""

import hashlib
import time
from collections.abc import Callable, Hashable
from dataclasses import replace
from functools import partial
from typing import Any

from gesl.cache import Cache, Value, caching
from gesl.config import current_budget
from gesl.data.dataset import Dataset
from gesl.errors import InputError, located
from gesl.inspection.field import companions_of, field_curves
from gesl.inspection.guarantees import HeldOutScore
from gesl.inspection.runs import Preview, Request, Result, curve_for, given_run, train_run
from gesl.method import Method, aims_in
from gesl.methods import method_named
from gesl.model_file import classifier_from, from_json
from gesl.model_selection.splits import Parts
from gesl.models.base import Classifier
from gesl.models.estimator import settings_of
from gesl.session.jobs import IDLE, Job, Jobs, publish
from gesl.session.project import Bookmark, Filed, Opened, Project
from gesl.session.record import Use, UseRecord
from gesl.session.shared import SHARED
from gesl.session.versions import Changes, Origin, Version
from gesl.settings import AIMS, Setting
from gesl.triaging.results import Triage
from gesl.triaging.steps import triage

# Work that nobody has asked for lets the page and the browser draw first.
DRAWING_SECONDS = 0.5
_VIEWS_SHARE = 0.015  # of the memory budget


def _parts_of(version: Version, seed: int) -> Parts:
    if version.is_own or version.origin.options:
        return Parts.of(version.data, seed)
    parts = SHARED.get(("parts", version.origin.demo, seed), partial(Parts.of, version.data, seed))
    if SHARED.folder is not None:
        SHARED.folder.public.add(parts.key[0])
    return parts


def _solve_ahead(requests: tuple[Request, ...], parts: Parts, pause: float) -> None:
    time.sleep(pause)
    for request in requests:
        curve_for(request, parts)


class Session:
    """One tab's place in a project. `draft` is files that were given, but cannot be used as yet.

    Jobs stop once `is_awaited` is false. `remembered` holds the settings of the methods that are not in use. Each of
    the `messages` is shown once. What a link got wrong is `refused` by its name, until the user sets that themselves.
    """

    def __init__(self, version: Version, seed: int = 0, is_awaited: Callable[[], bool] = lambda: True) -> None:
        self.version, self.parts = version, _parts_of(version, seed)
        self.request = Request(*self.parts.key, method_named(None, version.data.kind))
        self.project = Project(Bookmark(version, self.request), shelf=[version] if version.is_own else [])
        self.remembered: dict[Method, tuple[tuple[str, Any], ...]] = {}
        self.last_moved, self.is_sweeping = "", False
        self.draft: Origin | None = None
        self.opened: Opened | None = None
        self.messages: list[str | InputError] = []
        self.refused: dict[str, str] = {}
        self.jobs = Jobs(is_awaited)
        self._earlier: Filed | None = None
        self._views = Cache(current_budget().bytes(_VIEWS_SHARE))

    # The project

    @classmethod
    def within(cls, project: Project) -> "Session":
        """Where the project was left."""
        version, request, others, opened = project.bookmark
        session = cls(version, request.seed)
        session.project, session.request, session.opened = project, request, opened
        session.remembered = {one.method: one.changed for one in others}
        return session

    def save(self) -> None:
        self.project.bookmark = Bookmark(
            self.version, self.request, tuple(map(self._request_for, self.remembered)), self.opened
        )
        self.project.save()

    @property
    def shelf(self) -> list[Version]:
        return self.project.shelf

    @property
    def runs(self) -> tuple[Filed, ...]:
        return self.project.runs

    @property
    def record(self) -> UseRecord:
        return self.project.record

    @property
    def notes(self) -> dict[Hashable, Any]:
        return self.project.notes

    def _settle(self, *names: str) -> None:
        self.refused = {name: text for name, text in self.refused.items() if name not in names}

    # The data

    @property
    def data(self) -> Dataset:
        return self.version.data

    def use(self, version: Version, *, replacing: Version | None = None) -> None:
        """Switch to other data. If it cannot be trained on, this raises, and all stays as it was."""
        parts = _parts_of(version, self.request.seed)
        is_same = version.origin.key == self.version.origin.key and version.data.kind == self.data.kind
        request = self.request if is_same else Request(*parts.key, method_named(None, version.data.kind))
        self._ask(replace(request, data=parts.key[0]))
        self.version, self.parts = version, parts
        self.remembered = self.remembered if is_same else {}
        others = [one for one in self.shelf if one is version or not (one is replacing or one.is_like(version))]
        self.project.shelf = others if version in others or not version.is_own else [*others, version]
        self._settle("demo", "file", "reading")
        self.drop_draft()

    def read(self, origin: Origin) -> Job:
        """In the background. `advance` takes the data up."""
        self.draft = origin
        return self.jobs.start("read", origin, partial(Version.of, origin))

    def drop_draft(self) -> None:
        self.draft = None
        self.jobs.drop("read")

    def group_by(self, name: str) -> None:
        origin = self.version.origin
        self.read(Origin(origin.files, {**origin.options, "group_by": name}))

    def _take_up(self, version: Version) -> None:
        earlier = self.version
        if version.has_rows_of(earlier):
            self.use(replace(version, rounds=earlier.rounds), replacing=earlier)
            return
        is_reread = version.origin.key == earlier.origin.key
        self.use(version, replacing=earlier if is_reread and not earlier.rounds else None)
        if is_reread and earlier.rounds:
            self.messages.append("Read this way, the rows or classes are others. The cleaned data stays in the list.")

    def clean(self, changes: Changes) -> None:
        self._continue_with(self.version.cleaned(changes))

    def undo(self) -> None:
        self._continue_with(replace(self.version, rounds=self.version.rounds[:-1]))

    def _continue_with(self, version: Version) -> None:
        self.use(version, replacing=self.version)

    # The request

    def _ask(self, request: Request) -> None:
        if (filed := self.filed) is not None:
            filed.request, self._earlier = self.request, filed
        self.request = request

    def change(self, **settings: Any) -> None:
        """A setting that the method lacks goes to those that are shown beside it."""
        self._ask(self.request.but(**settings))
        others = {name: value for name, value in settings.items() if name not in self.request.settings}
        self.remembered |= {one.method: one.but(**others).changed for one in self.companions}
        self.last_moved, self.is_sweeping, self.opened = next(iter(settings), self.last_moved), False, None
        self._settle(*settings)

    def choose_method(self, name: str, **settings: Any) -> None:
        self.remembered[self.request.method] = self.request.changed
        self._ask(self._request_for(method_named(name, self.data.kind)))
        self.change(**settings)
        self._settle("method")

    def reset(self) -> None:
        self._ask(replace(self.request, changed=()))
        self.remembered, self.is_sweeping, self.opened = {}, False, None

    def _request_for(self, method: Method) -> Request:
        """What is aimed for belongs to the data, so it goes along from method to method."""
        aims = {one.name: self.request.settings[one.name] for one in AIMS}
        return Request(*self.parts.key, method, self.remembered.get(method, ())).but(**aims)

    @property
    def companions(self) -> tuple[Request, ...]:
        return tuple(map(self._request_for, companions_of(self.request.method, self.data.kind)))

    def set_seed(self, seed: int) -> None:
        self.parts = _parts_of(self.version, seed)
        self._ask(replace(self.request, seed=seed))
        self._settle("seed")

    # Runs

    @property
    def filed(self) -> Filed | None:
        return next((one for one in self.runs if one.answer(self.request)), None)

    @property
    def result(self) -> Result | None:
        """The answer to the request, if there is one yet."""
        return filed.answer(self.request) if (filed := self.filed) else None

    @property
    def earlier_result(self) -> Result | None:
        """The last answer on this data, to show while the next is awaited."""
        return self._earlier.result if self._earlier and self._earlier.request.data == self.request.data else None

    @property
    def preview(self) -> Preview:
        """What the run under way has to show so far."""
        job = self.jobs.get("run")
        return (job and job.active and job.key.whole_path == self.request.whole_path and job.result) or Preview()

    def advance(self, *, wants_model: bool, wants_field: bool = False) -> Job | None:
        """Take up data that has been read, and start what the model needs. Gives the job that it waits for."""
        if (reading := self.jobs.get("read")) is not None and reading.succeeded:
            try:
                self._take_up(reading.result)
            except InputError as error:
                reading.error = str(error)
        if not wants_model or (reading is not None and reading.active):
            return None
        if self.opened is not None:
            work = partial(given_run, self.opened.model, self.parts)
            return self.jobs.ensure("opened", (self.parts.key, self.opened.key), work)
        if self.result is not None:
            self.jobs.drop("run")
            if wants_field:
                self._work_ahead()
            return None
        for slot in ("field", "ahead"):
            if (job := self.jobs.get(slot)) and job.active and self.request.whole_path not in job.key:
                self.jobs.drop(slot)
        # A fit gives a whole path, so one that is under way is not given up for another place on it.
        if (job := self.jobs.get("run")) and job.active and job.key.whole_path == self.request.whole_path:
            return job
        if job is not None and job.succeeded and self.result is None:  # another tab's runs have pushed its run out
            self.jobs.drop("run")
        return self.jobs.ensure("run", self.request, partial(self._train, self.request, self.version, self.parts))

    def _work_ahead(self) -> None:
        """While the user looks: the methods beside this one, and then the next steps of the last setting moved."""
        method, parts, companions = self.request.method, self.parts, self.companions
        aims = aims_in(self.request.settings)
        work = partial(field_curves, companions, method, parts, aims)
        field = self.jobs.ensure("field", (*companions, method, *aims.items(), parts.key), work)
        if not field.active and (neighbours := self._neighbours()):
            pause = 0 if self.is_sweeping else DRAWING_SECONDS
            self.jobs.ensure("ahead", neighbours, partial(_solve_ahead, neighbours, parts, pause), IDLE)

    @property
    def dial(self) -> Setting | None:
        """The slider that was last moved, or else the method's first."""
        sliders = [one for one in self.request.method.settings if one.steps]
        return next((one for one in sliders if one.name == self.last_moved), next(iter(sliders), None))

    def _steps_around(self) -> tuple[list[float], list[float]]:
        """The dial's steps below the value in the result, and those above it."""
        dial, result = self.dial, self.result
        if dial is None or result is None or isinstance(value := settings_of(result.model)[dial.name], str | None):
            return [], []
        return [step for step in dial.steps if step < value], [step for step in dial.steps if step > value]

    def _neighbours(self) -> tuple[Request, ...]:
        below, above = self._steps_around()
        if self.dial is None or self.dial.name == self.request.method.along:
            return ()
        return tuple(self.request.whole_path.but(**{self.dial.name: step}) for step in above[:1] + below[-1:])

    def sweep(self) -> None:
        """Move the dial a step up. A sweep that begins near the end starts from the first step."""
        above = self._steps_around()[1]
        if self.dial is not None and (steps := above if self.is_sweeping or above[2:] else self.dial.steps):
            self.change(**{self.dial.name: steps[0]})
            self.is_sweeping = len(steps) > 1
        else:
            self.is_sweeping = False

    def stop_sweeping(self) -> None:
        self.is_sweeping = False

    def _train(self, request: Request, version: Version, parts: Parts) -> None:
        """The run is filed with the request and the data that it began with, whatever has been chosen since."""
        earlier, along = self.earlier_result, request.method.along
        near = request.place or (settings_of(earlier.model).get(along) if earlier and along else None)
        # A curve that is on disk needs no preview, which would be a fit.
        run = train_run(request, parts, None if SHARED.has_on_disk(request.whole_path) else publish, near)
        self.project.file(version, run, request, held=(self.version, self.parts))

    def restore(self, filed: Filed) -> None:
        later = next((one for one in self.shelf if one.has_rows_of(filed.version) and one.rounds), filed.version)
        self._ask(filed.request)
        self.version, self.parts, self.opened = filed.version, filed.run.parts, None
        self.drop_draft()
        if len(later.rounds) > len(filed.version.rounds):
            self.messages.append(f"Run {filed.number} was made before a cleaning. The cleaned data stays in the list.")

    def open_model(self, name: str, content: bytes) -> None:
        with located(name):
            self.opened = Opened(name, classifier_from(from_json(content)), hashlib.sha256(content).hexdigest())

    # Thresholds

    def _threshold_key(self) -> tuple[str, ...]:
        if self.opened is not None or self.result is None:
            return "threshold", self.opened.key if self.opened else ""
        return "threshold", self.parts.key[0], str(self.parts.seed), self._model_key(self.result)

    def set_threshold(self, place: int, probability: float | None) -> None:
        """For one class of the model that is shown. None takes it off."""
        self.notes[self._threshold_key()] = {place: "" if probability is None else repr(probability)}

    def in_use(self, model: Classifier) -> Classifier:
        """The model that is shown, with the threshold that was kept for it."""
        for place, text in self.notes.get(self._threshold_key(), {}).items():
            return model.with_threshold(model.classes_.tolist()[place], float(text) if text else None)
        return model

    # The test items

    def _model_key(self, result: Result) -> str:
        if result.run.request is None:
            return self.opened.key if self.opened else ""
        return f"{result.request.method.name} {result.request.changed}"

    def test_score(self, result: Result) -> HeldOutScore | None:
        return self.record.score_of(result.run.parts.key, self._model_key(result))

    def certify(self, result: Result) -> None:
        parts = result.run.parts
        score = HeldOutScore.of(result.model, parts.test)
        use = Use("certificate", self.version.origin.key, parts.key, (self._model_key(result),), score)
        self.project.note_use(use)

    def triage_work(self, test: Dataset | None) -> Callable[[], Triage]:
        """With a `test` file the methods are scored on that, but every item of the data is still looked at."""
        data, source, split_key = self.data, self.version.origin.key, self.parts.key

        def on_step(result: Triage) -> None:
            scores = result.comparison.scores if result.comparison and test is None else []
            use = Use("triage", source, split_key, tuple(f"triage {score.name}" for score in scores if score.test))
            self.project.note_use(use)
            publish(result)

        return partial(triage, data, test, self.parts.seed, on_step=on_step, **aims_in(self.request.settings))

    def view(self, key: tuple[Any, ...], compute: Callable[[], Value]) -> Value:
        """What a page derives from a result, cached so that the next click need not derive it again."""
        with caching(SHARED):
            return self._views.get(key, compute)
