"""Every page's script, without a browser: quick enough for awkward data and for each control."""

import html
import re
import time

import pytest
from streamlit.testing.v1 import AppTest

import gesl
from gesl.model_file import from_json, to_json
from gesl.paths import page_file
from gesl.session.versions import Origin
from tests.explorer import files

RESULT_PAGES = ("train", "costs", "phi_space", "reasonable_points", "guarantees", "try_it", "own_costs")


class Session:
    def __init__(self, file=None, options=None, **address):
        self.app = AppTest.from_string("import app\napp.main()", default_timeout=300)
        self.app.query_params.update({"demo": "peptides"} | address)
        self.go("data")
        if file is not None:
            origin = Origin((file,), options or {})
            self.visit.use(origin, [origin.read()])

    @property
    def visit(self):
        return self.app.session_state["visit"]

    def settle(self):
        while True:
            for key, label in self.tabs.items():  # AppTest forgets which tab is open
                self.app.session_state[key] = self.app.query_params[key] = label
            self.app.run()
            assert not self.app.exception, [(error.message, error.stack_trace[-3:]) for error in self.app.exception]
            if not self.app.get("progress"):
                return self
            while any(job.active for job in self.visit.jobs.values()):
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
    def text(self):
        blocks = [re.sub(r"(?s)<style.*?</style>|<[^>]*>", " ", one.proto.body) for one in self.app.get("html")]
        return " ".join(html.unescape(" ".join([*blocks, *(one.value for one in self.app.caption)])).split())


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


@pytest.mark.parametrize("name", AWKWARD)
def test_awkward_data_shows_on_every_page(name):
    session = Session(*AWKWARD[name])
    assert "Items" in session.go("data").text
    for page in RESULT_PAGES:
        assert re.search("Run 1 on|Vectors have no", session.go(page).text), page
    assert "Repeats" in session.go("triage").text
    assert "itself failed" not in session.go("compare").click("Run the study").text


@pytest.mark.parametrize(
    "address",
    [
        {"lam": "1000"},
        {"loss": "logistic", "symmetric": "true", "blend": "0.5", "refit_share": "0.2", "lam": "0.37"},
        {"eta_gamma": "0", "beta": "1000", "constraints": '[["A",null,"==",0.5]]'},
        {"demo": "rings", "gamma": "0.01"},
    ],
    ids=str,
)
def test_unusual_settings_show_on_every_page(address):
    session = Session(**address)
    for page in RESULT_PAGES:
        assert re.search("Run 1 on|Vectors have no", session.go(page).text), page
    used = session.visit.shown.model.get_params()
    assert all(used[name] == float(value) for name, value in address.items() if value[0].isdigit())


def test_a_link_with_mistakes_keeps_the_rest_and_says_so():
    session = Session(beta="-1", seed="[", pairing="<b>", alpha="0.2", reading='{"separator": 5}')
    assert session.text.count("Part of this link was ignored") == 4
    assert (session.visit.settings.alpha, session.visit.settings.beta) == (0.2, "auto")
    assert Session(demo="../../README.md").visit.origin.demo == "words"


def test_runs_are_restored_with_their_data_and_set_side_by_side():
    session = Session(files.words()).go("train")
    first = session.visit.shown
    session.set("select_slider", "β", 0.1).set("toggle", "Set it beside", True)
    assert "The costs shown, less those of run 1" in session.text
    session.set("selectbox", "Data", "peptides").set("selectbox", "Another run", 1).click("Restore it")
    assert (session.visit.shown, session.visit.title, len(session.visit.runs)) == (first, "words.csv", 3)


def test_tuning_gives_settings_that_reproduce_its_model():
    session = Session(files.words()).go("train").set("number_input", "With at most", 12).click("Tune")
    tuned = session.visit.jobs["tune"].result
    shown = session.click("Use these settings").visit.shown
    assert shown.model.reasonable_items_ == tuned.model.reasonable_items_
    assert shown.size <= 12 and f"trials reaches {shown.accuracy:.1%}" in session.text


def test_a_rule_that_stops_the_training_can_be_removed():
    session = Session(constraints='[["?",null,"==",0.5]]').go("own_costs")
    assert "which no training item has" in session.text
    session.click("Remove").set("number_input", "Value", 0.25).click("Add the rule")
    assert "This edit now costs 0.250" in session.text


def test_pairs_and_a_matrix_can_be_brought(tmp_path):
    session = Session(files.words()).go("train")
    gesl.save_costs(session.visit.shown.model, tmp_path / "costs.csv")
    pairs = "\n".join(
        ["left,right", *(f"{word.replace('o', '0')},{word}" for word in files.sampled("words", 400).items)]
    )
    session.app.session_state["matrix file kept"] = "1", "costs.csv", (tmp_path / "costs.csv").read_bytes()
    session.app.session_state["pairs file kept"] = "2", "pairs.csv", pairs.encode()
    assert "equally accurate" in session.go("own_costs", own="Bring a matrix").text
    assert "Edit Cost Seen 0 to o" in session.go("own_costs", own="Learn from pairs").text


def test_a_changed_cost_changes_predictions():
    session = Session(files.words()).go("try_it", **{"try": "Change a cost"})
    assert "Put right 0 validation items Made wrong 0" in session.text
    slider = session.widget("slider", "Its cost")
    assert "Made wrong 0" not in session.set("slider", "Its cost", slider.max).text


def test_each_tested_model_takes_a_share_of_delta():
    session = Session().go("guarantees").click("Score the test items").click("Measure the stability")
    assert "The theory allows" in session.text
    certified = re.search(r"at least (\S+)%", session.text)[1]
    assert "Test accuracy" not in session.set("select_slider", "λ", 30.0).text
    session.click("Score the test items").set("select_slider", "λ", "auto")
    assert float(re.search(r"at least (\S+)%", session.text)[1]) < float(certified)


def test_suspects_are_cleaned_and_that_is_undone():
    session = Session(files.words()).go("triage")
    before, worst = session.visit.data, session.visit.jobs["triage-1"].result.suspects.ranked[:2]
    for box, choice in zip(
        [one for one in session.app.selectbox if one.label == "What to do"],
        (f"Relabel as {worst[0].likelier}", "Drop it"),
        strict=False,
    ):
        box.set_value(choice)
    after = session.click("Apply my choices").visit.data
    assert after.labels[after.items.index(before.items[worst[0].index])] == worst[0].likelier
    assert {*before.items} - {*after.items} == {before.items[worst[1].index]}
    assert "words.csv (cleaned)" in session.go("train").text
    assert session.go("triage").click("Undo").visit.data is before


def test_the_readers_decisions_can_be_overridden():
    rows = [
        f"{word};{label};{'long' if len(word) > 6 else 'short'}"
        for word, label in zip(files.sampled("words", 60).items, files.sampled("words", 60).labels, strict=True)
    ]
    session = Session()
    session.widget("text_area", "One item").set_value("\n".join(["word;language;size", *rows]))
    session.click("Use this text")
    assert "split at each semicolon" in session.text
    assert {*session.set("selectbox", "Label column", "size").visit.data.labels} == {"long", "short"}
    session.set("selectbox", "Separator", "tab")
    assert "The earlier data is still in use" in session.text and len(session.visit.data) == 60


def test_an_opened_model_is_scored_if_it_fits_and_still_shown_if_not():
    session = Session(files.words()).go("train")
    accuracy, saved = session.visit.shown.accuracy, to_json(session.visit.shown.model)
    session.visit.opened = "mine.json", from_json(saved)
    assert f"The model accuracy {accuracy:.1%}" in session.settle().text
    assert all("Opened from mine.json" in session.go(page).text for page in RESULT_PAGES)
    session.set("selectbox", "Data", "rings").visit.opened = "mine.json", from_json(saved)
    assert "Dearest" in session.go("costs").widget("selectbox", "Edits, ranked").options[0]
    assert "The model keeps" in session.go("reasonable_points").text
    assert "needs the data" in session.go("guarantees").text
