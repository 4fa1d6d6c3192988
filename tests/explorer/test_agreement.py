"""A page's words agree with its figures and with other pages, and its buttons do what they say."""

import base64
import math
import re
from dataclasses import replace

import numpy as np
import pytest

import gesl
from gesl.inspection.guarantees import bound_of, large_number
from gesl.inspection.matrices import FeatureMatrix
from gesl.kinds import KINDS
from gesl.ui.items import script_markup
from tests.explorer import files
from tests.explorer.test_pages import Tab


@pytest.mark.slow
def test_choices_on_two_pages_of_suspects_are_all_applied():
    data = files.sampled("dna", 600)
    wrong = ["N" if at % 12 == 0 else label for at, label in enumerate(data.labels)]
    tab = Tab(("noisy.csv", files.table(replace(data, labels=wrong)))).go("triage")
    before, ranked = tab.session.data, tab.session.jobs.get("triage-0").result.suspects.ranked
    for start in (0, 8):
        tab.set("selectbox", "Suspects", start)
        for box in [one for one in tab.app.selectbox if one.label == "What to do"][:2]:
            box.set_value("Drop it")
        tab.settle()
    dropped = {ranked[place].index for place in (0, 1, 8, 9)}
    kept = [item for at, item in enumerate(before.items) if at not in dropped]
    assert tab.click("Apply my choices (4)").session.data.items == kept


@pytest.mark.slow
def test_repeats_can_be_dropped():
    data = files.sampled("words", 60)
    tab = Tab(("twice.csv", files.table(data.take([*range(60), 3, 3, 7])))).go("triage")
    assert tab.click("Drop the 3 later copies").session.data.items == data.items


def test_mistakes_among_a_sample_are_called_so(monkeypatch):
    tab = Tab(files.words()).go("phi_space")
    assert tab.app.main.markdown[1].value.endswith(f" {(~tab.session.result.correct).sum()} mistakes")
    for module in ("gesl.inspection.space", "gesl.ui.results"):
        monkeypatch.setattr(f"{module}.PLOTTED_ITEMS", 30)
    assert Tab(files.words()).go("phi_space").app.main.markdown[1].value.endswith("in a sample of 30")


def test_a_second_certificate_admits_the_first():
    tab = Tab().go("guarantees").click("Score the test items").set("select_slider", "λ", 30.0)
    assert "have already scored 1 model" in tab.text
    assert "Models tested 2" in tab.click("Score the test items").text


def test_the_bound_can_be_checked_from_the_page():
    tab = Tab(files.words(), delta="0.05").go("guarantees")
    n, alpha, beta, eta, w = (
        float(re.search(rf"{name}\$? = ([\d.,e-]*\d)", tab.text)[1].replace(",", ""))
        for name in ("N_T", "α", "β", r"eta_\\gamma", "W")
    )
    formulas = " ".join(one.value for one in tab.app.latex)
    assert r"\kappa = \frac{2 (2 + \alpha) k^2}{\alpha \beta}" in formulas and r"\text{deviation} =" in formulas
    kappa, b = 2 * (2 + alpha) * w**2 / (alpha * beta), max(eta, math.log(2))
    spread = (2 * w / math.sqrt(beta * b) + 3) * b
    deviation = (2 * kappa + (2 + alpha) / alpha * spread) * math.sqrt(math.log(2 / 0.05) / (2 * n))
    bound = bound_of(tab.session.result.model, 0.05)
    assert (kappa, deviation) == pytest.approx((bound.kappa, bound.terms[2]), rel=0.01)
    assert all(" ".join(large_number(one).split()) in tab.text for one in (bound.kappa, bound.terms[2]))


def test_a_pinned_cost_is_not_called_learned():
    tab = Tab().go("own_costs")
    assert "as learned" in tab.text
    assert "0.000 under a rule" in tab.click("Add the rule").text and "as learned" not in tab.text


def test_classes_that_are_digits_are_told_from_their_counts():
    data = files.sampled("words", 200)
    tab = Tab(("words.csv", files.table(replace(data, labels=["98"[name == "french"] for name in data.labels]))))
    tab.session.notes["new items"] = (("new.txt", b"night\ntoujours\nthrough\n"),)
    assert re.search("[1-3] as “[89]”", tab.go("try_it", **{"try": "A file of items"}).text)


def test_a_pair_of_trees_colours_the_chosen_edit_alone():
    def fills(mark):
        pair = script_markup(a, b, gesl.edit_script(a, b), KINDS["trees"], mark=mark)
        drawn = [base64.b64decode(one).decode() for one in re.findall(r'base64,([^"]*)', pair)]
        return np.array([re.findall(r'<rect[^>]*? fill="([^"]*)"', one) for one in drawn])

    a, b = gesl.Tree.parse("{r{a}{b}}"), gesl.Tree.parse("{r{x}{y}}")
    every, chosen = fills(()), fills([("b", "y")])
    plain = every[0, 0]
    assert (every != plain).sum(axis=1).tolist() == [2, 2] and (chosen != plain).sum(axis=1).tolist() == [1, 1]


def test_wines_matrix_opens_on_its_measurements():
    tab = Tab(demo="wine").go("costs")
    assert tab.session.result.model.similarity_.kernel_pca_
    names = tab.figures[0]["layout"]["yaxis"]["ticktext"]
    assert names[:3] == list(tab.session.data.features[:3])


def test_the_matrix_on_the_features_explains_the_share_that_it_claims():
    wine = gesl.demo("wine")
    similarity = gesl.SLLC(kernel_pca=True).fit(wine.items, wine.labels)
    matrix, (left, right) = FeatureMatrix.of(similarity, 0), similarity.matrix_factors(0)
    scaled, exact = (
        rows - rows.mean(axis=0)
        for rows in (similarity.space_.scaled(np.array(wine.items)), similarity.coordinates(wine.items))
    )
    whole, near = exact @ left @ right.T @ exact.T, scaled @ matrix.left @ matrix.right.T @ scaled.T
    assert matrix.share == pytest.approx(1 - ((whole - near) ** 2).sum() / (whole**2).sum()) and matrix.share > 0.8
