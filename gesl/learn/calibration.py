"""Scores to probabilities, by one factor that keeps their order: temperature scaling."""

import numpy as np
from scipy.optimize import minimize_scalar
from scipy.special import softmax

_LOG_FACTORS = (-7.0, 4.0)


def by_class(scores: np.ndarray) -> np.ndarray:
    """A column for each class. The single score of two classes favours the second."""
    return np.hstack([-scores, scores]) if scores.shape[1] == 1 else scores


def probabilities(scores: np.ndarray, sharpness: float) -> np.ndarray:
    return softmax(sharpness * by_class(scores), axis=1)


def calibrate(scores: np.ndarray, classes: np.ndarray) -> tuple[float, float]:
    """The sharpness that suits held-out scores best, and their log loss under it.

    As in Platt's method the targets stop short of certainty, so that flawless scores on few items stay modest.
    """
    below = np.ascontiguousarray(by_class(scores).T)
    below = below - below.max(axis=0)
    doubt = 2 / (len(classes) + 2)
    wanted = (1 - doubt) * below[classes, np.arange(len(classes))].mean() + doubt * below.mean()

    def loss(log_factor: float) -> float:
        return float(np.log(np.exp(np.exp(log_factor) * below).sum(axis=0)).mean() - np.exp(log_factor) * wanted)

    best = minimize_scalar(loss, bounds=_LOG_FACTORS, method="bounded", options={"xatol": 1e-2})
    return float(np.exp(best.x)), float(best.fun)
