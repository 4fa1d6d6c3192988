"""Users' own costs: e_C, `FixedCosts`, their tables, and one cost changed."""

import csv
import io
from functools import cache

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl import load_workbook
from sklearn.frozen import FrozenEstimator

from gesl import GESL, GESLClassifier, InputError, LandmarkClassifier, Levenshtein, Tree, edit_distances, edit_script
from gesl.data.sources import Source
from gesl.data.write import TABLE_SUFFIXES, table_bytes
from gesl.models.cost_table import cost_table, read_costs, save_costs
from gesl.models.fixed import FixedCosts, with_cost
from tests.reference import is_valid_mapping, random_string, random_tree, script_cost, table_operations, two_languages

WORDS, LABELS = two_languages(60)
AWKWARD = [
    "$",
    " ",
    "-",
    "=",
    "(gap)",
    "(other)",
    "[a]",
    "",
    "007",
    "1e5",
    "TRUE",
    "MAR1",
    "0",
    "'",
    '"',
    ",",
    ";",
    "\t",
]


def random_costs(rng, symbols=3):
    return rng.random((symbols + 1, symbols + 1)) ** 2 * (rng.random((symbols + 1, symbols + 1)) < 0.85)


def pricing(costs, unseen):
    return lambda source, target: 0 if source == target else script_cost([(source, target)], "abc", costs, unseen)


def table_distance(a, b, price):
    row = np.cumsum([0, *(price(None, symbol) for symbol in b)])
    for source in a:
        above, row = row, [row[0] + price(source, None)]
        for j, target in enumerate(b):
            row.append(
                min(above[j] + price(source, target), above[j + 1] + price(source, None), row[j] + price(None, target))
            )
    return row[-1]


def forest_distance(a, b, price, selkow):
    def mapped(f, g):
        below = forests(tuple(a.children(f[-1])), tuple(b.children(g[-1])))
        return forests(f[:-1], g[:-1]) + below + price(a.labels[f[-1]], b.labels[g[-1]])

    def without_last(tree, forest):
        node = forest[-1]
        if selkow:
            return forest[:-1], tree.labels[node : node + tree.sizes[node]]
        return forest[:-1] + tuple(tree.children(node)), [tree.labels[node]]

    @cache
    def forests(f, g):
        options = [mapped(f, g)] if f and g else []
        if f:
            rest, gone = without_last(a, f)
            options.append(forests(rest, g) + sum(price(label, None) for label in gone))
        if g:
            rest, new = without_last(b, g)
            options.append(forests(f, rest) + sum(price(None, label) for label in new))
        return min(options, default=0)

    return (mapped if selkow else forests)((0,), (0,))


@pytest.mark.parametrize("seed", range(4))
def test_e_c_of_strings_matches_a_plain_table(seed):
    rng = np.random.default_rng(seed)
    costs, words = random_costs(rng), [random_string(rng, length, "abcxy") for length in (0, 1, 2, 5, 9, 9, 70)]
    model = FixedCosts(costs, "abc", scripts="cheapest", unseen_cost=0.3, scale=1).fit(words)
    expected = np.array([[table_distance(a, b, pricing(costs, 0.3)) for b in words] for a in words])
    assert model.dissimilarity(words) == pytest.approx(expected, abs=1e-9)
    for i, j in np.ndindex(expected.shape):
        script = model.script(words[i], words[j])
        assert sum(map(model.step_cost, script)) == pytest.approx(expected[i, j], abs=1e-9)
        assert "".join(step.target or "" for step in script) == words[j]
    mean = costs[~np.eye(4, dtype=bool)].mean()
    found = edit_distances(words[4:5], words[5:6], costs=costs, alphabet="abc")
    assert found[0, 0] == pytest.approx(table_distance(words[4], words[5], pricing(costs, mean)))


@pytest.mark.parametrize("tree_distance", ["zhang-shasha", "selkow"])
@pytest.mark.parametrize("seed", range(4))
def test_e_c_of_trees_matches_the_recursion(seed, tree_distance):
    rng, selkow = np.random.default_rng(seed), tree_distance == "selkow"
    costs, trees = random_costs(rng), [random_tree(rng, nodes) for nodes in (1, 2, 3, 5, 8, 11, 14)]
    trees += [Tree.parse("{a{b{c{a}}}}"), Tree.parse("{a{b}{c}{a}}")]
    options, price = {"costs": costs, "alphabet": "abc", "tree_distance": tree_distance}, pricing(costs, None)
    found = edit_distances(trees, **options)
    for i, j in np.ndindex(found.shape):
        assert found[i, j] == pytest.approx(forest_distance(trees[i], trees[j], price, selkow), abs=1e-9)
        script = edit_script(trees[i], trees[j], **options)
        assert sum(price(step.source, step.target) for step in script) == pytest.approx(found[i, j], abs=1e-9)
        mapping = [(step.source_index, step.target_index) for step in script if step.action in ("keep", "change")]
        assert is_valid_mapping(trees[i], trees[j], mapping, selkow)


def test_fixed_costs_price_the_shortest_script_unless_asked():
    costs, words = random_costs(np.random.default_rng(0)), ["abc", "cab", "", "bbxa"]
    model = FixedCosts(costs, "abc", unseen_cost=0.3, scale=2).fit(words)
    expected = [[2 * script_cost(table_operations(a, b), "abc", costs, 0.3) for b in words] for a in words]
    assert model.dissimilarity(words) == pytest.approx(np.array(expected), abs=1e-9)
    assert "diagonal were ignored" in model.notices_[0] and "lack 1 symbol of the items: “x”" in model.notices_[1]


def test_costs_in_other_units_are_scaled_with_a_notice():
    model = FixedCosts(50 * (1 - np.eye(9)), "abcdefgh").fit(WORDS)
    assert model.similarity(WORDS) == pytest.approx(Levenshtein().fit(WORDS).similarity(WORDS))
    assert "multiplied by" in model.notices_[0]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"costs": np.ones((3, 3))}, "4 × 4"),
        ({"costs": -np.ones((4, 4))}, "negative"),
        ({"alphabet": "aab"}, "each symbol once"),
        ({"alphabet": [1, 2, 3]}, "each a str"),
        ({"alphabet": "xyz"}, "No item has"),
        ({"scripts": "best"}, "shortest, cheapest"),
        ({"scale": 0}, "scale"),
        ({"unseen_cost": -1}, "unseen_cost"),
    ],
)
def test_bad_matrices_are_named(change, cause):
    with pytest.raises(InputError, match=cause):
        FixedCosts(np.ones((4, 4)), "abc").set_params(**change).fit(WORDS)


@pytest.mark.parametrize("suffix", TABLE_SUFFIXES)
def test_exported_costs_give_the_same_classifier(suffix, tmp_path):
    model = GESLClassifier(alpha=0.03, lam=1, random_state=0).fit(WORDS, LABELS)
    save_costs(model, path := tmp_path / f"costs{suffix}")
    again = LandmarkClassifier(read_costs(path), lam=1).fit(WORDS, LABELS)
    assert again.decision_function(["abz", *WORDS]) == pytest.approx(model.decision_function(["abz", *WORDS]))
    assert not again.notices_


def through_a_table(symbols, suffix, edit=lambda content: content):
    costs = np.random.default_rng(0).random((len(symbols) + 1,) * 2).round(3) * (1 - np.eye(len(symbols) + 1))
    model = FixedCosts(costs, sorted(symbols), unseen_cost=0.5, scale=1).fit([symbols])
    read = read_costs(Source(f"costs{suffix}", edit(table_bytes(*cost_table(model), suffix))))
    assert read.alphabet == sorted(symbols) and read.unseen_cost == 0.5
    assert read.costs == pytest.approx(costs)


@pytest.mark.parametrize("suffix", TABLE_SUFFIXES)
def test_no_symbol_is_taken_for_the_gap(suffix):
    through_a_table([*AWKWARD, "é", "e\u0301", "\u0338", "\\u{41}", "a", "A"], suffix)


@settings(max_examples=60)
@given(st.lists(st.text(max_size=3), min_size=1, max_size=4, unique=True))
def test_any_symbols_survive_a_table(symbols):
    through_a_table(symbols, ".csv")


@pytest.mark.parametrize(("separator", "encoding"), [(";", "cp1252"), ("\t", "utf-16"), (",", "utf-8")])
def test_a_table_sorted_and_saved_by_a_spreadsheet_reads_back(separator, encoding):
    def resaved(content):
        def as_shown(cell):
            try:
                return f"{float(cell):g}".replace(".", ",")
            except ValueError:
                assert cell[:1] not in ("=", "+", "-", "@", "'", " ")
                return cell

        header, *rows = csv.reader(io.StringIO(content.decode("utf-8-sig")))
        table = [["My costs"], [], *([*map(as_shown, row), "", ""] for row in [header, *sorted(rows, reverse=True)])]
        csv.writer(text := io.StringIO(), delimiter=separator).writerows(table)
        return text.getvalue().encode(encoding)

    through_a_table([*AWKWARD, "é"], ".csv", resaved)


def test_a_cell_changed_in_a_workbook_is_the_cost_from_its_row_to_its_column(tmp_path):
    save_costs(GESL(random_state=0).fit(WORDS, LABELS), path := tmp_path / "costs.xlsx")
    book = load_workbook(path)
    book.active["B3"], book.active["D3"] = 2, 0.125
    book.save(path)
    assert read_costs(path, scale=1).fit(WORDS).dissimilarity(["a"], ["", "b"]).tolist() == [[2, 0.125]]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (",-,a\n-,0,1\na,1,0", r"No row and column are named \(gap\)"),
        (",(gap),a\n(gap),0,x\na,1,0", "“x” in line 2, under “a”, is no number"),
        (",(gap),a\n(gap),0,-1\na,1,0", "at least 0"),
        (",(gap),a\n(gap),0,inf\na,1,0", "no number"),
        (";(gap);a\n(gap);0;1,250\na;2;0", "may mean 1.25 or 1250"),
        (",(gap),a\n(gap),0,\na,1,0", r"\(gap\) to “a” has no cost"),
        (",(gap),a,[a]\n(gap),0,1,1\na,1,0,0", "Two columns"),
        (",(gap),a\n(gap),0,1\n ,1,0", "lacks a symbol"),
        (",(gap),a\n(gap),0,1\na,1,0\n(other),1,2", "several costs"),
        (",(gap)\n(gap),0", "no symbol"),
        ("", "empty"),
    ],
)
def test_an_unclear_table_is_refused(text, cause):
    with pytest.raises(InputError, match=f"mine.csv.*{cause}"):
        read_costs(Source("mine.csv", text.encode()))


@pytest.mark.parametrize("symmetric", [False, True])
def test_one_changed_cost_moves_only_the_scripts_that_use_it(symmetric):
    costs = GESL(symmetric=symmetric, random_state=0).fit(WORDS, LABELS)
    model = LandmarkClassifier(FrozenEstimator(costs), lam=1).fit(WORDS, LABELS)
    before, changed = model.decision_function(WORDS), with_cost(model, "a", None, 3)
    edited = costs.costs_.copy()
    edited[1, 0], edited[0, 1] = 3, 3 if symmetric else edited[0, 1]
    prices = [
        [script_cost(table_operations(w, p), "abcdefgh", edited, 0) for p in model.reasonable_items_] for w in WORDS
    ]
    assert changed.decision_function(WORDS) == pytest.approx((2 * np.exp(-np.array(prices)) - 1) @ model.coef_[0])
    assert not np.allclose(changed.decision_function(WORDS), before)
    assert np.array_equal(model.decision_function(WORDS), before) and not model.notices_
    with pytest.raises(InputError, match="has no cost"):
        with_cost(model, "a", "?", 1)
    with pytest.raises(InputError, match="no matrix"):
        with_cost(Levenshtein().fit(WORDS), "a", "b", 1)
