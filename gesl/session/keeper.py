"""Which projects go to disk, and how they come back. Each is in memory once, however many tabs have it open."""

import hashlib
import threading
from contextlib import suppress
from dataclasses import dataclass, field
from weakref import WeakKeyDictionary, WeakValueDictionary

from gesl.errors import InputError
from gesl.session.packing import Packer
from gesl.session.project import Project
from gesl.session.shared import SHARED
from gesl.session.store import Store
from gesl.session.unpacking import Unpacker
from gesl.session.versions import Origin


@dataclass
class _Saved:
    """`manifest` is the one on disk, and `refused` the last that could not get there."""

    packer: Packer = field(default_factory=Packer)
    manifest: str | None = None
    refused: str | None = None
    new_visits: set[str] = field(default_factory=set)


class Keeper:
    """Without a `store`, projects last while they are in memory. `shared` says that others use this server too.

    The address of a demo names no project, so that it can be passed on. A visit, which is a browser and the data that
    it showed, leads back to the project instead.
    """

    def __init__(self, store: Store | None, *, shared: bool = False) -> None:
        self.store, self.shared = store, shared
        # The keys of the files that the server was started with.
        self.served: set[str] = set()
        self._projects: WeakValueDictionary[str, Project] = WeakValueDictionary()
        self._visits: WeakValueDictionary[str, Project] = WeakValueDictionary()
        self._saved: WeakKeyDictionary[Project, _Saved] = WeakKeyDictionary()
        self._loading = threading.Lock()

    def is_public(self, origin: Origin) -> bool:
        return origin.demo is not None or origin.key in self.served

    def has_own_work(self, project: Project) -> bool:
        """Rather than only a look at data that every visitor has."""
        versions = (*project.shelf, project.bookmark.version, *(one.version for one in project.runs))
        return (
            any(one.is_own and (one.rounds or not (self.shared and self.is_public(one.origin))) for one in versions)
            or any(project.notes.copy().values())
            or bool(project.name or project.bookmark.opened or self.is_saved(project))
        )

    def holds_own_work(self, token: str) -> bool:
        """Without loading it: whatever is only on disk got there for that reason."""
        return (project := self._projects.get(token)) is None or self.has_own_work(project)

    def is_saved(self, project: Project) -> bool:
        return project in self._saved and self._saved[project].manifest is not None

    def adopt(self, project: Project) -> Project:
        self._projects[project.token], project.on_change = project, self._save
        self._saved.setdefault(project, _Saved())
        return project

    def _save(self, project: Project) -> None:
        """A failure must not stop the work, so it is only noted, and the next change tries again."""
        with project.lock:
            if self.store is None or (saved := self._saved.get(project)) is None or not self.has_own_work(project):
                return
            try:
                packed = saved.packer.pack(project)
                if packed.manifest not in (saved.manifest, saved.refused):
                    saved.refused = packed.manifest
                    self.store.write(project.token, project.title, len(project.runs), packed, saved.manifest)
                    saved.manifest, saved.refused = packed.manifest, None
                while saved.manifest and saved.new_visits:
                    self.store.note_visit(saved.new_visits.pop(), project.token)
                if packed.manifest == saved.manifest:
                    project.trouble = ""
            except InputError as error:
                project.trouble = str(error)

    def find(self, token: str) -> Project | None:
        if (project := self._projects.get(token)) is not None or (store := self.store) is None:
            return project
        with self._loading:
            if token in self._projects or (manifest := store.manifest(token)) is None:
                return self._projects.get(token)
            unpacked = Unpacker(manifest.encode(), lambda name: store.part(token, name), foreign=False)
            unpacked.project.token, unpacked.project.losses = token, unpacked.losses
            self._saved[unpacked.project] = _Saved(Packer(unpacked.names), manifest)
            with suppress(InputError):
                store.touch(token)
            return self.adopt(unpacked.project)

    def _visit(self, browser: str, origin: Origin) -> str:
        # `gesl app FILE` goes on from where its one user left that file, in any browser.
        anyone = not self.shared and origin.key in self.served
        return hashlib.sha256(f"{'' if anyone else browser} {origin.key}".encode()).hexdigest()

    def note_visit(self, browser: str, origin: Origin, project: Project) -> None:
        if self.is_public(origin) and self._visits.get(visit := self._visit(browser, origin)) is not project:
            self._visits[visit] = project
            self._saved.get(project, _Saved()).new_visits.add(visit)

    def visited(self, browser: str, origin: Origin) -> str | None:
        """The token of the project in which this browser last showed that data."""
        if (project := self._visits.get(visit := self._visit(browser, origin))) is not None:
            return project.token
        return self.store.visited(visit) if self.store else None

    def delete(self, token: str) -> None:
        if (project := self._projects.pop(token, None)) is not None:
            with project.lock:  # a job that ends now must not save it again
                del self._saved[project]
        if self.store is not None:
            self.store.delete(token)
        if SHARED.folder is not None:
            SHARED.folder.forget_own()

    def delete_expired(self) -> None:
        with suppress(InputError):
            for token in self.store.expired() if self.store else ():
                if token not in self._projects:
                    self.delete(token)
