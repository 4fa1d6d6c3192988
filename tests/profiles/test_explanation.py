import numpy as np
import pytest

import gesl
from gesl.edit.items import symbols_of
from gesl.learn.calibration import by_class
from tests.profiles.made import planted


def test_the_shares_sum_to_the_score_in_both_ways(fitted):
    model, items, _ = fitted
    first = items[0]
    stranger = gesl.Tree.node("?", items[:2]) if isinstance(first, gesl.Tree) else first + type(first)("???")
    for item in [*items[::70], stranger]:
        explanation, score = model.explain(item), model.decision_function([item])
        assert explanation.prediction == model.predict([item]).tolist()[0]
        assert explanation.shares.score == pytest.approx(score.max(), abs=1e-9)
        assert [*explanation.probabilities.values()] == pytest.approx(model.predict_proba([item])[0])
        for label, own in zip(model.classes_.tolist(), by_class(score.reshape(1, -1))[0], strict=True):
            shares = explanation.shares_for(label)
            assert len(shares.symbols) == len(item)
            assert shares.intercept + shares.symbols.sum() + shares.gap == pytest.approx(own, abs=1e-9)
            assert shares.intercept + shares.points.sum() + shares.fragments == pytest.approx(own, abs=1e-9)


def test_a_script_leads_from_its_point_to_the_item_and_sums_to_its_vote(fitted):
    model, items, labels = fitted
    explanation = model.explain(items[7])
    for index, point in enumerate(model.reasonable_items_):
        steps, weights = zip(*explanation.script(index, labels[0]), strict=True)
        assert [step.source for step in steps if step.source is not None] == [*symbols_of(point)]
        assert [step.target for step in steps if step.target is not None] == [*symbols_of(items[7])]
        assert sum(weights) == pytest.approx(explanation.shares_for(labels[0]).points[index])


def test_the_deciding_symbols_get_the_largest_shares():
    items, labels = planted("WXYZ", range(20), length=24, alphabet="ABCDEFGHWXYZ")
    model = gesl.ProfileClassifier(n_points=4, random_state=0).fit(items, labels)
    shares = model.explain("ABCDEFGHAWXYZBCDEFGHABCD").shares_for("planted").symbols
    assert sorted(np.argsort(shares)[-4:]) == [9, 10, 11, 12]


def test_unknown_classes_and_points_are_named(fitted):
    model, items, labels = fitted
    with pytest.raises(gesl.InputError, match="no class “none”"):
        model.explain(items[0]).shares_for("none")
    with pytest.raises(gesl.InputError, match="from 0 to 5"):
        model.explain(items[0]).script(6, labels[0])
