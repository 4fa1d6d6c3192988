"""What a classifier learns from, checked once for every method."""

import warnings
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from sklearn.exceptions import DataConversionWarning

from gesl.errors import InputError, check_choice, check_number, counted, is_auto, listed, quoted
from gesl.model_selection.credits import measure_for
from gesl.model_selection.measures import label_array
from gesl.model_selection.splits import Groups, Items, Labels, assign_parts, taken, units_of
from gesl.models.inputs import encode_labels

ClassWeight = str | Mapping[Any, float] | None

# Unasked, a stray label must not weigh as much as a whole class.
_FEWEST_FOR_FULL_WEIGHT = 5


@dataclass(frozen=True, eq=False)
class TrainingSet:
    """`X` is as it was given, so that a table keeps its columns' names, and `targets` index the `classes`.

    Items of weight 0 are left out, and `places` are those of the others among all that were given.
    """

    X: Any
    items: Items
    classes: np.ndarray
    targets: np.ndarray
    places: np.ndarray
    sample_weights: np.ndarray
    class_weights: np.ndarray
    groups: np.ndarray | None
    measure: str

    @classmethod
    def of(
        cls,
        X: Any,
        items: Items,
        y: Labels | None,
        sample_weight: Any,
        groups: Groups,
        measure: str,
        class_weight: ClassWeight,
    ) -> Self:
        classes, targets = encode_labels(y, len(items))
        if len(getattr(y, "shape", ())) == 2:
            warnings.warn("A column-vector y was passed when a 1d array was expected.", DataConversionWarning, 2)
        weights, places = _sample_weights(sample_weight, len(items)), np.arange(len(items))
        numbers = None if groups is None else _group_numbers(groups, items)
        if not weights.all():
            places = np.flatnonzero(weights)
            items, (classes, targets) = taken(items, places), encode_labels(classes[targets[places]], len(places))
            X = X.iloc[places] if hasattr(X, "columns") else items
        sizes = np.bincount(targets, weights[places] / weights[places].mean())
        measure = measure_for(measure, np.bincount(targets))
        if is_auto(class_weight) and np.ptp(weights[places]):  # balancing would undo the user's own weights
            class_weight = None
        by_class = _class_weights(class_weight, measure, classes, sizes)
        numbers = None if numbers is None else numbers[places]
        return cls(X, items, classes, targets, places, weights[places], by_class, numbers, measure)

    def __len__(self) -> int:
        return len(self.targets)

    @property
    def weights(self) -> np.ndarray:
        return self.sample_weights * self.class_weights[self.targets]

    @property
    def favours_classes(self) -> bool:
        return bool(np.ptp(self.class_weights))

    def take(self, rows: np.ndarray) -> Self:
        """With the classes and their weights as they are in the whole."""
        items, groups = taken(self.items, rows), None if self.groups is None else self.groups[rows]
        return replace(
            self, X=items, items=items, targets=self.targets[rows], places=self.places[rows],
            sample_weights=self.sample_weights[rows], groups=groups,
        )  # fmt: skip

    def held_out(self, folds: int, seed: int) -> list[np.ndarray]:
        """A mask for each fold. One group alone cannot be held out, so its items are dealt as if there were none."""
        groups = self.groups if self.groups is not None and np.ptp(self.groups) else None
        of_item = assign_parts(self.items, self.targets, [1] * folds, seed, groups)
        return [of_item == fold for fold in np.unique(of_item) if (of_item != fold).any()]


def _sample_weights(given: Any, count: int) -> np.ndarray:
    try:
        weights = np.ones(count) if given is None else np.array(given, float)
    except (TypeError, ValueError):
        weights = np.zeros(0)
    if weights.shape != (count,) or not np.isfinite(weights).all() or weights.min() < 0:
        raise InputError(f"sample_weight must hold a number of at least 0 for each of the {counted(count, 'item')}.")
    if not weights.any():
        raise InputError("Every sample weight is zero. Give some items a weight.")
    return weights


def _group_numbers(groups: Labels, items: Items) -> np.ndarray:
    if len(names := label_array(groups)) != len(items):
        raise InputError(f"There are {counted(len(items), 'item')} but {len(names):,} groups. Name each item's group.")
    return units_of(items, [*map(str, names.tolist())])


def _class_weights(asked: ClassWeight, measure: str, classes: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    if isinstance(asked, Mapping):
        if strangers := [name for name in asked if name not in classes.tolist()]:
            raise InputError(f"class_weight names {quoted(strangers[0])}. The classes are: {listed(classes.tolist())}.")
        return np.array([check_number("A class's weight", asked.get(name, 1)) for name in classes.tolist()])
    if check_choice("class_weight", asked or "none", ("auto", "balanced", "none")) == "none" or (
        is_auto(asked) and measure == "accuracy"
    ):
        return np.ones(len(classes))
    inverse = 1 / (np.maximum(sizes, _FEWEST_FOR_FULL_WEIGHT) if is_auto(asked) else sizes)
    return inverse * sizes.sum() / (inverse @ sizes)
