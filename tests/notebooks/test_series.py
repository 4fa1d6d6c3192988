"""A Series gives what its list gives, whatever its index and its dtype."""

import numpy as np
import pandas as pd
import pytest

import gesl
from gesl.methods import METHODS
from tests.models.examples import misreadings, three_clouds, token_lists, two_forests
from tests.reference import two_languages

WORDS, LABELS = two_languages(40)
SETS = {"strings": (WORDS, LABELS), "trees": two_forests(40), "vectors": three_clouds(42)}
INDEXES = {
    "reversed": lambda n: range(n - 1, -1, -1),
    "named": lambda n: pd.Index([f"row {at}" for at in range(n)], name="donor"),
    "repeated": lambda n: [0] * n,
}


@pytest.fixture(params=[*INDEXES, "category"])
def series(request):
    def made(values):
        values = list(values)
        if request.param == "category" and isinstance(values[0], str):
            return pd.Series(values, range(100, 100 + len(values)), "category")
        return pd.Series(values, INDEXES.get(request.param, INDEXES["reversed"])(len(values)))

    return made


def reversed_series(values):
    return pd.Series(list(values), INDEXES["reversed"](len(values)))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "kind"), [(one.name, kind) for one in METHODS for kind in SETS if one.is_offered and kind in one.kinds]
)
def test_every_method(name, kind):
    items, labels = SETS[kind]

    def outcome(wrap):
        weights, groups = [1.0 + at % 3 for at in range(len(items))], [at // 2 for at in range(len(items))]
        model = gesl.make_classifier(name, kind, random_state=0)
        model.fit(wrap(items), wrap(labels), sample_weight=wrap(weights), groups=wrap(groups))
        new = wrap(items[:9])
        return model.decision_function(new).tolist(), model.doubts(new), model.score(new, wrap(labels[:9]))

    assert outcome(reversed_series) == outcome(list)


def _explained(wrap):
    model = gesl.GESLClassifier(lam=1, random_state=0).fit(wrap(WORDS), wrap(LABELS))
    told = model.explain(WORDS[3], wrap(WORDS), wrap(LABELS))
    figures = (draw(model, wrap(WORDS), wrap(LABELS)).to_json() for draw in (gesl.plot.space, gesl.plot.confusion))
    return told.before, told.after, model.predict_proba(wrap(WORDS)).tolist(), *figures


def _similarities(wrap):
    fitted = (one.fit(wrap(WORDS), wrap(LABELS)) for one in (gesl.Levenshtein(), gesl.Transducer(random_state=0)))
    return [one.similarity(wrap(WORDS[:3]), wrap(WORDS[3:8])).tolist() for one in fitted]


def _pairs(wrap):
    left, right = misreadings(30)
    model = gesl.GESL(random_state=0).fit_pairs(wrap(left), wrap(right), wrap([at % 3 > 0 for at in range(30)]))
    return model.costs_.tolist(), model.judges_alike(wrap(left), np.array([[0, 1], [2, 2]])).tolist()


def _own_costs(wrap):
    costs, alphabet = np.arange(16.0).reshape(4, 4) * (1 - np.eye(4)), wrap("abc")
    distances = gesl.edit_distances(wrap(WORDS[:3]), wrap(["ab", "ca"]), costs=costs, alphabet=alphabet)
    return distances.tolist(), gesl.FixedCosts(costs=costs, alphabet=alphabet).fit(wrap(WORDS)).costs_.tolist()


def _data_sets(wrap):
    data = gesl.Dataset(wrap(WORDS), wrap(LABELS), "strings")
    parts = (*gesl.split(data, wrap([0.7, 0.3])), gesl.sample(data, 6), data.take(wrap([3, 1])))
    return [(part.items, part.labels) for part in parts]


def _tokens(wrap):
    items, labels = token_lists(30)
    return gesl.GESL(random_state=0).fit(wrap(items), wrap(labels)).costs_.tolist()


@pytest.mark.parametrize("use", [_explained, _similarities, _pairs, _own_costs, _data_sets, _tokens])
def test_the_rest_of_the_library(use, series):
    assert use(series) == use(list)


def test_tuning():
    tuned = [
        gesl.tune(wrap(WORDS), wrap(LABELS), random_state=0, method="levenshtein") for wrap in (reversed_series, list)
    ]
    assert np.array_equal(*(one.model.decision_function(WORDS) for one in tuned))


def test_columns_may_be_named_by_an_index():
    table = pd.DataFrame(three_clouds(30)[0], columns=list("abcd")).assign(label=list("xyz") * 10)
    assert gesl.read(table, features=table.columns[1:3]).features == ("b", "c")


@pytest.mark.parametrize("dtype", [object, "string", "category"])
def test_a_missing_item_is_named_by_its_position(dtype):
    with pytest.raises(gesl.InputError, match="Item 2"):
        gesl.GESLClassifier().fit(pd.Series(["ab", "b", None, "c"], [9, 8, 7, 6], dtype), list("xyxy"))


@pytest.mark.parametrize("value", [{"a": ["b"]}, ["a"], None, 3])
def test_a_tree_is_parsed_only_from_text(value):
    with pytest.raises(gesl.InputError, match=rf"not a value of type {type(value).__name__}.*Tree\.node"):
        gesl.Tree.parse(value)
    with pytest.raises(gesl.InputError, match="no tree"):
        gesl.Tree.node("root", [value])
