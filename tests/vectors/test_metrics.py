import cvxpy as cp
import numpy as np
import pytest
from scipy.optimize import approx_fprime
from sklearn.decomposition import KernelPCA
from sklearn.metrics.pairwise import cosine_similarity, euclidean_distances
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeRegressor

from gesl.errors import InputError
from gesl.learn.boosting import FullTree
from gesl.learn.large_margin import Margins
from gesl.learn.logdet import itml, lego
from gesl.model_file import from_json, to_json
from gesl.models.neighbours import NeighboursClassifier
from gesl.models.vectors.fixed import Cosine, Minkowski
from gesl.models.vectors.itml import ITML, LEGO, drawn_pairs
from gesl.models.vectors.lmnn import GBLMNN, LMNN, LocalLMNN
from gesl.models.vectors.space import VectorSpace
from tests.vectors.cases import blobs, demo_parts, name_of


def three_nn(similarity, train, test):
    return NeighboursClassifier(similarity, k=3, random_state=0).fit(*train).score(*test)


def test_kernel_pca_is_scikit_learn_s_on_the_training_items():
    train, new = blobs()[0], blobs(seed=1)[0] * 1.5
    space, scaler = VectorSpace(kernel_pca=True).fit(train), StandardScaler().fit(train)
    sigma = euclidean_distances(scaler.transform(train)).sum() / (60 * 59)
    peer = KernelPCA(24, kernel="rbf", gamma=1 / (2 * sigma**2)).fit(scaler.transform(train))
    np.testing.assert_allclose(abs(space.transform(new)), abs(peer.transform(scaler.transform(new))), atol=1e-8)


def test_kernel_pca_takes_a_sample_of_many_items():
    assert VectorSpace(kernel_pca=True).fit(blobs(5_000)[0]).anchors_.shape == (1_000, 4)


def test_gaps_get_training_medians_and_features_that_never_varied_are_ignored():
    space = VectorSpace().fit([[1, 0.1, None], [2, 0.1, None], [9, 0.1, None], [None, 0.1, None]])
    assert np.array_equal(space.transform([[np.nan, 500, 7]]), space.transform([[2, 0.1, np.nan]]))


@pytest.mark.parametrize("p", [0.5, 1, 2, 3, "inf"])
def test_minkowski(p):
    items = blobs(10)[0]
    expected = np.linalg.norm(items[:, None] - items, float(p), axis=2)
    np.testing.assert_allclose(Minkowski(p, scale=False).fit(items).dissimilarity(items), expected)


def test_cosine():
    items = np.vstack([blobs(10)[0] - 20, np.zeros(4)])
    np.testing.assert_allclose(Cosine(scale=False).fit(items).similarity(items), cosine_similarity(items))


@pytest.mark.parametrize("groups", [1, 4])
def test_lmnn_s_loss_is_the_sum_over_triplets_and_its_gradient_matches_finite_differences(groups):
    rng, classes = np.random.default_rng(0), np.repeat([0, 1, 2, 3], [9, 8, 2, 1])
    points, maps = rng.normal(size=(20, 3)), rng.normal(size=(groups, 3, 3))
    margins = Margins.among(points, classes, 3)

    def slow_loss(flat):
        def square(i, j):
            return ((flat.reshape(maps.shape)[classes[j] % groups] @ (points[i] - points[j])) ** 2).sum()

        total = 0
        for i in range(20):
            own = [j for j in np.argsort(((points - points[i]) ** 2).sum(axis=1))[1:] if classes[j] == classes[i]]
            for j in own[:3]:
                strangers = np.flatnonzero(classes != classes[i])
                total += square(i, j) + sum(max(0, 1 + square(i, j) - square(i, other)) for other in strangers)
        return total / 20

    loss, gradient = margins.of_maps(points, maps)
    assert loss == pytest.approx(slow_loss(maps.ravel()))
    np.testing.assert_allclose(gradient.ravel(), approx_fprime(maps.ravel(), slow_loss, 1e-7), atol=1e-4)


def test_lmnn_reaches_the_optimum_of_the_semidefinite_programme():
    items, labels = blobs(24, 3, apart=1.5)
    order = np.argsort(labels, kind="stable")
    model = LMNN(random_state=0).fit(items, labels)
    points, classes = model.coordinates(items[order]), labels[order]
    margins, matrix = Margins.among(points, classes, 3), cp.Variable((3, 3), PSD=True)
    outer = np.einsum("ijk,ijl->ijkl", *[points[:, None] - points] * 2).reshape(24, 24, 9)
    pairs = [(i, j) for i in range(24) for j in margins.targets[i]]
    pulls = sum(outer[pair] for pair in pairs)
    pushes = np.vstack([outer[i, j] - outer[i, classes != classes[i]] for i, j in pairs])
    flat = cp.vec(matrix, order="C")
    least = cp.Problem(cp.Minimize(pulls @ flat + cp.sum(cp.pos(1 + pushes @ flat)))).solve(solver=cp.CLARABEL)
    assert 24 * margins.of_maps(points, model.map_[None])[0] == pytest.approx(least, rel=0.01)


def test_a_local_metric_is_that_of_the_item_that_is_measured_to():
    (items, labels), new = blobs(classes=3, apart=2), blobs(5, seed=1)[0]
    model = LocalLMNN(random_state=0).fit(items, labels)
    apart = model.coordinates(new)[:, None] - model.coordinates(items)
    expected = np.einsum("ijk,jkl,ijl->ij", apart, model.matrix_[labels], apart)
    np.testing.assert_allclose(model.dissimilarity(new, items) ** 2, expected)
    assert not np.allclose(model.matrix_[0], model.matrix_[1], rtol=0.05)


def pairs_problem():
    signs = np.resize([1.0, -1.0], 14)
    return np.random.default_rng(0).normal(size=(14, 3)), signs, np.where(signs > 0, 1.0, 5.0)


@pytest.mark.parametrize("slack", [0.3, 4.0])
def test_itml_solves_its_convex_programme(slack):
    differences, signs, targets = pairs_problem()
    matrix, moved = cp.Variable((3, 3), PSD=True), cp.Variable(14)
    divergence = cp.trace(matrix) - cp.log_det(matrix) + slack * cp.sum(moved / targets - cp.log(moved))
    beyond = cp.multiply(signs, cp.diag(differences @ matrix @ differences.T) - moved) <= 0
    cp.Problem(cp.Minimize(divergence), [beyond]).solve(solver=cp.CLARABEL)
    factor, settled = itml(differences, signs, targets, slack)
    assert settled
    np.testing.assert_allclose(factor.T @ factor, matrix.value, rtol=0.01)


@pytest.mark.parametrize("rate", [0.01, 3.0])
def test_lego_s_steps_are_those_of_its_formula(rate):
    differences, signs, targets = pairs_problem()
    matrix = np.eye(3)
    for z, sign, target in zip(differences, signs, targets, strict=True):
        if sign * ((p := z @ matrix @ z) - target) > 0:
            pull = rate * (np.roots([rate * p, 1 - rate * target * p, -p]).max() - target)
            matrix = matrix - np.outer(matrix @ z, matrix @ z) * pull / (1 + pull * p)
    factor = lego(np.eye(3), differences, signs, targets, rate)
    np.testing.assert_allclose(factor.T @ factor, matrix, atol=1e-9)


@pytest.mark.parametrize("method", [ITML(), ITML(slack=20), LEGO(), LEGO(rate=100), LEGO(kernel_pca=True)], ids=repr)
def test_the_matrix_stays_positive_definite_on_conflicting_repeats(method):
    items, labels = blobs(100, apart=1)
    matrix = method.set_params(random_state=0).fit(np.vstack([items, items[:9]]), [*labels, *1 - labels[:9]]).matrix_
    assert np.linalg.eigvalsh(matrix).min() > 0
    assert not np.allclose(matrix, np.eye(len(matrix)), atol=0.05)


def test_drawn_pairs_alternate_and_never_pair_an_item_with_itself():
    classes = np.array([2, 0, 1, 0, 2, 2])
    left, right = drawn_pairs(classes, 400, np.random.default_rng(0)).T
    assert (left != right).all()
    assert (classes[left] != classes[right]).tolist() == [False, True] * 200
    assert set(right) == set(range(6))


def test_a_stream_gives_one_metric_however_it_is_cut_and_even_through_a_file():
    items, labels = blobs(150, classes=3, apart=2)
    items, labels = items[np.argsort(labels == 2, kind="stable")], np.array(["b", "c", "a"])[labels]
    labels = labels[np.argsort(labels == "a", kind="stable")]  # the third class comes late
    whole, cut = (LEGO(random_state=0).partial_fit(items[:20], labels[:20]) for _ in range(2))
    first = whole.matrix_
    whole.partial_fit(items[20:], labels[20:])
    for rows in np.split(np.arange(20, 150), [1, 2, 2, 50, 115]):
        cut = from_json(to_json(cut)).partial_fit(items[rows], labels[rows])
    np.testing.assert_allclose(cut.matrix_, whole.matrix_, atol=1e-12)
    assert not np.allclose(first, whole.matrix_, atol=0.05)
    with pytest.raises(InputError, match="2 items and 1 label"):
        cut.partial_fit(items[:2], ["a", None])


@pytest.mark.parametrize("method", [LMNN(), LocalLMNN(), ITML(), LEGO()], ids=name_of)
def test_learning_beats_the_euclidean_distance_where_features_share_their_noise(method):
    rng, labels = np.random.default_rng(0), np.arange(500) % 2
    items = rng.normal(size=(500, 8)) @ (np.eye(8) - 0.85 / 8) + 0.25 * labels[:, None]
    parts = (items[:250], labels[:250]), (items[250:], labels[250:])
    assert three_nn(method, *parts) > three_nn(Minkowski(), *parts) + 0.05


@pytest.mark.parametrize("depth", [1, 3, 6])
def test_a_full_tree_predicts_as_scikit_learn_s_does(depth):
    rng = np.random.default_rng(0)
    points = rng.normal(size=(60, 3))
    regressor = DecisionTreeRegressor(max_depth=depth, min_samples_leaf=4).fit(points, rng.normal(size=(60, 2)))
    new = np.vstack([rng.normal(size=(200, 3)), np.tile(regressor.tree_.threshold[:, None], 3)])
    assert np.array_equal(FullTree.of(regressor.tree_, depth).predict(new), regressor.predict(new))


def test_gb_lmnn_beats_lmnn_on_rings_with_noise_features():
    parts = demo_parts("rings", noise=8)
    assert three_nn(GBLMNN(), *parts) > max(0.9, three_nn(LMNN(), *parts) + 0.1)
