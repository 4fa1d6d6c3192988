"""The sparse linear classifier on similarities to landmarks."""

from collections.abc import Callable
from typing import Any, ClassVar, Self, cast

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.base import clone

from gesl.cache import caching
from gesl.choices import ladder_to
from gesl.config import Value
from gesl.edit.items import Item
from gesl.errors import is_auto
from gesl.learn.path import class_scores
from gesl.model_selection.splits import Groups, Items, Labels
from gesl.models.base import Size, in_blocks
from gesl.models.estimator import Plan, saved_as, settings_of
from gesl.models.experience import FOLDS
from gesl.models.explanation import Explanation, explain
from gesl.models.inputs import RandomState
from gesl.models.landmark_path import LandmarkPath, LandmarkProblem, sample_sizes
from gesl.models.protocols import similarity_of
from gesl.models.similarity import Similarity, SimilarityClassifier, similarities_to
from gesl.models.training_set import ClassWeight, TrainingSet
from gesl.work import using_n_jobs


class LandmarkClassifier(SimilarityClassifier):
    """Classify by a weighted vote of similarities to a few training items, the reasonable points.

    The weights minimise the hinge loss plus `lam` times their absolute sum, which leaves most of them at zero.
    Several classes each get weights against the rest.

    Parameters
    ----------
    similarity : estimator
        Cloned and fitted. Wrap a fitted one in scikit-learn's `FrozenEstimator` to reuse it.
    lam : float or "auto"
        Larger values give fewer points. "auto" cross-validates, among models of up to 150 points a class, and 100
        more in all beyond 8,000 training items.
    refit_share : float
        Below 1, the chosen points get new weights under this share of `lam`. 1 is the paper's form.
    max_landmarks : int or "auto"
        How many training items may become reasonable points.
    measure : {"auto", "accuracy", "balanced_accuracy", "macro_f1", "auc"}
        What chooses `lam`. "auto" is accuracy, or balanced accuracy if one class has 80% of the items.
    class_weight : "auto", "balanced", dict or None
        "auto" is "balanced" under any measure but accuracy.

    Attributes
    ----------
    reasonable_points_, reasonable_items_, reasonable_labels_
        The points' indices into the training items, the items themselves, and their classes.
    coef_ : ndarray
        Their weights, with one row for two classes, where positive favours `classes_[1]`, else one a class.
    similarity_, lam_, classes_, notices_
        The fitted similarity, λ as used, the classes, and what was capped.

    Examples
    --------
    >>> model = gesl.LandmarkClassifier(gesl.Levenshtein(), lam=3).fit(words.items, words.labels)
    >>> model.predict(["nothing"]).tolist()
    ['english']
    """

    saved_fields = saved_as(
        labels="classes reasonable_labels", items="reasonable_items", counts="reasonable_points", numbers="coef",
        number="lam", count="n_landmarks", notices="notices", estimator="similarity",
    )  # fmt: skip
    refit_share = 1.0
    reasonable_points_: np.ndarray
    reasonable_items_: Items
    reasonable_labels_: np.ndarray
    coef_: np.ndarray
    lam_: float
    n_landmarks_: int

    def __init__(
        self,
        similarity: Similarity,
        *,
        lam: float | str = "auto",
        refit_share: float = 1.0,
        max_landmarks: int | str = "auto",
        n_jobs: int | None = None,
        random_state: RandomState = None,
        measure: str = "auto",
        class_weight: ClassWeight = "auto",
    ) -> None:
        self.similarity = similarity
        self.lam = lam
        self.refit_share = refit_share
        self.max_landmarks = max_landmarks
        self.n_jobs = n_jobs
        self.random_state = random_state
        self.measure = measure
        self.class_weight = class_weight

    @using_n_jobs
    @caching()
    def _fit(self, training: TrainingSet) -> dict[str, Any]:
        problem = LandmarkProblem.on(self, training)
        if not is_auto(self.lam):
            return problem.path(ladder_to(float(self.lam), problem.ladder)).attributes(-1)
        path = problem.path()
        step, calibration = path.cross_validated()
        return path.attributes(step) | {"calibration": calibration}

    def plan(self, training: TrainingSet) -> Plan:
        similarity = similarity_of(self._unfitted_similarity(0))
        own = sample_sizes(self, similarity, training)[2]
        if not isinstance(similarity, Similarity):
            return own
        learning = similarity.plan(training)
        fits = 1 + (FOLDS * 2 / 3 if is_auto(self.lam) and similarity.learns_from_labels else 0)
        return own.plus(learning, fits)._replace(notices=[*learning.notices, *own.notices])

    def for_share(self, share: float) -> Self:
        """The loss is a sum, so fewer items need a smaller λ for the same effect."""
        return clone(self).set_params(lam=self.lam_ * share)

    @using_n_jobs
    def fit_path(self, X: Items, y: Labels, including: float | None = None, groups: Groups = None) -> LandmarkPath:
        problem = LandmarkProblem.of(self, X, y, groups)
        path = problem.path()
        if including is None or including in path.values:
            return path
        return problem.path(
            sorted({*ladder_to(min(including, path.values[-1]), problem.ladder), including}, reverse=True)
        )

    @using_n_jobs
    def _scores(self, items: Items) -> np.ndarray:
        points = self.reasonable_items_

        def scores(block: Items) -> np.ndarray:
            return class_scores(similarities_to(self.similarity_, block, points), self.coef_)

        return in_blocks(scores, items, len(points), len(self.coef_))

    @using_n_jobs
    def explain(
        self, item: Item | ArrayLike, items: Items | None = None, labels: Labels | None = None, *, neighbours: int = 3
    ) -> Explanation:
        """Why `item` gets its prediction. With labelled `items`, also its nearest `neighbours` in each class."""
        alone = self.prepared(item.to_frame().T if isinstance(item, pd.Series) else [item])
        return explain(self, alone, None if items is None else self.prepared(items), labels, neighbours)

    @property
    def size_(self) -> Size:
        return Size(len(self.reasonable_points_))

    def settings_used(self) -> dict[str, object]:
        names = (*getattr(similarity_of(self), "main_settings", ()), "lam", "refit_share")
        return {name: settings_of(self)[name] for name in (names[:-1] if self.refit_share == 1 else names)}

    def is_sound(self) -> bool:
        size, classes = len(self.reasonable_items_), len(self.classes_)
        first = self.reasonable_items_[:1]
        return (
            classes >= 2
            and self.coef_.shape == (1 if classes == 2 else classes, size)
            and self.reasonable_points_.shape == self.reasonable_labels_.shape == (size,)
            and {*self.reasonable_labels_.tolist()} <= {*self.classes_.tolist()}
            and self._can_compare(self.reasonable_items_)
            and (
                not self.similarity_.matrix_per_class
                or similarities_to(self.similarity_, first, first).shape[:-2] in ((), (len(self.coef_),))
            )
        )


class WithOwnSimilarity(LandmarkClassifier):
    """Makes a similarity of the `similarity_class`, and has all of its parameters among its own."""

    similarity_class: ClassVar[type[Similarity]]

    def _unfitted_similarity(self, seed: int) -> Similarity:
        settings = {name: getattr(self, name) for name in self.similarity_class().get_params()}
        return self.similarity_class(**settings | {"random_state": seed})

    def is_sound(self) -> bool:
        return type(self.similarity_) is self.similarity_class and super().is_sound()


def of_similarity(name: str, kind: Callable[..., Value]) -> Value:
    """A property that gives an attribute of the fitted similarity. To an editor it is a plain attribute."""
    return cast(Value, property(lambda model: kind(getattr(model.similarity_, name))))
