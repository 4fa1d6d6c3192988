"""Each lesson fits a projector and a phone, and its link restores its picture, in real Chromium."""

import re

import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.slow

# Each is at its tallest: solved, or with the longest strings.
SCREENS = {
    "edit-distance?a=abcdefghij&b=klmnopqrst": "Find out",
    "edit-distance?a=ab&b=ba": "You found it",
    "digits?turned=180": "You found it",
    "goodness?" + "&".join(f"stars={number}" for number in range(1, 81, 4)): "but fewer can",
    "learning?share=0.2": "You found it",
    "guarantees?tested=1600": "You found it",
    "metrics?power=0.3": "The three nearest, on level stripes",
    "metrics?stretch=8.0&angle=30": "You found it",
    "metrics?part=Rings&kernel=true": "You found it",
    "positions?flank=5": "You found it",
}
_PICTURE = """stage => [stage.innerText, [...stage.querySelectorAll('td')].map(cell => cell.className),
    [...stage.querySelectorAll('.js-plotly-plot')].map(plot => JSON.stringify(plot.data))]"""
_SPILLS = """() => [...document.querySelectorAll('.katex-html, .grid, .stages img, .js-plotly-plot')]
    .map(part => part.querySelector('.hm') ? part.closest('[data-testid=stElementContainer]') : part)  // it scrolls
    .some(part => part.getBoundingClientRect().right > innerWidth || part.getBoundingClientRect().left < 0)"""


@pytest.mark.parametrize("address", SCREENS, ids=lambda address: address[:30])
def test_a_lesson_fits_a_projector_and_a_phone(visit, address):
    visitor = visit(f"lesson-{address}").sees(SCREENS[address]).settle()
    assert visitor.main.evaluate("main => [main.scrollWidth, main.scrollHeight]") == [1280, 720]
    for part in (".st-key-formulas .katex", ".st-key-dials", ".figure", ".st-key-question", ".st-key-lesson a[href]"):
        expect(visitor.main.locator(part).last).to_be_in_viewport(ratio=0.99)
    assert not visitor.main.locator(".katex-error").count()

    visitor.page.set_viewport_size({"width": 390, "height": 844})
    visitor.page.wait_for_function(f"() => !({_SPILLS})()")
    assert all(picture.bounding_box()["width"] > 100 for picture in visitor.main.locator(".stages img").all())
    assert not visitor.main.locator(".modebar").filter(visible=True).count()


@pytest.mark.parametrize(
    ("address", "choice", "name"),
    [
        ("edit-distance?a=ab&b=ba", None, "script"),
        ("digits", None, "digit"),
        ("goodness?stars=1&stars=21&stars=41", None, "margin"),
        ("learning", "Weights", "share"),
        ("guarantees", None, "strength"),
        ("metrics?kernel=true", "Balls", "power"),
        ("metrics", "Ellipses", "stretch"),
        ("positions", None, "flank"),
    ],
)
def test_a_link_restores_the_picture(visit, address, choice, name):
    def picture(visitor):
        return (
            visitor.sees(re.compile("Find out|You found it")).settle().main.locator(".st-key-stage").evaluate(_PICTURE)
        )

    teacher = visit(f"lesson-{address}")
    first = picture(teacher)
    if choice:
        teacher.main.get_by_role("radio", name=choice).click()
    dial = teacher.main.locator(f".st-key-{name}")
    if name == "script":
        dial.get_by_test_id("stNumberInputStepUp").click()
    else:
        dial.get_by_role("slider").press("ArrowRight")
    expect(teacher.page).to_have_url(re.compile(f"{name}="))
    moved = picture(teacher)
    assert picture(visit(teacher.page.url.split("/", 3)[3])) == moved != first


def test_the_last_lesson_leads_to_the_workbench_on_dna(visit):
    link = visit("lesson-positions").main.get_by_role("link", name="The workbench")
    bench = visit(link.evaluate("link => link.href").split("/", 3)[3]).settle()
    expect(bench.main.locator(".st-key-bench-head")).to_be_visible()
    expect(bench.page).to_have_url(re.compile("demo=dna.*method=profiles"))
