"""What holds for every similarity of vectors."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.sparse import csr_array
from sklearn.base import clone
from sklearn.model_selection import GridSearchCV
from threadpoolctl import threadpool_info, threadpool_limits

from gesl.errors import InputError
from gesl.model_file import from_json, load, to_json
from gesl.models.landmarks import LandmarkClassifier
from gesl.models.neighbours import NeighboursClassifier
from gesl.models.vectors.fixed import Bilinear, Minkowski
from gesl.models.vectors.itml import ITML, LEGO
from gesl.models.vectors.lmnn import GBLMNN, LMNN
from gesl.models.vectors.sllc import SLLC, SLLCClassifier
from gesl.work import Cancelled, watch
from tests.vectors.cases import SIMILARITIES, blobs, name_of

SAMPLES = Path(__file__).with_name("samples")

every_similarity = pytest.mark.parametrize("similarity", SIMILARITIES, ids=name_of)
every_sample = pytest.mark.parametrize("name", [*map(name_of, SIMILARITIES), "SLLCClassifier"])


def seeded(similarity, **settings):
    return clone(similarity).set_params(
        **settings, **{"random_state": 0} if hasattr(similarity, "random_state") else {}
    )


@every_similarity
@pytest.mark.parametrize("kernel_pca", [False, True])
@pytest.mark.parametrize("classifier", [LandmarkClassifier, NeighboursClassifier])
def test_it_classifies_with_missing_cells_and_survives_a_file(similarity, kernel_pca, classifier):
    (items, labels), (new, truth) = blobs(classes=3), blobs(classes=3, seed=1)
    items[::2, 3] = new[::3, 3] = np.nan
    model = classifier(seeded(similarity, kernel_pca=kernel_pca), random_state=0).fit(list(items), labels)
    loaded = from_json(to_json(model))
    assert loaded.score(new, truth) >= 0.9
    similarities = loaded.similarity_.similarity(new, items)
    np.testing.assert_allclose(similarities, model.similarity_.similarity(new, items), atol=1e-12)
    assert np.abs(similarities).max() <= 1 + 1e-12
    assert loaded.predict([]).shape == (0,)


@every_similarity
@pytest.mark.parametrize(
    ("n", "features", "classes"), [(4, 2, 2), (5, 3, 3), (30, 1, 2), (12, 40, 2)], ids=["few", "lone", "thin", "wide"]
)
def test_odd_shapes(similarity, n, features, classes):
    items, labels = blobs(n, features, classes, apart=8)
    model = from_json(to_json(LandmarkClassifier(similarity, lam=0.05, random_state=0).fit(items, labels)))
    assert model.score(items, labels) >= 0.8


@every_similarity
def test_a_feature_s_unit_changes_nothing(similarity):
    items, labels = blobs(apart=2)
    other = items * [2.0**-40, 1, 2.0**50, 1]
    first, second = (seeded(similarity).fit(table, labels).similarity(table) for table in (items, other))
    np.testing.assert_allclose(first, second, atol=1e-9)


@pytest.mark.parametrize("similarity", [SLLC(), LMNN(kernel_pca=True)], ids=name_of)
def test_blas_threads_change_no_bit_and_are_left_as_they_were(similarity):
    (items, labels), found = blobs(300, 12, apart=2), []
    for threads in (1, 2):
        with threadpool_limits(threads):
            before = threadpool_info()
            found.append(seeded(similarity).fit(items, labels).similarity(items))
            assert threadpool_info() == before
    assert np.array_equal(*found)


@pytest.mark.parametrize("similarity", SIMILARITIES[3:], ids=name_of)
def test_a_cancelled_fit_changes_nothing(similarity):
    model, stages = seeded(similarity).fit(*blobs()), []
    before = to_json(model)
    with watch(lambda stage, _: stages.append(stage), lambda: bool(stages)), pytest.raises(Cancelled):
        model.fit(*blobs(features=5, seed=1))
    assert to_json(model) == before


def test_tables_as_people_hold_them():
    items, labels = blobs()
    items = items.round()
    expected = SLLCClassifier(random_state=0).fit(items, labels).decision_function(items)
    for table in (items.tolist(), pd.DataFrame(items).astype("Int64"), csr_array(items), items.astype(int)):
        assert np.array_equal(SLLCClassifier(random_state=0).fit(table, labels).decision_function(table), expected)


def test_scikit_learn_can_search_it():
    search = GridSearchCV(NeighboursClassifier(Minkowski()), {"similarity__scale": [False, True]}, cv=3).fit(*blobs())
    assert search.best_params_ == {"similarity__scale": True}


@pytest.mark.parametrize(
    ("items", "message"),
    [
        (["ab", "cd"], "rows of numbers"),
        ([[1, 2], [3]], "equally long"),
        ([1.0, 2.0], "one row of numbers an item"),
        ([[1, 2], [3, np.inf]], "Item 1 has inf as feature 2"),
        ([[1, 2]], "two items or more"),
        ([[1, 2], [1, np.nan]], "are the same"),
    ],
)
def test_bad_items(items, message):
    with pytest.raises(InputError, match=message):
        Bilinear().fit(items)


@pytest.mark.parametrize(
    "model",
    [
        *(SLLC(beta=0), SLLC(gamma=2), SLLC(solver="fast"), SLLC(kernel_pca="yes"), Bilinear(scale="no")),
        *(Minkowski(p=0), LMNN(k=0), GBLMNN(depth=30), ITML(pairs=1), ITML(slack=0), LEGO(rate=-1)),
    ],
    ids=repr,
)
def test_bad_settings(model):
    with pytest.raises(InputError, match=f"^{repr(model).split('(')[1].split('=')[0]}"):
        model.fit(*blobs())


def test_new_items_need_the_same_features():
    with pytest.raises(InputError, match="3 features, but gesl is expecting 4"):
        SLLCClassifier().fit(*blobs()).predict([[1, 2, 3]])


@every_sample
def test_files_of_version_1_still_score_as_they_did(name):
    expected = json.loads((SAMPLES / "expected.json").read_text())
    scores = load(SAMPLES / f"{name}.json").decision_function(np.array(expected["items"], float))
    np.testing.assert_allclose(scores, expected[name], atol=1e-7)


def arrays_in(saved):
    for value in saved["fitted"].values():
        if isinstance(value, dict):
            yield from arrays_in(value) if "fitted" in value else [value] * ("shape" in value)


@every_sample
def test_an_array_of_another_shape_is_refused(name):
    document = json.loads((SAMPLES / f"{name}.json").read_text())
    arrays = list(arrays_in(document["model"]["fitted"]["similarity"]))
    assert len(arrays) >= 6
    for array in arrays:
        sound = array.copy()
        shape = [array["shape"][0] + 1, *array["shape"][1:]]
        array |= {"shape": shape, "values": [0] * int(np.prod(shape))}
        with pytest.raises(InputError, match="damaged"):
            from_json(json.dumps(document))
        array |= sound


@pytest.mark.parametrize("feature", [-1, 2])
def test_a_tree_that_asks_for_no_feature_is_refused(feature):
    document = json.loads((SAMPLES / "GBLMNN.json").read_text())
    document["model"]["fitted"]["similarity"]["fitted"]["splits"]["values"][0] = feature
    with pytest.raises(InputError, match="damaged"):
        from_json(json.dumps(document))
