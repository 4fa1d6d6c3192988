"""The comparison on pairs, against RapidFuzz and scikit-learn, in the library and the commands."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from apted import APTED, helpers
from hypothesis import given
from hypothesis import strategies as st
from rapidfuzz.distance import Levenshtein
from scipy.stats import binomtest, mannwhitneyu
from sklearn.feature_extraction.text import CountVectorizer, TfidfTransformer
from sklearn.metrics.pairwise import paired_cosine_distances

import gesl
from gesl.cli import run
from gesl.triaging.pairs import best_threshold
from tests.models.examples import misreadings, two_forests
from tests.reference import random_string

COLUMNS = ["scanned", "meant", "verdict"]


def scans(count, seed=0):
    """Unlike pairs differ by as few edits as alike ones, so only the kind of edit tells them apart."""
    rng = np.random.default_rng(seed)
    codes = [random_string(rng, 10, "Olabcdef") + "OlO" for _ in range(count)]
    swaps = [str.maketrans("Ol", "ab"), str.maketrans("Ol", "01")]
    return pd.DataFrame([(c.translate(swaps[at % 2]), c, bool(at % 2)) for at, c in enumerate(codes)], columns=COLUMNS)


def titles(count, seed=0):
    """Alike ones have the same words in another order."""
    rng, rows = np.random.default_rng(seed), []
    for at in range(count):
        words = [random_string(rng, 5, "abcdefghijklmnop") for _ in range(8)]
        other = rng.permutation(words[:5]) if at % 2 else [*words[:2], *words[5:]]
        rows.append((" ".join(words[:5]), " ".join(other), bool(at % 2)))
    return pd.DataFrame(rows, columns=COLUMNS)


def compared(train, test=None, **options):
    return gesl.compare_pairs(gesl.read_pairs(train), None if test is None else gesl.read_pairs(test), **options)


@given(st.lists(st.tuples(st.integers(0, 6), st.booleans()), min_size=1, max_size=30))
def test_no_cut_is_right_more_often_than_the_learned_one(rows):
    distances, alike = np.array([d / 3 for d, _ in rows]), np.array([a for _, a in rows])
    threshold, accuracy = best_threshold(distances, alike)
    assert accuracy == np.mean((distances < threshold) == alike)
    assert accuracy == max(np.mean((distances < cut / 6) == alike) for cut in range(-1, 15, 2))


def test_the_baselines_are_those_of_other_libraries():
    train, test = titles(120), titles(60, seed=1)
    scores = compared(train, test).scores
    for method, distance in (("normalised", Levenshtein.normalized_distance), ("levenshtein", Levenshtein.distance)):
        assert scores[method].distances == pytest.approx([*map(distance, test.scanned, test.meant)])
        known = np.array([*map(distance, train.scanned, train.meant)])
        best = max(np.mean((known <= cut) == train.verdict) for cut in [-1, *known])
        assert np.mean((known < scores[method].threshold) == train.verdict) == best

    sizes = tuple(int(letter) for letter in scores["tfidf"].measure[2:] if letter.isdigit())
    counter = CountVectorizer(analyzer="char_wb", ngram_range=sizes).fit(pd.concat([train, test])[COLUMNS[:2]].stack())
    weights = TfidfTransformer().fit(counter.transform([*train.scanned, *train.meant]))
    left, right = (weights.transform(counter.transform(side)) for side in (test.scanned, test.meant))
    assert scores["tfidf"].distances == pytest.approx(paired_cosine_distances(left, right), abs=1e-3)
    for score in scores.values():
        ranks = mannwhitneyu(score.distances[~test.verdict], score.distances[test.verdict]).statistic
        assert score.auc == pytest.approx(ranks / 30**2)
        assert score.accuracy.value == np.mean(score.predict(test.scanned, test.meant) == test.verdict)


def test_nothing_is_learned_from_the_test_pairs():
    train, test = scans(100), scans(60, seed=1)
    honest, flipped, other = (compared(train, one) for one in (test, test.assign(verdict=~test.verdict), titles(40)))
    for method, score in honest.scores.items():
        assert score.threshold == flipped.scores[method].threshold == other.scores[method].threshold
        assert score.accuracy.value + flipped.scores[method].accuracy.value == pytest.approx(1)


def test_a_win_a_loss_and_a_tie_are_each_called_by_their_name():
    easy = pd.DataFrame(dict(zip(COLUMNS, misreadings(150), strict=False)))
    win, loss, tie = compared(scans(300)), compared(titles(600)), compared(easy)
    assert [one.verdict for one in (win, loss, tie)] == ["win", "loss", "tie"]
    assert "costs win" in win.answer and "a tie" in tie.answer
    assert "costs lose" in loss.answer and "character TF-IDF" in loss.answer
    for result in (win, loss, tie):
        correct = [(one.distances < one.threshold) == result.alike for one in result.scores.values()]
        top = max(correct, key=np.mean)
        for score, own in zip(result.scores.values(), correct, strict=True):
            apart = int((own != top).sum())
            assert (score.standing == "behind") == (
                apart > 0 and binomtest(int((own & ~top).sum()), apart).pvalue < 0.05
            )
    assert any("pairing rows anew. They are easy" in notice for notice in tie.notices)


def test_random_answers_are_not_learned_even_when_pairs_repeat():
    table = titles(150).assign(verdict=np.random.default_rng(0).random(150) < 0.5)
    mirrored = table.rename(columns={"scanned": "meant", "meant": "scanned"})
    result = compared(pd.concat([table, table, mirrored], ignore_index=True))
    assert result.verdict == "tie" and "No method is clearly better than always" in result.answer
    assert not result.notices and len(result.alike) == 90
    assert all(one.accuracy.high - one.accuracy.low > 0.3 for one in result.scores.values())  # as for 30 pairs


def test_the_costs_learn_from_every_pair_and_an_overlap_is_told():
    table = scans(60)
    own = gesl.GESL(symmetric=True, random_state=3).fit_pairs(table.scanned, table.meant, table.verdict)
    assert np.array_equal(compared(table, seed=3, symmetric=True).model.costs_, own.costs_)
    assert "Training also has 10 of the 10 test pairs." in compared(table, table[:10]).notices


def test_too_few_pairs_give_costs_and_no_verdict():
    result = compared(scans(6))
    assert result.verdict is None and not result.scores and "5 different pairs" in result.answer
    assert result.model.n_pairs_ == 6 and result.answer in result._repr_html_()


def test_trees_have_their_own_baselines():
    trees = [*map(str, two_forests(40)[0])]
    test = pd.DataFrame({"left": trees[:20], "right": trees[20:], "same": [True, False] * 10})
    scores = compared(pd.DataFrame({"left": trees, "right": [tree.replace("a", "z") for tree in trees]}), test).scores
    sides = (map(helpers.Tree.from_text, side) for side in (test.left, test.right))
    expected = [APTED(a, b).compute_edit_distance() for a, b in zip(*sides, strict=True)]
    assert scores["levenshtein"].distances.tolist() == expected and scores["tfidf"].name == "Fragment TF-IDF"
    with pytest.raises(gesl.InputError, match="not of the kind"):
        compared(scans(20), test)


def test_tokens_are_edited_whole():
    train, test = titles(40), titles(20, seed=1)
    result = gesl.compare_pairs(*(gesl.read_pairs(one, tokens=True) for one in (train, test)))
    expected = map(Levenshtein.distance, test.scanned.str.split(), test.meant.str.split())
    assert result.scores["levenshtein"].distances.tolist() == [*expected]


def test_the_curves_have_the_areas_that_are_reported():
    result = compared(titles(100))
    areas = [np.trapezoid(trace.y, trace.x) for trace in gesl.plot.pairs(result).data[::2]]
    assert areas == pytest.approx([score.auc for score in result.scores.values()])


def test_both_commands_print_the_librarys_comparison(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    titles(400).to_csv("titles.csv", index_label="id")
    result = gesl.compare_pairs(gesl.read_pairs("titles.csv"), seed=2)
    for line in ("triage", "fit --pairs", "fit --pairs --item-column scanned --item-column 3 --label-column verdict"):
        assert run([*line.split(), "titles.csv", "--seed", "2", "--json"]) == 0
        summary = json.loads(capsys.readouterr().out)
        assert (summary["verdict"], summary["test_items"], summary["train_pairs"]) == ("loss", 80, 400)
        assert [one["auc"] for one in summary["methods"]] == [one.auc for one in result.scores.values()]
    assert run(["triage", "titles.csv", "--seed", "2"]) == 0
    out, err = capsys.readouterr()
    assert "holds pairs" in err and result.answer in " ".join(out.split())
    assert all(f"{one.accuracy}" in out and f"AUC {one.auc:.3f}" in out for one in result.scores.values())
    assert run(["triage", "titles.csv", "-o", "model.json"]) == 2 and not Path("model.json").exists()
    assert "gesl fit --pairs" in capsys.readouterr().err


def test_naming_the_item_column_makes_triage_read_labelled_items(tmp_path, capsys):
    scans(30).to_csv(file := tmp_path / "scans.csv", index=False)
    assert run(["triage", str(file), "--item-column", "scanned", "--label-column", "verdict", "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["items"] == 30
