"""Results go to standard output; progress and notices go to standard error."""

import json
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from gesl.countdown import Countdown, Estimate, counting_down, rough_time
from gesl.work import watch

if TYPE_CHECKING:
    from rich.console import Console

LINE_SECONDS = 10.0

_foretold: set[str] = set()


def tell(messages: Iterable[str], prefix: str = "Note: ") -> None:
    """What an estimate has just said is not said again."""
    for message in messages:
        if message in _foretold:
            _foretold.remove(message)
        else:
            print(prefix + message, file=sys.stderr)


def _tell_estimate(estimate: Estimate) -> None:
    tell([f"This will take about {rough_time(estimate.seconds)}."], "")
    tell(estimate.notices)
    _foretold.update(estimate.notices)


@contextmanager
def _every(seconds: float, action: Callable[[], None]) -> Iterator[None]:
    def repeat() -> None:
        while not ended.wait(seconds):
            action()

    ended, thread = threading.Event(), threading.Thread(target=repeat, daemon=True)
    thread.start()
    try:
        yield
    finally:
        ended.set()
        thread.join()


@contextmanager
def _bar(countdown: Countdown) -> Iterator[None]:
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

    columns = BarColumn(), TimeElapsedColumn(), TextColumn("{task.description}", markup=False)
    with Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task("Starting", total=1)
        with _every(0.1, lambda: bar.update(task, description=countdown.status, completed=countdown.share_done)):
            yield


@contextmanager
def progress(has_bar: bool = True) -> Iterator[None]:
    """A bar on a terminal. Elsewhere, work that lasts gets a plain line now and then."""
    countdown = Countdown(_tell_estimate)
    _foretold.clear()
    lines = _every(LINE_SECONDS, lambda: tell([f"{countdown.status}."], ""))
    with (
        _bar(countdown) if has_bar and sys.stderr.isatty() else lines,
        watch(countdown.advance),
        counting_down(countdown),
    ):
        yield


def print_json(result: object) -> None:
    print(json.dumps(result, ensure_ascii=False, default=lambda value: value.item()))


def _printed(columns: Sequence[str], rows: Iterable[Sequence[Any]], as_json: bool) -> Iterator[Sequence[Any]]:
    """Prints each row as it passes."""
    from gesl.data.write import json_line
    from gesl.edit.items import text_of

    def text(cell: Any) -> str:
        if isinstance(cell, float):
            return f"{cell:.4f}"
        written = "" if cell is None else text_of(cell) if not isinstance(cell, list) else " ".join(map(str, cell))
        return written if written.isprintable() else json.dumps(written, ensure_ascii=False)

    for row in rows:
        print(json_line(columns, row) if as_json else "\t".join(map(text, row)))
        yield row


def emit_table(columns: Sequence[str], rows: Iterable[Sequence[Any]], output: Path | None, as_json: bool) -> None:
    """No row is kept once it is written."""
    from gesl.data.write import write_table

    rows = _printed(columns, rows, as_json) if as_json or output is None else rows
    if output is None:
        deque(rows, maxlen=0)
    else:
        write_table(output, columns, rows)
        tell([f"Wrote {output}."], "")


def plain_console() -> "Console":
    from rich.console import Console

    console = Console(markup=False, highlight=False, emoji=False)
    console.width = min(console.width, 120) if console.is_terminal else 120
    return console


def print_grid(columns: Sequence[str], rows: Iterable[Iterable[object]]) -> None:
    from rich import box
    from rich.table import Table
    from rich.text import Text

    grid = Table(box=box.SIMPLE_HEAD, show_edge=False, show_header=any(columns))
    for name in columns:
        grid.add_column(name, overflow="fold")
    for row in rows:
        grid.add_row(*(Text("".join(one if one.isprintable() else " " for one in str(cell))) for cell in row))
    plain_console().print("", grid)
