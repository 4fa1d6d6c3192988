"""A landmark classifier's fit in stages, so that many values of λ share the similarities."""

import copy
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager
from contextvars import ContextVar
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any

import numpy as np
from sklearn.base import clone

from gesl.cache import cached, digest
from gesl.choices import LADDER
from gesl.config import allowed_items, allowed_work, check_work, holding
from gesl.errors import Notice, check_count, check_number, is_auto, sample_notices
from gesl.learn.calibration import by_class
from gesl.learn.path import POINTS_PER_CLASS, class_scores, class_signs, weights_along
from gesl.model_selection.credits import credits_by
from gesl.model_selection.curves import choose
from gesl.model_selection.measures import Answers
from gesl.model_selection.splits import Groups, Items, Labels, stratified_sample, taken
from gesl.models.confidence import Calibration
from gesl.models.experience import FOLDS
from gesl.models.inputs import seed_of
from gesl.models.protocols import similarity_of
from gesl.models.similarity import Similarity, fit_similarity, similarities_to
from gesl.models.training_set import TrainingSet
from gesl.work import run_blocks, watch_as

if TYPE_CHECKING:
    from gesl.models.landmarks import LandmarkClassifier

DEFAULT_LANDMARKS = 1_600
MAX_ROWS = 8_000
_FEWEST_LANDMARKS = 100
_FEWEST_ROWS = 300
_EXTRA_POINTS = 100


@dataclass(frozen=True)
class Onlooker:
    """Is shown a fit's similarity as soon as that is learned, and then its path after each λ but the last."""

    similarity: Callable[[Any], None] = lambda similarity: None
    path: Callable[["LandmarkPath"], None] = lambda path: None


_NOBODY = Onlooker()
_onlooker: ContextVar[Onlooker] = ContextVar("onlooker", default=_NOBODY)


def looking_on(onlooker: Onlooker = _NOBODY) -> AbstractContextManager[None]:
    return holding(_onlooker, onlooker)


def _sample_sizes(max_landmarks: int | str, similarity: object, items: Items, classifiers: int) -> tuple[int, int]:
    """How many items fit the weights, and how many of those are landmarks."""
    work = similarity.pair_work(items) if isinstance(similarity, Similarity) else 10.0
    matrices = classifiers if isinstance(similarity, Similarity) and similarity.matrix_per_class else 1
    total, cells = len(items), allowed_work() / work
    usual = max(_FEWEST_LANDMARKS, min(allowed_items(DEFAULT_LANDMARKS) // matrices, int(cells**0.5)))
    landmarks = min(total, usual if is_auto(max_landmarks) else check_count("max_landmarks", max_landmarks))
    rows = min(total, max(landmarks, _FEWEST_ROWS, min(allowed_items(MAX_ROWS), int(cells / landmarks))))
    check_work(
        f"Comparing {rows:,} items with {landmarks:,} landmarks",
        rows * landmarks * work,
        8 * rows * (3 * landmarks * matrices + 2 * POINTS_PER_CLASS * classifiers),
        "Lower max_landmarks, or use fewer classes, or fewer or shorter items.",
    )
    return rows, landmarks


@dataclass(frozen=True, eq=False)
class LandmarkProblem:
    """`rows` and `landmarks` index the `training` items, and `matrix` is rows × landmarks."""

    model: "LandmarkClassifier"
    similarity: Any
    training: TrainingSet
    rows: np.ndarray
    landmarks: np.ndarray
    matrix: np.ndarray
    seed: int

    @classmethod
    def of(cls, model: "LandmarkClassifier", X: Items, y: Labels, groups: Groups = None) -> "LandmarkProblem":
        return cls.on(model, model.training_set(X, y, groups=groups))

    @classmethod
    def on(cls, model: "LandmarkClassifier", training: TrainingSet) -> "LandmarkProblem":
        if not is_auto(model.lam):
            check_number("lam", model.lam)
        check_number("refit_share", model.refit_share, 0, 1)
        similarity = model._unfitted_similarity(seed := seed_of(model.random_state))
        items, classes, targets = training.items, training.classes, training.targets
        classifiers = 1 if len(classes) == 2 else len(classes)
        row_count, landmark_count = _sample_sizes(model.max_landmarks, similarity_of(similarity), items, classifiers)
        rows = stratified_sample(targets, row_count, seed)
        landmarks = rows[stratified_sample(targets[rows], landmark_count, seed)]
        similarity = fit_similarity(similarity, training)
        _onlooker.get().similarity(similarity)
        matrix = similarities_to(similarity, taken(items, rows), taken(items, landmarks))
        return cls(model, similarity, training, rows, landmarks, matrix, seed)

    @property
    def items(self) -> Items:
        return self.training.items

    @cached_property
    def signs(self) -> np.ndarray:
        return class_signs(self.training.targets, len(self.training.classes), self.training.weights)[
            :, self.rows
        ].copy()

    @cached_property
    def key(self) -> bytes:
        return digest(self.matrix, self.signs)

    @property
    def most_points(self) -> int:
        """For each class. Beyond the rows that a fit uses, more data pays only if the model may grow too."""
        return POINTS_PER_CLASS + (_EXTRA_POINTS // len(self.signs) if len(self.items) > MAX_ROWS else 0)

    def path(
        self, lams: Sequence[float] | None = None, points: int | None = None, size: int | None = None
    ) -> "LandmarkPath":
        """Down the `lams`, or else the ladder, until the models pass so many `points` a class, or a `size` in all."""
        if lams is None:
            lams, points = LADDER, points or self.most_points

        def path_with(weights: np.ndarray) -> LandmarkPath:
            return LandmarkPath(self, [float(lam) for lam in lams[: len(weights)]], weights, self.most_points)

        def show(weights: np.ndarray) -> None:
            _onlooker.get().path(path_with(weights))

        solve = partial(weights_along, self.matrix, self.signs, lams, points, size, show)
        # With the type in the key, an onlooker may fit a baseline meanwhile, and never waits for this very entry.
        return path_with(cached(("path", type(self.similarity).__name__, self.key, tuple(lams), points, size), solve))

    def without(self, held: np.ndarray) -> "LandmarkProblem":
        """For a fold: neither the `held` rows nor their labels play any part."""
        rows = self.rows[~held]
        usable = np.isin(self.landmarks, rows)
        landmarks = self.landmarks[usable] if usable.any() else rows[:1]
        similarity = self._relearned(rows)
        if similarity is self.similarity and usable.any():
            matrix = self.matrix[..., ~held, :][..., usable]
        else:
            matrix = similarities_to(similarity, taken(self.items, rows), taken(self.items, landmarks))
        return replace(self, similarity=similarity, rows=rows, landmarks=landmarks, matrix=matrix)

    def _relearned(self, rows: np.ndarray) -> Similarity:
        own, rest = isinstance(self.similarity, Similarity), self.training.take(rows)
        if (own and not self.similarity.learns_from_labels) or len({*rest.targets}) < len(rest.classes):
            return self.similarity
        try:
            unfitted = self.similarity.for_refitting() if own else clone(self.similarity)
            return fit_similarity(unfitted, rest)
        except ValueError:  # a handful of items, or a constraint on a symbol that only the held rows have
            return self.similarity


@dataclass(frozen=True, eq=False)
class LandmarkPath:
    """`chosen` is λ × classifiers × landmarks: the weights that chose the points, before any refit."""

    problem: LandmarkProblem
    values: list[float]
    chosen: np.ndarray
    most_points: float

    @property
    def eligible(self) -> np.ndarray:
        points = np.count_nonzero(self.chosen, axis=2).mean(axis=1)
        small = (points > 0) & (points <= self.most_points)
        return small if small.any() else np.arange(len(points)) == (points > 0).argmax()

    def weights(self, step: int) -> np.ndarray:
        """A refit gives the points new weights, for a share of the λ that chose them and also shrank them."""
        problem, used = self.problem, self.chosen[step].any(axis=0)
        if problem.model.refit_share == 1 or not used.any():
            return self.chosen[step]
        lam, weights = self.values[step] * problem.model.refit_share, np.zeros_like(self.chosen[step])
        done = step % len(self.values) / len(self.values)
        with watch_as("Refitting the weights", done, done):
            solve = partial(weights_along, problem.matrix[..., used], problem.signs, [lam], None)
            weights[:, used] = cached(("refit", problem.key, digest(used), lam), solve)[0]
        return weights

    def size(self, step: int) -> int:
        return int(self.weights(step).any(axis=0).sum())

    def predictions(self, items: Items) -> Iterator[tuple[int, Answers]]:
        problem, used = self.problem, self.chosen.any(axis=(0, 1))
        similarities = similarities_to(problem.similarity, items, taken(problem.items, problem.landmarks[used]))
        for step in range(len(self.values)):
            weights = self.weights(step)[:, used]
            own = weights.any(axis=0)
            scores = class_scores(similarities[..., own], weights[:, own])
            yield int(own.sum()), Answers.of(problem.training.classes, scores)

    def cross_validated(self) -> tuple[int, Calibration]:
        """The step that folds choose, and the calibration of its held-out scores."""
        problem, steps = self.problem, np.flatnonzero(self.eligible)[-1] + 1
        training = problem.training.take(problem.rows)

        def held_out_scores(held: np.ndarray) -> list[np.ndarray]:
            # The loss is a sum, so fewer items need a smaller λ for the same effect.
            path = problem.without(held).path([lam * (~held).mean() for lam in self.values[:steps]])
            return [answers.scores for _, answers in path.predictions(taken(training.items, np.flatnonzero(held)))]

        def merit(scores: np.ndarray, targets: np.ndarray) -> float:
            return credits_by(training.measure, scores, scores.argmax(axis=1), targets).mean() if len(targets) else 0.0

        sides = training.held_out(FOLDS, problem.seed)
        with watch_as("Choosing λ", 0, 1):
            by_fold = run_blocks(held_out_scores, sides, "Choosing λ")
        scores = np.concatenate([np.zeros((steps, 0, len(training.classes))), *by_fold], axis=1)
        targets = np.concatenate([training.targets[:0], *(training.targets[held] for held in sides)])
        merits = np.zeros(steps)
        for step, weights in enumerate(self.chosen[:steps]):
            used = weights.any(axis=0)
            fitted = by_class(class_scores(problem.matrix[..., used], weights[:, used]))
            # The fit to the training items counts as one more item. It decides only where there are very few.
            merits[step] = len(targets) * merit(scores[step], targets) + merit(fitted, training.targets)
        best = choose(merits / (len(training) + 1), self.chosen[:steps].any(axis=1).sum(axis=1), self.eligible[:steps])
        return best, Calibration().fit(scores[best], targets, training.favours_classes)

    def attributes(self, step: int) -> dict[str, object]:
        """The fitted attributes of the classifier at one λ."""
        problem, weights, total = self.problem, self.weights(step), len(self.problem.items)
        points = problem.landmarks[used := weights.any(axis=0)]
        notices = [
            *getattr(problem.similarity, "notices_", ()),
            *sample_notices("The classifier was trained on", len(problem.rows), total),
            *sample_notices("Reasonable points were chosen among", len(problem.landmarks), total),
        ]
        if not used.any():
            text = f"At λ = {self.values[step]:g} no point gets a weight, so one class is always predicted. Lower λ."
            notices.append(Notice("weak", text))
        return {
            "similarity_": problem.similarity,
            "lam_": self.values[step],
            "coef_": weights[:, used],
            "reasonable_points_": problem.training.places[points],
            "reasonable_items_": taken(problem.items, points),
            "reasonable_labels_": problem.training.classes[problem.training.targets[points]],
            "n_landmarks_": len(problem.landmarks),
            "notices_": notices,
        }

    def model(self, step: int) -> "LandmarkClassifier":
        """The very model that `fit` would give with that step's λ."""
        model = copy.copy(self.problem.model).set_params(lam=self.values[step])
        return model.take_on(self.problem.training, self.attributes(step))
