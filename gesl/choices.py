"""The values that settings choose from. The registry and the solvers share them, and help must not load a solver."""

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
POINT_COUNTS = (2, 4, 8, 12, 20, 32)
FRAGMENT_WEIGHTS = (0.0, 0.5, 1.0, 2.0, 4.0)


def ladder_to(lam: float) -> list[float]:
    return [*(rung for rung in LADDER if rung > lam), lam]


MEASURES = {
    "accuracy": "accuracy",
    "balanced_accuracy": "balanced accuracy",
    "macro_f1": "macro F1",
    "auc": "AUC",
}
