"""Links, clicks, mistakes and neighbours on one server, in real Chromium."""

import io
import re
import signal
import sys
import zipfile

import pytest
from playwright.sync_api import expect

import gesl
from tests.explorer import files
from tests.explorer.driver import Visitor, served

pytestmark = pytest.mark.slow

CONTENT = {
    "": "Profiles on DNA",
    "train": "is proven within",
    "data": "2,600",
    "costs": "Do the costs part the classes?",
    "phi-space": "The mistakes",
    "reasonable-points": "Which motifs tell the classes apart?",
    "guarantees": "This bound is vacuous",
    "try-it": "How the points voted",
    "own-costs": "This edit now costs",
    "compare": "Run the study",
    "triage": "Repeats",
    "lesson-edit-distance?a=ab&b=ba": "You found it",
    "lesson-digits?turned=180": "You found it",
    "lesson-goodness": "fall short of γ",
    "lesson-learning?share=0.2": "8 of 8",
    "lesson-guarantees?tested=1600": "You found it",
    "lesson-metrics?stretch=8.0&angle=30": "You found it",
}


@pytest.mark.parametrize("address", CONTENT)
def test_a_cold_link_opens_its_page(visit, address):
    visitor = visit(address).sees(CONTENT[address])
    assert not visitor.page.get_by_text("Page not found").count()


def test_a_shared_link_restores_the_state(visit):
    teacher = visit("train?demo=peptides&seed=3").sees("GESL accuracy").settle()
    teacher.nudge("beta").sees("Run 2").settle().nudge("lam").settle()
    teacher.page.get_by_text("More settings").click()
    teacher.page.get_by_role("radio", name="Levenshtein").click()
    teacher.sees("Run 3").settle().go("ϕ-space").main.get_by_role("radio", name="PCA").click()
    teacher.sees("First principal component").settle()

    pupil = visit(teacher.page.url.split("/", 3)[3]).sees("First principal component").settle()
    assert pupil.status.inner_text() == teacher.status.inner_text().replace("Run 3", "Run 1")
    assert pupil.main.locator(".listing").inner_text() == teacher.main.locator(".listing").inner_text()
    pupil.page.get_by_text("More settings").click()
    expect(pupil.page.get_by_role("radio", name="Levenshtein")).to_be_checked()


def test_a_link_carries_the_theorem_the_margin_and_the_class(visit):
    teacher = visit("guarantees?demo=glycans").sees("This bound is vacuous").settle()
    first = teacher.main.locator(".listing").all_inner_texts()
    teacher.main.get_by_role("radio", name="Theorem 7").click()
    teacher.settle().main.locator(".st-key-goodness_margin").get_by_role("slider").press("ArrowRight")
    teacher.settle().choose("Class against the rest", "Fungi").settle()
    tables = teacher.main.locator(".listing").all_inner_texts()
    pupil = visit(teacher.page.url.split("/", 3)[3]).sees("This bound is vacuous").settle()
    assert pupil.main.locator(".listing").all_inner_texts() == tables and not {*first} & {*tables}


def test_a_blank_cell_does_not_pick_its_neighbour_and_a_chosen_one_is_in_the_link(visit):
    visitor = visit("costs?demo=peptides").sees("Where is an edit used?").settle()
    marked = visitor.click_cell("gap", "A").main.locator(".step.marked").first
    expect(marked).to_have_text("–A")
    visitor.settle().click_cell("C", "C").settle()
    assert marked.text_content() == "–A"
    expect(visit(visitor.page.url.split("/", 3)[3]).main.locator(".step.marked").first).to_have_text("–A")


def test_clicks_on_figures_lead_to_their_rows(visit):
    visitor = visit("train").sees("GESL accuracy").settle()
    largest = int(visitor.figure("GESL size"))
    visitor.click_on(visitor.main.locator(".js-plotly-plot").first.locator(".trace").nth(-2).locator(".point").nth(1))
    expect(visitor.page).to_have_url(re.compile("lam="))
    assert int(visitor.settle().figure("GESL size")) < largest / 4

    visitor.go("Costs").click_cell("gap", "a")
    expect(visitor.main.locator(".step.marked").first).to_have_text("–a")
    visitor.go("ϕ-space").click_on(visitor.main.locator(".js-plotly-plot .point").first)
    visitor.sees("1 item selected under GESL").settle().main.locator("[data-title='Lasso Select']").first.click()
    visitor.drag(visitor.main.locator(".nsewdrag").first, [(0.1, 0.1), (0.9, 0.1), (0.9, 0.9), (0.1, 0.9)])
    visitor.sees(re.compile(r"\d{3} items selected under GESL"))


def test_training_survives_a_page_switch_and_can_be_cancelled(visit):
    visitor = visit("train?demo=words").sees("GESL accuracy").settle()
    visitor.page.get_by_text("More settings").click()
    visitor.page.get_by_role("radio", name="cvxpy").click()  # half a minute, so it is surely caught at work
    visitor.sees("is of earlier settings").page_link("Costs").click()
    expect(visitor.page.locator("h1")).to_have_text("Costs")
    visitor.sees("is of earlier settings").click("Cancel").sees("Training was cancelled")
    faded = "plot => getComputedStyle(plot.closest('[data-testid=stMainBlockContainer] > * > *')).opacity"
    assert float(visitor.settle().main.locator(".js-plotly-plot").first.evaluate(faded)) < 0.5
    visitor.click("Train")
    expect(visitor.page.get_by_role("button", name="Cancel")).to_be_visible()


def test_bad_input_is_named_and_loses_nothing(visit):
    visitor = visit("data?demo=peptides").settle()
    for content, cause in ((b"", "empty"), (b"word,label\nab,x\ncd,x\nef,x\n", "one class")):
        visitor.upload(files.payload("bad.csv", content))
        expect(visitor.main.get_by_role("alert")).to_contain_text(cause)
        assert not visitor.settle().main.locator(".figure, .say.title").count()
    assert visitor.click("Back to the earlier data").sees("Preview").figure("Items") == "412"
    accuracy = visitor.go("Train").figure("GESL accuracy")
    visitor.upload(files.payload("model.json", b'{"format": "gesl-model", "version": 99}'))
    expect(visitor.main.get_by_role("alert")).to_contain_text("Upgrade")
    assert visitor.figure("GESL accuracy") == accuracy


def test_a_model_opens_without_its_data_and_labels_a_file(visit, tmp_path):
    data = files.sampled("words", 400)
    gesl.save(model := gesl.GESLClassifier(random_state=0).fit(data.items, data.labels), tmp_path / "words.json")
    visitor = visit("train?demo=peptides").sees("Open a saved model").settle().upload(tmp_path / "words.json")
    visitor.sees("needs the data").go("Try it").main.get_by_role("tab", name="A file of items").click()
    visitor.sees("with or without labels").settle().upload(files.payload("new.txt", b"quickly\ntoujours\nnight\n"))
    visitor.sees("Labelled 3 items")
    lines = visitor.download("CSV", tmp_path).read_text("utf-8-sig").splitlines()
    assert [line.split(",")[1] for line in lines[1:]] == model.predict(["quickly", "toujours", "night"]).tolist()


def test_visits_at_once_each_get_their_own_result(visit):
    visitors = [visit("data").settle() for _ in range(3)]
    for seed, visitor in enumerate(visitors):
        visitor.upload(files.payload("words.csv", files.words(seed)[1]))
    for visitor in visitors:
        visitor.sees("Read ").settle().page_link("Reasonable points").click()
    for seed, visitor in enumerate(visitors):
        shown = visitor.sees("The model keeps").settle().main.locator(".card .item").all_inner_texts()
        assert shown and {*shown} <= {*files.sampled("words", 400, seed).items}


def test_streamlit_runs_the_app_and_ctrl_c_ends_it_during_a_fit(browser):
    command = (sys.executable, "-m", "streamlit", "run", "app.py", "--server.headless", "true", "--server.port")
    with served(command=command) as server:
        visitor = Visitor(browser, server.url + "costs?demo=digits10&alpha=0.4").sees("Cancel")
        server.process.send_signal(signal.SIGINT)
        server.process.wait(60)
        assert f"127.0.0.1:{server.port}" in server.log and "Traceback" not in server.log
        visitor.context.close()


def test_an_uploaded_folder_is_read_as_the_library_reads_it(visit, tmp_path):
    zipfile.ZipFile(io.BytesIO(files.digits()[1])).extractall(tmp_path)
    visitor = visit("data").settle()
    visitor.main.get_by_role("tab", name="Upload a folder").click()
    visitor.main.locator("input[webkitdirectory]").set_input_files(tmp_path / "digits")
    expect(visitor.main.locator(".say.title")).to_have_text("digits/")
    table = visitor.settle().go("Train").download("Its data", tmp_path)
    assert gesl.read(table, kind="bitmaps").items == gesl.read(tmp_path / "digits").items


@pytest.mark.parametrize("address", ["", "?demo=words", "?demo=glycans&method=profiles", "?demo=rings"])
def test_the_workbench_fits_one_screen(visit, address):
    visitor = visit(address)
    visitor.page.set_viewport_size({"width": 1440, "height": 900})
    visitor.sees("Click an item, a point or a cost").settle().main.locator(".bench.points button").first.click()
    expect(visitor.main.locator(".bench.picked")).to_be_visible()
    assert visitor.settle().main.evaluate("main => main.scrollHeight - main.clientHeight") <= 0


def test_a_pick_on_the_workbench_marks_the_other_views_and_is_in_the_link(visit):
    visitor = visit("?demo=peptides").sees("Click an item").settle()
    space = visitor.main.locator(".st-key-panel-space")
    visitor.click_on(space.locator(".js-plotly-plot .point").first)
    expect(visitor.main.locator(".bench.points .marked")).to_have_count(1)
    expect(visitor.main.locator(".st-key-panel-costs .shapelayer path").first).to_be_attached()
    script = visitor.settle().main.locator(".bench.picked").inner_text()
    assert (
        visit(visitor.page.url.split("/", 3)[3]).sees("1 item").settle().main.locator(".bench.picked").inner_text()
        == script
    )
    visitor.click_cell("gap", "A")
    expect(visitor.main.locator(".bench.picked .step.marked").first).to_have_text("–A")


def test_a_second_click_on_a_cost_lets_go_of_it(visit):
    visitor = visit("?demo=peptides").sees("Click an item").settle().click_cell("gap", "A")
    expect(visitor.main.locator(".bench.picked")).to_be_visible()
    visitor.settle().click_cell("gap", "A").sees("Click an item")


def test_figures_change_in_place_and_the_sliders_outlast_a_page_switch(visit):
    visitor = visit("?demo=peptides&beta=0.001").sees("Click an item").settle()
    figures, slider = visitor.main.locator(".js-plotly-plot").element_handles(), visitor.knob("beta").element_handle()
    first = [figure.inner_html() for figure in figures]
    visitor.nudge("beta", "PageUp").sees("Run 2").settle()
    assert [figure.evaluate("figure => figure.isConnected") for figure in figures] == [True] * 3
    assert all(figure.inner_html() != before for figure, before in zip(figures, first, strict=True))
    assert visitor.go("Costs") and slider.evaluate("slider => slider.isConnected")


def test_a_figure_follows_the_theme_and_the_window(visit):
    visitor = visit("costs?demo=peptides", color_scheme="light").sees("Where is an edit used?").settle()
    drawing = visitor.main.locator(".main-svg").first
    expect(drawing).to_have_css("background-color", "rgb(255, 255, 255)")
    width = drawing.get_attribute("width")
    visitor.page.set_viewport_size({"width": 1100, "height": 720})
    expect(drawing).not_to_have_attribute("width", width)
    visitor.page.emulate_media(color_scheme="dark")
    expect(drawing).to_have_css("background-color", "rgb(20, 20, 27)")


def test_a_click_in_the_goodness_lesson_gives_a_star_and_takes_it_away(visit):
    visitor = visit("lesson-goodness").sees("With 2 points").settle()
    for points in (3, 2):
        visitor.click_on(visitor.main.locator(".js-plotly-plot .point").nth(5)).sees(f"With {points} points").settle()


def test_a_sweep_moves_on_by_itself_until_it_is_stopped(visit):
    visitor = visit("?demo=peptides&beta=1e-07").sees("Run 1").click("Sweep β")
    visitor.sees(re.compile("Run [3-9]")).click("Stop")
    expect(visitor.settle().page.get_by_role("button", name="Sweep β")).to_be_visible()


def test_triages_winner_opens_with_one_click(visit):
    visitor = visit("triage?demo=wine").sees("Would more data help?").settle()
    button = visitor.main.get_by_role("button", name=re.compile("Open .* in the explorer"))
    title = button.inner_text().removeprefix("Open ").removesuffix(" in the explorer")
    button.click()
    visitor.sees(f"{title} accuracy")


def test_one_press_of_back_undoes_one_action(visit):
    visitor = visit("train?demo=peptides&beta=0.01&lam=0.1&seed=0").sees("Run 1").settle()
    visitor.page.get_by_text("More settings").click()
    for act in (lambda: visitor.click("Reset the settings"), lambda: visitor.go("Data")):
        address = visitor.page.url
        act()
        expect(visitor.page).not_to_have_url(address)
        visitor.settle().page.go_back()
        assert visitor.settle().page.url == address
