"""What held-out items can certify, and whether two models really differ."""

import numpy as np
from scipy.special import bdtr, betaincinv

SIGNIFICANCE = 0.05


def error_bound(errors: int, items: int, delta: float, models: int = 1) -> float:
    """The one-sided Clopper–Pearson bound on the true error, with δ shared among the `models` that were tested."""
    return 1.0 if errors == items else float(betaincinv(errors + 1, items - errors, 1 - delta / models))


def accuracy_interval(hits: int, items: int, delta: float = SIGNIFICANCE) -> tuple[float, float]:
    return 1 - error_bound(items - hits, items, delta / 2), error_bound(hits, items, delta / 2)


def paired_p_value(correct: np.ndarray, other_correct: np.ndarray) -> float:
    """McNemar's exact test: could the items that only one model gets right have fallen so by chance?"""
    wins, losses = int((correct & ~other_correct).sum()), int((~correct & other_correct).sum())
    return min(1.0, 2 * float(bdtr(min(wins, losses), wins + losses, 0.5))) if wins + losses else 1.0
