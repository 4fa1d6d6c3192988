"""One run of the explorer: GESL and the fair baseline along λ, on one split of a data set."""

import hashlib
import time
from dataclasses import dataclass, fields, replace
from functools import cached_property, partial
from typing import Any

import numpy as np

from gesl.data.dataset import Dataset
from gesl.data.labels import spelled_like
from gesl.model_selection.splits import Split, split
from gesl.errors import InputError, counted, listed, quoted
from gesl.learn.path import LambdaPath, class_scores, predicted_classes
from gesl.models.classifier import GESLClassifier
from gesl.models.inputs import stratified_sample, taken
from gesl.models.landmarks import LandmarkClassifier, Training
from gesl.models.levenshtein import SHAPES, Levenshtein
from gesl.cache import caching, cached
from gesl.inspection.predictions import reading_of
from gesl.theory.certificate import SIGNIFICANCE, paired_p_value
from gesl.work import watch_as

MAX_VALIDATION = 4_000
SMALL_MODEL = 50


@dataclass(frozen=True)
class Settings:
    """All that decides a run. λ is not among them, since a run holds a whole path."""

    beta: float | str = "auto"
    eta_gamma: float | str = "auto"
    alpha: float | str = "auto"
    pairing: str = "auto"
    loss: str = "hinge"
    symmetric: bool = False
    blend: float = 0.0
    constraints: tuple[Any, ...] = ()
    solver: str = "dual"
    tree_distance: str = "zhang-shasha"
    refit_share: float = 1.0
    seed: int = 0

    def classifier(self) -> LandmarkClassifier:
        settings: dict[str, Any] = {one.name: getattr(self, one.name) for one in fields(self)}
        settings |= {"random_state": settings.pop("seed"), "constraints": list(self.constraints) or None}
        return GESLClassifier(**settings)


@dataclass(frozen=True)
class VectorSettings:
    beta: float | str = "auto"
    gamma: float | str = "auto"
    kernel_pca: bool | str = "auto"
    seed: int = 0

    def classifier(self) -> LandmarkClassifier:
        from gesl.models.vectors.sllc import SLLCClassifier

        return SLLCClassifier(beta=self.beta, gamma=self.gamma, kernel_pca=self.kernel_pca, random_state=self.seed)


def default_settings(kind: str, seed: int) -> Settings | VectorSettings:
    return VectorSettings(seed=seed) if kind == "vectors" else Settings(seed=seed)


@dataclass(frozen=True)
class Curve:
    """A model for each λ, and which validation items each gets right."""

    name: str
    models: list[LandmarkClassifier]
    right: np.ndarray
    best: int

    @property
    def accuracies(self) -> np.ndarray:
        return self.right.mean(axis=1)

    @property
    def sizes(self) -> np.ndarray:
        return np.array([len(model.reasonable_points_) for model in self.models])

    @property
    def lams(self) -> list[float]:
        return [model.lam_ for model in self.models]

    def named(self, name: str) -> "Curve":
        return replace(self, name=name)

    def best_within(self, size: float) -> int | None:
        allowed = (self.sizes <= size) & (self.sizes > 0)
        return int(np.where(allowed, self.accuracies, -1).argmax()) if allowed.any() else None


def data_key(data: Dataset) -> str:
    content = repr((data.reading, data.labels, [i.tolist() if isinstance(i, np.ndarray) else i for i in data.items]))
    return hashlib.sha256(content.encode()).hexdigest()


@dataclass(frozen=True)
class Parts:
    """A data set, split. Large validation parts are sampled, so that the pages stay quick."""

    data: Dataset
    split: Split
    seed: int

    @classmethod
    def of(cls, data: Dataset, seed: int) -> "Parts":
        return cls(data, split(data.items, data.required_labels(), seed), seed)

    @cached_property
    def key(self) -> tuple[str, int]:
        return data_key(self.data), self.seed

    @cached_property
    def train(self) -> Dataset:
        return self.data.take(self.split.train)

    @cached_property
    def validation(self) -> Dataset:
        part = self.data.take(self.split.validation)
        return part.take(
            stratified_sample(np.unique(part.required_labels(), return_inverse=True)[1], MAX_VALIDATION, 0)
        )

    @cached_property
    def test(self) -> Dataset:
        return self.data.take(self.split.test)

    @cached_property
    def without_test(self) -> Dataset:
        return self.data.take(np.union1d(self.split.train, self.split.validation))


def right_answers(model: Any, data: Dataset) -> np.ndarray:
    labels = spelled_like(data.required_labels(), model.classes_.tolist())
    return np.array([a == b for a, b in zip(model.predict(data.items).tolist(), labels, strict=True)])


def path_answers(training: Training, path: LambdaPath, held_out: Dataset) -> np.ndarray:
    """λ × items: which are right. Only landmarks that some model uses are compared."""
    used = np.flatnonzero(path.weights.any(axis=(0, 1)))
    similarities = training.similarity.similarity(held_out.items, taken(training.landmark_items, used))
    predicted = [predicted_classes(class_scores(similarities, weights[:, used])) for weights in path.weights]
    return training.labels[np.array(predicted)] == np.array(held_out.labels)


def fit_curve(
    name: str, model: LandmarkClassifier, train: Dataset, validation: Dataset, down_to: float | None = None
) -> Curve:
    """Models of up to about 150 points a class, or further if λ must reach `down_to`."""
    training = Training(model, train.items, train.required_labels())
    path = training.path()
    if down_to is not None and down_to not in path.lams:
        path = training.path(min(down_to, path.lams[-1]), also=down_to)
    right = path_answers(training, path, validation)
    models = [training.model_at(path, step) for step in range(len(path.lams))]
    for one in models:
        one.reading_ = train.reading
    return Curve(name, models, right, path.best(right.mean(axis=1)))


def baseline_curve(
    train: Dataset, validation: Dataset, tree_distance: str, seed: int, down_to: float | None = None, **options: Any
) -> Curve:
    """The same programme and λ search on the plain edit distance, in whichever shape validates better."""
    name = "Unit-cost" if train.kind == "trees" else "Levenshtein"
    curves = []
    for index, shape in enumerate(SHAPES):
        model = LandmarkClassifier(Levenshtein(shape, tree_distance=tree_distance), random_state=seed, **options)
        with watch_as("Training the baseline", index / len(SHAPES), (index + 1) / len(SHAPES)):
            curves.append(fit_curve(name, model, train, validation, down_to))
    return max(curves, key=lambda curve: curve.accuracies[curve.best])


@dataclass(frozen=True, eq=False)
class Run:
    """`settings` is None for a model that was opened from a file."""

    parts: Parts
    settings: Any
    curve: Curve
    baseline: Curve
    seconds: float = 0.0
    asked_lam: float | str = "auto"

    def step_of(self, lam: float | str) -> int | None:
        return self.curve.best if lam == "auto" else self.curve.lams.index(lam) if lam in self.curve.lams else None


@dataclass(frozen=True)
class Result:
    """A run at one λ."""

    run: Run
    step: int

    @property
    def model(self) -> LandmarkClassifier:
        return self.run.curve.models[self.step]

    @property
    def accuracy(self) -> float:
        return float(self.run.curve.accuracies[self.step])

    @property
    def size(self) -> int:
        return len(self.model.reasonable_points_)

    @property
    def baseline_step(self) -> int:
        """The baseline's best small model, or a better one if that is no larger than ours."""
        baseline = self.run.baseline
        rival = baseline.best_within(self.size)
        return baseline.best if rival is None or rival <= baseline.best else rival

    @property
    def baseline_model(self) -> LandmarkClassifier:
        return self.run.baseline.models[self.baseline_step]

    @property
    def right(self) -> np.ndarray:
        return self.run.curve.right[self.step]

    def verdict(self) -> str:
        theirs = self.run.baseline
        rival = theirs.name if theirs.name == "Levenshtein" else "the baseline"
        text = lead_in_words(self.run.curve.name, self.right, rival, theirs.right[self.baseline_step])
        # Learned costs buy small models more than top accuracy.
        ours, limit = self.run.curve, min(self.size, SMALL_MODEL)
        own, other = self.step if limit == self.size else ours.best_within(limit), theirs.best_within(limit)
        if own is None or other is None or (own, other) == (self.step, self.baseline_step):
            return text
        scores = f"{ours.name} reaches {ours.accuracies[own]:.1%} and {rival} {theirs.accuracies[other]:.1%}"
        return f"{text} Within {counted(limit, 'reasonable point')}, {scores}."


def lead_in_words(name: str, right: np.ndarray, rival: str, rival_right: np.ndarray) -> str:
    """From which of the same items each of two models gets right."""
    if not (lead := 100 * (right.mean() - rival_right.mean())):
        return f"{name} and {rival} are equally accurate here."
    is_real = paired_p_value(right, rival_right) < SIGNIFICANCE
    chance = "more than chance explains" if is_real else f"a tie on {len(right):,} items"
    return f"{name} is {abs(lead):.1f} percentage points {'ahead of' if lead > 0 else 'behind'} {rival}: {chance}."


def comparison(ours: Result, other: Result, name: str) -> str:
    sizes = f"It has {counted(ours.size, 'reasonable point')}, against {other.size:,}."
    if ours.run.parts.key != other.run.parts.key:
        scores = f"The run shown scores {ours.accuracy:.1%} and {name.lower()} {other.accuracy:.1%}"
        return f"{scores}, but on other items, since the seeds differ. {sizes}"
    return f"{lead_in_words('The run shown', ours.right, name.lower(), other.right)} {sizes}"


def _baseline_for(parts: Parts, ours: LandmarkClassifier, down_to: float | None) -> Curve:
    """With the same refit, tree distance and kernel PCA as the model that it is set against."""
    train, validation, similarity = parts.train, parts.validation, ours.similarity_
    if train.kind == "vectors":
        from gesl.models.vectors.fixed import Bilinear

        mapped = bool(getattr(similarity, "kernel_pca_", False))
        model = LandmarkClassifier(Bilinear(kernel_pca=mapped), random_state=parts.seed)
        fit = partial(fit_curve, "Plain bilinear", model, train, validation, down_to)
        return cached(("baseline", parts.key, mapped, down_to), fit)
    distance = getattr(similarity, "tree_distance", Settings.tree_distance)
    fit = partial(baseline_curve, train, validation, distance, parts.seed, down_to, refit_share=ours.refit_share)
    return cached(("baseline", parts.key, distance, ours.refit_share, down_to), fit)


def train_run(parts: Parts, settings: Settings | VectorSettings, lam: float | str = "auto") -> Run:
    started, down_to = time.perf_counter(), None if lam == "auto" else float(lam)
    name = "SLLC" if isinstance(settings, VectorSettings) else "GESL"
    with caching():
        fit = partial(fit_curve, name, settings.classifier(), parts.train, parts.validation, down_to)
        curve = cached(("curve", parts.key, settings, down_to), fit)
        baseline = _baseline_for(parts, curve.models[0], None)
        # The baseline must be allowed to grow as large as the model that was asked for.
        if down_to and down_to < baseline.lams[-1] and curve.sizes[curve.lams.index(down_to)] > baseline.sizes.max():
            baseline = _baseline_for(parts, curve.models[0], down_to)
    return Run(parts, settings, curve, baseline, time.perf_counter() - started, lam)


def check_fits(model: Any, data: Dataset) -> None:
    """Whether a model from a file can be scored on this data."""
    known = [str(name) for name in model.classes_.tolist()]
    if set(data.required_labels()) != set(known):
        raise InputError(f"It was trained on other classes: {listed(map(quoted, known))}.")
    reading = reading_of(model)
    if (reading.kind, reading.tokens) != (data.kind, data.reading.tokens):
        raise InputError("It was trained on another kind of item.")
    if data.kind == "vectors" and reading.features and tuple(reading.features) != tuple(data.features):
        raise InputError("It was trained on other features.")
    model.predict(data.items[:1])


def given_run(parts: Parts, name: str, model: LandmarkClassifier) -> Run:
    """A fitted model from elsewhere, beside the baseline."""
    check_fits(model, parts.data)
    curve = Curve(name, [model], right_answers(model, parts.validation)[None], 0)
    with caching():
        return Run(parts, None, curve, _baseline_for(parts, model, None))
