"""The theory's quantities for one trained model, measured on items that it has not seen."""

import math
from dataclasses import dataclass

import numpy as np

from gesl.data.dataset import Dataset
from gesl.inspection.operations import distinct_pairs
from gesl.inspection.space import class_indices, classifier_row
from gesl.learn.programme import LOSSES, residuals
from gesl.model_selection.measures import correct_answers
from gesl.model_selection.splits import stratified_sample
from gesl.models.base import Classifier
from gesl.models.costs import GESL
from gesl.models.protocols import Votes, similarity_of
from gesl.models.vectors.sllc import SLLC
from gesl.theory.certificate import error_bound
from gesl.theory.goodness import Goodness
from gesl.theory.sllc import SLLCBound
from gesl.theory.stability import StabilityBound, stability_bound

_PAIR_WORK = 3e8
_MOST_PAIRS = 20_000
_STAND_IN_POINTS = 400
_RAISED = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


@dataclass(frozen=True)
class HeldOutPairs:
    """Random pairs, with their e_G as the model has it, and their loss under the programme's own costs."""

    costs: np.ndarray
    alike: np.ndarray
    loss: float

    @classmethod
    def of(cls, learned: GESL, data: Dataset) -> "HeldOutPairs":
        pairs = distinct_pairs(len(data), int(np.clip(_PAIR_WORK / learned.pair_work(data.items), 200, _MOST_PAIRS)))
        labels = np.array(data.labels)
        alike = labels[pairs[:, 0]] == labels[pairs[:, 1]]
        own = learned.pair_dissimilarity(data.items, pairs, as_in_programme=True)
        losses = LOSSES[learned.loss](residuals(own, alike, learned.b2_, learned.eta_gamma_))
        return cls(learned.pair_dissimilarity(data.items, pairs), alike, float(losses.mean()))

    def shares_met(self, b2: float, b1: float) -> tuple[float, float]:
        """Of the alike pairs, those within B2; of the unlike pairs, those beyond B1."""
        within, beyond = self.costs[self.alike] <= b2, self.costs[~self.alike] >= b1
        return within.sum() / max(len(within), 1), beyond.sum() / max(len(beyond), 1)


def edit_bound(learned: GESL, delta: float, training: Dataset | None = None, longest: int = 0) -> StabilityBound:
    """Theorem 5 or 6; or, given the `training` items, Theorem 7. New items may be as long as the `longest`."""
    return stability_bound(
        empirical_loss=learned.empirical_loss_,
        n=learned.n_items_,
        alpha=learned.n_pairs_ / learned.n_items_**2,
        beta=learned.beta_,
        eta_gamma=learned.eta_gamma_,
        max_length=max(learned.max_length_, longest),
        delta=delta,
        loss=learned.loss,
        lengths=None if training is None else np.array([len(item) for item in training.items]),
        trees=learned.form_ == "trees",
    )


def bound_of(model: object, delta: float) -> StabilityBound | SLLCBound | None:
    """The papers bound what GESL and SLLC learn, and nothing else."""
    learned = similarity_of(model)
    if isinstance(learned, GESL):
        return edit_bound(learned, delta)
    return learned.bound(delta) if isinstance(learned, SLLC) else None


def large_number(value: float) -> str:
    """Three digits, and a raised power of ten where it is needed."""
    if not math.isfinite(value):
        return "∞"
    if value == 0 or 1e-3 <= abs(value) < 1e6:
        return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"
    digits, power = f"{value:.2e}".split("e")
    return f"{digits} × 10{str(int(power)).translate(_RAISED)}".replace(" ", "\N{NO-BREAK SPACE}")


def bound_in_words(bound: StabilityBound | SLLCBound) -> str:
    claim = f"With probability {1 - bound.delta:.1%}, the expected loss is at most {large_number(bound.value)}."
    if not bound.vacuous:
        return f"{claim} That is below the {bound.trivial:.3g} that learning nothing could lose, so it says something."
    enough = f"It would take {large_number(bound.informative_n)} training items to say something."
    if not math.isfinite(bound.informative_n):
        enough = "With this training loss, no number of items would make it say something."
    return f"{claim} This bound is vacuous: even learning nothing loses at most {bound.trivial:.3g}. {enough}"


def goodness_of(model: Votes, training: Dataset, held_out: Dataset, class_index: int) -> tuple[Goodness, bool]:
    """One class against the rest, and whether all landmarks stood in because a side has no reasonable point."""
    row = classifier_row(model, class_index)[0]
    used = np.flatnonzero(model.coef_[row])
    points = [model.reasonable_items_[index] for index in used]
    in_class = class_indices(model.reasonable_labels_[used].tolist(), model) == class_index
    if one_sided := in_class.all() or not in_class.any():
        classes = class_indices(training.required_labels(), model)
        rows = stratified_sample(classes, max(_STAND_IN_POINTS, 2 * len(model.classes_)), 0)
        points, in_class = training.take(rows).items, classes[rows] == class_index
    similarities = model.similarity_.similarity(held_out.items, points)
    similarities = similarities[row] if similarities.ndim == 3 else similarities
    own = class_indices(held_out.required_labels(), model) == class_index
    tau = 1.0 if one_sided else len(used) / model.n_landmarks_
    return Goodness.measured(similarities, own, in_class, tau), bool(one_sided)


@dataclass(frozen=True)
class HeldOutScore:
    errors: int
    items: int

    @classmethod
    def of(cls, model: Classifier, test: Dataset) -> "HeldOutScore":
        """The bound needs independent draws, so each group gives one item, by lot."""
        if test.groups is not None:
            order = np.random.default_rng(0).permutation(len(test))
            test = test.take(order[np.unique(np.array(test.groups)[order], return_index=True)[1]])
        return cls(int((~correct_answers(model, test)).sum()), len(test))

    @property
    def accuracy(self) -> float:
        return (self.items - self.errors) / self.items

    def certified_accuracy(self, delta: float, models: int = 1) -> float:
        return 1 - error_bound(self.errors, self.items, delta, models)
