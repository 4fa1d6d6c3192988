"""What the pages derive from a run, against the slow obvious way."""

import base64
import math
from collections import Counter
from xml.etree import ElementTree

import numpy as np
import pytest
from sklearn.decomposition import PCA
from sklearn.metrics import confusion_matrix

import gesl
from gesl.data.write import dataset_table, write_table
from gesl.edit.script import Step
from gesl.inspection.guarantees import HeldOutPairs, goodness_of, large_number
from gesl.inspection.operations import CostView, distinct_pairs, pairs_using
from gesl.inspection.runs import Request, Result, train_run
from gesl.inspection.space import Space, confusion, most_swayed, weighted_points
from gesl.kinds.drawings import tree_drawing
from gesl.methods import method_named
from gesl.model_selection.measures import lead_in_words
from gesl.model_selection.splits import Parts
from tests.explorer.files import sampled


@pytest.fixture(scope="module", params=["words", "languages"])
def result(request):
    parts = Parts.of(sampled(request.param, 300), 1)
    run = train_run(Request(*parts.key, method_named("gesl", "strings")), parts)
    return Result(run, run.curve.best)


def test_each_model_of_a_run_is_the_one_that_the_library_fits(result):
    train, validation = result.run.parts.train, result.run.parts.validation
    alone = gesl.GESLClassifier(lam=result.model.lam_, random_state=1).fit(train.items, train.labels)
    assert alone.reasonable_items_ == result.model.reasonable_items_
    assert alone.score(validation.items, validation.labels) == result.accuracy
    expected = confusion_matrix(validation.labels, alone.predict(validation.items))
    assert (confusion(result.model, validation) == expected).all()


def test_the_baseline_is_as_good_as_either_shape_and_shares_the_refit(result):
    train, validation, baseline = result.run.parts.train, result.run.parts.validation, result.run.baseline
    for shape in ("linear", "exponential"):
        rival = gesl.LandmarkClassifier(gesl.Levenshtein(shape), lam=baseline.values[baseline.best], random_state=1)
        score = rival.fit(train.items, train.labels).score(validation.items, validation.labels)
        assert score <= baseline.accuracies[baseline.best] + 0.003
    assert train_run(result.run.request.but(refit_share=0.2), result.run.parts).baseline.models[0].refit_share == 0.2


def test_a_verdict_owns_up_to_losses_and_ties():
    right = np.arange(200) < 150
    items = sampled("words", 200)
    behind = lead_in_words("We", right, "them", right | True, items)
    assert behind == "We is 25.0 percentage points behind them on 200 validation items: more than chance explains."
    assert "a tie" in lead_in_words("We", np.arange(200) < 152, "them", right, items)
    assert "a tie" in lead_in_words("We", right, "them", right | True, items.take(np.arange(200) // 50))


def test_the_views_of_the_space(result):
    model, validation = result.model, result.run.parts.validation
    space, held = Space.of(model, validation), len(validation)
    scores = model.decision_function(validation.items).reshape(held, -1)
    assert space.along_classifier(0)[:held, 0] == pytest.approx(scores[:, 0])
    assert np.abs(space.by_pca(0)) == pytest.approx(np.abs(PCA(2, svd_solver="full").fit_transform(space.similarities)))
    assert space.is_mistake.sum() == (~result.correct).sum()

    point = weighted_points(model)[0]
    assert abs(point.weight) == np.abs(model.coef_).max()
    closeness = model.similarity_.similarity(validation.items, [point.item])[:, 0]
    assert closeness[most_swayed(space, point, 3)].tolist() == sorted(closeness, reverse=True)[:3]


def test_held_out_loss_and_goodness_follow_their_definitions(result):
    model, parts = result.model, result.run.parts
    costs, few = model.similarity_, parts.validation.take(range(0, len(parts.validation), 4))
    losses = []
    for i, j in np.argwhere(~np.eye(len(few), dtype=bool)):
        cells = [costs.cell_of(step) for step in gesl.edit_script(few.items[i], few.items[j])]
        cost = sum(costs.programme_costs_[cell] for cell in cells if cell)
        losses.append(max(0, cost - costs.b2_ if few.labels[i] == few.labels[j] else costs.b1_ - cost))
    assert HeldOutPairs.of(costs, few).loss == pytest.approx(np.mean(losses))

    goodness, stood_in = goodness_of(model, parts.train, few, 1)
    own, used = model.classes_[1], model.coef_[min(1, len(model.coef_) - 1)] != 0
    alike = costs.similarity(few.items, model.reasonable_items_)
    sides = [alike[:, used & ((model.reasonable_labels_ == own) == side)].mean(axis=1) for side in (True, False)]
    assert not stood_in
    signs, votes = np.where(np.array(few.labels) == own, 1, -1), np.where(model.reasonable_labels_ == own, 1, -1)
    assert goodness.balanced.margins == pytest.approx(signs * (sides[0] - sides[1]) / 2)
    assert goodness.margins == pytest.approx(signs * (alike * votes)[:, used].mean(axis=1))
    assert goodness.tau == used.sum() / len(parts.train)


def test_a_cell_leads_to_pairs_that_use_it(result):
    costs, items = result.model.similarity_, result.run.parts.train.items
    view = CostView.of(costs)
    for cell in (*view.ranked("dearest", 2), *view.ranked("most seen", 2), (0, 1), (1, 0)):
        found = pairs_using(costs, items, costs.pairs_, cell, 5)
        assert len(found) == 5
        assert all(cell in map(costs.cell_of, gesl.edit_script(items[a], items[b])) for a, b in found)


def test_a_large_alphabet_shows_what_is_searched_for_and_most_used():
    data = sampled("glycans", 160)
    view = CostView.of(gesl.GESL(random_state=0).fit(data.items, data.labels))
    commonest = Counter(label for tree in data.items for label in tree.labels).most_common(1)[0][0]
    rare = view.symbol(view.by_use[-1])
    assert view.symbol(view.axis("most used")[1]) == commonest
    assert rare not in map(view.symbol, view.axis("clustered"))
    assert rare in map(view.symbol, view.axis("clustered", rare.lower()))


def test_a_difference_of_costs_is_taken_symbol_by_symbol():
    first, second = (
        gesl.GESL(random_state=0).fit(data.items, data.labels) for data in gesl.split(sampled("glycans", 160))
    )
    difference = CostView.of(first).minus(CostView.of(second))
    assert {*difference.alphabet} == {*first.alphabet_} & {*second.alphabet_} != {*first.alphabet_}
    assert difference.learned.sum() > 50
    for row, column in np.argwhere(difference.learned):
        step = Step(difference.symbol(row), difference.symbol(column), None, None)
        assert difference.costs[row, column] == first.step_cost(step) - second.step_cost(step)


def test_pairs_never_repeat_an_item():
    assert sorted(map(tuple, distinct_pairs(3, 100))) == [(0, 1), (0, 2), (1, 0), (1, 2), (2, 0), (2, 1)]
    assert np.diff(distinct_pairs(50, 500)).all()


def test_a_drawing_is_sound_svg_for_any_tree():
    def texts(tree):
        drawn = ElementTree.fromstring(base64.b64decode(tree_drawing(tree).uri.partition(",")[2]))
        return [element.text for element in drawn.iter("{http://www.w3.org/2000/svg}text")]

    assert texts(gesl.Tree.node("<b>&", [gesl.Tree.node("\0")])) == ["<b>&", "�"]
    assert texts(gesl.Tree.parse("{a" * 1_500 + "}" * 1_500))[-1] == "and 1,200 more nodes"


def test_large_numbers_are_readable():
    written = [large_number(value).replace("\xa0", " ") for value in (0.1363, 164_640.2, 7.2375e6, 2e-5, math.inf)]
    assert written == ["0.136", "164,640", "7.24 × 10⁶", "2.00 × 10⁻⁵", "∞"]


@pytest.mark.parametrize("suffix", [".csv", ".xlsx", ".jsonl"])
@pytest.mark.parametrize("demo", ["words", "glycans", "digits", "wine"])
def test_cleaned_data_reads_back_as_it_was(demo, suffix, tmp_path):
    data, path = sampled(demo, 60), tmp_path / f"cleaned{suffix}"
    write_table(path, *dataset_table(data))
    back = gesl.read(path)
    assert (back.kind, back.labels, back.features) == (data.kind, data.labels, data.features)
    assert list(map(str, back.items)) == list(map(str, data.items))
