"""The Data page shows the raw rows, and the visitor gives a column its role by pointing at it."""

import pytest
from playwright.sync_api import expect

import gesl
from gesl.ui.roles import options_for
from tests.data.making import upload

WORDS = [f"{'ab'[at % 2] * 3}{at:02}" for at in range(24)]
SAMPLES = "sequence,tissue,host,<b>mass</b>,age\n" + "".join(
    f"{word},{('gut', 'skin')[at % 2]},{('cow', 'pig', 'hen')[at % 3]},{at}.5,{at % 7}\n"
    for at, word in enumerate(WORDS)
)


@pytest.mark.parametrize(
    ("roles", "item", "label"),
    [
        (["item", "", "label", "", ""], "aaa00", "cow"),
        (["label", "item", "", "", ""], "gut", "aaa00"),
        (["", "label", "", "item", "item"], [0.5, 0], "gut"),
        (["item", "label", "item", "", ""], [*"aaa00", "host=cow"], "gut"),
        (["item", "", "", "", ""], "aaa00", None),
    ],
)
def test_the_columns_get_the_roles_that_were_pointed_at(roles, item, label):
    first = gesl.read(upload(SAMPLES), label_column="tissue")
    data = gesl.read(upload(SAMPLES), **options_for(roles, first.layout, first.options, has_pixels=False))
    assert (list(data.layout.roles), list(data.items[0]), (data.labels or [None])[0]) == (roles, list(item), label)


@pytest.mark.slow
def test_a_question_is_answered_by_pointing(visit, tmp_path):
    def button(column, role):
        return visitor.page.get_by_role("group", name=column, exact=True).get_by_role("button", name=role)

    (path := tmp_path / "samples.csv").write_text(SAMPLES)
    visitor = visit("data").settle().upload(path).sees("The labels may be in “tissue” or “host”").settle()
    expect(visitor.page.get_by_role("columnheader", name="<b>mass</b>")).to_be_visible()
    button("host", "Label").click()
    visitor.click("Read it this way").sees("the labels from “host”").settle()
    assert [visitor.figure(name) for name in ("Items", "Classes")] == ["24", "3"]
    expect(button("sequence", "Item")).to_have_attribute("aria-pressed", "true")

    button("tissue", "Label").click()
    button("<b>mass</b>", "Item").click()
    button("age", "Item").click(modifiers=["Shift"])
    visitor.click("Read it this way").sees("the labels from “tissue”").settle()
    assert [visitor.figure(name) for name in ("Classes", "Features")] == ["2", "2"]
