"""Pages on a phone 390 px wide, in real Chromium. The lessons have a test of their own."""

import pytest

pytestmark = pytest.mark.slow

_LEAST_GAP = """plot => {
    const boxes = [...plot.querySelectorAll('.xtick text')].map(tick => tick.getBoundingClientRect());
    return Math.min(...boxes.slice(1).map((box, at) => box.left - boxes[at].right));
}"""


def on_a_phone(visit, address, text):
    visitor = visit(address, viewport={"width": 390, "height": 844}).sees(text).settle()
    assert visitor.plot() and visitor.main.evaluate("main => main.scrollWidth") == 390
    assert not visitor.main.locator(".modebar").filter(visible=True).count()
    return visitor


@pytest.mark.parametrize(("address", "text"), [("?demo=peptides", "Click an item"), ("costs", "Follow a script")])
def test_the_letters_of_a_heat_map_stay_apart(visit, address, text):
    plot = on_a_phone(visit, address, text).main.locator(".js-plotly-plot").first
    assert plot.locator(".xtick").count() >= 20 and plot.evaluate(_LEAST_GAP) > 2


def test_words_are_not_broken(visit):
    words = on_a_phone(visit, "try-it", "How the points voted").main.locator(".listing .item")
    assert {*words.evaluate_all("words => words.map(word => word.getClientRects().length)")} == {1}
