"""Where the explorer's own files are, and how a file is written without risk to the one it replaces."""

import os
import shutil
import uuid
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from gesl.errors import InputError

_PACKAGE = Path(__file__).resolve().parent
# A wheel carries the app inside the package. In a checkout that copy would be stale, so the checkout comes first.
_IN_CHECKOUT = (_PACKAGE.parent / "app.py").is_file() and (_PACKAGE.parent / "assets" / "demo").is_dir()
APP_FOLDER = _PACKAGE.parent if _IN_CHECKOUT else _PACKAGE / "_app"
ASSETS = APP_FOLDER / "assets"


def page_file(name: str) -> Path:
    return APP_FOLDER / "pages" / f"{name}.py"


@contextmanager
def _writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"{path} cannot be written: {error.strerror}. Choose another place.") from None


@contextmanager
def _draft_beside(path: Path) -> Iterator[Path]:
    draft = path.resolve().with_name(f".{uuid.uuid4().hex}.part")
    draft.touch()
    try:
        yield draft
    finally:
        draft.unlink(missing_ok=True)


def _is_stream(path: Path) -> bool:
    """A pipe or a device, which must be written to, and not replaced."""
    return path.exists() and not path.is_file()


def check_writable(path: Path, sources: Iterable[str | Path] = ()) -> None:
    """Fail before the work, not after it."""
    with _writing(path):
        if any(Path(source).resolve() == path.resolve() for source in sources):
            raise InputError(f"{path} is also being read, and would be lost. Choose another name for the output.")
        if path.is_dir():
            raise InputError(f"{path} is a folder. Give a file's name.")
        if not path.resolve().parent.is_dir():
            raise InputError(f"{path}: the folder {path.parent} does not exist. Create it, or choose another.")
        if path.exists() and not os.access(path, os.W_OK):
            raise InputError(f"{path} is read-only. Allow writing to it, or choose another name.")
        if not _is_stream(path):
            # A folder's mode does not tell of quotas or of Windows' permissions, but a trial does.
            with _draft_beside(path):
                pass


def write_atomically(path: Path, content: bytes | Iterable[bytes]) -> None:
    """A file that is replaced keeps its mode."""

    def fill(file: Path) -> None:
        with file.open("wb") as stream:
            stream.writelines([content] if isinstance(content, bytes) else content)

    check_writable(path)
    with _writing(path):
        if _is_stream(path):
            fill(path)
            return
        with _draft_beside(path) as draft:
            with suppress(OSError):  # there is no such file yet, or its file system has no modes
                shutil.copymode(path, draft)
            fill(draft)
            draft.replace(path.resolve())
