"""How kernels are compiled.

They release the GIL and run on our own threads: Numba's `parallel=True` can abort a server when two visitors train
at once. Kernels that call each other share a file, because a cached caller does not notice edits to another file.
"""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

import numba
from numba.core import caching, event
from numba.core.runtime import rtsys

from gesl.work import COMPILING, announce


class _KernelCache(caching.FunctionCache):
    def load_overload(self, signature: Any, context: Any) -> Any:
        # Numba would first import all that its compiler needs. Finished code needs only the runtime.
        rtsys.initialize(context)
        try:
            return self._load_overload(signature, context)
        except Exception:  # a damaged pickle can raise anything
            with suppress(OSError):
                self.flush()
            return None


def kernel(function: Callable[..., object], **options: Any) -> Any:
    options |= {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}
    compiled = numba.njit(**options)(function)
    with suppress(RuntimeError):  # no folder for the cache is writable
        compiled._cache = _KernelCache(function)
    return compiled


def summing_kernel(function: Callable[..., object]) -> Any:
    """A kernel whose float sums may be regrouped, so that they vectorise. The grouping is fixed on one machine."""
    return kernel(function, fastmath={"reassoc", "contract"})


def awaits_saving(compiled: Any) -> bool:
    """Whether a kernel could be kept on disk, and is not."""
    try:
        return isinstance(compiled._cache, _KernelCache) and not compiled._cache._cache_file._load_index()
    except Exception:  # damaged
        return True


class _CompilationNotice(event.Listener):
    def on_start(self, started: event.Event) -> None:
        announce(COMPILING)

    def on_end(self, ended: event.Event) -> None:
        """The next stage's own report replaces the notice."""


event.register("numba:compile", _CompilationNotice())
