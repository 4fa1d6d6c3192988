"""GESL: edit costs learned from labelled items, or from given pairs."""

import warnings
from collections.abc import Hashable
from dataclasses import replace
from functools import partial
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import clone

from gesl.cache import cached, digest, warm_start
from gesl.choices import PAIRINGS, SOLVERS
from gesl.config import check_work
from gesl.edit.alphabet import MAX_SYMBOLS, alphabet_of, encode, symbol_counts
from gesl.edit.compare import Counts, pair_costs, pair_counts, typical_work
from gesl.edit.items import Item, as_items, form_of
from gesl.edit.matching import Matcher
from gesl.edit.operations import Prices
from gesl.errors import InputError, Notice, check_choice, check_count, check_flag, check_number, counted, is_auto
from gesl.learn.hinge_dual import solve_hinge
from gesl.learn.programme import LN2, LOSSES, Programme, Solution
from gesl.learn.reference import Constraints, nearest_allowed, solve_by_cvxpy
from gesl.model_selection.splits import Items, Labels
from gesl.models import pairing as rules
from gesl.models.constraints import Rules, free_cells, limits_by_cell, on_cells
from gesl.models.estimator import Plan, UnconvergedWarning, saved_as, with_parameters
from gesl.models.inputs import RandomState, encode_labels, seed_of
from gesl.models.levenshtein import median_distance, survey, survey_work
from gesl.models.similarity import CostSimilarity
from gesl.models.training_set import TrainingSet
from gesl.work import run_stoppably, using_n_jobs


@with_parameters
class GESL(CostSimilarity):
    """Learn what each edit should cost, so that items of one class are cheap to turn into each other.

    A pair's script is one shortest script at unit costs. Its price under the learned matrix C is e_G, and the
    similarity is K_G = 2 exp(−e_G) − 1. The costs minimise a convex loss over pairs, plus `beta` ‖C‖².

    Parameters
    ----------
    beta : float or "auto"
        The penalty on the costs. Larger values give smaller, more even costs.
    eta_gamma : float or "auto"
        The margin by which unlike pairs should cost more than alike ones.
    alpha : float or "auto"
        The share of the items that each item is paired with. A number is honoured or refused, never changed.
    pairing : {"auto", "random", "levenshtein"}
        "levenshtein" takes the nearest of an item's class and the farthest of the others.
    loss : {"hinge", "logistic", "squared_hinge"}
    symmetric : bool
        Whether an operation and its reverse share one cost.
    blend : float
        From 0 to 1, how far to move the costs toward equal ones, which give the Levenshtein baseline.
    constraints : list or callable, optional
        Rules such as `[("a", "e", "<=", 0.1), ("s", None, "==", 0)]`, where None is the gap; or a function of a cvxpy
        matrix C and the alphabet that returns cvxpy constraints.
    solver : {"dual", "cvxpy"}
        "cvxpy" is the slow reference. Either stops at the relative duality gap `tol`.
    tree_distance : {"zhang-shasha", "selkow"}
    max_pairs : int
        The cap for an automatic `alpha`.
    n_jobs : int, optional
        Threads; None for every core. The result does not depend on it.

    Attributes
    ----------
    alphabet_ : list of str
        The A sorted symbols.
    costs_, learned_, seen_ : ndarray of shape (A + 1, A + 1)
        From row to column, with the gap first: the costs, which of them were learned, and how often the pairs used
        each operation. The others cost `unseen_cost_`.
    pairs_, b1_, b2_, objective_, duality_gap_, history_
        The pairs as indices into the items, the thresholds, and the solver's result and progress.
    beta_, eta_gamma_, alpha_, pairing_, notices_
        The settings as used, and what was capped or drawn.

    Examples
    --------
    >>> costs = gesl.GESL(random_state=0).fit_pairs(["w0rd", "b00k", "r0ad"], ["word", "book", "road"])
    >>> costs.similarity(["d0g"], ["dog"]).round(2).tolist()
    [[1.0]]
    """

    beta: float | str = "auto"
    eta_gamma: float | str = "auto"
    alpha: float | str = "auto"
    pairing: str = "auto"
    loss: str = "hinge"
    symmetric: bool = False
    blend: float = 0.0
    constraints: Rules | None = None
    solver: str = "dual"
    tree_distance: str = "zhang-shasha"
    tol: float = 0.0001
    max_pairs: int = rules.DEFAULT_MAX_PAIRS
    n_jobs: int | None = None
    random_state: RandomState = None

    learns_from_labels = True
    main_settings = ("beta", "eta_gamma", "alpha", "pairing", "blend")
    saved_fields = CostSimilarity.saved_fields | saved_as(
        number="beta eta_gamma alpha b1 b2 empirical_loss objective duality_gap", count="n_items n_pairs max_length",
        numbers="programme_costs history", counts="seen", text="pairing",
    )  # fmt: skip

    @using_n_jobs
    def fit(self, X: Items, y: Labels) -> Self:
        self._check_settings()
        items = as_items(X)
        targets, seed = encode_labels(y, len(items))[1], seed_of(self.random_state)
        alphabet, matcher, notices = self._code(items)
        surveyed, distances = survey(items, self.tree_distance)
        pairing = rules.automatic_pairing(targets[surveyed], distances) if is_auto(self.pairing) else self.pairing
        alpha = None if is_auto(self.alpha) else float(self.alpha)
        plan = rules.plan_pairs(matcher, targets, alpha, pairing, self.max_pairs, seed)
        pairs = rules.make_pairs(matcher, items, targets, plan, pairing, seed)
        alike = targets[pairs[:, 0]] == targets[pairs[:, 1]]
        self._learn(items, alphabet, matcher, pairs, alike, pairing, median_distance(distances), len(plan.chosen))
        self.alpha_ = plan.alpha
        self.notices_ = [*notices, *plan.notices, *self.notices_]
        return self

    def plan(self, training: TrainingSet) -> Plan:
        self._check_settings()
        matcher, alpha = self._code(as_items(training.items))[1], None if is_auto(self.alpha) else float(self.alpha)
        pairs = rules.plan_pairs(matcher, training.targets, alpha, self.pairing, self.max_pairs, 0)
        surveying = survey_work(len(training), self.pair_work(training.items))
        return Plan(pairs.work + surveying, notices=pairs.notices)

    @using_n_jobs
    def fit_pairs(self, left: Items, right: Items, same: ArrayLike | None = None) -> Self:
        """Learn from pairs, such as misspellings and their corrections, where `same` says which are alike.

        If all are, unlike pairs are drawn by pairing rows anew. `pairs_` indexes the left items followed by the right.
        """
        self._check_settings()
        items, pairs, alike, drawn = rules.given_pairs(left, right, same, seed_of(self.random_state))
        alphabet, matcher, notices = self._code(items)
        if drawn:
            text = f"All pairs were alike, so {counted(drawn, 'unlike pair')} came from pairing rows anew."
            notices.append(Notice("assumed", text))
        if alike.all() or not alike.any():
            raise InputError("Costs need both alike and unlike pairs. Give some of each, or more different alike ones.")
        work = len(pairs) * typical_work(matcher, in_matrix=False)
        check_work(f"Learning from {len(pairs):,} pairs", work, 0, "Use fewer or shorter ones.")
        median = median_distance(survey(items, self.tree_distance)[1])
        self._learn(items, alphabet, matcher, pairs, alike, "given", median, len(items))
        self.alpha_ = len(pairs) / len(items) ** 2
        self.notices_ = [*notices, *self.notices_]
        return self

    def judges_alike(self, X: Items, pairs: np.ndarray) -> np.ndarray:
        """Whether the e_G of each pair of indices into X is nearer to B2 than to B1."""
        return self.pair_dissimilarity(X, pairs) < (self.b1_ + self.b2_) / 2

    @using_n_jobs
    def pair_dissimilarity(self, X: Items, pairs: np.ndarray, *, as_in_programme: bool = False) -> np.ndarray:
        """e_G of pairs of indices into X. In the programme, unlearned costs are 0 and nothing is blended."""
        prices = Prices.of(self.programme_costs_, 0) if as_in_programme else Prices.of(self.costs_, self.unseen_cost_)
        return pair_costs(self._matcher(X, None, self.alphabet_), pairs, prices)

    def for_refitting(self) -> Self:
        return clone(self).set_params(solver="dual")  # cvxpy's optimum, sooner

    def is_sound(self) -> bool:
        return (
            super().is_sound()
            and self.loss in LOSSES
            and self.programme_costs_.shape == self.seen_.shape == self.costs_.shape
            and min(self.programme_costs_.min(), self.eta_gamma_) >= 0
            and min(self.beta_, self.n_items_, self.n_pairs_, len(self.history_)) > 0
            and self.history_.shape[1:] == (3,)
        )

    def _check_settings(self) -> None:
        for name, low, high in (("beta", 0, 1e12), ("eta_gamma", 0, 100), ("alpha", 0, 1)):
            if not is_auto(value := getattr(self, name)):
                check_number(name, value, low, high, closed=name == "eta_gamma")
        check_choice("pairing", self.pairing, ("auto", *PAIRINGS))
        check_choice("loss", self.loss, LOSSES)
        check_choice("solver", self.solver, SOLVERS)
        if self.symmetric not in (0, 1):
            check_flag("symmetric", self.symmetric)
        check_number("blend", self.blend, 0, 1, closed=True)
        check_number("tol", self.tol, 0, 1)
        check_count("max_pairs", self.max_pairs, 20)

    def _code(self, items: list[Item]) -> tuple[list[str], Matcher, list[Notice]]:
        counts = symbol_counts(items)
        alphabet = alphabet_of(counts)
        (coded,) = encode(alphabet, items)
        text = f"Costs were learned for the {MAX_SYMBOLS:,} most frequent of {len(counts):,} symbols."
        notices = [Notice("sampled", text)] if len(counts) > len(alphabet) else []
        return alphabet, Matcher(coded, coded, self.tree_distance), notices

    def _learn(
        self, items: list[Item], alphabet: list[str], matcher: Matcher, pairs: np.ndarray, alike: np.ndarray,
        pairing: str, median: float, paired_items: int,
    ) -> None:  # fmt: skip
        """Set the fitted attributes, and only once nothing can fail or be cancelled any more."""
        symmetric, side = bool(self.symmetric), len(alphabet) + 1
        given = len(pairs) if pairing == "given" else None
        beta = rules.automatic_beta(median, paired_items, given) if is_auto(self.beta) else float(self.beta)
        eta = rules.automatic_eta(pairing) if is_auto(self.eta_gamma) else float(self.eta_gamma)
        key = (matcher.key, len(alphabet), digest(pairs, alike), symmetric)
        counts = cached(("counts", key), partial(pair_counts, matcher, pairs, len(alphabet), symmetric=symmetric))
        if not len(counts.cells):
            raise InputError("The paired items are all the same, so there are no edits to price. Give different items.")
        counts, bounds, extra = self._constrained(counts, alphabet)
        # With one variable for a cost and its mirror image, that variable is penalised twice.
        programme = Programme(counts, alike, beta * (1 + symmetric), eta, self.loss, bounds)
        solution = self._solve(programme, extra, key)

        seen = counts.totals()
        unseen = float((seen * solution.costs).sum() / seen.sum())
        costs = np.where(seen > 0, solution.costs, np.clip(unseen, *programme.cost_range))
        if extra is not None:
            costs = nearest_allowed(costs, seen > 0, extra)
        notices = []
        if solution.gap > self.tol:
            text = f"The solver stopped at a gap of {solution.gap:.2g}, above {self.tol:g}. Raise β to get closer."
            notices.append(Notice("unconverged", text))
            warnings.warn(text, UnconvergedWarning, stacklevel=4)

        def matrix(values: np.ndarray, elsewhere: float = 0) -> np.ndarray:
            square = np.full((side, side), elsewhere, values.dtype)
            square.flat[counts.cells] = values
            if symmetric:
                square.T.flat[counts.cells] = values
            np.fill_diagonal(square, 0)
            return square

        even = self.blend * LN2 / median
        self.alphabet_, self.form_, self.pairs_, self.notices_ = alphabet, form_of(items[0]), pairs, notices
        self.unseen_cost_ = (1 - self.blend) * unseen + even
        self.costs_ = matrix((1 - self.blend) * costs + even, self.unseen_cost_)
        self.learned_ = matrix((seen > 0) | (np.abs(costs - unseen) > 1e-6))
        self.costs_[~self.learned_ & ~np.eye(side, dtype=bool)] = self.unseen_cost_
        self.programme_costs_ = matrix(solution.costs) * self.learned_
        self.seen_ = matrix(seen.astype(np.int64))
        self.b1_, self.b2_, self.empirical_loss_ = solution.b2 + eta, solution.b2, solution.loss
        self.objective_, self.duality_gap_, self.history_ = solution.objective, solution.gap, solution.history.copy()
        self.beta_, self.eta_gamma_, self.pairing_ = beta, eta, pairing
        self.n_items_, self.n_pairs_, self.max_length_ = paired_items, len(pairs), int(matcher.x.lengths.max())

    def _constrained(self, counts: Counts, alphabet: list[str]) -> tuple[Counts, np.ndarray | None, Constraints | None]:
        """The counts with a column for each constrained cell, and the constraints as bounds or for cvxpy."""
        if self.constraints is None or (isinstance(self.constraints, list | tuple) and not self.constraints):
            return counts, None, None
        symmetric = bool(self.symmetric)
        if callable(self.constraints):
            cells = np.append(counts.cells, np.setdiff1d(free_cells(len(alphabet) + 1, symmetric), counts.cells))
            return replace(counts, cells=cells), None, on_cells(self.constraints, cells, alphabet, symmetric)
        limits = limits_by_cell(self.constraints, alphabet, symmetric)
        cells = np.append(counts.cells, np.setdiff1d(list(limits), counts.cells))
        bounds = np.array([limits.get(cell, (0, np.inf)) for cell in cells.tolist()], float)
        return replace(counts, cells=cells), np.ascontiguousarray(bounds.T), None

    def _solve(self, programme: Programme, extra: Constraints | None, key: Hashable) -> Solution:
        if extra is not None or self.solver == "cvxpy":
            pairs = len(programme.alike)
            check_work(f"cvxpy on {pairs:,} pairs", 1e5 * pairs, 1e3 * len(programme.counts.values), "Lower alpha.")
            return run_stoppably(partial(solve_by_cvxpy, programme, extra), "Learning the costs with cvxpy")
        from gesl.learn.smooth import solve_smooth  # SciPy's optimisers are slow to load, and predicting needs none

        solve = partial(solve_hinge if self.loss == "hinge" else solve_smooth, programme, self.tol)
        pairs_key = (key, self.loss, digest(programme.bounds, programme.counts.cells))
        return warm_start(pairs_key, (programme.beta, programme.eta_gamma, self.tol), solve)
