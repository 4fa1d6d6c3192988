"""What the model file holds for each estimator. These names are the format: changing one needs a new version."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from gesl.edit.items import form_of
from gesl.edit.matching import TREE_DISTANCES
from gesl.learn.programme import LOSSES
from gesl.models.classifier import GESLClassifier
from gesl.models.costs import GESL
from gesl.models.landmarks import LandmarkClassifier
from gesl.models.levenshtein import SHAPES, Levenshtein


@dataclass(frozen=True)
class Schema:
    """`fields` maps each fitted attribute, without its underscore, to the way it is written."""

    estimator: type
    fields: dict[str, str]
    is_sound: Callable[[Any], bool]


def _sound_edits(model: Any) -> bool:
    return model.form_ in ("text", "tokens", "trees") and model.tree_distance in TREE_DISTANCES


def _sound_costs(model: GESL) -> bool:
    side = len(model.alphabet_) + 1
    return (
        _sound_edits(model)
        and model.loss in LOSSES
        and len(set(model.alphabet_)) == side - 1
        and all(m.shape == (side, side) for m in (model.costs_, model.programme_costs_, model.learned_, model.seen_))
        and min(model.costs_.min(), model.programme_costs_.min(), model.unseen_cost_, model.eta_gamma_) >= 0
        and min(model.beta_, model.n_items_, model.n_pairs_, len(model.history_)) > 0
        and model.history_.shape[1:] == (3,)
    )


def _sound_classifier(model: Any) -> bool:
    size, classes, similarity = len(model.reasonable_items_), len(model.classes_), model.similarity_
    similarity.check_items(model.reasonable_items_)
    return (
        classes >= 2
        and model.coef_.shape == (1 if classes == 2 else classes, size)
        and model.reasonable_points_.shape == model.reasonable_labels_.shape == (size,)
        and {*model.reasonable_labels_.tolist()} <= {*model.classes_.tolist()}
        and (not hasattr(similarity, "form_") or all(form_of(i) == similarity.form_ for i in model.reasonable_items_))
    )


def _all(kind: str, *names: str) -> dict[str, str]:
    return dict.fromkeys(names, kind)


_COSTS = {
    **_all("text", "form", "pairing"),
    **_all("texts", "alphabet", "notices"),
    **_all("number", "beta", "eta_gamma", "alpha", "b1", "b2", "unseen_cost"),
    **_all("number", "empirical_loss", "objective", "duality_gap"),
    **_all("count", "n_items", "n_pairs", "max_length"),
    **_all("numbers", "costs", "programme_costs", "history"),
    "learned": "flags",
    "seen": "counts",
}
_CLASSIFIER = {
    **_all("labels", "classes", "reasonable_labels"),
    "reasonable_items": "items",
    "reasonable_points": "counts",
    "coef": "numbers",
    "lam": "number",
    "n_landmarks": "count",
    "notices": "texts",
    "similarity": "estimator",
}

SCHEMAS = {
    schema.estimator.__name__: schema
    for schema in (
        Schema(GESL, _COSTS, _sound_costs),
        Schema(
            Levenshtein,
            {"form": "text", "scale": "number"},
            lambda model: _sound_edits(model) and model.shape in SHAPES and model.scale_ > 0,
        ),
        Schema(LandmarkClassifier, _CLASSIFIER, _sound_classifier),
        Schema(GESLClassifier, _CLASSIFIER, lambda model: type(model.similarity_) is GESL and _sound_classifier(model)),
    )
}
