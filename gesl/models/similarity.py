"""What the classifiers need from a similarity, and what all similarities of strings and trees share."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy.spatial.distance import cdist
from sklearn.base import BaseEstimator
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from gesl.edit.alphabet import encode
from gesl.edit.compare import cost_matrix, typical_work
from gesl.edit.items import as_items, form_of
from gesl.edit.matching import Matcher
from gesl.edit.operations import Prices
from gesl.edit.script import Step, edit_script
from gesl.errors import InputError

_EXPECTED = {
    "text": "strings. Pass each item as one str",
    "tokens": "lists of tokens. Split each item into a list, or read the file with the model's reading_",
    "trees": "trees. Make them with gesl.Tree.parse, or read the file with the model's reading_",
}


class Similarity(BaseEstimator):
    """`fit(X, y)`, then `similarity(X, Y)` in [−1, 1] and `dissimilarity(X, Y)`, each from every X to every Y."""

    def check_items(self, X: Any) -> Any:
        raise NotImplementedError

    def pair_work(self, items: Any) -> float:
        """Nanoseconds for one entry of a similarity matrix."""
        raise NotImplementedError

    def dissimilarity(self, X: Any, Y: Any = None) -> np.ndarray:
        raise NotImplementedError

    def squash(self, dissimilarities: np.ndarray) -> np.ndarray:
        raise NotImplementedError

    def similarity(self, X: Any, Y: Any = None) -> np.ndarray:
        return self.squash(self.dissimilarity(X, Y))

    def plain_distance(self, X: Any, Y: Any) -> np.ndarray:
        """How far apart items are before anything is learned."""
        return cdist(self.check_items(X), self.check_items(Y))


class EditSimilarity(Similarity):
    tree_distance: str
    n_jobs: int | None
    form_: str

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.string, tags.input_tags.two_d_array, tags.input_tags.one_d_array = True, False, True
        return tags

    def check_items(self, X: Any) -> list[Any]:
        return as_items(X)

    def pair_work(self, items: Any) -> float:
        (coded,) = encode([], items[:: len(items) // 1_000 + 1])
        return typical_work(Matcher(coded, coded, self.tree_distance), in_matrix=True)

    def plain_distance(self, X: Any, Y: Any) -> np.ndarray:
        return cost_matrix(self._matcher(X, Y), n_jobs=self.n_jobs)

    def script(self, a: Any, b: Any) -> list[Step]:
        return edit_script(a, b, tree_distance=self.tree_distance)

    def _matcher(self, X: Any, Y: Any, alphabet: Sequence[str] = ()) -> Matcher:
        check_is_fitted(self)
        sources = as_items(X)
        targets = sources if Y is None else as_items(Y)
        for item in (*sources[:1], *targets[:1]):
            if form_of(item) != self.form_:
                raise InputError(f"The model was trained on {_EXPECTED[self.form_]}.")
        x, y = encode(alphabet, sources, targets)
        return Matcher(x, y, self.tree_distance)


class CostSimilarity(EditSimilarity):
    """K = 2 exp(−e) − 1, where e prices a script by a matrix with the gap first."""

    alphabet_: list[str]
    costs_: np.ndarray
    learned_: np.ndarray
    unseen_cost_: float

    def dissimilarity(self, X: Any, Y: Any = None) -> np.ndarray:
        """e_G from each item of X to each item of Y."""
        check_is_fitted(self)
        return cost_matrix(self._matcher(X, Y, self.alphabet_), Prices.of(self.costs_, self.unseen_cost_), self.n_jobs)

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
