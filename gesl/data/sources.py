"""Paths, folders, uploads and archives to a flat list of named contents. Nothing is unpacked to disk."""

import gzip
import io
import os
import re
import unicodedata
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import chain
from pathlib import Path, PurePosixPath
from typing import Protocol, runtime_checkable

from gesl import limits
from gesl.errors import InputError, listed, located
from gesl.work import report

ARCHIVE_FAULTS = (zipfile.BadZipFile, zlib.error, NotImplementedError, EOFError, OSError, ValueError)

_LITTER = re.compile(r"(^|/)(\.[^./][^/]*|__MACOSX|Thumbs\.db|desktop\.ini|~\$[^/]*|Icon\r)(/|$)", re.IGNORECASE)


@dataclass(frozen=True)
class Source:
    name: str
    content: bytes

    @property
    def path(self) -> PurePosixPath:
        return PurePosixPath(re.sub(r"(?i)\.gz$", "", self.name.replace("\\", "/")))

    @property
    def suffix(self) -> str:
        return self.path.suffix.lower()


@runtime_checkable
class Readable(Protocol):
    def read(self, size: int, /) -> str | bytes: ...


@contextmanager
def opened_zip(content: bytes, used: int = 0) -> Iterator[zipfile.ZipFile]:
    """An archive whose unpacked size is within the limit. Python never reads more than the sizes that it states."""
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            limits.check_unpacked_size(used + sum(member.file_size for member in archive.infolist()))
            limits.check_item_count(len(archive.infolist()))
            if any(member.flag_bits & 1 for member in archive.infolist()):
                raise InputError("The archive is locked with a password. Save it without one.")
            yield archive
    except InputError:
        raise
    except ARCHIVE_FAULTS as error:
        raise InputError(f"The archive is damaged or cut short ({error}). Save or download it again.") from None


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


def _contents(given: object) -> Iterable[Source]:
    if isinstance(given, str | os.PathLike):
        return _path_contents(Path(given))
    if isinstance(given, Source):
        return [given]
    if not isinstance(given, Readable):
        raise InputError(f"Cannot read from a {type(given).__name__}. Give a path or an open file.")
    # An upload is read again whenever an option changes, so its position means nothing.
    content = given.getvalue() if isinstance(given, io.BytesIO | io.StringIO) else given.read(limits.FILE_BYTES + 1)
    return [Source(name_of(given), content.encode() if isinstance(content, str) else content)]


def _gunzipped(content: bytes, used: int) -> bytes:
    try:
        # Measure first and keep nothing, so that a bomb is refused before it takes the memory.
        stream = gzip.GzipFile(fileobj=io.BytesIO(content))
        while block := stream.read(1 << 22):
            limits.check_unpacked_size(used := used + len(block))
        return gzip.decompress(content)
    except (OSError, EOFError, zlib.error):
        raise InputError("The gzip data is damaged or cut short. Save or download it again.") from None


def _unpacked(source: Source, used: int, in_archive: bool = False) -> Iterator[Source]:
    """`used` bytes of the limit are taken already."""
    report("Opening files")
    with located(source.name):
        content = _gunzipped(source.content, used) if source.content.startswith(b"\x1f\x8b") else source.content
        if zip_format(content) != "zip":
            limits.check_unpacked_size(used + len(content))
            yield Source(unicodedata.normalize("NFC", source.name), content)
            return
        if in_archive:
            raise InputError("This is an archive inside an archive. Unpack the outer one first.")
        with opened_zip(content, used) as archive:
            members = {_member_name(member): member for member in archive.infolist() if not member.is_dir()}
            contents = {name: archive.read(members[name]) for name in sorted(members) if not _LITTER.search(name)}
    for name, content in contents.items():
        for member in _unpacked(Source(f"{source.name}/{name}", content), used, in_archive=True):
            used += len(member.content)
            yield member


def _member_name(member: zipfile.ZipInfo) -> str:
    # macOS writes UTF-8 names without saying so, and Python then reads them as cp437.
    name = member.filename
    if not member.flag_bits & 0x800 and not name.isascii():
        from bs4 import UnicodeDammit  # slow to load

        name = UnicodeDammit(name.encode("cp437", "replace"), user_encodings=["utf-8", "cp437"]).unicode_markup or name
    return name.replace("\\", "/")


def zip_format(content: bytes) -> str | None:
    """One of xlsx, npz and zip, which all are ZIP archives."""
    if not content.startswith(b"PK\x03\x04"):
        return None
    with opened_zip(content) as archive:
        names = archive.namelist()
    if "xl/workbook.xml" in names:
        return "xlsx"
    if "mimetype" in names or "[Content_Types].xml" in names:
        raise InputError("This kind of office document cannot be read. Save it as .xlsx or CSV.")
    return "npz" if names and all(name.endswith(".npy") for name in names) else "zip"


def name_of(given: object) -> str:
    if isinstance(given, list | tuple):
        return listed(map(name_of, given), 2)
    return os.fspath(given) if isinstance(given, str | os.PathLike) else str(getattr(given, "name", "data"))


def collect(given: object) -> list[Source]:
    """`given` is a path, an open file, a `Source`, or a list of these."""
    files = list(given) if isinstance(given, Iterable) and not isinstance(given, str | bytes | Readable) else [given]
    # An uploaded folder comes as its files, litter and all. A path is never litter, for the user chose it.
    wanted = [one for one in files if isinstance(one, str | os.PathLike) or not _LITTER.search(name_of(one))]
    sources, used = [], 0
    for packed in chain.from_iterable(map(_contents, wanted or files)):
        with located(packed.name):
            limits.check_file_size(len(packed.content))
        for source in _unpacked(packed, used):
            sources.append(source)
            used += len(source.content)
    return sources
