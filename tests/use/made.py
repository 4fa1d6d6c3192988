"""Tables with more than an item and a label. The benchmarks use them too."""

import numpy as np
import pandas as pd

import gesl

COLUMNS = "--item-column cdr3 --label-column epitope"


def text(rng, length, alphabet="ACDEFGHIKLMNPQRSTVWY"):
    return "".join(rng.choice([*alphabet], length))


def changed(rng, item, changes, alphabet):
    symbols = np.array([*item])
    symbols[rng.choice(len(item), changes, replace=False)] = [*text(rng, changes, alphabet)]
    return "".join(symbols)


def receptors(count, seed=0):
    """A motif tells the class in half the rows, and the gene in most of the others."""
    rng, rows = np.random.default_rng(seed), []
    for at in range(count):
        own = rng.choice(3, p=[0.5, 0.35, 0.15])
        motif = ("IRS", "PGT", "DRG")[own] if rng.random() < 0.5 else text(rng, 3)
        gene = (19, 7, 20)[own if rng.random() < 0.8 else rng.integers(3)]
        sequence = f"CASS{motif}{text(rng, rng.integers(3, 6))}QYF"
        rows.append((f"r{at}", f"donor {at % 10}", ("flu", "cmv", "ebv")[own], f"TRBV{gene}", sequence))
    return pd.DataFrame(rows, columns=["id", "donor", "epitope", "gene", "cdr3"])


def families(count=60, size=10, seed=0):
    """Near-copies, with a label drawn for each family."""
    rng = np.random.default_rng(seed)
    founders = [(text(rng, 40, "ACGT"), rng.choice(["x", "y"]), f"f{at}") for at in range(count)]
    rows = [(changed(rng, item, 2, "ACGT"), label, name) for item, label, name in founders * size]
    return pd.DataFrame(rows, columns=["sequence", "label", "family"])


def rare_french(seed=0):
    """The words demo, with one French word in twenty."""
    words = gesl.demo("words")
    english, french = (np.flatnonzero(np.array(words.labels) == name) for name in ("english", "french"))
    kept = words.take(sorted([*english, *np.random.default_rng(seed).choice(french, len(english) // 19, False)]))
    return pd.DataFrame({"word": kept.items, "label": kept.labels})
