"""Each lesson's printed answer is true."""

from itertools import combinations

import numpy as np
import pytest
from rapidfuzz.distance import Levenshtein

import gesl
from gesl.inspection.guarantees import edit_bound
from gesl.lessons.edits import EditTable, moved_and_turned, nearest_digit
from gesl.lessons.learning import ScoredModel, recover_costs
from gesl.lessons.plane import CLUSTER_SIZE, Plane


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


def test_four_points_make_the_plane_good_and_three_do_not():
    def epsilon(points):
        goodness = Plane.with_points(points).goodness
        return 1 if goodness is None else goodness.violations(0.05)

    clusters = Plane.with_points([]).positions.reshape(4, CLUSTER_SIZE, 2)
    middles = np.linalg.norm(clusters - clusters.mean(axis=1, keepdims=True), axis=2).argmin(axis=1)
    assert epsilon(middles + CLUSTER_SIZE * np.arange(4)) <= 0.1
    assert min(map(epsilon, combinations(range(0, 4 * CLUSTER_SIZE, 4), 3))) > 0.1


def test_more_pairs_or_a_heavier_penalty_recover_the_planted_costs():
    first = recover_costs(1e-4, 0.5, 0.01, 1)
    assert first.recovered < 8
    assert recover_costs(1e-4, 0.5, 0.2, 1).recovered == recover_costs(0.1, 0.5, 0.01, 1).recovered == 8
    assert np.count_nonzero(first.sparse) < np.count_nonzero(first.dense) / 5
    assert (recover_costs(1e-4, 0.5, 0.01, 10).view.costs == first.view.costs).all()
    assert recover_costs(1e-4, 2, 0.01, 1).view.costs.sum() > first.view.costs.sum()


def test_no_beta_makes_the_bound_speak_but_a_test_certifies():
    light, heavy = (ScoredModel.of(gesl.demo("words"), 1_000, beta) for beta in (1e-4, 1e6))
    assert all(edit_bound(one.model.similarity_, 0.2).vacuous for one in (light, heavy))
    assert light.score_on(40).certified_accuracy(0.05) < 0.75 <= light.score_on(600).certified_accuracy(0.05)
    assert heavy.correct.mean() < 0.6
