"""How a model does on training items that it was not fitted to."""

from typing import NamedTuple, Self

import numpy as np
from scipy.special import bdtrc, ndtr

from gesl.errors import Notice
from gesl.model_selection.credits import credits_by

# Stricter than is usual, because the same scores chose among a dozen settings.
_LEVEL = 0.005


class OutOfFold(NamedTuple):
    """The `accuracy` on so many `items`, beside the `chance` of always naming the commonest class.

    `p_value` is from the one-sided sign test between the two. The scores also chose the settings, so the accuracy is
    a little hopeful. Where classes are weighted it is the balanced accuracy, with a z-test.
    """

    accuracy: float
    chance: float
    items: int
    p_value: float

    @classmethod
    def of(cls, scores: np.ndarray, classes: np.ndarray, is_balanced: bool = False) -> Self:
        if not len(classes):
            return cls(0.0, 0.0, 0, 1.0)
        if is_balanced:
            credits = credits_by("balanced_accuracy", scores, scores.argmax(axis=1), classes)
            chance, error = 1 / len(np.unique(classes)), credits.std() / len(classes) ** 0.5
            return cls(
                float(credits.mean()), chance, len(classes), float(ndtr((chance - credits.mean()) / (error or 1e-9)))
            )
        right, guessed = scores.argmax(axis=1) == classes, classes == np.bincount(classes).argmax()
        wins, losses = int((right & ~guessed).sum()), int((guessed & ~right).sum())
        p_value = float(bdtrc(wins - 1, wins + losses, 0.5)) if wins else 1.0
        return cls(float(right.mean()), float(guessed.mean()), len(classes), p_value)

    @property
    def learned(self) -> bool:
        """Whether it beats guessing by more than luck."""
        return self.p_value < _LEVEL

    def notices(self) -> list[Notice]:
        text = (
            f"Nothing was learned that luck would not explain: left-out items score {self.accuracy:.1%}, and always "
            f"naming the commonest class scores {self.chance:.1%}. Check the labels, or give more items."
        )
        return [] if self.learned else [Notice("weak", text)]
