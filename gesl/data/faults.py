"""How reading fails."""

from collections.abc import Iterator
from contextlib import contextmanager

from gesl.data.dataset import Layout
from gesl.errors import InputError
from gesl.work import Cancelled


class TableError(InputError):
    """A refusal of a table, with as much of its `layout` as was found, so that a page can show the rows."""

    layout: Layout


@contextmanager
def faults_as(message: str) -> Iterator[None]:
    """Other projects' readers meet a damaged file with errors of every type."""
    try:
        yield
    except (InputError, Cancelled):
        raise
    except Exception as error:
        raise InputError(message) from error
