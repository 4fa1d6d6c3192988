"""Learn what edits should cost, and classify by similarity to a few telling examples.

The names in `__all__` are the public interface. They load on first use, so that importing the package is instant.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from gesl.data.dataset import Dataset, Reading
    from gesl.data.demos import demo
    from gesl.data.read import read
    from gesl.edit.freeman import freeman_chain
    from gesl.edit.script import edit_distances, edit_script
    from gesl.edit.tree import Tree
    from gesl.errors import InputError
    from gesl.models.classifier import GESLClassifier
    from gesl.models.costs import GESL
    from gesl.models.file import load, save
    from gesl.models.landmarks import LandmarkClassifier
    from gesl.models.levenshtein import Levenshtein
    from gesl.models.neighbours import NeighboursClassifier
    from gesl.parallel import cluster
    from gesl.theory.stability import stability_bound
    from gesl.work import Cancelled, watch

__version__ = "0.1.0"

__all__ = [
    "GESL",
    "Cancelled",
    "Dataset",
    "GESLClassifier",
    "InputError",
    "LandmarkClassifier",
    "Levenshtein",
    "NeighboursClassifier",
    "Reading",
    "Tree",
    "cluster",
    "demo",
    "edit_distances",
    "edit_script",
    "freeman_chain",
    "load",
    "read",
    "save",
    "stability_bound",
    "watch",
]  # fmt: skip

_NAMES_BY_MODULE = {
    "data.dataset": ("Dataset", "Reading"),
    "data.demos": ("demo",),
    "data.read": ("read",),
    "edit.freeman": ("freeman_chain",),
    "edit.script": ("edit_distances", "edit_script"),
    "edit.tree": ("Tree",),
    "errors": ("InputError",),
    "models.classifier": ("GESLClassifier",),
    "models.costs": ("GESL",),
    "models.file": ("load", "save"),
    "models.landmarks": ("LandmarkClassifier",),
    "models.levenshtein": ("Levenshtein",),
    "models.neighbours": ("NeighboursClassifier",),
    "parallel": ("cluster",),
    "theory.stability": ("stability_bound",),
    "work": ("Cancelled", "watch"),
}


def __getattr__(name: str) -> Any:
    for module, names in _NAMES_BY_MODULE.items():
        if name in names:
            return getattr(import_module(f"gesl.{module}"), name)
    raise AttributeError(f"module 'gesl' has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
