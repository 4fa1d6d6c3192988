import math

import numpy as np
import pytest
from scipy.stats import binom, binomtest

from gesl import InputError, edit_script, stability_bound
from gesl.edit.tree import Tree
from gesl.settings import ETA_GAMMA
from gesl.theory.certificate import accuracy_interval, error_bound, paired_p_value
from gesl.theory.goodness import Goodness, landmarks_for_hinge, landmarks_for_margin
from gesl.theory.stability import LengthTail

SETTINGS = {"empirical_loss": 0.1363, "n": 1000, "alpha": 0.1, "beta": 1e-4, "eta_gamma": 0.3, "max_length": 14}


def test_theorem_6_gives_the_check_value():
    bound = stability_bound(**SETTINGS)
    assert bound.kappa == pytest.approx(82_320_000)
    assert bound.value == pytest.approx(7.2375e6, rel=1e-5)
    assert bound.terms[:2] == pytest.approx((0.1363, 164_640))
    assert bound.vacuous and bound.trivial == pytest.approx(math.log(2))


@pytest.mark.parametrize(("beta", "eta"), [(1e-4, 0.3), (0.5, 1.5), (1e4, 0.3)])
@pytest.mark.parametrize("loss", ["logistic", "squared_hinge"])
def test_theorem_5_for_the_smooth_losses(loss, beta, eta):
    def v(r):
        return r * r if loss == "squared_hinge" else r + math.log1p(math.exp(-r))

    reach = max(14 * math.sqrt(v(max(eta, math.log(2))) / beta), math.log(2) + eta)
    kappa = 42 * (28 * reach if loss == "squared_hinge" else 14) ** 2 / beta
    expected = 0.1363 + kappa / 500 + (2 * kappa + 21 * v(reach)) * math.sqrt(math.log(200) / 2000)
    bound = stability_bound(**SETTINGS | {"beta": beta, "eta_gamma": eta}, loss=loss, delta=0.01)
    assert bound.value == pytest.approx(expected)


def test_theorem_7_is_theorem_6_with_half_the_delta_and_a_likely_length():
    lengths = np.random.default_rng(0).geometric(0.2, 20_000)
    bound = stability_bound(**SETTINGS | {"max_length": None}, lengths=lengths)
    assert bound.tail.rho == pytest.approx(0.8, abs=0.01)
    likely = math.log(2 * 1002 * bound.tail.u / 0.05) / math.log(1 / bound.tail.rho)
    assert bound.value == pytest.approx(stability_bound(**SETTINGS | {"max_length": likely}, delta=0.025).value)


@pytest.mark.parametrize("lengths", [[60] * 9, [0, 0, 1], [3, 5, 5, 9, 200], [9_990, 10_000, 10_000], [7]])
def test_the_fitted_tail_covers_every_length_seen(lengths):
    tail = LengthTail.fitted(np.array(lengths))
    for k in {0, *lengths}:
        assert math.log(np.mean(np.array(lengths) >= k)) < math.log(tail.u) + k * math.log(tail.rho) + 1e-12
    assert max(lengths) < tail.length_bound(1000, 0.05) < math.inf


def test_trees_need_more_than_their_size_for_w():
    chain, star = Tree.parse("{a" * 20 + "}" * 20), Tree.parse("{a" + "{a}" * 19 + "}")
    actions = [step.action for step in edit_script(chain, star)]
    norm = math.hypot(actions.count("delete"), actions.count("insert"))
    assert 20 < norm <= stability_bound(**SETTINGS | {"max_length": 20}, trees=True).w


def test_the_bound_says_something_from_the_stated_size_on():
    bound = stability_bound(**SETTINGS)
    assert bound.at(bound.informative_n * 0.999).vacuous and not bound.at(bound.informative_n * 1.001).vacuous
    assert stability_bound(**SETTINGS | {"empirical_loss": 0.7}).informative_n == math.inf


@pytest.mark.parametrize(
    "wrong",
    [{"beta": 0}, {"n": 0}, {"delta": 1.5}, {"alpha": math.nan}, {"loss": "l2"}, {"max_length": None}, {"lengths": []},
     {"lengths": ["a"]}, {"lengths": [3, -1]}],
)  # fmt: skip
def test_bad_settings_of_the_bound_are_named(wrong):
    with pytest.raises(InputError, match=next(iter(wrong))):
        stability_bound(**SETTINGS | wrong)


def test_the_margin_is_the_papers():
    assert ETA_GAMMA.name_of(0.7) == f"0.7 (γ {(math.exp(0.7) - 1) / (math.exp(0.7) + 1):.2f})"


def test_goodness_of_a_worked_example():
    similarities = np.array([[0.8, 0.6, 0.4, 0.0], [0.1, 0.1, 0.1, 0.5], [0.4, 0.4, 0.4, 0.2]])
    items, points = np.array([True, False, False]), np.array([True, True, True, False])
    plain = Goodness.measured(similarities, items, points, 0.5)
    assert plain.margins == pytest.approx([0.45, 0.05, -0.25])
    goodness = plain.balanced
    assert goodness.margins == pytest.approx([0.3, 0.2, -0.1]) and goodness.tau == 0.5
    assert goodness.violations(0.25) == pytest.approx(2 / 3)
    assert goodness.hinge(0.25) == pytest.approx((0 + 0.2 + 1.4) / 3)
    assert Goodness.measured(similarities - 0.9, items, points, 1).balanced.margins == pytest.approx(goodness.margins)
    assert all(goodness.hinge(gamma) >= goodness.violations(0) for gamma in goodness.gammas)


def test_the_landmark_counts_of_theorems_1_and_2():
    log = math.log(2 / 0.01)
    assert landmarks_for_margin(0.2, 0.5, 0.01) == pytest.approx(4 * (log + 8 * log / 0.04))
    assert landmarks_for_hinge(0.2, 0.5, 0.01, 0.25) == pytest.approx(4 * (log + 16 * log / 0.01))


@pytest.mark.parametrize(("errors", "items"), [(0, 1), (0, 50), (7, 50), (200, 1000), (49, 50)])
def test_clopper_pearson_is_the_rate_at_which_so_few_errors_have_chance_delta(errors, items):
    assert binom.cdf(errors, items, error_bound(errors, items, 0.05)) == pytest.approx(0.05)
    assert binom.cdf(errors, items, error_bound(errors, items, 0.05, models=5)) == pytest.approx(0.01)
    exact = binomtest(items - errors, items).proportion_ci()
    assert accuracy_interval(items - errors, items) == pytest.approx((exact.low, exact.high))


def test_all_wrong_certifies_nothing():
    assert error_bound(9, 9, 0.05) == 1


def test_the_paired_test_looks_only_at_disagreements():
    first, second = np.repeat([True, True, False], [100, 12, 3]), np.repeat([True, False, True], [100, 12, 3])
    assert paired_p_value(first, second) == pytest.approx(binomtest(3, 15).pvalue)
    assert paired_p_value(first, first) == 1
