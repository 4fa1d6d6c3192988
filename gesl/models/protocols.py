"""What a model can do. A page or a report asks for the capability that it draws, never for a class."""

from collections.abc import Sequence
from typing import Any, Protocol, TypeVar, runtime_checkable

import numpy as np
from sklearn.frozen import FrozenEstimator

from gesl.edit.script import Step
from gesl.model_selection.curves import ModelPath

Capability = TypeVar("Capability")


@runtime_checkable
class HasSimilarity(Protocol):
    similarity_: Any


@runtime_checkable
class HasPath(Protocol):
    def fit_path(self, X: Any, y: Any, including: Any = None, groups: Any = None) -> ModelPath:
        """A model for each usual value of the setting that decides its size, and for the value `including`."""


@runtime_checkable
class Explains(Protocol):
    def explain(self, item: Any) -> Any: ...


@runtime_checkable
class CountsWeights(Protocol):
    """Its examples alone would understate its size."""

    @property
    def n_weights_(self) -> int: ...


@runtime_checkable
class HasPoints(Protocol):
    """Classifies by a few training items."""

    classes_: np.ndarray
    reasonable_points_: np.ndarray
    reasonable_items_: Any
    reasonable_labels_: np.ndarray


@runtime_checkable
class Votes(HasPoints, HasSimilarity, Protocol):
    """Its score is a weighted sum of similarities to its points, so it has a ϕ-space, and explains by votes."""

    coef_: np.ndarray
    lam_: float
    n_landmarks_: int

    def column_shares(self, item: Any, label: Any) -> dict[str, float]: ...

    def predict(self, X: Any) -> np.ndarray: ...

    def explain(self, item: Any, items: Any = None, labels: Any = None) -> Any: ...


@runtime_checkable
class HasProfiles(HasPoints, Protocol):
    """Each position of each point has its own costs, so it has logos, and explains symbol by symbol."""

    step_weights_: np.ndarray


@runtime_checkable
class HasScripts(Protocol):
    def script(self, a: Any, b: Any) -> list[Step]: ...

    def step_cost(self, step: Step) -> float: ...

    def dissimilarity(self, X: Any, Y: Any = None) -> np.ndarray: ...

    def plain_distance(self, X: Any, Y: Any) -> np.ndarray: ...

    def squash(self, dissimilarities: np.ndarray) -> np.ndarray: ...


@runtime_checkable
class HasCosts(HasScripts, Protocol):
    """Prices edits by one matrix, with the gap first."""

    alphabet_: list[str]
    costs_: np.ndarray
    learned_: np.ndarray
    unseen_cost_: float
    tree_distance: str
    symmetric: bool
    scripts: str

    def cell_of(self, step: Step) -> tuple[int, int] | None: ...


@runtime_checkable
class HasMatrix(Protocol):
    """Compares vectors through a learned matrix, or one for each class."""

    def matrix_factors(self, index: int) -> tuple[np.ndarray, np.ndarray]:
        """A and B with M = A Bᵀ, so that a thousand features need no million entries."""

    def coordinate_names(self, features: Sequence[str]) -> list[str]: ...


def similarity_of(model: Any) -> Any:
    """The fitted similarity that a model is or holds, without any `FrozenEstimator` around it."""
    similarity = model.similarity_ if isinstance(model, HasSimilarity) else model
    return similarity.estimator if isinstance(similarity, FrozenEstimator) else similarity


def part_with(model: object, capability: type[Capability]) -> Capability | None:
    """The model, or else its similarity, if that has the capability."""
    return next((part for part in (model, similarity_of(model)) if isinstance(part, capability)), None)
