"""The sparse linear classifier on similarities to landmarks."""

import copy
from dataclasses import replace
from functools import partial
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from gesl.cache import cached, digest
from gesl.config import check_work
from gesl.errors import InputError, check_count, check_number, is_auto
from gesl.kinds.reading import Reading
from gesl.learn.path import (
    LADDER,
    POINTS_PER_CLASS,
    LambdaPath,
    class_scores,
    class_signs,
    fit_path,
    ladder_to,
    predicted_classes,
)
from gesl.model_selection.splits import assign_parts
from gesl.models.explanation import Explanation, explain
from gesl.models.inputs import encode_labels, items_for, label_array, seed_of, stratified_sample, taken
from gesl.work import run_blocks, spans, watch_as

DEFAULT_LANDMARKS = 1_600
MAX_ROWS = 8_000

_FEWEST_LANDMARKS = 100
_FEWEST_ROWS = 300
_FOLDS = 3
_EXTRA_POINTS = 100
_BLOCK_CELLS = 4_000_000


class SimilarityClassifier(ClassifierMixin, BaseEstimator):
    """What classifiers over a similarity share."""

    similarity: Any
    similarity_: Any
    classes_: np.ndarray
    reading_: Reading | None

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.string = tags.input_tags.one_d_array = True
        return tags

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """The share of right predictions, for labels of any kind."""
        predicted, labels = self.predict(X), label_array(y)
        if not len(predicted) == len(labels) > 0:
            raise InputError(f"There are {len(predicted):,} items and {len(labels):,} labels. Give one for each.")
        right = [found == label for found, label in zip(predicted.tolist(), labels.tolist(), strict=True)]
        return float(np.average(right, weights=sample_weight))

    def _unfitted_similarity(self, seed: int) -> Any:
        if not hasattr(self.similarity, "similarity"):
            raise InputError("similarity must be an estimator with a similarity(X, Y) method, such as gesl.GESL().")
        similarity = clone(self.similarity)
        if similarity.get_params().get("random_state", 0) is None:
            similarity.set_params(random_state=seed)
        return similarity


class LandmarkClassifier(SimilarityClassifier):
    """Classify by a weighted vote of similarities to a few training items, the reasonable points.

    The weights minimise the hinge loss plus `lam` times their absolute sum, which leaves most of them at zero.
    Several classes each get weights against the rest.

    Parameters
    ----------
    similarity : cloned and fitted. Wrap a fitted one in scikit-learn's `FrozenEstimator` to reuse it.
    lam : larger values give fewer points. "auto" cross-validates, among models of up to 150 points a class,
        and 100 more in all beyond 8,000 training items.
    refit_share : below 1, the chosen points get new weights under this share of `lam`. 1 is the paper's form.
    max_landmarks : how many training items may become reasonable points.

    Attributes
    ----------
    reasonable_points_ : their indices into the training items; also `reasonable_items_` and `reasonable_labels_`.
    coef_ : their weights, with one row for two classes, where positive favours `classes_[1]`, else one a class.
    similarity_, lam_, classes_, notices_ : the fitted similarity, λ as used, the classes, and what was capped.
    """

    refit_share = 1.0

    def __init__(
        self,
        similarity: Any,
        *,
        lam: float | str = "auto",
        refit_share: float = 1.0,
        max_landmarks: int | str = "auto",
        n_jobs: int | None = None,
        random_state: Any = None,
    ) -> None:
        self.similarity = similarity
        self.lam = lam
        self.refit_share = refit_share
        self.max_landmarks = max_landmarks
        self.n_jobs = n_jobs
        self.random_state = random_state

    def fit(self, X: Any, y: Any) -> Self:
        training = Training(self, X, y)
        if is_auto(self.lam):
            path = training.path()
            training.finish(self, path, path.best(training.cross_validated(path)))
        else:
            training.finish(self, training.refitted(training.chosen(ladder_to(float(self.lam))).only(-1)), 0)
        return self

    def decision_function(self, X: Any) -> np.ndarray:
        """One score an item for two classes, and one for each class otherwise."""
        check_is_fitted(self)
        items, points = items_for(self.similarity_, X), self.reasonable_items_
        scores = np.zeros((len(items), len(self.coef_)))
        for rows in spans(len(items) if len(points) else 0, max(1, _BLOCK_CELLS // max(200, len(points)))):
            with watch_as("Predicting", rows.start / len(items), rows.stop / len(items)):
                scores[rows] = class_scores(self.similarity_.similarity(items[rows], points), self.coef_)
        return scores[:, 0] if len(self.coef_) == 1 else scores

    def predict(self, X: Any) -> np.ndarray:
        return self.predict_with_scores(X)[0]

    def explain(self, item: Any, items: Any = None, labels: Any = None, *, neighbours: int = 3) -> Explanation:
        """Why `item` gets its prediction. With labelled `items`, also its nearest `neighbours` in each class."""
        check_is_fitted(self)
        return explain(self, item, items, labels, neighbours)

    def settings_used(self) -> dict[str, Any]:
        """The settings that decided this model, with "auto" replaced by what it chose."""
        similarity = getattr(self.similarity_, "estimator", self.similarity_)
        given = {name: getattr(similarity, f"{name}_", value) for name, value in similarity.get_params().items()}
        shown = getattr(similarity, "main_settings", ())
        refit = {} if self.refit_share == 1 else {"refit_share": self.refit_share}
        return {name: given[name] for name in shown} | {"lam": self.lam_} | refit

    def predict_with_scores(self, X: Any) -> tuple[np.ndarray, np.ndarray]:
        """The predictions, and the decision value of each in favour of the predicted class."""
        scores = self.decision_function(X).reshape(-1, len(self.coef_))
        strength = np.abs(scores[:, 0]) if len(self.coef_) == 1 else scores.max(axis=1)
        return self.classes_[predicted_classes(scores)], strength


class Training:
    """A classifier's fit up to the choice of λ, so that many values can share the similarities."""

    def __init__(self, model: LandmarkClassifier, X: Any, y: Any) -> None:
        if not is_auto(model.lam):
            check_number("lam", model.lam)
        check_number("refit_share", model.refit_share, 0, 1)
        self.model, self.seed = model, seed_of(model.random_state)
        similarity = model._unfitted_similarity(self.seed)
        self.items = items_for(similarity, X)
        self.labels, self.classes = encode_labels(y, len(self.items))
        self.signs = class_signs(self.classes, len(self.labels))
        self.notices: list[str] = []
        self.rows, self.landmarks = self._sample(similarity)
        self.similarity = similarity.fit(self.items, self.classes)
        self.landmark_items = taken(self.items, self.landmarks)
        self.matrix = self.similarities(taken(self.items, self.rows))
        self._row_signs = np.ascontiguousarray(self.signs[:, self.rows])
        self._key = digest(self.matrix, self._row_signs)

    def _sample(self, similarity: Any) -> tuple[np.ndarray, np.ndarray]:
        work = getattr(similarity, "pair_work", lambda _: 10.0)(self.items)
        matrices = len(self.signs) if getattr(similarity, "matrix_per_class", False) else 1
        total, cells = len(self.items), AUTOMATIC_SECONDS * 1e9 / work
        if is_auto(self.model.max_landmarks):
            landmarks = min(total, max(_FEWEST_LANDMARKS, min(DEFAULT_LANDMARKS // matrices, int(cells**0.5))))
        else:
            landmarks = min(total, check_count("max_landmarks", self.model.max_landmarks))
        rows = min(total, max(landmarks, _FEWEST_ROWS, min(MAX_ROWS, int(cells / landmarks))))
        check_work(
            f"Comparing {rows:,} items with {landmarks:,} landmarks",
            rows * landmarks * work,
            8 * rows * (3 * landmarks * matrices + 2 * POINTS_PER_CLASS * len(self.signs)),
            "Lower max_landmarks, or use fewer classes, or fewer or shorter items.",
        )
        if rows < total:
            self.notices.append(f"The classifier was trained on a sample of {rows:,} of the {total:,} items.")
        if landmarks < total:
            self.notices.append(f"Reasonable points were chosen among {landmarks:,} of the {total:,} items.")
        chosen = stratified_sample(self.classes, rows, self.seed)
        return chosen, chosen[stratified_sample(self.classes[chosen], landmarks, self.seed)]

    def similarities(self, items: Any) -> np.ndarray:
        return np.asarray(self.similarity.similarity(items, self.landmark_items), float)

    @property
    def most_points(self) -> int:
        """For each class. Beyond the rows that a fit uses, more data pays only if the model may grow too."""
        return POINTS_PER_CLASS + (len(self.items) > MAX_ROWS) * _EXTRA_POINTS // len(self.signs)

    def path(self, down_to: float | None = None, points: int | None = None, also: float | None = None) -> LambdaPath:
        """Down to a given λ, stopping at `also` too; or else until the models pass so many `points` a class."""
        lams, limit = (list(LADDER), points or self.most_points) if down_to is None else (ladder_to(down_to), None)
        path = self.refitted(self.chosen(sorted({*lams, also or lams[0]}, reverse=True), limit))
        return replace(path, most_points=self.most_points)

    def chosen(self, lams: list[float], points: int | None = None, size: int | None = None) -> LambdaPath:
        """The path before any refit."""
        solve = partial(fit_path, self.matrix, self._row_signs, lams, points, self.model.n_jobs, size)
        return cached(("path", self._key, tuple(lams), points, size), solve)

    def refitted(self, path: LambdaPath) -> LambdaPath:
        if (share := self.model.refit_share) == 1:
            return path
        solve = partial(path.refitted, self.matrix, self._row_signs, share, self.model.n_jobs)
        return cached(("refit", self._key, digest(path.lams, path.weights), share), solve)

    def cross_validated(self, path: LambdaPath) -> np.ndarray:
        """The accuracy at each λ that may be chosen. The similarity is not fitted anew for each fold."""
        classes = self.classes[self.rows]
        folds = assign_parts(taken(self.items, self.rows), classes, [1] * _FOLDS, self.seed)
        landmark_folds = folds[np.searchsorted(self.rows, self.landmarks)]
        lams = path.lams[: np.flatnonzero(path.small)[-1] + 1]

        def right_answers(fold: int) -> np.ndarray:
            held, usable = folds == fold, np.flatnonzero(landmark_folds != fold)
            if not held.any() or not len(usable):
                return np.zeros(len(lams))
            # The loss is a sum, so fewer items need a smaller λ for the same effect.
            signs = np.ascontiguousarray(self.signs[:, self.rows[~held]])
            matrix = self.matrix[..., ~held, :][..., usable]
            inner = fit_path(matrix, signs, list(lams * (~held).mean()), None, 1)
            inner = inner.refitted(matrix, signs, self.model.refit_share, 1)
            return inner.accuracies(self.matrix[..., held, :][..., usable], classes[held]) * held.sum()

        with watch_as("Choosing λ", 0, 1):
            right = sum(run_blocks(right_answers, range(_FOLDS), "Choosing λ", self.model.n_jobs))
        # The fit to the training items counts as one more item. It decides only where there are very few.
        right += path.accuracies(self.matrix, classes)[: len(lams)]
        return np.pad(right / (len(classes) + 1), (0, len(path.lams) - len(lams)))

    def finish(self, model: LandmarkClassifier, path: LambdaPath, step: int) -> None:
        """Make `model` the classifier at one step of a path."""
        used = np.flatnonzero(path.weights[step].any(axis=0))
        model.classes_, model.similarity_, model.reading_ = self.labels, self.similarity, None
        model.lam_, model.coef_ = float(path.lams[step]), path.weights[step][:, used]
        model.reasonable_points_ = self.landmarks[used]
        model.reasonable_items_ = taken(self.items, self.landmarks[used])
        model.reasonable_labels_ = self.labels[self.classes[self.landmarks[used]]]
        model.n_landmarks_ = len(self.landmarks)
        model.notices_ = [*getattr(self.similarity, "notices_", ()), *self.notices]
        if not len(used):
            model.notices_.append(
                f"At λ = {model.lam_:g} no point gets a weight, so one class is always predicted. Lower λ."
            )

    def model_at(self, path: LambdaPath, step: int) -> LandmarkClassifier:
        """The very model that `fit` would give with that step's λ."""
        model = copy.copy(self.model).set_params(lam=float(path.lams[step]))
        self.finish(model, path, step)
        return model
