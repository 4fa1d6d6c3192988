"""The measures, each as a credit for every item.

An item's credit is the measure plus that item's influence on it. So the mean of the credits is the measure, and their
spread gives its error: any measure can be pooled over folds, compared item by item, or summed over groups, just as
right and wrong answers can. `targets` index the columns of `scores`, and are -1 for a class that the model lacks.
"""

from collections.abc import Callable

import numpy as np

from gesl.choices import MEASURES
from gesl.errors import check_choice, is_auto

# From this share of the commonest class on, always naming it would look like success.
LOPSIDED = 0.8


def measure_for(asked: object, class_sizes: np.ndarray) -> str:
    if is_auto(asked):
        return "balanced_accuracy" if class_sizes.max() >= LOPSIDED * class_sizes.sum() else "accuracy"
    return check_choice("measure", asked, ("auto", *MEASURES))


def _recall(own: np.ndarray, chosen: np.ndarray, margins: np.ndarray) -> np.ndarray:
    value = chosen[own].mean()
    return value + own * (chosen - value) / own.mean()


def _f1(own: np.ndarray, chosen: np.ndarray, margins: np.ndarray) -> np.ndarray:
    hits, claims = 2.0 * (own & chosen), 1.0 * own + chosen
    value = hits.sum() / claims.sum()
    return value + (hits - value * claims) / claims.mean()


def _share_below(values: np.ndarray, others: np.ndarray) -> np.ndarray:
    ordered = np.sort(others)
    return (ordered.searchsorted(values, "left") + ordered.searchsorted(values, "right")) / (2 * len(others))


def _auc(own: np.ndarray, chosen: np.ndarray, margins: np.ndarray) -> np.ndarray:
    """The influences are DeLong's placements."""
    if own.all():
        return np.full(len(own), 0.5)
    placements = np.where(own, _share_below(margins, margins[~own]), 1 - _share_below(margins, margins[own]))
    value = placements[own].mean()
    return value + (placements - value) / np.where(own, own.mean(), 1 - own.mean())


_OF_ONE_CLASS: dict[str, Callable[..., np.ndarray]] = {"balanced_accuracy": _recall, "macro_f1": _f1, "auc": _auc}


def leads_of(scores: np.ndarray) -> np.ndarray:
    """Each class's score less that of the best other class."""
    second, best = np.sort(scores, axis=1)[:, -2:].T
    return scores - np.where(scores == best[:, None], second[:, None], best[:, None])


def credits_by(measure: str, scores: np.ndarray, winners: np.ndarray, targets: np.ndarray) -> np.ndarray:
    """All but accuracy are means over the classes that the items have."""
    if measure == "accuracy":
        return (winners == targets).astype(float)
    leads, present = np.column_stack([leads_of(scores), np.zeros(len(scores))]), np.unique(targets)
    each = (_OF_ONE_CLASS[measure](targets == c, winners == c, leads[:, c]) for c in present)
    return sum(each, np.zeros(len(targets))) / len(present)
