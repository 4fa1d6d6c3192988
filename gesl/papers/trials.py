"""One trial of a comparison: learn a similarity, train classifiers on it, and score them on items that neither saw."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
from sklearn.base import clone
from sklearn.frozen import FrozenEstimator

from gesl.data.dataset import Dataset
from gesl.model_selection.splits import split
from gesl.edit.alphabet import symbol_counts
from gesl.learn.path import POINTS_PER_CLASS
from gesl.models.inputs import stratified_sample
from gesl.models.landmarks import LandmarkClassifier, Training
from gesl.models.neighbours import NeighboursClassifier
from gesl.cache import Cache, caching
from gesl.inspection.runs import data_key, path_answers, right_answers

_TIE = 0.0025


def sampled(data: Dataset, size: int, seed: int) -> Dataset:
    """With the classes' shares. For one seed, a smaller sample is part of a larger one."""
    return data.take(stratified_sample(np.unique(data.required_labels(), return_inverse=True)[1], size, seed))


@dataclass(frozen=True)
class Draw:
    """One repeat's items. Training samples come from the `pool`; `key` stands for all three parts."""

    pool: Dataset
    validation: Dataset
    test: Dataset
    seed: int
    key: str


def draws(data: Dataset, pool: int, validation: int, test: int, repeats: int, seed: int) -> list[Draw]:
    """The validation items are set aside once, so that no repeat tests on an item that any choice was made by."""
    data = sampled(replace(data, images=None), pool + validation + test, seed)
    first = split(data.items, data.required_labels(), seed, (pool + test, validation))
    rest, aside, made = data.take(first.train), data.take(first.test), []
    key = f"{data_key(data)} {pool} {validation} {test} {seed}"
    for repeat, own in enumerate(np.random.default_rng(seed).integers(2**31, size=repeats).tolist()):
        parts = split(rest.items, rest.required_labels(), own, (pool, test))
        made.append(Draw(rest.take(parts.train), aside, rest.take(parts.test), own, f"{key} {repeat}"))
    return made


class Score(NamedTuple):
    """One classifier. `candidate` is the place of its similarity among the trial's."""

    candidate: int
    lam: float
    size: int
    validation: float
    test: float


def chosen(scores: Sequence[Score], within: float = np.inf) -> Score:
    """By validation alone: the smallest that is all but as accurate as the best of up to so many points."""
    allowed = [one for one in scores if 0 < one.size <= within] or [min(scores, key=lambda one: one.size or np.inf)]
    top = max(one.validation for one in allowed)
    near = (one for one in allowed if one.validation >= top - _TIE)
    return min(near, key=lambda one: (one.size, -one.validation))


@dataclass(frozen=True)
class Trial:
    """Each of the unfitted `candidates` learns from so many items, and gets classifiers of each training size."""

    draw: Draw
    candidates: tuple[Any, ...]
    cost_items: int
    classifier_items: tuple[int, ...]
    neighbours: bool = False
    most_points: int = POINTS_PER_CLASS
    refit_shares: tuple[float, ...] = (1.0,)

    @property
    def name(self) -> str:
        settings = [(type(one).__name__, sorted(one.get_params().items())) for one in self.candidates]
        return repr(vars(self) | {"draw": self.draw.key, "candidates": settings})


def fitted(candidate: Any, data: Dataset, seed: int) -> Any:
    """On one thread, as trials run side by side. A rule on a symbol that a small sample lacks has nothing to hold."""
    similarity = clone(candidate)
    settings = similarity.get_params()
    changes: dict[str, Any] = {
        name: value for name, value in (("n_jobs", 1), ("random_state", seed)) if name in settings
    }
    if isinstance(rules := settings.get("constraints"), list):
        known = {None, *symbol_counts(data.items)}
        changes["constraints"] = [rule for rule in rules if {*rule[:2]} <= known]
    return similarity.set_params(**changes).fit(data.items, data.labels)


def landmark_training(similarity: Any, train: Dataset, seed: int) -> Training:
    """As in the paper, every training item is a landmark."""
    model = LandmarkClassifier(FrozenEstimator(similarity), max_landmarks=len(train), n_jobs=1, random_state=seed)
    return Training(model, train.items, train.labels)


def run_trial(trial: Trial) -> list[list[Score]]:
    """For each training size, every classifier that validation may choose from."""
    draw = trial.draw
    samples = [sampled(draw.pool, size, draw.seed + 1) for size in trial.classifier_items]
    scores: list[list[Score]] = [[] for _ in samples]
    with caching(Cache()):
        for place, candidate in enumerate(trial.candidates):
            similarity = fitted(candidate, sampled(draw.pool, trial.cost_items, draw.seed), draw.seed)
            for found, train in zip(scores, samples, strict=True):
                found += [Score(place, *numbers) for numbers in _classifiers(trial, similarity, train)]
    return scores


def _classifiers(trial: Trial, similarity: Any, train: Dataset) -> list[tuple[float, int, float, float]]:
    held_out = trial.draw.validation, trial.draw.test
    if trial.neighbours:
        model = NeighboursClassifier(FrozenEstimator(similarity)).fit(train.items, train.labels)
        validation, test = (float(right_answers(model, part).mean()) for part in held_out)
        return [(0.0, len(train), validation, test)]
    training = landmark_training(similarity, train, trial.draw.seed)
    found: list[tuple[float, int, float, float]] = []
    for share in trial.refit_shares:
        training.model.set_params(refit_share=share)
        path = training.path(points=trial.most_points)
        validations, tests = (path_answers(training, path, part).mean(axis=1).tolist() for part in held_out)
        found += zip(path.lams.tolist(), path.sizes.tolist(), validations, tests, strict=True)
    return found
