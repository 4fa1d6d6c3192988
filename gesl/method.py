"""What a method is. `gesl.methods` lists them."""

import inspect
import math
from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from itertools import chain, product
from pkgutil import resolve_name
from typing import Any

from gesl.errors import InputError, is_auto, listed, quoted
from gesl.settings import AIMS, AUTO, Setting

Settings = dict[str, Any]
# From a setting's best value so far and the number of items, to chains of values to try. Each of a chain is solved
# from the one before.
Proposal = Callable[[Any, int], list[list[Any]]]


def each(*values: Any) -> Proposal:
    return lambda best, items: [[value] for value in values if value != best]


def resolved(estimator: type | str) -> Any:
    """A class may be named as "module:Class" within `gesl.models`, so that it is imported only when needed."""
    return resolve_name(f"gesl.models.{estimator}") if isinstance(estimator, str) else estimator


@dataclass(frozen=True, eq=False)
class Method:
    """A way to classify: a `classifier`, perhaps over a `similarity`. Their `saved_fields` are its saved form.

    Attributes
    ----------
    name, title, about : for flags and links; for people; and one sentence on how it works.
    fixed : parameters that make the estimators this method.
    along : the setting of which one fit gives many values, if the classifier has a path.
    search : what tuning varies, in order. A setting with a grid is varied too.
    role : its place in triage, which leaves out a method without one. "plain" is the others' baseline.
    folds_share_path : whether a value of `along` means the same in every fold, so that the folds can choose it.
    is_offered : False if it needs more than settings, such as a matrix.
    """

    name: str
    title: str
    about: str
    kinds: Collection[str]
    classifier: type | str
    similarity: type | str | None = None
    settings: tuple[Setting, ...] = ()
    fixed: Settings = field(default_factory=dict)
    along: str | None = None
    search: dict[str, Proposal] = field(default_factory=dict)
    role: str = ""
    folds_share_path: bool = False
    max_classes: float = math.inf
    is_offered: bool = True
    long_title: str = ""

    def __post_init__(self) -> None:
        object.__setattr__(self, "settings", (*(one for one in self.settings if one not in AIMS), *AIMS))

    @property
    def defaults(self) -> Settings:
        return {setting.name: setting.default for setting in self.settings}

    @property
    def parameters(self) -> set[str]:
        """The settings, and whatever else the estimators take. Any method can be given a seed and threads."""
        parts = (inspect.signature(resolved(part)).parameters for part in (self.classifier, self.similarity) if part)
        return {"random_state", "n_jobs", *chain.from_iterable(parts)} - {"similarity", *self.fixed}

    @property
    def explains(self) -> bool:
        return callable(getattr(resolved(self.classifier), "explain", None))

    @property
    def has_costs(self) -> bool:
        return self.similarity is not None and "costs" in resolved(self.similarity).saved_fields

    def build(self, **settings: Any) -> Any:
        """The unfitted estimator. A setting with a grid takes the first of it, unless it is given."""
        if strangers := settings.keys() - self.parameters:
            raise InputError(f"{listed(map(quoted, sorted(strangers)))} cannot be set for {self.title}. Leave it out.")
        values = self.fixed | settings | self.candidates(settings)[0]

        def made(part: type | str, **more: Any) -> Any:
            own = inspect.signature(estimator := resolved(part)).parameters
            return estimator(**{name: value for name, value in values.items() if name in own}, **more)

        # A classifier that brings its own similarity takes that one's parameters.
        takes_one = "similarity" in inspect.signature(resolved(self.classifier)).parameters
        return made(self.classifier, **{"similarity": made(self.similarity)} if self.similarity and takes_one else {})

    def candidates(self, settings: Settings) -> list[Settings]:
        """Each way to fill in the settings that have a grid and are left on auto."""
        grids = {one.name: one.grid for one in self.settings if one.grid and is_auto(settings.get(one.name, AUTO))}
        return [dict(zip(grids, values, strict=True)) for values in product(*grids.values())]


def aims_in(settings: Settings) -> Settings:
    """The measure and the class weights, where they are given."""
    return {one.name: settings[one.name] for one in AIMS if not is_auto(settings.get(one.name, AUTO))}
