"""For commands that spend much of their time on imports. This changes the whole process, so it is not for a library."""

import atexit
import gc
import sys
import threading
from importlib import import_module
from types import ModuleType

_replacing = threading.Lock()


class _Deferred(ModuleType):
    """Stands in for a module, and imports it once anything of it is used."""

    def __getattr__(self, name: str) -> object:
        if name == "__file__":  # `inspect` asks this of every module
            raise AttributeError(name)
        with _replacing:
            if sys.modules.get(self.__name__) is self:
                del sys.modules[self.__name__]
        return getattr(import_module(self.__name__), name)


def defer(*modules: str) -> None:
    """scikit-learn imports pandas and `scipy.stats` whatever it is asked, and they take longer than the rest of it."""
    for name in modules:
        sys.modules.setdefault(name, _Deferred(name))


def import_sparingly() -> None:
    defer("pandas", "scipy.stats")
    # Searching the modules for garbage would take a third of the time: as they load, and again at the exit.
    gc.set_threshold(1_000_000)
    atexit.register(gc.freeze)
