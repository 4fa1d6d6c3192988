"""`start.py`, and the make targets that go through it, on a copy of the project's top level."""

import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="the stand-ins for Python are shell scripts")


@pytest.fixture
def clone(tmp_path):
    for name in ("start.py", "pyproject.toml", "Makefile"):
        shutil.copy(ROOT / name, tmp_path)
    return tmp_path


def start(clone, *arguments):
    return subprocess.run([sys.executable, clone / "start.py", *arguments], capture_output=True, text=True)


def stand_in(clone, script):
    python = clone / ".venv/bin/python"
    python.parent.mkdir(parents=True)
    python.write_text(f"#!/bin/sh\n{script}\n")
    python.chmod(0o755)
    (clone / ".venv/pyvenv.cfg").touch()
    return python


def logging_python(clone, status=0):
    """Passes the check of its version, and notes what else it is asked to do."""
    stand_in(clone, f'[ "$1" = -c ] && exit 0; echo "$@" >> "{clone}/log"; exit {status}')
    return lambda: (clone / "log").read_text().splitlines()


@pytest.mark.slow
@pytest.mark.parametrize("fault", ["too old", "gone"])
def test_a_venv_that_cannot_serve_is_replaced(clone, fault):
    python = stand_in(clone, f'exec "{sys.executable}" -c "import sys; sys.version_info = (3, 9, 18); $2"')
    if fault == "gone":
        python.unlink()
        python.symlink_to(clone / "uninstalled")
    (clone / ".venv/has-app").touch()
    assert "Replacing" in start(clone, "--venv-only").stdout and not (clone / ".venv/has-app").exists()
    assert subprocess.check_output([python, "-c", "import sys; print(sys.version)"], text=True).strip() == sys.version


def test_a_sound_venv_is_kept(clone):
    venv.create(clone / ".venv", symlinks=True)
    (clone / ".venv/has-app").touch()
    assert start(clone, "--venv-only").returncode == 0 and (clone / ".venv/has-app").exists()


def test_too_old_a_python_is_told_what_to_do_and_harms_nothing(clone):
    project = clone / "pyproject.toml"
    project.write_text(project.read_text().replace('requires-python = ">=3.11"', 'requires-python = ">=3.99"'))
    venv.create(clone / ".venv", symlinks=True)
    refused = start(clone)
    assert refused.returncode == 1 and "needs Python 3.99" in refused.stderr and (clone / ".venv/bin/python").exists()


def test_it_installs_once_and_again_when_the_dependencies_change(clone):
    log = logging_python(clone)
    for _ in range(2):
        start(clone, "my words.csv", "--no-browser")
    assert [line.split()[1] for line in log()] == ["pip", "gesl.session.warming", "gesl", "gesl"]
    assert log()[-1] == "-m gesl app my words.csv --no-browser"
    os.utime(clone / ".venv/has-app", (0, 0))
    start(clone)
    assert log()[4].startswith("-m pip install")


def test_a_failed_install_is_tried_again(clone):
    log = logging_python(clone, status=3)
    assert [start(clone).returncode for _ in range(2)] == [3, 3]
    assert [line.split()[1] for line in log()] == ["pip", "pip"]


@pytest.mark.skipif(not shutil.which("make"), reason="make is not installed")
def test_make_fills_a_venv_once_and_again_when_it_is_new(clone):
    log = logging_python(clone)
    make = ["make", "-C", clone, f"PYTHON={sys.executable}", ".venv/has-dev"]
    for _ in range(2):
        subprocess.run(make, check=True)
    assert len(log()) == 1
    later = (clone / ".venv/has-dev").stat().st_mtime + 1
    os.utime(clone / ".venv/pyvenv.cfg", (later, later))
    subprocess.run(make, check=True)
    assert len(log()) == 2


@pytest.mark.skipif(not shutil.which("make"), reason="make is not installed")
def test_make_finds_the_newest_python_that_runs(clone):
    for name, status in (("python3.28", 0), ("python3.29", 1)):
        (clone / name).write_text(f"#!/bin/sh\nexit {status}\n")
        (clone / name).chmod(0o755)
    variables = {"PATH": f"{clone}{os.pathsep}{os.environ['PATH']}"}
    planned = subprocess.check_output(["make", "--dry-run", "test-newest"], cwd=clone, env=variables, text=True)
    assert planned.startswith("python3.28 -m venv")
