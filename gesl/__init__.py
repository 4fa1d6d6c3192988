"""Learn what edits should cost, and classify by similarity to a few telling examples.

The names in `__all__` are the public interface. They load on first use, so that importing the package is instant.
"""

from importlib import import_module
from typing import Any

__version__ = "0.1.0"

_NAMES_BY_MODULE = {
    "data.dataset": ("Dataset", "Reading"),
    "data.demos": ("demo",),
    "data.pairs": ("read_pairs",),
    "data.read": ("read",),
    "edit.freeman": ("freeman_chain",),
    "edit.script": ("edit_distances", "edit_script"),
    "edit.tree": ("Tree",),
    "errors": ("InputError",),
    "models.classifier": ("GESLClassifier",),
    "models.cost_table": ("read_costs", "save_costs"),
    "models.costs": ("GESL",),
    "models.file": ("load", "save"),
    "models.fixed": ("FixedCosts", "with_cost"),
    "models.landmarks": ("LandmarkClassifier",),
    "models.levenshtein": ("Levenshtein",),
    "models.neighbours": ("NeighboursClassifier",),
    "models.transducer": ("Transducer",),
    "models.tuning": ("tune",),
    "models.vectors.fixed": ("Bilinear", "Cosine", "Minkowski"),
    "models.vectors.itml": ("ITML", "LEGO"),
    "models.vectors.lmnn": ("GBLMNN", "LMNN", "LocalLMNN"),
    "models.vectors.sllc": ("SLLC", "SLLCClassifier"),
    "parallel": ("cluster",),
    "studies.triage": ("sample", "split", "triage"),
    "theory.sllc": ("sllc_bound",),
    "theory.stability": ("stability_bound",),
    "work": ("Cancelled", "watch"),
}
_MODULE_OF = {name: module for module, names in _NAMES_BY_MODULE.items() for name in names}

__all__ = sorted(_MODULE_OF)


def __getattr__(name: str) -> Any:
    if name not in _MODULE_OF:
        raise AttributeError(f"module 'gesl' has no attribute {name!r}")
    return getattr(import_module(f"gesl.{_MODULE_OF[name]}"), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
