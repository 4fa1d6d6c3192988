from dataclasses import replace

import numpy as np
import pytest

import gesl
from gesl import Dataset, Tree
from gesl.data.demos import DEMOS
from gesl.triaging.pool import pool_of
from gesl.triaging.results import Ref
from gesl.triaging.soundness import near_repeats
from gesl.triaging.steps import triage
from tests.triage.made import added, of_kind, strings


def quick_findings(data, test=None):
    steps = []
    with pytest.raises(gesl.Cancelled), gesl.watch(cancelled=lambda: bool(steps)):
        triage(data, test, on_step=steps.append)
    return {finding.check: finding for finding in steps[0].soundness.findings}


def warned(findings):
    return {check for check, finding in findings.items() if finding.level == "warning"}


@pytest.mark.parametrize("name", [name for name in DEMOS if name != "digits10"])
def test_clean_demos_raise_no_warning(name):
    data = gesl.demo(name)
    # The splice junctions are published with repeats, one of them under two labels.
    assert warned(quick_findings(data)) == ({"Repeats", "Clashing labels"} if name == "dna" else set())
    assert near_repeats(pool_of(gesl.sample(data, 450), None, 0)).level != "warning"


@pytest.mark.parametrize("kind", ["strings", "tokens", "trees", "vectors"])
def test_repeats_clashes_and_leaks_name_their_items(kind):
    clean = of_kind(kind)
    data = added(clean, [clean.items[4], clean.items[7]], [clean.labels[4], clean.labels[8]])
    found = quick_findings(data, clean.take([10, 11]))
    assert found["Repeats"].indices == (60, 61)
    assert found["Clashing labels"].indices == (7, 61)
    assert found["Leaks"].indices == (10, 11)
    assert found["Leaks"].table.rows[1][:2] == (Ref(1, in_test=True), 2)
    assert warned(found) == {"Clashing labels", "Leaks"}
    assert (
        quick_findings(data.take(np.delete(np.arange(len(data)), found["Repeats"].indices)))["Repeats"].level == "fine"
    )


def test_rare_and_lopsided_classes():
    assert quick_findings(added(strings(), ["aaaaaaaaaa"], ["clas 1"]))["Class balance"].indices == (80,)
    lopsided = quick_findings(replace(strings(120), labels=["a"] * 110 + ["b"] * 10))["Class balance"]
    assert lopsided.level == "warning"
    assert "11 times" in lopsided.answer and "91.7%" in lopsided.answer


def test_odd_lengths_and_rare_symbols():
    found = quick_findings(added(strings(), ["", "abc" * 30, "abcde\u200bfgha"], ["class 0"] * 3))
    assert found["Odd lengths"].indices == (80, 81)
    assert found["Rare symbols"].indices == (82,)
    assert found["Rare symbols"].level == "warning" and "U+200B" in found["Rare symbols"].answer


def test_near_repeats_are_found_in_any_part_and_across_files():
    data = strings(changes=9)
    twins = [item + "a" for item in data.items[:12]]
    assert near_repeats(pool_of(data, None, 0)).level == "fine"
    within = near_repeats(pool_of(added(data, twins, data.labels[:12]), None, 0))
    assert within.indices == (*range(12), *range(80, 92))
    across = near_repeats(pool_of(data, Dataset(twins, data.labels[:12], "strings"), 0))
    assert across.level == "warning" and "test file holds 12" in across.answer


def test_near_repeats_of_vectors_are_not_chance():
    data = of_kind("vectors", 400)
    assert near_repeats(pool_of(data, None, 0)).level == "fine"
    assert near_repeats(pool_of(added(data, [data.items[5] * 1.001], ["class 1"]), None, 0)).indices == (5, 400)


def test_short_cuts_by_length_root_and_column():
    words, trees, points = of_kind("strings"), of_kind("trees"), of_kind("vectors")
    longer = [item + item[: 3 * (at % 2)] for at, item in enumerate(words.items)]
    rooted = [Tree.node("xy"[at % 2], [tree]) for at, tree in enumerate(trees.items)]
    told = [np.append(point, at % 2 + at / 1000) for at, point in enumerate(points.items)]
    for data, items, name in ((words, longer, "Length"), (trees, rooted, "root's label"), (points, told, "“x5”")):
        assert quick_findings(data)["Short cuts"].level == "fine"
        finding = quick_findings(replace(data, items=items))["Short cuts"]
        assert finding.level == "warning" and f"{name} alone" in finding.answer


def test_identifiers_constants_gaps_and_wild_values():
    data = of_kind("vectors")
    table = np.column_stack([data.items, np.random.default_rng(0).permutation(60) + 1000, np.ones(60)])
    table[9, 0] = -999
    found = quick_findings(replace(data, items=list(table)))
    faults = [row[:2] for row in found["Odd columns"].table.rows]
    assert faults == [("x2", "with missing cells"), ("x5", "like an identifier"), ("x6", "constant")]
    assert found["Wild values"].indices == (9,)
    assert warned(found) == {"Odd columns", "Wild values"}
