"""The six methods, each as a few candidate estimators. A script is written from the very estimator that was scored."""

from dataclasses import dataclass
from functools import partial
from itertools import product
from typing import Any, Self

import numpy as np
from sklearn.base import clone
from sklearn.dummy import DummyClassifier
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

import gesl
from gesl.errors import InputError
from gesl.models.classifier import GESLClassifier
from gesl.models.landmarks import LandmarkClassifier
from gesl.models.levenshtein import SHAPES, Levenshtein, median_distance
from gesl.models.neighbours import NeighboursClassifier
from gesl.models.vectors.fixed import Bilinear
from gesl.models.vectors.sllc import SLLCClassifier
from gesl.triaging.pool import MAX_LANDMARK_CLASSES, Pool

_KS = (1, 3, 5, 9, 15)
_SVM_CS = (1, 10)
_LOGISTIC_CS = (1, 10, 100)
_MAX_WEIGHTS = 400_000
_MAX_CLASSES = {"plain": MAX_LANDMARK_CLASSES, "learned": MAX_LANDMARK_CLASSES, "svm": 300}


@dataclass(frozen=True)
class Method:
    """`candidates` maps settings, in words, to estimators."""

    role: str
    name: str
    candidates: dict[str, Any]
    tries_each_lam: bool = False

    def check_suits(self, classes: int) -> None:
        if classes > (most := _MAX_CLASSES.get(self.role, classes)):
            raise InputError(f"It is too slow for {classes:,} classes. Join them into {most} or fewer to try it.")


# These three are copied into scripts, so they use nothing but NumPy and gesl's public names.
def ngrams(item: Any) -> list[tuple[str, ...]]:
    """Every run of 1 to 4 symbols. An empty symbol marks each end."""
    symbols = ["", *item, ""]
    return [tuple(symbols[at : at + n]) for n in (1, 2, 3, 4) for at in range(len(symbols) - n + 1)]


def label_bag(tree: Any) -> list[tuple[str, ...]]:
    """Each node's label, alone and with its parent's."""
    edges = [(label, tree.labels[child]) for node, label in enumerate(tree.labels) for child in tree.children(node)]
    return [*zip(tree.labels), ("", tree.labels[0]), *edges]


def edit_kernel(X: Any, Y: Any, rate: float) -> Any:
    return np.exp(-rate * gesl.edit_distances(X, Y))


def methods_for(pool: Pool) -> list[Method]:
    """The quick ones first."""
    majority = Method("majority", "Majority class", {"": DummyClassifier(strategy="most_frequent")})
    ks = [k for k in _KS if k == 1 or k <= len(pool.train) / 4]
    return [majority, *(_for_vectors if pool.data.kind == "vectors" else _for_edits)(pool, ks)]


def _logistic(c: float) -> LogisticRegression:
    return LogisticRegression(C=c, solver="newton-cg", max_iter=1_000)


def _for_edits(pool: Pool, ks: list[int]) -> list[Method]:
    trees, seed = pool.data.kind == "trees", pool.seed
    # Only the grid's range comes from the distances, and no label is used.
    usual = median_distance(pool.distances[: len(pool.train) : 8, : len(pool.train)])
    rates = [float(f"{factor / usual:.2g}") for factor in (2, 1, 4)]
    svms = {
        f"g = {rate:g}, C = {c}": SVC(kernel=partial(edit_kernel, rate=rate), C=c)
        for rate, c in product(rates, _SVM_CS)
    }
    most = _MAX_WEIGHTS // len(set(pool.labels[pool.train]))
    counter = TfidfVectorizer(analyzer=label_bag if trees else ngrams, sublinear_tf=True, max_features=most)
    linear = {f"C = {c}": make_pipeline(counter, _logistic(c)) for c in _LOGISTIC_CS}
    plain = {f"{shape} shape": LandmarkClassifier(Levenshtein(shape), random_state=seed) for shape in SHAPES}
    return [
        Method("neighbours", "Edit k-NN", {f"k = {k}": NeighboursClassifier(Levenshtein(), k=k) for k in ks}),
        Method("svm", "SVM on edit distance", svms),
        Method("linear", f"{'Label bags' if trees else 'N-grams'} + logistic regression", linear),
        Method("plain", "Unit-cost classifier" if trees else "Levenshtein classifier", plain, tries_each_lam=True),
        Method("learned", "GESL", {"": GESLClassifier(random_state=seed)}, tries_each_lam=True),
    ]


def _for_vectors(pool: Pool, ks: list[int]) -> list[Method]:
    def scaled(classifier: Any) -> Pipeline:
        return make_pipeline(SimpleImputer(keep_empty_features=True), StandardScaler(), classifier)

    gammas = [float(f"{factor / len(pool.data.features):.2g}") for factor in (1, 0.25, 4)]
    svms = {f"g = {gamma:g}, C = {c}": scaled(SVC(gamma=gamma, C=c)) for gamma, c in product(gammas, _SVM_CS)}
    spaces, seed = {"no kernel PCA": False, "kernel PCA": True}, pool.seed
    plain = {name: LandmarkClassifier(Bilinear(kernel_pca=on), random_state=seed) for name, on in spaces.items()}
    learned = {name: SLLCClassifier(kernel_pca=on, random_state=seed) for name, on in spaces.items()}
    return [
        Method("neighbours", "k-NN", {f"k = {k}": scaled(KNeighborsClassifier(k)) for k in ks}),
        Method("svm", "RBF SVM", svms),
        Method("linear", "Logistic regression", {f"C = {c}": scaled(_logistic(c)) for c in (0.1, *_LOGISTIC_CS)}),
        Method("plain", "Plain bilinear classifier", plain, tries_each_lam=True),
        # The scale of SLLC's similarity changes from fit to fit, so each fit must choose its own λ.
        Method("learned", "SLLC", learned),
    ]


def size_of(model: Any) -> tuple[int, str]:
    """What a fitted model must keep in order to predict."""
    last = model[-1] if isinstance(model, Pipeline) else model
    if isinstance(last, LandmarkClassifier):
        return len(last.reasonable_points_), "example"
    if isinstance(last, SVC):
        return len(last.support_), "example"
    if isinstance(last, LogisticRegression):
        return last.coef_.size, "weight"
    if isinstance(last, DummyClassifier):
        return 0, "example"
    return last.n_samples_fit_ if isinstance(last, KNeighborsClassifier) else len(last.items_), "example"


class Lender:
    """Makes twins of estimators that run on one thread and take their edit distances from the pool."""

    def __init__(self, pool: Pool) -> None:
        self.pool = pool
        self.seconds_saved = 0.0

    def distances(self, X: Any, Y: Any) -> np.ndarray:
        self.seconds_saved += len(X) * len(Y) * self.pool.seconds_a_pair
        return self.pool.look_up(X, Y)

    def __sklearn_clone__(self) -> Self:
        return self

    def twin(self, estimator: Any) -> Any:
        twin = clone(estimator)
        if isinstance(twin, LandmarkClassifier):
            twin.set_params(n_jobs=1)
        if isinstance(similarity := getattr(twin, "similarity", None), Levenshtein):
            twin.set_params(similarity=_LentLevenshtein(self, similarity.shape))
        if isinstance(twin, SVC):
            rate = twin.kernel.keywords["rate"]
            twin.set_params(kernel=lambda X, Y: np.exp(-rate * self.distances(X, Y)))
        return twin


class _LentLevenshtein(Levenshtein):
    def __init__(self, lender: Lender, shape: str) -> None:
        super().__init__(shape, n_jobs=1)
        self.lender = lender

    def dissimilarity(self, X: Any, Y: Any = None) -> np.ndarray:
        return self.lender.distances(X, Y)
