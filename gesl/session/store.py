"""Packed projects in one SQLite file. Each save is one transaction, so a killed server leaves the last one whole."""

import os
import secrets
import sqlite3
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import platformdirs

from gesl.errors import InputError
from gesl.session.packing import Packed

_SCHEMA = """
PRAGMA auto_vacuum = FULL; PRAGMA journal_mode = WAL; PRAGMA journal_size_limit = 8000000;
PRAGMA synchronous = NORMAL; PRAGMA secure_delete = ON; PRAGMA foreign_keys = ON;
CREATE TABLE IF NOT EXISTS projects (token TEXT PRIMARY KEY, title TEXT, runs INTEGER, used REAL, manifest TEXT);
CREATE TABLE IF NOT EXISTS parts (
    token TEXT REFERENCES projects ON DELETE CASCADE, name TEXT, content BLOB, PRIMARY KEY (token, name));
CREATE TABLE IF NOT EXISTS visits (key TEXT PRIMARY KEY, token TEXT REFERENCES projects ON DELETE CASCADE);
"""
_SIZE = "length(manifest) + (SELECT total(length(content)) FROM parts WHERE parts.token = projects.token)"


def data_folder() -> Path:
    return Path(os.environ.get("GESL_HOME") or platformdirs.user_data_dir("gesl", appauthor=False)).expanduser()


def bytes_text(size: float) -> str:
    return f"{size / 1e9:.3g} GB" if size >= 1e9 else f"{size / 1e6:.0f} MB" if size >= 1e7 else f"{size / 1e6:.1f} MB"


class Cap(NamedTuple):
    """On a server for many: the bytes for all projects and for each, and the days that an unused one is kept."""

    total: float = 2e9
    days: int = 30

    @property
    def each(self) -> float:
        return self.total / 8


class Listed(NamedTuple):
    token: str
    title: str
    runs: int
    used: float
    size: float


class Store:
    """The file is made by the first save. Any failure of it is an `InputError` that says what failed."""

    def __init__(self, path: Path, cap: Cap | None = None) -> None:
        self.path, self.cap = path, cap
        self._connection: sqlite3.Connection | None = None
        self._lock = threading.Lock()

    @contextmanager
    def _open(self) -> Iterator[sqlite3.Connection]:
        try:
            with self._lock:
                if self._connection is None:
                    self.path.parent.mkdir(0o700, parents=True, exist_ok=True)
                    self.path.touch(0o600)
                    connection = sqlite3.connect(self.path, check_same_thread=False)
                    connection.executescript(_SCHEMA)
                    self._connection = connection
                with self._connection:
                    yield self._connection
        except (sqlite3.Error, OSError) as error:
            raise InputError(f"{self.path.name}: {error.strerror if isinstance(error, OSError) else error}.") from None

    def _run(self, statement: str, *values: object) -> list[sqlite3.Row]:
        if not os.path.exists(self.path):  # noqa: PTH110, since Path.exists raises in a folder that is not ours
            return []
        with self._open() as database:
            return database.execute(statement, values).fetchall()

    def recent(self) -> list[Listed]:
        rows = self._run(f"SELECT token, title, runs, used, {_SIZE} FROM projects ORDER BY used DESC")
        return [Listed(*row) for row in rows]

    def manifest(self, token: str) -> str | None:
        return next((text for (text,) in self._run("SELECT manifest FROM projects WHERE token = ?", token)), None)

    def part(self, token: str, name: str) -> bytes:
        return bytes(self._run("SELECT content FROM parts WHERE token = ? AND name = ?", token, name)[0][0])

    def write(self, token: str, title: str, runs: int, packed: Packed, replacing: str | None) -> None:
        """`replacing` is the manifest that the caller last saw. Work that another server has saved since is kept."""
        stored = {name for (name,) in self._run("SELECT name FROM parts WHERE token = ?", token)}
        new = [(token, name, write()) for name, write in packed.parts.items() if name not in stored]
        with self._open() as database:
            database.execute("BEGIN IMMEDIATE")
            self._set_aside(database, token, replacing)
            database.execute(
                "INSERT INTO projects VALUES (?1, ?2, ?3, ?4, ?5) "
                "ON CONFLICT DO UPDATE SET title = ?2, runs = ?3, used = ?4, manifest = ?5",
                (token, title.encode(errors="replace").decode(), runs, time.time(), packed.manifest),
            )
            unused = [(token, name) for name in stored - packed.parts.keys()]
            database.executemany("DELETE FROM parts WHERE token = ? AND name = ?", unused)
            database.executemany("INSERT OR REPLACE INTO parts VALUES (?, ?, ?)", new)
            if self.cap is not None and (new or replacing is None):
                self._check_room(database, token, self.cap)

    @staticmethod
    def _set_aside(database: sqlite3.Connection, token: str, expected: str | None) -> None:
        copy = secrets.token_hex(16)
        if database.execute(
            "INSERT INTO projects SELECT ?, title || ' (from another server)', runs, used, manifest FROM projects "
            "WHERE token = ? AND manifest IS NOT ?",
            (copy, token, expected),
        ).rowcount:
            database.execute("INSERT INTO parts SELECT ?, name, content FROM parts WHERE token = ?", (copy, token))

    @staticmethod
    def _check_room(database: sqlite3.Connection, token: str, cap: Cap) -> None:
        """A full server refuses. If it made room instead, one visitor could wipe out the others."""
        sizes = dict(database.execute(f"SELECT token, {_SIZE} FROM projects"))
        if sizes[token] > cap.each:
            raise InputError(f"It is over this server's limit of {bytes_text(cap.each)} a project.")
        if sum(sizes.values()) > cap.total:
            raise InputError(f"This server's {bytes_text(cap.total)} for projects are used up.")

    def touch(self, token: str) -> None:
        self._run("UPDATE projects SET used = ? WHERE token = ?", time.time(), token)

    def visited(self, key: str) -> str | None:
        return next((token for (token,) in self._run("SELECT token FROM visits WHERE key = ?", key)), None)

    def note_visit(self, key: str, token: str) -> None:
        self._run("INSERT OR REPLACE INTO visits SELECT ?, token FROM projects WHERE token = ?", key, token)

    def expired(self) -> list[str]:
        oldest = time.time() - self.cap.days * 86_400 if self.cap else 0
        return [token for (token,) in self._run("SELECT token FROM projects WHERE used < ?", oldest)]

    def delete(self, token: str) -> None:
        self._run("DELETE FROM projects WHERE token = ?", token)
        self._run("PRAGMA wal_checkpoint(TRUNCATE)")  # or the log would still hold the data
