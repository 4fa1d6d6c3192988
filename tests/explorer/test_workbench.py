"""The workbench, and the pictures of profiles: what a pick marks, and what a logo draws."""

import base64
import re
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest
from streamlit.proto.WidgetStates_pb2 import WidgetStates

import gesl
from gesl.inspection.links import Marks, Pick, marks_for
from gesl.inspection.profiles import logo
from gesl.inspection.space import Space
from gesl.kinds import KINDS
from gesl.plot.logos import logo_figure
from gesl.reports.run import run_report
from tests.explorer import files
from tests.explorer.test_pages import RESULT_PAGES, Tab


@pytest.fixture(scope="module")
def words():
    train, held_out = gesl.split(files.sampled("words", 300))
    return Space.of(gesl.GESLClassifier(lam=3, random_state=0).fit(train.items, train.labels), held_out)


@pytest.fixture(scope="module")
def dna():
    train, held_out = gesl.split(files.sampled("dna", 900))
    model = gesl.ProfileClassifier(n_points=6, fragments=0, random_state=0).fit(train.items, train.labels)
    return Space.of(model, held_out)


def test_an_item_a_point_and_a_cost_lead_to_each_other(words):
    points, items = words.model.reasonable_items_, words.items[: words.held_out]
    closest = words.model.similarity_.dissimilarity(items, points).argmin(axis=1)
    edits = [
        [step[:2] for step in gesl.edit_script(item, points[at]) if step.action != "keep"]
        for item, at in zip(items, closest, strict=True)
    ]
    assert marks_for(words, Pick(item=3)) == Marks([3], [closest[3]], edits[3], [(3, closest[3])])
    assert sorted(marks_for(words, Pick(point=int(closest[3]))).rows) == np.flatnonzero(closest == closest[3]).tolist()
    by_cost = marks_for(words, Pick(cost=edits[3][0]))
    assert sorted(by_cost.rows) == [row for row, own in enumerate(edits) if edits[3][0] in own]
    assert {*by_cost.points} == {*closest[by_cost.rows]}


@pytest.mark.parametrize(
    "pick", [Pick(item=10**6), Pick(point=-1), Pick(item="a"), Pick(cost=("?", "a")), Pick(cost=(3, "a"))]
)
def test_a_pick_from_a_stale_link_marks_no_item(words, dna, pick):
    assert marks_for(words, pick).rows == marks_for(dna, pick).rows == []


def test_a_letter_of_a_logo_leads_to_the_items_that_have_it_there(dna):
    items = dna.items[: dna.held_out]
    scripts = [[step[1:3] for step, _ in dna.model.explain(item).script(0, "EI")] for item in items]
    expected = [row for row, steps in enumerate(scripts) if ("G", 30) in steps]
    assert marks_for(dna, Pick(point=0, cost=(30, "G"))).rows == expected and 0 < len(expected) < len(items)


def test_the_space_of_profiles_has_the_models_scores(dna):
    assert dna.scores == pytest.approx(dna.model.decision_function(dna.items))


@pytest.mark.parametrize(("label", "junction"), [("EI", {(31, "G"), (32, "T")}), ("IE", {(29, "A"), (30, "G")})])
def test_the_tallest_letters_of_a_logo_are_the_splice_junction(dna, label, junction):
    plot = logo_figure(logo(dna.model, label=label), KINDS["strings"])
    letters = sorted(zip(plot.data[0].y, plot.data[0].x, plot.data[0].customdata, strict=True), key=lambda one: -one[0])
    assert junction <= {(at, details[1]) for _, at, details in letters[:4]}
    drawn = ElementTree.fromstring(base64.b64decode(plot.layout.images[0].source.partition(",")[2]))
    heights = {
        text: float(text.get("transform").split()[-1][:-1]) for text in drawn.iter("{http://www.w3.org/2000/svg}text")
    }
    tallest = max(letters, key=lambda one: abs(one[0]))
    assert max(heights, key=heights.get).text == tallest[2][1]


def test_markup_stays_text_in_tiles_and_logos():
    items = [[text, end] for text in files.MARKUP for end in ("<i>", "&")] * 3
    model = gesl.ProfileClassifier(n_points=2, random_state=0).fit(items, [item[1] for item in items])
    source = logo_figure(logo(model), KINDS["strings"]).layout.images[0].source
    assert "<i>" in [one.text for one in ElementTree.fromstring(base64.b64decode(source.partition(",")[2])).iter()]
    assert "<i>" not in KINDS["strings"].draw_filled(["<i>", "&"], ["#fff", "#fff"]).html()


@pytest.mark.slow
@pytest.mark.parametrize("file", [files.words, files.dna, files.trees, files.digits])
def test_profiles_show_on_every_page(file):
    tab = Tab(file()).go("train").set("selectbox", "Method", "profiles")
    result = tab.session.result
    model, validation = result.model, tab.session.parts.validation
    size = f"{len(model.reasonable_items_)} points, {model.n_weights_:,} weights"
    expected = {
        "workbench": f"Profiles {model.score(validation.items, validation.labels):.1%} {size}",
        "train": size.partition(" ")[2],
        "costs": "Letters above the line",
        "phi_space": f"all the {len(validation)} validation items",
        "reasonable_points": f"The model keeps {size}",
        "scores": f"Accuracy {model.score(validation.items, validation.labels):.1%}",
        "guarantees": "stability bounds cover GESL and SLLC, and not this model",
        "try_it": "Probability",
        "own_costs": "Rules are for",
    }
    for page in ("workbench", *RESULT_PAGES):
        assert expected[page] in tab.go(page).text, page
    assert "at least" in tab.go("guarantees").click("Score the test items").text
    assert all(name in tab.go("workbench").text for name in ("GESL", result.run.baseline.name))
    assert "What does each position cost?" in run_report(result, "data")


@pytest.mark.slow
def test_profiles_are_compared_with_gesl_and_the_baseline():
    tab = Tab(files.words(), method="profiles").go("train").set("selectbox", "Method", "profiles").go("compare")
    assert re.search(
        "Profiles reaches .* GESL .* Levenshtein|Profiles reaches .* Levenshtein .* GESL",
        tab.set("toggle", "Include", False).click("Run the study").text,
    )


def test_with_shuffled_labels_the_workbench_says_that_nothing_was_learned():
    data = files.sampled("words", 300)
    shuffled = replace(data, labels=np.random.default_rng(0).permutation(data.labels).tolist())
    tab = Tab(("shuffled.csv", files.table(shuffled))).go("workbench").set("selectbox", "Method", "profiles")
    assert "Nothing was learned" in tab.text


def test_a_setting_of_the_method_beside_it_retrains_only_that_one():
    tab = Tab(method="profiles", beta="0.1").go("workbench")
    assert tab.session.jobs.get("field").result[0].models[0].beta_ == 0.1
    tab.set("select_slider", "β", 0.01)
    assert tab.session.jobs.get("field").result[0].models[0].beta_ == 0.01 and len(tab.session.runs) == 1


def test_the_next_steps_of_the_dial_are_solved_ahead_and_a_sweep_ends(monkeypatch):
    tab = Tab(files.words()).go("workbench").set("select_slider", "β", 0.1)
    session = tab.session
    assert session.jobs.get("ahead").ended.wait(120)
    with monkeypatch.context() as patch:
        patch.setattr("gesl.learn.path.weight_path", None)  # any new solve would fail
        assert tab.set("select_slider", "β", 0.03).session.result.model.beta_ == 0.03
    swept = []
    session.sweep()
    while True:
        tab.go("costs")
        swept.append(session.result.model.beta_)
        if not session.is_sweeping:
            break
        session.sweep()
    assert swept == [0.1, 0.3, 1, 3]


def test_a_request_that_was_already_sent_does_not_undo_a_step_of_the_sweep():
    tab = Tab(beta="0.001").go("workbench")
    sent = WidgetStates(widgets=[slider._widget_state for slider in tab.app.select_slider])
    tab.click("Sweep").app._run(sent)
    assert tab.session.request.settings["beta"] == 0.003 and tab.session.is_sweeping
