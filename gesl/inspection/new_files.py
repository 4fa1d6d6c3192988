"""A new file for a trained model: all its rows labelled, and the model scored if the file has labels."""

from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from gesl.data.dataset import Dataset
from gesl.data.read import read
from gesl.errors import InputError, located
from gesl.inspection.evaluation import Evaluation, evaluate
from gesl.inspection.predictions import Predictions
from gesl.model_file import reading_of
from gesl.model_selection.measures import labels_for
from gesl.models.base import Classifier


@dataclass(frozen=True, eq=False)
class Labelled:
    data: Dataset
    predictions: Predictions
    evaluation: Evaluation | None


def _with_known_labels(model: Classifier, files: object, options: dict[str, Any]) -> Dataset | None:
    """Unless the user names the column, it must hold the model's classes: a column of donors is no labels."""
    if options.get("label_column"):
        return read(files, **options)
    with suppress(InputError):
        data, known = read(files, **options), {*model.classes_.tolist()}
        return data if 2 * sum(label in known for label in labels_for(model.classes_, data)) > len(data) else None
    return None


def label_files(model: Classifier, files: object, train: Dataset | None, coverage: float, **columns: Any) -> Labelled:
    options: dict[str, Any] = {"reading": reading_of(model), "strict": False, **columns}
    data = read(files, labels=False, **options)
    with located(data.name):
        predictions = Predictions.of(model, data, coverage if model.calibration_.is_fitted else None)
    scored = _with_known_labels(model, files, options)
    return Labelled(data, predictions, evaluate(model, scored, train) if scored else None)
