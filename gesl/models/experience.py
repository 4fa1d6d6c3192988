"""What a classifier knows of its own limits."""

from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np

from gesl.cache import caching
from gesl.errors import InputError
from gesl.models.confidence import Calibration
from gesl.models.familiarity import Familiarity
from gesl.models.training_set import TrainingSet
from gesl.work import watch_as

FOLDS = 3
_ENOUGH_HELD_OUT = 1_000


@dataclass(eq=False, repr=False)
class Experience:
    """Most fits are one of many in a search, so each part is worked out from the `training` set when first wanted."""

    training: TrainingSet | None = None
    calibration: Calibration | None = None
    familiarity: Familiarity | None = None

    def calibration_of(self, model: Any) -> Calibration:
        if self.calibration is None and self.training is not None:
            with caching():
                self.calibration = _cross_validated(model, self.training)
        return self.calibration or Calibration.unfitted(len(model.classes_))

    def familiarity_of_items(self) -> Familiarity | None:
        if self.familiarity is None and self.training is not None:
            self.familiarity = Familiarity().fit(self.training.items)
        return self.familiarity

    def complete(self, model: Any) -> None:
        """A model file has no training items to work from, so it needs every part."""
        self.calibration_of(model)
        self.familiarity_of_items()


def _cross_validated(model: Any, training: TrainingSet) -> Calibration:
    """On as many folds as it takes to have enough scores."""
    scores, scored = np.zeros((len(training), len(training.classes))), np.zeros(len(training), bool)
    folds = training.held_out(FOLDS, 0)
    needed = folds[: int(np.cumsum(np.sum(folds, axis=1)).searchsorted(_ENOUGH_HELD_OUT)) + 1] if folds else []
    for done, held in enumerate(needed):
        rest, rows = training.take(np.flatnonzero(~held)), np.flatnonzero(held)
        copy = model.for_share(len(rest) / len(training)).set_params(class_weight=None, measure=training.measure)
        # A fold of a handful of items may be too few to learn from.
        with watch_as("Calibrating", done / len(needed), (done + 1) / len(needed)), suppress(InputError):
            own = copy.fit(rest.items, rest.targets, rest.weights, rest.groups).answers(training.take(rows).items)
            scores[rows] = own.scores.min(axis=1, keepdims=True)  # for a class that the fold lacks
            scores[np.ix_(rows, own.classes)], scored[rows] = own.scores, True
    return Calibration().fit(scores[scored], training.targets[scored], training.favours_classes)
