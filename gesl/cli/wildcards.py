"""Wildcards in file names, which Windows' shells leave to the program."""

import glob
import os


def _matches(name: str) -> list[str]:
    path = os.path.expanduser(name)  # noqa: PTH111 (pathlib raises for an unknown user, and rewrites the name)
    if not {*name} & {*"*?"}:
        return [path]
    # Brackets are common in names, and are no wildcard on Windows.
    found = glob.glob(path.replace("[", "[[]"), recursive=True)  # noqa: PTH207 (the pattern may be absolute)
    return [name] if name in found or not found else sorted(found)


def expand_wildcards(names: list[str] | None) -> list[str] | None:
    """Sorted, so that a seed splits alike on every system. A pattern that fits nothing is left for the reader."""
    return names and [found for name in names for found in _matches(name)]
