"""Time and memory at the largest sizes. Each fit has a process of its own, so that the peak is its own. For Linux."""

import resource
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from typing import Any, NamedTuple

import numpy as np
import psutil

import gesl
from benchmarks.tables import print_table, public_file
from gesl.theory.certificate import paired_p_value

_HELD_OUT = 5_000


class Cost(NamedTuple):
    seconds: float
    peak: float
    above_idle: float
    result: Any


def measured(work: Callable[[], Any]) -> Cost:
    """In megabytes. The idle process has its data, and has loaded its kernels by a tiny fit."""
    tiny = gesl.demo("words").take(range(0, 2_600, 26))
    gesl.GESLClassifier(random_state=0).fit(tiny.items, tiny.labels)
    idle, started = psutil.Process().memory_info().rss / 1e6, time.perf_counter()
    result = work()
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e6
    return Cost(time.perf_counter() - started, peak, peak - idle, result)


def shuffled(name: str) -> "gesl.Dataset":
    data = gesl.read(public_file(name))
    return data.take(np.random.default_rng(0).permutation(len(data)))


def many_pairs(pairing: str) -> Cost:
    words, costs = (
        shuffled("words_wiktionary.csv").take(range(1_500)),
        gesl.GESL(alpha=0.8, pairing=pairing, random_state=0),
    )
    return measured(lambda: costs.fit(words.items, words.labels).n_pairs_)


def many_words(count: int) -> Cost:
    """The result says which of the last words are labelled right, unless training took those too."""
    words, model = shuffled("words_60k.csv"), gesl.GESLClassifier(random_state=0)
    train, test = words.take(range(len(words))[:count]), words.take(range(len(words))[-_HELD_OUT:])
    cost = measured(lambda: model.fit(train.items, train.labels))
    return cost._replace(result=model.predict(test.items) == test.labels if count <= len(words) - _HELD_OUT else None)


def row(work: str, cost: Cost) -> list[str]:
    return [work, f"{cost.seconds:.1f} s", f"{cost.peak:,.0f} MB", f"{cost.above_idle:,.0f} MB"]


def main() -> None:
    pairings = ("random", "levenshtein")
    with ProcessPoolExecutor(1, max_tasks_per_child=1) as processes:
        by_pairing = list(processes.map(many_pairs, pairings))
        few, most, every = processes.map(many_words, (6_000, 60_000 - _HELD_OUT, 60_000))
    small, large, p = few.result.mean(), most.result.mean(), paired_p_value(few.result, most.result)
    ratio = every.seconds / few.seconds
    print_table(
        ["Work", "Time", "Peak memory", "Above idle"],
        [
            *(
                row(f"Costs from {cost.result:,} pairs, `{name}`", cost)
                for name, cost in zip(pairings, by_pairing, strict=True)
            ),
            row(f"6,000 words: {small:.1%} right on {_HELD_OUT:,} others", few),
            row(f"55,000 words: {large:.1%} right on the same (p = {p:.2f})", most),
            row(f"60,000 words: {ratio:.1f} times the time of 6,000", every),
        ],
    )


if __name__ == "__main__":
    main()
