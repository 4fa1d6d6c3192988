import os
import stat
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

import pytest

from gesl.errors import InputError
from gesl.paths import check_writable, write_atomically

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="these modes are POSIX's")
NOBODY = 65_534


@contextmanager
def bound_by_modes():
    """Root may write anywhere."""
    if os.getuid():
        yield
        return
    os.setresuid(NOBODY, NOBODY, 0)
    try:
        yield
    finally:
        os.setresuid(0, 0, 0)


@pytest.fixture
def folder():
    with bound_by_modes(), tempfile.TemporaryDirectory() as name:
        yield Path(name)


@pytest.mark.parametrize("mode", [0o600, 0o664, 0o755])
def test_saving_over_a_file_keeps_its_mode_also_through_a_link(tmp_path, mode):
    (file := tmp_path / "model.json").touch()
    file.chmod(mode)
    (link := tmp_path / "latest.json").symlink_to(file)
    for path in (file, link):
        write_atomically(path, path.name.encode())
        assert (file.read_text(), stat.S_IMODE(file.stat().st_mode)) == (path.name, mode)
    assert link.is_symlink() and {*tmp_path.iterdir()} == {file, link}


def test_a_new_file_has_the_usual_mode_and_the_check_leaves_nothing(tmp_path):
    check_writable(tmp_path / "new")
    assert not [*tmp_path.iterdir()]
    write_atomically(tmp_path / "new", b"")
    (tmp_path / "plain").touch()
    assert (tmp_path / "new").stat().st_mode == (tmp_path / "plain").stat().st_mode


def test_a_read_only_file_is_refused_and_kept(folder):
    (file := folder / "model.json").write_text("old")
    file.chmod(0o444)
    for attempt in (check_writable, lambda path: write_atomically(path, b"new")):
        with pytest.raises(InputError, match=r"model\.json is read-only"):
            attempt(file)
    assert file.read_text() == "old"


@pytest.mark.parametrize("mode", [0o555, 0o000])
def test_a_closed_folder_is_refused(folder, mode):
    folder.chmod(mode)
    with pytest.raises(InputError, match=r"model\.json cannot be written: Permission denied"):
        check_writable(folder / "model.json")


def test_a_name_that_is_too_long_is_refused(tmp_path):
    with pytest.raises(InputError, match="too long"):
        check_writable(tmp_path / ("x" * 300))


def test_a_pipe_in_a_read_only_folder_is_written_to(folder):
    os.mkfifo(pipe := folder / "pipe")
    folder.chmod(0o555)
    with os.fdopen(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        write_atomically(pipe, b"sent")
        assert reader.read() == b"sent"
