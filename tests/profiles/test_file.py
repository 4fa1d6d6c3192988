import json
from pathlib import Path

import pytest

import gesl
from gesl.model_file import from_json

SAMPLES = Path(__file__).parent / "samples"


@pytest.mark.parametrize("name", ["words", "trees", "chains"])
def test_a_saved_model_scores_as_it_did_when_it_was_saved(name):
    model, expected = gesl.load(SAMPLES / f"{name}.json"), json.loads((SAMPLES / "expected.json").read_text())[name]
    items = [*map(gesl.Tree.parse if name == "trees" else str, expected)]
    assert model.predict_proba(items).tolist() == [pytest.approx(row) for row in expected.values()]


def array(*values):
    return {"shape": [len(values)], "values": values}


@pytest.mark.parametrize(
    ("field", "value"),
    [
        ("stride", 0), ("stride", 4), ("decay", -1), ("longest_fragment", 1), ("longest_fragment", 99),
        ("form", "trees"), ("alphabet", []), ("alphabet", ["a"] * 30), ("reasonable_items", []),
        ("reasonable_items", ["a" * 500, "b"]), ("alignments", array(0)), ("alignments", array(0, 7)),
        ("fragment_keys", array(1)), ("intercept", array(1, 2)), ("step_weights", array(1)), ("validation", array(1)),
    ],
)  # fmt: skip
def test_parts_that_do_not_fit_are_refused(field, value):
    document = json.loads((SAMPLES / "words.json").read_text())
    document["model"]["fitted"][field] = value
    with pytest.raises(gesl.InputError, match="damaged"):
        from_json(json.dumps(document))
