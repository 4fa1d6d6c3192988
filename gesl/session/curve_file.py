"""A curve as JSON: its models as the model file has them, their scores, and the pairs that they learned from."""

import base64
import json
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np

from gesl.choices import MEASURES
from gesl.config import current_budget
from gesl.errors import InputError, check_choice, quoted
from gesl.inspection.runs import ModelCurve
from gesl.kinds.reading import Reading
from gesl.model_file import classifier_from, json_text, models_as_rows, models_from_rows
from gesl.models.codecs import CODECS

_MOST_ESTIMATORS = 300
_INDEX_TYPES = ("|u1", "<u2", "<u4")


@contextmanager
def distrusting() -> Iterator[None]:
    """Whatever a file's content makes go wrong in this block is the file's fault."""
    try:
        yield
    except InputError:
        raise
    except (LookupError, TypeError, ValueError, AttributeError, ArithmeticError, RecursionError) as error:
        raise InputError(f"A part of it is missing or makes no sense: {quoted(error, 90)}.") from None


def _packed(indices: np.ndarray) -> list[object]:
    """As a list, 200,000 pairs would take longer to write than to learn from."""
    narrow = indices.astype(np.min_scalar_type(int(indices.max(initial=0))).newbyteorder("<"))
    return [narrow.dtype.str, narrow.shape[1], base64.b64encode(narrow.tobytes()).decode()]


def _unpacked(dtype: str, width: int, text: str) -> np.ndarray:
    if dtype not in _INDEX_TYPES:
        raise ValueError(f"no array is of type {dtype}")
    return np.frombuffer(base64.b64decode(text, validate=True), dtype).reshape(-1, width).astype(np.int64)


def curve_bytes(curve: ModelCurve) -> bytes:
    estimators, rows = models_as_rows(curve.models)
    document = {
        "name": curve.name,
        "values": curve.values,
        "eligible": curve.eligible.tolist(),
        "correct": _packed(curve.correct),
        "measure": curve.measure,
        "credits": None if curve.measure == "accuracy" else CODECS["numbers"][0](curve.credits),
        "estimators": rows,
        "models": [estimators.index(model) for model in curve.models],
        "pairs": [[at, _packed(one.pairs_)] for at, one in enumerate(estimators) if "pairs_" in vars(one)],
        "reading": curve.models[0].reading_,
    }
    return json_text(document).encode()


def curve_from(content: bytes) -> ModelCurve:
    """Sound in itself. Whether it suits some data is another question."""
    with distrusting():
        document = json.loads(content)
        if max(len(document["estimators"]), len(document["models"])) > _MOST_ESTIMATORS:
            raise ValueError("a run has too many models")
        estimators = models_from_rows(document["estimators"], current_budget().bytes(0.25))
        for at, pairs in document["pairs"]:
            vars(estimators[at])["pairs_"] = _unpacked(*pairs)
        models = [classifier_from(estimators[at]) for at in document["models"]]
        reading = Reading(**document["reading"])
        values, eligible = list(document["values"]), np.array(document["eligible"], bool)
        correct = _unpacked(*document["correct"]) > 0
        measure = check_choice("measure", document["measure"], MEASURES)
        credits = correct.astype(float) if measure == "accuracy" else CODECS["numbers"][1](document["credits"])
        if (
            not models
            or credits.shape != correct.shape
            or {(len(values),), (len(correct),), eligible.shape} != {(len(models),)}
        ):
            raise ValueError("a run's models and scores do not match")
        for model in models:
            model.reading_ = reading
        sizes = np.array([model.size_.number for model in models])
        return ModelCurve(values, sizes, correct, eligible, credits, measure, str(document["name"]), models)
