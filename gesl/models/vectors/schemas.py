"""What the model file holds for the similarities of vectors. These names are the format."""

from typing import Any

from gesl.models.schema import CLASSIFIER_FIELDS, Schema, all_of, is_sound_classifier
from gesl.models.vectors.fixed import Bilinear, Cosine, Minkowski, check_order
from gesl.models.vectors.itml import ITML, LEGO
from gesl.models.vectors.lmnn import GBLMNN, LMNN, LocalLMNN
from gesl.models.vectors.sllc import SLLC, SLLCClassifier
from gesl.models.vectors.space import VectorSpace


def _sound_space(space: VectorSpace) -> bool:
    (features,) = space.medians_.shape
    return (
        isinstance(space.kernel_pca, bool)
        and space.centre_.shape == space.factors_.shape == space.anchors_.shape[1:] == (features,)
        and space.axes_.shape == (len(space.anchors_), *space.offsets_.shape)
        and space.offsets_.ndim == 1
        and min(space.width, space.sigma_) > 0
    )


def _has_space(model: Any) -> bool:
    return type(model.space_) is VectorSpace


def _sound_bilinear(model: Bilinear) -> bool:
    return _has_space(model) and model.radius_ > 0


def _sound_sllc(model: SLLC) -> bool:
    matrices, width, _ = model.left_.shape
    return (
        _sound_bilinear(model)
        and model.right_.shape == model.left_.shape
        and model.means_.shape == (matrices, width)
        and model.empirical_loss_.shape == (matrices,)
        and width == model.space_.width + model.kernel_pca_
        and min(model.beta_, model.gamma_, model.n_items_, model.left_.size) > 0
    )


def _sound_sllc_classifier(model: SLLCClassifier) -> bool:
    similarity = model.similarity_
    return type(similarity) is SLLC and is_sound_classifier(model) and len(similarity.left_) == len(model.coef_)


def _sound_distance(model: Any) -> bool:
    return _has_space(model) and model.median_ > 0


def _sound_map(model: Any) -> bool:
    return _sound_distance(model) and model.map_.shape == (model.space_.width,) * 2


def _sound_items(model: Any, items: Any, classes: Any, class_count: int) -> bool:
    return classes.shape == (len(model.check_items(items)),) and 0 <= classes.min() <= classes.max() == class_count - 1


def _sound_local(model: LocalLMNN) -> bool:
    return (
        _sound_map(model)
        and model.maps_.shape[1:] == model.map_.shape
        and _sound_items(model, model.items_, model.item_classes_, len(model.maps_))
    )


def _sound_trees(model: GBLMNN) -> bool:
    trees, leaves, width = model.shifts_.shape
    return (
        _sound_map(model)
        and width == len(model.map_)
        and leaves.bit_count() == 1
        and model.splits_.shape == model.thresholds_.shape == (trees, leaves - 1)
        and bool(((model.splits_ >= 0) & (model.splits_ < width)).all())
    )


def _sound_stream(model: LEGO) -> bool:
    return (
        _sound_map(model)
        and _sound_items(model, model.recent_, model.recent_classes_, len(model.labels_))
        and model.limits_.shape == (2,)
        and model.limits_.min() > 0
        and min(model.seed_, model.n_items_) >= 0
    )


_SPACE = {**all_of("numbers", "medians", "centre", "factors", "anchors", "axes", "offsets"), "sigma": "number"}
_VECTORS = {"space": "estimator", "notices": "texts"}
_BILINEAR = {**_VECTORS, "radius": "number"}
_SLLC = {
    **_BILINEAR,
    **all_of("numbers", "left", "right", "means", "empirical_loss"),
    **all_of("number", "beta", "gamma"),
    "n_items": "count",
}
_DISTANCE = {**_VECTORS, "median": "number"}
_MAP = {**_DISTANCE, "map": "numbers"}
_STREAM = {
    **_MAP,
    **all_of("count", "seed", "n_items"),
    "limits": "numbers",
    "labels": "labels",
    "recent": "items",
    "recent_classes": "counts",
}

VECTOR_SCHEMAS = (
    Schema(VectorSpace, _SPACE, _sound_space),
    Schema(Bilinear, _BILINEAR, _sound_bilinear),
    Schema(Cosine, _VECTORS, _has_space),
    Schema(Minkowski, _DISTANCE, lambda model: _sound_distance(model) and check_order(model.p) > 0),
    Schema(SLLC, _SLLC, _sound_sllc),
    Schema(SLLCClassifier, CLASSIFIER_FIELDS, _sound_sllc_classifier),
    Schema(LMNN, _MAP, _sound_map),
    Schema(LocalLMNN, {**_MAP, "maps": "numbers", "items": "items", "item_classes": "counts"}, _sound_local),
    Schema(GBLMNN, {**_MAP, "splits": "counts", **all_of("numbers", "thresholds", "shifts")}, _sound_trees),
    Schema(ITML, _MAP, _sound_map),
    Schema(LEGO, _STREAM, _sound_stream),
)
