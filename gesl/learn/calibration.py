"""Scores to probabilities, by one factor that keeps their order (temperature scaling), and perhaps offsets."""

import numpy as np
from scipy.special import log_softmax, softmax

_LOG_FACTORS = (-7.0, 4.0)


def by_class(scores: np.ndarray) -> np.ndarray:
    """A column for each class. The single score of two classes favours the second."""
    return np.hstack([-scores, scores]) if scores.shape[1] == 1 else scores


def probabilities(scores: np.ndarray, sharpness: float, offsets: np.ndarray | float = 0.0) -> np.ndarray:
    return softmax(sharpness * by_class(scores) + offsets, axis=1)


def calibrate(scores: np.ndarray, classes: np.ndarray, weights: np.ndarray | None = None) -> tuple[float, float]:
    """The sharpness that suits held-out scores best, and their log loss under it.

    As in Platt's method the targets stop short of certainty, so that flawless scores on few items stay modest.
    """
    from scipy.optimize import minimize_scalar  # slow to import, and predicting does without it

    below = np.ascontiguousarray(by_class(scores).T)
    below = below - below.max(axis=0)
    doubt = 2 / (len(classes) + 2)
    wanted = (1 - doubt) * below[classes, np.arange(len(classes))] + doubt * below.mean(axis=0)

    def loss(log_factor: float) -> float:
        factor = np.exp(log_factor)
        return float(np.average(np.log(np.exp(factor * below).sum(axis=0)) - factor * wanted, weights=weights))

    best = minimize_scalar(loss, bounds=_LOG_FACTORS, method="bounded", options={"xatol": 1e-2})
    return float(np.exp(best.x)), float(best.fun)


def calibrate_with_offsets(
    scores: np.ndarray, classes: np.ndarray, weights: np.ndarray | None = None
) -> tuple[float, np.ndarray, float]:
    """The same with an offset for each class, for scores that lean to some classes."""
    from scipy.optimize import minimize

    scores, count = by_class(scores), len(classes)
    shares = np.full(count, 1 / count) if weights is None else weights / weights.sum()
    doubt = 2 / (count + 2)
    wanted = (1 - doubt) * (classes[:, None] == np.arange(scores.shape[1])) + doubt / scores.shape[1]

    def loss(parameters: np.ndarray) -> tuple[float, np.ndarray]:
        logs = log_softmax(parameters[0] * scores + parameters[1:], axis=1)
        excess = shares[:, None] * (np.exp(logs) - wanted)
        return -shares @ (wanted * logs).sum(axis=1), np.append((excess * scores).sum(), excess.sum(axis=0))

    bounds = [tuple(np.exp(_LOG_FACTORS)), *[(None, None)] * scores.shape[1]]
    best = minimize(loss, np.append(1.0, np.zeros(scores.shape[1])), jac=True, method="L-BFGS-B", bounds=bounds)
    return float(best.x[0]), best.x[1:], float(best.fun)
