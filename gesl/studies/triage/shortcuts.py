"""Short cuts: one crude property that gives the class away."""

import numpy as np
from sklearn.tree import DecisionTreeClassifier

from gesl.data.dataset import Dataset
from gesl.data.split import assign_parts
from gesl.edit.items import symbols_of
from gesl.errors import quoted
from gesl.studies.triage.pool import sample
from gesl.studies.triage.results import Finding, Level
from gesl.studies.triage.soundness import evidence
from gesl.theory.certificate import SIGNIFICANCE, paired_p_value
from gesl.work import report

_MAX_ITEMS = 3_000
_MAX_CELLS = 600_000
_FOLDS = 3
_LEAVES_A_CLASS = 3
_SHOWN = 5
# The share of the majority class's errors that the property removes.
_GIVES_AWAY, _HINTS = 0.9, 0.5


def _properties(data: Dataset) -> dict[str, np.ndarray]:
    """Numbers, or text for categories."""
    if data.kind == "vectors":
        columns = np.array(data.items).T
        ranks = (np.unique(column, return_inverse=True)[1] for column in columns)  # missing cells come last
        return {f"the column {quoted(name)}": rank for name, rank in zip(data.features, ranks, strict=True)}
    lengths = np.array([len(item) for item in data.items])
    first, last = (np.array([(symbols_of(item) or [""])[end] for item in data.items]) for end in (0, -1))
    if data.kind == "trees":
        return {"the number of nodes": lengths, "the root's label": first}
    return {"length": lengths, "the first symbol": first, "the last symbol": last}


def _right_by(values: np.ndarray, classes: np.ndarray, folds: np.ndarray) -> np.ndarray:
    """Out of fold. A tree with no limit on its leaves looks a category up."""
    leaves = None if values.dtype.kind == "U" else _LEAVES_A_CLASS * (classes.max() + 1)
    column, right = np.unique(values, return_inverse=True)[1][:, None], np.zeros(len(classes), bool)
    for held in (folds == fold for fold in np.unique(folds)):
        if not held.all():
            rule = DecisionTreeClassifier(max_leaf_nodes=leaves, random_state=0).fit(column[~held], classes[~held])
            right[held] = rule.predict(column[held]) == classes[held]
    return right


def shortcuts(data: Dataset, seed: int) -> Finding:
    data = sample(data, min(_MAX_ITEMS, max(200, _MAX_CELLS // max(1, len(data.features)))), seed)
    classes = np.unique(data.required_labels(), return_inverse=True)[1]
    folds, properties = assign_parts(data.items, classes, [1] * _FOLDS, seed), _properties(data)
    right = {}
    for done, (name, values) in enumerate(properties.items()):
        report("Looking for short cuts", done / len(properties))
        right[name] = _right_by(values, classes, folds)
    ranked = sorted(right, key=lambda name: -right[name].mean())
    best, guess = right[ranked[0]], classes == np.bincount(classes).argmax()
    removed = (best.mean() - guess.mean()) / max(1 - guess.mean(), 1e-9)
    figures = f"{best.mean():.1%} of the items, against {guess.mean():.1%} for the majority class"

    level: Level
    if removed < _HINTS or paired_p_value(best, guess) >= SIGNIFICANCE:
        level, answer = "fine", f"No short cut was found. The best, {ranked[0]} alone, is right for {figures}."
    else:
        name = ranked[0][0].upper() + ranked[0][1:]
        level, answer = "note", f"{name} alone gives the class of {figures}."
        if removed >= _GIVES_AWAY:
            level = "warning"
            answer += " If that comes from how the data was gathered, a model will learn it and fail on new items."
    rows = ((name, f"{right[name].mean():.1%}") for name in ranked[:_SHOWN])
    return Finding("Short cuts", level, answer, evidence(("By this alone", "Accuracy"), rows))
