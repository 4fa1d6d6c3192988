"""Every page's script, without a browser: quick enough for awkward data and for each control."""

import html
import json
import re
import time

import pytest
from streamlit.testing.v1 import AppTest

import gesl
from gesl.model_file import to_json
from gesl.paths import page_file
from gesl.session.versions import Origin, Version, named_bytes
from tests.explorer import files

RESULT_PAGES = ("train", "costs", "phi_space", "reasonable_points", "scores", "guarantees", "try_it", "own_costs")


class Tab:
    def __init__(self, file=None, options=None, **address):
        self.app = AppTest.from_string("import app\napp.main()", default_timeout=300)
        self.app.query_params.update({"demo": "peptides"} | address)
        self.go("data")
        if file is not None:
            self.session.use(Version.of(Origin((file,), options or {})))

    @property
    def session(self):
        return self.app.session_state["session"]

    def settle(self):
        while True:
            for key, label in self.tabs.items():  # AppTest forgets which tab is open
                self.app.session_state[key] = self.app.query_params[key] = label
            self.app.run()
            assert not self.app.exception, [(error.message, error.stack_trace[-3:]) for error in self.app.exception]
            if not self.app.get("progress") and "Training the other methods" not in self.text:
                return self
            while any(job.active for job in self.session.jobs):
                time.sleep(0.01)

    def go(self, page, **tabs):
        self.tabs = tabs
        self.app.switch_page(str(page_file(page)))
        return self.settle()

    def widget(self, kind, label):
        return next(one for one in getattr(self.app, kind) if one.label.startswith(label))

    def click(self, label):
        self.widget("button", label).click()
        return self.settle()

    def set(self, kind, label, value):
        self.widget(kind, label).set_value(value)
        return self.settle()

    @property
    def figures(self):
        charts = [one.proto for one in self.app.get("bidi_component") if one.proto.component_name == "chart"]
        return [json.loads(json.loads(chart.json)["figure"]) for chart in charts]

    @property
    def text(self):
        blocks = [re.sub(r"(?s)<style.*?</style>|<[^>]*>", " ", one.proto.body) for one in self.app.get("html")]
        return " ".join(html.unescape(" ".join([*blocks, *(one.value for one in self.app.caption)])).split())


def assert_every_page_shows_its_result(tab):
    """Each page must get to its end with a figure that a plain fit confirms, or say why it cannot."""
    result, parts = tab.go("train").session.result, tab.session.parts
    model = result.request.estimator().fit(parts.train.items, parts.train.labels)
    accuracy, size = model.score(parts.validation.items, parts.validation.labels), len(model.reasonable_points_)
    costs, empty = bool(parts.data.item_kind.has_edits), "no item gets a weight"
    expected = {
        "train": f"accuracy {accuracy:.1%}",
        "costs": f"cost {model.similarity_.unseen_cost_:.3f};" if costs else "has rank one",
        "phi_space": f"all the {len(parts.validation)} validation items" if size else empty,
        "reasonable_points": f"The model keeps {size} of {len(parts.train)}" if size else empty,
        "scores": f"Accuracy {accuracy:.1%}",
        "guarantees": f"The {len(parts.test)} test items have not been scored",
        "try_it": "Prediction" if size else empty,
        "own_costs": f"Validation accuracy {accuracy:.1%}" if costs else "Vectors have no edit costs",
    }
    for page in RESULT_PAGES:
        assert expected[page] in tab.go(page).text, page


def lines(*rows, header="text,label"):
    return "data.csv", "\n".join([header, *rows]).encode()


AWKWARD = {
    "tiny": (lines("ab,x", "abb,x", "a,x", "aa,x", "cd,y", "cdd,y", "c,y", "cc,y"), {}),
    "a class of one": (
        lines(*(f"{'a' * n},x" for n in range(1, 9)), *(f"{'b' * n},y" for n in range(1, 9)), "c,z"),
        {},
    ),
    "empty strings": (lines(",x", ",x", *(f"{'a' * n},{'xy'[n > 5]}" for n in range(1, 12))), {}),
    "tokens": (lines(*(f"the {w} {n} runs,{w}" for w in ("cat", "dog") for n in range(12))), {"tokens": True}),
    "deep trees": (lines(*(f"{('{' + s) * n + '}' * n},{s}" for s in "ab" for n in range(400, 406))), {}),
    "one feature": (
        lines(*(f"{n / 7:.2f},{'ab'[n > 20]}" for n in range(1, 40)), header="size,class"),
        {"kind": "vectors"},
    ),
    "missing cells": (
        lines(*(f"{n / 7:.2f},{n % 5 or ''},{'ab'[n > 20]}" for n in range(1, 40)), header="u,v,class"),
        {"missing": "fill"},
    ),
}


@pytest.mark.slow
@pytest.mark.parametrize("name", AWKWARD)
def test_awkward_data_shows_on_every_page(name):
    tab = Tab(*AWKWARD[name])
    data = gesl.read(named_bytes(*AWKWARD[name][0]), **AWKWARD[name][1])
    assert f"Items {len(data)} {data.kind} Classes {len({*data.labels})} " in tab.go("data").text
    assert_every_page_shows_its_result(tab)
    triaged = gesl.triage(data)
    assert all(part.answer in tab.go("triage").text for part in (triaged.soundness, triaged.comparison))
    outcome = "reaches [0-9.]+%" if len(data) >= 38 else f"{len(gesl.split(data)[0])} items are too few to repeat"
    assert re.search(outcome, tab.go("compare").click("Run the study").text)


@pytest.mark.slow
@pytest.mark.parametrize(
    "address",
    [
        {"lam": "1000"},
        {"loss": "logistic", "symmetric": "true", "blend": "0.5", "refit_share": "0.2", "lam": "0.37"},
        {"eta_gamma": "0", "beta": "1000", "constraints": '[["A",null,"==",0.5]]'},
        {"demo": "rings", "gamma": "0.01"},
        {"demo": "wine"},
    ],
    ids=str,
)
def test_unusual_settings_show_on_every_page(address):
    tab = Tab(**address)
    assert_every_page_shows_its_result(tab)
    used = tab.session.result.model.get_params()
    assert all(used[name] == float(value) for name, value in address.items() if value[0].isdigit())


def test_a_link_with_mistakes_keeps_the_rest_and_says_so():
    tab = Tab(beta="-1", seed="[", pairing="<b>", alpha="0.2", reading='{"separator": 5}')
    assert tab.text.count("Part of this link was ignored") == 4
    assert tab.session.request.changed == (("alpha", 0.2),)
    assert Tab(demo="../../README.md").session.version.origin.demo == "words"


def test_runs_are_restored_with_their_data_and_set_side_by_side():
    tab = Tab(files.words()).go("train")
    first = tab.session.result
    tab.set("select_slider", "β", 0.1).set("toggle", "Set it beside", True)
    assert "The costs shown, less those of run 1" in tab.text
    tab.set("selectbox", "Data", "peptides").set("selectbox", "Another run", 1).click("Restore it")
    assert (tab.session.result, tab.session.version.title, len(tab.session.runs)) == (first, "words.csv", 3)


def test_tuning_gives_settings_that_reproduce_its_model():
    tab = Tab(files.words()).go("train").set("number_input", "With at most", 12).click("Tune")
    tuned = tab.session.jobs.get("tune").result
    shown = tab.click("Use these settings").session.result
    assert shown.model.reasonable_items_ == tuned.model.reasonable_items_
    assert shown.size <= 12 and f"trials reaches {shown.accuracy:.1%}" in tab.text


def test_a_rule_that_stops_the_training_can_be_removed():
    tab = Tab(constraints='[["?",null,"==",0.5]]').go("own_costs")
    assert "which no training item has" in tab.text
    tab.click("Remove").widget("number_input", "Value").set_value(0.25)  # typed, with no Enter
    tab.click("Add the rule")
    assert "This edit now costs 0.250" in tab.text


def test_pairs_and_a_matrix_can_be_brought(tmp_path):
    tab = Tab(files.words()).go("train")
    gesl.save_costs(tab.session.result.model, tmp_path / "costs.csv")
    pairs = "\n".join(
        ["left,right", *(f"{word.replace('o', '0')},{word}" for word in files.sampled("words", 400).items)]
    )
    tab.session.notes["matrix file"] = (("costs.csv", (tmp_path / "costs.csv").read_bytes()),)
    tab.session.notes["pairs file"] = (("pairs.csv", pairs.encode()),)
    assert "equally accurate" in tab.go("own_costs", own="Bring a matrix").text
    assert "Edit Cost Seen 0 to o" in tab.go("own_costs", own="Learn from pairs").text


def test_a_changed_cost_changes_predictions():
    tab = Tab(files.words()).go("try_it", **{"try": "Change a cost"})
    assert "Put right 0 validation items Made wrong 0" in tab.text
    slider = tab.widget("slider", "Its cost")
    assert "Made wrong 0" not in tab.set("slider", "Its cost", slider.max).text


def test_each_tested_model_takes_a_share_of_delta():
    tab = Tab().go("guarantees").click("Score the test items").click("Measure the stability")
    assert "The theory allows" in tab.text
    certified = re.search(r"at least (\S+)%", tab.text)[1]
    assert "Test accuracy" not in tab.set("select_slider", "λ", 30.0).text
    tab.click("Score the test items").set("select_slider", "λ", "auto")
    assert float(re.search(r"at least (\S+)%", tab.text)[1]) < float(certified)


@pytest.mark.slow
def test_suspects_are_cleaned_and_that_is_undone():
    tab = Tab(files.words()).go("triage")
    before, worst = tab.session.data, tab.session.jobs.get("triage-0").result.suspects.ranked[:2]
    for box, choice in zip(
        [one for one in tab.app.selectbox if one.label == "What to do"],
        (f"Relabel as {worst[0].likelier}", "Drop it"),
        strict=False,
    ):
        box.set_value(choice)
    tab.settle()
    after = tab.click("Apply my choices").session.data
    assert after.labels[after.items.index(before.items[worst[0].index])] == worst[0].likelier
    assert {*before.items} - {*after.items} == {before.items[worst[1].index]}
    assert "words.csv (cleaned)" in tab.go("train").text
    assert tab.go("triage").click("Undo").session.data is before


def test_the_readers_decisions_can_be_overridden():
    rows = [
        f"{word};{label};{'long' if len(word) > 6 else 'short'}"
        for word, label in zip(files.sampled("words", 60).items, files.sampled("words", 60).labels, strict=True)
    ]
    tab = Tab()
    tab.widget("text_area", "One item").set_value("\n".join(["word;language;size", *rows]))
    tab.click("Use this text")
    assert tab.widget("selectbox", "Separator").options[0] == "Auto: semicolon"
    assert {*tab.set("selectbox", "Label column", "size").session.data.labels} == {"long", "short"}
    tab.set("selectbox", "Separator", "tab")
    assert "The earlier data is still in use" in tab.text and len(tab.session.data) == 60


def test_an_opened_model_is_scored_if_it_fits_and_still_shown_if_not():
    tab = Tab(files.words()).go("train")
    accuracy, saved = tab.session.result.accuracy, to_json(tab.session.result.model)
    tab.session.open_model("mine.json", saved.encode())
    assert f"The model accuracy {accuracy:.1%}" in tab.settle().text
    assert all("Opened from mine.json" in tab.go(page).text for page in RESULT_PAGES)
    tab.set("selectbox", "Data", "rings")
    assert "Dearest" in tab.go("costs").widget("selectbox", "Edits, ranked").options[0]
    assert "The model keeps" in tab.go("reasonable_points").text
    assert "needs the data" in tab.go("guarantees").text
