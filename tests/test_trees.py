import json
import pickle

import numpy as np
import pytest
from apted import APTED
from apted.helpers import Tree as AptedTree
from hypothesis import given
from hypothesis import strategies as st

import gesl
from gesl.cache import caching
from gesl.choices import TREE_DISTANCES
from gesl.edit.alphabet import encode
from gesl.edit.compare import cost_matrix
from gesl.edit.matching import Matcher
from gesl.edit.operations import Prices
from tests.reference import brute_force_distance, is_valid_mapping, random_tree, recursive_mapping, script_cost

both_distances = pytest.mark.parametrize("distance", TREE_DISTANCES)


def mapping_of(script):
    return {(step.source_index, step.target_index) for step in script if step.action in ("keep", "change")}


def test_the_two_distances_differ_on_a_deleted_inner_node():
    a, b = [gesl.Tree.parse("{a{b{c}{d}}}")], [gesl.Tree.parse("{a{c}{d}}")]
    assert gesl.edit_distances(a, b)[0, 0] == 1
    assert gesl.edit_distances(a, b, tree_distance="selkow")[0, 0] == 4


@both_distances
def test_small_trees_match_brute_force(distance):
    rng = np.random.default_rng(0)
    trees = [random_tree(rng, rng.integers(1, 7)) for _ in range(16)]
    expected = [[brute_force_distance(a, b, distance == "selkow") for b in trees] for a in trees]
    assert gesl.edit_distances(trees, tree_distance=distance).tolist() == expected


@both_distances
def test_scripts_are_valid_shortest_and_follow_the_tie_rule(distance):
    rng = np.random.default_rng(1)
    for _ in range(200):
        a, b = (random_tree(rng, rng.integers(1, 18)) for _ in range(2))
        script = gesl.edit_script(a, b, tree_distance=distance)
        length, mapping = recursive_mapping(a, b, distance == "selkow")
        assert mapping_of(script) == mapping
        assert is_valid_mapping(a, b, mapping, distance == "selkow")
        assert sum(step.action != "keep" for step in script) == length
        assert tuple(step.source for step in script if step.source is not None) == a.labels
        assert tuple(step.target for step in script if step.target is not None) == b.labels


def test_larger_trees_match_apted():
    rng = np.random.default_rng(2)
    trees = [random_tree(rng, rng.integers(20, 50)) for _ in range(6)]
    theirs = [AptedTree.from_text(str(tree)) for tree in trees]
    assert gesl.edit_distances(trees).tolist() == [
        [APTED(a, b).compute_edit_distance() for b in theirs] for a in theirs
    ]


@both_distances
def test_e_g_is_the_cost_of_the_script_also_from_kept_scripts(distance):
    rng = np.random.default_rng(3)
    trees = [random_tree(rng, rng.integers(1, 14), "abcd") for _ in range(40)]
    matcher = Matcher(*encode("abc", trees, trees[:5]), distance)
    scripts = [[gesl.edit_script(a, b, tree_distance=distance) for b in trees[:5]] for a in trees]
    with caching():
        for costs in rng.random((2, 4, 4)):
            expected = [
                [
                    script_cost([step[:2] for step in script if step.action != "keep"], "abc", costs, 0.5)
                    for script in row
                ]
                for row in scripts
            ]
            assert cost_matrix(matcher, Prices.of(costs, 0.5)) == pytest.approx(np.array(expected))


@pytest.mark.parametrize("nodes", [127, 128, 129, 257])
def test_kept_scripts_reach_the_last_node_on_both_sides_of_a_byte(nodes):
    rng = np.random.default_rng(nodes)
    trees = [random_tree(rng, nodes) for _ in range(3)]
    expected = gesl.edit_distances(trees)
    with caching():
        found, from_kept = gesl.edit_distances(trees), gesl.edit_distances(trees)
    assert found.tolist() == from_kept.tolist() == expected.tolist()


def test_the_published_distances(outside_data):
    cases = json.loads((outside_data / "formats/apted/correctness_test_cases.json").read_text())
    found = [gesl.edit_distances([gesl.Tree.parse(c["t1"])], [gesl.Tree.parse(c["t2"])])[0, 0] for c in cases]
    assert len(cases) == 77
    assert found == [case["d"] for case in cases]


@both_distances
def test_a_chain_1500_deep(distance):
    text = "{a" * 1500 + "}" * 1500
    deep, other = gesl.Tree.parse(text), gesl.Tree.parse("{a" * 1497 + "{b" + "}" * 1498)
    assert str(deep) == text
    assert pickle.loads(pickle.dumps(deep)) == deep
    assert gesl.edit_distances([deep], [other], tree_distance=distance)[0, 0] == 3


@pytest.mark.parametrize("comb", ["{a{b}" * 150 + "}" * 150, "{a" * 150 + "{b}}" * 150])
def test_combs_of_either_hand(comb):
    assert gesl.edit_distances([gesl.Tree.parse(comb)], [gesl.Tree.parse(comb.replace("{b}", "", 2))])[0, 0] == 2


def test_a_pair_that_would_take_hours_is_refused():
    zigzag = gesl.Tree.parse("{a{b}" * 3000 + "{b}}" * 3000)
    with pytest.raises(gesl.InputError, match="Selkow"):
        gesl.edit_distances([zigzag])


@given(st.lists(st.text("ab {}\\\n", max_size=5), min_size=1, max_size=4))
def test_any_label_survives_printing(labels):
    tree = gesl.Tree.node(labels[0], map(gesl.Tree.node, labels[1:]))
    assert gesl.Tree.parse(str(tree)) == tree


def test_spaces_around_labels_do_not_count():
    assert gesl.Tree.parse(" { a\n  {b c } {d}\n}").labels == ("a", "b c", "d")


@pytest.mark.parametrize(
    ("text", "cause"),
    [("{a{b}", "never closed"), ("{a}}", "closes nothing"), ("{a}{b}", "second tree"), ("", "empty"), ("a", "no node")],
)
def test_bad_braces_name_their_fault(text, cause):
    with pytest.raises(gesl.InputError, match=cause):
        gesl.Tree.parse(text)


@pytest.mark.parametrize("sizes", [(3, 3, 1), (2, 1, 1), (3, 0, 1), (3, 1)])
def test_impossible_sizes_never_reach_a_kernel(sizes):
    with pytest.raises(gesl.InputError):
        gesl.Tree(("a", "b", "c"), sizes)
