"""scikit-learn's own checks. They feed tables of numbers, so estimators of strings get only the first."""

import numpy as np
import pytest
from sklearn.frozen import FrozenEstimator
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import parametrize_with_checks

import gesl
from tests.reference import two_languages

WORDS, LABELS = two_languages(60)
LANDMARKS = gesl.LandmarkClassifier(gesl.Cosine(), lam=0.3)
ESTIMATORS = [
    gesl.SLLCClassifier(beta=1e-3, gamma=0.1, kernel_pca=False, lam=0.3),
    gesl.SLLC(beta=1e-3, gamma=0.1, kernel_pca=False),
    *(kind() for kind in (gesl.Bilinear, gesl.Cosine, gesl.Minkowski, gesl.LMNN, gesl.LocalLMNN, gesl.ITML, gesl.LEGO)),
    gesl.GBLMNN(),
    LANDMARKS,
    gesl.NeighboursClassifier(gesl.Minkowski()),
    gesl.PhiTransformer(gesl.LandmarkClassifier(gesl.Cosine(), lam=0.3, random_state=0)),
    *(gesl.make_classifier(name, kind="vectors") for name in ("logistic", "svm")),
    *(kind() for kind in (gesl.GESL, gesl.GESLClassifier, gesl.ProfileClassifier, gesl.Levenshtein, gesl.Transducer)),
]


def known_departures(estimator):
    repeats = "A weight counts in the loss. Scaling and folds see an item once, as in scikit-learn's SVC."
    departures = {f"check_sample_weight_equivalence_on_{form}_data": repeats for form in ("dense", "sparse")}
    if isinstance(estimator, gesl.LandmarkClassifier | gesl.NeighboursClassifier):
        departures["check_class_weight_classifiers"] = "With no intercept, no weight gives all the items to one class."
    return departures


@pytest.mark.slow
@parametrize_with_checks(ESTIMATORS, expected_failed_checks=known_departures)
def test_scikit_learns_checks(estimator, check):
    check(estimator)


def test_phi_is_the_similarity_to_each_reasonable_point():
    model = gesl.GESLClassifier(lam=1, random_state=0).fit(WORDS, LABELS)
    phi = gesl.PhiTransformer(FrozenEstimator(model)).fit(WORDS[:2], LABELS[:2]).transform(WORDS)
    assert np.array_equal(phi, model.similarity_.similarity(WORDS, model.reasonable_items_))
    assert phi @ model.coef_[0] == pytest.approx(model.decision_function(WORDS))


def test_the_votes_of_profiles_sum_to_their_score():
    phi = gesl.PhiTransformer(gesl.ProfileClassifier(random_state=0)).fit(WORDS, LABELS)
    model = phi.classifier_
    assert phi.transform(WORDS).sum(axis=1) + model.intercept_ == pytest.approx(model.decision_function(WORDS))


def test_phi_feeds_a_pipeline_and_needs_points():
    pipeline = make_pipeline(gesl.PhiTransformer(), LogisticRegression()).fit(WORDS, LABELS)
    assert pipeline.score(*two_languages(60, seed=3)) > 0.85
    with pytest.raises(gesl.InputError, match="no reasonable points"):
        gesl.PhiTransformer(gesl.make_classifier("ngrams")).fit(WORDS, LABELS)
