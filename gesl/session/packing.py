"""A project as a small manifest, which changes with each click, and large parts, which never change.

The store and the exported file both hold this form. `unpacking` reads it.
"""

import hashlib
import json
import uuid
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple, TypeVar

import numpy as np

from gesl.inspection.runs import Request
from gesl.model_file import json_text, to_json
from gesl.model_selection.splits import Parts
from gesl.session.curve_file import curve_bytes
from gesl.session.project import Filed, Note, Project
from gesl.session.record import Use
from gesl.session.versions import Upload, Version

PROJECT_FORMAT, PROJECT_VERSION = "gesl-project", 1

Held = TypeVar("Held")
# The name of the part that holds an object, by the object's id. The object is there to keep its id from being reused.
PartNames = dict[int, tuple[object, str]]


@dataclass
class SavedVersion:
    """A `demo`, or else the part that holds its `files`."""

    demo: str | None
    files: str | None
    options: dict[str, object]
    rounds: list[dict[int, str | None]]


@dataclass
class SavedRequest:
    """`version` is a place in the manifest's list. `settings` are written as in a link."""

    version: int
    data: str
    seed: int
    method: str
    settings: dict[str, str]


@dataclass
class SavedRun:
    """`items` is a digest of what it was trained and scored on."""

    number: int
    asked: SavedRequest
    left: SavedRequest
    items: str
    curve: str
    baseline: str
    seconds: float


@dataclass
class Manifest:
    """The first of the `requests` is the one in use. `opened` is a model's name, part and key."""

    format: str
    version: int
    name: str
    versions: list[SavedVersion]
    shelf: list[int]
    requests: list[SavedRequest]
    runs: list[SavedRun]
    record: list[Use]
    opened: tuple[str, str, str] | None
    files: dict[str, str]
    choices: list[tuple[tuple[str, ...], dict[int, str]]]


class Packed(NamedTuple):
    """A part is written out only when it is asked for."""

    manifest: str
    parts: dict[str, Callable[[], bytes]]


def files_bytes(files: tuple[Upload, ...]) -> bytes:
    """A line of names and sizes, and then the contents end to end."""
    sizes = json.dumps([(name, len(content)) for name, content in files])
    return b"".join([sizes.encode(), b"\n", *(content for _, content in files)])


def items_digest(parts: Parts) -> str:
    """Unlike the key of the parts, it does not depend on how a release describes its reading."""
    hasher = hashlib.sha256()
    for part in (parts.train, parts.validation):
        items = [item.tolist() if isinstance(item, np.ndarray) else str(item) for item in part.items]
        hasher.update(json.dumps([items, part.labels]).encode())
    return hasher.hexdigest()


class Packer:
    """For one project. It remembers what it has named, so that nothing is written twice."""

    def __init__(self, names: PartNames | None = None) -> None:
        self._names = names or {}

    def pack(self, project: Project) -> Packed:
        earlier, self._names = self._names, {}
        parts: dict[str, Callable[[], bytes]] = {}
        places: dict[Version, int] = {}

        def named(held: Held, name_for: Callable[[Held], str]) -> str:
            entry = self._names.get(id(held)) or earlier.get(id(held)) or (held, name_for(held))
            self._names[id(held)] = entry
            return entry[1]

        def part(held: Held, write: Callable[[Held], bytes]) -> str:
            parts[name := named(held, lambda _: uuid.uuid4().hex)] = partial(write, held)
            return name

        def saved_request(version: Version, request: Request) -> SavedRequest:
            changed, place = dict(request.changed), places.setdefault(version, len(places))
            settings = {
                one.name: one.format(changed[one.name]) for one in request.method.settings if one.name in changed
            }
            return SavedRequest(place, request.data, request.seed, request.method.name, settings)

        def saved_run(filed: Filed) -> SavedRun:
            run = filed.run
            asked, left = (saved_request(filed.version, one) for one in (run.request or filed.request, filed.request))
            curve, baseline = (part(one, curve_bytes) for one in (run.curve, run.baseline))
            return SavedRun(filed.number, asked, left, named(run.parts, items_digest), curve, baseline, run.seconds)

        def saved_version(version: Version) -> SavedVersion:
            origin = version.origin
            files = None if origin.demo else part(origin.files, lambda _: files_bytes(origin.uploads))
            return SavedVersion(origin.demo, files, dict(origin.options), [*map(dict, version.rounds)])

        (version, request, others, opened), runs = project.bookmark, [*map(saved_run, project.runs)]
        notes: dict[object, Note] = {key: note for key, note in project.notes.copy().items() if note}
        shelf = [places.setdefault(one, len(places)) for one in project.shelf]
        requests = [saved_request(version, one) for one in (request, *others)]
        manifest = Manifest(
            PROJECT_FORMAT, PROJECT_VERSION, project.name, [*map(saved_version, places)], shelf, requests, runs,
            [*project.record],
            opened and (opened.name, part(opened.model, lambda model: to_json(model).encode()), opened.key),
            {str(key): part(note, files_bytes) for key, note in notes.items() if isinstance(note, tuple)},
            [(key, dict(note)) for key, note in notes.items() if isinstance(key, tuple) and isinstance(note, dict)],
        )  # fmt: skip
        return Packed(json_text(manifest), parts)
