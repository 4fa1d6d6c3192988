"""Results go to standard output; progress and notices go to standard error."""

import json
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from gesl.work import watch


def tell(messages: Iterable[str], prefix: str = "Note: ") -> None:
    for message in messages:
        print(prefix + message, file=sys.stderr)


@contextmanager
def progress() -> Iterator[None]:
    """A bar on a terminal, and silence elsewhere."""
    if not sys.stderr.isatty():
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


def emit_table(columns: Sequence[str], rows: Iterable[Sequence[Any]], output: Path | None, as_json: bool) -> None:
    from gesl.data.write import json_line, write_table
    from gesl.edit.items import text_of

    table = list(rows) if output is not None else rows
    if output is not None:
        write_table(output, columns, table)
        tell([f"Wrote {output}."], "")
    for row in table if as_json or output is None else ():
        if as_json:
            print(json_line(columns, row))
        else:
            cells = (f"{cell:.4f}" if isinstance(cell, float) else text_of(cell) for cell in row)
            print("\t".join(cell if cell.isprintable() else json.dumps(cell, ensure_ascii=False) for cell in cells))
