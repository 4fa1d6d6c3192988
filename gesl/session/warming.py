"""Gets ready for the first screen: imports while the server and the browser start, and kernels on another core.

`python -m gesl.session.warming` compiles the usual kernels and ends.
"""

import atexit
import gc
import subprocess
import sys
import threading
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib import import_module
from pathlib import Path

SERVER_ENDED = threading.Event()
_importing = threading.Lock()
# A kernel's thread needs the GIL between calls. By default it would wait 5 ms each time that a page is being drawn.
_SWITCH_SECONDS = 0.0005


def compile_kernels() -> None:
    """By solving tiny problems. A server that is waiting compiles what it needs next, so the slow ones go first."""
    import numpy as np

    from gesl.edit.alphabet import encode
    from gesl.edit.compare import cost_matrix, pair_counts
    from gesl.edit.items import Item
    from gesl.edit.matching import Matcher
    from gesl.edit.tree import Tree
    from gesl.learn.hinge_dual import solve_hinge
    from gesl.learn.path import weights_along
    from gesl.learn.programme import Programme

    def matcher(left: list[Item], right: list[Item]) -> Matcher:
        x, y = encode([], left, right)
        return Matcher(x, y)

    strings = matcher(["ab", "b"], ["a", "bb"])
    weights_along(cost_matrix(strings), np.array([[1.0, -1.0]]), [0.1], None)
    counts = pair_counts(strings, np.array([[0, 0], [1, 1]]), 2)
    solve_hinge(Programme(counts, np.array([True, False]), 1.0, 0.3), 0.1)
    cost_matrix(matcher([Tree.parse("{a{b}}")], [Tree.parse("{b}")]))


def _compile_elsewhere() -> None:
    """In a process, since compiling holds the GIL. The server then finds the kernels on disk."""
    from gesl.edit.string_lanes import compare_in_lanes
    from gesl.jit import awaits_saving

    if awaits_saving(compare_in_lanes):
        process = subprocess.Popen(
            [sys.executable, "-m", __name__], cwd=Path(__file__).parents[2], stderr=subprocess.DEVNULL
        )
        atexit.register(process.terminate)


def _prepare(modules: tuple[str, ...]) -> None:
    # Modules live for good, and searching them for garbage would take a third of the time, now and at later pauses.
    gc.disable()
    try:
        _compile_elsewhere()
        for name in modules:
            import_module(name)
    finally:
        gc.freeze()
        gc.enable()
        _importing.release()


@asynccontextmanager
async def warming_up(modules: tuple[str, ...], server: object) -> AsyncIterator[None]:
    """A server's lifespan, which begins to import the `modules`."""
    sys.setswitchinterval(_SWITCH_SECONDS)
    _importing.acquire()
    threading.Thread(target=_prepare, args=(modules,), daemon=True, name="gesl-imports").start()
    try:
        yield
    finally:
        SERVER_ENDED.set()


def is_importing() -> bool:
    return _importing.locked()


def wait_for_imports() -> None:
    """Two threads that import one package at once can be handed half of it."""
    with _importing:
        pass


if __name__ == "__main__":
    compile_kernels()
