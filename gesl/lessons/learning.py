"""Costs that were planted in made-up data, and what a test certifies as it grows."""

from dataclasses import dataclass
from functools import cache

import numpy as np
from sklearn.svm import LinearSVC

from gesl.choices import ladder_to
from gesl.data.dataset import Dataset
from gesl.inspection.guarantees import HeldOutPairs, HeldOutScore
from gesl.inspection.operations import CostView
from gesl.lessons.sizes import Frontier, levenshtein_frontier, posed
from gesl.model_selection.curves import Curve
from gesl.model_selection.measures import correct_answers
from gesl.models.classifier import GESLClassifier

LOOK_ALIKES = ("O0", "I1", "S5", "B8")
CODES = ("BOSSIO", "ISOBBS", "SIBOOI", "OBIISB")
PENALTIES = (1e-5, 1e-4, 1e-3, 0.01, 0.1, 1.0, 10.0)
GAPS = (0.05, 0.1, 0.3, 0.5, 1.0, 2.0)
SHARES = (0.01, 0.03, 0.1, 0.2, 0.4)
PRICES = (0.01, 0.1, 0.3, 1.0, 3.0, 10.0, 20.0)
STRENGTHS = (1e-5, 1e-4, 1e-3, 0.01, 0.1, 1.0, 100.0, 1e4, 1e6)
RISKS = (0.001, 0.01, 0.05, 0.1, 0.2)
TEST_STEP = 20

_SMUDGED = 0.25


def misread_codes(per_class: int, seed: int) -> Dataset:
    """Each class is one code, as a poor scanner reads it: look-alikes swap freely, and any symbol may be smudged."""
    rng, symbols = np.random.default_rng(seed), list("".join(LOOK_ALIKES))
    twins = {pair[0]: list(pair) for pair in LOOK_ALIKES}
    labels = [code for code in CODES for _ in range(per_class)]
    items = ["".join(rng.choice(symbols if rng.random() < _SMUDGED else twins[s]) for s in code) for code in labels]
    return Dataset(items, labels, "strings", name="misread codes")


@cache
def _readings() -> tuple[Dataset, Dataset, Frontier]:
    train, test = misread_codes(40, 0), misread_codes(100, 1)
    return train, test, levenshtein_frontier(train, test)


def look_alike_axis(view: CostView) -> list[int]:
    """The gap, and then the symbols with each beside its twin."""
    return [0, *(view.alphabet.index(symbol) + 1 for symbol in "".join(LOOK_ALIKES))]


def confusions_found(view: CostView) -> list[tuple[int, int]]:
    """The planted swaps that are strictly the cheapest change of their symbol.

    Each is judged in its own row: costs stop at 0, so one stray 0 elsewhere would tie with all of them at once.
    """
    symbols, costs = look_alike_axis(view)[1:], np.where(view.learned, view.costs, np.inf)
    swaps = [(symbol, symbols[place ^ 1]) for place, symbol in enumerate(symbols)]
    return [(a, b) for a, b in swaps if all(costs[a, b] < costs[a, c] for c in symbols if c not in (a, b))]


@dataclass(frozen=True, eq=False)
class Recovery:
    """`curve` scores GESL down the ladder of λ, and its last step is the model asked for.

    `sparse` and `dense` are the first class's weights under the L1 and the L2 penalty, largest first.
    """

    view: CostView
    found: list[tuple[int, int]]
    pairs: int
    curve: Curve
    levenshtein: Frontier
    sparse: np.ndarray
    dense: np.ndarray

    @property
    def size(self) -> int:
        return int(self.curve.sizes[-1])

    @property
    def accuracy(self) -> float:
        return float(self.curve.accuracies[-1])


def recover_costs(beta: float, eta_gamma: float, alpha: float, lam: float) -> Recovery:
    train, test, levenshtein = _readings()
    problem = posed(
        GESLClassifier(beta=beta, eta_gamma=eta_gamma, alpha=alpha, pairing="random", random_state=0), train
    )
    path, view = problem.path(ladder_to(lam)), CostView.of(problem.similarity)
    dense = LinearSVC(C=1 / lam, fit_intercept=False, dual=False).fit(problem.matrix, problem.signs[0]).coef_[0]
    weights = (np.sort(np.abs(one))[::-1] for one in (path.weights(-1)[0], dense))
    curve = Curve.of(path, test.items, test.labels)
    return Recovery(view, confusions_found(view), problem.similarity.n_pairs_, curve, levenshtein, *weights)


@dataclass(frozen=True, eq=False)
class ScoredModel:
    """A model, its loss on new pairs, and which of the test items it gets right, in a random order."""

    model: GESLClassifier
    held_out_loss: float
    correct: np.ndarray

    @classmethod
    def of(cls, data: Dataset, training_items: int, beta: float) -> "ScoredModel":
        order = np.random.default_rng(0).permutation(len(data))
        train, test = data.take(order[:training_items]), data.take(order[training_items:])
        model = GESLClassifier(beta=beta, eta_gamma=0.3, alpha=0.1, pairing="random", lam=5, random_state=0)
        model.fit(train.items, train.labels)
        return cls(model, HeldOutPairs.of(model.similarity_, test).loss, correct_answers(model, test))

    def score_on(self, items: int) -> HeldOutScore:
        return HeldOutScore(int((~self.correct[:items]).sum()), items)

    def certificates(self, delta: float, including: int) -> dict[int, tuple[float, float]]:
        """The measured and the certified accuracy, for each usual size of test and one more."""
        scores = map(self.score_on, sorted({*range(TEST_STEP, len(self.correct) + 1, TEST_STEP), including}))
        return {score.items: (score.accuracy, score.certified_accuracy(delta)) for score in scores}


def items_to_certify(certificates: dict[int, tuple[float, float]], accuracy: float) -> int | None:
    """The size from which every test certifies that accuracy."""
    last_failure = max((size for size, (_, certified) in certificates.items() if certified < accuracy), default=0)
    return min((size for size in certificates if size > last_failure), default=None)
