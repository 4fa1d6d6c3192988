"""The one way to score a model, and to say whether it leads another."""

from collections import Counter
from collections.abc import Collection
from typing import Any, NamedTuple

import numpy as np
from scipy.special import ndtri, stdtrit

from gesl.choices import MEASURES
from gesl.data.dataset import Dataset
from gesl.data.labels import spelled_like
from gesl.errors import InputError, counted
from gesl.learn.calibration import by_class
from gesl.model_selection.credits import credits_by, measure_for
from gesl.model_selection.splits import Labels, units_of
from gesl.theory.certificate import SIGNIFICANCE, accuracy_interval, paired_p_value


def label_array(labels: object) -> np.ndarray:
    """Labels of any hashable kind in one dimension. NumPy alone would turn [1, "a"] into text, and tuples into rows."""
    if labels is None:  # in the words that scikit-learn's contract asks for
        raise InputError("Training needs labels: it requires y to be passed, but the target y is None. Give them.")
    if hasattr(labels, "__array__"):
        array = np.asarray(labels)
        if array.ndim == 1 or array.shape[1:] == (1,):
            return array.ravel()
        raise InputError(f"The labels have the shape {array.shape}. Give one label for each item.")
    if isinstance(labels, str) or not isinstance(labels, Collection):
        raise InputError("Training needs labels. Give a list with one for each item.")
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


class Answers(NamedTuple):
    """A model's `scores` for some items and each of its `classes`, and the index of the class that it predicts."""

    classes: np.ndarray
    scores: np.ndarray
    winners: np.ndarray

    @classmethod
    def of(cls, classes: np.ndarray, scores: np.ndarray) -> "Answers":
        """The highest score wins."""
        return cls(classes, by_class(scores), by_class(scores).argmax(axis=1))

    @property
    def predicted(self) -> np.ndarray:
        return self.classes[self.winners]

    @property
    def winning_scores(self) -> np.ndarray:
        return self.scores[np.arange(len(self.winners)), self.winners] + 0.0  # never -0

    def targets(self, labels: Labels) -> np.ndarray:
        """Each label's index among the classes, or -1."""
        index = {label: place for place, label in enumerate(self.classes.tolist())}
        return np.array([index.get(label, -1) for label in label_array(labels).tolist()], np.int64)

    def credits(self, labels: Labels, measure: str) -> np.ndarray:
        return credits_by(measure, self.scores, self.winners, self.targets(labels))


def _variance_of_mean(values: np.ndarray, units: np.ndarray) -> float:
    """Each unit is one draw, whatever its size."""
    sums = np.bincount(units, values - values.mean())
    return float(sums @ sums) / len(values) ** 2 * len(sums) / max(1, len(sums) - 1)


def _effective_items(credits: np.ndarray, data: Dataset, measure: str) -> float:
    """How many independent items would be as much evidence."""
    sizes = np.bincount(units := units_of(data.items, data.groups))
    if_units_agree = len(data) ** 2 / int(sizes @ sizes)  # Kish's number
    value, variance = credits.mean(), _variance_of_mean(credits, units)
    if variance > 1e-12 and (measure != "accuracy" or data.groups is not None):
        # Korn and Graubard's number, which allows for a variance that was estimated from few units.
        widening = (stdtrit(len(sizes) - 1, 1 - SIGNIFICANCE / 2) / ndtri(1 - SIGNIFICANCE / 2)) ** 2
        return float(
            np.clip(
                value * (1 - value) / variance / widening, if_units_agree if measure == "accuracy" else 1, len(data)
            )
        )
    if measure == "accuracy":
        return if_units_agree
    class_sizes = np.unique(data.required_labels(), return_counts=True)[1]
    return min(if_units_agree, len(class_sizes) ** 2 / (1 / class_sizes).sum())


class Accuracy(NamedTuple):
    """Or another measure, with its 95% interval."""

    value: float
    low: float
    high: float

    @classmethod
    def of(cls, credits: np.ndarray, data: Dataset, measure: str = "accuracy") -> "Accuracy":
        """From each item's credit. Repeats are no new evidence, and the items of one group less than their number."""
        value = float(np.clip(credits.mean(), 0, 1))
        effective = max(1, round(_effective_items(credits.astype(float), data, measure)))
        return cls(value, *accuracy_interval(round(value * effective), effective))

    @property
    def interval(self) -> str:
        return f"{self.low:.1%} to {self.high:.1%}"

    def __str__(self) -> str:
        return f"{self.value:.1%} ({100 * self.low:.1f} to {100 * self.high:.1f})"


def differ(credits: np.ndarray, other: np.ndarray, data: Dataset, significance: float = SIGNIFICANCE) -> bool:
    """Whether two models' credits for the same items differ by more than chance explains.

    Right and wrong answers get McNemar's test, in which repeats count once. Else it is a paired t-test over the units.
    """
    units = units_of(data.items, data.groups)
    if data.groups is None and np.isin([credits, other], (0, 1)).all():
        once = np.unique(units, return_index=True)[1]
        return paired_p_value(credits[once] > 0, other[once] > 0) < significance
    leads = credits.astype(float) - other
    needed = stdtrit(units.max(), 1 - significance / 2) * _variance_of_mean(leads, units) ** 0.5
    return bool(abs(leads.mean()) > needed + 1e-9)


def lead_in_words(
    name: str, credits: np.ndarray, rival: str, other: np.ndarray, validation: Dataset, measure: str = "accuracy"
) -> str:
    scored_on = counted(len(validation), "validation item")
    scored_on += "" if measure == "accuracy" else f", by {MEASURES[measure]}"
    if not (lead := round(100 * (credits.mean() - other.mean()), 6)):
        return f"{name} and {rival} are equally accurate on {scored_on}."
    chance = "more than chance explains" if differ(credits, other, validation) else "a tie"
    side = "ahead of" if lead > 0 else "behind"
    return f"{name} is {abs(lead):.1f} percentage points {side} {rival} on {scored_on}: {chance}."


def commonest_share(labels: Labels) -> float:
    """What always naming one class would score."""
    return max(Counter(labels).values()) / len(labels)


def measure_of(asked: object, data: Dataset) -> str:
    return measure_for(asked, np.array([*Counter(data.required_labels()).values()]))
