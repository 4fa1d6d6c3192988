"""Triage's recommendations, its suspects against planted errors, and its verdict on shuffled labels."""

import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np

import gesl
from benchmarks.accuracy import PARITY, SEVEN, parts
from benchmarks.tables import print_table, public_file
from gesl.data.dataset import Dataset
from gesl.triaging.results import Triage
from gesl.triaging.steps import triage

SEEDS = (0, 1, 2)
FLIPPED_SHARE = 0.05


def _first(data: Dataset, seed: int, wanted: Callable[[Triage], Any]) -> Any:
    """Triage only until it gives what is wanted."""
    found: list[Any] = []
    with suppress(gesl.Cancelled), gesl.watch(cancelled=lambda: any(found)):
        triage(data, seed=seed, on_step=lambda so_far: found.append(wanted(so_far)))
    return next(filter(None, found))


def recommendations() -> Iterator[list[object]]:
    for name in SEVEN:
        started = time.process_time()
        best = triage(*parts(name, 0), 0).recommended
        assert best and best.test
        yield [name, best.name, f"{100 * best.test.value:.1f}", f"{time.process_time() - started:.0f}"]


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
    print_table(["Set", "Recommended", "Test %", "CPU seconds"], recommendations())
    print_table(["Optdigits", "Flipped", *seeds], planted_errors())
    print_table(["Shuffled demo", *seeds], shuffled_labels())
    print_table(["First findings", "Suspects", "Everything"], [seconds_on_words()])


if __name__ == "__main__":
    main()
