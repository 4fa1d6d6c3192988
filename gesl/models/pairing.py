"""From labelled items to pairs: the automatic settings, their caps, and the pairs themselves."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from gesl.cache import cached, digest
from gesl.choices import BETAS
from gesl.config import allowed_items, allowed_work, check_work
from gesl.edit.alphabet import encode
from gesl.edit.compare import cost_matrix, typical_work
from gesl.edit.items import Item, as_items, identity_of
from gesl.edit.matching import Matcher
from gesl.errors import InputError, Notice, sample_notices
from gesl.learn.pairs import levenshtein_pairs, pair_count, partners_per_side, random_pairs
from gesl.model_selection.splits import Items, stratified_sample
from gesl.work import watch_as

DEFAULT_ALPHA = 0.1
DEFAULT_MAX_PAIRS = 200_000

_TIGHT_CLUSTERS = 0.92
_FEWEST_PARTNERS = 10
_FEWEST_PAIRS = 2_000
_SCRIPT_WORK = 1e10  # a third of a stage, since folds learn the costs again
_MOST_ITEMS_BY_DISTANCE = 3_000


def automatic_pairing(classes: np.ndarray, distances: np.ndarray) -> str:
    """Where neighbours nearly always agree, a class is several tight clusters, and random pairs would join them."""
    nearest = np.nanargmin(distances, axis=1)
    return "levenshtein" if (classes[nearest] == classes[: len(nearest)]).mean() >= _TIGHT_CLUSTERS else "random"


def automatic_beta(median_distance: float, items: int, given_pairs: int | None = None) -> float:
    """Longer scripts need smaller costs, and so a heavier penalty for the same effect. So do fewer items or pairs."""
    scarcity = 1_000 / items if given_pairs is None else min(100, 300_000 / given_pairs)
    wanted = 1e-4 * (median_distance / 6) ** 2 * max(1, scarcity)
    return min(BETAS, key=lambda beta: abs(math.log(beta / wanted)))


def automatic_eta(pairing: str) -> float:
    """Given pairs are mostly easy. Only a margin above ln 2 lets B2 reach 0, so that alike ones still lower costs."""
    return {"random": 0.3, "levenshtein": 0.5, "given": 1.0}[pairing]


@dataclass(frozen=True)
class PairPlan:
    """Each of the `chosen` items meets so many `partners` of its class, and as many of the others."""

    chosen: np.ndarray
    partners: int
    alpha: float
    notices: list[Notice]
    work: float = 0.0


def plan_pairs(
    matcher: Matcher, classes: np.ndarray, alpha: float | None, pairing: str, max_pairs: int, seed: int
) -> PairPlan:
    """An `alpha` of None is automatic: it falls to stay within `max_pairs`, and then the items are sampled."""
    total = len(classes)
    script_work, distance_work = typical_work(matcher, in_matrix=False), typical_work(matcher, in_matrix=True)
    chosen, notices = np.arange(total), []
    if alpha is not None:
        partners = partners_per_side(alpha, total)
    else:
        most = min(max_pairs, max(_FEWEST_PAIRS, int(allowed_work(_SCRIPT_WORK) / script_work)))
        size = min(total, max(most // (2 * _FEWEST_PARTNERS), min(most // 2, round((most / DEFAULT_ALPHA) ** 0.5))))
        if pairing == "levenshtein":
            affordable = max(50, int((allowed_work(_SCRIPT_WORK) / distance_work) ** 0.5))
            size = min(size, allowed_items(_MOST_ITEMS_BY_DISTANCE), affordable)
        chosen = stratified_sample(classes, size, seed)
        wanted = partners_per_side(DEFAULT_ALPHA, size)
        partners = min(wanted, most // (2 * size))
        alpha = DEFAULT_ALPHA if partners == wanted else 2 * partners / size
        notices = sample_notices("The costs are learned from", size, total)
        if partners < wanted:
            text = f"α is lowered from {DEFAULT_ALPHA:g} to {alpha:.2g}, to stay within {most:,} pairs."
            notices.append(Notice("sampled", text))

    pairs = pair_count(classes[chosen], partners)
    entries = min(float(matcher.x.lengths.mean()), matcher.code_count**2)
    work = pairs * script_work + (len(chosen) ** 2 * distance_work if pairing == "levenshtein" else 0)
    check_work(
        f"Learning from {pairs:,} pairs",
        work,
        pairs * (130 + 13 * entries),
        "Lower alpha or leave it on auto, pair at random, or use fewer or shorter items.",
    )
    return PairPlan(chosen, partners, alpha, notices, work)


def make_pairs(
    matcher: Matcher, items: list[Item], classes: np.ndarray, plan: PairPlan, pairing: str, seed: int
) -> np.ndarray:
    """Pairs of indices into all the `items`, which `matcher` compares with themselves."""

    def pair_up() -> np.ndarray:
        rng, own = np.random.default_rng(seed), classes[plan.chosen]
        if pairing == "random":
            return plan.chosen[random_pairs(own, plan.partners, rng)]
        sample = [items[index] for index in plan.chosen]
        method = "zhang-shasha" if matcher.method == "strings" else matcher.method

        def distances(rows: slice) -> np.ndarray:
            with watch_as("Finding near and far partners", rows.start / len(sample), rows.stop / len(sample)):
                x, y = encode([], sample[rows], sample)
                return cost_matrix(Matcher(x, y, method))

        return plan.chosen[levenshtein_pairs(own, plan.partners, rng, distances)]

    return cached(("pairs", matcher.key, digest(classes, plan.chosen), plan.partners, pairing, seed), pair_up)


def given_pairs(
    left: Items, right: Items, same: ArrayLike | None, seed: int
) -> tuple[list[Item], np.ndarray, np.ndarray, int]:
    """The left items and then the right, pairs of indices into them, which are alike, and how many were drawn."""
    sources, targets = as_items(left), as_items(right)
    items, n = as_items([*sources, *targets]), len(sources)
    alike = np.ones(n, bool) if same is None else np.asarray(same)
    if not n == len(targets) == alike.size or not n:
        raise InputError("left, right and same must be equally long, and not empty. Give one of each for a pair.")
    if not all(answer in (-1, 0, 1) for answer in alike.ravel().tolist()):
        raise InputError("same must hold True for an alike pair and False for an unlike one.")
    alike = alike.ravel() > 0
    drawn = _unlike_pairs(sources, targets, seed) if alike.all() else np.zeros((0, 2), np.int64)
    pairs = np.vstack([np.column_stack([np.arange(n), np.arange(n)]), drawn]) + np.array([0, n])
    return items, pairs, np.append(alike, np.zeros(len(drawn), bool)), len(drawn)


def _unlike_pairs(left: list[Item], right: list[Item], seed: int) -> np.ndarray:
    """Pairs (i, j) of a left item and another row's right item, unless the user gave that very pair as alike."""
    sources, targets = list(map(identity_of, left)), list(map(identity_of, right))
    given = set(zip(sources, targets, strict=True))
    order = np.random.default_rng(seed).permutation(len(left))
    drawn = zip(order, np.roll(order, 1), strict=True)
    unlike = [(i, j) for i, j in drawn if (sources[i], targets[j]) not in given and sources[i] != targets[j]]
    return np.array(unlike, np.int64).reshape(-1, 2)
