"""Paths, folders, uploads and archives to a flat list of named contents. Nothing is unpacked to disk."""

import codecs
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
from pathlib import Path, PurePosixPath
from typing import Any

from bs4 import UnicodeDammit

from gesl import limits
from gesl.errors import InputError, located, quoted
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

    def text(self, encoding: str | None) -> tuple[str, str]:
        """The content as NFC text with plain line ends, and the encoding used."""
        if self.content in (b"", codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE):
            return "", "utf-8"  # Beautiful Soup would log a failure
        if encoding is None:
            decoded = UnicodeDammit(self.content, user_encodings=["utf-8", "cp1252"])
            text, encoding = decoded.unicode_markup or "", decoded.original_encoding or "utf-8"
        else:
            try:
                text = codecs.decode(self.content, encoding).removeprefix("\ufeff")
            except (LookupError, ValueError, TypeError):
                raise InputError(f"This is not text in {quoted(encoding)}. Name another encoding.") from None
        if "\0" in text:
            raise InputError(
                "This is not a kind of file that can be read: it holds zero bytes. "
                "Save it as CSV in UTF-8, or name its encoding, such as utf-16-le."
            )
        return unicodedata.normalize("NFC", text.replace("\r\n", "\n").replace("\r", "\n")), encoding


@contextmanager
def opened_zip(content: bytes) -> Iterator[zipfile.ZipFile]:
    """An archive whose unpacked size is within the limit. Python never reads more than the sizes that it states."""
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            limits.check_unpacked_size(sum(member.file_size for member in archive.infolist()))
            limits.check_item_count(len(archive.infolist()))
            if any(member.flag_bits & 1 for member in archive.infolist()):
                raise InputError("The archive is locked with a password. Save it without one.")
            yield archive
    except InputError:
        raise
    except ARCHIVE_FAULTS as error:
        raise InputError(f"The archive is damaged or cut short ({error}). Save or download it again.") from None


class _Collector:
    def __init__(self) -> None:
        self.sources: list[Source] = []
        self.size = 0

    def add_path(self, path: Path) -> None:
        if path.is_dir():
            inside = sorted(file for file in path.rglob("*") if file.is_file())
            for file in inside:
                if not _LITTER.search(file.relative_to(path).as_posix()):
                    self.add_path(file)
            return
        with located(str(path)):
            try:
                limits.check_file_size(path.stat().st_size)
                with path.open("rb") as stream:
                    content = stream.read(path.stat().st_size or limits.FILE_BYTES + 1)  # a pipe has no size
            except OSError as error:
                raise InputError(f"{error.strerror}. Check the path.") from None
        self.add(str(path), content)

    def add(self, name: str, content: bytes, in_archive: bool = False) -> None:
        report("Opening files")
        with located(name):
            if not in_archive:
                limits.check_file_size(len(content))
            if content.startswith(b"\x1f\x8b"):
                content = self._gunzipped(content)
            source = Source(unicodedata.normalize("NFC", name), content)
            if not content.startswith(b"PK\x03\x04") or zip_format(source) != "zip":
                self.size += len(content)
                limits.check_unpacked_size(self.size)
                self.sources.append(source)
                return
            if in_archive:
                raise InputError("This is an archive inside an archive. Unpack the outer one first.")
            with opened_zip(content) as archive:
                limits.check_unpacked_size(self.size + sum(member.file_size for member in archive.infolist()))
                members = {_member_name(member): member for member in archive.infolist() if not member.is_dir()}
                contents = {
                    inner: archive.read(members[inner]) for inner in sorted(members) if not _LITTER.search(inner)
                }
        for inner, member_content in contents.items():
            self.add(f"{name}/{inner}", member_content, in_archive=True)

    def _gunzipped(self, content: bytes) -> bytes:
        try:
            # Measure first and keep nothing, so that a bomb is refused before it takes the memory.
            size, stream = self.size, gzip.GzipFile(fileobj=io.BytesIO(content))
            while block := stream.read(1 << 22):
                limits.check_unpacked_size(size := size + len(block))
            return gzip.decompress(content)
        except (OSError, EOFError, zlib.error):
            raise InputError("The gzip data is damaged or cut short. Save or download it again.") from None


def _member_name(member: zipfile.ZipInfo) -> str:
    # macOS writes UTF-8 names without saying so, and Python then reads them as cp437.
    name = member.filename
    if not member.flag_bits & 0x800 and not name.isascii():
        name = UnicodeDammit(name.encode("cp437", "replace"), user_encodings=["utf-8", "cp437"]).unicode_markup or name
    return name.replace("\\", "/")


def zip_format(source: Source) -> str:
    """ "xlsx", "npz" or "zip": all three are ZIP archives."""
    with opened_zip(source.content) as archive:
        names = archive.namelist()
    if "xl/workbook.xml" in names:
        return "xlsx"
    if "mimetype" in names or "[Content_Types].xml" in names:
        raise InputError("This kind of office document cannot be read. Save it as .xlsx or CSV.")
    return "npz" if names and all(name.endswith(".npy") for name in names) else "zip"


def collect(given: Any) -> list[Source]:
    """`given` is a path, an open file, a `Source`, or a list of these."""
    collector = _Collector()
    several = isinstance(given, Iterable) and not isinstance(given, str | bytes) and not hasattr(given, "read")
    files = list(given) if several else [given]
    # An uploaded folder comes as its files, litter and all. A path is never litter, for the user chose it.
    wanted = [one for one in files if isinstance(one, os.PathLike) or not _LITTER.search(str(getattr(one, "name", "")))]
    for one in wanted or files:
        if isinstance(one, str | os.PathLike):
            collector.add_path(Path(one))
        elif isinstance(one, Source):
            collector.add(one.name, one.content)
        elif hasattr(one, "read"):
            # An upload is read again whenever an option changes, so its position means nothing.
            content = one.getvalue() if hasattr(one, "getvalue") else one.read(limits.FILE_BYTES + 1)
            collector.add(str(getattr(one, "name", "data")), content.encode() if isinstance(content, str) else content)
        else:
            raise InputError(f"Cannot read from a {type(one).__name__}. Give a path or an open file.")
    return collector.sources
