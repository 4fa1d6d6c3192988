"""The cache that all visitors share. Its finished curves are on disk too, where the next server finds them."""

import hashlib
import os
import time
from collections.abc import Callable, Hashable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import cast

import numba
import numpy as np
import scipy
import sklearn

import gesl
from gesl.cache import Cache, Value
from gesl.config import current_budget
from gesl.errors import InputError
from gesl.inspection.runs import ModelCurve, Request
from gesl.paths import write_atomically
from gesl.session.curve_file import curve_bytes, curve_from

RESULT_BYTES = 300_000_000


def code_version(package: Path = Path(gesl.__file__).parent) -> str:
    """Changes with any source that could change a result, and with the libraries that compute it."""
    sources = sorted(path for path in package.rglob("*.py") if path.parent.name not in ("ui", "cli", "plot"))
    libraries = " ".join(library.__version__ for library in (np, scipy, sklearn, numba))
    return hashlib.sha256(b"".join([libraries.encode(), *map(Path.read_bytes, sources)])).hexdigest()


class ResultFolder:
    """A file for each curve, named by what decides it. One that cannot be read or written is only a miss."""

    def __init__(self, path: Path, capacity: int = RESULT_BYTES, version: str | None = None) -> None:
        self.path, self._capacity, self._version = path, capacity, version or code_version()
        # The digests of data that is nobody's own.
        self.public: set[str] = set()

    def file_of(self, request: Request, *others: object) -> Path:
        decisive = (self._version, request.data, request.seed, request.method.name, request.changed, others)
        name = hashlib.sha256(ascii(decisive).encode()).hexdigest()
        return self.path / f"{'demo' if request.data in self.public else 'own'}-{name}.json"

    def get(self, file: Path, fit: Callable[[], ModelCurve]) -> ModelCurve:
        with suppress(OSError, InputError):
            curve = curve_from(file.read_bytes())
            self._touch(file)
            return curve
        curve = fit()
        with suppress(OSError, InputError):
            self.path.mkdir(0o700, parents=True, exist_ok=True)
            write_atomically(file, curve_bytes(curve))
            self._touch(file)
            self._trim()
        return curve

    def forget_own(self) -> None:
        """Models quote their data, so they must not outlive a deleted project."""
        for file in self.path.glob("own-*"):
            file.unlink(missing_ok=True)

    @staticmethod
    def _touch(file: Path) -> None:
        os.utime(file, ns=(time.time_ns(),) * 2)  # finer than the file system's own clock

    def _trim(self) -> None:
        room, files = self._capacity, {file: file.stat() for file in self.path.iterdir()}
        for file in sorted(files, key=lambda file: -files[file].st_mtime_ns):
            if (room := room - files[file].st_size) < 0:
                file.unlink()


class SharedCache(Cache):
    folder: ResultFolder | None = None

    def get(self, key: Hashable, compute: Callable[[], Value]) -> Value:
        match key:
            case ("curve", Request() as request, *others) if self.folder is not None:
                file, fit = self.folder.file_of(request, *others), cast(Callable[[], ModelCurve], compute)
                return cast(Value, super().get(key, partial(self.folder.get, file, fit)))
        return super().get(key, compute)

    def has_on_disk(self, request: Request) -> bool:
        return self.folder is not None and self.folder.file_of(request, current_budget()).exists()


# Entries are keyed by content, so a session finds only what it could have computed itself.
SHARED = SharedCache(current_budget().bytes(0.15))
