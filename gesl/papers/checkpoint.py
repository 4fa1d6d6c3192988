"""Finished fits, kept as JSON so that a stopped run resumes."""

import hashlib
import json
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

import gesl
from gesl.config import current_budget
from gesl.errors import InputError
from gesl.parallel import Task, run_fits
from gesl.paths import write_atomically

_FORMAT = "gesl-fits"


class Checkpoint:
    """Without a `path`, the fits are kept in memory only."""

    def __init__(self, path: Path | None = None) -> None:
        self.path = path
        self._fits = _read(path) if path is not None and path.exists() else {}
        self._inherited = set(self._fits)
        self.resumed: set[str] = set()

    def run(
        self, function: Callable[[Task], object], tasks: Sequence[Task], names: Sequence[str], stage: str
    ) -> Iterator[Any]:
        """Like `run_fits`, for results that JSON can hold. A task's name spells out all that its result rests on."""
        setting = f"{gesl.__version__} {current_budget()}"
        keys = [hashlib.sha256(f"{setting} {name}".encode()).hexdigest()[:32] for name in names]
        self.resumed |= self._inherited.intersection(keys)
        missing = {key: task for key, task in zip(keys, tasks, strict=True) if key not in self._fits}
        arriving = run_fits(function, list(missing.values()), stage)
        for key in keys:
            if key not in self._fits:
                self._fits[key] = json.loads(json.dumps(next(arriving)))  # so that a resumed run sees the same values
                if self.path is not None:
                    write_atomically(self.path, json.dumps({"format": _FORMAT, "fits": self._fits}).encode())
            yield self._fits[key]
        next(arriving, None)


def _read(path: Path) -> dict[str, Any]:
    try:
        document = json.loads(path.read_bytes())
    except (OSError, ValueError):
        document = None
    if not isinstance(document, dict) or document.get("format") != _FORMAT or type(document.get("fits")) is not dict:
        raise InputError(f"{path} is no record of finished fits, or is damaged. Move it away, or rename the report.")
    return document["fits"]
