"""Triage from start to end, quick findings first."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pandas as pd

from gesl.cache import caching
from gesl.data.dataset import Dataset
from gesl.data.read import read
from gesl.edit.items import form_of
from gesl.errors import InputError, Notice, check_count, located
from gesl.method import Settings, aims_in
from gesl.methods import methods_for
from gesl.model_selection.measures import labels_for
from gesl.model_selection.splits import check_classes
from gesl.models.linear import MajorityClassifier
from gesl.models.training_set import ClassWeight
from gesl.settings import AUTO
from gesl.triaging import oddities, soundness
from gesl.triaging.comparison import concluded, ranking, score_of, standings
from gesl.triaging.curve import learning_curve
from gesl.triaging.pool import pool_of
from gesl.triaging.relatives import families
from gesl.triaging.results import Finding, LearningCurve, MethodComparison, Score, Suspects, Triage
from gesl.triaging.shortcuts import shortcuts
from gesl.triaging.suspects import suspects
from gesl.tuning.folds import Entry, Validated, cross_validate
from gesl.work import limit_threads, watch_as


def triage(
    data: "Dataset | pd.DataFrame",
    test: "Dataset | pd.DataFrame | None" = None,
    seed: int = 0,
    *,
    n_jobs: int | None = None,
    on_step: Callable[[Triage], None] | None = None,
    measure: str = AUTO,
    class_weight: ClassWeight = AUTO,
) -> Triage:
    """Is the data sound, which labels look wrong, which method suits it, and would more data help?

    Parameters
    ----------
    data : Dataset or DataFrame
        A large one is sampled, and the result's `notices` say so. A table is read as by `read`, which also takes
        the choice of columns and of groups.
    test : Dataset or DataFrame, optional
        Without one, the fifth of the items that `split` holds out.
    on_step : callable, optional
        Is called with the result so far after each step, quick findings first.
    measure, class_weight
        What the methods are judged by, and what each class counts for, as in `LandmarkClassifier`.

    Examples
    --------
    >>> result = gesl.triage(gesl.sample(words, 60))
    >>> result.soundness.answer, result.recommended.standing
    ('Yes. No check found a fault.', 'recommended')
    """
    check_count("The seed", seed, 0, 2**32 - 1)
    data = read(data) if isinstance(data, pd.DataFrame) else data
    test = _checked(data, read(test, reading=data.reading) if isinstance(test, pd.DataFrame) else test)
    aims = aims_in({"measure": measure, "class_weight": class_weight})
    MajorityClassifier(**aims).fit(data)  # so that a mistake in them is refused before any work
    with caching(), limit_threads(n_jobs):
        for result in _steps(data, test, seed, aims):
            if on_step is not None:
                on_step(result)
    return result


def recommend(data: Dataset, test: Dataset | None, seed: int, aims: Settings) -> Score:
    """Triage's winner, without its other answers. No test item is scored."""
    with caching():
        folds = pool_of(data, test, seed, will_test=False).folds(seed, aims)
        outcomes = cross_validate(folds, [Entry(method) for method in methods_for(data.kind) if method.role])
    return standings(folds, [one for one in outcomes if isinstance(one, Validated)])[0]


def _checked(data: Dataset, test: Dataset | None) -> Dataset | None:
    """The test set, with its labels spelled as in training."""
    if not isinstance(data, Dataset) or not isinstance(test, Dataset | None):
        raise InputError(
            "Triage takes a Dataset or a DataFrame, and another as the test set. Make them with gesl.read."
        )
    labels = data.required_labels()
    with located(data.name):
        check_classes(labels)
    for one in filter(None, (data, test)):
        with located(one.name):
            one.item_kind.check(one.items)
    if test is None:
        return None
    if not len(test) or (form_of(test.items[0]), test.features) != (form_of(data.items[0]), data.features):
        raise InputError(f"{test.name} holds no items like those of {data.name}. Read it with reading=data.reading.")
    test = replace(test, reading=replace(test.reading, merge_labels=data.reading.merge_labels))
    return replace(test, labels=labels_for(np.unique(labels), test))


def _quick_findings(data: Dataset, test: Dataset | None, seed: int) -> list[Finding]:
    copies = soundness.copies_of(data)
    findings = [soundness.balance(data), soundness.repeats(data, copies), soundness.clashes(data, copies)]
    if test is not None:
        findings.append(soundness.leaks(data, copies, test))
    if data.features:
        values = np.array(data.items)
        findings += [oddities.wild_values(data, values), oddities.odd_columns(data, values)]
    else:
        findings += [oddities.odd_lengths(data), oddities.rare_symbols(data)]
    return [*findings, shortcuts(data, seed)]


def _steps(data: Dataset, test: Dataset | None, seed: int, aims: Settings) -> Iterator[Triage]:
    with watch_as("Checking the data", 0, 0.03):
        findings = _quick_findings(data, test, seed)
    yield (result := Triage(data, test, seed, soundness.soundness(findings)))
    try:
        with watch_as("Comparing items", 0.03, 0.1):
            pool = pool_of(data, test, seed)
        result = replace(
            result, soundness=soundness.soundness([*findings, soundness.near_repeats(pool), families(pool, data)])
        )
        folds = pool.folds(seed, aims)
    except InputError as error:  # too few items or too long ones: what was found so far still stands
        why = str(error)
        yield replace(result, suspects=Suspects(why), comparison=MethodComparison(why), curve=LearningCurve(why))
        return
    result = replace(result, train_items=len(pool.train), test_items=len(pool.test), notices=tuple(pool.notices))
    yield result

    # Methods without a path are quick, and are all that the suspects need.
    methods = [method for method in reversed(methods_for(data.kind)) if method.role]
    groups = [[method for method in methods if not method.along], *([method] for method in methods if method.along)]
    edges, validated = [0.1, *np.linspace(0.35, 0.8, len(groups))], list[Validated]()
    for group, (start, end) in zip(groups, pairwise(edges), strict=True):
        with watch_as("Cross-validating the methods", start, end):
            outcomes = dict(zip(group, cross_validate(folds, [*map(Entry, group)]), strict=True))
        validated += [one for one in outcomes.values() if isinstance(one, Validated)]
        notices = [
            Notice("left_out", f"{method.long_title or method.title} was left out. {outcome}")
            for method, outcome in outcomes.items()
            if isinstance(outcome, InputError)
        ]
        scores = [score_of(folds, one) for one in validated]
        so_far = MethodComparison(
            f"{len(validated)} of {len(methods)} methods are done.", scores, measure=folds.measure
        )
        result = replace(result, comparison=so_far, notices=(*result.notices, *notices))
        if result.suspects is None:
            with watch_as("Judging the labels", end, end):
                result = replace(result, suspects=suspects(pool, folds, validated))
        yield result
    with watch_as("Scoring the test items", 0.8, 0.92):
        comparison = concluded(pool, folds, validated)
    notices = [notice for score in comparison.scores for notice in score.notices]
    yield (result := replace(result, comparison=comparison, notices=(*result.notices, *notices)))
    with watch_as("Drawing the learning curve", 0.92, 1):
        curve = learning_curve(folds, [one for one, _ in ranking(folds, validated)], comparison.learned)
    yield replace(result, curve=curve)
