"""How kernels are compiled.

They release the GIL and run on our own threads: Numba's `parallel=True` can abort a server when two visitors train
at once. Kernels that call each other share a file, because a cached caller does not notice edits to another file.
"""

from collections.abc import Callable
from typing import Any

import numba
from numba.core import event

from gesl.work import COMPILING, announce


def kernel(function: Callable[..., object], **options: Any) -> Any:
    options |= {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}
    try:
        return numba.njit(cache=True, **options)(function)
    except RuntimeError:  # no folder for the cache is writable
        return numba.njit(**options)(function)


def summing_kernel(function: Callable[..., object]) -> Any:
    """A kernel whose float sums may be regrouped, so that they vectorise. The grouping is fixed on one machine."""
    return kernel(function, fastmath={"reassoc", "contract"})


class _CompilationNotice(event.Listener):
    def on_start(self, started: event.Event) -> None:
        announce(COMPILING)

    def on_end(self, ended: event.Event) -> None:
        """The next stage's own report replaces the notice."""


event.register("numba:compile", _CompilationNotice())
