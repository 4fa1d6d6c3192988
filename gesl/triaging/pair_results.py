"""What a comparison on pairs finds. The page, the notebook and the terminal show these sentences as they are."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from gesl.errors import Notice
from gesl.kinds.cards import Card
from gesl.model_selection.measures import Accuracy
from gesl.model_selection.splits import Items
from gesl.models.costs import GESL
from gesl.models.pairing import given_pairs
from gesl.triaging.pair_measures import Judged
from gesl.triaging.results import Evidence


@dataclass(frozen=True, eq=False)
class PairScore:
    """One method. It calls a pair alike if its `measure` is below `threshold`. `distances` are the test pairs'."""

    method: str
    name: str
    measure: str
    threshold: float
    accuracy: Accuracy
    auc: float
    distances: np.ndarray = field(repr=False)
    _measure: Callable[[Judged], np.ndarray] = field(repr=False)
    standing: Literal["best", "tied", "behind"] = "behind"

    @property
    def rule(self) -> str:
        return f"{self.measure} < {self.threshold:.3g}"

    def predict(self, left: Items, right: Items) -> np.ndarray:
        """Whether each new pair is alike."""
        items = given_pairs(left, right, np.zeros(len(left), bool), 0)[0]
        return self._measure(Judged(items[: len(left)], items[len(left) :], np.zeros(len(left), bool))) < self.threshold


@dataclass(frozen=True, eq=False, repr=False)
class PairComparison:
    """`model` learned from all the given pairs. `scores` is empty, and `verdict` None, if they were too few to test."""

    model: GESL
    answer: str
    verdict: Literal["win", "tie", "loss"] | None = None
    scores: dict[str, PairScore] = field(default_factory=dict)
    alike: np.ndarray = field(default_factory=lambda: np.zeros(0, bool))
    how: str = ""
    notices: tuple[Notice, ...] = ()

    def __repr__(self) -> str:
        return self.answer

    def _repr_html_(self) -> str:
        return (
            Card("Learned costs against the baselines")
            .text(self.answer)
            .table(*self.table)
            .text(self.how)
            .notes(self.notices)
            .html()
        )

    @property
    def table(self) -> Evidence:
        rows = ((s.name, s.standing, str(s.accuracy), f"{s.auc:.3f}", s.rule) for s in self.scores.values())
        return Evidence(("Method", "Standing", "Test accuracy", "AUC", "Alike if"), tuple(rows))
