"""The public figures hold the model's own numbers, and results show themselves with users' text as text."""

import subprocess
import sys
from functools import cache

import numpy as np
import plotly.graph_objects as go
import pytest
from bs4 import BeautifulSoup
from IPython.core.formatters import DisplayFormatter
from sklearn.base import BaseEstimator
from sklearn.exceptions import NotFittedError
from sklearn.metrics import confusion_matrix

import gesl
from gesl.methods import METHODS
from tests.models.examples import EDIT_SETS, three_clouds
from tests.reference import two_languages

SETS = {name: make(42) for name, make in EDIT_SETS.items()} | {"vectors": three_clouds(42)}
SETS["numbered"] = SETS["text"][0], [10, 2] * 21
MARKUP = "<b>$x$&amp;"


@cache
def fitted(name, profiles=False):
    made = gesl.ProfileClassifier if profiles else gesl.SLLCClassifier if name == "vectors" else gesl.GESLClassifier
    return made(random_state=0).fit(*SETS[name])


MODELS = [(name, False) for name in SETS] + [(name, True) for name in SETS if name != "vectors"]


def score_for(model, items, label):
    scores, place = model.decision_function(items), model.classes_.tolist().index(label)
    return scores[:, place] if scores.ndim == 2 else scores * (2 * place - 1)


def shown(value):
    return BeautifulSoup(DisplayFormatter().format(value)[0]["text/html"], "html5lib")


@pytest.mark.slow
@pytest.mark.parametrize("first", ["pass", "import gesl.plot.costs, gesl.plot.triage", "import gesl.reports.run"])
def test_the_names_are_functions_whatever_was_imported_first(first, request):
    code = f"""import sys, pkgutil, gesl
assert not {{"numpy", "plotly"}} & {{*sys.modules}}
{first}
for module in pkgutil.iter_modules(gesl.plot.__path__):
    __import__("gesl.plot." + module.name)
print(all(callable(getattr(gesl.plot, name)) for name in gesl.plot.__all__))"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True, cwd=request.config.rootpath) == "True\n"


@pytest.mark.parametrize("name", gesl.plot.__all__)
def test_a_figure_has_an_example_and_a_place_in_the_manual(name, request):
    assert ">>> " in (text := getattr(gesl.plot, name).__doc__) and f"gesl.plot.{name}(" in text
    assert f"`plot.{name}(" in (request.config.rootpath / "docs/library.md").read_text()


def test_the_cost_map_holds_the_costs():
    costs = fitted("text").similarity_
    plot = gesl.plot.costs(fitted("text"))
    drawn = np.delete(np.delete(plot.data[0].z, 1, 0), 1, 1)
    assert isinstance(plot, go.Figure) and list(plot.layout.xaxis.ticktext[1:]) == costs.alphabet_
    assert np.array_equal(drawn, np.where(costs.learned_, costs.costs_, np.nan), equal_nan=True)


@pytest.mark.slow
@pytest.mark.parametrize(("name", "profiles"), MODELS)
def test_votes_space_and_confusion_agree_with_the_model(name, profiles):
    model, (items, labels) = fitted(name, profiles), SETS[name]
    for label in model.classes_.tolist():
        scores = score_for(model, items, label)
        *votes, total = gesl.plot.votes(model, items[0], label).data[0].x
        assert [sum(votes), total] == pytest.approx([scores[0]] * 2, abs=1e-4)
        traces = gesl.plot.space(model, items, labels, label).data[: len(model.classes_)]
        marks = {details[0]: x for trace in traces for details, x in zip(trace.customdata, trace.x, strict=True)}
        assert [marks[row] for row in range(len(items))] == pytest.approx(scores, abs=1e-4)
    counts = [[cell[2] for cell in row] for row in gesl.plot.confusion(model, items, labels).data[0].customdata]
    assert counts == confusion_matrix(labels, model.predict(items)).tolist()
    assert sum(len(one.x) for one in gesl.plot.space(model, items, labels).data[: len(model.classes_)]) == len(items)


@pytest.mark.parametrize("name", EDIT_SETS)
def test_shares_and_logos(name):
    model, item = fitted(name, True), SETS[name][0][0]
    told, label = model.explain(item), model.classes_[0]
    assert gesl.plot.shares(model, item).data[0].y == pytest.approx(told.shares_for(told.prediction).symbols)
    logo = gesl.plot.logo(model, label, point=0)
    assert label in logo.layout.yaxis.title.text and len(logo.layout.xaxis.ticktext) == len(model.reasonable_items_[0])


def test_each_class_has_its_own_matrix_under_the_features_names():
    wine = gesl.demo("wine")
    model = gesl.SLLCClassifier(random_state=0).fit(wine)
    first, last = (gesl.plot.matrix(model, label).data[0].z for label in model.classes_[[0, -1]])
    assert not np.allclose(first, last) and np.allclose(first, gesl.plot.matrix(model).data[0].z)
    assert gesl.plot.matrix(gesl.LMNN().fit(*SETS["vectors"])).data[0].z.shape == (4, 4)


def test_a_loaded_model_draws_the_same(tmp_path):
    gesl.save(fitted("trees"), tmp_path / "model.json")
    loaded = gesl.load(tmp_path / "model.json")
    assert gesl.plot.costs(loaded).to_json() == gesl.plot.costs(fitted("trees")).to_json()
    assert shown(loaded) == shown(fitted("trees"))


@pytest.mark.parametrize(
    ("draw", "cause"),
    [
        (lambda: gesl.plot.costs(fitted("vectors")), "no matrix of edit costs"),
        (lambda: gesl.plot.costs("model.json"), "not a str"),
        (lambda: gesl.plot.costs(fitted("text"), order="mine"), "Choose from"),
        (lambda: gesl.plot.logo(fitted("text")), "ProfileClassifier"),
        (lambda: gesl.plot.votes(fitted("text"), "abc", "east"), "no class “east”"),
        (lambda: gesl.plot.space(fitted("text"), ["abc"]), "labelled items"),
        (lambda: gesl.plot.space(fitted("text"), ["abc"], ["east"]), "no class “east”"),
        (lambda: gesl.plot.confusion(fitted("text"), ["abc"], ["north"] * 2), "one for each"),
        (lambda: gesl.plot.triage(fitted("text")), "gesl.triage"),
        (lambda: gesl.plot.pairs(None), "gesl.compare_pairs"),
    ],
)
def test_a_mistake_is_named(draw, cause):
    with pytest.raises(gesl.InputError, match=cause):
        draw()


def test_an_unfitted_model_has_no_figure_and_keeps_the_usual_display():
    with pytest.raises(NotFittedError):
        gesl.plot.costs(gesl.GESL())
    assert not shown(gesl.GESL()).select(".gesl-card") and "GESL" in shown(gesl.GESL()).text


@pytest.mark.parametrize(
    ("name", "kind"),
    [
        (one.name, kind)
        for one in METHODS
        for kind in ("strings", "trees", "vectors")
        if one.is_offered and kind in one.kinds
    ],
)
def test_every_method_shows_its_classes_and_its_size(name, kind):
    model = gesl.make_classifier(name, kind, random_state=0).fit(*SETS[{"strings": "text"}.get(kind, kind)])
    assert (
        f"{', '.join(map(str, model.classes_))}. It keeps {model.size_}" in shown(model).select_one(".gesl-card").text
    )


@pytest.mark.parametrize("made", [gesl.GESL, gesl.Levenshtein, gesl.Transducer, gesl.LMNN, gesl.Cosine, gesl.SLLC])
def test_a_similarity_shows_itself(made):
    items, labels = SETS["text" if made in (gesl.GESL, gesl.Levenshtein, gesl.Transducer) else "vectors"]
    assert shown(made().fit(items, labels)).select_one(".gesl-card").text.startswith(made.__name__)


@pytest.mark.parametrize(("name", "profiles"), MODELS)
def test_an_explanation_shows_its_prediction_and_its_score(name, profiles):
    model, item = fitted(name, profiles), SETS[name][0][1]
    label, text = model.predict([item]).tolist()[0], shown(model.explain(item)).text
    assert f"Predicted: {label}" in text and f"{score_for(model, [item], label)[0]:+.3f}" in text


def test_users_text_stays_text():
    words, labels = two_languages(60)
    data = gesl.Dataset([word + MARKUP for word in words], [MARKUP + label for label in labels], "strings", name=MARKUP)
    data.labels[0] = data.labels[1]
    model, profiles = (made(random_state=0).fit(data) for made in (gesl.GESLClassifier, gesl.ProfileClassifier))
    result = gesl.triage(data)
    for value in (model, profiles, model.explain(MARKUP, data.items, data.labels), profiles.explain(MARKUP), result):
        page = shown(value)
        assert MARKUP in page.select_one(".tex2jax_ignore").text and not page.select("b, script")
    assert all(section.answer in page.text for section in (result.suspects, result.comparison, result.curve))
    drawn = [gesl.plot.space(model, data), gesl.plot.votes(model, MARKUP), gesl.plot.votes(profiles, MARKUP)]
    drawn += [gesl.plot.logo(profiles), gesl.plot.confusion(model, data), gesl.plot.triage(result, "suspects")]
    for plot in drawn:
        assert "&lt;b&gt;" in (content := str(plot.to_dict())) and "<b>$" not in content
    marks = [trace.x[0] for trace in gesl.plot.triage(result).data if trace.x[0] is not None]
    assert marks[: len(result.comparison.scores)] == [score.cv.value for score in result.comparison.scores]


class Endings(BaseEstimator):
    def fit(self, X, y=None):
        return self

    def similarity(self, X, Y):
        return np.array([[1.0 if a[-1] == b[-1] else -1.0 for b in Y] for a in X])


def test_a_classifier_over_a_users_own_similarity_shows_its_points():
    model = gesl.LandmarkClassifier(Endings(), lam=1).fit(*SETS["text"])
    assert shown(model).td.text == model.reasonable_items_[np.abs(model.coef_).argmax()]
