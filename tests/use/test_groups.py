"""Groups stay on one side, and one accuracy is broken into its parts."""

import numpy as np
import pytest
from rapidfuzz.distance import Levenshtein
from sklearn import metrics

import gesl
from gesl.model_selection.measures import Accuracy
from gesl.model_selection.splits import Parts
from gesl.tuning.folds import Folds
from tests.use.made import COLUMNS, families, receptors


def read(table, **options):
    return gesl.read(table, item_column="cdr3", label_column="epitope", **options)


def test_families_flatter_a_plain_split_and_not_a_grouped_one(command):
    families(150, 8).to_csv("families.csv", index=False)
    line = "fit families.csv --label-column label --method ngrams --json"
    plain, by_column, by_distance = (command(f"{line} {more}") for more in ("", "--group family", "--group similar"))
    assert plain[0][0]["test_accuracy"] > 0.9
    for (summary,), _ in (by_column, by_distance):
        low, high = summary["test_interval"]
        assert low < 0.5 < high and high - low > 0.25
    assert "edits of one another form 150 groups" in by_distance[1]


def test_triage_warns_of_families_unasked():
    def level(**options):
        result = gesl.triage(gesl.read(families(30, 6), label_column="label", **options))
        return [one.level for one in result.soundness.findings if one.check == "Families"]

    assert level() == ["warning"] and "warning" not in level(group_by="family")


def test_near_copies_are_linked_at_the_stated_distance():
    data = gesl.read(families(12, 5), label_column="label", group_by="similar:3")
    linked = np.array([[Levenshtein.distance(a, b) <= 3 for a in data.items] for b in data.items])
    groups = np.array(data.groups)
    assert np.array_equal(np.linalg.matrix_power(linked, len(data)), groups[:, None] == groups)


def test_no_part_or_fold_shares_a_group():
    parts = Parts.of(read(receptors(300), group_by="donor"), 0)
    groups = [{*part.groups} for part in (parts.train, parts.validation, parts.test)]
    assert all(groups) and sum(map(len, groups)) == 10
    assert len({*zip(parts.train.groups, Folds.of(parts.train, 0).of_item, strict=True)}) == len(groups[0])


def test_intervals_cover_when_whole_groups_are_right_or_wrong():
    data, rng = gesl.read(families(20, 10), label_column="label", group_by="family"), np.random.default_rng(0)
    of_item = np.unique(data.groups, return_inverse=True)[1]
    found = [Accuracy.of((rng.random(20) < 0.7)[of_item], data) for _ in range(200)]
    assert np.mean([one.low <= 0.7 <= one.high for one in found]) > 0.92


def test_the_parts_of_a_score_are_what_counting_gives():
    table = receptors(120, seed=1)
    table.loc[:19, "cdr3"] = receptors(300)["cdr3"][:20]
    train, test = read(receptors(300)), read(table, group_by="donor")
    found = gesl.evaluate(model := gesl.make_classifier("ngrams").fit(train), test, train)
    predicted = model.predict(test)
    table["right"] = predicted == table["epitope"]
    for strata, column in ((found.by_class, "epitope"), (found.by_group, "donor")):
        expected = table.groupby(column)["right"].mean().to_dict()
        assert {one.name: one.accuracy.value for one in strata} == pytest.approx(expected)
    nearest = np.array([min(Levenshtein.distance(item, one) for one in train.items) for item in test.items])
    edges = np.cumsum([one.items for one in found.by_distance])
    in_order = np.split(table["right"].to_numpy()[np.argsort(nearest)], edges[:-1])
    assert edges[0] == 20 and [one.accuracy.value for one in found.by_distance] == pytest.approx(
        [*map(np.mean, in_order)]
    )
    assert found.scores["balanced_accuracy"].value == pytest.approx(
        metrics.balanced_accuracy_score(test.labels, predicted)
    )
    assert found.scores["macro_f1"].value == pytest.approx(metrics.f1_score(test.labels, predicted, average="macro"))


def test_fit_and_evaluate_agree_and_report_an_overlap(command):
    table = receptors(90, seed=1)
    table[:10] = receptors(300)[:10]
    table.to_csv("new.csv", index=False)
    (fitted,), notices = command(f"fit train.csv {COLUMNS} --test new.csv --method ngrams -o model.json --json")
    (again,), _ = command("evaluate model.json new.csv --train train.csv --json")
    assert "Training also had 10 of the 90" in notices
    assert all(again[name] == fitted[name] for name in ("test_accuracy", "by_class", "by_distance", "commonest_share"))
    printed = command("evaluate model.json new.csv --group donor")[0]
    assert all(text in printed for text in ("Commonest class", "donor 3", "seen in training", "90% sets"))


def test_labels_cannot_be_the_groups():
    with pytest.raises(gesl.InputError, match="holds the labels"):
        read(receptors(30), group_by="epitope")
