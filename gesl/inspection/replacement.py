"""Stability, measured: replace one training item, learn again, and see how far the loss of any pair moves."""

from dataclasses import dataclass
from functools import partial

import numpy as np
from sklearn.base import clone

from gesl.cache import Cache, caching
from gesl.data.dataset import Dataset
from gesl.edit.compare import typical_work
from gesl.edit.items import Item, as_items
from gesl.errors import InputError, check_count
from gesl.inspection.guarantees import edit_bound
from gesl.learn.programme import LOSSES, residuals
from gesl.models.costs import GESL
from gesl.parallel import run_fits
from gesl.theory.certificate import SIGNIFICANCE
from gesl.work import watch_as

_STAGE = "Replacing one item at a time"
_TOLERANCE = 1e-6  # at the usual gap, the solver's own error is as large as what is measured
_MOST_PROBES = 20_000
_PROBE_WORK = 2e8


@dataclass(frozen=True)
class Replacement:
    """The change in loss, over the probing pairs, when `removed` gives way to `added`."""

    removed: Item
    added: Item
    largest: float
    mean: float


@dataclass(frozen=True)
class StabilityCheck:
    """The theory says that no replacement changes any pair's loss by more than `bound`, which is κ / N_T."""

    replacements: list[Replacement]
    bound: float
    probes: int

    @property
    def largest(self) -> float:
        return max(one.largest for one in self.replacements)

    def verdict(self) -> str:
        measured = (
            f"In {len(self.replacements)} replacements of one training item, the loss of {self.probes:,} held-out "
            f"pairs moved by at most {self.largest:.2g}. The theory allows κ/N_T = {_figure(self.bound)}"
        )
        if not 0 < self.largest <= self.bound:
            return measured + (", and that is exceeded." if self.largest else ".")
        return f"{measured}, which is {_figure(self.bound / self.largest)} times as much."


def _figure(value: float) -> str:
    return f"{float(f'{value:.2g}'):,.0f}" if 10 <= value < 1e12 else f"{value:.2g}"


def check_stability(
    costs: GESL, train: Dataset, held_out: Dataset, replacements: int = 4, seed: int = 0
) -> StabilityCheck:
    """`costs` was fitted on `train`. A held-out item of the same class takes an item's place in every pair.

    It concerns the programme's own C: unlearned costs are 0, and nothing is blended. The largest change is over a
    sample of replacements and pairs, so it can refute the bound, but not prove it.
    """
    check_count("replacements", replacements)
    if "pairs_" not in vars(costs) or costs.pairing_ == "given" or costs.pairs_.max() >= len(train):
        raise InputError("This check needs the pairs that the costs were learned from. Train the model on this data.")
    rng, items, spares = np.random.default_rng(seed), as_items(train.items), as_items(held_out.items)
    labels, spare_labels = np.array(train.required_labels()), np.array(held_out.required_labels())
    paired = np.unique(costs.pairs_)
    replaceable = rng.permutation(paired[np.isin(labels[paired], spare_labels)])[:replacements].tolist()
    if not replaceable or len(spares) < 2:
        raise InputError("This check needs held-out items of the training classes. Give more items.")
    swaps = [(at, int(rng.choice(np.flatnonzero(spare_labels == labels[at])))) for at in replaceable]

    # The newcomers' pairs should move the most, so they lead the probes.
    count = min(_MOST_PROBES, max(100, int(_PROBE_WORK / typical_work(costs._matcher(spares, None), in_matrix=False))))
    own = np.array([(spare, other) for other in range(len(spares)) for _, spare in swaps])
    probes = np.unique(np.vstack([own[: count // 2], rng.integers(len(spares), size=(count // 2, 2))]), axis=0)
    probes = probes[probes[:, 0] != probes[:, 1]]

    samples = [items, *([*items[:at], spares[spare], *items[at + 1 :]] for at, spare in swaps)]
    losses = partial(_probe_losses, costs, labels, spares, probes, np.equal(*spare_labels[probes].T))
    with watch_as(_STAGE, 0, 1):
        before, *after = run_fits(losses, samples, _STAGE)
    changes = np.abs(np.array(after) - before)
    bound = edit_bound(costs, SIGNIFICANCE, longest=max(map(len, spares)))
    found = [
        Replacement(items[at], spares[spare], float(change.max()), float(change.mean()))
        for (at, spare), change in zip(swaps, changes, strict=True)
    ]
    return StabilityCheck(found, bound.kappa / costs.n_items_, len(probes))


def _probe_losses(
    costs: GESL, labels: np.ndarray, spares: list[Item], probes: np.ndarray, alike: np.ndarray, items: list[Item]
) -> np.ndarray:
    """Solve the programme of `costs` again, on the same pairs of places in other `items`."""
    again = clone(costs).set_params(beta=costs.beta_, eta_gamma=costs.eta_gamma_, tol=_TOLERANCE, solver="dual")
    pairs = costs.pairs_
    with caching(Cache(0)):
        alphabet, matcher, _ = again._code(items)
        again._learn(items, alphabet, matcher, pairs, np.equal(*labels[pairs].T), costs.pairing_, 1, costs.n_items_)
    edit_costs = again.pair_dissimilarity(spares, probes, as_in_programme=True)
    return LOSSES[costs.loss](residuals(edit_costs, alike, again.b2_, again.eta_gamma_))
