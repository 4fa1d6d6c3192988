"""The model file. The samples were saved by the format version in their names, and must never be made anew."""

import json
from pathlib import Path

import numpy as np
import pytest
from sklearn.frozen import FrozenEstimator

import gesl
from gesl import GESL, GESLClassifier, InputError, LandmarkClassifier, Levenshtein, NeighboursClassifier, Reading
from gesl.kinds import to_item
from gesl.method import resolved
from gesl.methods import METHODS
from gesl.model_file import VERSION, from_json, to_json
from gesl.models.fixed import FixedCosts, with_cost
from gesl.paths import write_atomically
from tests.models.examples import EDIT_SETS, classifier_for, misreadings, three_clouds
from tests.reference import two_languages

WORDS, LABELS = two_languages(30)
SAMPLES = Path(__file__).parents[1] / "samples"
EXPECTED = {
    name: expected
    for version in range(1, VERSION + 1)
    for name, expected in json.loads((SAMPLES / f"expected-v{version}.json").read_text(encoding="utf-8")).items()
}


def answers(model, items):
    if not hasattr(model, "predict"):
        return model.similarity(items).tolist()
    return [part.tolist() for part in model.predict_with_scores(items)]


def estimators(items):
    symbols = GESL().fit(items, [0, 1] * (len(items) // 2)).alphabet_[:3]
    return [
        GESLClassifier(symmetric=True, refit_share=0.3, constraints=[(symbols[0], None, "<=", 0.1)], lam=1),
        GESLClassifier(lam=1e6, tree_distance="selkow", random_state=np.random.RandomState(0)),
        LandmarkClassifier(Levenshtein("linear"), lam=np.float32(1)),
        LandmarkClassifier(FixedCosts(np.arange(16).reshape(4, 4), np.array(symbols), scripts="cheapest"), lam=1),
        NeighboursClassifier(GESL(loss="logistic"), k=3),
        GESL(blend=0.5),
    ]


@pytest.mark.parametrize("name", EDIT_SETS)
def test_models_load_back_to_the_same_answers_and_the_same_file(name, tmp_path):
    (items, labels), new = EDIT_SETS[name](30), EDIT_SETS[name](12, seed=1)[0]
    reading = Reading(kind="strings", fold_case=True, groups={"a": "b", "c": None})
    for model in estimators(items):
        gesl.save(model.fit(items, labels), path := tmp_path / "model.json", reading)
        loaded = gesl.load(path)
        assert type(loaded) is type(model) and loaded.reading_ == reading
        assert answers(loaded, new) == answers(model, new)
        assert to_json(loaded) == path.read_text()
        assert answers(loaded.fit(items, labels), new)


def test_frozen_edited_and_pair_trained_costs_are_saved():
    costs = GESL(constraints=lambda C, _: [C <= 0.5]).fit_pairs(*misreadings(30))
    model = with_cost(LandmarkClassifier(FrozenEstimator(costs), lam=1).fit(WORDS, LABELS), "a", "b", 9)
    assert answers(from_json(to_json(model)), WORDS) == answers(model, WORDS)


def test_vectors_with_missing_cells_are_saved():
    items, labels = three_clouds(30)
    items[np.arange(30), np.arange(30) % 4] = np.nan
    model = classifier_for(items, lam=0.1, random_state=0).fit(items, labels)
    loaded = from_json(to_json(model))
    assert np.isnan(loaded.reasonable_items_).any() and answers(loaded, items) == answers(model, items)


@pytest.mark.parametrize(
    "names", [(False, True), (-1, 7), (0.5, 2.0), ("", "é\ud800"), (1, "1"), ((0, "a"), (1, "b"))], ids=ascii
)
def test_labels_keep_their_kind(names):
    model = NeighboursClassifier(Levenshtein()).fit(WORDS, list(names) * 15)
    assert repr(from_json(to_json(model)).predict(WORDS[:2]).tolist()) == repr(list(names))


def test_an_infinite_order_is_saved():
    model = gesl.Minkowski(np.inf, scale=False).fit([[0, 0], [3, 4]])
    assert from_json(to_json(model)).dissimilarity([[0, 0]], [[3, 4]]).tolist() == [[4]]


@pytest.mark.parametrize("method", ["levenshtein", "neighbours", "svm"])
def test_a_model_that_is_trained_anew_forgets_how_its_old_data_was_read(method):
    saved = to_json(gesl.make_classifier(method).fit(WORDS, LABELS), Reading(fold_case=True))
    assert from_json(saved).reading_.fold_case and from_json(saved).fit(WORDS, LABELS).reading_ is None


def test_an_svm_that_could_not_be_loaded_is_not_trained():
    with pytest.raises(InputError, match="power"):
        gesl.make_classifier("svm", power=0).fit(WORDS, LABELS)


def test_a_large_alphabet_gives_a_small_file():
    model = GESL(random_state=0).fit([chr(0x4E00 + at) * 2 for at in range(300)], [0, 1] * 150)
    content = to_json(model)
    assert len(content) < 600_000 and np.array_equal(from_json(content).costs_, model.costs_)


def test_what_cannot_be_saved_is_named_and_the_old_file_stays(tmp_path):
    class Own(Levenshtein):
        pass

    (path := tmp_path / "model.json").write_text("old")
    for model, cause in [
        (GESLClassifier(), "not trained"),
        (LandmarkClassifier(Own(), lam=1).fit(WORDS, LABELS), "Own cannot be saved"),
        (NeighboursClassifier(Levenshtein()).fit(WORDS, [b"a", b"b"] * 15), "cannot be saved"),
    ]:
        with pytest.raises(InputError, match=cause):
            gesl.save(model, path)
    assert path.read_text() == "old"


def test_a_write_that_fails_halfway_leaves_the_old_file(tmp_path):
    def fill_the_disk():
        yield b"half"
        raise OSError(28, "No space left on device")

    (path := tmp_path / "model.json").write_text("old")
    with pytest.raises(InputError, match="No space"):
        write_atomically(path, fill_the_disk())
    assert path.read_text() == "old" and list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "no model file"),
        (b"\x80\x04\x95\xff", "no model file"),
        (b"[" * 100_000, "no model file"),
        (b'{"format": "gesl-model", "version": 1, "mod', "cut short"),
        (b'{"a": 1}', "no GESL model"),
        (b'{"format": "gesl-model", "version": 3}', "version 3.*Upgrade"),
        (b'{"format": "gesl-model"}', "version is missing"),
        (b'{"format": "gesl-model", "version": 1}', "'model' is missing"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_other_files_are_named(content, cause, tmp_path):
    (path := tmp_path / "model.json").write_bytes(content)
    with pytest.raises(InputError, match=f"model.json: .*{cause}"):
        gesl.load(path)


def places(value):
    """Every value in a document as (holder, key), with only the first of a list's."""
    for key in list(value) if isinstance(value, dict) else range(min(1, len(value))):
        yield value, key
        if isinstance(value[key], dict | list):
            yield from places(value[key])


@pytest.mark.parametrize("which", [0, 2, 3, 4])
def test_any_damaged_value_is_refused_or_harmless(which):
    model = estimators(WORDS)[which].fit(WORDS, LABELS)
    document, refused = json.loads(to_json(model, Reading(kind="strings"))), 0
    for holder, key in places(document):
        whole = holder[key]
        for holder[key] in (None, "x", -1, 10**30, float("nan"), [], {}):
            try:
                assert np.isfinite(from_json(json.dumps(document)).predict_with_scores(WORDS[:2])[1]).all()
            except InputError:
                refused += 1
        holder[key] = whole
    assert refused > 200


@pytest.mark.parametrize("name", EXPECTED)
def test_files_of_every_version_give_their_answers(name):
    model, expected = gesl.load(SAMPLES / name), EXPECTED[name]
    items = [to_item(item, model.reading_) for item in expected["items"]]
    if "similarities" in expected:
        assert model.similarity(items) == pytest.approx(np.array(expected["similarities"]), abs=1e-9)
    else:
        predictions, scores = answers(model, items)
        assert predictions == expected["predictions"] and scores == pytest.approx(expected["scores"], abs=1e-9)
    if "probabilities" in expected:
        assert model.predict_proba(items) == pytest.approx(np.array(expected["probabilities"]), abs=1e-9)


def test_every_estimator_of_the_registry_has_a_saved_sample():
    saved = "".join(path.read_text(encoding="utf-8") for path in SAMPLES.parent.rglob("samples/*.json"))
    parts = {resolved(part).__name__ for method in METHODS for part in (method.classifier, method.similarity) if part}
    assert [name for name in parts if f'"{name}"' not in saved] == []
