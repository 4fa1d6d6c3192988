"""What a visitor types or gives is kept, even if the next click comes at once, in real Chromium."""

import json
import re
import sys
import zipfile

import pytest
from playwright.sync_api import expect

from tests.explorer import files
from tests.explorer.driver import Visitor, served

pytestmark = pytest.mark.slow

# The bar of a slow reading asks for news while the page still holds the earlier data's widgets.
SLOW_SERVER = """
import time, gesl.cli, gesl.ui.intake as intake
from gesl.session.versions import Version
read, draw = Version.of, intake.reading_options
Version.of = staticmethod(lambda origin: time.sleep(0 if origin.demo else 2) or read(origin))
intake.reading_options = lambda session: time.sleep(0.6) or draw(session)
gesl.cli.main()
"""


def test_a_late_request_does_not_undo_an_upload(browser):
    with served(command=(sys.executable, "-c", SLOW_SERVER, "app", "--no-browser", "--port")) as server:
        visitor = Visitor(browser, f"{server.url}data").settle().upload(files.payload(*files.words()))
        expect(visitor.main.locator(".say.title")).to_have_text(files.words()[0])
        assert visitor.settle().go("Train").go("Data").figure("Items") == "400"
        visitor.context.close()


@pytest.mark.parametrize(
    ("address", "field", "text", "button", "outcome"),
    [
        ("own-costs?demo=peptides", "Value", "0.25", "Add the rule", "costs exactly 0.25"),
        ("train?demo=peptides", "With at most", "2", "Tune", r"validation items with [12] "),
        ("compare?demo=peptides&rival=false", "Repeats", "2", "Run the study", r"\b2 repeats"),
    ],
    ids=["own-costs", "train", "compare"],
)
def test_a_click_takes_what_was_just_typed(visit, address, field, text, button, outcome):
    visitor = visit(address).sees(button).settle()
    visitor.main.get_by_label(field).fill(text)
    visitor.click(button).sees(re.compile(outcome))


def test_the_paste_box_takes_its_own_example(visit):
    visitor = visit("data").settle()
    visitor.main.get_by_role("tab", name="Paste text").click()
    box = visitor.main.get_by_label("One item and its class")
    box.fill(example := box.get_attribute("placeholder"))
    assert visitor.click("Use this text").sees("Pasted text").settle().figure("Items") == str(example.count("\n"))
    assert visitor.go("Train").figure("GESL accuracy").endswith("%")


def type_in_cell(visitor, x, y, text):
    """A table that can be edited is a canvas. The text is left without Enter."""
    grid = visitor.main.get_by_test_id("stDataFrame")
    grid.scroll_into_view_if_needed()
    field = visitor.page.locator(".gdg-input")
    for _ in range(5):  # it takes no clicks until it is painted
        grid.dblclick(position={"x": x * grid.bounding_box()["width"], "y": y}, delay=50)
        visitor.page.wait_for_timeout(500)
        if field.count():
            break
    field.fill(text)


def test_a_class_that_was_just_renamed_is_applied(visit):
    visitor = visit("data?demo=wine").settle()
    visitor.main.get_by_text("Group or drop classes").click()
    type_in_cell(visitor.settle(), 0.85, 52, "class_1")
    expect(visitor.click("Apply").page).to_have_url(re.compile("groups"))
    assert visitor.settle().figure("Classes") == "2"


def test_a_project_that_was_just_named_is_exported_with_its_name(visit, tmp_path):
    visitor = visit("projects?demo=wine").settle()
    visitor.main.get_by_label("Name").fill("Cellar")
    with zipfile.ZipFile(visitor.click("Export").download(re.compile("Download$"), tmp_path)) as archive:
        assert json.loads(archive.read("project.json"))["name"] == "Cellar"


def test_a_typed_measurement_outlasts_another_tab_and_its_comma_is_read(visit):
    visitor = visit("try-it?demo=wine").sees("Prediction").settle()
    scores = [visitor.main.get_by_text("with a score of").inner_text()]
    for text in ("11.5", "11,5"):
        type_in_cell(visitor, 0.04, 52, text)
        visitor.main.get_by_role("tab", name="A file of items").click()
        visitor.sees("with or without labels").settle().main.get_by_role("tab", name="One item").click()
        scores.append(visitor.sees("Prediction").settle().main.get_by_text("with a score of").inner_text())
        expect(visitor.main.get_by_test_id("glide-cell-0-0")).to_have_text(text)
    assert scores[0] != scores[1] == scores[2]


@pytest.mark.parametrize(
    ("title", "tab", "content", "outcome"),
    [
        ("Triage", None, files.table(files.sampled("peptides", 40)), "leak"),
        ("Your own costs", "Learn from pairs", b"left,right\nc0de,code\nb0at,boat\nl0ng,long\n", "The learned costs"),
    ],
    ids=["triage", "pairs"],
)
def test_a_file_outlasts_a_page_switch_and_is_named_until_it_is_removed(visit, title, tab, content, outcome):
    def arrive():
        visitor.go(title)
        if tab:
            visitor.main.get_by_role("tab", name=tab).click()
        return visitor.settle().page

    visitor = visit("data?demo=peptides").settle()
    arrive().locator("input[type=file]").set_input_files(files.payload("given.csv", content))
    visitor.sees(outcome).go("Data")
    expect(arrive().get_by_text("In use: given.csv")).to_be_visible()
    visitor.sees(outcome).click("Remove").settle()
    assert not visitor.page.get_by_text(re.compile("given.csv")).count()
