"""New items through a trained model, for the command and the page alike."""

from typing import Any

from gesl.data.dataset import Dataset, Reading

PREDICTION_COLUMNS = ("item", "prediction", "score")


def reading_of(model: Any) -> Reading:
    """How to read files for a model, even one that was saved without a reading."""
    form = getattr(model.similarity_, "form_", None)
    kind = {"trees": "trees", None: "vectors"}.get(form, "strings")
    return model.reading_ or Reading(kind=kind, tokens=form == "tokens")


def prediction_rows(model: Any, data: Dataset) -> list[tuple[Any, Any, float]]:
    predictions, scores = model.predict_with_scores(data.items)
    return list(zip(data.items, predictions.tolist(), scores.tolist(), strict=True))
