"""The estimators behave as scikit-learn's do."""

import pickle
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone, is_classifier
from sklearn.exceptions import NotFittedError
from sklearn.frozen import FrozenEstimator
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer
from sklearn.utils import estimator_checks

from gesl import GESL, GESLClassifier, LandmarkClassifier, Levenshtein, NeighboursClassifier
from gesl.models.fixed import FixedCosts
from tests.models.examples import EDIT_SETS
from tests.reference import two_languages

WORDS, LABELS = two_languages(60)
SIMILARITIES = [GESL(random_state=0), Levenshtein(), FixedCosts(np.ones((4, 4)), "abg")]
CLASSIFIERS = [
    GESLClassifier(random_state=0),
    *(LandmarkClassifier(similarity, lam=1, random_state=0) for similarity in SIMILARITIES),
    NeighboursClassifier(GESL(), k=3, random_state=0),
]


@pytest.mark.parametrize("estimator", SIMILARITIES + CLASSIFIERS, ids=lambda one: type(one).__name__)
def test_parameters_clones_and_pickles(estimator):
    for check in ("no_attributes_set_in_init", "get_params_invariance", "set_params", "estimator_repr"):
        getattr(estimator_checks, f"check_{check}")(type(estimator).__name__, estimator)

    def answer(model):
        return (model.predict if is_classifier(model) else model.similarity)(WORDS)

    model, words = clone(estimator), list(WORDS)
    with pytest.raises(NotFittedError):
        answer(model)
    assert model.fit(words, LABELS) is model and words == WORDS
    assert repr(model) == repr(estimator) and not hasattr(getattr(model, "similarity", None), "form_")
    for twin in (pickle.loads(pickle.dumps(model)), clone(model).fit(WORDS[:20], LABELS[:20]).fit(WORDS, LABELS)):
        assert np.array_equal(answer(twin), answer(model))


def test_pipelines_and_grid_searches_reach_the_similaritys_settings():
    lowered = FunctionTransformer(lambda words: [word.lower() for word in words])
    pipeline = make_pipeline(lowered, LandmarkClassifier(GESL(), random_state=0))
    grid = {"landmarkclassifier__similarity__beta": [1e-3, 1e-2], "landmarkclassifier__lam": [1e4, 1]}
    search = GridSearchCV(pipeline, grid, cv=3, error_score="raise").fit([word.upper() for word in WORDS], LABELS)
    best = search.best_estimator_[-1]
    assert best.lam_ == 1 and best.similarity_.beta_ == search.best_params_["landmarkclassifier__similarity__beta"]
    assert search.best_score_ > 0.85 and search.predict(["ABAB"]).tolist() == ["north"]


@pytest.mark.parametrize("name", EDIT_SETS)
def test_every_form_cross_validates(name):
    model = GESLClassifier(lam=1, random_state=0)
    assert cross_val_score(model, *EDIT_SETS[name](90), cv=3, error_score="raise").mean() > 0.8


@pytest.mark.parametrize("classifier", [LandmarkClassifier, NeighboursClassifier])
def test_a_frozen_similarity_is_reused(classifier):
    costs = GESL().fit(*two_languages(40, seed=5))
    before = costs.costs_.copy()
    model = clone(classifier(FrozenEstimator(costs))).fit(WORDS, LABELS)
    assert model.similarity_.costs_ is costs.costs_ and np.array_equal(costs.costs_, before)
    assert model.score(WORDS, LABELS) > 0.85


def test_a_similarity_needs_only_fit_and_similarity():
    class FirstLetter(estimator_checks.BaseEstimator):
        def fit(self, X, y):
            return self

        def similarity(self, X, Y):
            return np.array([[1.0 if (a[0] < "e") == (b[0] < "e") else -1.0 for b in Y] for a in X])

    model = LandmarkClassifier(FirstLetter(), lam=1).fit(WORDS, LABELS)
    assert model.predict(["a", "h"]).tolist() == ["north", "south"] and model.explain("a").score == pytest.approx(-1)


@pytest.mark.parametrize(
    "names",
    [(False, True), (-1, 1), (0.5, 2.5), ("", "nan"), (1, "1"), ((0, "a"), (1, "b")), (b"a", b"b"),
     (Decimal(1), Decimal(2)), (2**70, 2**71), ("a", "a\0")],
    ids=repr,
)  # fmt: skip
def test_any_kind_of_label_comes_back_as_it_went_in(names):
    labels = [names[label == "south"] for label in LABELS]
    for model in (GESLClassifier(lam=1, random_state=0), NeighboursClassifier(Levenshtein())):
        predicted = model.fit(WORDS, labels).predict(["aabba", "gghhg"]).tolist()
        assert [(type(one), one) for one in predicted] == [(type(one), one) for one in names]
        assert model.score(WORDS, labels) > 0.85


def test_any_container_gives_the_same_model():
    expected = GESLClassifier(lam=1, random_state=0).fit(WORDS, LABELS).decision_function(WORDS)
    table = pd.DataFrame({"word": WORDS, "label": pd.Categorical(LABELS)}, index=range(60, 0, -1))
    for items, labels in [
        (table["word"], table["label"]),
        (table[["word"]], table["label"].array),
        (np.array(WORDS), np.array(LABELS)),
        (tuple(WORDS), tuple(LABELS)),
    ]:
        assert np.array_equal(
            GESLClassifier(lam=1, random_state=0).fit(items, labels).decision_function(items), expected
        )


def test_a_grid_may_give_threads_as_a_numpy_number():
    assert GESLClassifier(lam=1, n_jobs=np.int64(-1)).fit(WORDS, LABELS).score(WORDS, LABELS) > 0.85
