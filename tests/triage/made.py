"""Small data sets of every kind, with a signal that each method can find."""

from dataclasses import replace

import numpy as np

from gesl import Dataset, Reading, Tree


def strings(count=80, seed=0, classes=2, changes=4):
    """Each class is one word, with some letters changed."""
    rng, letters = np.random.default_rng(seed), list("abcdefgh")
    words = np.random.default_rng(0).choice(letters, (classes, 10))
    items = words[np.arange(count) % classes]
    for item in items:
        item[rng.choice(10, changes, replace=False)] = rng.choice(letters, changes)
    return Dataset(["".join(item) for item in items], [f"class {i % classes}" for i in range(count)], "strings")


def of_kind(kind, count=60, changes=7):
    data = strings(count, changes=changes)
    if kind == "tokens":
        items = [[letter * 2 for letter in item] for item in data.items]
        return Dataset(items, data.labels, "strings", reading=Reading(tokens=True))
    if kind == "trees":
        items = [Tree.parse("{{{}{{{}{{{}}}{{{}}}}}{{{}{{{}}}}}{{{}}}}}".format(*item)) for item in data.items]
        return Dataset(items, data.labels, "trees")
    if kind == "bitmaps":
        items = [item.translate(str.maketrans("abcdefgh", "01234567")) for item in data.items]
        return Dataset(items, data.labels, "bitmaps")
    if kind == "vectors":
        points = np.random.default_rng(0).normal(size=(count, 4)) + 0.9 * (np.arange(count) % 2)[:, None]
        points[3, 1] = np.nan
        return Dataset(list(points * (1, 10, 100, 1000)), data.labels, "vectors")
    return data


def added(data, items, labels):
    return Dataset([*data.items, *items], [*data.labels, *labels], data.kind, reading=data.reading)


def relabelled(data, changes):
    return replace(data, labels=[changes.get(index, label) for index, label in enumerate(data.labels)])
