"""What the classifiers need from a similarity, and what all similarities of strings and trees share."""

from collections.abc import Iterable, Sequence
from typing import Any, ClassVar, Self, cast

import numpy as np
from sklearn.base import BaseEstimator, clone
from sklearn.utils import Tags, get_tags
from sklearn.utils.validation import check_is_fitted, has_fit_parameter

from gesl.choices import TREE_DISTANCES
from gesl.edit.alphabet import encode
from gesl.edit.compare import cost_matrix, distance_work
from gesl.edit.items import Item, as_items, form_of
from gesl.edit.matching import Matcher
from gesl.edit.operations import Prices
from gesl.edit.script import Step, edit_script
from gesl.errors import InputError
from gesl.kinds.reading import Reading
from gesl.kinds.vectors import column_names
from gesl.model_selection.splits import Items
from gesl.models.base import Classifier
from gesl.models.estimator import Estimator, saved_as
from gesl.models.inputs import items_for
from gesl.models.protocols import similarity_of
from gesl.models.training_set import TrainingSet
from gesl.work import using_n_jobs

_EXPECTED = {
    "text": "strings. Pass each item as one str",
    "tokens": "lists of tokens. Split each item into a list, or read the file with the model's reading_",
    "trees": "trees. Make them with gesl.Tree.parse, or read the file with the model's reading_",
}


def check_form(items: Iterable[Item], form: str) -> None:
    if any(form_of(item) != form for item in items):
        raise InputError(f"The model was trained on {_EXPECTED[form]}.")


def reading_for(form: str) -> Reading:
    return Reading(kind="trees" if form == "trees" else "strings", tokens=form == "tokens")


class Similarity(Estimator):
    """`fit(X, y)`, then `similarity(X, Y)` in [−1, 1] and `dissimilarity(X, Y)`, each from every X to every Y."""

    learns_from_labels: ClassVar[bool] = False
    matrix_per_class: ClassVar[bool] = False

    def check_items(self, X: Items) -> Items:
        raise NotImplementedError

    def usual_reading(self) -> Reading:
        raise NotImplementedError

    def for_refitting(self) -> Self:
        """An unfitted copy, to learn the like from a part of the training items."""
        return clone(self)

    def pair_work(self, items: Items) -> float:
        """Nanoseconds for one entry of a similarity matrix."""
        raise NotImplementedError

    def dissimilarity(self, X: Items, Y: Items | None = None) -> np.ndarray:
        raise NotImplementedError

    def squash(self, dissimilarities: np.ndarray) -> np.ndarray:
        raise NotImplementedError

    def similarity(self, X: Items, Y: Items | None = None) -> np.ndarray:
        return self.squash(self.dissimilarity(X, Y))

    def plain_distance(self, X: Items, Y: Items) -> np.ndarray:
        """How far apart items are before anything is learned."""
        raise NotImplementedError


class EditSimilarity(Similarity):
    tree_distance: str
    n_jobs: int | None
    form_: str

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.string, tags.input_tags.two_d_array, tags.input_tags.one_d_array = True, False, True
        return tags

    def check_items(self, X: Items) -> list[Item]:
        return as_items(X)

    def pair_work(self, items: Items) -> float:
        return distance_work(cast(list[Item], items), self.tree_distance)

    def usual_reading(self) -> Reading:
        return reading_for(self.form_)

    def is_sound(self) -> bool:
        return self.form_ in _EXPECTED and self.tree_distance in TREE_DISTANCES

    @using_n_jobs
    def plain_distance(self, X: Items, Y: Items) -> np.ndarray:
        return cost_matrix(self._matcher(X, Y))

    def script(self, a: Item, b: Item) -> list[Step]:
        return edit_script(a, b, tree_distance=self.tree_distance)

    def _matcher(self, X: Items, Y: Items | None, alphabet: Sequence[str] = ()) -> Matcher:
        check_is_fitted(self)
        sources = as_items(X)
        targets = sources if Y is None else as_items(Y)
        check_form([*sources[:1], *targets[:1]], self.form_)
        x, y = encode(alphabet, sources, targets)
        return Matcher(x, y, self.tree_distance)


class CostSimilarity(EditSimilarity):
    """K = 2 exp(−e) − 1, where e prices a script by a matrix with the gap first."""

    alphabet_: list[str]
    costs_: np.ndarray
    learned_: np.ndarray
    unseen_cost_: float
    symmetric = False
    scripts = "shortest"
    saved_fields = saved_as(
        text="form", texts="alphabet", notices="notices", numbers="costs", flags="learned", number="unseen_cost"
    )

    def is_sound(self) -> bool:
        side = len(self.alphabet_) + 1
        return (
            super().is_sound()
            and len(set(self.alphabet_)) == side - 1
            and self.costs_.shape == self.learned_.shape == (side, side)
            and min(self.costs_.min(), self.unseen_cost_) >= 0
        )

    @using_n_jobs
    def dissimilarity(self, X: Items, Y: Items | None = None) -> np.ndarray:
        """e_G from each item of X to each item of Y."""
        check_is_fitted(self)
        return cost_matrix(self._matcher(X, Y, self.alphabet_), Prices.of(self.costs_, self.unseen_cost_))

    def squash(self, dissimilarities: np.ndarray) -> np.ndarray:
        similarities = np.negative(dissimilarities)  # the one new array: these matrices are large
        np.exp(similarities, out=similarities)
        similarities *= 2
        similarities -= 1
        return similarities

    def cell_of(self, step: Step) -> tuple[int, int] | None:
        """Where a step's cost is in the matrix, or None if it has a foreign symbol."""
        axis = [None, *self.alphabet_]
        return (axis.index(step.source), axis.index(step.target)) if {step.source, step.target} <= {*axis} else None

    def step_cost(self, step: Step) -> float:
        cell = self.cell_of(step)
        return 0.0 if step.action == "keep" else self.unseen_cost_ if cell is None else float(self.costs_[cell])


class SimilarityClassifier(Classifier):
    """What classifiers over a similarity share."""

    similarity: Similarity
    similarity_: Any

    def usual_reading(self) -> Reading:
        return similarity_of(self).usual_reading()

    def _unfitted_similarity(self, seed: int) -> Similarity:
        if not callable(getattr(self.similarity, "similarity", None)):
            raise InputError("similarity must be an estimator with a similarity(X, Y) method, such as gesl.GESL().")
        similarity = clone(self.similarity)
        if similarity.get_params().get("random_state", 0) is None:
            similarity.set_params(random_state=seed)
        return similarity

    def __sklearn_tags__(self) -> Tags:
        tags, similarity = super().__sklearn_tags__(), self._unfitted_similarity(0)
        if isinstance(similarity, BaseEstimator):
            tags.input_tags = get_tags(similarity).input_tags
        return tags

    @property
    def n_features_in_(self) -> int:
        return int(self.similarity_.n_features_in_)

    def _training_items(self, X: Items) -> Items:
        return items_for(self._unfitted_similarity(0), X)

    def _checked(self, X: Items) -> Items:
        return items_for(self.similarity_, X)

    def _can_compare(self, items: Items) -> bool:
        """Whether loaded items are such as the similarity takes. If they are not, this may also raise."""
        checked = self.similarity_.check_items(items)
        return not isinstance(self.similarity_, EditSimilarity) or {*map(form_of, checked)} <= {self.similarity_.form_}


def similarities_to(similarity: Similarity, items: Items, points: Items) -> np.ndarray:
    """Items × points, of which there may be none; with a first axis if each class has a similarity of its own."""
    return np.asarray(similarity.similarity(items, points), float) if len(points) else np.zeros((len(items), 0))


def fit_similarity(similarity: Similarity, training: TrainingSet) -> Similarity:
    """On the checked items; or on a table of numbers as it was given, so that it learns the columns' names."""
    is_named = isinstance(training.items, np.ndarray) and column_names(training.X)
    more = {"groups": training.groups} if has_fit_parameter(similarity, "groups") else {}
    return similarity.fit(training.X if is_named else training.items, training.targets, **more)
