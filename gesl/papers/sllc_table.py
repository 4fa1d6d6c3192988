"""The table of Sebban's slides "Supervised Metric Learning" (2014): six similarities under one sparse classifier."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from sklearn.frozen import FrozenEstimator

from gesl.cache import caching
from gesl.data.dataset import Dataset
from gesl.data.labels import spelled_like
from gesl.data.read import read
from gesl.errors import InputError, Notice, counted, located
from gesl.kinds.reading import Reading
from gesl.learn.path import POINTS_PER_CLASS
from gesl.model_selection.splits import check_classes, data_key, repeat_groups
from gesl.models.landmark_path import LandmarkProblem
from gesl.models.landmarks import LandmarkClassifier
from gesl.models.vectors.fixed import Bilinear
from gesl.models.vectors.itml import ITML
from gesl.models.vectors.lmnn import LMNN
from gesl.models.vectors.sllc import SLLC
from gesl.papers.checkpoint import Checkpoint
from gesl.papers.trials import fitted

SIMILARITIES = {
    "Bilinear": Bilinear(kernel_pca=True),
    "SLLC": SLLC(kernel_pca=True),
    "LMNN": LMNN(),
    "LMNN KPCA": LMNN(kernel_pca=True),
    "ITML": ITML(),
    "ITML KPCA": ITML(kernel_pca=True),
}
# Each set's file, and its test file if it comes with one. The rings are generated.
FILES = {
    "Breast": ("breast.csv",),
    "Ionosphere": ("ionosphere.csv",),
    "Rings": (),
    "Pima": ("pima.csv",),
    "Splice": ("splice_train.csv", "splice_test.csv"),
    "Svmguide1": ("svmguide1_train.csv", "svmguide1_test.csv"),
    "Cod-RNA": ("codrna_train.csv.gz",),
}
# Accuracy in % and reasonable points, in the order of the methods.
PUBLISHED = {
    "Breast": ((96.57, 20.39), (96.90, 1), (96.81, 9.98), (96.01, 8.46), (96.80, 9.79), (96.23, 17.17)),
    "Ionosphere": ((89.81, 52.93), (93.25, 1), (90.21, 13.30), (86.12, 9.96), (92.09, 9.51), (93.05, 18.01)),
    "Rings": ((100, 18.20), (100, 1), (100, 18.04), (100, 8.73), (100, 17.85), (100, 15.21)),
    "Pima": ((75.62, 25.93), (75.94, 1), (75.15, 69.71), (74.92, 22.20), (75.25, 56.22), (75.25, 16.40)),
    "Splice": ((83.86, 362), (87.36, 1), (85.61, 315), (86.85, 156), (81.47, 377), (85.29, 287)),
    "Svmguide1": ((96.95, 64), (96.55, 8), (95.80, 157), (96.53, 82), (96.70, 49), (96.55, 89)),
    "Cod-RNA": ((95.91, 557), (94.08, 1), (88.40, 61), (95.15, 591), (95.06, 164), (95.14, 206)),
}
SPLITS, QUICK_SPLITS = 10, 2
QUICK_ITEMS = 300
LARGE = 10_000
MOST_POINTS = 600

_TRAINING_SHARE = 0.7
_FEWEST_ITEMS = 30


@dataclass(frozen=True, eq=False)
class Problem:
    """Where a set comes with its split, the first `given` items are for training."""

    name: str
    data: Dataset
    given: int | None = None

    def splits(self, seed: int, quick: bool = False) -> list[tuple[np.ndarray, np.ndarray]]:
        """Training and test indices. Unlike the product's own splits, these may part repeated rows."""
        total, found = len(self.data), []
        for index in range(1 if self.given or total > LARGE else QUICK_SPLITS if quick else SPLITS):
            order = np.random.default_rng(seed + index).permutation(total)
            training = order < self.given if self.given else np.arange(total) < _TRAINING_SHARE * total
            found.append((order[training][: QUICK_ITEMS if quick else total], order[~training]))
        return found


def _vectors(source: str | Path, reading: Reading | None = None) -> Dataset:
    data = read(source, reading=reading)
    with located(data.name):
        if not data.features:
            raise InputError(f"It holds {data.kind}. Give a table of numbers for the sllc experiment.")
        check_classes(data.required_labels())
        if len(data) < _FEWEST_ITEMS:
            raise InputError(f"{counted(len(data), 'item')} are too few to repeat on. Give {_FEWEST_ITEMS} or more.")
    return data


def slides_problem(name: str, folder: Path) -> Problem:
    train = _vectors(folder / FILES[name][0] if FILES[name] else "demo:rings")
    if len(FILES[name]) < 2:
        return Problem(name, train)
    test = _vectors(folder / FILES[name][1], reading=train.reading)
    labels = train.required_labels() + spelled_like(test.required_labels(), set(train.required_labels()))
    return Problem(name, Dataset(train.items + test.items, labels, "vectors", train.notices), len(train))


def problems_at(place: Path | None) -> tuple[list[Problem], list[Notice]]:
    """The demos, one file, or the slides' sets that a folder holds; and a notice of any that it lacks."""
    if place is None:
        demos = {"Rings": "rings", "Breast (demo)": "breast", "Wine": "wine"}
        return [Problem(name, read(f"demo:{demo}")) for name, demo in demos.items()], []
    if place.is_file():
        return [Problem(place.name, _vectors(place))], []
    folder = place / "public" if (place / "public").is_dir() else place
    lacking = {name: " and ".join(own) for name, own in FILES.items() if not all((folder / f).is_file() for f in own)}
    if len(lacking) == len(FILES) - 1:
        wanted = ", ".join(lacking.values())
        raise InputError(f"{place} has none of the slides' sets. Give one table, or put there: {wanted}.")
    notices = [Notice("left_out", f"{name} is left out: it needs {lacking[name]} in the folder.") for name in lacking]
    return [slides_problem(name, folder) for name in FILES if name not in lacking], notices


class _Fit(NamedTuple):
    method: str
    items: np.ndarray
    labels: np.ndarray
    groups: np.ndarray
    train: np.ndarray
    test: np.ndarray
    seed: int


def _score(fit: _Fit) -> dict[str, int]:
    items, labels = fit.items[fit.train], fit.labels[fit.train]
    # As on the slides, a similarity is learned once, and only then do folds choose λ.
    learned = FrozenEstimator(fitted(SIMILARITIES[fit.method], Dataset([*items], [*labels], "vectors"), fit.seed))
    problem = LandmarkProblem.of(LandmarkClassifier(learned, random_state=fit.seed), items, labels)
    points = POINTS_PER_CLASS if len(fit.train) > LARGE else MOST_POINTS  # or each fit would take minutes
    # An automatic λ keeps to small models, which would cost SLLC's rivals two or three points on Splice.
    path = replace(problem.path(points=points), most_points=math.inf)
    model = path.model(path.cross_validated()[0])
    correct = model.predict(fit.items[fit.test]) == fit.labels[fit.test]
    new = ~np.isin(fit.groups[fit.test], fit.groups[fit.train])
    counts = {"correct": correct, "new": new, "new_correct": correct & new}
    return {name: int(flags.sum()) for name, flags in counts.items()} | {"size": len(model.reasonable_points_)}


def _rows(problem: Problem, quick: bool, checkpoint: Checkpoint, seed: int) -> Iterator[dict[str, object]]:
    data, splits, key = problem.data, problem.splits(seed, quick), data_key(problem.data)
    arrays = np.array(data.items), np.array(data.labels), repeat_groups(data.items)
    fits = [_Fit(method, *arrays, *parts, seed + at) for at, parts in enumerate(splits) for method in SIMILARITIES]
    names = [f"sllc table {key} {problem.given} {quick} {fit.seed} {SIMILARITIES[fit.method]!r}" for fit in fits]
    with caching(), located(problem.name):
        scores = list(checkpoint.run(_score, fits, names, problem.name))
    trained, tested = map(len, splits[0])
    for place, method in enumerate(SIMILARITIES):
        own = {name: np.array([score[name] for score in scores[place :: len(SIMILARITIES)]]) for name in scores[0]}
        published = PUBLISHED[problem.name][place] if problem.name in PUBLISHED else None
        yield {
            "data": problem.name,
            "method": method,
            "test_accuracy": float(own["correct"].mean() / tested),
            "test_deviation": float(own["correct"].std(ddof=1) / tested) if len(splits) > 1 else None,
            "model_size": float(own["size"].mean()),
            "paper_accuracy": published and round(published[0] / 100, 4),
            "paper_size": published and published[1],
            "new_rows_accuracy": float(own["new_correct"].sum() / own["new"].sum()) if own["new"].any() else None,
            "test_share_seen": float(1 - own["new"].mean() / tested),
            "items": len(data),
            "features": len(data.features),
            "repeated_rows": len(data) - int(arrays[2].max()) - 1,
            "training_items": trained,
            "splits": len(splits),
            "given_split": problem.given is not None,
        }


def sllc_table(place: Path | None, quick: bool, checkpoint: Checkpoint, seed: int = 0) -> dict[str, Any]:
    """Plain JSON: `table` has a row for each set and method, and `notices` says what was left out or assumed."""
    problems, notices = problems_at(place)
    notices += [notice.about(problem.name) for problem in problems for notice in problem.data.notices]
    rows = [row for problem in problems for row in _rows(problem, quick, checkpoint, seed)]
    return {"quick": quick, "table": rows, "notices": notices}
