"""The paper's claims, each put to a rerun. Where the paper's wording is loose, the claim says how it is read."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from gesl.papers.comparison import Comparison, p_text, resampled_p_value
from gesl.papers.rerun import Rerun
from gesl.theory.certificate import SIGNIFICANCE


class Claim(NamedTuple):
    claim: str
    held: bool | np.bool_
    evidence: str


def claims_of(rerun: Rerun) -> list[Claim]:
    own = _word_claims if rerun.protocol.name == "words" else _digit_claims
    ours, *others = _means(rerun.comparisons["neighbours"])[:, -1]
    evidence = f"{ours:.1f}%, against {others[0]:.1f}% and {others[1]:.1f}%"
    nearest = Claim("By the nearest neighbour, GESL beats Levenshtein and the transducer", ours > max(others), evidence)
    claims = [*_leads(rerun.comparisons["cost_items"]), *own(rerun), nearest]
    return [claim._replace(held=bool(claim.held)) for claim in claims]


def _means(study: Comparison, field: str = "test") -> np.ndarray:
    """Methods × x, with accuracies in per cent."""
    return np.array([series.values(field).mean(axis=1) for series in study.series]) * (100 if field == "test" else 1)


def _leads(study: Comparison) -> Iterator[Claim]:
    ours, *others = study.series
    for other in others:
        leads = study.judged(ours, "test") - study.judged(other, "test")
        corrected, plain = study.p_value(leads), resampled_p_value(leads, study.design.sizes.test, math.inf)
        yield Claim(
            f"GESL is significantly more accurate than {other.method.phrase}",
            leads.mean() > 0 and corrected < SIGNIFICANCE,
            f"{100 * leads.mean():+.1f} points; {p_text(corrected)}, or {p_text(plain)} by the plain t-test",
        )


def _first(claim: str, study: Comparison, holds: np.ndarray, low: float, high: float) -> Claim:
    """That something first `holds` at an x from `low` to `high`."""
    x = study.xs[holds.argmax()]
    return Claim(claim, holds.any() and low <= x <= high, f"first with {x:,g} items" if holds.any() else "at no size")


def _settles(study: Comparison, by: int) -> Claim:
    ours = _means(study)[0]
    return _first(f"GESL is within half a point of its best by {by:,} items", study, ours >= ours.max() - 0.5, 0, by)


def _everywhere(claim: str, study: Comparison, leads: np.ndarray, low: float, high: float) -> Iterator[Claim]:
    """That `leads` are positive for x from `low` to `high`. A quick run may have no such x."""
    xs = np.array(study.xs)
    if len(leads := leads[(low <= xs) & (xs <= high)]):
        span = f"{leads.min():+.1f} to {leads.max():+.1f}" if len(leads) > 1 else f"{leads[0]:+.1f}"
        yield Claim(claim, (leads > 0).all(), f"a lead of {span} points")


def _word_claims(rerun: Rerun) -> Iterator[Claim]:
    study = rerun.comparisons["cost_items"]
    (ours, plain, rival), sizes = _means(study), _means(study, "size")[:, -1]
    evidence = f"{sizes[0]:.0f} points, against {sizes[1]:.0f} and {sizes[2]:.0f}"
    yield Claim("GESL needs at most a third of the points of either", 3 * sizes[0] <= sizes[1:].min(), evidence)
    yield _first("GESL needs about 20 items (at most 50) to beat Levenshtein", study, ours > plain, 0, 50)
    yield _settles(study, 500)
    yield _first("The transducer needs about 200 (100 to 500) to beat Levenshtein", study, rival > plain, 100, 500)

    study = rerun.comparisons["alpha"]
    random, near, *others = _means(study)
    worst = np.minimum(random, near) - np.max(others, axis=0)
    yield from _everywhere("With either pairing, GESL beats both even at α = 0.01", study, worst, 0, 0.01)
    yield from _everywhere("Random pairs beat Levenshtein pairs up to α = 0.4", study, random - near, 0, 0.4)
    yield from _everywhere("Levenshtein pairs beat random pairs from α = 0.6", study, near - random, 0.6, 1)

    study = rerun.comparisons["classifier_items"]
    (ours, *others), sizes = _means(study), _means(study, "size")
    claim = "GESL beats both, whatever the classifier's training size"
    yield from _everywhere(claim, study, ours - np.max(others, axis=0), 0, math.inf)
    fewer = sizes[0] < sizes[1:].min(axis=0)
    yield Claim("GESL has the fewest points at every such size", fewer.all(), f"at {fewer.sum()} of {len(fewer)}")
    if len(late := sizes[0][np.array(study.xs) >= 400]) > 1:
        claim = "GESL's size grows by under a quarter beyond 400 training items"
        yield Claim(claim, late[-1] < 1.25 * late[0], f"from {late[0]:.0f} to {late[-1]:.0f} points")
    yield from _lengths(rerun)


def _lengths(rerun: Rerun) -> Iterator[Claim]:
    model, data = rerun.example, rerun.data
    if {*model.reasonable_labels_} != {*model.classes_}:
        return
    words, points = (
        np.array([np.array([*map(len, items)])[np.array(labels) == name].mean() for name in model.classes_])
        for items, labels in ((data.items, data.labels), (model.reasonable_items_, model.reasonable_labels_))
    )
    short, long = words.argmin(), words.argmax()
    yield Claim(
        "The shorter class's points are shorter than its words, and the longer's longer",
        points[short] < words[short] and points[long] > words[long],
        "; ".join(f"{model.classes_[at]}: {points[at]:.1f} letters against {words[at]:.1f}" for at in (short, long)),
    )


def _digit_claims(rerun: Rerun) -> Iterator[Claim]:
    study = rerun.comparisons["cost_items"]
    (ours, plain, rival), sizes = _means(study), _means(study, "size")[:, -1]
    evidence = f"{sizes[0]:.0f} points, against {sizes[1]:.0f} and {sizes[2]:.0f}"
    yield Claim("GESL needs fewer points than both", sizes[0] < sizes[1:].min(), evidence)
    evidence = f"{rival.max():.1f}% at best, against {plain[0]:.1f}%"
    yield Claim("The transducer never matches Levenshtein", (rival < plain).all(), evidence)
    yield _first("GESL needs only 100 items to match Levenshtein", study, ours >= plain, 0, 100)
    yield _settles(study, 1_000)

    study = rerun.comparisons["alpha"]
    random, near, *others = _means(study)
    yield from _everywhere("Both always beat GESL with random pairs", study, np.min(others, axis=0) - random, 0, 1)
    yield from _everywhere("Levenshtein pairs beat random pairs up to α = 0.4", study, near - random, 0, 0.4)
    leads = near - np.max([random, *others], axis=0)
    yield from _everywhere("Levenshtein pairs beat all else for α from 0.05 to 0.4", study, leads, 0.05, 0.4)
    if (early := np.array(study.xs) <= 0.2).any() and not early.all():
        fall = near[-1] - near[early].max()
        evidence = f"{fall:+.1f} points at α = {study.xs[-1]:g}"
        yield Claim("Beyond α = 0.2, Levenshtein pairs lose a point or more", fall <= -1, evidence)

    labels = rerun.example.reasonable_labels_
    if odd := [origin for origin, label in zip(rerun.origins, labels, strict=True) if label == "odd"]:
        sevens = odd.count("7")
        yield Claim("Most of the odd points are sevens", 2 * sevens > len(odd), f"{sevens} of {len(odd)}")
