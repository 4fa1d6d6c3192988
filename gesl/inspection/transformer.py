"""ϕ as a step of a scikit-learn pipeline."""

from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, TransformerMixin, clone
from sklearn.frozen import FrozenEstimator
from sklearn.utils import Tags, get_tags
from sklearn.utils.validation import check_is_fitted

from gesl.errors import InputError
from gesl.inspection.space import phi_of
from gesl.models.classifier import GESLClassifier
from gesl.models.protocols import HasPoints


class PhiTransformer(TransformerMixin, BaseEstimator):
    """Turn items into ϕ: their similarities to the reasonable points of a classifier.

    Profiles give each point's vote, and then the fragments'. Where each class has its own similarity or votes, their
    columns stand one class after another.

    Parameters
    ----------
    classifier : estimator, optional
        One with reasonable points; `GESLClassifier()` if None. It is cloned and fitted, unless it is wrapped in
        scikit-learn's `FrozenEstimator`.

    Attributes
    ----------
    classifier_ : estimator
        The fitted classifier.

    Examples
    --------
    >>> phi = gesl.PhiTransformer(gesl.GESLClassifier(lam=3)).fit(words.items, words.labels)
    >>> phi.transform(["nothing"]).shape == (1, len(phi.classifier_.reasonable_items_))
    True
    """

    def __init__(self, classifier: BaseEstimator | None = None) -> None:
        self.classifier = classifier

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags, tags.target_tags.required = get_tags(self._given()).input_tags, True
        return tags

    def _given(self) -> BaseEstimator:
        return GESLClassifier() if self.classifier is None else self.classifier

    def fit(self, X: Any, y: Any = None) -> Self:
        fitted = clone(self._given()).fit(X, y)
        if not isinstance(model := fitted.estimator if isinstance(fitted, FrozenEstimator) else fitted, HasPoints):
            raise InputError(f"A {type(model).__name__} has no reasonable points. Give a GESLClassifier or its like.")
        self.classifier_: Any = model
        return self

    @property
    def n_features_in_(self) -> int:
        return int(self.classifier_.n_features_in_)

    def transform(self, X: Any) -> np.ndarray:
        check_is_fitted(self)
        return np.hstack([*phi_of(self.classifier_, self.classifier_.prepared(X))])
