"""New items through a trained model, for the command and the page alike."""

from collections.abc import Hashable

import numpy as np

from gesl.data.dataset import Dataset
from gesl.edit.items import Item
from gesl.models.base import Classifier

PREDICTION_COLUMNS = ("item", "prediction", "score")


def prediction_rows(model: Classifier, data: Dataset) -> list[tuple[Item | np.ndarray, Hashable, float]]:
    predictions, scores = model.predict_with_scores(data.items)
    return list(zip(data.items, predictions.tolist(), scores.tolist(), strict=True))
