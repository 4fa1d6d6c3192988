"""Paths, folders, uploads and archives to a flat list of named contents."""

import io
import os
import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import chain
from pathlib import Path, PurePosixPath
from typing import Any, Protocol, runtime_checkable

from gesl import limits
from gesl.data.archives import UNPACKERS, archive_format, decompressed
from gesl.errors import InputError, listed, located
from gesl.work import report

_LITTER = re.compile(r"(^|/)(\.[^./][^/]*|__MACOSX|Thumbs\.db|desktop\.ini|~\$[^/]*|Icon\r)(/|$)", re.IGNORECASE)


@dataclass(frozen=True)
class Source:
    name: str
    content: bytes
    # An old archive does not say in which encoding its names are.
    name_is_guessed: bool = False
    # A DataFrame, in place of any content.
    frame: Any = field(default=None, compare=False)

    @property
    def path(self) -> PurePosixPath:
        return PurePosixPath(re.sub(r"(?i)\.(gz|bz2|xz)$", "", self.name.replace("\\", "/")))

    @property
    def suffix(self) -> str:
        return self.path.suffix.lower()


@runtime_checkable
class Readable(Protocol):
    def read(self, size: int, /) -> str | bytes: ...


def _path_contents(path: Path) -> Iterator[Source]:
    inside = sorted(file for file in path.rglob("*") if file.is_file()) if path.is_dir() else [path]
    for file in inside:
        if not _LITTER.search(file.relative_to(path).as_posix()):
            with located(str(file)):
                try:
                    limits.check_file_size(size := file.stat().st_size)
                    with file.open("rb") as stream:
                        content = stream.read(size or limits.FILE_BYTES + 1)  # a pipe has no size
                except OSError as error:
                    raise InputError(f"{error.strerror}. Check the path.") from None
            yield Source(str(file), content)


def is_frame(given: object) -> bool:
    """A DataFrame or a Series, told without loading pandas."""
    return type(given).__module__.startswith("pandas") and hasattr(type(given), "iloc")


def _contents(given: object) -> Iterable[Source]:
    if isinstance(given, str | os.PathLike):
        return _path_contents(Path(given))
    if isinstance(given, Source):
        return [given]
    if is_frame(given):
        return [Source("data", b"", frame=given)]
    if not isinstance(given, Readable):
        raise InputError(f"Cannot read from a {type(given).__name__}. Give a path, an open file or a DataFrame.")
    # An upload is read again whenever an option changes, so its position means nothing.
    content = given.getvalue() if isinstance(given, io.BytesIO | io.StringIO) else given.read(limits.FILE_BYTES + 1)
    return [Source(name_of(given), content.encode() if isinstance(content, str) else content)]


def _unpacked(source: Source, used: int, encoding: str | None, in_archive: bool = False) -> Iterator[Source]:
    """`used` bytes of the limit are taken already."""
    report("Opening files")
    with located(source.name):
        content = decompressed(source.content, used)
        if (unpack := UNPACKERS.get(archive_format(content) or "")) is None:
            limits.check_unpacked_size(used + len(content))
            yield replace(source, name=unicodedata.normalize("NFC", source.name), content=content)
            return
        if in_archive:
            raise InputError("This is an archive inside an archive. Unpack the outer one first.")
        members = sorted(
            (name.replace("\\", "/"), guessed, inner) for name, guessed, inner in unpack(content, used, encoding)
        )
    for name, guessed, inner in members:
        if not _LITTER.search(name):
            for member in _unpacked(Source(f"{source.name}/{name}", inner, guessed), used, encoding, in_archive=True):
                used += len(member.content)
                yield member


def name_of(given: object) -> str:
    if isinstance(given, list | tuple):
        return listed(map(name_of, given), 2)
    if is_frame(given):
        return "data"
    return os.fspath(given) if isinstance(given, str | os.PathLike) else str(getattr(given, "name", "data"))


def collect(given: object, encoding: str | None = None) -> list[Source]:
    """`given` is a path, an open file, a `Source`, or a list of these. `encoding` is for names in archives."""
    is_one = is_frame(given) or isinstance(given, str | bytes | Readable)
    files = list(given) if isinstance(given, Iterable) and not is_one else [given]
    # An uploaded folder comes as its files, litter and all. A path is never litter, for the user chose it.
    wanted = [one for one in files if isinstance(one, str | os.PathLike) or not _LITTER.search(name_of(one))]
    sources, used = [], 0
    for packed in chain.from_iterable(map(_contents, wanted or files)):
        with located(packed.name):
            limits.check_file_size(len(packed.content))
        for source in _unpacked(packed, used, encoding):
            sources.append(source)
            used += len(source.content)
    return sources
