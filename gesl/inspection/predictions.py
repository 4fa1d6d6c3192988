"""New items through a trained model, for the command and the page alike."""

from typing import Any

from gesl.data.dataset import Dataset
from gesl.models.base import Classifier

PREDICTION_COLUMNS = ("item", "prediction", "score")


def prediction_rows(model: Classifier, data: Dataset) -> list[tuple[Any, Any, float]]:
    predictions, scores = model.predict_with_scores(data.items)
    return list(zip(data.items, predictions.tolist(), scores.tolist(), strict=True))
