"""For a command that spends most of its time on imports."""

import atexit
import gc
import sys
from importlib import import_module
from types import ModuleType

# scikit-learn imports these whatever it is asked, and they take longer than all the rest of it.
_SELDOM_USED = ("pandas", "scipy.stats")


class _Deferred(ModuleType):
    """Stands in for a module, and imports it once anything of it is used."""

    def __getattr__(self, name: str) -> object:
        if name == "__file__":  # `inspect` asks this of every module
            raise AttributeError(name)
        if sys.modules.get(self.__name__) is self:
            del sys.modules[self.__name__]
        return getattr(import_module(self.__name__), name)


def import_sparingly() -> None:
    """This changes the whole process, so it is not for a library's caller."""
    for name in _SELDOM_USED:
        sys.modules.setdefault(name, _Deferred(name))
    # Searching the modules for garbage would take a third of the time: as they load, and again at the exit.
    gc.set_threshold(1_000_000)
    atexit.register(gc.freeze)
