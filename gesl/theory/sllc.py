"""SLLC's generalisation bound, as Sebban's slides "Supervised Metric Learning" (2014) print it."""

import math
from dataclasses import dataclass, replace

from gesl.errors import check_count, check_number
from gesl.theory.bound import Bound


@dataclass(frozen=True)
class SLLCBound(Bound):
    """With probability 1 − δ, the expected hinge loss at margin γ is at most `value`, the sum of the three `terms`.

    `tau` is the share of training items that the programme averages over, which here is all of them.
    """

    empirical_loss: float
    n: float
    beta: float
    gamma: float
    delta: float
    tau: float = 1.0

    @property
    def trivial(self) -> float:
        """The zero matrix loses this much, so a larger bound says nothing."""
        return 1.0

    @property
    def kappa(self) -> float:
        return (1 / (self.beta * self.gamma) + 2 / self.tau) / self.gamma

    @property
    def _deviation(self) -> float:
        return (self.kappa + 1) * math.sqrt(math.log(1 / self.delta) / 2)

    @property
    def terms(self) -> tuple[float, float, float]:
        return self.empirical_loss, self.kappa / self.n, self._deviation / math.sqrt(self.n)

    @property
    def informative_n(self) -> float:
        """The number of items from which the bound would say something, all else being equal: a quadratic in √n."""
        if (room := self.trivial - self.empirical_loss) <= 0:
            return math.inf
        return ((self._deviation + math.sqrt(self._deviation**2 + 4 * room * self.kappa)) / (2 * room)) ** 2

    def at(self, n: float) -> "SLLCBound":
        return replace(self, n=n)


def sllc_bound(
    *, empirical_loss: float, n: int, beta: float, gamma: float, delta: float = 0.05, tau: float = 1.0
) -> SLLCBound:
    """The slides' bound for one matrix. Its constants differ from those of their own general theorem.

    Examples
    --------
    >>> bool(gesl.sllc_bound(empirical_loss=0.1, n=500, beta=1e-3, gamma=0.1).vacuous)
    True
    """
    return SLLCBound(
        check_number("empirical_loss", empirical_loss, closed=True),
        check_count("n", n),
        check_number("beta", beta),
        check_number("gamma", gamma),
        check_number("delta", delta, 0, 1),
        check_number("tau", tau, 0, 1),
    )
