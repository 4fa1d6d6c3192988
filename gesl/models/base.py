"""What every estimator and every classifier shares."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar, NamedTuple, TypeVar, cast, dataclass_transform

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils import Tags

from gesl.errors import Notice, NoticeWarning, counted
from gesl.kinds.reading import Reading
from gesl.kinds.vectors import column_names
from gesl.model_selection.curves import ModelPath
from gesl.model_selection.measures import matches
from gesl.model_selection.splits import Items, Labels
from gesl.models.protocols import HasPath, HasSimilarity, similarity_of
from gesl.work import spans, watch_as

Class = TypeVar("Class", bound=type)

_BLOCK_CELLS = 4_000_000


@dataclass_transform(kw_only_default=True, eq_default=False, field_specifiers=(field,))
def with_parameters(cls: Class) -> Class:
    """Writes scikit-learn's `__init__` from the annotated names of the class."""
    return cast(Class, dataclass(cls, kw_only=True, eq=False, repr=False))


class UnconvergedWarning(NoticeWarning, ConvergenceWarning):
    pass


class Estimator(BaseEstimator):
    """`saved_fields` is the model file's format: each fitted attribute, without its underscore, and its codec."""

    saved_fields: ClassVar[dict[str, str]] = {}
    # The settings that a report names.
    main_settings: ClassVar[tuple[str, ...]] = ()
    notices_: Sequence[Notice] = ()

    def is_sound(self) -> bool:
        """Whether the loaded attributes fit together. Kernels index by them without checking."""
        return True


def saved_as(**names_by_codec: str) -> dict[str, str]:
    """`saved_as(number="beta gamma")` gives both fields the codec "number"."""
    return {name: codec for codec, names in names_by_codec.items() for name in names.split()}


def settings_of(estimator: BaseEstimator) -> dict[str, Any]:
    """The parameters of a fitted estimator and of its similarity, with "auto" replaced by what it chose."""
    own = {name: getattr(estimator, f"{name}_", value) for name, value in estimator.get_params(deep=False).items()}
    return (settings_of(similarity_of(estimator)) if isinstance(estimator, HasSimilarity) else {}) | own


class Size(NamedTuple):
    """What a model must keep in order to predict."""

    number: int
    unit: str = "example"

    def __str__(self) -> str:
        return counted(self.number, self.unit)


class Classifier(ClassifierMixin, Estimator):
    """A subclass gives `fit`, `size_`, and `decision_function` or else `predict_with_scores`."""

    classes_: np.ndarray
    reading_: Reading | None = None

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.string = tags.input_tags.one_d_array = True
        return tags

    @property
    def size_(self) -> Size:
        raise NotImplementedError

    def usual_reading(self) -> Reading:
        """How to read files for this model, if it was saved without a reading."""
        return Reading()

    def predict(self, X: Items) -> np.ndarray:
        """The class of each item."""
        return self.predict_with_scores(X)[0]

    def predict_with_scores(self, X: Items) -> tuple[np.ndarray, np.ndarray]:
        """The predictions, and the decision value of each in favour of the predicted class."""
        scores = self.decision_function(X)
        if scores.ndim == 1:
            return self.classes_[(scores > 0).astype(np.int64)], np.abs(scores)
        return self.classes_[scores.argmax(axis=1)], scores.max(axis=1)

    def score(self, X: Items, y: Labels, sample_weight: Sequence[float] | np.ndarray | None = None) -> float:
        """The share of correct predictions, for labels of any kind."""
        return float(np.average(matches(self.predict(X), y), weights=sample_weight))

    def settings_used(self) -> dict[str, object]:
        """The settings that decided this model, with "auto" replaced by what it chose."""
        return {name: settings_of(self)[name] for name in self.main_settings}

    def _named_columns(self, X: Any) -> Items:
        """A table with the columns of the training file, in that file's order."""
        features = list(self.reading_.features) if self.reading_ else []
        return X[features] if features and {*features} <= {*column_names(X)} else X


def in_blocks(compute: Callable[[Any], np.ndarray], items: Items, width: int, columns: int) -> np.ndarray:
    """Items × `columns`, from so few items at a time that `width` numbers for each take little memory."""
    parts = []
    for rows in spans(len(items), max(1, _BLOCK_CELLS // max(200, width))):
        with watch_as("Predicting", rows.start / len(items), rows.stop / len(items)):
            parts.append(compute(items[rows]))
    return np.vstack(parts) if parts else np.zeros((0, columns))


def as_decisions(scores: np.ndarray) -> np.ndarray:
    """Two classes have one score an item, as in scikit-learn."""
    return scores[:, 0] if scores.shape[1] == 1 else scores


@dataclass(frozen=True)
class OneModel:
    """The path of an estimator that has none."""

    fitted: Classifier
    values = (None,)
    eligible = np.array([True])

    def predictions(self, items: Items) -> Iterator[tuple[int, np.ndarray]]:
        yield self.fitted.size_.number, self.fitted.predict(items)

    def model(self, step: int) -> Classifier:
        return self.fitted


def path_of(estimator: Classifier, X: Items, y: Labels, including: float | None = None) -> ModelPath:
    return estimator.fit_path(X, y, including) if isinstance(estimator, HasPath) else OneModel(estimator.fit(X, y))
