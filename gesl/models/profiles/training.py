"""A profile classifier's fit in stages, so that many numbers of points share one search."""

import copy
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from gesl.edit.alphabet import MAX_SYMBOLS, encode, symbol_counts
from gesl.edit.items import as_items, form_of
from gesl.errors import InputError, Notice, check_count, check_number, is_auto, sample_notices
from gesl.learn.calibration import by_class, calibrate_with_offsets
from gesl.learn.path import class_signs
from gesl.model_selection.measures import Answers
from gesl.model_selection.splits import repeat_groups, stratified_sample, taken
from gesl.models.confidence import Calibration
from gesl.models.inputs import seed_of
from gesl.models.profiles.batches import take
from gesl.models.profiles.programme import ProfileProgramme
from gesl.models.profiles.search import RUNGS, Choice, PointSearch
from gesl.models.profiles.sizing import Allowance
from gesl.models.profiles.validation import OutOfFold
from gesl.models.training_set import TrainingSet
from gesl.work import watch_as

if TYPE_CHECKING:
    from gesl.models.profiles.classifier import ProfileClassifier

_FOLDS = 5
_ENOUGH_HELD_OUT = 2_000


class Training:
    """`rows` index the items that fit the weights, and `searched` those of the rows that choose the settings."""

    def __init__(self, model: "ProfileClassifier", given: TrainingSet, n_points: int | None) -> None:
        fragments = (
            None if is_auto(model.fragments) else check_number("fragments", model.fragments, 0, 100, closed=True)
        )
        self.model, self.seed, self.all_items = model, seed_of(model.random_state), as_items(given.items)
        self.given, self.classes, targets = given, given.classes, given.targets
        columns = 1 if len(self.classes) == 2 else len(self.classes)
        cap = model.max_weights  # each column needs an intercept and at least one weight
        self.most = None if cap is None or is_auto(cap) else check_count("max_weights", cap, 2 * columns) // columns - 1
        counts = symbol_counts(self.all_items)
        if not counts:
            raise InputError("Every item is empty. Check which column holds the items.")
        self.alphabet = sorted(counts, key=lambda symbol: (-counts[symbol], symbol))[:MAX_SYMBOLS]
        coded = encode(self.alphabet, self.all_items)[0]
        self.sizes = Allowance.of(coded, len(self.alphabet), columns, n_points)

        self.rows = stratified_sample(targets, self.sizes.trained, self.seed)
        self.sample, self.coded = given.take(self.rows), take(coded, self.rows)
        self.items, self.targets = as_items(self.sample.items), self.sample.targets
        self.signs = class_signs(self.targets, len(self.classes), self.sample.weights)
        # An item that is left out must not be answered by its own repeat.
        distinct = np.unique(repeat_groups(self.items) * len(self.classes) + self.targets, return_index=True)[1]
        self.searched = distinct[stratified_sample(self.targets[distinct], self.sizes.searched, self.seed)]
        self.n_distinct, own = len(distinct), self.searched
        self.search = PointSearch(take(self.coded, own), self.sample.take(own), fragments, self.sizes, self.seed)

    def attributes(self, choice: Choice) -> dict[str, Any]:
        """The fitted attributes of the classifier under one choice."""
        programme = ProfileProgramme(self.coded, choice, self.sizes, self.most)
        duals = np.zeros(self.signs.shape)
        duals[:, self.searched] = choice.duals
        solutions = programme.solved(self.signs, duals)
        scores, scored = choice.scores.T, self.searched
        if self.most is not None or self.n_distinct > max(2 * len(self.searched), 5 * _FOLDS):
            scores, scored = self._cross_validated(programme)  # the search scored quite another model
        targets, leans = self.targets[scored], self.given.favours_classes
        shift = _levelling(scores, targets, self.sample.weights[scored]) if leans else 0.0
        scores = by_class(scores + shift)
        out_of_fold = OutOfFold.of(scores, targets, is_balanced=leans)
        scorer, voting = programme.scorer(solutions)
        points, steps = self.searched[choice.points[voting]], scorer.profiles.steps
        notices = [
            *self.sizes.plan.notices,
            *sample_notices(
                "The points and settings were chosen on", len(self.searched), self.n_distinct, "distinct items"
            ),
            *out_of_fold.notices(),
        ]
        if not all(solution.converged for solution in solutions):
            notices.append(Notice("unconverged", "The solver stopped early, so the costs are not quite the best."))
        return {
            "notices_": notices,
            "form_": form_of(self.items[0]),
            "alphabet_": self.alphabet,
            "reasonable_points_": self.sample.places[points],
            "reasonable_items_": taken(self.items, points),
            "reasonable_labels_": self.classes[self.targets[points]],
            "n_points_": len(choice.points),
            "fragments_": choice.fragments,
            "lam_": choice.lam,
            "alignments_": steps.alignments,
            "stride_": steps.stride,
            "decay_": steps.decay,
            "near_": steps.near,
            "step_weights_": scorer.profiles.weights,
            "fragment_keys_": scorer.fragments.keys,
            "longest_fragment_": scorer.fragments.longest,
            "fragment_weights_": scorer.fragment_weights,
            "intercept_": scorer.intercept + shift,
            "calibration": Calibration().fit(scores, targets, leans),
            "validation_": np.array(out_of_fold),
        }

    def _cross_validated(self, programme: ProfileProgramme) -> tuple[np.ndarray, np.ndarray]:
        """Held-out scores and their rows, from as many folds as it takes to have enough."""
        scores, scored = np.zeros(self.signs.T.shape), np.zeros(len(self.items), bool)
        for fold, held in enumerate(self.sample.held_out(_FOLDS, self.seed)):
            with watch_as("Scoring held-out items", fold / _FOLDS, (fold + 1) / _FOLDS):
                solutions = programme.solved(np.where(held, 0, self.signs), np.zeros(self.signs.shape))
            scores[held], scored[held] = programme.scores(solutions)[held], True
            if scored.sum() >= _ENOUGH_HELD_OUT:
                break
        return scores[scored], np.flatnonzero(scored)

    def model_with(self, count: int) -> "ProfileClassifier":
        """The very model that `fit` would give with so many points."""
        model = copy.copy(self.model).set_params(n_points=count)
        return model.take_on(self.given, self.attributes(self.search.with_points(count)))


def _levelling(scores: np.ndarray, targets: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """A shift of the intercepts. With so many weights the training items are all fitted, whatever they count for, so
    class weights alone hardly move the boundary. Held-out scores show where it belongs."""
    sharpness, offsets, _ = calibrate_with_offsets(scores, targets, weights)
    return np.clip((offsets - offsets.mean()) / sharpness, -1, 1)[-scores.shape[1] :]


@dataclass(frozen=True)
class PointPath:
    """A model for each number of points. The smaller ones' points are among the larger ones'."""

    values: list[int]
    models: list["ProfileClassifier"]

    @property
    def eligible(self) -> np.ndarray:
        """As in `fit`, auto takes no fewer points than the first rung: the fragments would hide what they lack."""
        return np.array(self.values) >= min(RUNGS[0], self.values[-1])

    def predictions(self, items: Any) -> Iterator[tuple[int, Answers]]:
        return ((model.size_.number, model.answers(items)) for model in self.models)

    def model(self, step: int) -> "ProfileClassifier":
        return self.models[step]
