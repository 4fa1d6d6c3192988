"""The search for a classifier's settings."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from gesl.errors import InputError, listed, quoted
from gesl.learn.pairs import PAIRINGS
from gesl.models.classifier import GESLClassifier
from gesl.models.inputs import holds_vectors, is_auto, seed_of
from gesl.models.landmarks import LandmarkClassifier
from gesl.tuning.search import Search, Trial
from gesl.cache import caching
from gesl.work import watch_as

REFIT_SHARES = (1.0, 0.2, 0.04)
SETTING_NAMES = {
    "refit_share": "refit share",
    "pairing": "pairing",
    "beta": "β",
    "eta_gamma": "η",
    "alpha": "α",
    "blend": "blend",
    "gamma": "γ",
}

_MOST_TUNED_PAIRS = 1_000_000

# For each setting in turn: chains of values to try, from the best value so far.
Grids = dict[str, Callable[[Any], list[list[Any]]]]


@dataclass(frozen=True, eq=False)
class Tuning:
    """The tuned `model`, the `settings` that give it, and all the `trials`, of which `best` won."""

    model: LandmarkClassifier
    settings: dict[str, Any]
    best: Trial
    trials: list[Trial]
    max_size: int | None
    notices: list[str]

    @property
    def accuracy(self) -> float:
        """On the validation items, over this λ and its neighbours. They chose the settings, so it flatters a little."""
        return self.best.accuracy


def classifier_for(X: Any, **settings: Any) -> LandmarkClassifier:
    """SLLC for rows of numbers, and GESL for everything else."""
    model: LandmarkClassifier = GESLClassifier()
    if holds_vectors(X):
        from gesl.models.vectors.sllc import SLLCClassifier

        model = SLLCClassifier()
    if strangers := [name for name in settings if name not in model.get_params()]:
        kinds = "vectors" if holds_vectors(X) else "strings, trees and bitmaps"
        raise InputError(f"{listed(map(quoted, strangers))} cannot be set for {kinds}. Leave it out.")
    return model.set_params(**settings)


def tune(
    X: Any, y: Any, validation: Any = None, max_size: int | None = None, random_state: Any = None, **fixed: Any
) -> Tuning:
    """Search for the settings that do best on validation items, and train on `X` with them.

    It tries the pairing, β, η_γ, α, the blend and the refit in turn, each along λ; for vectors β and γ.
    `validation` is a pair of items and labels. Without it, `X` is cut into three folds. `max_size` asks for the best
    model of at most so many reasonable points. Settings in `fixed` are not searched, unless they are "auto".
    """
    with caching():
        search = searched(X, y, validation, max_size, random_state, fixed)
        with watch_as("Training with the best settings", 0.9, 1):
            model = search.fitted()
    sampled, total = len(search.sample), len(search.items)
    notices = [f"The settings were searched on a sample of {sampled:,} of the {total:,} items."] * (sampled < total)
    settings = search.best.settings | {"lam": model.lam_}
    return Tuning(model, settings, search.best, search.trials, search.max_size, notices)


def searched(X: Any, y: Any, validation: Any, max_size: int | None, random_state: Any, fixed: dict[str, Any]) -> Search:
    fixed = {name: value for name, value in fixed.items() if not is_auto(value)}
    model = classifier_for(X, **fixed, random_state=seed_of(random_state))
    search = Search(model, X, y, validation, max_size)
    with watch_as("Tuning: the first settings", 0, 0.05):
        first = model._unfitted_similarity(model.random_state).fit(search.sample, search.sample_classes)
    start = {name: getattr(first, f"{name}_", getattr(model, name)) for name in first.main_settings}
    grids = _VECTOR_GRIDS
    if isinstance(model, GESLClassifier):
        grids = _edit_grids(len(search.items), first.alpha_, small=max_size is not None)
        start["refit_share"] = model.refit_share
        if len(search.sample) < len(search.items):
            start["alpha"] = model.alpha  # the sample's automatic share would be too many pairs for all the items
    names = [name for name in grids if name not in fixed]
    edges = np.linspace(0.05, 0.9, len(names) + 3)
    with watch_as("Tuning: the first settings", *edges[:2]):
        search.vary("", [[start]])
    for place, name in enumerate(names, 1):
        chains = [[{name: value} for value in chain] for chain in grids[name](search.best.settings[name])]
        with watch_as(f"Tuning: {SETTING_NAMES[name]}", *edges[place : place + 2]):
            search.vary(name, chains, near_best=name != "blend")  # equal costs need more points to be at their best
    with watch_as("Tuning: larger models", *edges[-2:]):
        search.widen()
    return search


def _times(value: float, *factors: float) -> list[float]:
    return [float(f"{value * factor:.2g}") for factor in factors]


def _edit_grids(items: int, alpha: float, small: bool) -> Grids:
    """A refit decides much for small models. Chosen early for others, it would hide the larger ones that are better."""
    refit: Grids = {"refit_share": lambda _: [list(REFIT_SHARES[1:])]}
    costs: Grids = {
        "pairing": lambda pairing: [[other] for other in PAIRINGS if other != pairing],
        "beta": lambda beta: [_times(beta, 100, 10), _times(beta, 0.1)],
        "eta_gamma": lambda _: [[0.1], [1.0]],
        "alpha": lambda _: [[a] for a in _times(alpha, 0.2, 3) if a <= 1 and a * items**2 <= _MOST_TUNED_PAIRS],
        "blend": lambda _: [[0.5, 0.8, 1.0]],
    }
    return refit | costs if small else costs | refit


_VECTOR_GRIDS: Grids = {
    "beta": lambda beta: [[value] for value in _times(beta, 30, 10, 0.1, 0.03) if value >= 1e-12],
    "gamma": lambda gamma: [[value] for value in _times(gamma, 10, 1.8, 0.56, 0.1) if 1e-6 <= value <= 1],
}
