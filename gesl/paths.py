"""Where the explorer's own files are, and how a file is written without risk to the one it replaces."""

import uuid
from collections.abc import Iterable
from pathlib import Path

from gesl.errors import InputError

_PACKAGE = Path(__file__).resolve().parent
# A wheel carries the app inside the package. In a checkout that copy would be stale, so the checkout comes first.
_IN_CHECKOUT = (_PACKAGE.parent / "app.py").is_file() and (_PACKAGE.parent / "assets" / "demo").is_dir()
APP_FOLDER = _PACKAGE.parent if _IN_CHECKOUT else _PACKAGE / "_app"
ASSETS = APP_FOLDER / "assets"


def page_file(name: str) -> Path:
    return APP_FOLDER / "pages" / f"{name}.py"


def check_writable(path: Path, sources: Iterable[str | Path] = ()) -> None:
    """Fail before the work, not after it."""
    if any(Path(source).resolve() == path.resolve() for source in sources):
        raise InputError(f"{path} is also being read, and would be lost. Choose another name for the output.")
    if path.is_dir():
        raise InputError(f"{path} is a folder. Give a file's name.")
    if not path.resolve().parent.is_dir():
        raise InputError(f"{path}: the folder {path.parent} does not exist. Create it, or choose another.")


def write_atomically(path: Path, content: bytes) -> None:
    check_writable(path)
    target = path.resolve()
    draft = target.with_name(f".{uuid.uuid4().hex}.part")
    try:
        if target.exists() and not target.is_file():  # a pipe or a device must not be replaced
            target.write_bytes(content)
            return
        draft.write_bytes(content)
        draft.replace(target)
    except OSError as error:
        raise InputError(f"{path} cannot be written: {error.strerror}. Choose another place.") from None
    finally:
        draft.unlink(missing_ok=True)
