"""Short cuts: one crude property that gives the class away."""

import numpy as np

from gesl.data.dataset import Dataset
from gesl.model_selection.measures import differ
from gesl.model_selection.splits import parts_of, sample
from gesl.triaging.results import Finding, Level
from gesl.triaging.soundness import evidence
from gesl.work import report

_MAX_ITEMS = 3_000
_FOLDS = 3
_ITEMS_A_RANGE, _MAX_RANGES = 10, 60
_SHOWN = 5
# The share of the majority class's errors that the property removes.
_GIVES_AWAY, _HINTS = 0.85, 0.65


def _correct_by(values: np.ndarray, classes: np.ndarray, folds: np.ndarray) -> np.ndarray:
    """Out of fold, by the commonest class of each category, or of each of some equally full ranges of a number."""
    _, bins, counts = np.unique(values, return_inverse=True, return_counts=True)
    if values.dtype != object:
        ranges = min(_MAX_RANGES, max(2, len(values) // _ITEMS_A_RANGE))
        bins = (np.cumsum(counts) - counts // 2 - 1)[bins] * ranges // len(values)
    votes = np.zeros((_FOLDS, bins.max() + 1, classes.max() + 1))
    np.add.at(votes, (folds, bins, classes), 1)
    others = votes.sum(axis=0) - votes
    others += others.sum(axis=1, keepdims=True) / (len(values) + 1)  # an empty bin goes to the majority class
    return others.argmax(axis=2)[folds, bins] == classes


def shortcuts(data: Dataset, seed: int) -> Finding:
    data = sample(data, _MAX_ITEMS, seed)
    classes = np.unique(data.required_labels(), return_inverse=True)[1]
    folds = parts_of(data, [1] * _FOLDS, seed)
    properties = data.item_kind.properties(data.items, data.features)
    correct = {}
    for done, (name, values) in enumerate(properties.items()):
        report("Looking for short cuts", done / len(properties))
        correct[name] = _correct_by(values, classes, folds)
    ranked = sorted(correct, key=lambda name: -correct[name].mean())
    best, guess = correct[ranked[0]], classes == np.bincount(classes).argmax()
    removed = (best.mean() - guess.mean()) / max(1 - guess.mean(), 1e-9)
    figures = f"{best.mean():.1%} of the items, against {guess.mean():.1%} for the majority class"

    level: Level
    if removed < _HINTS or not differ(best, guess, data):
        level, answer = "fine", f"No short cut was found. The best, {ranked[0]} alone, is right for {figures}."
    else:
        name = ranked[0][0].upper() + ranked[0][1:]
        level, answer = "note", f"{name} alone gives the class of {figures}."
        if removed >= _GIVES_AWAY:
            level = "warning"
            answer += " If that comes from how the data was gathered, a model will learn it and fail on new items."
    rows = ((name, f"{correct[name].mean():.1%}") for name in ranked[:_SHOWN])
    return Finding("Short cuts", level, answer, evidence(("By this alone", "Accuracy"), rows))
