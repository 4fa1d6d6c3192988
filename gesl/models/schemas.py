"""What the model file holds for each estimator. These names are the format: changing one needs a new version."""

from typing import Any

from gesl.edit.matching import TREE_DISTANCES
from gesl.learn.programme import LOSSES
from gesl.models.classifier import GESLClassifier
from gesl.models.costs import GESL
from gesl.models.fixed import SCRIPTS, FixedCosts
from gesl.models.landmarks import LandmarkClassifier
from gesl.models.levenshtein import SHAPES, Levenshtein
from gesl.models.neighbours import NeighboursClassifier
from gesl.models.schema import CLASSIFIER_FIELDS, Schema, all_of, is_sound_classifier
from gesl.models.transducer import TRANSDUCER_SCHEMAS
from gesl.models.vectors.schemas import VECTOR_SCHEMAS


def _sound_edits(model: Any) -> bool:
    return model.form_ in ("text", "tokens", "trees") and model.tree_distance in TREE_DISTANCES


def _sound_matrix(model: Any) -> bool:
    side = len(model.alphabet_) + 1
    return (
        _sound_edits(model)
        and len(set(model.alphabet_)) == side - 1
        and model.costs_.shape == model.learned_.shape == (side, side)
        and min(model.costs_.min(), model.unseen_cost_) >= 0
    )


def _sound_costs(model: GESL) -> bool:
    return (
        _sound_matrix(model)
        and model.loss in LOSSES
        and model.programme_costs_.shape == model.seen_.shape == model.costs_.shape
        and min(model.programme_costs_.min(), model.eta_gamma_) >= 0
        and min(model.beta_, model.n_items_, model.n_pairs_, len(model.history_)) > 0
        and model.history_.shape[1:] == (3,)
    )


def _sound_neighbours(model: NeighboursClassifier) -> bool:
    classes = model.item_classes_
    return (
        classes.shape == (len(model.similarity_.check_items(model.items_)),)
        and 0 <= classes.min() <= classes.max() < len(model.classes_)
        and 1 <= model.k_ <= len(classes)
    )


_NEIGHBOURS = {"classes": "labels", "items": "items", "item_classes": "counts", "k": "count", "similarity": "estimator"}
_MATRIX = {
    "form": "text",
    **all_of("texts", "alphabet", "notices"),
    "costs": "numbers",
    "learned": "flags",
    "unseen_cost": "number",
}
_COSTS = {
    **_MATRIX,
    "pairing": "text",
    **all_of("number", "beta", "eta_gamma", "alpha", "b1", "b2", "empirical_loss", "objective", "duality_gap"),
    **all_of("count", "n_items", "n_pairs", "max_length"),
    **all_of("numbers", "programme_costs", "history"),
    "seen": "counts",
}

SCHEMAS = {
    schema.estimator.__name__: schema
    for schema in (
        Schema(GESL, _COSTS, _sound_costs),
        Schema(
            FixedCosts, _MATRIX | {"scale": "number"}, lambda model: _sound_matrix(model) and model.scripts in SCRIPTS
        ),
        Schema(
            Levenshtein,
            {"form": "text", "scale": "number"},
            lambda model: _sound_edits(model) and model.shape in SHAPES and model.scale_ > 0,
        ),
        Schema(LandmarkClassifier, CLASSIFIER_FIELDS, is_sound_classifier),
        Schema(
            GESLClassifier,
            CLASSIFIER_FIELDS,
            lambda model: type(model.similarity_) is GESL and is_sound_classifier(model),
        ),
        Schema(NeighboursClassifier, _NEIGHBOURS, _sound_neighbours),
        *TRANSDUCER_SCHEMAS,
        *VECTOR_SCHEMAS,
    )
}
