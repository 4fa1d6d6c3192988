"""A run: one method and its baseline, trained on one split and scored on its validation items."""

import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from gesl.cache import cached, caching
from gesl.config import current_budget
from gesl.countdown import Estimate, foretell
from gesl.data.dataset import Dataset
from gesl.errors import InputError, counted, listed, quoted
from gesl.method import Method, Settings
from gesl.methods import baseline_for, method_named
from gesl.model_file import reading_of
from gesl.model_selection.curves import Curve, ModelPath, choose
from gesl.model_selection.measures import labels_for, lead_in_words, measure_of
from gesl.model_selection.splits import Parts
from gesl.models.base import Classifier, OneModel, path_of
from gesl.models.estimator import Plan, settings_of
from gesl.models.fixed import FixedCosts
from gesl.models.landmark_path import Onlooker, looking_on
from gesl.models.protocols import HasCosts, Votes
from gesl.settings import AUTO
from gesl.tuning.estimates import plan_of, timed
from gesl.work import run_blocks, watch_as

SMALL_MODEL = 50

_being_fitted: set["Request"] = set()


@dataclass(frozen=True)
class Request:
    """All that decides a result. `data` is a digest, and `changed` holds the settings that are not the defaults."""

    data: str
    seed: int
    method: Method
    changed: tuple[tuple[str, Any], ...] = ()

    @property
    def settings(self) -> Settings:
        return self.method.defaults | dict(self.changed)

    @property
    def place(self) -> Any:
        """Its value on the method's path, or None to let the validation items choose."""
        return dict(self.changed).get(self.method.along or "")

    @property
    def whole_path(self) -> "Request":
        return self.but(**{self.method.along: AUTO}) if self.method.along else self

    def but(self, **settings: Any) -> "Request":
        """With other settings. Those that the method lacks are passed over."""
        values = self.settings | settings
        return replace(
            self, changed=tuple((n, values[n]) for n, usual in self.method.defaults.items() if values[n] != usual)
        )

    def estimator(self, **more: Any) -> Any:
        return self.method.build(**dict(self.changed) | more, random_state=self.seed)


@dataclass(frozen=True, eq=False)
class ModelCurve(Curve):
    name: str
    models: list[Any]

    @property
    def counts_examples(self) -> bool:
        """Whether its sizes can stand on one axis with reasonable points."""
        return self.models[0].size_.unit == "example" and bool(self.sizes.any())

    def step_of(self, place: Any) -> int | None:
        return self.best if place is None else self.values.index(place) if place in self.values else None


def _scored(name: str, path: ModelPath, parts: Parts, measure: str) -> ModelCurve:
    curve = Curve.of(path, parts.validation.items, parts.validation.labels, measure)
    models = [path.model(step) for step in range(len(curve.values))]
    for model in models:
        model.reading_ = parts.data.reading
    return ModelCurve(**vars(curve), name=name, models=models)


def fit_curve(name: str, estimators: Sequence[Classifier], parts: Parts, including: Any = None) -> ModelCurve:
    """The path of whichever of the estimators validates best."""

    def fit(estimator: Classifier) -> ModelCurve:
        return _scored(
            name, path_of(estimator, parts.train, including), parts, measure_of(estimator.measure, parts.train)
        )

    # A pair, such as the baseline's shapes, goes side by side. More would take too much memory.
    curves = run_blocks(fit, estimators, f"Training {name}") if len(estimators) == 2 else [*map(fit, estimators)]
    scores, sizes = np.transpose([(c.scores[at], c.sizes[at]) for c in curves for at in [c.step_of(including)]])
    return curves[choose(scores, sizes, tolerance=0)]


def curve_for(request: Request, parts: Parts) -> ModelCurve:
    def fit() -> ModelCurve:
        whole = request.whole_path
        estimators = [whole.estimator(**candidate) for candidate in request.method.candidates(request.settings)]
        # A k of 15 cannot be tried on a dozen items.
        bearable = [one for one in estimators if one.get_params().get("k", 1) <= len(parts.train)]
        _being_fitted.add(request)
        try:
            return fit_curve(request.method.title, bearable or estimators, parts, request.place)
        finally:
            _being_fitted.discard(request)

    return cached(("curve", request, current_budget()), fit)


def like_request(method: Method, model: Classifier, parts: Parts) -> Request:
    """For another method, with the refit, tree distance, kernel PCA and aims of the model that it is set against."""
    used = settings_of(model) | {"measure": model.measure, "class_weight": model.class_weight or "none"}
    if isinstance(model.class_weight, Mapping):  # a request holds only what a link can
        del used["class_weight"]
    shared = {one.name: used[one.name] for one in method.settings if one.shared and one.name in used}
    return Request(*parts.key, method).but(**shared)


@dataclass(frozen=True, eq=False)
class Run:
    """`request` is None for a model that was opened from a file."""

    parts: Parts
    request: Request | None
    curve: ModelCurve
    baseline: ModelCurve
    seconds: float = 0.0

    def __post_init__(self) -> None:
        """Models that were kept on disk get their training items back, to calibrate on."""
        if strays := [model for model in self.curve.models if self.request and model.experience_.training is None]:
            train = self.parts.train
            training = strays[0].training_set(train.items, train.labels, groups=train.groups)
            for model in strays:
                model.experience_ = replace(model.experience_, training=training)


@dataclass(frozen=True)
class Result:
    """One model of a run."""

    run: Run
    step: int

    @property
    def model(self) -> Any:
        return self.run.curve.models[self.step]

    @property
    def request(self) -> Request:
        """The run's, with what the validation items chose filled in. It gives this very model."""
        asked, used = self.run.request, settings_of(self.model)
        assert asked is not None
        chosen = (one.name for one in asked.method.settings if one.grid or one.name == asked.method.along)
        return asked.but(**{name: used[name] for name in chosen})

    @property
    def correct(self) -> np.ndarray:
        return self.run.curve.correct[self.step]

    @property
    def credits(self) -> np.ndarray:
        return self.run.curve.credits[self.step]

    @property
    def measure(self) -> str:
        return self.run.curve.measure

    @property
    def accuracy(self) -> float:
        return float(self.correct.mean())

    @property
    def score(self) -> float:
        """By the `measure`."""
        return float(self.credits.mean())

    def lead_of(self, name: str, credits: np.ndarray, own_name: str) -> str:
        """How another model's credits for the same validation items compare."""
        return lead_in_words(name, credits, own_name, self.credits, self.run.parts.validation, self.measure)

    @property
    def size(self) -> int:
        return self.model.size_.number

    @property
    def baseline_step(self) -> int:
        """The baseline's best small model, or a better one if that is no larger than ours."""
        baseline = self.run.baseline
        rival = baseline.best_within(self.size)
        return baseline.best if rival is None or rival <= baseline.best else rival

    @property
    def baseline_model(self) -> Any:
        return self.run.baseline.models[self.baseline_step]

    @property
    def sides(self) -> list[tuple[ModelCurve, int]]:
        return [(self.run.curve, self.step), (self.run.baseline, self.baseline_step)]

    def verdict(self) -> str:
        ours, theirs, validation = self.run.curve, self.run.baseline, self.run.parts.validation
        rival = theirs.name if theirs.name == "Levenshtein" else "the baseline"
        text = lead_in_words(
            ours.name, self.credits, rival, theirs.credits[self.baseline_step], validation, self.measure
        )
        # Learned costs buy small models more than top accuracy.
        limit = min(self.size, SMALL_MODEL)
        own, other = self.step if limit == self.size else ours.best_within(limit), theirs.best_within(limit)
        if not ours.counts_examples or own is None or other is None or (own, other) == (self.step, self.baseline_step):
            return text
        scores = f"{ours.name} reaches {ours.scores[own]:.1%} and {rival} {theirs.scores[other]:.1%}"
        return f"{text} Within {counted(limit, 'reasonable point')}, {scores}."

    def beside(self, other: "Result", name: str) -> str:
        sizes, parts = f"It keeps {self.model.size_}, against {other.model.size_}.", self.run.parts
        if parts.key != other.run.parts.key:
            scores = f"The run shown scores {self.accuracy:.1%} and {name} {other.accuracy:.1%}"
            return f"{scores}, but on other validation items, since the seeds differ. {sizes}"
        if self.measure != other.measure:
            return f"{lead_in_words('The run shown', self.correct, name, other.correct, parts.validation)} {sizes}"
        return f"{other.lead_of('The run shown', self.credits, name)} {sizes}"


def _baseline(method: Method | None, model: Classifier, parts: Parts) -> ModelCurve:
    request = like_request(baseline_for(method, parts.data.kind), model, parts)
    with watch_as("Training the baseline", 0, 1):
        baseline = curve_for(request, parts)
        # The baseline must be allowed to grow as large as the model that was asked for.
        if isinstance(model, Votes) and len(model.reasonable_points_) > baseline.sizes.max():
            grows = request.method.along == "lam" and model.lam_ < baseline.values[-1]
            return curve_for(request.but(lam=model.lam_), parts) if grows else baseline
    return baseline


class Preview(NamedTuple):
    """What a run can show before it is finished: its costs, and then a model at the λ that was last shown."""

    costs: HasCosts | None = None
    result: Result | None = None


def _previewer(request: Request, parts: Parts, show: Callable[[Preview], None], near: Any, started: float) -> Onlooker:
    costs = None

    def show_costs(similarity: Any) -> None:
        nonlocal costs
        if request.method.has_costs:
            show(Preview(costs := similarity))

    def show_model(path: ModelPath) -> None:
        if path.values[-1] == near:
            with looking_on():
                curve = _scored(request.method.title, path, parts, measure_of(request.settings["measure"], parts.train))
                baseline = _baseline(request.method, curve.models[-1], parts)
            run = Run(parts, request, curve, baseline, time.perf_counter() - started)
            show(Preview(costs, Result(run, len(curve.values) - 1)))

    # Of several candidates, the one shown might not be the one that wins.
    return Onlooker(show_costs, show_model) if len(request.method.candidates(request.settings)) == 1 else Onlooker()


def _estimate(request: Request, parts: Parts) -> Estimate | None:
    """A path needs no folds, which is as if its λ were given."""
    plan, baseline = Plan(), baseline_for(request.method, parts.data.kind)
    for method, settings in ((baseline, {}), (request.method, dict(request.changed))):
        settings |= {"lam": 1.0} if method.along == "lam" else {}
        with suppress(InputError):  # the fit will name the fault
            plan = plan_of(method, settings, parts.train, len(parts.validation)).plus(plan)
    return timed(plan, parts.train)


def train_run(request: Request, parts: Parts, show: Callable[[Preview], None] | None = None, near: Any = None) -> Run:
    """`show` hears of each stage as it ends. `near` is the place on the path that is wanted first."""
    started = time.perf_counter()
    with caching():
        foretell(partial(_estimate, request, parts))
        if show is not None and request.method.has_costs and request.whole_path in _being_fitted:
            # This run will only wait for that fit, and see none of its stages. The costs are shared through the cache.
            unfitted = request.estimator()._unfitted_similarity(request.seed)
            show(Preview(unfitted.fit(parts.train.items, parts.train.labels)))
        with looking_on(_previewer(request, parts, show, near, started) if show else Onlooker()):
            curve = curve_for(request.whole_path, parts)
        if curve.step_of(request.place) is None:
            curve = curve_for(request, parts)
        baseline = _baseline(request.method, curve.models[curve.step_of(request.place) or 0], parts)
    return Run(parts, request, curve, baseline, time.perf_counter() - started)


def check_fits(model: Classifier, data: Dataset) -> None:
    """Whether a model from a file can be scored on this data."""
    known = [str(name) for name in model.classes_.tolist()]
    if set(data.required_labels()) != set(known):
        raise InputError(f"It was trained on other classes: {listed(map(quoted, known))}.")
    reading = reading_of(model)
    if (reading.kind or data.kind, reading.tokens, reading.joined) != (
        data.kind,
        data.reading.tokens,
        data.reading.joined,
    ):
        raise InputError("It was trained on another kind of item.")
    if reading.features and reading.features != data.features:
        raise InputError("It was trained on other features.")
    model.predict(data.items[:1])


def given_run(model: Classifier, parts: Parts) -> Run:
    """A fitted model from elsewhere, beside the baseline."""
    check_fits(model, parts.data)
    labels, measure = labels_for(model.classes_, parts.validation), measure_of(model.measure, parts.train)
    curve = Curve.of(OneModel(model), parts.validation.items, labels, measure)
    with caching():
        return Run(
            parts, None, ModelCurve(**vars(curve), name="The model", models=[model]), _baseline(None, model, parts)
        )


def own_matrix_curve(costs: FixedCosts, result: Result, place: float | None) -> ModelCurve:
    """A user's matrix under the classifier that the learned one got: the same refit, and the same λ if it is fixed."""
    parts = result.run.parts
    request = like_request(method_named("costs", parts.data.kind), result.model, parts)
    own = {name: value for name, value in costs.get_params().items() if name != "tree_distance"}
    return fit_curve(request.method.title, [request.estimator(**own)], parts, place)
