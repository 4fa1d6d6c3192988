"""Costs that were planted in made-up data, and what a test certifies as it grows."""

from dataclasses import dataclass

import numpy as np
from sklearn.svm import LinearSVC

from gesl.choices import ladder_to
from gesl.data.dataset import Dataset
from gesl.inspection.guarantees import HeldOutPairs, HeldOutScore
from gesl.inspection.operations import CostView
from gesl.model_selection.measures import correct_answers
from gesl.models.classifier import GESLClassifier
from gesl.models.landmark_path import LandmarkProblem

LOOK_ALIKES = ("O0", "I1", "S5", "B8")
CODES = ("BOSSIO", "ISOBBS", "SIBOOI", "OBIISB")

_SMUDGED = 0.08


def misread_codes(per_class: int, seed: int) -> Dataset:
    """Each class is one code, as a poor scanner reads it: look-alikes swap freely, and any symbol may be smudged."""
    rng, symbols = np.random.default_rng(seed), list("".join(LOOK_ALIKES))
    twins = {pair[0]: list(pair) for pair in LOOK_ALIKES}
    labels = [code for code in CODES for _ in range(per_class)]
    items = ["".join(rng.choice(symbols if rng.random() < _SMUDGED else twins[s]) for s in code) for code in labels]
    return Dataset(items, labels, "strings", name="misread codes")


@dataclass(frozen=True, eq=False)
class Recovery:
    """`recovered` of the `planted` swaps are cheaper than every other substitution.

    `sparse` and `dense` are the first class's weights under the L1 and the L2 penalty, largest first.
    """

    view: CostView
    planted: list[tuple[int, int]]
    recovered: int
    pairs: int
    accuracy: float
    sparse: np.ndarray
    dense: np.ndarray


def recover_costs(beta: float, eta_gamma: float, alpha: float, lam: float) -> Recovery:
    train, test = misread_codes(40, 0), misread_codes(100, 1)
    settings = GESLClassifier(beta=beta, eta_gamma=eta_gamma, alpha=alpha, pairing="random", random_state=0)
    problem = LandmarkProblem.of(settings, train.items, train.labels)
    path = problem.path(ladder_to(lam))
    view = CostView.of(problem.similarity)
    places = {symbol: place for place, symbol in enumerate(view.alphabet, 1)}
    planted = [(places[pair[side]], places[pair[1 - side]]) for pair in LOOK_ALIKES for side in (0, 1)]
    others = view.learned.copy()
    others[0] = others[:, 0] = others[tuple(np.transpose(planted))] = False
    recovered = sum(bool(view.learned[cell]) and view.costs[cell] < view.costs[others].min() for cell in planted)
    dense = LinearSVC(C=1 / lam, fit_intercept=False, dual=False).fit(problem.matrix, problem.signs[0]).coef_[0]
    weights = (np.sort(np.abs(one))[::-1] for one in (path.weights(-1)[0], dense))
    accuracy = float(correct_answers(path.model(-1), test).mean())
    return Recovery(view, planted, int(recovered), problem.similarity.n_pairs_, accuracy, *weights)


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
