"""Triage from start to end, quick findings first."""

from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

from gesl.data.dataset import Dataset
from gesl.data.labels import spelled_like
from gesl.model_selection.splits import check_classes
from gesl.edit.items import as_items, form_of
from gesl.errors import InputError, check_count, located
from gesl.models.vectors.space import as_vectors
from gesl.cache import caching
from gesl.triaging import oddities, soundness
from gesl.triaging.comparison import Validated, concluded, cross_validated, ranking
from gesl.triaging.curve import learning_curve
from gesl.triaging.methods import methods_for
from gesl.triaging.pool import pool_of
from gesl.triaging.results import Comparison, Finding, LearningCurve, Suspects, Triage
from gesl.triaging.shortcuts import shortcuts
from gesl.triaging.suspects import suspects
from gesl.work import thread_count, watch_as


def triage(
    data: Dataset,
    test: Dataset | None = None,
    seed: int = 0,
    *,
    n_jobs: int | None = None,
    on_step: Callable[[Triage], None] | None = None,
) -> Triage:
    """Is the data sound, which labels look wrong, which of six methods suits it, and would more data help?

    Without a `test` set, a fifth of the items is held out. Large sets are sampled, and the result's `notices` say so.
    `on_step` is called with the result so far after each step, quick findings first.
    """
    check_count("The seed", seed, 0, 2**32 - 1)
    thread_count(n_jobs)
    test = _checked(data, test)
    with caching():
        for result in _steps(data, test, seed, n_jobs):
            if on_step is not None:
                on_step(result)
    return result


def _checked(data: Dataset, test: Dataset | None) -> Dataset | None:
    """The test set, with its labels spelled as in training."""
    if not isinstance(data, Dataset) or not isinstance(test, Dataset | None):
        raise InputError("Triage takes a Dataset, and another as the test set. Make them with gesl.read.")
    labels = data.required_labels()
    with located(data.name):
        check_classes(labels)
    for one in filter(None, (data, test)):
        with located(one.name):
            (as_vectors if one.kind == "vectors" else as_items)(one.items)
    if test is None:
        return None
    if not len(test) or (form_of(test.items[0]), test.features) != (form_of(data.items[0]), data.features):
        raise InputError(f"{test.name} holds no items like those of {data.name}. Read it with reading=data.reading.")
    spelled = spelled_like(test.required_labels(), sorted(set(labels)))
    return replace(test, labels=spelled if data.reading.merge_labels else test.labels)


def _quick_findings(data: Dataset, test: Dataset | None, seed: int) -> list[Finding]:
    copies = soundness.copies_of(data)
    findings = [soundness.balance(data), soundness.repeats(data, copies), soundness.clashes(data, copies)]
    if test is not None:
        findings.append(soundness.leaks(data, copies, test))
    if data.kind == "vectors":
        values = np.array(data.items)
        findings += [oddities.wild_values(data, values), oddities.odd_columns(data, values)]
    else:
        findings += [oddities.odd_lengths(data), oddities.rare_symbols(data)]
    return [*findings, shortcuts(data, seed)]


def _steps(data: Dataset, test: Dataset | None, seed: int, n_jobs: int | None) -> Iterator[Triage]:
    with watch_as("Checking the data", 0, 0.03):
        findings = _quick_findings(data, test, seed)
    yield (result := Triage(data, test, seed, soundness.soundness(findings)))
    try:
        with watch_as("Comparing items", 0.03, 0.1):
            pool = pool_of(data, test, seed, n_jobs)
        result = replace(result, soundness=soundness.soundness([*findings, soundness.near_repeats(pool)]))
        pool.check_enough()
    except InputError as error:  # too few items or too long ones: what was found so far still stands
        why = str(error)
        yield replace(result, suspects=Suspects(why), comparison=Comparison(why), curve=LearningCurve(why))
        return
    result = replace(result, train_items=len(pool.train), test_items=len(pool.test), notices=tuple(pool.notices))
    yield result

    methods = methods_for(pool)
    validated: list[Validated] = []
    # The first four are quick, and are all that the suspects need.
    for group, start, end in ((methods[:4], 0.1, 0.3), (methods[4:5], 0.35, 0.55), (methods[5:], 0.55, 0.8)):
        with watch_as("Cross-validating the methods", start, end):
            outcomes = cross_validated(pool, [(method, 1) for method in group], n_jobs)
        validated += [one for one in outcomes if isinstance(one, Validated)]
        notices = [one for one in outcomes if isinstance(one, str)]
        so_far = Comparison(f"{len(validated)} of {len(methods)} methods are done.", [one.score for one in validated])
        result = replace(result, comparison=so_far, notices=(*result.notices, *notices))
        if result.suspects is None:
            with watch_as("Judging the labels", end, 0.35):
                result = replace(result, suspects=suspects(pool, validated, n_jobs))
        yield result
    with watch_as("Scoring the test items", 0.8, 0.92):
        comparison = concluded(pool, validated, n_jobs)
    notices = [notice for score in comparison.scores for notice in score.notices]
    yield (result := replace(result, comparison=comparison, notices=(*result.notices, *notices)))
    with watch_as("Drawing the learning curve", 0.92, 1):
        curve = learning_curve(pool, ranking(validated), comparison.learned, n_jobs)
    yield replace(result, curve=curve)
