"""How long work will take on this machine: its plan, at the pace of a timed sample."""

import time
from collections.abc import Callable, Sequence

import numpy as np

from gesl.cache import Cache, caching
from gesl.choices import LADDER
from gesl.countdown import Estimate
from gesl.data.dataset import Dataset
from gesl.learn.sparse_lp import weight_path
from gesl.method import Method, Settings, resolved
from gesl.model_selection.splits import sample
from gesl.models.estimator import Plan
from gesl.models.levenshtein import Levenshtein
from gesl.tuning.folds import Folds, comparable_items
from gesl.work import limit_threads, thread_count, watch

_WORTH_SAYING = 8.0  # seconds
_SAMPLE_WORK = 2e8
# The side of the programme that is timed, and its nanoseconds on the machine for which the plans are written.
_PROGRAMME_SIDE, _PROGRAMME_WORK = 400, 3e7
_THREAD_GAIN = 0.9
_CURVE_SHARE = 0.4


def _nanoseconds(work: Callable[[], object]) -> float:
    with watch(), limit_threads(1), caching(Cache(0)):
        started = time.perf_counter_ns()
        work()
        return time.perf_counter_ns() - started


def _comparing_pace(data: Dataset) -> float:
    kind = data.item_kind
    work, measure = kind.pair_work(data.items), kind.measure_among(data.items)
    some = sample(data, int(np.clip((_SAMPLE_WORK / work) ** 0.5, 4, 400))).items
    measure(some[:1], some[:1])  # loads the kernels
    return _nanoseconds(lambda: measure(some, some)) / (work * len(some) ** 2)


def _solving_pace() -> float:
    rng = np.random.default_rng(0)
    matrix, signs = rng.uniform(-1, 1, (_PROGRAMME_SIDE,) * 2), rng.choice([-1.0, 1.0], _PROGRAMME_SIDE)
    next(weight_path(matrix[:9, :9].copy(), signs[:9], [0.1]))  # loads the kernels
    return _nanoseconds(lambda: [*weight_path(matrix, signs, LADDER[:13])]) / _PROGRAMME_WORK


def timed(plan: Plan, data: Dataset) -> Estimate | None:
    threads = 1 + _THREAD_GAIN * (thread_count() - 1)
    if (plan.comparing + plan.solving) / threads < _WORTH_SAYING * 1e9 / 2:
        return None
    seconds = (plan.comparing * _comparing_pace(data) + plan.solving * _solving_pace()) / threads / 1e9
    return Estimate(seconds, plan.notices) if seconds >= _WORTH_SAYING else None


def plan_of(method: Method, settings: Settings, train: Dataset, scored: int) -> Plan:
    """One fit, and its predictions for so many items."""
    model = method.build(**settings)
    plan = model.plan(model.training_set(train.items, train.labels))
    return plan._replace(comparing=plan.comparing + scored * plan.predicting)


def _in_folds(method: Method, settings: Settings, folds: Folds) -> Plan:
    """Candidates share their comparisons."""
    rest = folds.rest(0)
    one = plan_of(method, settings, rest, len(folds.train) - len(rest))
    return Plan(one.comparing * folds.count, one.solving * folds.count * len(method.candidates(settings)))


def fit_plan(method: Method, settings: Settings, train: Dataset, scored: int) -> Plan:
    """Of `fit_method`, and of scoring so many items."""
    plan = plan_of(method, settings, train, scored)
    if len(method.candidates(settings)) == 1:
        return plan
    return plan.plus(_in_folds(method, settings, Folds.of(sample(train, comparable_items(train)), 0)))


def comparison_plan(methods: Sequence[Method], folds: Folds, tested: int) -> Plan:
    """Of triage's methods: in folds; and if any items are `tested`, then once more, and along a learning curve."""
    total, dearest = Plan(), Plan()
    for method in methods:
        if len({*folds.train.required_labels()}) <= method.max_classes:
            in_folds = _in_folds(method, {}, folds)
            own = in_folds.plus(plan_of(method, {}, folds.train, tested), bool(tested))
            if method.similarity and resolved(method.similarity) is Levenshtein:  # it reads triage's table of distances
                own, in_folds = own._replace(comparing=0), in_folds._replace(comparing=0)
            total, dearest = total.plus(own), max(dearest, in_folds, key=lambda one: one.comparing + one.solving)
    return total.plus(dearest, _CURVE_SHARE * bool(tested))
