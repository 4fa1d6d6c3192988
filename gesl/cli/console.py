"""Results go to standard output; progress and notices go to standard error."""

import json
import sys
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from gesl.work import watch

if TYPE_CHECKING:
    from rich.console import Console


def tell(messages: Iterable[str], prefix: str = "Note: ") -> None:
    for message in messages:
        print(prefix + message, file=sys.stderr)


@contextmanager
def progress(is_shown: bool = True) -> Iterator[None]:
    """A bar on a terminal, and silence elsewhere."""
    if not (is_shown and sys.stderr.isatty()):
        yield
        return
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

    columns = BarColumn(), TimeElapsedColumn(), TextColumn("{task.description}", markup=False)
    with Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task("Starting", total=1)
        with watch(lambda stage, done: bar.update(task, description=stage, completed=done)):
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
