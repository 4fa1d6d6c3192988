"""SLLC: a bilinear similarity that is learned to be good for the sparse classifier."""

import math
import warnings
from functools import partial
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import clone
from sklearn.utils.validation import check_is_fitted

from gesl.choices import SOLVERS
from gesl.config import check_work
from gesl.errors import check_choice, check_count, check_flag, check_number, is_auto
from gesl.learn.bilinear import matrix_by_cvxpy, separator, signed_means
from gesl.learn.blas import one_blas_thread
from gesl.learn.path import class_signs, predicted_classes
from gesl.model_selection.curves import smoothed
from gesl.model_selection.splits import Groups, Items, Labels, assign_parts, stratified_sample
from gesl.models.estimator import UnconvergedWarning, saved_as, with_parameters
from gesl.models.inputs import RandomState, encode_labels, seed_of
from gesl.models.landmarks import WithOwnSimilarity, of_similarity
from gesl.models.vectors.fixed import Bilinear
from gesl.theory.sllc import SLLCBound, sllc_bound
from gesl.work import run_stoppably, watch_as

_STRENGTHS = 10.0 ** -np.arange(2, 7.1, 0.625)
_FOLDS = 4
_SEARCH_ITEMS = (300, 3_000)
_SEARCH_PRODUCTS = 3e7
_KERNEL_MUST_GAIN = 0.005
_SOLVED, _ACCEPTED, _ROUGH = 1e-10, 1e-4, 1e-2


class SLLC(Bilinear):
    """Learn the similarity xᵀ M x′ so that each item is, by a margin, more like its own class than like the others.

    Parameters
    ----------
    beta : float or "auto"
        The weight of ‖M‖². Predictions depend on `beta` × `gamma`² alone, which "auto" cross-validates.
    gamma : float or "auto"
        The margin, up to 1. With both at "auto", it is the largest that keeps every similarity within ±1.
    kernel_pca : bool or "auto"
        Whether to learn on kernel principal components. "auto" does if they cross-validate better.
    scale : bool
        Whether to give each feature mean 0 and variance 1 first.
    solver : {"dual", "cvxpy"}
        "dual" solves the equivalent linear SVM. "cvxpy" solves for the whole matrix, as a slow reference.

    Attributes
    ----------
    matrix_ : ndarray
        M, over the `coordinates` of items. Several classes get one each, against the rest, along a first axis.
    beta_, gamma_, kernel_pca_, empirical_loss_, n_items_
        The settings as used, the mean hinge loss for each M, and the number of training items.

    Examples
    --------
    >>> gesl.SLLC(kernel_pca=False, random_state=0).fit(wine.items, wine.labels).matrix_.shape
    (3, 13, 13)
    """

    learns_from_labels = matrix_per_class = True
    main_settings = ("beta", "gamma", "kernel_pca")
    saved_fields = Bilinear.saved_fields | saved_as(
        numbers="left right means empirical_loss", number="beta gamma", count="n_items"
    )

    def __init__(
        self,
        *,
        beta: float | str = "auto",
        gamma: float | str = "auto",
        kernel_pca: bool | str = "auto",
        scale: bool = True,
        solver: str = "dual",
        random_state: RandomState = None,
    ) -> None:
        self.beta = beta
        self.gamma = gamma
        self.kernel_pca = kernel_pca
        self.scale = scale
        self.solver = solver
        self.random_state = random_state

    def fit(self, X: Items, y: Labels | None = None, groups: Groups = None) -> Self:
        """The folds that choose β and γ keep the `groups` whole."""
        return self._fit_table(X, y, groups)

    def _fit(self, items: np.ndarray, y: Labels, groups: Groups = None) -> None:
        check_choice("solver", self.solver, SOLVERS)
        beta = None if is_auto(self.beta) else check_number("beta", self.beta, 1e-12, 1e12, closed=True)
        gamma = None if is_auto(self.gamma) else check_number("gamma", self.gamma, 1e-6, 1, closed=True)
        classes = encode_labels(y, len(items))[1]
        signs = class_signs(classes, classes.max() + 1)
        plain, product = self._choose(items, classes, signs, beta, gamma, groups)
        self.space_, self.radius_, self.n_items_ = plain.space_, plain.radius_, len(items)
        points = self.coordinates(items)
        self.means_ = signed_means(points, signs)

        weights = np.zeros_like(self.means_)
        for row, own in enumerate(signs):
            with watch_as("Learning the similarity", row / len(signs), (row + 1) / len(signs)):
                weights[row], gap = separator(points, own, self.means_[row], product, _SOLVED)
            if gap > _ACCEPTED:
                self._note("unconverged", f"SLLC stopped at a duality gap of {gap:.1g}. Raise β or γ.")
                warnings.warn(self.notices_[-1], UnconvergedWarning, stacklevel=2)
        # M = left rightᵀ, so that a thousand features need no million entries.
        right = self.means_ / np.maximum((self.means_**2).sum(axis=1, keepdims=True), 1e-300)
        norm = float((np.linalg.norm(weights, axis=1) * np.linalg.norm(right, axis=1)).max())
        self.gamma_ = gamma or (math.sqrt(product / beta) if beta else 1 / max(1, norm))
        self.beta_ = beta or product / self.gamma_**2
        self.left_, self.right_ = self.gamma_ * weights[..., None], right[..., None]
        if self.solver == "cvxpy":
            self._solve_in_full(points, signs)
        self.empirical_loss_ = self.hinge_loss(items, classes)
        if not self.means_.any(axis=1).all():
            self._note("weak", "A class balances the others exactly, so its matrix is zero. Try kernel PCA.")

    def _choose(
        self,
        items: np.ndarray,
        classes: np.ndarray,
        signs: np.ndarray,
        beta: float | None,
        gamma: float | None,
        groups: Groups,
    ) -> tuple[Bilinear, float]:
        """The space, and β γ²."""
        kernels = (False, True) if is_auto(self.kernel_pca) else (check_flag("kernel_pca", self.kernel_pca),)
        spaces = [Bilinear(kernel_pca=kernel, scale=self.scale).fit(items) for kernel in kernels]
        width = max(plain.space_.width for plain in spaces)
        step = width * min(width, len(items)) * len(signs)
        check_work("Learning the matrix", 5 * len(items) * step, 0, "Use fewer features, or kernel PCA.")
        seed = seed_of(self.random_state)
        if beta and gamma and len(spaces) == 1:
            return spaces[0], beta * gamma**2

        sample = stratified_sample(classes, int(np.clip(_SEARCH_PRODUCTS / step, *_SEARCH_ITEMS)), seed)
        folds = assign_parts(
            list(items[sample]),
            classes[sample],
            [1] * _FOLDS,
            seed,
            None if groups is None else np.asarray(groups)[sample],
        )
        best = (-math.inf, spaces[0], 1.0)
        for index, plain in enumerate(spaces):
            with watch_as("Choosing β and γ", index / len(spaces), index / len(spaces)):
                points = plain.coordinates(items)
            means = signed_means(points, signs)
            products = _STRENGTHS * ((means**2).sum(axis=1).mean() or 1)
            if beta:
                products = np.array([beta * gamma**2]) if gamma else np.minimum(products, beta)  # γ is at most 1
            with watch_as("Choosing β and γ", index / len(spaces), (index + 1) / len(spaces)):
                scores = _cross_validated(points[sample], classes[sample], signs[:, sample], means, folds, products)
            score = scores.max() - (_KERNEL_MUST_GAIN if plain.kernel_pca_ else 0) if means.any() else -1
            if score > best[0]:
                tied = np.flatnonzero(scores == scores.max())
                best = score, plain, float(products[tied[len(tied) // 2]])
        return best[1:]

    def _solve_in_full(self, points: np.ndarray, signs: np.ndarray) -> None:
        width = points.shape[1]
        check_work("cvxpy", 0, 200 * len(points) * width**2, 'Use solver="dual", which finds the same matrix.')
        solves = (partial(matrix_by_cvxpy, points, own, self.beta_, self.gamma_) for own in signs)
        self.left_ = np.array([run_stoppably(solve, "Solving with cvxpy") for solve in solves])
        self.right_ = np.tile(np.eye(width), (len(signs), 1, 1))

    @property
    def matrix_(self) -> np.ndarray:
        return _one_if_alone(np.einsum("cik,cjk->cij", self.left_, self.right_))

    def matrix_factors(self, index: int) -> tuple[np.ndarray, np.ndarray]:
        return self.left_[index], self.right_[index]

    def for_refitting(self) -> Self:
        """With the settings as used: they decide the similarity's scale, and so what a λ means."""
        beta, gamma = np.clip(self.beta_, 1e-12, 1e12), np.clip(self.gamma_, 1e-6, 1)
        return clone(self).set_params(beta=beta, gamma=gamma, kernel_pca=self.kernel_pca_, solver="dual")

    def is_sound(self) -> bool:
        matrices, width, _ = self.left_.shape
        return (
            super().is_sound()
            and self.right_.shape == self.left_.shape
            and self.means_.shape == (matrices, width)
            and self.empirical_loss_.shape == (matrices,)
            and width == self.space_.width + self.kernel_pca_
            and min(self.beta_, self.gamma_, self.n_items_, self.left_.size) > 0
        )

    def hinge_loss(self, X: Items, classes: ArrayLike) -> np.ndarray:
        """The programme's mean loss for each M. `classes` holds each item's place among the sorted classes."""
        signs = class_signs(np.asarray(classes), max(2, len(self.left_)))
        return np.maximum(0, 1 - signs * self.transform(X).T / self.gamma_).mean(axis=1)

    def bound(self, delta: float = 0.05, matrix: int = 0) -> SLLCBound:
        """The slides' bound on the expected `hinge_loss` of one M."""
        check_is_fitted(self)
        loss = float(self.empirical_loss_[check_count("matrix", matrix, 0, len(self.left_) - 1)])
        return sllc_bound(empirical_loss=loss, n=self.n_items_, beta=self.beta_, gamma=self.gamma_, delta=delta)

    def _mapped(self, coordinates: np.ndarray) -> np.ndarray:
        """xᵀ M μ for each M: the mean of ℓ′ K(x, x′) over the training items, and all that K can tell about x."""
        return coordinates @ np.einsum("cik,ck->ic", self.left_, np.einsum("cjk,cj->ck", self.right_, self.means_))

    @one_blas_thread()
    def similarity(self, X: Items, Y: Items | None = None) -> np.ndarray:
        """X × Y for two classes, and otherwise classes × X × Y."""
        first, second = self.coordinates(X), self.coordinates(X if Y is None else Y)
        return _one_if_alone((first @ self.left_) @ (second @ self.right_).swapaxes(1, 2))


def _one_if_alone(by_class: np.ndarray) -> np.ndarray:
    return by_class[0] if len(by_class) == 1 else by_class


def _cross_validated(
    points: np.ndarray,
    classes: np.ndarray,
    signs: np.ndarray,
    means: np.ndarray,
    folds: np.ndarray,
    products: np.ndarray,
) -> np.ndarray:
    """The smoothed accuracy for each β γ²."""
    hits = np.zeros(len(products))
    for fold, at in np.ndindex(_FOLDS, len(products)):
        if (held := folds == fold).all() or not held.any():
            continue
        done = (fold + at / len(products)) / _FOLDS
        with watch_as("", done, done):
            fits = [
                separator(points[~held], own[~held], mean, products[at], _ROUGH).weights
                for own, mean in zip(signs, means, strict=True)
            ]
        hits[at] += (predicted_classes(points[held] @ np.transpose(fits)) == classes[held]).sum()
    return smoothed(hits) / len(points)


@with_parameters
class SLLCClassifier(WithOwnSimilarity):
    """Learn SLLC's similarity, then the sparse classifier on it, which needs one reasonable point for each matrix.

    It takes the parameters of `SLLC` and of `LandmarkClassifier`. The fitted `SLLC` is `similarity_`.

    Examples
    --------
    >>> gesl.SLLCClassifier(random_state=0).fit(wine.items, wine.labels).predict(wine.items[:1]).tolist()
    ['class_0']
    """

    beta: float | str = "auto"
    gamma: float | str = "auto"
    kernel_pca: bool | str = "auto"
    lam: float | str = "auto"
    scale: bool = True
    solver: str = "dual"
    max_landmarks: int | str = "auto"
    n_jobs: int | None = None
    random_state: RandomState = None

    similarity_class = SLLC
    beta_ = of_similarity("beta_", float)
    gamma_ = of_similarity("gamma_", float)
    kernel_pca_ = of_similarity("kernel_pca_", bool)

    def is_sound(self) -> bool:
        return super().is_sound() and len(self.similarity_.left_) == len(self.coef_)
