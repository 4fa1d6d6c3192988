"""The paper's generalisation bounds, from the uniform stability of the programme."""

import math
from dataclasses import dataclass, replace

import numpy as np

from gesl.errors import InputError, check_choice, check_count, check_number
from gesl.learn.programme import LN2, LOSSES
from gesl.theory.bound import Bound


@dataclass(frozen=True)
class LengthTail:
    """Pr[length ≥ k] < U ρ^k. Fitted to a sample, these are estimates, and Theorem 7 is only as good as they are."""

    u: float
    rho: float

    @classmethod
    def fitted(cls, lengths: np.ndarray) -> "LengthTail":
        """ρ is the geometric decay above the upper quartile, and U the least that covers every length seen."""
        start = np.quantile(lengths, 0.75, method="lower")
        excess = max(float((lengths[lengths >= start] - start).mean()), 0.5)
        rho, distinct = excess / (1 + excess), np.unique(lengths)
        survival = 1 - np.searchsorted(np.sort(lengths), distinct) / len(lengths)
        log_u = float((np.log(survival) - distinct * math.log(rho)).max())
        if log_u < 700:
            return cls(math.exp(log_u) * (1 + 1e-9), rho)
        # A root of a bound on a probability is a bound too, and its U fits in a float.
        return cls(math.exp(600), rho ** (600 / log_u))

    def length_bound(self, n: float, delta: float) -> float:
        return (math.log(2 * (n + 2) / delta) + math.log(self.u)) / -math.log(self.rho)


@dataclass(frozen=True)
class StabilityBound(Bound):
    """With probability 1 − δ, the expected pair loss is at most `value`, the sum of the three `terms`."""

    empirical_loss: float
    n: float
    alpha: float
    beta: float
    eta_gamma: float
    max_length: float
    delta: float
    loss: str = "hinge"
    tail: LengthTail | None = None
    trees: bool = False

    @property
    def w(self) -> float:
        """Bounds the norm of a count matrix. A chain against a star both deletes and inserts, so trees need √2."""
        length = self.max_length if self.tail is None else self.tail.length_bound(self.n, self.delta)
        return length * math.sqrt(2) if self.trees else length

    @property
    def trivial(self) -> float:
        """All-zero costs lose no more than this, so a larger bound says nothing."""
        return float(LOSSES[self.loss](max(self.eta_gamma, LN2)))

    @property
    def _reach(self) -> float:
        return max(self.w * math.sqrt(self.trivial / self.beta), LN2 + self.eta_gamma)

    @property
    def kappa(self) -> float:
        lipschitz = 2 * self._reach * self.w if self.loss == "squared_hinge" else self.w
        return 2 * (2 + self.alpha) * lipschitz**2 / (self.alpha * self.beta)

    @property
    def terms(self) -> tuple[float, float, float]:
        if self.loss == "hinge":
            spread = (2 * self.w / math.sqrt(self.beta * self.trivial) + 3) * self.trivial
        else:
            spread = float(LOSSES[self.loss](self._reach))
        confidence = math.log((2 if self.tail is None else 4) / self.delta)
        deviation = (2 * self.kappa + (2 + self.alpha) / self.alpha * spread) * math.sqrt(confidence / (2 * self.n))
        return self.empirical_loss, 2 * self.kappa / self.n, deviation

    @property
    def informative_n(self) -> float:
        """The number of items from which the bound would say something, all else being equal."""
        low, high = 0.0, 200.0
        if self.at(10**high).vacuous:
            return math.inf
        while high - low > 1e-9:
            middle = (low + high) / 2
            low, high = (middle, high) if self.at(10**middle).vacuous else (low, middle)
        return 10**high

    def at(self, n: float) -> "StabilityBound":
        return replace(self, n=n)


def stability_bound(
    *,
    empirical_loss: float,
    n: int,
    alpha: float,
    beta: float,
    eta_gamma: float,
    max_length: float | None = None,
    delta: float = 0.05,
    loss: str = "hinge",
    lengths: np.ndarray | None = None,
    trees: bool = False,
) -> StabilityBound:
    """Theorem 5 for any `loss`, which for the hinge is Theorem 6. `n` is N_T, and `alpha` is pairs / N_T².

    Given the items' `lengths` in place of `max_length`, it is Theorem 7, which needs no greatest length.

    Examples
    --------
    >>> bound = gesl.stability_bound(empirical_loss=0.1363, n=1000, alpha=0.1, beta=1e-4, eta_gamma=0.3, max_length=14)
    >>> f"{bound.value:.3g}", bool(bound.vacuous)
    ('7.24e+06', True)
    """
    if lengths is not None:
        lengths = np.asarray(lengths).ravel()
        if lengths.dtype.kind not in "iuf" or not len(lengths) or not (np.isfinite(lengths) & (lengths >= 0)).all():
            raise InputError("lengths must hold the length of each training item. Give numbers of at least 0.")
    return StabilityBound(
        check_number("empirical_loss", empirical_loss, closed=True),
        check_count("n", n),
        check_number("alpha", alpha),
        check_number("beta", beta),
        check_number("eta_gamma", eta_gamma, closed=True),
        check_number("max_length", max_length) if lengths is None else float(np.max(lengths)),
        check_number("delta", delta, 0, 1),
        check_choice("loss", loss, LOSSES),
        None if lengths is None else LengthTail.fitted(lengths),
        trees,
    )
