"""The solvers, against programmes that are stated afresh to cvxpy and linprog."""

import math

import cvxpy as cp
import numpy as np
import pytest
from scipy.optimize import linprog
from sklearn.exceptions import ConvergenceWarning

import gesl
from gesl import GESL, InputError
from gesl.cache import caching, starting_warm
from gesl.choices import LADDER
from gesl.learn import hinge_dual, sparse_lp
from gesl.learn.path import weights_along
from gesl.models.landmark_path import LandmarkProblem
from tests.reference import table_operations, two_languages

WORDS, LABELS = two_languages(40)
LOSSES = {"hinge": cp.pos, "logistic": cp.logistic, "squared_hinge": lambda r: cp.square(cp.pos(r))}


def fitted(**settings):
    return GESL(**{"beta": 1e-3, "eta_gamma": 0.4, "alpha": 0.2, "random_state": 0} | settings).fit(WORDS, LABELS)


def optimum_and_attained(model, constraints=lambda costs, at: []):
    """The programme's least value, and its value at the model's own costs."""
    at = {symbol: place for place, symbol in enumerate([None, *model.alphabet_])}
    counts = np.zeros((len(model.pairs_), len(at), len(at)))
    for row, (i, j) in enumerate(model.pairs_):
        for source, target in table_operations(WORDS[i], WORDS[j]):
            counts[row, at[source], at[target]] += 1
    alike = np.array([LABELS[i] == LABELS[j] for i, j in model.pairs_])
    costs, b2 = cp.Variable((len(at), len(at)), nonneg=True), cp.Variable()
    prices, loss = counts.reshape(len(counts), -1) @ cp.vec(costs, order="C"), LOSSES[model.loss]
    total = cp.sum(loss(prices[alike] - b2)) + cp.sum(loss(b2 + model.eta_gamma_ - prices[~alike]))
    objective = total / len(alike) + model.beta_ * cp.sum_squares(costs)
    limits = [b2 >= max(0, math.log(2) - model.eta_gamma_), b2 <= math.log(2), *constraints(costs, at)]
    optimum = cp.Problem(cp.Minimize(objective), limits + [costs == costs.T] * model.symmetric).solve(cp.CLARABEL)
    costs.value, b2.value = model.programme_costs_, model.b2_
    return optimum, objective.value


@pytest.mark.filterwarnings("ignore:Solution may be inaccurate")  # Clarabel aims far below our 1e-4
@pytest.mark.parametrize("solver", ["dual", "cvxpy"])
@pytest.mark.parametrize("symmetric", [False, True])
@pytest.mark.parametrize("loss", LOSSES)
def test_each_form_reaches_the_optimum(loss, symmetric, solver):
    model = fitted(loss=loss, symmetric=symmetric, solver=solver)
    optimum, attained = optimum_and_attained(model)
    assert model.objective_ == pytest.approx(attained, rel=1e-9)
    assert model.objective_ == pytest.approx(optimum, rel=1e-4)
    assert model.duality_gap_ <= 1e-4
    assert model.history_[:, 2].max() <= optimum * (1 + 1e-6)
    assert np.array_equal(model.costs_, model.costs_.T) == symmetric


@pytest.mark.parametrize("loss", LOSSES)
@pytest.mark.parametrize(("beta", "eta_gamma"), [(1e-6, 0.3), (1e-4, 2.0), (10.0, 0.1), (1e9, 0.3), (1e-2, 0.0)])
def test_far_settings_reach_the_optimum(loss, beta, eta_gamma):
    model = fitted(loss=loss, beta=beta, eta_gamma=eta_gamma, pairing="levenshtein")
    assert model.objective_ == pytest.approx(optimum_and_attained(model)[0], rel=1e-4, abs=1e-8)


@pytest.mark.parametrize("symmetric", [False, True])
@pytest.mark.parametrize(("loss", "solver"), [("hinge", "dual"), ("logistic", "dual"), ("hinge", "cvxpy")])
def test_rules_pin_and_cap_costs(loss, solver, symmetric):
    rules = [("a", "g", "<=", 0.01), ("c", None, "==", 0.5), (None, "e", ">=", 0.7), ("a", "g", ">=", 0.005)]
    model = fitted(constraints=rules, loss=loss, solver=solver, symmetric=symmetric)

    def stated(costs, at):
        capped = costs[at["a"], at["g"]]
        return [capped <= 0.01, capped >= 0.005, costs[at["c"], 0] == 0.5, costs[0, at["e"]] >= 0.7]

    assert model.objective_ == pytest.approx(optimum_and_attained(model, stated)[0], rel=1e-4)
    assert model.dissimilarity(["c"], [""])[0, 0] == pytest.approx(0.5)
    assert 0.005 - 1e-9 <= model.dissimilarity(["a"], ["g"])[0, 0] <= 0.01 + 1e-9


@pytest.mark.parametrize("symmetric", [False, True])
def test_a_function_states_any_convex_constraint(symmetric):
    model = fitted(constraints=lambda C, alphabet: [cp.sum(C[1:, 0]) <= 0.2, C[1, 2] == C[3, 4]], symmetric=symmetric)
    optimum, _ = optimum_and_attained(model, lambda C, at: [cp.sum(C[1:, 0]) <= 0.2, C[1, 2] == C[3, 4]])
    assert model.objective_ == pytest.approx(optimum, rel=1e-4)
    assert model.objective_ > fitted(symmetric=symmetric).objective_ * 1.01
    assert model.costs_[1:, 0].sum() <= 0.2 + 1e-5


@pytest.mark.parametrize(
    "constraints", [[("a", "z", "<=", 0.01)], lambda C, alphabet: C[1, alphabet.index("z") + 1] <= 0.01]
)
def test_constraints_hold_for_operations_that_no_pair_uses(constraints):
    model = GESL(constraints=constraints).fit_pairs(["ab", "ab", "z"], ["ac", "bb", "zz"], [True, False, False])
    assert model.dissimilarity(["a"], ["z"])[0, 0] == pytest.approx(0.01, abs=1e-5)
    assert model.dissimilarity(["z"], ["a"])[0, 0] == pytest.approx(model.unseen_cost_, abs=1e-5)
    assert model.learned_.sum() == 4


@pytest.mark.parametrize(
    ("constraints", "cause"),
    [
        ([("a", "b", "<", 1)], "relation"),
        ([("a", "b", "<=", -1)], "at least 0"),
        ([("a", "?", "<=", 1)], "no training item has"),
        ([("a", "a", "<=", 1)], "Keeping"),
        ([("a", "b", "<=", 0.1), ("a", "b", ">=", 0.2)], "contradict"),
        (["ab"], "no rule"),
        (7, "list of rules"),
        (lambda C, _: [C[1, 2] <= -1], "No costs meet"),
        (lambda C, _: [C[1, 2] ** 2 >= 1], "not convex"),
        (lambda C, _: [True], "must return"),
    ],
)
def test_bad_constraints_are_named(constraints, cause):
    with pytest.raises(InputError, match=cause):
        fitted(constraints=constraints)


@pytest.mark.parametrize("loss", LOSSES)
def test_a_warm_start_reaches_the_same_optimum_and_leaves_no_trace(loss):
    with caching():
        with starting_warm():
            fitted(loss=loss, beta=1e-2, eta_gamma=1.0)
            warm = fitted(loss=loss)
        later = fitted(loss=loss)
    cold = fitted(loss=loss)
    assert warm.objective_ == pytest.approx(cold.objective_, rel=1e-4)
    assert not np.array_equal(warm.history_, cold.history_)
    assert np.array_equal(later.costs_, cold.costs_)


def test_long_scripts_do_not_stall_the_solver():
    long = [letter * length for length in (1_500, 1_490) for letter in "ab"]
    dual = GESL(random_state=0).fit(long, list("abab"))
    reference = GESL(solver="cvxpy", tol=0.01, random_state=0).fit(long, list("abab"))
    assert dual.objective_ == pytest.approx(reference.objective_, abs=1e-8) and len(dual.history_) < 100


def test_a_solver_that_stops_early_says_so(monkeypatch):
    monkeypatch.setattr(hinge_dual, "MAX_ROUNDS", 1)
    with pytest.warns(ConvergenceWarning):
        model = fitted(beta=1e-6)
    assert model.duality_gap_ > 1e-4
    assert "stopped at a gap" in model.notices_[-1]


def least_by_linprog(similarities, signs, lam):
    items, landmarks = similarities.shape
    margins = signs[:, None] * similarities
    prices = np.r_[np.full(2 * landmarks, lam), np.ones(items)]
    return linprog(prices, -np.hstack([margins, -margins, np.eye(items)]), -np.ones(items)).fun


def value_of(weights, similarities, signs, lam):
    return np.maximum(0, 1 - signs * (similarities @ weights)).sum() + lam * np.abs(weights).sum()


def similarity_tables():
    rng = np.random.default_rng(0)
    signs, words = np.where(np.arange(40) % 2, 1.0, -1.0), fitted().similarity(WORDS)
    return {
        "words": (words, signs),
        "noise": (rng.uniform(-1, 1, (40, 70)), signs),
        "ties": (rng.integers(-1, 2, (40, 25)).astype(float), signs),
        "repeats under both labels": (np.tile(words[:20, :20], (2, 2)), rng.permutation(signs)),
        "rank one": (np.outer(signs + rng.normal(size=40), rng.normal(size=30)) / 9, signs),
        "constant": (np.ones((40, 5)), np.where(np.arange(40) < 30, 1.0, -1.0)),
        "zero": (np.zeros((40, 5)), signs),
    }


def test_the_classifier_equals_linprog_along_the_path(monkeypatch):
    monkeypatch.delattr(sparse_lp, "weights_by_highs")  # our own simplex must do it all
    for name, (similarities, signs) in similarity_tables().items():
        path = weights_along(similarities, signs[None], LADDER, None)
        for lam, weights in list(zip(LADDER, path[:, 0], strict=True))[8::3]:
            least = least_by_linprog(similarities, signs, lam)
            assert value_of(weights, similarities, signs, lam) == pytest.approx(least, rel=1e-6), (name, lam)


def test_an_answer_without_a_certificate_is_solved_again(monkeypatch):
    monkeypatch.setattr(sparse_lp, "_ACCEPTED_GAP", -1)
    similarities, signs = similarity_tables()["noise"]
    weights = weights_along(similarities, signs[None], [3.0, 1.0], None)[-1, 0]
    assert value_of(weights, similarities, signs, 1) == pytest.approx(least_by_linprog(similarities, signs, 1))


def test_a_refit_solves_the_lighter_programme_on_the_chosen_points():
    similarities, signs = similarity_tables()["noise"]
    model, rows = gesl.GESLClassifier(refit_share=0.1), np.arange(len(signs))
    training = model.training_set([*map(str, rows)], signs > 0)
    problem = LandmarkProblem(model, None, training, rows, rows, similarities, 0, [])
    path = problem.path([100.0, 5.0])
    chosen, refitted = path.chosen[1, 0] != 0, path.weights(1)[0]
    assert 0 < chosen.sum() < 20
    assert not path.weights(0).any() and not refitted[~chosen].any()
    least = least_by_linprog(similarities[:, chosen], signs, 0.5)
    assert value_of(refitted, similarities, signs, 0.5) == pytest.approx(least)
