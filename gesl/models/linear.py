"""What a practitioner tries first: the commonest class, and logistic regression on columns or on pieces of items."""

from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import Any

import numpy as np
from sklearn.utils import Tags

from gesl.cache import cached
from gesl.config import allowed_work
from gesl.edit.alphabet import encode, symbol_counts
from gesl.edit.items import Item, as_items, form_of
from gesl.edit.tree import Tree
from gesl.errors import Notice, check_choice, check_number
from gesl.kinds import kind_of
from gesl.kinds.reading import Reading
from gesl.kinds.vectors import as_vectors
from gesl.learn.blas import one_blas_thread
from gesl.models.base import Classifier, Size, in_blocks
from gesl.models.estimator import Plan, saved_as, with_parameters
from gesl.models.similarity import check_form, reading_for
from gesl.models.training_set import TrainingSet
from gesl.models.vectors.space import VectorSpace, taking_vectors
from gesl.work import report

_MOST_WEIGHTS = 400_000
_MOST_STEPS = 1_000
_LONGEST_GRAM = 4
# Nanoseconds for a symbol, and for a symbol and a class.
_COUNTING_WORK, _REGRESSION_WORK = 3_000, 400
# Joins the symbols of a piece into its name, and stands for what lies beyond an item's ends.
_JOINT, _END = "\x1f", "\x1e"


def ngrams(item: Sequence[str]) -> list[str]:
    symbols, sizes = [_END, *item, _END], range(1, _LONGEST_GRAM + 1)
    return [_JOINT.join(symbols[at : at + n]) for n in sizes for at in range(len(symbols) - n + 1)]


def label_bag(tree: Tree) -> list[str]:
    """Each node's label, alone and with its parent's."""
    edges = [(label, tree.labels[child]) for node, label in enumerate(tree.labels) for child in tree.children(node)]
    return [*tree.labels, *map(_JOINT.join, [(_END, tree.labels[0]), *edges])]


def tree_fragments(tree: Tree) -> list[str]:
    """Each label alone, with its parent, with its grandparent too, with its next sibling, and as a leaf."""
    above, found = {0: (_END, _END)}, []
    for node, label in enumerate(tree.labels):
        children = tree.children(node)
        above |= dict.fromkeys(children, (above[node][1], label))
        found += [(label,), ("below", above[node][1], label), ("below", *above[node], label)]
        found += [("beside", tree.labels[a], tree.labels[b]) for a, b in pairwise(children)]
        found += [] if children else [("leaf", label)]
    return [*map(_JOINT.join, found)]


def positions(item: Sequence[str]) -> list[str]:
    """Each symbol with its place, counted from both ends."""
    return [f"{place}{_JOINT}{symbol}" for at, symbol in enumerate(item) for place in (at, at - len(item))]


PIECES: dict[str, Callable[[Any], list[str]]] = {
    "ngrams": ngrams,
    "positions": positions,
    "labels": label_bag,
    "fragments": tree_fragments,
}


@with_parameters
class MajorityClassifier(Classifier):
    """Always the commonest class. A class's score is the logarithm of its share."""

    saved_fields = saved_as(labels="classes", numbers="shares")

    def _training_items(self, X: Any) -> Any:
        return kind_of(X).check(X)

    _checked = _training_items

    def _fit(self, training: TrainingSet) -> dict[str, Any]:
        sizes = np.bincount(training.targets, training.sample_weights)
        return {"shares_": sizes / sizes.sum()}

    def _scores(self, items: Any) -> np.ndarray:
        return np.tile(np.log(self.shares_), (len(items), 1))

    @property
    def size_(self) -> Size:
        return Size(0)

    def is_sound(self) -> bool:
        return self.shares_.shape == (len(self.classes_),) and len(self.classes_) >= 2 and self.shares_.min() > 0


class LogisticClassifier(Classifier):
    """A subclass says what the features are."""

    C: float
    main_settings = ("C",)
    saved_fields = saved_as(labels="classes", numbers="coef intercept", notices="notices")

    def _learn(self, features: Any, training: TrainingSet) -> dict[str, Any]:
        from sklearn.linear_model import LogisticRegression

        report("Fitting the regression")
        with one_blas_thread():
            fitted, C = LogisticRegression(solver="newton-cg", max_iter=_MOST_STEPS), check_number("C", self.C)
            # From scikit-learn 1.10, the penalty is alpha.
            fitted.set_params(**{"alpha": 1 / C} if hasattr(fitted, "alpha") else {"C": C})
            fitted.fit(features, training.targets, training.weights)
        stopped = Notice("unconverged", f"The regression stopped after {_MOST_STEPS:,} steps. Lower C.")
        notices = [stopped] if fitted.n_iter_.max() >= _MOST_STEPS else []
        return {"coef_": fitted.coef_, "intercept_": fitted.intercept_, "notices_": notices}

    @one_blas_thread()
    def _weighed(self, features: Any) -> np.ndarray:
        return features @ self.coef_.T + self.intercept_

    @property
    def size_(self) -> Size:
        return Size(self.n_weights_, "weight")

    @property
    def n_weights_(self) -> int:
        return int(self.coef_.size)

    def _has_weights_for(self, features: int) -> bool:
        rows = 1 if len(self.classes_) == 2 else len(self.classes_)
        return len(self.classes_) >= 2 and (self.coef_.shape, self.intercept_.shape) == ((rows, features), (rows,))


@with_parameters
class ColumnClassifier(LogisticClassifier):
    """Logistic regression on scaled columns."""

    C: float = 1.0

    saved_fields = LogisticClassifier.saved_fields | saved_as(estimator="space")

    def __sklearn_tags__(self) -> Tags:
        return taking_vectors(super().__sklearn_tags__())

    @property
    def n_features_in_(self) -> int:
        return len(self.space_.medians_)

    def _training_items(self, X: Any) -> np.ndarray:
        return as_vectors(X)

    def _checked(self, X: Any) -> np.ndarray:
        return self.space_.checked(X)

    def _fit(self, training: TrainingSet) -> dict[str, Any]:
        space = VectorSpace().fit(training.X)
        return self._learn(space.transform(training.items), training) | {"space_": space}

    def _scores(self, items: Any) -> np.ndarray:
        return self._weighed(self.space_.transform(items))

    def usual_reading(self) -> Reading:
        return Reading(kind="vectors", features=tuple(self.space_.columns_))

    def is_sound(self) -> bool:
        return type(self.space_) is VectorSpace and self._has_weights_for(self.space_.width)


@with_parameters
class PieceClassifier(LogisticClassifier):
    """Logistic regression on the TF-IDF of an item's `pieces`, the commonest of them if there are very many."""

    pieces: str = "ngrams"
    C: float = 1.0

    saved_fields = LogisticClassifier.saved_fields | saved_as(texts="vocabulary", numbers="idf", text="form")

    def _fit(self, training: TrainingSet) -> dict[str, Any]:
        from sklearn.feature_extraction.text import CountVectorizer

        items, classes, most = as_items(training.items), training.classes, int(allowed_work(_MOST_WEIGHTS))

        def count() -> tuple[list[str], Any]:
            report("Counting pieces")
            analyzer = PIECES[check_choice("pieces", self.pieces, PIECES)]
            counter = CountVectorizer(analyzer=analyzer, max_features=max(1, most // len(classes)), dtype=float)
            counts = counter.fit_transform(items)
            return counter.get_feature_names_out().tolist(), counts

        alphabet = sorted(symbol_counts(items))
        key = (self.pieces, most // len(classes), tuple(alphabet), encode(alphabet, items)[0].key)
        vocabulary, counts = cached(key, count)
        idf = 1 + np.log((1 + len(items)) / (1 + np.bincount(counts.indices, minlength=len(vocabulary))))
        if self.pieces == "positions":  # a symbol that is rare at a place is no more telling for that
            idf = np.ones_like(idf)
        own = {"vocabulary_": vocabulary, "idf_": idf, "form_": form_of(items[0])}
        return self._learn(_weighted(counts, idf), training) | own

    def plan(self, training: TrainingSet) -> Plan:
        symbols = sum(map(len, training.items))
        return Plan(solving=symbols * (_COUNTING_WORK + _REGRESSION_WORK * len(training.classes)))

    def _checked(self, X: Any) -> list[Item]:
        check_form((items := as_items(X))[:1], self.form_)
        return items

    def _scores(self, items: Any) -> np.ndarray:
        from sklearn.feature_extraction.text import CountVectorizer

        counter = CountVectorizer(analyzer=PIECES[self.pieces], vocabulary=self.vocabulary_, dtype=float)

        def scores(block: list[Item]) -> np.ndarray:
            return self._weighed(_weighted(counter.transform(block), self.idf_))

        return in_blocks(scores, items, 2_000, len(self.coef_))

    def usual_reading(self) -> Reading:
        return reading_for(self.form_)

    def is_sound(self) -> bool:
        size = len(set(self.vocabulary_))
        shaped = self.idf_.shape == (size,) == (len(self.vocabulary_),) and self._has_weights_for(size)
        return shaped and size > 0 and self.pieces in PIECES and self.form_ in ("text", "tokens", "trees")


def _weighted(counts: Any, idf: np.ndarray) -> Any:
    from sklearn.preprocessing import normalize

    weighted = counts.copy()
    weighted.data = (1 + np.log(counts.data)) * idf[counts.indices]
    return normalize(weighted)
