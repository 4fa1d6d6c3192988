"""GESL: its pairs, its similarity, and learning from given pairs."""

from collections import Counter

import numpy as np
import pandas as pd
import pytest
from rapidfuzz.distance.Levenshtein import distance

from gesl import GESL, GESLClassifier, InputError, LandmarkClassifier, Levenshtein
from gesl.edit import alphabet
from tests.models.examples import EDIT_SETS, misreadings, three_languages
from tests.reference import random_string, script_cost, table_operations, two_languages

WORDS, LABELS = two_languages(60)


def test_the_similarity_prices_the_shortest_script():
    model = GESL(random_state=0).fit(WORDS, LABELS)
    strangers = ["", "ab$", "ü€", "€€a", *WORDS[:8]]
    prices = [
        [script_cost(table_operations(a, b), model.alphabet_, model.costs_, model.unseen_cost_) for b in strangers]
        for a in strangers
    ]
    assert model.dissimilarity(strangers) == pytest.approx(np.array(prices), abs=1e-9)
    assert model.similarity(strangers) == pytest.approx(2 * np.exp(-np.array(prices)) - 1, abs=1e-9)
    assert (model.similarity(strangers).diagonal() == 1).all()
    assert sum(map(model.step_cost, model.script("ab$", "€€a"))) == pytest.approx(prices[1][3])


@pytest.mark.parametrize("symmetric", [False, True])
def test_unseen_operations_cost_the_mean_over_the_pairs(symmetric):
    words, labels = three_languages(18)
    model = GESL(random_state=0, symmetric=symmetric).fit(words, labels)
    used = Counter(step for i, j in model.pairs_ for step in table_operations(words[i], words[j]))
    mean = script_cost(used.elements(), model.alphabet_, model.costs_, None) / used.total()
    axis = [None, *model.alphabet_]
    seen = np.array([[used[a, b] + symmetric * used[b, a] for b in axis] for a in axis])
    unseen = (seen == 0) & ~np.eye(len(axis), dtype=bool)
    assert np.array_equal(model.seen_, seen) and np.array_equal(model.learned_, seen > 0)
    assert unseen.any() and model.costs_[unseen] == pytest.approx(mean)
    assert not model.programme_costs_[unseen].any()
    assert model.dissimilarity(["?"], ["!"])[0, 0] == pytest.approx(mean)


def test_rare_symbols_beyond_the_cap_share_the_unseen_cost(monkeypatch):
    monkeypatch.setattr(alphabet, "MAX_SYMBOLS", 8)
    model = GESL(random_state=0).fit([*WORDS, "é", "è"], [*LABELS, "north", "south"])
    assert model.alphabet_ == list("abcdefgh") and "of 10 symbols" in model.notices_[0]
    assert model.dissimilarity(["é"], ["é", "è"])[0] == pytest.approx([0, model.unseen_cost_])


@pytest.mark.parametrize("pairing", ["random", "levenshtein"])
def test_each_item_meets_its_share_of_both_sides_and_never_itself(pairing):
    words, labels = [*WORDS, "xy", "xz", "q"], np.array([*LABELS, "few", "few", "lone"])
    pairs = GESL(alpha=0.15, pairing=pairing, random_state=0).fit(words, labels).pairs_
    assert len(np.unique(pairs, axis=0)) == len(pairs) and (pairs[:, 0] != pairs[:, 1]).all()
    for item, label in enumerate(labels):
        alike = labels[pairs[pairs[:, 0] == item, 1]] == label
        assert (alike.sum(), (~alike).sum()) == ({"few": 1, "lone": 0}.get(label, 5), 5)


def test_levenshtein_pairs_are_the_nearest_alike_and_the_farthest_unlike():
    pairs = GESL(alpha=0.1, pairing="levenshtein", random_state=0).fit(WORDS, LABELS).pairs_
    for item, word in enumerate(WORDS):
        for alike in (True, False):
            others = [at for at in range(60) if at != item and (LABELS[at] == LABELS[item]) == alike]
            met = [distance(word, WORDS[j]) for i, j in pairs if i == item and j in others]
            ranked = sorted((distance(word, WORDS[at]) for at in others), reverse=not alike)
            assert sorted(met, reverse=not alike) == ranked[:3]


def test_the_automatic_pairing_follows_the_shape_of_the_classes():
    rng = np.random.default_rng(0)
    stems = [random_string(rng, 12, "abcdefgh") for _ in range(6)]
    clustered = [stems[at % 6] + random_string(rng, 2) for at in range(60)]
    assert GESL(random_state=0).fit(clustered, LABELS).pairing_ == "levenshtein"
    assert GESL(random_state=0).fit(WORDS, rng.permutation(LABELS)).pairing_ == "random"


def test_the_cap_lowers_alpha_first_and_then_samples_but_never_changes_a_given_alpha():
    words, labels = two_languages(400)
    lowered, sampled = (GESL(max_pairs=cap, random_state=0).fit(words, labels) for cap in (10_000, 2_000))
    assert lowered.n_items_ == 400 and len(lowered.pairs_) == 400**2 * lowered.alpha_ <= 10_000
    assert len(lowered.notices_) == 1 and "α is lowered" in lowered.notices_[0]
    assert len(np.unique(sampled.pairs_)) == sampled.n_items_ < 400 and len(sampled.pairs_) <= 2_000
    assert f"sample of {sampled.n_items_} of the 400" in sampled.notices_[0]
    given = GESL(alpha=0.1, max_pairs=2_000, random_state=0).fit(words, labels)
    assert len(given.pairs_) == 16_000 and not given.notices_


def test_too_many_pairs_are_refused_before_they_are_made():
    with pytest.raises(InputError, match="Lower alpha"):
        GESL(alpha=1).fit(WORDS * 300, LABELS * 300)


@pytest.mark.parametrize("name", EDIT_SETS)
def test_a_full_blend_is_the_baseline(name):
    items, labels = EDIT_SETS[name](60)
    new = EDIT_SETS[name](30, seed=1)[0]
    blended = GESLClassifier(blend=1, lam=1, random_state=0).fit(items, labels)
    baseline = LandmarkClassifier(Levenshtein(), lam=1, random_state=0).fit(items, labels)
    assert blended.similarity_.similarity(new, items) == pytest.approx(baseline.similarity_.similarity(new, items))
    assert blended.decision_function(new) == pytest.approx(baseline.decision_function(new), abs=1e-6)


def test_a_blend_lies_between_its_ends():
    ends = [GESL(blend=blend, random_state=0).fit(WORDS, LABELS) for blend in (0, 0.25, 1)]
    assert ends[1].costs_ == pytest.approx(0.75 * ends[0].costs_ + 0.25 * ends[2].costs_)
    assert np.array_equal(ends[1].programme_costs_, ends[0].programme_costs_)


def test_the_baselines_shapes_use_the_training_distances():
    distances = np.array([[distance(a, b) for b in WORDS] for a in WORDS])
    median = np.median(distances[~np.eye(60, dtype=bool)])
    assert Levenshtein().fit(WORDS).similarity(WORDS) == pytest.approx(2 * 2 ** (-distances / median) - 1)
    linear = Levenshtein("linear").fit(WORDS)
    assert linear.similarity(WORDS) == pytest.approx(1 - 2 * distances / distances.max())
    assert linear.similarity(["z" * 99], [""]) == -1


@pytest.mark.parametrize("loss", ["hinge", "logistic", "squared_hinge"])
@pytest.mark.parametrize("seed", range(3))
def test_planted_confusions_are_the_cheapest_substitutions(seed, loss):
    model = GESL(loss=loss, random_state=seed).fit_pairs(*misreadings(400, seed))
    symbols = model.alphabet_
    ranked = sorted(
        (model.costs_[i, j], a + b) for i, a in enumerate(symbols, 1) for j, b in enumerate(symbols, 1) if a != b
    )
    assert {change for _, change in ranked[:2]} == {"0O", "1l"}
    assert ranked[1][0] < ranked[2][0]
    assert "unlike pairs" in model.notices_[0]


def test_given_pairs_learn_what_the_same_pairs_from_labels_do():
    model = GESL(beta=1e-3, eta_gamma=0.3, alpha=0.3, random_state=0).fit(WORDS, LABELS)
    left, right = ([WORDS[at] for at in side] for side in model.pairs_.T)
    same = [LABELS[i] == LABELS[j] for i, j in model.pairs_]
    for answers in (same, np.where(same, 1, -1), pd.Series(same, dtype=object)):
        assert np.array_equal(GESL(beta=1e-3, eta_gamma=0.3).fit_pairs(left, right, answers).costs_, model.costs_)


def test_drawn_pairs_never_contradict_the_given_ones():
    left, right = ["teh", "hte", "adn", "nad"] * 5, ["the", "the", "and", "and"] * 5
    pairs = GESL(random_state=0).fit_pairs(left, right).pairs_
    assert len(pairs) > 20 and all(right[i] != right[j - 20] for i, j in pairs[20:])


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ((["a"], ["b", "c"]), "equally long"),
        (([], []), "not empty"),
        ((["a", "b"], ["b", "c"], ["yes", "no"]), "must hold True"),
        ((["a", "b"], ["b", "c"], [False, False]), "both alike and unlike"),
        ((["a"], ["b"]), "both alike and unlike"),
        ((["a", "b"], [["b"], ["c"]]), "mix"),
        ((["a", "b"], ["a", "b"], [True, False]), "no edits"),
    ],
)
def test_bad_pairs_are_named(arguments, cause):
    with pytest.raises(InputError, match=cause):
        GESL().fit_pairs(*arguments)
