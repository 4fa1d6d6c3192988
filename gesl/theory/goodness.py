"""(ε, γ, τ)-goodness of a similarity, after Balcan, Blum and Srebro, and the landmarks that it calls for."""

import math
from dataclasses import dataclass, replace

import numpy as np


@dataclass(frozen=True)
class Goodness:
    """`margins` holds each item's ℓ g(x): how much more like its own class's points it is than like the others."""

    margins: np.ndarray
    tau: float
    balanced_margins: np.ndarray

    @classmethod
    def measured(
        cls, similarities: np.ndarray, item_in_class: np.ndarray, point_in_class: np.ndarray, tau: float
    ) -> "Goodness":
        """From items × points, which are a share `tau` of the landmarks."""
        signs, votes = np.where(item_in_class, 1, -1), similarities * np.where(point_in_class, 1, -1)
        by_side = (votes[:, point_in_class].mean(axis=1) + votes[:, ~point_in_class].mean(axis=1)) / 2
        return cls(signs * votes.mean(axis=1), tau, signs * by_side)

    @property
    def balanced(self) -> "Goodness":
        """With both sides' points weighing the same in all. In the plain mean, K's offset can swamp g."""
        return replace(self, margins=self.balanced_margins)

    @property
    def gammas(self) -> np.ndarray:
        """Margins worth looking at."""
        return np.linspace(0, max(float(np.quantile(np.abs(self.margins), 0.95)), 1e-6), 101)[1:]

    def violations(self, gamma: float) -> float:
        """ε by Definition 1."""
        return float((self.margins < gamma).mean())

    def hinge(self, gamma: float) -> float:
        """ε by Definition 2."""
        return float(np.maximum(0, 1 - self.margins / gamma).mean())


def landmarks_for_margin(gamma: float, tau: float, delta: float) -> float:
    """Theorem 1: with so many landmarks, a separator with error ε + δ at margin γ/2 exists."""
    return 2 / tau * math.log(2 / delta) * (1 + 8 / gamma**2)


def landmarks_for_hinge(gamma: float, tau: float, delta: float, slack: float) -> float:
    """Theorem 2, for a hinge loss of ε + `slack`. It holds for δ ≤ γ · slack / 4."""
    return 2 / tau * math.log(2 / delta) * (1 + 16 / (slack * gamma**2))
