"""Learned costs against the baselines on pairs: `python -m benchmarks.pairs [FILE...]`."""

import sys
from collections.abc import Iterator
from importlib.resources import files

import numpy as np
import pandas as pd
from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

import gesl
from benchmarks.tables import print_table
from gesl.data.pairs import Pairs

SEEDS = (0, 1, 2)
_MISREAD = str.maketrans("oleisb", "01cj5h")


def _pairs(rows: list[tuple[str, str, bool]]) -> Pairs:
    return gesl.read_pairs(pd.DataFrame(rows, columns=["left", "right", "same"]))


def _with_near_misses(written: list[str], meant: list[str], known: list[str]) -> Pairs:
    """Every other row gets the nearest wrong word, as a spelling checker would offer it."""
    rows = []
    for at, (left, right) in enumerate(zip(written, meant, strict=True)):
        nearest = process.extract(left, known, scorer=Levenshtein.normalized_distance, limit=3)
        wrong = next(word for word, *_ in nearest if word not in (left, right))
        rows.append((left, wrong, False) if at % 2 else (left, right, True))
    return _pairs(rows)


def scans(rng: np.random.Generator) -> Pairs:
    words = gesl.demo("words").items
    scanned = ["".join(one.translate(_MISREAD) if rng.random() < 0.7 else one for one in word) for word in words]
    return _with_near_misses(scanned, words, words)


def titles(rng: np.random.Generator) -> Pairs:
    """Alike titles have the same words in another order, but for one. Unlike ones share half their words."""
    words, rows = gesl.demo("words").items, []
    for at in range(2_000):
        title = rng.choice(words, rng.integers(4, 10))
        kept = rng.permutation(title)[: len(title) // 2 if at % 2 else -1]
        rows.append((" ".join(title), " ".join([*kept, *rng.choice(words, len(title) - len(kept))]), not at % 2))
    return _pairs(rows)


def misspellings(rng: np.random.Generator) -> Pairs:
    """One for each word, so that no word is both trained and tested on."""
    lines = (files("codespell_lib") / "data/dictionary.txt").read_text(encoding="utf-8").splitlines()
    typo_of = dict(reversed(lines[at].split("->")) for at in rng.permutation(len(lines)) if "," not in lines[at])
    meant = rng.choice(known := sorted(typo_of), 4_000, replace=False).tolist()
    return _with_near_misses([typo_of[word] for word in meant], meant, known)


def rows(sets: dict[str, Pairs]) -> Iterator[list[object]]:
    for name, pairs in sets.items():
        results = [gesl.compare_pairs(pairs, seed=seed) for seed in SEEDS]
        means = np.mean([[(100 * s.accuracy.value, s.auc) for s in one.scores.values()] for one in results], axis=0)
        cells = (f"{accuracy:.1f} / {auc:.3f}" for accuracy, auc in means)
        yield [name, f"{len(pairs):,}", *cells, ", ".join(str(one.verdict) for one in results)]


if __name__ == "__main__":
    own = {name: gesl.read_pairs(name) for name in sys.argv[1:]}
    columns = ("Set", "Pairs", "Learned costs", "Normalised Levenshtein", "Plain Levenshtein", "TF-IDF", "Verdicts")
    made = own or {make.__name__: make(np.random.default_rng(0)) for make in (scans, misspellings, titles)}
    print_table(columns, rows(made))
