"""Every method goes everywhere through the registry alone, and is scored on the same items everywhere."""

import json
import sys
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

import gesl
from gesl.cli import run
from gesl.data.write import dataset_table, write_table
from gesl.method import Method
from gesl.methods import METHODS, methods_for
from gesl.model_file import from_json, to_json
from gesl.model_selection.splits import Parts
from gesl.models.base import Classifier, Size
from gesl.models.estimator import saved_as, with_parameters
from gesl.settings import Setting
from gesl.triaging.pool import pool_of
from tests.explorer.test_pages import RESULT_PAGES, Tab
from tests.triage.made import of_kind, strings


@with_parameters
class EndingClassifier(Classifier):
    """The commonest class among the items that end alike."""

    letters: int = 1

    main_settings = ("letters",)
    saved_fields = saved_as(labels="classes", texts="endings", counts="winners")

    def _fit(self, training):
        endings = np.array([item[-self.letters :] for item in training.items])
        known = sorted({*endings.tolist()})
        winners = [np.bincount(training.targets[endings == one]).argmax() for one in known]
        return {"endings_": known, "winners_": np.array(winners)}

    def _scores(self, items):
        winner_of = dict(zip(self.endings_, self.winners_, strict=True))
        return np.eye(len(self.classes_))[[winner_of.get(item[-self.letters :], 0) for item in items]]

    @property
    def size_(self):
        return Size(len(self.endings_), "ending")


@pytest.fixture
def endings(tmp_path):
    """A file whose classes only the last two letters together tell apart."""
    letters = Setting("letters", "letters", "How many count.", limits=(1, 9), steps=(1, 2, 3), grid=(1, 2, 3))
    METHODS.append(
        Method(
            "endings", "Endings", "Looks at the end.", ["strings"], EndingClassifier, settings=(letters,), role="ending"
        )
    )
    stems = strings(120, changes=10).items
    rows = [f"{stem}{('xx', 'xy', 'yy', 'yx')[at % 4]},{'ab'[at % 2]}" for at, stem in enumerate(stems)]
    (path := tmp_path / "endings.csv").write_text("\n".join(["text,label", *rows]))
    main = sys.modules["__main__"]
    yield path
    METHODS.pop()
    sys.modules["__main__"] = main


def printed(capsys, *arguments):
    assert run([*map(str, arguments), "--json"]) == 0
    return [json.loads(line) for line in capsys.readouterr().out.splitlines()]


def test_a_new_method_is_in_the_commands_and_survives_saving(endings, tmp_path, capsys):
    (summary,) = printed(capsys, "fit", endings, "--method", "endings", "-o", tmp_path / "model.json")
    assert (summary["method"], summary["settings"], summary["test_accuracy"]) == ("endings", {"letters": 2}, 1)
    assert printed(capsys, "fit", endings, "--method", "endings", "--letters", 1)[0]["test_accuracy"] < 0.7
    assert [row["prediction"] for row in printed(capsys, "predict", tmp_path / "model.json", endings)] == [
        "a",
        "b",
    ] * 60


def test_a_new_method_is_tuned_and_triaged(endings):
    data = gesl.read(endings)
    assert gesl.tune(data.items, data.labels, method="endings", random_state=0).settings == {"letters": 2}
    (score,) = [one for one in gesl.triage(data).comparison.scores if one.name == "Endings"]
    assert (score.cv.value, score.test.value, score.size_in_words) == (1, 1, "4 endings")


def test_a_new_method_is_in_the_explorer(endings):
    tab = Tab((endings.name, endings.read_bytes())).go("train").set("selectbox", "Method", "endings")
    assert "Endings accuracy 100.0%" in tab.text and tab.app.query_params["method"] in ("endings", ["endings"])
    assert "Endings accuracy 100.0%" not in tab.set("select_slider", "Letters", 1).text
    assert "trials reaches 100.0%" in tab.click("Tune").text
    assert all("Endings on endings.csv" in tab.go(page).text or "Rules are for" in tab.text for page in RESULT_PAGES)
    assert "Endings reaches" in tab.go("compare").click("Run the study").text


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["strings", "trees", "vectors"])
def test_every_method_trains_saves_and_predicts_from_the_command_line(kind, tmp_path, capsys):
    data = gesl.sample(gesl.demo("wine"), 60) if kind == "vectors" else of_kind(kind, 60, changes=3)
    write_table(table := tmp_path / "data.jsonl", *dataset_table(data))
    test = gesl.split(data)[1]
    write_table(tmp_path / "test.jsonl", *dataset_table(test))
    for method in methods_for(kind):
        (summary,) = printed(capsys, "fit", table, "--method", method.name, "-o", tmp_path / "model.json")
        rows = printed(capsys, "predict", tmp_path / "model.json", tmp_path / "test.jsonl")
        assert np.mean([row["prediction"] for row in rows] == np.array(test.labels)) == summary["test_accuracy"]
        assert (summary["test_accuracy"] > 0.7) == (method.role != "majority"), method.name


def test_fit_triage_and_the_explorer_share_their_test_items_and_scores(tmp_path, capsys):
    data = gesl.sample(gesl.demo("words"), 150)
    write_table(table := tmp_path / "data.csv", *dataset_table(data))
    result = gesl.triage(data, seed=4)
    assert Parts.of(data, 4).test.items == pool_of(data, None, 4).test.items == gesl.split(data, seed=4)[1].items
    for score in result.comparison.scores:
        (summary,) = printed(capsys, "fit", table, "--method", score.method.name, "--seed", 4)
        assert [summary["test_accuracy"], *summary["test_interval"]] == list(score.test), score.name
    (auto,) = printed(capsys, "fit", table, "--method", "auto", "--seed", 4, "-o", tmp_path / "auto.json")
    printed(capsys, "triage", table, "--seed", 4, "-o", tmp_path / "triage.json")
    assert auto["method"] == result.recommended.method.name
    saved = [gesl.load(tmp_path / name).predict_with_scores(data.items)[1] for name in ("auto.json", "triage.json")]
    assert saved[0] == pytest.approx(saved[1])


@pytest.mark.parametrize("classes", [2, 4])
def test_the_rivals_agree_with_scikit_learn(classes):
    train, test = strings(80, classes=classes, changes=7), strings(40, seed=1, classes=classes, changes=7)
    svm = gesl.make_classifier("svm", sharpness=2, C=10).fit(train.items, train.labels)
    known, new = (np.exp(-2 * gesl.edit_distances(part.items, train.items) / svm.median_) for part in (train, test))
    expected = SVC(kernel="precomputed", C=10).fit(known, train.labels).decision_function(new)
    assert svm.decision_function(test.items) == pytest.approx(expected)

    grams = TfidfVectorizer(analyzer="char", ngram_range=(1, 4), sublinear_tf=True, preprocessor="^{}^".format)
    # A weight of 10 on each item is C = 10, in every version of scikit-learn.
    regression = LogisticRegression(class_weight=dict.fromkeys(train.labels, 10), tol=1e-8, max_iter=1_000)
    pipeline = make_pipeline(grams, regression).fit(train.items, train.labels)
    linear = gesl.make_classifier("ngrams", C=10).fit(train.items, train.labels)
    assert linear.decision_function(test.items) == pytest.approx(pipeline.decision_function(test.items), abs=0.03)


def test_the_rbf_svm_agrees_with_scikit_learn():
    data = gesl.demo("wine")
    ours = gesl.make_classifier("svm", "vectors", sharpness=2, C=1).fit(data.items, data.labels)
    theirs = make_pipeline(StandardScaler(), SVC(gamma=2 / ours.median_**2)).fit(data.items, data.labels)
    assert ours.decision_function(data.items) == pytest.approx(theirs.decision_function(data.items), abs=1e-3)


@pytest.mark.parametrize("method", methods_for("vectors")[:-1], ids=lambda method: method.name)
def test_a_tables_columns_are_matched_by_name(method):
    data = gesl.sample(gesl.demo("wine"), 60)
    table = pd.DataFrame(data.items, columns=data.features)
    model = method.build(random_state=0).fit(table, data.labels)
    expected = model.predict(table.to_numpy()).tolist()
    assert model.predict(table.to_numpy()[:, ::-1]).tolist() != expected
    from_file = from_json(to_json(method.build(random_state=0).fit(data.items, data.labels), data.reading))
    for one in (model, from_json(to_json(model)), from_file):
        assert one.predict(table[table.columns[::-1]]).tolist() == expected
    with pytest.raises(gesl.InputError, match="lacks “alcohol”"):
        model.predict(table.rename(columns={"alcohol": "ethanol"}))


def test_labels_that_are_kept_apart_are_scored_apart(tmp_path, capsys):
    data = strings(60, changes=2)
    write_table(train := tmp_path / "train.csv", *dataset_table(data))
    write_table(test := tmp_path / "test.csv", *dataset_table(replace(data, labels=[y.upper() for y in data.labels])))
    scores = [
        printed(capsys, "fit", train, "--test", test, flag)[0]["test_accuracy"]
        for flag in ("--merge-labels", "--keep-labels")
    ]
    assert scores == [1, 0]
