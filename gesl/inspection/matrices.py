"""A matrix that was learned on kernel components, told in the features that people know."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np


@dataclass(frozen=True, eq=False)
class FeatureMatrix:
    """The bilinear form on the scaled features that is nearest to the similarity. It accounts for a `share` of it."""

    left: np.ndarray
    right: np.ndarray
    share: float

    @classmethod
    def of(cls, similarity: Any, index: int) -> "FeatureMatrix":
        """By least squares, on the training items that the kernel keeps."""
        space = similarity.space_
        units = np.divide(1, space.factors_, out=np.zeros_like(space.factors_), where=space.factors_ != 0)
        scaled, exact = (
            _centred(space.anchors_),
            _centred(similarity.coordinates(space.anchors_ * units + space.centre_)),
        )
        slopes = np.linalg.lstsq(scaled, exact, rcond=None)[0]
        left, right = similarity.matrix_factors(index)
        # The fit is a projection, so the squares that it keeps are the variance that it explains.
        kept, whole = (float((((side @ left) @ (side @ right).T) ** 2).sum()) for side in (scaled @ slopes, exact))
        return cls(slopes @ left, slopes @ right, kept / whole if whole else 1.0)

    def matrix_factors(self, index: int) -> tuple[np.ndarray, np.ndarray]:
        return self.left, self.right

    def coordinate_names(self, features: Sequence[str]) -> list[str]:
        return list(features)


def _centred(rows: np.ndarray) -> np.ndarray:
    return rows - rows.mean(axis=0)
