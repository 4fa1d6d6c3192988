"""Two letters planted in random DNA: a signal that costs by position find, and one cost matrix loses."""

from dataclasses import dataclass

import numpy as np

from gesl.data.dataset import Dataset
from gesl.inspection.operations import CostView
from gesl.inspection.profiles import Logo, logo
from gesl.lessons.sizes import Frontier, levenshtein_frontier, posed
from gesl.models.classifier import GESLClassifier
from gesl.models.profiles.classifier import ProfileClassifier

MOTIF = "GT"
FLANKS = (1, 2, 5, 10, 15, 20, 25, 30)
PLANTED_ITEMS = 200

_TEST_ITEMS, _POINTS = 600, 6


def planted_strings(count: int, flank: int, seed: int) -> Dataset:
    """The classes take turns: the motif or its reverse, between `flank` random letters on each side."""
    labels = [MOTIF[:: (-1) ** row] for row in range(count)]
    sides = np.random.default_rng(seed).choice(list("ACGT"), (count, 2, flank))
    items = ["".join([*left, label, *right]) for (left, right), label in zip(sides, labels, strict=True)]
    return Dataset(items, labels, "strings", name="planted motif")


@dataclass(frozen=True, eq=False)
class MotifSearch:
    """Each method's (points, accuracy). GESL and Levenshtein get their best λ in hindsight; the profiles get one fit.

    `places` are the motif's positions, from 0, and `examples` has a string of each class.
    """

    examples: list[str]
    places: range
    view: CostView
    logo: Logo
    profiles: tuple[int, float]
    gesl: tuple[int, float]
    levenshtein: tuple[int, float]

    @classmethod
    def among(cls, flank: int) -> "MotifSearch":
        train, test = planted_strings(PLANTED_ITEMS, flank, 0), planted_strings(_TEST_ITEMS, flank, 1)
        problem = posed(GESLClassifier(random_state=0), train)
        # Without fragments, so that the costs by position are the only thing that it has and GESL lacks.
        model = ProfileClassifier(n_points=_POINTS, fragments=0, random_state=0).fit(train.items, train.labels)
        return cls(
            list(train.items[:2]),
            range(flank, flank + len(MOTIF)),
            CostView.of(problem.similarity),
            logo(model, label=MOTIF),
            (len(model.reasonable_items_), model.score(test.items, test.labels)),
            Frontier.of([problem], test).within(),
            levenshtein_frontier(train, test).within(),
        )
