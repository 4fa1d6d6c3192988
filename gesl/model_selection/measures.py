"""The one way to score a model, and to say whether it leads another."""

from collections.abc import Collection
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from gesl.data.dataset import Dataset
from gesl.data.labels import spelled_like
from gesl.errors import InputError, counted
from gesl.model_selection.splits import Items, Labels, repeat_groups
from gesl.theory.certificate import SIGNIFICANCE, accuracy_interval, paired_p_value


def label_array(labels: object) -> np.ndarray:
    """Labels of any hashable kind in one dimension. NumPy alone would turn [1, "a"] into text, and tuples into rows."""
    if labels is None or isinstance(labels, str) or not isinstance(labels, Collection):
        raise InputError("Training needs labels. Give a list with one for each item.")
    if isinstance(labels, np.ndarray | pd.Series | pd.DataFrame | pd.Index | pd.api.extensions.ExtensionArray):
        array = np.asarray(labels)
        if array.ndim == 1 or array.shape[1:] == (1,):
            return array.ravel()
        raise InputError(f"The labels have the shape {array.shape}. Give one label for each item.")
    kinds = {type(label) for label in labels}
    plain = len(kinds) == 1 and (issubclass(kind := kinds.pop(), np.generic) or kind in (str, int, float, bool))
    if plain and (array := np.array(labels)).tolist() == list(labels):
        return array
    return np.fromiter(labels, object, len(labels))


def matches(predicted: np.ndarray, labels: Labels) -> np.ndarray:
    """Which predictions are correct, for labels of any kind."""
    expected = label_array(labels)
    if not len(predicted) == len(expected) > 0:
        raise InputError(f"There are {len(predicted):,} items and {len(expected):,} labels. Give one for each.")
    return np.array([a == b for a, b in zip(predicted.tolist(), expected.tolist(), strict=True)])


def labels_for(classes: np.ndarray, data: Dataset) -> list[Any]:
    """The data's labels as a model's own `classes`. Other spellings count only where the reading merges them."""
    labels, exact = data.required_labels(), {str(name): name for name in classes.tolist()}
    return spelled_like(labels, exact.values()) if data.reading.merge_labels else [exact.get(y, y) for y in labels]


def correct_answers(model: Any, data: Dataset) -> np.ndarray:
    return matches(model.predict(data.items), labels_for(model.classes_, data))


class Accuracy(NamedTuple):
    """With its 95% interval."""

    value: float
    low: float
    high: float

    @classmethod
    def of(cls, correct: np.ndarray, items: Items) -> "Accuracy":
        """Repeats are no new evidence, so the interval is that of Kish's effective number of `items`."""
        sizes = np.bincount(repeat_groups(items))
        effective = round(len(items) ** 2 / int(sizes @ sizes))
        return cls(float(correct.mean()), *accuracy_interval(round(correct.mean() * effective), effective))

    @property
    def interval(self) -> str:
        return f"{self.low:.1%} to {self.high:.1%}"

    def __str__(self) -> str:
        return f"{self.value:.1%} ({100 * self.low:.1f} to {100 * self.high:.1f})"


def differ(correct: np.ndarray, other: np.ndarray, items: Items, significance: float = SIGNIFICANCE) -> bool:
    """Whether two models' answers on the same `items` differ by more than chance explains. Repeats count once."""
    once = np.unique(repeat_groups(items), return_index=True)[1]
    return paired_p_value(correct[once], other[once]) < significance


def lead_in_words(name: str, correct: np.ndarray, rival: str, rival_correct: np.ndarray, validation: Dataset) -> str:
    scored_on = counted(len(validation), "validation item")
    if not (lead := 100 * (correct.mean() - rival_correct.mean())):
        return f"{name} and {rival} are equally accurate on {scored_on}."
    chance = "more than chance explains" if differ(correct, rival_correct, validation.items) else "a tie"
    side = "ahead of" if lead > 0 else "behind"
    return f"{name} is {abs(lead):.1f} percentage points {side} {rival} on {scored_on}: {chance}."
