"""What the classifiers need from a similarity, and what all similarities of strings and trees share."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from gesl.edit.alphabet import encode
from gesl.edit.compare import typical_work
from gesl.edit.items import as_items, form_of
from gesl.edit.matching import Matcher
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


class EditSimilarity(Similarity):
    tree_distance: str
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

    def _matcher(self, X: Any, Y: Any, alphabet: Sequence[str] = ()) -> Matcher:
        check_is_fitted(self)
        sources = as_items(X)
        targets = sources if Y is None else as_items(Y)
        for item in (*sources[:1], *targets[:1]):
            if form_of(item) != self.form_:
                raise InputError(f"The model was trained on {_EXPECTED[self.form_]}.")
        x, y = encode(alphabet, sources, targets)
        return Matcher(x, y, self.tree_distance)
