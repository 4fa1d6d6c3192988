"""The profile classifier beside a practitioner's methods: accuracy, size, speed and memory. See docs/profiles.md."""

import argparse
import os
import resource
import runpy
import sys
import time
from collections.abc import Callable, Iterator
from functools import cache, partial
from pathlib import Path
from typing import Any

import numpy as np
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cdist
from sklearn.model_selection import GridSearchCV
from sklearn.svm import SVC
from threadpoolctl import threadpool_limits

import gesl
from benchmarks.accuracy import parts
from benchmarks.tables import print_table, public_file
from gesl.inspection.profiles import logo
from gesl.work import limit_threads

SETS = ["wiktionary", "surnames", "dna", "optdigits", "mnist", "mnist-ten", "glycans", "rna"]
PEERS = ["n-grams", "positions", "edit SVM"]

Rows = Iterator[list[str]]


@cache
def _peers() -> dict[str, Any]:
    path = Path(os.environ.get("GESL_DATA", "")).resolve().parent / "peers.py"
    if not path.exists():
        raise SystemExit("This benchmark needs peers.py beside the folder that GESL_DATA names.")
    return runpy.run_path(str(path))


def _fitted(train: gesl.Dataset, seed: int, **settings: Any) -> gesl.ProfileClassifier:
    return gesl.ProfileClassifier(random_state=seed, **settings).fit(train.items, train.labels)


def _figures(name: str, seed: int, **settings: Any) -> list[float]:
    train, test = parts(name, seed)
    model = _fitted(train, seed, **settings)
    return [100 * model.score(test.items, test.labels), model.size_.number, model.n_weights_]


def _cells(by_seed: list[list[float]]) -> list[str]:
    accuracy, points, weights = np.mean(by_seed, axis=0)
    return [f"{accuracy:.1f}", f"{points:.0f}", f"{weights:,.0f}"]


def _field(name: str, seed: int) -> list[float]:
    """NaN for a peer that does not take trees."""
    train, test = parts(name, seed)
    plain = (([*map(str, part.items)], np.array(part.labels)) for part in (train, test))
    scores = _peers()["field"](*plain, trees=train.kind == "trees")
    return [100 * scores.get(peer, np.nan) for peer in PEERS]


def accuracy(names: list[str], seeds: list[int]) -> Rows:
    yield ["Set", *PEERS, "Profiles", "Points", "Weights", "Lead over the best peer"]
    leads = []
    for name in names:
        peers, ours = np.mean([_field(name, seed) for seed in seeds], axis=0), [_figures(name, seed) for seed in seeds]
        leads.append(np.mean(ours, axis=0)[0] - peers)
        theirs = ("" if np.isnan(peer) else f"{peer:.1f}" for peer in peers)
        yield [name, *theirs, *_cells(ours), f"{np.nanmin(leads[-1]):+.1f}"]
    yield ["Mean lead of the profiles", *(f"{lead:+.1f}" for lead in np.nanmean(leads, axis=0)), "", "", "", ""]


def small(names: list[str], seeds: list[int]) -> Rows:
    limits: list[dict[str, int]] = [{"n_points": 12, "fragments": 0}, {"n_points": 12, "max_weights": 1_000}]
    yield ["Set", "12 points, no fragments", "12 points, at most 1,000 weights"]
    for name in names:
        yield [name, *(" / ".join(_cells([_figures(name, seed, **limit) for seed in seeds])) for limit in limits)]


def _seconds(work: Callable[[], object], repeats: int) -> float:
    spent = []
    for _ in range(repeats):
        started = time.process_time()
        work()
        spent.append(time.process_time() - started)
    return min(spent)


def _edit_svm(train: gesl.Dataset) -> Callable[[Any], object]:
    """The peer's prediction. It compares an item with all training items, by the peer's own library for strings."""
    distances = gesl.edit_distances if train.kind == "trees" else partial(cdist, scorer=Levenshtein.distance)
    known = distances(train.items, train.items)
    searches = {
        rate: GridSearchCV(SVC(kernel="precomputed"), {"C": [1, 10, 100]}, cv=3).fit(
            np.exp(-rate * known), train.labels
        )
        for rate in np.array([0.5, 2, 4, 8]) / known.mean()
    }
    rate, svm = max(searches.items(), key=lambda search: search[1].best_score_)
    return lambda items: svm.predict(np.exp(-rate * distances(items, train.items)))


def speed(names: list[str], seeds: list[int]) -> Rows:
    yield ["Set", "Fit, s", "Share of GESL's fit", "Prediction, µs an item", "Times as fast as the edit SVM"]
    for name in names:
        train, test = parts(name, seeds[0])
        model, rival = _fitted(train, seeds[0]), gesl.GESLClassifier(random_state=seeds[0])
        few, repeats = gesl.sample(train, 100), 1 if train.kind == "trees" else 5
        rival.fit(few.items, few.labels)  # so that neither pays for loading its kernels
        fit, rival_fit = (_seconds(partial(one.fit, train.items, train.labels), 1) for one in (model, rival))
        ours, svm = (
            _seconds(partial(model.predict, test.items), 5),
            _seconds(partial(_edit_svm(train), test.items), repeats),
        )
        yield [name, f"{fit:.1f}", f"{fit / rival_fit:.2f}", f"{1e6 * ours / len(test):.1f}", f"{svm / ours:.0f}"]


def scale(names: list[str], seeds: list[int]) -> Rows:
    """The peak is that of the whole process, so this table comes first."""
    yield ["Words", "Fit, s", "Peak memory, MB", "Out of fold", "Points", "Weights", "Notices"]
    data, model = gesl.read(public_file("words_60k.csv")), gesl.ProfileClassifier(random_state=seeds[0])
    seconds = _seconds(partial(model.fit, data.items, data.labels), 1)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
    figures = _cells([[100 * model.out_of_fold_.accuracy, model.size_.number, model.n_weights_]])
    yield [f"{len(data):,}", f"{seconds:.0f}", f"{peak:.0f}", *figures, " ".join(model.notices_)]


def planted(names: list[str], seeds: list[int]) -> Rows:
    yield ["Motif, anywhere in 300 of 600 random strings", "Of the logo's top positions, in it", "Without fragments"]
    for motif, alphabet, length in (
        ("GATTACAG", "ACGT", 30),
        ("GATTACAG", "ACGT", 60),
        ("WHKYC", "ACDEFGHIKLMNPQRSTVWY", 30),
    ):
        hits = [[_hits(motif, alphabet, length, fragments, seed) for seed in seeds] for fragments in ("auto", 0)]
        yield [f"{motif} in {length} letters", *(f"{np.mean(one):.1f} of {len(motif)}" for one in hits)]


def _hits(motif: str, alphabet: str, length: int, fragments: float | str, seed: int) -> int:
    rng = np.random.default_rng(seed)
    items = ["".join(row) for row in rng.choice([*alphabet], (600, length))]
    for index, at in enumerate(rng.integers(length - len(motif) + 1, size=300)):
        items[index] = items[index][:at] + motif + items[index][at + len(motif) :]
    model = gesl.ProfileClassifier(fragments=fragments, random_state=seed).fit(items, [True] * 300 + [False] * 300)
    found = logo(model, label=True)
    top = np.argsort(found.importance)[-len(motif) :] - str(found.item).index(motif)
    return int(((top >= 0) & (top < len(motif))).sum())


def shuffled(names: list[str], seeds: list[int]) -> Rows:
    yield ["Set, with shuffled labels", "Out of fold", "Commonest class", "Fits that say that nothing was learned"]
    for name in names:
        found = []
        for seed in seeds:
            train = parts(name, seed)[0]
            labels = np.random.default_rng(seed).permutation(train.required_labels())
            found.append(gesl.ProfileClassifier(random_state=seed).fit(train.items, labels).out_of_fold_)
        shares = (f"{100 * share:.1f}" for share in np.mean(found, axis=0)[:2])
        yield [name, *shares, f"{sum(not one.learned for one in found)} of {len(found)}"]


_TABLES = {table.__name__: table for table in (scale, accuracy, small, speed, planted, shuffled)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("table", nargs="?", choices=_TABLES)
    parser.add_argument("sets", nargs="*")
    parser.add_argument("--seeds", nargs="+", type=int, default=[0, 1, 2])
    asked = parser.parse_args()
    with limit_threads(1), threadpool_limits(1):
        for table in [asked.table] if asked.table else _TABLES:
            rows = _TABLES[table](asked.sets or SETS, asked.seeds)
            print_table(next(rows), rows)


if __name__ == "__main__":
    main()
