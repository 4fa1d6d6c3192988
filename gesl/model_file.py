"""Models as versioned JSON. Loading runs no code from the file, and checks everything that a kernel would trust."""

import json
import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, is_dataclass
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.frozen import FrozenEstimator

from gesl import limits
from gesl.cache import Cache, bytes_of, caching
from gesl.choices import MEASURES
from gesl.errors import InputError, check_choice, located, quoted
from gesl.kinds.reading import Reading
from gesl.method import resolved
from gesl.methods import METHODS
from gesl.models.base import Classifier
from gesl.models.codecs import CODECS, hashable_label
from gesl.models.confidence import Calibration
from gesl.models.estimator import Estimator
from gesl.models.experience import Experience
from gesl.models.familiarity import Familiarity
from gesl.models.similarity import Similarity
from gesl.paths import write_atomically

FORMAT = "gesl-model"
VERSION = 2

# Classes that are part of a method's estimator without being one.
_PARTS = ("vectors.space:VectorSpace", "confidence:Calibration", "familiarity:Familiarity")


def save(model: BaseEstimator, path: str | os.PathLike[str], reading: Reading | None = None) -> None:
    """Write a fitted estimator as JSON. `reading`, from its `Dataset`, comes back as the loaded model's `reading_`.

    Examples
    --------
    >>> gesl.save(gesl.Levenshtein().fit(words.items), "model.json", reading=words.reading)
    """
    write_atomically(Path(path), to_json(model, reading).encode())


def load(path: str | os.PathLike[str]) -> Classifier | Similarity:
    """The fitted estimator that `save` wrote. No code from the file is run.

    Examples
    --------
    >>> gesl.save(gesl.GESLClassifier(lam=3).fit(words.items, words.labels), "model.json")
    >>> gesl.load("model.json").lam_
    3.0
    """
    with located(os.fspath(path)):
        try:
            limits.check_file_size(Path(path).stat().st_size)
            return from_json(Path(path).read_bytes())
        except OSError as error:
            raise InputError(f"{error.strerror}. Check the path.") from None


def to_json(model: object, reading: Reading | None = None) -> str:
    reading = reading or getattr(model, "reading_", None)
    if isinstance(model, Classifier) and "classes_" in vars(model):
        model.experience_.complete(model)
    document = {"format": FORMAT, "version": VERSION, "reading": reading and asdict(reading), "model": _fitted(model)}
    return json.dumps(document, allow_nan=False, default=_plain) + "\n"


def from_json(content: bytes | str) -> Classifier | Similarity:
    try:
        document = json.loads(content)
    except (ValueError, RecursionError):
        raise InputError("This is no model file, or it is damaged or cut short. Save the model again.") from None
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise InputError("This is no GESL model file. Give one that was saved by gesl fit or by the explorer.")
    if isinstance(version := document.get("version"), int) and version > VERSION:
        raise InputError(f"The model has format version {version}, newer than {VERSION}. Upgrade GESL Explorer.")
    try:
        if version not in (1, VERSION):
            raise ValueError("its version is missing")
        model = _load_fitted(_from_version_1(document["model"]) if version == 1 else document["model"])
        model.reading_ = None if document["reading"] is None else Reading(**document["reading"])
    except (KeyError, TypeError, ValueError, IndexError, AttributeError, OverflowError, RecursionError) as error:
        cause = f"{error} is missing" if isinstance(error, KeyError) else quoted(error, 90)
        raise InputError(f"The model file is damaged: {cause}. Save the model again.") from None
    return model


def _plain(value: object) -> object:
    if isinstance(value, np.generic) and isinstance(value.item(), bool | int | float | str):
        return value.item()
    raise InputError(f"A {type(value).__name__} cannot be saved as JSON. Use text, numbers or tuples as labels.")


def _class_named(name: str) -> type[Estimator] | None:
    """Only the registry's classes are ever made from a file."""
    for part in chain(_PARTS, *((method.classifier, method.similarity) for method in METHODS)):
        if part and name == (part.partition(":")[2] if isinstance(part, str) else part.__name__):
            return resolved(part)
    return None


def _unfitted(model: BaseEstimator) -> dict[str, object]:
    model = model.estimator if isinstance(model, FrozenEstimator) else model
    if _class_named(type(model).__name__) is not type(model):
        raise InputError(f"A {type(model).__name__} cannot be saved as JSON. Save one of gesl's own estimators.")
    settings = {}
    for name, value in model.get_params(deep=False).items():
        # A function or a generator has done its work in the fit, and has no place in a file.
        spent = callable(value) or isinstance(value, np.random.RandomState | np.random.Generator)
        settings[name] = _unfitted(value) if name == "similarity" else None if spent else value
    if settings.get("p") == np.inf:  # JSON has no such number
        settings["p"] = "inf"
    if isinstance(settings.get("class_weight"), Mapping):  # JSON's keys can only be text
        settings["class_weight"] = list(model.class_weight.items())
    if "costs" in settings:
        settings |= {"costs": CODECS["numbers"][0](np.asarray(model.costs, float)), "alphabet": list(model.alphabet)}
    return {"type": type(model).__name__, "settings": settings}


def _load_unfitted(saved: dict[str, Any]) -> Estimator:
    settings = {name: _load_unfitted(v) if name == "similarity" else v for name, v in saved["settings"].items()}
    if settings.get("constraints"):
        settings["constraints"] = [tuple(rule) for rule in settings["constraints"]]
    if isinstance(settings.get("class_weight"), list):
        settings["class_weight"] = {hashable_label(label): weight for label, weight in settings["class_weight"]}
    if "costs" in settings:
        settings["costs"] = CODECS["numbers"][1](settings["costs"])
    if (estimator := _class_named(saved["type"])) is None:
        raise ValueError(f"no method has a {saved['type']}")
    return estimator(**settings)


def _fitted(model: BaseEstimator, write_part: Callable[[Any], object] | None = None) -> dict[str, object]:
    model = model.estimator if isinstance(model, FrozenEstimator) else model
    saved = _unfitted(model)
    if not {f"{name}_" for name in model.saved_fields} <= vars(model).keys():
        raise InputError("The model is not trained yet. Call fit first.")
    part = write_part or _fitted
    writers = {name: part if codec == "estimator" else CODECS[codec][0] for name, codec in model.saved_fields.items()}
    saved["fitted"] = {name: write(getattr(model, f"{name}_")) for name, write in writers.items()}
    return saved | ({"use": _use(model)} if isinstance(model, Classifier) else {})


def _use(model: Classifier) -> dict[str, object]:
    """What every classifier has beside its own fields."""
    parts = {"calibration": model.experience_.calibration, "familiarity": model.experience_.familiarity}
    known = {name: part and _fitted(part) for name, part in parts.items()}
    return {"measure": model.measure_, "threshold": model.threshold_, **known}


def _load_use(model: Classifier, saved: dict[str, Any]) -> None:
    calibration, familiarity = (saved[name] and _load_fitted(saved[name]) for name in ("calibration", "familiarity"))
    if not (isinstance(calibration, Calibration | None) and isinstance(familiarity, Familiarity | None)) or (
        calibration and calibration.offsets_.shape != model.classes_.shape
    ):
        raise ValueError("its probabilities do not fit its classes")
    model.measure_ = check_choice("measure", saved["measure"], MEASURES)
    model.experience_ = Experience(None, calibration, familiarity)
    model.threshold_ = None
    if saved["threshold"] is not None:
        label, probability = saved["threshold"]
        model.threshold_ = model.with_threshold(hashable_label(label), probability).threshold_


def _load_fitted(saved: dict[str, Any], load_part: Callable[[Any], object] | None = None) -> Estimator:
    model, part = _load_unfitted(saved), load_part or _load_fitted
    for name, codec in model.saved_fields.items():
        setattr(model, f"{name}_", (part if codec == "estimator" else CODECS[codec][1])(saved["fitted"][name]))
    if not model.is_sound():
        raise ValueError(f"the parts of its {saved['type']} do not fit together")
    if isinstance(model, Classifier) and "use" in saved:
        _load_use(model, saved["use"])
    return model


def models_as_rows(models: Sequence[object]) -> tuple[list[Any], list[object]]:
    """Every estimator within the models, and a row for each. A part that they share is there once, by its number."""
    estimators: list[Any] = []
    rows: list[object] = []

    def number_of(model: object) -> int:
        if model not in estimators:
            rows.append(_fitted(model, number_of))
            estimators.append(model)
        return estimators.index(model)

    for model in models:
        number_of(model)
    return estimators, rows


def models_from_rows(rows: Sequence[Any], most_bytes: int) -> list[Any]:
    """A short row can stand for a large array, so the estimators are weighed as they come."""
    estimators: list[Any] = []
    counted_already: set[int] = set()
    with caching(Cache()):  # the models of a path have most of their points in common
        for row in rows:
            estimators.append(_load_fitted(row, estimators.__getitem__))
            if (most_bytes := most_bytes - bytes_of(estimators[-1], counted_already)) < 0:
                raise InputError("Its models would take more memory than the budget allows.")
    return estimators


def json_text(document: object) -> str:
    return json.dumps(document, allow_nan=False, default=lambda one: vars(one) if is_dataclass(one) else _plain(one))


def _from_version_1(saved: dict[str, Any]) -> dict[str, Any]:
    """Notices had no codes, tables no names for their columns, and neighbours no weights."""
    fitted = {name: _from_version_1(v) if name in ("similarity", "space") else v for name, v in saved["fitted"].items()}
    if "notices" in fitted:
        fitted["notices"] = [{"code": "other", "text": text} for text in fitted["notices"]]
    if "item_classes" in fitted:
        fitted["item_weights"] = CODECS["numbers"][0](np.ones(len(fitted["item_classes"]["values"])))
    return saved | {"fitted": {"columns": []} | fitted}


def reading_of(model: Classifier) -> Reading:
    """How to read files for a model, even one that was saved without a reading."""
    return model.reading_ or model.usual_reading()


def classifier_from(model: object) -> Classifier:
    if not isinstance(model, Classifier):
        raise InputError("This file holds a similarity but no classifier. Give a model that was fitted to labels.")
    return model
