"""What every classifier shares."""

import copy
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np
from sklearn.base import ClassifierMixin, clone
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from gesl.data.dataset import Dataset
from gesl.edit.items import as_items
from gesl.errors import check_number, counted
from gesl.kinds import kind_named
from gesl.kinds.joined import tokens_by_column
from gesl.kinds.reading import Reading
from gesl.learn.calibration import by_class
from gesl.model_selection.curves import ModelPath
from gesl.model_selection.measures import Answers, matches
from gesl.model_selection.splits import Groups, Items, Labels
from gesl.models.confidence import Calibration
from gesl.models.estimator import Estimator, settings_of, with_parameters
from gesl.models.experience import Experience
from gesl.models.familiarity import Familiarity
from gesl.models.inputs import class_place
from gesl.models.protocols import HasPath
from gesl.models.shapley import shapley_shares
from gesl.models.training_set import ClassWeight, TrainingSet
from gesl.work import spans, watch_as

_BLOCK_CELLS = 4_000_000


class Size(NamedTuple):
    """What a model must keep in order to predict."""

    number: int
    unit: str = "example"

    def __str__(self) -> str:
        return counted(self.number, self.unit)


@with_parameters
class _Aims:
    measure: str = "auto"
    class_weight: ClassWeight = "auto"


class Classifier(ClassifierMixin, Estimator, _Aims):
    """A subclass gives `_fit`, `_scores` and `size_`. Weights, groups, probabilities and thresholds come from here.

    Parameters
    ----------
    measure : {"auto", "accuracy", "balanced_accuracy", "macro_f1", "auc"}
        What held-out items choose settings by. "auto" is balanced accuracy if one class has 80% of the items.
    class_weight : "auto", "balanced", dict or None
        "auto" is "balanced" under any measure but accuracy, unless the items have weights of their own.
    """

    classes_: np.ndarray
    measure_ = "accuracy"
    reading_: Reading | None = None
    threshold_: tuple[Hashable, float] | None = None
    experience_ = Experience()

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.string = tags.input_tags.one_d_array = True
        tags.input_tags.two_d_array = False
        return tags

    def _fit(self, training: TrainingSet) -> dict[str, Any]:
        """The fitted attributes. If scoring held-out items was part of the work, their `calibration` too."""
        raise NotImplementedError

    def _scores(self, items: Any) -> np.ndarray:
        """Checked items × classes; or one column, which favours the second of two classes."""
        raise NotImplementedError

    @property
    def size_(self) -> Size:
        raise NotImplementedError

    def _training_items(self, X: Items) -> Items:
        return as_items(X)

    def _checked(self, X: Items) -> Items:
        """New items, if they are such as training had."""
        return as_items(X)

    def for_share(self, share: float) -> Self:
        """An unfitted copy that learns the like from that share of the training items."""
        return clone(self)

    def usual_reading(self) -> Reading:
        """How to read files for this model, if it was saved without a reading."""
        return Reading()

    def fit(
        self, X: Items | Dataset, y: Labels | None = None, sample_weight: Any = None, groups: Groups = None
    ) -> Self:
        """Learn from items and their labels, or from a `Dataset`, which brings its labels, groups and reading.

        An item counts for its `sample_weight` in the classifier's loss. No fold parts one of the `groups`.
        """
        if isinstance(X, Dataset):
            self.fit(
                X.items, X.required_labels() if y is None else y, sample_weight, X.groups if groups is None else groups
            )
            self.reading_ = X.reading
            return self
        training = self.training_set(X, y, sample_weight, groups)
        return self.take_on(training, self._fit(training))

    def training_set(self, X: Items, y: Labels | None, sample_weight: Any = None, groups: Groups = None) -> TrainingSet:
        return TrainingSet.of(X, self._training_items(X), y, sample_weight, groups, self.measure, self.class_weight)

    def take_on(self, training: TrainingSet, attributes: dict[str, Any]) -> Self:
        """Become the fitted model, all at once, so that a fit that fails changes nothing."""
        self.experience_ = Experience(training, attributes.pop("calibration", None))
        self.classes_, self.measure_, self.reading_, self.threshold_ = training.classes, training.measure, None, None
        self.__dict__.update(attributes)
        return self

    def prepared(self, X: Items | Dataset) -> Any:
        """New items, treated as the training file was, and checked."""
        check_is_fitted(self)
        items, reading = X.items if isinstance(X, Dataset) else X, self.reading_
        return self._checked(kind_named(reading.kind).prepare(items, reading) if reading and reading.kind else items)

    def answers(self, X: Items | Dataset) -> Answers:
        scores = by_class(self._scores(self.prepared(X)))
        return Answers(self.classes_, scores, self.winners(scores))

    def winners(self, scores: np.ndarray) -> np.ndarray:
        """From items × classes: the highest, unless there is a threshold."""
        if self.threshold_ is None:
            return scores.argmax(axis=1)
        place, chances = class_place(self.threshold_[0], self.classes_), self.calibration_.probabilities(scores)
        others = np.where(np.arange(len(self.classes_)) == place, -np.inf, scores).argmax(axis=1)
        return np.where(chances[:, place] >= self.threshold_[1], place, others)

    def decision_function(self, X: Items | Dataset) -> np.ndarray:
        """One score an item for two classes, where positive favours `classes_[1]`; else one for each class."""
        scores = self._scores(self.prepared(X))
        return scores if scores.shape[1] > 2 else scores[:, 0] if scores.shape[1] == 1 else scores[:, 1] - scores[:, 0]

    def predict(self, X: Items | Dataset) -> np.ndarray:
        """The class of each item."""
        return self.answers(X).predicted

    def predict_with_scores(self, X: Items | Dataset) -> tuple[np.ndarray, np.ndarray]:
        """The predictions, and the decision value of each in favour of the predicted class."""
        answers = self.answers(X)
        return answers.predicted, answers.winning_scores

    def predict_proba(self, X: Items | Dataset) -> np.ndarray:
        """Items × `classes_`, calibrated on training items that were held out. The first call may take a fit's time."""
        scores = self._scores(self.prepared(X))
        return self.calibration_.probabilities(scores)

    def predict_sets(self, X: Items | Dataset, coverage: float = 0.9) -> list[list[Hashable]]:
        """For each item the classes, likeliest first, that hold the true one for that share of new items."""
        chances = self.predict_proba(X)
        return self.calibration_.named_sets(chances, coverage, self.classes_)

    def doubts(self, X: Items | Dataset) -> list[str]:
        """For each item, why it is unlike anything in training; or "" if it is not."""
        items = self.prepared(X)
        return self.familiarity_.doubts(items) if self.familiarity_ else [""] * len(items)

    def with_threshold(self, label: Hashable, probability: float | None) -> Self:
        """A copy that predicts `label` from that probability on, and else the best other class. None takes it off."""
        check_is_fitted(self)
        model, label = copy.copy(self), self.classes_.tolist()[class_place(label, self.classes_)]
        model.threshold_ = (
            None if probability is None else (label, check_number("The threshold", probability, 0, 1, closed=True))
        )
        return model

    def column_shares(self, item: Any, label: Hashable) -> dict[str, float]:
        """For an item made of several columns, each one's share in the score for `label`. Else there are none."""
        if not (self.reading_ and self.reading_.joined):
            return {}
        parts, place = tokens_by_column(self.prepared([item])[0], self.reading_), class_place(label, self.classes_)
        shares = shapley_shares(parts, lambda items: by_class(self._scores(items))[:, place])
        return dict(zip(self.reading_.joined, shares.tolist(), strict=True))

    @property
    def calibration_(self) -> Calibration:
        return self.experience_.calibration_of(self)

    @property
    def familiarity_(self) -> Familiarity | None:
        return self.experience_.familiarity_of_items()

    def score(self, X: Items, y: Labels, sample_weight: Sequence[float] | np.ndarray | None = None) -> float:
        """The share of correct predictions, for labels of any kind."""
        return float(np.average(matches(self.predict(X), y), weights=sample_weight))

    def settings_used(self) -> dict[str, object]:
        """The settings that decided this model, with "auto" replaced by what it chose."""
        return {name: settings_of(self)[name] for name in self.main_settings}


def in_blocks(compute: Callable[[Any], np.ndarray], items: Items, width: int, columns: int) -> np.ndarray:
    """Items × `columns`, from so few items at a time that `width` numbers for each take little memory."""
    parts = []
    for rows in spans(len(items), max(1, _BLOCK_CELLS // max(200, width))):
        with watch_as("Predicting", rows.start / len(items), rows.stop / len(items)):
            parts.append(compute(items[rows]))
    return np.vstack(parts) if parts else np.zeros((0, columns))


@dataclass(frozen=True)
class OneModel:
    """The path of an estimator that has none."""

    fitted: Classifier
    values = (None,)
    eligible = np.array([True])

    def predictions(self, items: Items) -> Iterator[tuple[int, Answers]]:
        yield self.fitted.size_.number, self.fitted.answers(items)

    def model(self, step: int) -> Classifier:
        return self.fitted


def path_of(estimator: Classifier, data: Dataset, including: float | None = None) -> ModelPath:
    if isinstance(estimator, HasPath):
        return estimator.fit_path(data.items, data.labels, including, data.groups)
    return OneModel(estimator.fit(data.items, data.labels, groups=data.groups))
