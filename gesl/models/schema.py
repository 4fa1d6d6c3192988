"""How an estimator says what the model file holds of it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from gesl.edit.items import form_of


@dataclass(frozen=True)
class Schema:
    """`fields` maps each fitted attribute, without its underscore, to the way it is written."""

    estimator: type
    fields: dict[str, str]
    is_sound: Callable[[Any], bool]


def is_sound_classifier(model: Any) -> bool:
    size, classes, similarity = len(model.reasonable_items_), len(model.classes_), model.similarity_
    first = similarity.check_items(model.reasonable_items_)[:1]
    return (
        classes >= 2
        and model.coef_.shape == (1 if classes == 2 else classes, size)
        and model.reasonable_points_.shape == model.reasonable_labels_.shape == (size,)
        and {*model.reasonable_labels_.tolist()} <= {*model.classes_.tolist()}
        and (not hasattr(similarity, "form_") or all(form_of(i) == similarity.form_ for i in model.reasonable_items_))
        and (
            not size
            or hasattr(similarity, "form_")
            or similarity.similarity(first, first).shape[:-2] in ((), (len(model.coef_),))
        )
    )


def all_of(kind: str, *names: str) -> dict[str, str]:
    return dict.fromkeys(names, kind)


CLASSIFIER_FIELDS = {
    **all_of("labels", "classes", "reasonable_labels"),
    "reasonable_items": "items",
    "reasonable_points": "counts",
    "coef": "numbers",
    "lam": "number",
    "n_landmarks": "count",
    "notices": "texts",
    "similarity": "estimator",
}
