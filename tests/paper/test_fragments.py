import re
from types import SimpleNamespace

import numpy as np
import pytest
from scipy.stats import chi2_contingency

import gesl
from gesl.inspection.fragments import telling_fragments
from gesl.inspection.motifs import evidence_of
from tests.profiles.made import planted, random_strings
from tests.reference import random_string


def model_of(points, labels):
    return SimpleNamespace(reasonable_items_=points, reasonable_labels_=np.array(labels))


@pytest.mark.parametrize(("form", "patterns"), [(str, ["x…", "…yx…", "…x"]), (list, ["x …", "… y x …", "… x"])])
def test_planted_fragments_come_first(form, patterns):
    rng = np.random.default_rng(0)
    shapes = ("x{}{}", "{}yx{}", "{}{}x")  # x is in every class, so only its place tells
    items = [form(shape.format(random_string(rng, 4), random_string(rng, 4))) for shape in shapes for _ in range(40)]
    labels = np.repeat(["first", "second", "third"], 40)
    found = telling_fragments(model_of(items[::40], labels[::40]), items, labels, per_class=1)
    assert [one.pattern for one in found] == patterns
    assert [[*one.counts.values()] for one in found] == (40 * np.eye(3)).tolist()


def test_counts_equal_a_search_by_pattern_and_repeat_no_finding():
    data = gesl.demo("words")
    found = telling_fragments(
        model_of(["quickly", "something", "musique"], ["english", "english", "french"]), data.items, data.labels
    )
    patterns = [one.pattern for one in found]
    assert len({"…g", "…ng", "…ing"} & {*patterns}) == 1
    for one in found:
        holds = re.compile(one.pattern.replace("…", ".*")).fullmatch
        holders = [label for item, label in zip(data.items, data.labels, strict=True) if holds(item)]
        assert one.counts == {label: holders.count(label) for label in ("english", "french")}
        assert max(one.counts, key=one.counts.get) == one.label
        assert one.points
        assert all(map(holds, one.points))


def test_the_evidence_is_the_g_statistic():
    expected = chi2_contingency([[30, 10], [70, 190]], correction=False, lambda_="log-likelihood").statistic
    assert evidence_of(np.array([30]), np.array([40]), 100, 300) == pytest.approx(expected)


def test_noise_and_empty_models_tell_nothing():
    rng = np.random.default_rng(0)
    items, labels = ["", *(random_string(rng, 6) for _ in range(299))], [0, 1] * 150
    assert telling_fragments(model_of(items[:4], labels[:4]), items, labels) == []
    assert telling_fragments(model_of([], []), items, labels) == []


def test_overlapping_pieces_merge_into_one_motif():
    items, labels = planted("GATTACAG", range(22))
    found = [one for one in telling_fragments(model_of(items[:6], labels[:6]), items, labels) if one.label == "planted"]
    assert [one.pattern for one in found] == ["…GATTACAG…"]
    assert found[0].holders.tolist() == [index for index, item in enumerate(items) if "GATTACAG" in item]


def test_repeats_of_one_item_make_no_motif():
    items, labels = random_strings(100, 10) + ["WWWWW"] * 30, [0, 1] * 50 + [1] * 30
    assert telling_fragments(model_of(items[-1:], labels[-1:]), items, labels) == []
