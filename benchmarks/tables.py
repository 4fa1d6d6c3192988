"""What the benchmarks share: Markdown tables, and the folder of data that is not part of the project."""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path


def print_table(columns: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Each row is printed as it arrives, so `rows` may be a slow generator."""
    print(f"| {' | '.join(columns)} |\n{'|---' * len(columns)}|", flush=True)
    for row in rows:
        print(f"| {' | '.join(map(str, row))} |", flush=True)
    print()


def public_file(name: str) -> Path:
    """A file of the public data sets, which are in `public/` under the folder that GESL_DATA names."""
    path = Path(os.environ.get("GESL_DATA", ""), "public", name)
    if not path.exists():
        raise SystemExit(f"This benchmark needs public/{name}. Set GESL_DATA to the folder that holds public/.")
    return path
