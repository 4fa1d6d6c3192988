import math

import numpy as np
import pytest
from sklearn.svm import LinearSVC

from gesl.errors import InputError
from gesl.learn.svm import hinge_svm
from gesl.models.landmarks import LandmarkClassifier
from gesl.models.vectors.sllc import SLLC, SLLCClassifier
from gesl.papers.sllc_table import PUBLISHED, problems_at, slides_problem
from gesl.theory.sllc import sllc_bound
from tests.vectors.cases import blobs, demo_parts


@pytest.mark.parametrize(("n", "features"), [(80, 5), (12, 30)])
def test_the_svm_agrees_with_liblinear(n, features):
    rng = np.random.default_rng(0)
    points, signs = rng.normal(size=(n, features)), rng.choice([-1.0, 1.0], n)
    peer = LinearSVC(C=1 / (2 * n * 0.05), loss="hinge", fit_intercept=False, tol=1e-9, max_iter=10**6, random_state=0)
    found = hinge_svm(points * signs[:, None], 0.05, 1e-10)
    assert found.gap < 1e-8
    np.testing.assert_allclose(found.weights, peer.fit(points, signs).coef_[0], atol=1e-5)


@pytest.mark.parametrize("strength", [1e3, 1e-3, 1e-9])
@pytest.mark.parametrize("apart", [0, 10])
def test_the_svm_converges_on_repeated_rows_and_columns(strength, apart):
    items, labels = blobs(200, apart=apart)
    points = np.tile((items - items.mean(axis=0)) / items.std(axis=0) / 6, (2, 2))
    assert hinge_svm(points * np.tile(2.0 * labels - 1, 2)[:, None], strength, 1e-10).gap < 1e-5


@pytest.mark.parametrize(("classes", "kernel_pca"), [(2, False), (3, False), (2, True)])
@pytest.mark.parametrize(("beta", "gamma"), [(1e-3, 0.1), (0.1, 0.01), (0.5, 1)])
def test_the_reduction_finds_cvxpy_s_matrix(classes, kernel_pca, beta, gamma):
    items, labels = blobs(classes=classes, apart=1.5)
    ours, full = (
        SLLC(beta=beta, gamma=gamma, kernel_pca=kernel_pca, solver=solver).fit(items, labels)
        for solver in ("dual", "cvxpy")
    )
    assert np.linalg.norm(ours.matrix_ - full.matrix_) < 1e-4 * np.linalg.norm(full.matrix_)
    np.testing.assert_allclose(ours.empirical_loss_, full.empirical_loss_, atol=1e-5)


def test_the_similarity_and_the_loss_are_the_slides():
    items, labels = blobs(apart=1)
    items, signs = (items - items.mean(axis=0)) / items.std(axis=0) / 6, 2 * labels - 1
    model = SLLC(beta=1e-3, gamma=0.05, kernel_pca=False, scale=False).fit(items, labels)
    similarities = items @ model.matrix_ @ items.T
    np.testing.assert_allclose(model.similarity(items), similarities, atol=1e-12)
    loss = np.maximum(0, 1 - signs * (similarities * signs).mean(axis=1) / 0.05).mean()
    assert 0 < loss == pytest.approx(model.bound().empirical_loss)


@pytest.mark.parametrize(("name", "least", "matrices"), [("rings", 1, 1), ("breast", 0.94, 1), ("wine", 0.92, 3)])
def test_automatic_settings_give_a_good_model_of_one_point_a_matrix(name, least, matrices):
    train, test = demo_parts(name)
    model = SLLCClassifier(random_state=0).fit(*train)
    assert model.score(*test) >= least
    assert np.count_nonzero(model.coef_, axis=1).tolist() == [1] * matrices
    assert np.abs(model.similarity_.similarity(test[0] * 100, train[0])).max() <= 1
    assert model.kernel_pca_ or name != "rings"

    again = SLLCClassifier(**model.settings_used(), random_state=0).fit(*train)
    np.testing.assert_allclose(again.decision_function(test[0]), model.decision_function(test[0]), atol=1e-4)


@pytest.mark.parametrize("lam", [0.01, 0.5, 3])
def test_any_lambda_that_keeps_a_point_keeps_one(lam):
    items, labels = blobs(200, apart=1)
    model = LandmarkClassifier(SLLC(kernel_pca=False), lam=lam, random_state=0).fit(items, labels)
    assert len(model.reasonable_points_) == 1
    assert np.array_equal(model.predict(items), model.similarity_.transform(items)[:, 0] > 0)


@pytest.mark.parametrize("given", [{"beta": 1e-7}, {"beta": 0.02}, {"gamma": 0.3}])
def test_a_given_setting_is_kept_and_the_other_is_searched(given):
    model = SLLCClassifier(**given, random_state=0).fit(*blobs())
    assert given.items() <= model.settings_used().items()
    assert model.gamma_ <= 1
    assert model.score(*blobs(seed=1)) > 0.9


def test_a_rare_class_is_found():
    items, labels = blobs(400)
    rare = (labels == 0) | (np.arange(400) < 24)
    assert SLLCClassifier(random_state=0).fit(items[rare], labels[rare]).score(*blobs(seed=1)) > 0.9


def test_balanced_classes_give_the_zero_matrix_and_auto_turns_to_kernel_pca():
    items, labels = np.tile([[1, 1], [-1, -1], [1, -1], [-1, 1]], (5, 1)), [0, 0, 1, 1] * 5
    model = SLLC(kernel_pca=False, random_state=0).fit(items, labels)
    assert not model.matrix_.any()
    assert "Try kernel PCA" in model.notices_[0]
    assert SLLCClassifier(random_state=0).fit(items, labels).score(items, labels) == 1


def test_the_bound():
    bound = sllc_bound(empirical_loss=0.2, n=1_000, beta=0.5, gamma=0.5, delta=0.05)
    assert bound.kappa == 12
    assert bound.terms == pytest.approx((0.2, 0.012, 13 * math.sqrt(math.log(20) / 2_000)))
    assert not bound.vacuous
    assert bound.at(bound.informative_n).value == pytest.approx(1)
    assert bound.at(bound.informative_n - 1).vacuous
    assert sllc_bound(empirical_loss=1, n=10, beta=1, gamma=1).informative_n == math.inf
    with pytest.raises(InputError, match="gamma"):
        sllc_bound(empirical_loss=0, n=10, beta=1, gamma=0)


def accuracy_with_one_point(problem):
    items, labels, scores = np.array(problem.data.items), np.array(problem.data.labels), []
    for seed, (train, test) in enumerate(problem.splits(0)):
        model = SLLCClassifier(random_state=seed).fit(items[train], labels[train])
        assert len(model.reasonable_points_) == 1
        scores.append(model.score(items[test], labels[test]))
    return 100 * np.mean(scores)


def test_it_matches_the_slides_on_the_rings():
    assert accuracy_with_one_point(problems_at(None)[0][0]) >= 98.5


@pytest.mark.parametrize("name", ["Breast", "Ionosphere", "Pima"])
def test_it_matches_the_slides_on_their_sets(outside_data, name):
    assert accuracy_with_one_point(slides_problem(name, outside_data / "public")) >= PUBLISHED[name][1][0] - 1.5
