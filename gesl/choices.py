"""The values that settings choose from. The registry and the solvers share them, and help must not load a solver."""

from collections.abc import Sequence

# Every λ is reached down this one ladder, so that a model is the same whether it is fitted alone or on a path.
LADDER = (
    *(1000.0, 500.0, 300.0, 200.0, 150.0, 100.0, 70.0, 50.0, 30.0, 20.0, 15.0, 10.0, 7.0, 5.0, 4.0, 3.0, 2.0, 1.5),
    *(1.0, 0.7, 0.5, 0.3, 0.2, 0.1, 0.05, 0.02, 0.01),
)
BETAS = tuple(float(f"{digit}e{power}") for power in range(-7, 1) for digit in (1, 3))
PAIRINGS = ("random", "levenshtein")
SOLVERS = ("dual", "cvxpy")
TREE_DISTANCES = ("zhang-shasha", "selkow")
SHAPES = ("exponential", "linear")
MEASURES = {
    "accuracy": "accuracy",
    "balanced_accuracy": "balanced accuracy",
    "macro_f1": "macro F1",
    "auc": "AUC",
}
POINT_COUNTS = (2, 4, 8, 12, 20, 32)
FRAGMENT_WEIGHTS = (0.0, 0.5, 1.0, 2.0, 4.0)


def ladder_for(items: int, classes: int) -> tuple[float, ...]:
    """A λ above half a class's size cannot pay for finding it. With many classes such rungs are also the slowest, since
    they spend hundreds of points on building the constant that says "some other class"."""
    return LADDER if classes <= 10 else tuple(rung for rung in LADDER if rung <= items / classes / 2)


def ladder_to(lam: float, ladder: Sequence[float] = LADDER) -> list[float]:
    return [*(rung for rung in ladder if rung > lam), lam]
