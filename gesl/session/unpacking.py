"""A project from its packed form, which may be anybody's work. Data is read anew, and the rest checked against it."""

import inspect
import io
import json
from collections.abc import Callable
from dataclasses import replace
from functools import cache
from typing import cast

from gesl.cache import bytes_of
from gesl.config import current_budget
from gesl.data.demos import DEMOS
from gesl.data.read import read
from gesl.errors import InputError, check_choice, check_count, check_number, located
from gesl.inspection.runs import ModelCurve, Request, Result, Run, check_fits
from gesl.method import resolved
from gesl.methods import baseline_for, methods_for
from gesl.model_file import classifier_from, from_json
from gesl.model_selection.splits import Parts
from gesl.models.protocols import HasPoints, similarity_of
from gesl.session.curve_file import curve_from, distrusting
from gesl.session.packing import (
    PROJECT_FORMAT,
    PROJECT_VERSION,
    Held,
    Manifest,
    PartNames,
    SavedRequest,
    SavedRun,
    SavedVersion,
    items_digest,
)
from gesl.session.project import MAX_NAME_LENGTH, MAX_RUNS, Bookmark, Filed, Opened, Project
from gesl.session.record import UseRecord
from gesl.session.versions import Origin, Upload, Version

_OPTIONS = inspect.signature(read).parameters.keys() - {"source", "reading", "labels"}
_MOST_VERSIONS = 200
_MEMORY_SHARE = 0.5
MAX_JSON = 60_000_000  # once parsed, it takes many times its size


def _manifest_from(text: bytes) -> Manifest:
    from pydantic import TypeAdapter, ValidationError  # slow to import, and a demo has no need of it

    document = json.loads(text)
    if document["format"] != PROJECT_FORMAT:
        raise InputError("It is no GESL project.")
    if check_count("Its format version", document["version"]) > PROJECT_VERSION:
        raise InputError(f"Its format version is {document['version']}, newer than {PROJECT_VERSION}. Upgrade GESL.")
    try:
        return TypeAdapter(Manifest).validate_python(document)
    except ValidationError as error:
        raise ValueError(".".join(map(str, error.errors()[0]["loc"]))) from None


def _files_from(content: bytes) -> tuple[Upload, ...]:
    stream = io.BytesIO(content)
    sizes = json.loads(stream.readline(MAX_JSON))
    files = tuple((str(name), stream.read(size)) for name, size in sizes)
    if not files or [len(content) for _, content in files] != [size for _, size in sizes] or stream.read(1):
        raise ValueError("its files are cut short")
    return files


def _check_suits(curve: ModelCurve, classifier: type | str, parts: Parts) -> None:
    """Pages and kernels index the data by what a model holds."""
    if curve.correct.shape[1] != len(parts.validation) or {*map(type, curve.models)} != {resolved(classifier)}:
        raise ValueError("its models are not of this data and method")
    if not all(isinstance(value, int | float) for value in curve.values) and curve.values != [None]:
        raise ValueError("its path is not one of numbers")
    for model in curve.models:
        model.reading_ = parts.data.reading
        points = model.reasonable_points_ if isinstance(model, HasPoints) else None
        if (pairs := vars(similarity_of(model)).get("pairs_")) is not None and pairs.shape[1] != 2:
            raise ValueError("its pairs are no pairs")
        for indices in (points, pairs):
            if indices is not None and indices.size and not 0 <= indices.min() <= indices.max() < len(parts.train):
                raise ValueError("a model names an item that the data lacks")


class Unpacker:
    """A `foreign` project is refused at its first fault. One's own loses only the run at fault, and `losses` say so."""

    def __init__(self, manifest: bytes, part: Callable[[str], bytes], *, foreign: bool) -> None:
        self.names: PartNames = {}
        self.losses: list[str] = []
        self._part, self._foreign = part, foreign
        self._loaded: dict[tuple[str, object], object] = {}
        self._room = current_budget().bytes(_MEMORY_SHARE)
        self._counted: set[int] = set()
        # Another release may key the same data differently, and the record must follow.
        self._new_keys: dict[str, str] = {}
        self._parts_of = cache(lambda version, seed: self._weighed(Parts.of(version.data, seed)))
        with distrusting():
            saved = _manifest_from(self._bearable(manifest))
            if len(saved.runs) > MAX_RUNS or max(len(saved.versions), len(saved.requests)) > _MOST_VERSIONS:
                raise ValueError("it has too many runs or data sets")
            self._versions = [*map(self._version, saved.versions)]
            self.project = self._project(saved)

    def _bearable(self, text: bytes) -> bytes:
        if len(text) > MAX_JSON and self._foreign:
            raise InputError(f"A part of it is over the limit of {MAX_JSON // 10**6} MB.")
        return text

    def _weighed(self, held: Held) -> Held:
        self._room -= bytes_of(held, self._counted)
        if self._room < 0 and self._foreign:
            raise InputError("It would take more memory than the budget allows.")
        return held

    def _load(self, name: str, load: Callable[[bytes], Held]) -> Held:
        if (name, load) not in self._loaded:
            content = self._part(name)
            self._loaded[name, load] = held = self._weighed(
                load(content if load is _files_from else self._bearable(content))
            )
            self.names[id(held)] = held, name
        return cast(Held, self._loaded[name, load])

    def _version(self, saved: SavedVersion) -> Version:
        """The files are a demo or bytes. No text from the project is ever taken for a path."""
        if saved.files is None:
            origin = Origin((f"demo:{check_choice('The demo', saved.demo, DEMOS)}",), saved.options)
        else:
            origin = Origin(self._load(saved.files, _files_from), saved.options)
        for name in saved.options:
            check_choice("A reading option", name, _OPTIONS)
        version = replace(Version.of(origin), rounds=tuple(saved.rounds))
        for changes in saved.rounds:
            for row in changes:
                check_count("A cleaned row", row, 0, len(version.as_read) - 1)
        return self._weighed(version)

    def _request(self, saved: SavedRequest) -> Request:
        parts = self._parts_of(self._versions[saved.version], check_count("The seed", saved.seed, 0, 2**32 - 1))
        methods = {one.name: one for one in methods_for(parts.data.kind)}
        method = methods[check_choice("The method", saved.method, methods)]
        settings = {one.name: one for one in method.settings}
        values = {name: settings[name].check(settings[name].parse(text)) for name, text in saved.settings.items()}
        return Request(*parts.key, method).but(**values)

    def _filed(self, saved: SavedRun) -> Filed:
        asked, left, version = self._request(saved.asked), self._request(saved.left), self._versions[saved.left.version]
        parts = self._parts_of(version, left.seed)
        if asked.whole_path != left.whole_path or items_digest(parts) != saved.items:
            raise InputError("It was made on other items than its files now give.")
        curve, baseline = self._load(saved.curve, curve_from), self._load(saved.baseline, curve_from)
        _check_suits(curve, left.method.classifier, parts)
        _check_suits(baseline, baseline_for(left.method, parts.data.kind).classifier, parts)
        run = Run(parts, asked, curve, baseline, check_number("Its time", saved.seconds, closed=True))
        if self._foreign:
            for model in (*curve.models, *baseline.models):
                check_fits(model, parts.train)
            Result(run, curve.best).request.estimator()
        self._new_keys[saved.left.data] = parts.key[0]
        return Filed(check_count("Its number", saved.number, 1, 1e9), version, run, left)

    def _runs(self, saved: list[SavedRun]) -> tuple[Filed, ...]:
        runs = {}
        for one in saved:
            try:
                with located(f"Run {one.number}"), distrusting():
                    runs[one.number] = self._filed(one)
            except InputError as error:
                if self._foreign:
                    raise
                self.losses.append(f"{error} It was left out, and can be trained again.")
        return tuple(runs.values())

    def _project(self, saved: Manifest) -> Project:
        runs, (request, *others), opened = self._runs(saved.runs), map(self._request, saved.requests), None
        if saved.opened is not None:
            name, part, key = saved.opened
            opened = Opened(name, classifier_from(self._load(part, from_json)), key)
        for use in saved.record:
            if use.score is not None:
                check_count("A count of errors", use.score.errors, 0, check_count("A count", use.score.items, 1, 1e9))
        uses = (replace(u, split=(self._new_keys.get(u.split[0], u.split[0]), u.split[1])) for u in saved.record)
        project = Project(
            Bookmark(self._versions[saved.requests[0].version], request, tuple(others), opened),
            name=saved.name[:MAX_NAME_LENGTH], shelf=[self._versions[at] for at in dict.fromkeys(saved.shelf)],
            runs=runs, record=UseRecord(uses),
        )  # fmt: skip
        for version in project.shelf:
            self._parts_of(version, request.seed)
        project.notes.update({key: self._load(part, _files_from) for key, part in saved.files.items()})
        # Only the page that offered a choice could check it, so a colleague's half-made ones are not taken.
        project.notes.update(() if self._foreign else saved.choices)
        return project
