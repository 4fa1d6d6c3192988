"""A project as one file for a colleague: a ZIP of its manifest and its parts. It never holds the project's address."""

import io
import zipfile

from gesl import limits
from gesl.data.faults import faults_as
from gesl.errors import InputError
from gesl.session.packing import Packer
from gesl.session.project import Project
from gesl.session.unpacking import Unpacker

_MANIFEST = "project.json"
MAX_UNPACKED = 500_000_000


def exported(project: Project) -> bytes:
    with project.lock:
        manifest, parts = Packer().pack(project)
    with zipfile.ZipFile(content := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=3) as archive:
        archive.writestr(_MANIFEST, manifest)
        for name, write in parts.items():
            archive.writestr(f"parts/{name}", write())
    return content.getvalue()


def _member(archive: zipfile.ZipFile, name: str) -> bytes:
    member = archive.getinfo(name)
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) or member.flag_bits & 1:
        raise zipfile.BadZipFile
    with archive.open(member) as stream:
        # Asking for no more than the stated size bounds the memory, even if that size is a lie.
        return stream.read(member.file_size + 1)


def imported(content: bytes) -> Project:
    """A new project, with an address of its own."""
    limits.check_file_size(len(content))
    with (
        faults_as("It is no GESL project, or it is damaged or cut short. Export it again."),
        zipfile.ZipFile(io.BytesIO(content)) as archive,
    ):
        if _MANIFEST not in archive.namelist():
            raise InputError("It is no GESL project. Data is opened on the Data page.")
        if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED:
            raise InputError(f"Unpacked, it is over the limit of {MAX_UNPACKED // 10**6} MB.")
        manifest = _member(archive, _MANIFEST)
        return Unpacker(manifest, lambda name: _member(archive, f"parts/{name}"), foreign=True).project
