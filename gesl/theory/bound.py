"""What the generalisation bounds share."""

from abc import ABC, abstractmethod


class Bound(ABC):
    @property
    @abstractmethod
    def terms(self) -> tuple[float, float, float]:
        """The training loss, the stability term and the deviation term."""

    @property
    @abstractmethod
    def trivial(self) -> float:
        """What learning nothing loses at most, so that a larger bound says nothing."""

    @property
    def value(self) -> float:
        return sum(self.terms)

    @property
    def vacuous(self) -> bool:
        return self.value >= self.trivial
