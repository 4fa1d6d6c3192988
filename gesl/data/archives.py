"""Compressed files and archives, each measured before it is unpacked. Nothing is unpacked to disk."""

import bz2
import gzip
import io
import lzma
import re
import shutil
import struct
import tarfile
import zipfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import NamedTuple

from gesl import limits
from gesl.data.faults import faults_as
from gesl.errors import InputError, quoted
from gesl.work import report

ARCHIVE_ENDING = re.compile(r"(?i)\.(zip|t[gbx]z2?|tar(\.(gz|bz2|xz))?)$")

_COMPRESSIONS: dict[str, tuple[bytes, Callable[[io.BytesIO], io.BufferedIOBase]]] = {
    "gzip": (rb"\x1f\x8b", gzip.open),
    "bz2": (rb"BZh[1-9](1AY&SY|\x17rE8P)", bz2.open),
    "xz": (rb"\xfd7zXZ\0", lzma.open),
}
_DAMAGED = "The {} is damaged or cut short. Save or download it again."
_USUAL_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
_UTF8_FLAG, _UNICODE_PATH = 0x800, 0x7075


class Member(NamedTuple):
    name: str
    name_is_guessed: bool
    content: bytes


def decompressed(content: bytes, used: int) -> bytes:
    """`used` bytes of the limit are taken already."""
    for name, (signature, opened) in _COMPRESSIONS.items():
        if re.match(signature, content):
            with faults_as(_DAMAGED.format(f"{name} data")):
                # Measure first and keep nothing, so that a bomb is refused before it takes the memory.
                stream, size = opened(io.BytesIO(content)), 0
                while block := stream.read(1 << 22):
                    report("Opening files")
                    size += len(block)
                    limits.check_unpacked_size(used + size)
                return opened(io.BytesIO(content)).read(size)
    return content


@contextmanager
def _opened_zip(content: bytes, used: int = 0) -> Iterator[zipfile.ZipFile]:
    with faults_as(_DAMAGED.format("archive")), zipfile.ZipFile(io.BytesIO(content)) as archive:
        limits.check_unpacked_size(used + sum(member.file_size for member in archive.infolist()))
        limits.check_item_count(len(archive.infolist()))
        if any(member.flag_bits & 1 for member in archive.infolist()):
            raise InputError("The archive is locked with a password. Save it without one.")
        yield archive


def archive_format(content: bytes) -> str | None:
    """One of tar, zip, xlsx and npz. The last two are ZIP archives too."""
    if content[257:263] in (b"ustar\0", b"ustar ") and b"\0" in content[:257]:
        return "tar"
    if not content.startswith(b"PK\x03\x04"):
        return None
    with _opened_zip(content) as archive:
        names = archive.namelist()
    if "xl/workbook.xml" in names:
        return "xlsx"
    if "mimetype" in names or "[Content_Types].xml" in names:
        raise InputError("This kind of office document cannot be read. Save it as .xlsx or CSV.")
    return "npz" if names and all(name.endswith(".npy") for name in names) else "zip"


def _decoded_names(names: Sequence[str | bytes], encoding: str | None) -> list[tuple[str, bool]]:
    """Each name, and whether its encoding is a guess. All share one, for a lone name may pass for UTF-8 by chance."""
    # macOS writes UTF-8 without saying so. ZIP's own code page gives each byte a letter, so names stay apart.
    for known in filter(None, ("utf-8", encoding)):
        with suppress(ValueError, LookupError):
            return [(name if isinstance(name, str) else name.decode(known), False) for name in names]
    return [(name, False) if isinstance(name, str) else (name.decode("cp437"), not name.isascii()) for name in names]


def _zip_name(member: zipfile.ZipInfo) -> str | bytes:
    if member.flag_bits & _UTF8_FLAG:
        return member.orig_filename
    extra = member.extra
    while len(extra) >= 4:
        field, size = struct.unpack_from("<HH", extra)
        if field == _UNICODE_PATH and size > 5:  # a version, a checksum, and the name in UTF-8
            return extra[9 : 4 + size].decode()
        extra = extra[4 + size :]
    return member.orig_filename.encode("cp437")


def zip_members(content: bytes, used: int, encoding: str | None) -> Iterator[Member]:
    with _opened_zip(content, used) as archive:
        members = [member for member in archive.infolist() if not member.is_dir()]
        for member, name in zip(members, _decoded_names([*map(_zip_name, members)], encoding), strict=True):
            report("Opening files")
            # In blocks, for the stated size may be too small. Of the rarer methods, Python unpacks all that it reads.
            block = 1 << 16 if member.compress_type in _USUAL_METHODS else 64
            with archive.open(member) as stream, io.BytesIO() as unpacked:
                stream.MIN_READ_SIZE = block  # type: ignore[attr-defined]
                shutil.copyfileobj(stream, unpacked, block)
                yield Member(*name, unpacked.getvalue())


def tar_members(content: bytes, used: int, encoding: str | None) -> Iterator[Member]:
    with (
        faults_as(_DAMAGED.format("archive")),
        tarfile.open(None, "r:", io.BytesIO(content), encoding="utf-8") as archive,
    ):
        names, streams = [], []
        for member in archive:
            try:
                stream = archive.extractfile(member)
            except KeyError:
                raise InputError(
                    f"{quoted(member.name)} links to no file in the archive. Pack the file itself."
                ) from None
            if stream is not None:  # a link or a sparse file is larger than its place in the archive
                limits.check_unpacked_size(used := used + stream.seek(0, io.SEEK_END))
                names.append(member.name.encode("utf-8", "surrogateescape"))
                streams.append(stream)
                limits.check_item_count(len(streams))
        for name, stream in zip(_decoded_names(names, encoding), streams, strict=True):
            report("Opening files")
            stream.seek(0)
            yield Member(*name, stream.read())


UNPACKERS = {"zip": zip_members, "tar": tar_members}
