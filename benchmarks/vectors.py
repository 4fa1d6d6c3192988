"""SLLC against cvxpy and the slides, and LMNN and ITML against metric-learn. Times are CPU seconds on one thread.

    python -m benchmarks.vectors [PYTHON]

PYTHON is an interpreter that has metric-learn and scikit-learn 1.7.2. Without it, that table is left out.
"""

import argparse
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from typing import Any

import cvxpy as cp
import numpy as np

from benchmarks.tables import print_table, public_file
from gesl.data.demos import demo
from gesl.learn.bilinear import matrix_by_cvxpy
from gesl.learn.blas import one_blas_thread
from gesl.models.neighbours import NeighboursClassifier
from gesl.models.vectors.fixed import Minkowski
from gesl.models.vectors.itml import ITML, LEGO
from gesl.models.vectors.lmnn import GBLMNN, LMNN, LocalLMNN
from gesl.models.vectors.sllc import SLLC, SLLCClassifier
from gesl.models.vectors.space import VectorSpace
from gesl.papers.sllc_table import FILES, PUBLISHED, Problem, slides_problem

Row = list[object]

_REWRITTEN: tuple[Any, ...] = (LMNN, ITML)
_PEER = """
import sys, time, numpy as np, metric_learn, threadpoolctl
threadpoolctl.threadpool_limits(1)
given, seed = np.load(sys.argv[1]), int(sys.argv[2])
for model in metric_learn.LMNN(n_neighbors=3, random_state=seed), metric_learn.ITML_Supervised(random_state=seed):
    started = time.process_time()
    model.fit(given["points"], given["classes"])
    print(time.process_time() - started, *model.components_.ravel())
"""


def _timed(function: Callable[..., Any], *arguments: Any) -> tuple[Any, float]:
    started = time.process_time()
    return function(*arguments), time.process_time() - started


def _problem(name: str) -> Problem:
    return slides_problem(name, public_file((*FILES[name], "breast.csv")[0]).parent)


def _arrays(problem: Problem) -> tuple[np.ndarray, np.ndarray]:
    return np.array(problem.data.items), np.unique(problem.data.required_labels(), return_inverse=True)[1]


def _by_cvxpy_with_a_hint(points: np.ndarray, signs: np.ndarray, beta: float, gamma: float) -> None:
    """Naming Mμ as a variable is half of the reduction, and makes the programme sparse."""
    matrix, image = cp.Variable((points.shape[1],) * 2), cp.Variable(points.shape[1])
    loss = cp.sum(cp.pos(1 - (points * signs[:, None]) @ image / gamma)) / len(points)
    named = image == matrix @ (signs @ points / len(points))
    cp.Problem(cp.Minimize(loss + beta * cp.sum_squares(matrix)), [named]).solve(solver=cp.CLARABEL)


def against_cvxpy() -> Iterator[Row]:
    """Our time is a whole fit, kernel PCA included. cvxpy is handed the coordinates."""
    items, classes = _arrays(_problem("Ionosphere"))
    matrix_by_cvxpy(np.eye(2), np.array([1.0, -1.0]), 1, 1)  # loads its solver
    for kernel_pca in (False, True):
        chosen = SLLC(kernel_pca=kernel_pca, random_state=0).fit(items, classes)
        model = SLLC(beta=chosen.beta_, gamma=chosen.gamma_, kernel_pca=kernel_pca)
        ours = float(np.median([_timed(model.fit, items, classes)[1] for _ in range(5)]))
        programme = model.coordinates(items), 2.0 * classes - 1, model.beta_, model.gamma_
        (matrix, theirs), hinted = _timed(matrix_by_cvxpy, *programme), _timed(_by_cvxpy_with_a_hint, *programme)[1]
        error = np.linalg.norm(matrix - model.matrix_) / np.linalg.norm(matrix)
        size = f"{len(matrix)} × {len(matrix)}" + ", kernel PCA" * kernel_pca
        yield [size, f"{error:.0e}", f"{ours:.3f}", f"{theirs / ours:,.0f}×", f"{hinted / ours:.0f}×"]


def against_slides() -> Iterator[Row]:
    for name in FILES:
        problem, found = _problem(name), []
        items, classes = _arrays(problem)
        for seed, (train, test) in enumerate(problem.splits(0)):
            model, seconds = _timed(SLLCClassifier(n_jobs=1, random_state=seed).fit, items[train], classes[train])
            found.append([model.score(items[test], classes[test]), len(model.coef_[0]), model.kernel_pca_, seconds])
        accuracy, size, kernel, seconds = np.mean(found, axis=0)
        chosen = f"{kernel * len(found):.0f} of {len(found)}"
        yield [name, f"{100 * accuracy:.2f}", f"{PUBLISHED[name][1][0]:.2f}", f"{size:g}", chosen, f"{seconds:.1f}"]


def _all_of_cod_rna() -> Row:
    items, classes = _arrays(_problem("Cod-RNA"))
    with one_blas_thread():
        seconds = _timed(SLLCClassifier(random_state=0).fit, items, classes)[1]
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return [f"{len(items):,}", f"{seconds:.1f}", f"{peak / 1e9:.2f}"]


def _three_nn(similarity: Any, items: np.ndarray, classes: np.ndarray, train: np.ndarray, test: np.ndarray) -> float:
    model = NeighboursClassifier(similarity, k=3, random_state=0).fit(items[train], classes[train])
    return 100 * model.score(items[test], classes[test])


def against_metric_learn(python: str) -> Iterator[Row]:
    """Both learn from the same scaled items, and the same 3-NN scores each map."""
    for problem in (Problem("Wine", demo("wine")), *map(_problem, ("Breast", "Ionosphere", "Pima"))):
        (items, classes), found = _arrays(problem), []
        for method in _REWRITTEN:
            method().fit(items, classes)  # loads its kernels
        for seed, (train, test) in enumerate(problem.splits(0)):
            points = VectorSpace().fit(items[train]).transform(items)
            with tempfile.TemporaryDirectory() as folder:
                np.savez(file := Path(folder, "items.npz"), points=points[train], classes=classes[train])
                answer = subprocess.run(
                    [python, "-c", _PEER, file, str(seed)], capture_output=True, text=True, check=True
                )
            for method, line in zip(_REWRITTEN, answer.stdout.splitlines(), strict=True):
                ours, seconds = _timed(method(random_state=seed).fit, items[train], classes[train])
                numbers = np.array(line.split(), float)
                mapped = ours.transform(items), points @ numbers[1:].reshape(-1, points.shape[1]).T
                found.append(
                    [*(_three_nn(Minkowski(scale=False), m, classes, train, test) for m in mapped), seconds, numbers[0]]
                )
        for place, name in enumerate(method.__name__ for method in _REWRITTEN):
            accuracy, peer_accuracy, seconds, peer_seconds = np.mean(found[place::2], axis=0)
            yield [
                problem.name,
                name,
                f"{accuracy:.1f}",
                f"{peer_accuracy:.1f}",
                f"{seconds:.3f}",
                f"{peer_seconds / seconds:.1f}×",
            ]


def on_noisy_rings() -> Iterator[Row]:
    problem = Problem("Rings", demo("rings"))
    items, classes = _arrays(problem)
    items = np.hstack([items, np.random.default_rng(0).normal(size=(len(items), 8))])
    methods = (Minkowski(), ITML(), LEGO(), LMNN(), LocalLMNN(), GBLMNN())
    yield [f"{np.mean([_three_nn(one, items, classes, *parts) for parts in problem.splits(0)]):.1f}" for one in methods]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("python", nargs="?")
    python = parser.parse_args().python
    with ProcessPoolExecutor(1, get_context("spawn")) as fresh:  # so that the peak is this fit's alone
        print_table(["Cod-RNA rows", "Seconds", "Peak memory, GB"], [fresh.submit(_all_of_cod_rna).result()])
    with one_blas_thread():
        print_table(["Matrix", "Relative difference", "Seconds", "Speed-up", "With the hint"], against_cvxpy())
        print_table(["Set", "Accuracy", "Slides", "Points", "Kernel PCA chosen", "Seconds a fit"], against_slides())
        print_table(["Euclidean", "ITML", "LEGO", "LMNN", "Local LMNN", "GB-LMNN"], on_noisy_rings())
        if python:
            columns = ["Set", "Method", "3-NN accuracy", "metric-learn's", "Seconds", "Speed-up"]
            print_table(columns, against_metric_learn(python))


if __name__ == "__main__":
    main()
