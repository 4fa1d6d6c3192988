"""Pairs in the explorer."""

import io

import gesl
from gesl.session.versions import Origin
from tests.explorer.test_pages import Tab
from tests.triage.test_pairs import scans, titles


def as_file(table):
    return "pairs.csv", table.to_csv(index=False).encode()


def as_pairs(table):
    return gesl.read_pairs(io.BytesIO(as_file(table)[1]))


def test_the_page_shows_the_librarys_comparison_once_the_columns_are_chosen():
    tab, table, test = Tab(), titles(200), titles(100, seed=1)
    tab.session.notes["pairs file"] = (as_file(table.assign(shop="north")),)
    assert "A pair takes two columns" in tab.go("own_costs", own="Learn from pairs").text
    text = tab.set("selectbox", "One side", "scanned").set("selectbox", "The other side", "meant").text
    result = gesl.compare_pairs(as_pairs(table))
    assert result.answer in text and all(" ".join(row[:4]) in text for row in result.table.rows)
    tab.session.notes["test pairs file"] = (as_file(test),)
    assert gesl.compare_pairs(as_pairs(table), as_pairs(test)).answer in tab.settle().text


def test_a_file_of_pairs_that_the_data_page_refuses_is_recognised():
    tab = Tab()
    tab.session.read(Origin((as_file(titles(40)),))).ended.wait()
    assert "pairs.csv seems to hold pairs" in tab.settle().text and tab.session.draft


def test_triage_leads_from_a_file_of_pairs_to_their_comparison():
    file = as_file(scans(40))
    tab = Tab(file, {"item_column": "scanned", "label_column": "verdict"}).go("triage")
    assert "seems to hold pairs" in tab.text
    assert tab.click("Compare methods on these pairs").session.notes["pairs file"] == (file,)
    assert gesl.compare_pairs(as_pairs(scans(40))).answer in tab.go("own_costs", own="Learn from pairs").text


def test_only_the_dials_that_a_page_heeds_can_be_moved():
    def live(tab):
        return {one.key.split("-")[1] for one in tab.app.sidebar.select_slider if not one.disabled}

    tab = Tab()
    every = live(tab.go("train"))
    assert {"beta", "eta_gamma", "alpha", "lam"} <= every
    assert live(tab.go("own_costs", own="Learn from pairs")) == {"beta", "eta_gamma", "blend"}
    assert live(tab.go("compare")) == every - {"lam"}
    assert live(tab.go("own_costs", own="Bring a matrix")) == every
