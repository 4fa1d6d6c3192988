"""Small labelled sets of each kind."""

import numpy as np

from gesl.kinds import kind_of
from gesl.methods import method_named
from tests.reference import random_string, random_tree, two_languages

_LETTERS = {"north": "aabbcdef", "south": "cdefgghh", "west": "aahhxyzz"}


def three_languages(count, seed=0):
    rng, labels = np.random.default_rng(seed), list(_LETTERS) * (count // 3)
    return [random_string(rng, rng.integers(4, 10), _LETTERS[label]) for label in labels], labels


def token_lists(count, seed=0):
    words, labels = two_languages(count, seed)
    return [[letter * 2 for letter in word] for word in words], labels


def two_forests(count, seed=0):
    rng, labels = np.random.default_rng(seed), ["north", "south"] * (count // 2)
    return [random_tree(rng, rng.integers(3, 9), _LETTERS[label]) for label in labels], labels


def three_clouds(count, seed=0):
    classes = np.arange(count) % 3
    return np.random.default_rng(seed).normal(size=(count, 4)) + 3 * np.eye(4)[classes], classes.tolist()


def misreadings(count, seed=0):
    """Codes as scanned and as meant: 0 stands for O and 1 for l, and now and then any symbol for another."""
    rng, symbols = np.random.default_rng(seed), "Ol01abcdef"
    meant = [random_string(rng, 8, "OOllabcdef") for _ in range(count)]

    def scanned(symbol):
        if rng.random() < 0.03:
            return rng.choice(list(symbols))
        return {"O": "0", "l": "1"}.get(symbol, symbol) if rng.random() < 0.7 else symbol

    return ["".join(map(scanned, code)) for code in meant], meant


EDIT_SETS = {"text": two_languages, "classes": three_languages, "tokens": token_lists, "trees": two_forests}


def classifier_for(items, **settings):
    return method_named(None, kind_of(items).name).build(**settings)
