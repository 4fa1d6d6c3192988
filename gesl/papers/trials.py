"""One trial of a comparison: learn a similarity, train classifiers on it, and score them on items that neither saw."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from sklearn.base import clone
from sklearn.frozen import FrozenEstimator

from gesl.cache import Cache, caching
from gesl.data.dataset import Dataset
from gesl.edit.alphabet import symbol_counts
from gesl.learn.path import POINTS_PER_CLASS
from gesl.method import Settings
from gesl.model_selection.curves import Curve, ModelPath, choose
from gesl.model_selection.splits import data_key, hold_out, sample
from gesl.models.base import Classifier, OneModel, path_of
from gesl.models.landmark_path import LandmarkPath, LandmarkProblem
from gesl.models.landmarks import LandmarkClassifier
from gesl.models.neighbours import NeighboursClassifier
from gesl.models.similarity import Similarity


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
    data = sample(replace(data, images=None), pool + validation + test, seed)
    rest, aside = hold_out(data, seed, (pool + test, validation))
    key = f"{data_key(data)} {pool} {validation} {test} {seed}"
    seeds = np.random.default_rng(seed).integers(2**31, size=repeats).tolist()
    parts = (hold_out(rest, own, (pool, test)) for own in seeds)
    return [Draw(train, aside, held, seeds[at], f"{key} {at}") for at, (train, held) in enumerate(parts)]


class Outcome(NamedTuple):
    """One classifier. `candidate` is the place of its similarity among the trial's."""

    candidate: int
    lam: float | None
    size: int
    validation: float
    test: float


def chosen(outcomes: Sequence[Outcome], within: float = np.inf) -> Outcome:
    """By validation alone, among those of up to so many points; or else the smallest."""
    sizes, accuracies = np.array([one.size for one in outcomes]), np.array([one.validation for one in outcomes])
    limit = max(within, sizes[sizes > 0].min(initial=sizes.max()))
    return outcomes[choose(accuracies, sizes, (sizes > 0) & (sizes <= limit))]


@dataclass(frozen=True)
class Attempt:
    """Each of the unfitted `candidates` learns from so many items, and gets classifiers of each training size."""

    draw: Draw
    candidates: tuple[Similarity | Classifier, ...]
    cost_items: int
    classifier_items: tuple[int, ...]
    neighbours: bool = False
    most_points: int = POINTS_PER_CLASS
    refit_shares: tuple[float, ...] = (1.0,)

    @property
    def name(self) -> str:
        settings = [(type(one).__name__, sorted(one.get_params(deep=False).items())) for one in self.candidates]
        return repr(vars(self) | {"draw": self.draw.key, "candidates": settings})


def fitted(candidate: Similarity, data: Dataset, seed: int) -> Similarity:
    """A rule on a symbol that a small sample lacks has nothing to hold."""
    similarity, settings = clone(candidate), candidate.get_params()
    changes: Settings = {"random_state": seed} if "random_state" in settings else {}
    if isinstance(rules := settings.get("constraints"), list | tuple):
        known = {None, *symbol_counts(data.items)}
        changes["constraints"] = [rule for rule in rules if {*rule[:2]} <= known]
    return similarity.set_params(**changes).fit(data.items, data.labels)


def landmark_path(
    similarity: Similarity, train: Dataset, seed: int, points: int, refit_share: float = 1.0
) -> LandmarkPath:
    """As in the paper, every training item is a landmark."""
    model = LandmarkClassifier(
        FrozenEstimator(similarity), refit_share=refit_share, max_landmarks=len(train), random_state=seed
    )
    return LandmarkProblem.of(model, train.items, train.labels).path(points=points)


def run_attempt(attempt: Attempt) -> list[list[Outcome]]:
    """For each training size, every classifier that validation may choose from."""
    draw = attempt.draw
    samples = [sample(draw.pool, size, draw.seed + 1) for size in attempt.classifier_items]
    outcomes: list[list[Outcome]] = [[] for _ in samples]
    with caching(Cache()):
        for place, candidate in enumerate(attempt.candidates):
            if not isinstance(candidate, Classifier):
                candidate = fitted(candidate, sample(draw.pool, attempt.cost_items, draw.seed), draw.seed)
            for found, train in zip(outcomes, samples, strict=True):
                for path in _paths(attempt, candidate, train):
                    validation = Curve.of(path, draw.validation.items, draw.validation.labels)
                    test = Curve.of(path, draw.test.items, draw.test.labels)
                    numbers = (validation.sizes.tolist(), validation.accuracies.tolist(), test.accuracies.tolist())
                    found += [Outcome(place, *row) for row in zip(validation.values, *numbers, strict=True)]
    return outcomes


def _paths(attempt: Attempt, candidate: Similarity | Classifier, train: Dataset) -> list[ModelPath]:
    """A candidate is a whole classifier, or a fitted similarity that gets one."""
    if isinstance(candidate, Classifier):
        return [path_of(clone(candidate), train)]
    if attempt.neighbours:
        return [OneModel(NeighboursClassifier(FrozenEstimator(candidate)).fit(train.items, train.labels))]
    seed, points = attempt.draw.seed, attempt.most_points
    return [landmark_path(candidate, train, seed, points, share) for share in attempt.refit_shares]
