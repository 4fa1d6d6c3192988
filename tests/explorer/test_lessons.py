"""Each lesson's printed answer is true."""

from collections import Counter
from itertools import combinations

import numpy as np
import pytest
from rapidfuzz.distance import Levenshtein

import gesl
from gesl.inspection.guarantees import edit_bound
from gesl.inspection.operations import CostView
from gesl.lessons import learning, metrics
from gesl.lessons.edits import EditTable, moved_and_turned, nearest_digit
from gesl.lessons.learning import ScoredModel, confusions_found, misread_codes, recover_costs
from gesl.lessons.plane import CLUSTER_SIZE, WANTED_EPSILON, WANTED_GAMMA, Plane
from gesl.lessons.positions import PLANTED_ITEMS, MotifSearch, planted_strings
from gesl.lessons.sizes import Frontier, posed
from gesl.plot.lessons import plane_epsilon, plane_items, recovered_costs, recovered_sizes


@pytest.mark.parametrize(("a", "b"), [("ab", "ba"), ("night", "nuit"), ("", "ab"), ("", ""), ("aaaa", "bb")])
def test_the_table_holds_every_shortest_script_with_ours_first(a, b):
    table = EditTable.of(a, b)
    scripts = [list(script.values()) for script in table.scripts(100)]
    assert scripts[0] == gesl.edit_script(a, b)
    assert len(set(map(tuple, scripts))) == table.script_count
    assert {sum(step.action != "keep" for step in script) for script in scripts} == {Levenshtein.distance(a, b)}


def test_ab_to_ba_has_three_scripts_with_different_edits():
    scripts = EditTable.of("ab", "ba").scripts(10)
    assert len({frozenset(step[:2] for step in script.values()) for script in scripts}) == 3


def test_moving_keeps_a_chain_and_turning_loses_the_digit():
    digits = gesl.demo("digits10")
    for digit in "0123456789":
        index = digits.labels.index(digit)
        assert {gesl.freeman_chain(moved_and_turned(digits.images[index], right, 0)) for right in (-5, 5)} == {
            digits.items[index]
        }
    turned = gesl.freeman_chain(moved_and_turned(digits.images[digits.labels.index("6")], 0, 180))
    assert digits.labels[nearest_digit(turned, digits)[0]] != "6"


def test_a_slight_turn_mostly_swaps_an_arrow_for_its_neighbour():
    digits, turns = gesl.demo("digits10"), Counter()
    for index in map(digits.labels.index, "0123456789"):
        turned = gesl.freeman_chain(moved_and_turned(digits.images[index], 0, 10))
        steps = gesl.edit_script(digits.items[index], turned)
        turns.update((int(step.source) - int(step.target)) % 8 for step in steps if step.action == "change")
    assert turns[1] + turns[7] > turns.total() / 2


def test_four_points_solve_the_plane_and_ten_are_too_many():
    clusters = Plane.with_points([]).positions.reshape(4, CLUSTER_SIZE, 2)
    order = np.linalg.norm(clusters - clusters.mean(axis=1, keepdims=True), axis=2).argsort(axis=1)
    central = (order.T + CLUSTER_SIZE * np.arange(4)).ravel()
    four, ten = Plane.with_points(central[:4]), Plane.with_points(central[:10])
    assert four.is_smallest_good(WANTED_GAMMA) and not four.is_smallest_good(0.01)
    assert ten.is_good(WANTED_GAMMA) and not ten.is_smallest_good(WANTED_GAMMA)


def test_no_two_or_three_points_make_the_plane_good():
    """By the formula that the lesson shows, over every choice. A pair of one point twice stands for that point."""
    plane = Plane.with_points([0, 1, CLUSTER_SIZE])
    similar = 2 * np.exp(-np.linalg.norm(plane.positions[:, None] - plane.positions, axis=2)) - 1
    for own in (0, 1):
        signs, members = np.where(plane.classes == own, 1, -1), np.flatnonzero(plane.classes == own)
        means = similar[[*combinations(members, 2), *zip(members, members, strict=True)], :].mean(axis=1)
        margins = signs * (means[:, None] - similar[plane.classes != own]) / 2
        assert (margins < WANTED_GAMMA).mean(axis=2).min() > WANTED_EPSILON
        if own == 0:
            assert margins[0, 0] == pytest.approx(plane.goodness.margins)


def test_the_plane_rings_the_items_that_epsilon_counts():
    plane = Plane.with_points([0, CLUSTER_SIZE])
    ringed = next(trace for trace in plane_items(plane, 0.1).data if trace.name == "Short of γ")
    assert len(ringed.x) / len(plane.classes) == plane_epsilon(plane.goodness, 0.1).data[1].y[0] > 0


@pytest.mark.slow
@pytest.mark.parametrize("beta", learning.PENALTIES)
def test_more_pairs_never_lose_a_confusion_and_always_find_them_all(beta):
    train = misread_codes(40, 0)
    for eta in learning.GAPS:
        fits = (gesl.GESL(beta=beta, eta_gamma=eta, alpha=a, pairing="random", random_state=0) for a in learning.SHARES)
        found = [len(confusions_found(CostView.of(one.fit(train.items, train.labels)))) for one in fits]
        assert found == sorted(found) and found[-1] == 8


def test_a_stray_cost_of_zero_hides_one_confusion_only():
    costs = np.ones((9, 9)) - np.pad(np.kron(np.eye(4), np.ones((2, 2))), (1, 0))
    costs[1, 5] = 0
    assert len(confusions_found(CostView(list("O0I1S5B8"), costs, ~np.eye(9, dtype=bool), None))) == 7


def test_learning_opens_unsolved_and_each_dial_does_what_the_answer_says():
    first = recover_costs(1e-4, 0.1, 0.01, 10)
    assert len(first.found) < 8 and first.accuracy < 1
    assert np.count_nonzero(first.sparse) < np.count_nonzero(first.dense) / 5
    assert (recover_costs(1e-4, 0.1, 0.01, 20).view.costs == first.view.costs).all()
    wider, heavier = recover_costs(1e-4, 2, 0.01, 10), recover_costs(10, 0.1, 0.01, 10)
    assert wider.view.costs.sum() > first.view.costs.sum() > heavier.view.costs.sum()


def test_the_charts_of_learning_mark_what_its_verdicts_count():
    recovery = recover_costs(1e-4, 0.1, 0.2, 10)
    assert len(recovered_costs(recovery).layout.shapes) == len(recovery.found) == 8
    baseline, learned = ((trace.x[0], trace.y[0]) for trace in recovered_sizes(recovery).data[1::2])
    assert (learned, baseline) == ((recovery.size, recovery.accuracy), recovery.levenshtein.within(recovery.size))
    assert baseline[0] <= learned[0] and baseline[1] < learned[1]


@pytest.mark.parametrize("beta", learning.STRENGTHS)
def test_no_beta_makes_the_bound_speak_but_a_test_certifies(beta):
    scored = ScoredModel.of(gesl.demo("words"), 1_000, beta)
    assert all(edit_bound(scored.model.similarity_, delta).vacuous for delta in learning.RISKS)
    if beta == 1e-4:
        scores = scored.certificates(0.05, 50)
        enough = learning.items_to_certify(scores, 0.75)
        assert 50 in scores and enough > 40
        assert scores[max(size for size in scores if size < enough)][1] < 0.75
        assert all(scored.score_on(size).certified_accuracy(0.05) >= 0.75 for size in scores if size >= enough)
    if beta == max(learning.STRENGTHS):
        assert scored.correct.mean() < 0.6
        assert learning.items_to_certify(scored.certificates(0.05, 40), 0.75) is None


def test_the_answers_on_metrics():
    assert metrics.best_power() < 1
    along, across, circle = (metrics.under_mahalanobis(*shape).accuracy for shape in ((8, 30), (8, 120), (1, 120)))
    assert max(across, circle) < metrics.WANTED_ACCURACY <= along
    assert metrics.rings(False).accuracy < metrics.WANTED_ACCURACY <= metrics.rings(True).accuracy


def test_one_matrix_stands_five_random_letters_a_side_and_profiles_any():
    five, ten, many = map(MotifSearch.among, (5, 10, 25))
    assert five.gesl[1] >= 0.9 > ten.gesl[1]
    assert max(many.gesl[1], many.levenshtein[1]) < 0.7
    for search in (five, ten, many):
        assert search.profiles[1] > 0.97
        assert sorted(np.argsort(search.logo.importance)[-2:]) == list(search.places)
        assert [item[search.places.start : search.places.stop] for item in search.examples] == ["GT", "TG"]


def test_no_other_setting_lets_one_matrix_find_the_motif():
    train, test = planted_strings(PLANTED_ITEMS, 25, 0), planted_strings(600, 25, 1)
    models = (
        gesl.GESLClassifier(beta=beta, eta_gamma=eta, pairing=pairing, random_state=0)
        for beta in (1e-4, 0.1)
        for eta in (0.1, 1.0)
        for pairing in ("random", "levenshtein")
    )
    assert Frontier.of((posed(model, train) for model in models), test).within()[1] < 0.75
