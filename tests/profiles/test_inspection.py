import numpy as np
import pytest

import gesl
from gesl.edit.items import symbols_of
from gesl.inspection.profiles import logo, strongest_motifs, vote_space
from gesl.learn.calibration import by_class
from tests.profiles.made import planted, random_strings


@pytest.mark.parametrize(("fragments", "places", "least"), [("auto", range(22), 8), (0, range(8, 15), 7)])
def test_a_motif_at_a_shifting_place_tops_the_logo_and_is_one_motif(fragments, places, least):
    items, labels = planted("GATTACAG", places, 600)
    model = gesl.ProfileClassifier(fragments=fragments, random_state=0).fit(items, labels)
    found = logo(model, label="planted")
    positions = found.item.index("GATTACAG") + np.arange(8)
    assert np.isin(np.argsort(found.importance)[-8:], positions).sum() >= least
    assert "".join(found.symbols[index] for index in found.weights[positions].argmax(axis=1)) == "GATTACAG"
    motifs = [one for one in strongest_motifs(model, items, labels) if one.label == "planted"]
    assert [one.pattern for one in motifs] == ["…GATTACAG…"]


def test_a_site_at_a_fixed_place_is_named_with_its_place():
    items, labels = planted("GT", [14])
    model = gesl.ProfileClassifier(random_state=0).fit(items, labels)
    motif = next(one for one in strongest_motifs(model, items, labels) if one.label == "planted")
    assert (motif.pattern, motif.place) == ("…GT… at 15", "aligned")
    assert motif.holders.tolist() == [index for index, item in enumerate(items) if item[14:16] == "GT"]
    assert logo(model, 0, "plain").weights == pytest.approx(-logo(model, 0, "planted").weights)


def test_logos_are_centred_and_as_long_as_their_points(fitted):
    model = fitted[0]
    for point, item in enumerate(model.reasonable_items_):
        found = logo(model, point)
        assert (found.item, found.label) == (item, model.reasonable_labels_.tolist()[point])
        assert found.weights.shape == found.inserted[1:].shape == (len(item), len(found.symbols))
        assert found.weights.sum(axis=1) + found.other + found.deleted == pytest.approx(0, abs=1e-9)
        assert found.importance.max() == 1


def test_the_votes_sum_to_the_score(fitted):
    model, items, _ = fitted
    label, scores = model.classes_.tolist()[0], model.decision_function(items).reshape(len(items), -1)
    space, shares = vote_space(model, items, label), model.explain(items[3]).shares_for(label)
    assert space.scores == pytest.approx(by_class(scores)[:, 0])
    assert space.votes[3] == pytest.approx([*shares.points, shares.fragments])


def test_each_motif_leads_to_the_distinct_items_that_hold_it(fitted):
    model, items, labels = fitted
    motifs = strongest_motifs(model, items * 3, labels * 3)
    assert motifs
    for motif in motifs:
        assert motif.holders.max() < len(items)
        assert motif.counts == {label: [labels[at] for at in motif.holders].count(label) for label in motif.counts}
        assert motif.counts[motif.label] / labels.count(motif.label) > len(motif.holders) / len(items)
        for holder, nodes in zip(motif.holders, motif.nodes, strict=True):
            assert [symbols_of(items[holder])[node] for node in nodes] == [*motif.symbols]


def test_a_path_planted_in_trees_is_found_whole():
    def tree(letters, inner):
        return gesl.Tree.parse("{{{}{{{}}}{{{}{}}}{{{}}}}}".format(*letters[:3], inner, letters[3]))

    letters = random_strings(200, 8, "pqrstwxyz")
    inner = [text[4:] if index % 2 else "wxyz" for index, text in enumerate(letters)]
    items = [
        tree(text, "".join(f"{{{one}" for one in path) + "}}}}") for text, path in zip(letters, inner, strict=True)
    ]
    model = gesl.ProfileClassifier(n_points=4, random_state=0).fit(items, [0, 1] * 100)
    assert [one.pattern for one in strongest_motifs(model, items, [0, 1] * 100) if one.label == 0] == [
        "… › w › x › y › z"
    ]


def test_noise_has_no_motifs():
    items, labels = random_strings(400, 30), [0, 1] * 200
    assert strongest_motifs(gesl.ProfileClassifier(fragments=1, random_state=0).fit(items, labels), items, labels) == []
