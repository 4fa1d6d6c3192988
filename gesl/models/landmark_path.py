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
from gesl.choices import ladder_for
from gesl.config import allowed_items, allowed_work, check_work, holding
from gesl.edit.tree import Tree
from gesl.errors import Notice, check_count, check_number, is_auto, sample_notices
from gesl.learn.calibration import by_class
from gesl.learn.path import POINTS_PER_CLASS, class_scores, class_signs, weights_along
from gesl.model_selection.credits import credits_by
from gesl.model_selection.curves import choose
from gesl.model_selection.measures import Answers
from gesl.model_selection.splits import Groups, Items, Labels, stratified_sample, taken
from gesl.models.confidence import Calibration
from gesl.models.estimator import Plan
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
_FEWEST_LANDMARKS = 40
_FEWEST_ROWS = 300
_EXTRA_POINTS = 100
_FOLD_PASSES = 2.5
# Rows × landmarks × classifiers that the budget allows, and the nanoseconds that a path of λ takes for each.
_SOLVING_CELLS, _CELL_WORK = 1e9, 35


@dataclass(frozen=True)
class Onlooker:
    """Is shown a fit's similarity as soon as that is learned, and then its path after each λ but the last."""

    similarity: Callable[[Any], None] = lambda similarity: None
    path: Callable[["LandmarkPath"], None] = lambda path: None


_NOBODY = Onlooker()
_onlooker: ContextVar[Onlooker] = ContextVar("onlooker", default=_NOBODY)


def looking_on(onlooker: Onlooker = _NOBODY) -> AbstractContextManager[None]:
    return holding(_onlooker, onlooker)


def _passes(model: "LandmarkClassifier", similarity: object, items: Items) -> float:
    """How many times over the matrix is worked out. Folds learn the similarity anew, but trees' scripts are cached."""
    relearns = is_auto(model.lam) and getattr(similarity, "learns_from_labels", True)
    return _FOLD_PASSES if relearns and not isinstance(items[0], Tree) else 1.0


def sample_sizes(model: "LandmarkClassifier", similarity: object, training: TrainingSet) -> tuple[int, int, Plan]:
    """How many items fit the weights, how many of those are landmarks, and the work that this makes."""
    items, classes, own = training.items, len(training.classes), isinstance(similarity, Similarity)
    work = similarity.pair_work(items) if isinstance(similarity, Similarity) else 10.0
    classifiers, passes = 1 if classes == 2 else classes, _passes(model, similarity, items)
    matrices = classifiers if isinstance(similarity, Similarity) and similarity.matrix_per_class else 1
    total, cells = len(items), min(allowed_work() / work / passes, allowed_work(_SOLVING_CELLS) / classifiers)
    affordable = min(
        allowed_items(DEFAULT_LANDMARKS) // matrices, int(cells**0.5), int(cells / min(total, _FEWEST_ROWS))
    )
    usual = max(_FEWEST_LANDMARKS, 2 * classes, affordable)
    landmarks = min(total, usual if is_auto(model.max_landmarks) else check_count("max_landmarks", model.max_landmarks))
    rows = min(total, max(landmarks, _FEWEST_ROWS, min(allowed_items(MAX_ROWS), int(cells / landmarks))))
    check_work(
        f"Comparing {rows:,} items with {landmarks:,} landmarks",
        rows * landmarks * work,
        8 * rows * (3 * landmarks * matrices + 2 * POINTS_PER_CLASS * classifiers),
        "Lower max_landmarks, or use fewer classes, or fewer or shorter items.",
    )
    notices = [
        *sample_notices("The classifier is trained on", rows, total),
        *sample_notices("Reasonable points are chosen among", landmarks, total),
    ]
    solving = _CELL_WORK * rows * landmarks * classifiers * (2 if is_auto(model.lam) else 1)
    kept = min(landmarks, POINTS_PER_CLASS * classifiers) / (2 if classes <= 10 else 1)
    return rows, landmarks, Plan(rows * landmarks * work * passes * own, solving, kept * work, notices)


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
    notices: Sequence[Notice]

    @classmethod
    def of(cls, model: "LandmarkClassifier", X: Items, y: Labels, groups: Groups = None) -> "LandmarkProblem":
        return cls.on(model, model.training_set(X, y, groups=groups))

    @classmethod
    def on(cls, model: "LandmarkClassifier", training: TrainingSet) -> "LandmarkProblem":
        if not is_auto(model.lam):
            check_number("lam", model.lam)
        check_number("refit_share", model.refit_share, 0, 1)
        similarity = model._unfitted_similarity(seed := seed_of(model.random_state))
        items, targets = training.items, training.targets
        row_count, landmark_count, plan = sample_sizes(model, similarity_of(similarity), training)
        rows = stratified_sample(targets, row_count, seed)
        landmarks = rows[stratified_sample(targets[rows], landmark_count, seed)]
        similarity = fit_similarity(similarity, training)
        _onlooker.get().similarity(similarity)
        matrix = similarities_to(similarity, taken(items, rows), taken(items, landmarks))
        return cls(model, similarity, training, rows, landmarks, matrix, seed, plan.notices)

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
    def ladder(self) -> tuple[float, ...]:
        return ladder_for(len(self.rows), len(self.training.classes))

    @property
    def most_points(self) -> int:
        """For each class. Beyond the rows that a fit uses, more data pays only if the model may grow too."""
        return POINTS_PER_CLASS + (_EXTRA_POINTS // len(self.signs) if len(self.items) > MAX_ROWS else 0)

    def path(
        self, lams: Sequence[float] | None = None, points: int | None = None, size: int | None = None
    ) -> "LandmarkPath":
        """Down the `lams`, or else the ladder, until the models pass so many `points` a class, or a `size` in all."""
        if lams is None:
            lams, points = self.ladder, points or self.most_points

        def path_with(weights: np.ndarray) -> LandmarkPath:
            return LandmarkPath(self, [float(lam) for lam in lams[: len(weights)]], weights, self.most_points)

        def show(weights: np.ndarray) -> None:
            _onlooker.get().path(path_with(weights))

        solve = partial(weights_along, self.matrix, self.signs, lams, points, size, show)
        # With the type in the key, an onlooker may fit a baseline meanwhile, and never waits for this very entry.
        return path_with(cached(("path", type(self.similarity).__name__, self.key, tuple(lams), points, size), solve))

    def without(self, held: np.ndarray) -> tuple["LandmarkProblem", np.ndarray | None]:
        """For a fold, in which the `held` rows play no part; and their similarities, if those come cheap."""
        rows = self.rows[~held]
        usable, similarity = np.isin(self.landmarks, rows), self._relearned(rows)
        fold = replace(
            self, similarity=similarity, rows=rows, landmarks=self.landmarks[usable] if usable.any() else rows[:1]
        )
        if usable.any() and (similarity is self.similarity or isinstance(self.items[0], Tree)):
            # The very same comparison finds its scripts in the cache, and only prices them anew.
            whole = self.matrix if similarity is self.similarity else replace(self, similarity=similarity)._compared()
            return replace(fold, matrix=whole[..., ~held, :][..., usable]), whole[..., held, :][..., usable]
        return replace(fold, matrix=fold._compared()), None

    def _compared(self) -> np.ndarray:
        return similarities_to(self.similarity, taken(self.items, self.rows), taken(self.items, self.landmarks))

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
        points = taken(self.problem.items, self.problem.landmarks[self.chosen.any(axis=(0, 1))])
        return self._answers(similarities_to(self.problem.similarity, items, points))

    def _answers(self, similarities: np.ndarray) -> Iterator[tuple[int, Answers]]:
        """From the items' similarities to the landmarks that any step uses."""
        problem, used = self.problem, self.chosen.any(axis=(0, 1))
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
            fold, of_held = problem.without(held)
            path = fold.path([lam * (~held).mean() for lam in self.values[:steps]])
            if of_held is None:
                return [answers.scores for _, answers in path.predictions(taken(training.items, np.flatnonzero(held)))]
            return [answers.scores for _, answers in path._answers(of_held[..., path.chosen.any(axis=(0, 1))])]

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
        problem, weights = self.problem, self.weights(step)
        points = problem.landmarks[used := weights.any(axis=0)]
        notices = [*getattr(problem.similarity, "notices_", ()), *problem.notices]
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
