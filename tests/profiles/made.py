"""Small data sets, demos and made ones."""

from functools import cache

import numpy as np

import gesl


@cache
def demo(name, size):
    data = gesl.sample(gesl.demo(name), size)
    return data.items, data.labels


def random_strings(count, length, alphabet="ACGT", seed=0):
    return ["".join(row) for row in np.random.default_rng(seed).choice([*alphabet], (count, length))]


def planted(motif, places, count=400, length=30, alphabet="ACGT", seed=0):
    """Every second string holds the motif, at one of the places."""
    items, rng = random_strings(count, length, alphabet, seed), np.random.default_rng(seed + 1)
    for index in range(1, count, 2):
        at = rng.choice(places)
        items[index] = items[index][:at] + motif + items[index][at + len(motif) :]
    return items, ["plain", "planted"] * (count // 2)


def tokens():
    items, labels = demo("words", 200)
    return [[f"<{letter}>" for letter in item] for item in items], [(label, 1) for label in labels]


CASES = {
    "words": lambda: (*demo("words", 300), {}),
    "tokens": lambda: (*tokens(), {"fragments": 1}),
    "trees": lambda: (*demo("glycans", 200), {"fragments": 1}),
    "chains": lambda: (*demo("digits", 200), {"fragments": 0.5}),
    "sites": lambda: (*planted("GT", [14]), {"fragments": 0}),
}
