"""The features against slow, obvious versions, and the solvers against cvxpy."""

from collections import Counter

import cvxpy as cp
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.sparse import csr_array

import gesl
from gesl.edit.alphabet import encode
from gesl.edit.items import symbols_of
from gesl.learn.gram import centred_gram
from gesl.learn.squared_hinge import INTERCEPT, leave_one_out, solve
from gesl.models.profiles.fragments import Fragments
from gesl.models.profiles.steps import BY_EDITS, FROM_END, FROM_START, Profiles, Steps

ALPHABET = ["a", "b", "c"]
letters = st.sampled_from("abcz")
strings = st.text(letters, max_size=6) | st.text(letters, min_size=14, max_size=40)
trees = st.recursive(
    st.builds(gesl.Tree.node, letters), lambda below: st.builds(gesl.Tree.node, letters, st.lists(below, max_size=3)),
    max_leaves=6,
)  # fmt: skip


def parents_in(item):
    if isinstance(item, gesl.Tree):
        return {0: -1} | {child: node for node in range(len(item)) for child in item.children(node)}
    return {node: node - 1 for node in range(len(item))}


def slow_steps(point, item, alignment, stride):
    """Knots × outcomes, where a and b are told apart from the rest; scaled by the nearness."""
    if alignment == BY_EDITS:
        script = gesl.edit_script(point, item)
        mapped = {step.target_index: step.source_index for step in script if step.action in ("keep", "change")}
    else:
        way = reversed if alignment == FROM_END else iter
        mapped = dict(zip(way(range(len(item))), way(range(len(point))), strict=False))
    found = [(position + 1, 0) for position in range(len(point)) if position not in mapped.values()]
    for node, symbol in enumerate(symbols_of(item)):
        owner = node
        while owner >= 0 and owner not in mapped:
            owner = parents_in(item)[owner]
        found.append((mapped.get(owner, -1) + 1, {"a": 1, "b": 2}.get(symbol, 3) + (0 if node in mapped else 3)))
    table = np.zeros((-(-len(point) // stride) + 1, 7))
    for slot, outcome in found:
        table[:, outcome] += np.maximum(0, 1 - abs(np.arange(len(table)) - slot / stride))
    edits = len(found) - sum(symbols_of(item)[j] == symbols_of(point)[i] for j, i in mapped.items())
    return table.ravel() * np.exp(-2 * max(0, edits / max(1, len(point) + len(item)) - 0.1))


def check_steps(points, items, alignments, stride, columns):
    coded_points, coded = encode(ALPHABET, points, items)
    steps = Steps(coded_points, np.array(alignments), stride, 2.0, 0.1, 2)
    slow = np.array(
        [np.hstack([slow_steps(p, x, way, stride) for p, way in zip(points, alignments, strict=True)]) for x in items]
    )
    np.testing.assert_allclose(steps.rows(coded).toarray(), slow, atol=1e-5)
    weights = np.random.default_rng(0).normal(size=(steps.width, columns))
    votes = Profiles(steps, weights.reshape(-1, 7, columns)).votes(coded, by_point=False)
    np.testing.assert_allclose(votes[:, 0], slow @ weights, atol=1e-4)


@settings(max_examples=80)
@given(
    st.lists(strings, min_size=1, max_size=3), st.lists(strings, min_size=1, max_size=3), st.booleans(),
    st.sampled_from([1, 4]), st.sampled_from([1, 3, 14]),
)  # fmt: skip
def test_the_steps_of_strings(points, items, by_edits, stride, columns):
    ways = [BY_EDITS] * 3 if by_edits else [FROM_END, FROM_START, FROM_END]
    check_steps(points, items, ways[: len(points)], stride, columns)


@settings(max_examples=60)
@given(st.lists(trees, min_size=1, max_size=2), st.lists(trees, min_size=1, max_size=3))
def test_the_steps_of_trees(points, items):
    check_steps(points, items, [BY_EDITS] * len(points), 1, 3)


@pytest.mark.parametrize(("count", "length"), [(40, 20), (1, 2_100)])
def test_more_points_than_lanes_and_points_too_long_for_them(count, length):
    points = ["".join(row) for row in np.random.default_rng(0).choice([*"abc"], (count, length))]
    check_steps(points, ["abcabz" * 5, ""], [BY_EDITS] * count, 4, 1)


def slow_fragments(item):
    symbols, parents, found = symbols_of(item), parents_in(item), []
    for node in range(len(item)):
        path, above = "", node
        while above >= 0:
            path, above = symbols[above] + path, parents[above]
        path = "^" + path
        found += [path[-size:] for size in range(1, min(4, len(path)) + 1)]
        if node not in parents.values():
            found += [path[-size:] + "$" for size in range(1, min(3, len(path)) + 1)]
        if elders := [other for other in range(1, node) if parents[other] == parents[node]]:
            found.append(f"{symbols[elders[-1]]}{symbols[node]}+")
    return Counter(one for one in found if "z" not in one)


@settings(max_examples=80)
@given(st.lists(strings, min_size=1, max_size=3) | st.lists(trees, min_size=1, max_size=3))
def test_the_fragments(items):
    coded = encode(ALPHABET, items)[0]
    fragments, names = Fragments.found_in(coded, 3, 4), []
    for codes, at_top, at_leaf, siblings in map(fragments.shape_of, fragments.keys.tolist()):
        marks = "$" if at_leaf else "+" if siblings else ""
        names.append(("^" if at_top else "") + "".join(ALPHABET[code - 1] for code in codes) + marks)
    for item, row in zip(items, fragments.rows(coded).toarray(), strict=True):
        counts = slow_fragments(item)
        expected = {name: (1 + np.log(count)) / counts.total() ** 0.5 for name, count in counts.items()}
        assert {name: value for name, value in zip(names, row, strict=True) if value} == pytest.approx(expected)


def problem(seed, size, width):
    rng = np.random.default_rng(seed)
    rows = rng.random((size, width)) * (rng.random((size, width)) < rng.choice([0.05, 0.6], width))
    return rows.astype(np.float32), rng.choice([-1.0, 1.0], size)


@settings(max_examples=25)
@given(st.integers(0, 999), st.integers(4, 40), st.integers(1, 30), st.sampled_from([0.1, 1.0, 10.0]))
def test_both_solvers_find_the_optimum_of_cvxpy(seed, size, width, lam):
    rows, signs = problem(seed, size, width)
    centred, w, b = rows - rows.mean(axis=0, dtype=float), cp.Variable(width), cp.Variable()
    loss = cp.sum_squares(cp.pos(1 - cp.multiply(signs, centred @ w + b)))
    cp.Problem(cp.Minimize(loss + lam * (cp.sum_squares(w) + b**2 / INTERCEPT))).solve(solver="CLARABEL")
    expected, gram = centred @ w.value + b.value, centred_gram(csr_array(rows))
    solution = solve(csr_array(rows), signs, lam, np.zeros(size), tol=1e-5)
    assert solution.converged
    np.testing.assert_allclose(rows @ solution.weights + solution.intercept, expected, atol=1e-3)
    np.testing.assert_allclose(gram, centred @ centred.T, atol=1e-4)
    duals = leave_one_out(gram + INTERCEPT, signs, lam, np.zeros(size))[0]
    np.testing.assert_allclose((gram + INTERCEPT) @ duals, expected, atol=0.05)


def test_leave_one_out_scores_are_those_of_leaving_each_out():
    rows, signs = problem(0, 60, 80)
    matrix = csr_array(rows)
    scores = leave_one_out(centred_gram(matrix) + INTERCEPT, signs, 3.0, np.zeros(60))[1]
    for item in range(0, 60, 5):
        without = solve(matrix, np.where(np.arange(60) == item, 0, signs), 3.0, np.zeros(60))
        assert scores[item] == pytest.approx(rows[item] @ without.weights + without.intercept, abs=0.05)
