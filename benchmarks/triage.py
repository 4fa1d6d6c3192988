"""Triage against today's tools, its suspects against planted errors, and its verdict on shuffled labels."""

import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np

import gesl
from benchmarks.tables import print_table, public_file
from gesl.data.dataset import Dataset
from gesl.model_selection.splits import repeat_groups
from gesl.triaging.results import Triage
from gesl.triaging.steps import triage

SEEDS = (0, 1, 2)
PARITY: dict[str, str | None] = {str(digit): ("even", "odd")[digit % 2] for digit in range(10)}
# The best of edit 1-NN, an SVM on the edit distance and n-grams, each tuned by 3-fold cross-validation on these splits.
SETS = {
    "Wiktionary words": (["words_wiktionary.csv"], 83.4),
    "Surnames": (["surnames.csv"], 74.6),
    "DNA splice junctions": (["dna_splice.csv"], 89.5),
    "Optdigits": (["optdigits.npz"], 98.6),
    "MNIST test set": (["t10k-images-idx3-ubyte.gz", "t10k-labels-idx1-ubyte.gz"], 97.3),
    "Glycans": ([], 84.1),
    "RNA trees": (["rna_trees.tsv"], 98.0),
}
FLIPPED_SHARE = 0.05


def _without_repeats(files: list[str]) -> Dataset:
    data = gesl.read([public_file(name) for name in files]) if files else gesl.demo("glycans")
    if data.kind == "bitmaps":
        data = replace(data, labels=[str(PARITY[label]) for label in data.required_labels()])
    return data.take(np.sort(np.unique(repeat_groups(data.items), return_index=True)[1]))


def _first(data: Dataset, seed: int, wanted: Callable[[Triage], Any]) -> Any:
    """Triage only until it gives what is wanted."""
    found: list[Any] = []
    with suppress(gesl.Cancelled), gesl.watch(cancelled=lambda: any(found)):
        triage(data, seed=seed, on_step=lambda so_far: found.append(wanted(so_far)))
    return next(filter(None, found))


def against_peers() -> Iterator[list[object]]:
    for name, (files, peer) in SETS.items():
        data, started, chosen, accuracies = _without_repeats(files), time.process_time(), [], []
        for seed in SEEDS:
            order, cut = np.random.default_rng(seed).permutation(len(data)), min(1_600, int(0.7 * len(data)))
            best = triage(data.take(order[:cut]), data.take(order[cut : cut + 1_000]), seed).recommended
            assert best and best.test
            chosen.append(best.name)
            accuracies.append(100 * best.test.value)
        methods = ", ".join(f"{method} ({chosen.count(method)})" for method in dict.fromkeys(chosen))
        seconds, mean = (time.process_time() - started) / len(SEEDS), np.mean(accuracies)
        yield [name, methods, f"{mean:.1f}", peer, f"{mean - peer:+z.1f}", f"{seconds:.0f}"]


def planted_errors() -> Iterator[list[object]]:
    for name, groups in (("Even or odd", PARITY), ("Ten digits", None)):
        data, shares = gesl.read(public_file("optdigits.npz"), groups=groups), []
        labels, count = data.required_labels(), round(FLIPPED_SHARE * len(data))
        for seed in SEEDS:
            rng = np.random.default_rng(seed)
            flipped = rng.choice(len(data), count, replace=False).tolist()
            wrong = {index: str(rng.choice(sorted(set(labels) - {labels[index]}))) for index in flipped}
            suspects = _first(
                replace(data, labels=[wrong.get(at, label) for at, label in enumerate(labels)]),
                seed,
                lambda so_far: so_far.suspects,
            )
            shares.append(sum(one.index in wrong for one in suspects.ranked[:count]) / count)
        yield [name, count, *(f"{share:.1%}" for share in shares)]


def shuffled_labels() -> Iterator[list[object]]:
    for name in ("words", "glycans", "breast"):
        data, verdicts = gesl.demo(name), []
        for seed in SEEDS:
            labels = np.random.default_rng(seed).permutation(data.required_labels()).tolist()
            comparison = _first(replace(data, labels=labels), seed, lambda now: now.recommended and now.comparison)
            verdicts.append("learned" if comparison.learned else "nothing learned")
        yield [name, *verdicts]


def seconds_on_words() -> list[str]:
    data, steps = gesl.demo("words"), []
    gesl.edit_distances(data.items[:2])  # loads the kernels
    started = time.process_time()
    triage(data, on_step=lambda so_far: steps.append((so_far, time.process_time() - started)))
    reached = (next(at for so_far, at in steps if getattr(so_far, part)) for part in ("soundness", "suspects", "curve"))
    return [f"{at:.1f}" for at in reached]


def main() -> None:
    seeds = [f"Seed {seed}" for seed in SEEDS]
    print_table(["Set", "Recommended (seeds)", "Test %", "Best peer %", "Gap", "CPU seconds"], against_peers())
    print_table(["Optdigits", "Flipped", *seeds], planted_errors())
    print_table(["Shuffled demo", *seeds], shuffled_labels())
    print_table(["First findings", "Suspects", "Everything"], [seconds_on_words()])


if __name__ == "__main__":
    main()
