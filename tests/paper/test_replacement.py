import numpy as np
import pytest

import gesl
from gesl.inspection.replacement import check_stability
from gesl.learn.programme import LOSSES, residuals
from gesl.model_file import from_json, to_json


def parts(demo, items, spares):
    data = gesl.demo(demo)
    return gesl.sample(data, items, 0), gesl.sample(data, spares, 1)


@pytest.mark.parametrize("settings", [{}, {"loss": "logistic", "symmetric": True, "blend": 0.5}])
def test_the_change_equals_that_between_two_fits_on_the_same_pairs(settings):
    train, held_out = parts("words", 60, 8)
    settings |= {"beta": 0.01, "eta_gamma": 0.3}
    costs = gesl.GESL(pairing="levenshtein", random_state=0, **settings).fit(train.items, train.labels)
    check = check_stability(costs, train, held_out, 1)
    (swap,) = check.replacements
    assert train.labels[train.items.index(swap.removed)] == held_out.labels[held_out.items.index(swap.added)]

    probes, losses = np.argwhere(1 - np.eye(8)), []
    for items in np.array(train.items), np.where(np.array(train.items) == swap.removed, swap.added, train.items):
        alike = np.equal(*np.array(train.labels)[costs.pairs_].T)
        again = gesl.GESL(solver="cvxpy", **settings).fit_pairs(*items[costs.pairs_].T, alike)
        prices = again.pair_dissimilarity(held_out.items, probes, as_in_programme=True)
        alike = np.equal(*np.array(held_out.labels)[probes].T)
        losses.append(LOSSES[costs.loss](residuals(prices, alike, again.b2_, 0.3)))
    change = np.abs(losses[1] - losses[0])
    assert check.probes == len(probes)
    assert (swap.largest, swap.mean) == pytest.approx((change.max(), change.mean()), rel=0.05)

    alpha, longest = len(costs.pairs_) / 60**2, max(map(len, train.items + held_out.items))
    assert check.bound == pytest.approx(2 * (2 + alpha) * longest**2 / (alpha * 0.01) / 60)
    assert "times as much" in check.verdict()


def test_a_heavier_penalty_is_more_stable_on_trees():
    train, held_out = parts("glycans", 80, 30)
    light, heavy = (
        check_stability(gesl.GESL(beta=beta, random_state=0).fit(train.items, train.labels), train, held_out, 2)
        for beta in (1e-3, 10)
    )
    assert 0 < heavy.largest < light.largest < light.bound


def test_an_opened_model_is_refused():
    train, held_out = parts("words", 30, 8)
    with pytest.raises(gesl.InputError, match="Train the model on this data"):
        check_stability(from_json(to_json(gesl.GESL().fit(train.items, train.labels))), train, held_out)
