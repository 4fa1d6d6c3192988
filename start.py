"""Install the explorer into .venv and open it, with nothing but Python: `py start.py` on Windows.

Arguments go to `gesl app`. With `--venv-only`, it stops once .venv has a Python that is new enough.
It keeps to the syntax of older Pythons, so that it can tell their users what to do.
"""

from __future__ import annotations

import re
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
PROJECT, VENV = ROOT / "pyproject.toml", ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")
(OLDEST,) = re.findall(r'requires-python = ">=3\.(\d+)"', PROJECT.read_text(encoding="utf-8"))


def is_usable(python: str | Path) -> bool:
    """A .venv also fails this when the Python that it was made from is gone."""
    check = f"import sys, ensurepip; sys.exit(sys.version_info < (3, {OLDEST}))"
    try:
        return subprocess.call([python, "-c", check], stderr=subprocess.DEVNULL) == 0
    except OSError:
        return False


def make_venv() -> None:
    if is_usable(PYTHON):
        return
    if not is_usable(sys.executable):
        sys.exit(
            f"GESL Explorer needs Python 3.{OLDEST} or later with its venv module; this is {sys.version.split()[0]}. "
            f"Install one and name it, as in `make app PYTHON=python3.{OLDEST}` or `py -3.{OLDEST} start.py`."
        )
    if VENV.exists():
        print(f"Replacing {VENV}, whose Python is too old or gone", flush=True)
    subprocess.check_call([sys.executable, "-m", "venv", "--clear", VENV])


def install() -> None:
    stamp = VENV / "has-app"
    if stamp.exists() and stamp.stat().st_mtime >= PROJECT.stat().st_mtime:
        return
    print("Installing into .venv (once)", flush=True)
    subprocess.check_call([PYTHON, "-m", "pip", "install", "--quiet", "--editable", ROOT])
    print("Compiling for this machine (once)", flush=True)
    subprocess.check_call([PYTHON, "-m", "gesl.session.warming"])
    stamp.touch()


def main(arguments: list[str]) -> int:
    try:
        make_venv()
        if arguments == ["--venv-only"]:
            return 0
        install()
        return subprocess.call([PYTHON, "-m", "gesl", "app", *arguments])
    except subprocess.CalledProcessError as error:  # it has said why
        return error.returncode
    except KeyboardInterrupt:
        return 130


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
