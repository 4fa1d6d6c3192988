"""The search for a method's settings."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from gesl.cache import caching
from gesl.errors import Notice, is_auto, sample_notices
from gesl.kinds import kind_of
from gesl.method import Method, Settings, each
from gesl.methods import all_settings, method_named
from gesl.model_selection.splits import Groups, Items, Labels
from gesl.models.base import Classifier
from gesl.models.estimator import settings_of
from gesl.models.inputs import RandomState, seed_of
from gesl.models.landmarks import LandmarkClassifier
from gesl.settings import AUTO
from gesl.tuning.search import Search, Trial, Validation
from gesl.work import limit_threads, watch_as


@dataclass(frozen=True, eq=False)
class Tuning:
    """The tuned `model`, the `settings` that give it, and all the `trials`, of which `best` won."""

    model: Classifier
    settings: Settings
    best: Trial
    trials: list[Trial]
    max_size: int | None
    notices: list[Notice]

    @property
    def accuracy(self) -> float:
        """By the model's measure, over this λ and its neighbours. The same items chose it, so it flatters a little."""
        return self.best.accuracy


def tune(
    X: Items, y: Labels, validation: Validation | None = None, max_size: int | None = None,
    random_state: RandomState = None, *, method: str | None = None, groups: Groups = None, **fixed: Any,
) -> Tuning:  # fmt: skip
    """Search for the settings that do best on validation items, one at a time, and train on `X` with them.

    Parameters
    ----------
    X, y : items and their labels
    validation : pair of items and labels, optional
        Without it, `X` is cut into three folds.
    max_size : int, optional
        Asks for the best model of at most so many reasonable points.
    method : str, optional
        Any of `gesl fit --method`. The default is "gesl", and "sllc" for vectors.
    groups : sequence, optional
        Each item's group, which no fold parts.
    **fixed
        Settings that are not searched, unless they are "auto". `measure` names what the search goes by.

    Examples
    --------
    >>> found = gesl.tune(words.items, words.labels, max_size=10, random_state=0, method="levenshtein")
    >>> len(found.model.reasonable_items_) <= 10, sorted(found.settings)
    (True, ['lam', 'refit_share', 'shape'])
    """
    with caching(), limit_threads(fixed.get("n_jobs")):
        search = searched(
            method_named(method, kind_of(X).name), X, y, validation, max_size, random_state, fixed, groups
        )
        with watch_as("Training with the best settings", 0.9, 1):
            model = search.fitted()
    along = search.method.along
    settings = search.best.settings | ({along: settings_of(model)[along]} if along else {})
    notices = sample_notices("The settings were searched on", len(search.sample), len(search.items))
    return Tuning(model, settings, search.best, search.trials, search.max_size, notices)


def searched(
    method: Method,
    X: Items,
    y: Labels,
    validation: Validation | None,
    max_size: int | None,
    random_state: RandomState,
    fixed: Settings,
    groups: Groups = None,
) -> Search:
    fixed = {name: value for name, value in fixed.items() if not is_auto(value)}
    method.build(**fixed)  # so that a setting that it lacks is refused before any work
    search = Search(method, fixed | {"random_state": seed_of(random_state)}, X, y, validation, max_size, groups)
    proposals = {one.name: each(*one.grid) for one in method.settings if one.grid} | method.search
    names = [name for name in proposals if name not in search.fixed]
    if search.max_size:
        # A refit decides much for small models. Chosen early for others, it would hide larger ones that are better.
        names.sort(key=lambda name: name != "refit_share")
    with watch_as("Tuning: the first settings", 0, 0.05):
        used = _first_settings(search, proposals)
    start = dict(used)
    if "alpha" in used and len(search.sample) < len(search.items):
        start["alpha"] = fixed.get("alpha", AUTO)  # the sample's automatic share would be too many pairs for all items
    edges = np.linspace(0.05, 0.9, len(names) + 3)
    with watch_as("Tuning: the first settings", *edges[:2]):
        search.vary("", [[start]])
    for place, name in enumerate(names, 1):
        chains = [[{name: value} for value in values] for values in proposals[name](used[name], len(search.items))]
        with watch_as(f"Tuning: {all_settings()[name].short_name}", *edges[place : place + 2]):
            search.vary(name, chains, near_best=name != "blend")  # equal costs need more points to be at their best
    with watch_as("Tuning: larger models", *edges[-2:]):
        search.widen()
    return search


def _first_settings(search: Search, names: Iterable[str]) -> Settings:
    """Where the search starts. A similarity is fitted to the sample, to see what its "auto" means."""
    model = search.build({})
    used = search.method.defaults | search.method.candidates(search.fixed)[0] | search.fixed
    if isinstance(model, LandmarkClassifier):
        first = model._unfitted_similarity(search.fixed["random_state"]).fit(search.sample, search.sample_targets)
        used |= settings_of(first)
        names = [*(name for name in first.main_settings if name in search.method.defaults), *names]
    return {name: used[name] for name in names}
