import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cdist

import gesl
from gesl.edit.alphabet import encode
from gesl.edit.compare import cost_matrix, pair_costs, pair_counts
from gesl.edit.matching import Matcher
from gesl.edit.operations import Prices
from tests.reference import random_string, script_cost, table_operations, table_script

LENGTHS = [0, 1, 2, 7, 14, 15, 16, 31, 32, 62, 63, 64, 65, 126, 127, 128, 129, 200]


@pytest.fixture(scope="module")
def strings():
    rng = np.random.default_rng(0)
    # Long runs make the trace-back cross whole words of deletions.
    return [random_string(rng, n, symbols) for n in LENGTHS for symbols in ("ab", "abcde")] + ["a" + "e" * 190, "a"]


def indices(script):
    return [(step.source_index, step.target_index) for step in script]


def test_the_tie_rule_prefers_substitutions():
    assert [(step.source, step.target) for step in gesl.edit_script("ab", "ba")] == [("a", "b"), ("b", "a")]


def test_scripts_equal_the_plain_table_across_word_boundaries(strings):
    for a in strings[::2]:
        for b in strings[1::2]:
            assert indices(gesl.edit_script(a, b)) == table_script(a, b)


@given(st.text("ab$é🙂", max_size=12), st.text("ab$é🙂", max_size=12))
def test_a_script_rebuilds_both_strings(a, b):
    script = gesl.edit_script(a, b)
    assert indices(script) == table_script(a, b)
    assert "".join(step.source or "" for step in script) == a
    assert "".join(step.target or "" for step in script) == b
    assert sum(step.action != "keep" for step in script) == Levenshtein.distance(a, b)


def test_distances_equal_rapidfuzz(strings):
    assert np.array_equal(gesl.edit_distances(strings), cdist(strings, strings, scorer=Levenshtein.distance))


def test_distances_of_very_long_strings_and_huge_vocabularies():
    rng = np.random.default_rng(1)
    long = [random_string(rng, n) for n in (5, 3000, 10_000)]
    assert np.array_equal(gesl.edit_distances(long), cdist(long, long, scorer=Levenshtein.distance))
    sentences = [[f"w{word}" for word in rng.zipf(1.05, 150)] for _ in range(30)]
    assert np.array_equal(gesl.edit_distances(sentences), cdist(sentences, sentences, scorer=Levenshtein.distance))


def test_tokens_are_whole_symbols():
    script = gesl.edit_script(["the", "old", "cat"], ["the", "cat"])
    assert [step.action for step in script] == ["keep", "delete", "keep"]


@pytest.mark.parametrize("longest", [15, 63, 200])
def test_every_route_to_e_g_matches_the_plain_table(strings, longest):
    strings = [string for string in strings if len(string) <= longest][-14:]
    alphabet = ["a", "b", "c"]  # d and e are foreign
    costs = np.random.default_rng(2).random((4, 4))
    expected = [[script_cost(table_operations(a, b), alphabet, costs, 0.37) for b in strings] for a in strings]
    matcher, prices = Matcher(*encode(alphabet, strings, strings)), Prices.of(costs, 0.37)
    matrix = cost_matrix(matcher, prices)
    assert matrix == pytest.approx(np.array(expected), abs=1e-9)
    assert not matrix.diagonal().any()
    assert np.array_equal(pair_costs(matcher, np.argwhere(np.ones_like(matrix)), prices), matrix.ravel())


def test_counts_match_the_plain_table(strings):
    alphabet = ["a", "b", "c", "d"]
    pairs = np.random.default_rng(3).integers(len(strings), size=(80, 2))
    counts = pair_counts(Matcher(*encode(alphabet, strings, strings)), pairs, len(alphabet))
    found = np.zeros((len(pairs), 25))
    found[:, counts.cells] = counts.sparse().toarray()
    expected = np.zeros((len(pairs), 5, 5))
    for row, (i, j) in enumerate(pairs):
        for operation in table_operations(strings[i], strings[j]):
            if "e" not in operation:
                expected[row, *([None, *alphabet].index(symbol) for symbol in operation)] += 1
    assert np.array_equal(found, expected.reshape(-1, 25))
    assert np.array_equal(counts.pairs_using(7), np.flatnonzero(expected[:, 1, 2]))


def test_empty_collections_give_empty_matrices():
    assert gesl.edit_distances([], ["a"]).shape == (0, 1)
    assert gesl.edit_distances(["", ""], [""]).tolist() == [[0], [0]]


@pytest.mark.parametrize(
    ("items", "cause"), [("word", "Put a single item in a list"), (["a", None], "Item 1"), (["a", ["a"]], "mix")]
)
def test_what_is_no_list_of_items_is_refused(items, cause):
    with pytest.raises(gesl.InputError, match=cause):
        gesl.edit_distances(items)
