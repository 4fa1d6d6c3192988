"""Test accuracy and model size: with default arguments, tuned, and among small models. See docs/accuracy.md."""

import argparse
import sys
import time
from collections.abc import Iterator
from functools import cache
from typing import Any

import numpy as np
from sklearn.model_selection import GridSearchCV
from sklearn.svm import SVC

import gesl
from benchmarks.tables import print_table, public_file
from gesl.cache import Cache, caching
from gesl.choices import SHAPES
from gesl.methods import method_named
from gesl.model_selection.splits import repeat_groups
from gesl.tuning.search import Search
from gesl.tuning.tune import searched
from gesl.work import limit_threads

REFIT_SHARES = (1.0, 0.2, 0.04)
SMALL = 50

PARITY: dict[str, str | None] = {str(digit): ("even", "odd")[digit % 2] for digit in range(10)}
_FILES = {
    "wiktionary": ["words_wiktionary.csv"],
    "surnames": ["surnames.csv"],
    "dna": ["dna_splice.csv"],
    "optdigits": ["optdigits.npz"],
    "mnist": ["t10k-images-idx3-ubyte.gz", "t10k-labels-idx1-ubyte.gz"],
    "mnist-ten": ["t10k-images-idx3-ubyte.gz", "t10k-labels-idx1-ubyte.gz"],
    "glycans": [],
    "rna": ["rna_trees.tsv"],
}

SEVEN = [name for name in _FILES if name != "mnist-ten"]

Score = tuple[float, float]


@cache
def _distinct(name: str) -> gesl.Dataset:
    files = [public_file(file) for file in _FILES.get(name, ())]
    data = gesl.read(files or f"demo:{name}", groups=PARITY if name in ("optdigits", "mnist") else None)
    return data.take(np.unique(repeat_groups(data.items), return_index=True)[1])


def parts(name: str, seed: int) -> tuple[gesl.Dataset, gesl.Dataset]:
    data = _distinct(name)
    order, size = np.random.default_rng(seed).permutation(len(data)), min(1_600, int(0.7 * len(data)))
    return data.take(order[:size]), data.take(order[size : size + 1_000])


def _score(model: Any, test: gesl.Dataset) -> Score:
    return 100 * model.score(test.items, test.labels), len(model.reasonable_points_)


def _cells(by_seed: list[list[Score]]) -> list[str]:
    return [f"{accuracy:.1f} / {size:,.0f}" for accuracy, size in np.mean(by_seed, axis=0)]


def _edit_svm(train: gesl.Dataset, test: gesl.Dataset) -> Score:
    distances, svms = gesl.edit_distances(train.items, n_jobs=1), {}
    for rate in np.array([1, 2, 4, 8]) / np.median(distances):
        grid = GridSearchCV(SVC(kernel="precomputed"), {"C": [1, 10]}, cv=3)
        svms[rate] = grid.fit(np.exp(-rate * distances), train.labels)
    rate, best = max(svms.items(), key=lambda found: found[1].best_score_)
    kernel = np.exp(-rate * gesl.edit_distances(test.items, train.items, n_jobs=1))
    return 100 * best.score(kernel, test.labels), len(best.best_estimator_.support_)


def _levenshtein(train: gesl.Dataset, seed: int, max_size: int | None, shares: tuple[float, ...]) -> Any:
    """The same programme, folds, refits and search for λ as GESL gets, in both shapes."""
    search = Search(
        method_named("levenshtein", train.kind), {"random_state": seed}, train.items, train.labels, None, max_size
    )
    search.vary("", [[{"shape": shape, "refit_share": share} for share in shares] for shape in SHAPES])
    search.widen()
    return search.fitted()


def _defaults(name: str, seed: int) -> list[Score]:
    train, test = parts(name, seed)
    return [_score(gesl.GESLClassifier(random_state=seed, n_jobs=1).fit(train.items, train.labels), test)]


def _tuned(name: str, seed: int) -> list[Score]:
    train, test = parts(name, seed)
    svm = _edit_svm(train, test)
    with caching(Cache()), limit_threads(1):
        plain = _score(_levenshtein(train, seed, None, REFIT_SHARES), test)
        search = searched(method_named("gesl", train.kind), train.items, train.labels, None, None, seed, {})
        best = within = _score(search.fitted(), test)
        if best[1] > svm[1] / 3:
            search.hold_to(int(svm[1] / 3))
            within = _score(search.fitted(), test)
    return [svm, plain, best, within]


def _small(name: str, seed: int) -> list[Score]:
    train, test = parts(name, seed)
    scores = []
    for shares, fixed in (((1.0,), {"refit_share": 1.0}), (REFIT_SHARES, {})):
        with caching(Cache()), limit_threads(1):
            learned = searched(
                method_named("gesl", train.kind), train.items, train.labels, None, SMALL, seed, fixed
            ).fitted()
            scores += [_score(_levenshtein(train, seed, SMALL, shares), test), _score(learned, test)]
    return scores


_TABLES = {
    "defaults": (_defaults, ["words", "glycans", "optdigits"], ["GESL"]),
    "tuned": (_tuned, SEVEN, ["Edit SVM", "Levenshtein", "GESL", "GESL within a third of the SVM"]),
    "small": (_small, ["words", "wiktionary"], ["Levenshtein", "GESL", "Levenshtein, refitted", "GESL, refitted"]),
}


def _rows(measure: Any, names: list[str], seeds: list[int]) -> Iterator[list[Any]]:
    for name in names:
        started, by_seed = time.process_time(), []
        for seed in seeds:
            by_seed.append(measure(name, seed))
            print(name, f"seed {seed}:", *_cells(by_seed[-1:]), sep="   ", file=sys.stderr)
        yield [name, len(seeds), *_cells(by_seed), f"{(time.process_time() - started) / len(seeds):.0f}"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("table", nargs="?", choices=_TABLES)
    parser.add_argument("sets", nargs="*")
    parser.add_argument("--seeds", nargs="+", type=int, default=[0, 1, 2])
    asked = parser.parse_args()
    for table in [asked.table] if asked.table else _TABLES:
        measure, names, columns = _TABLES[table]
        print_table(["Set", "Seeds", *columns, "Seconds a seed"], _rows(measure, asked.sets or names, asked.seeds))


if __name__ == "__main__":
    main()
