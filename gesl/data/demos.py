"""The data sets that come with the product. `assets/demo/README.md` credits their makers."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from gesl.data.dataset import Dataset
from gesl.data.read import read
from gesl.data.sources import Source
from gesl.data.write import table_bytes
from gesl.errors import check_choice
from gesl.paths import ASSETS


@dataclass(frozen=True)
class Demo:
    kind: str
    origin: str | Callable[[], Source]
    title: str
    about: str
    groups: dict[str, str | None] = field(default_factory=dict)

    def source(self) -> Path | Source:
        return ASSETS / "demo" / self.origin if isinstance(self.origin, str) else self.origin()


def _table(name: str, features: Sequence[str], vectors: np.ndarray, labels: Any) -> Source:
    rows = [[label, *vector] for label, vector in zip(labels, vectors, strict=True)]
    return Source(f"{name}.csv", table_bytes(["label", *features], rows, ".csv"))


def _rings() -> Source:
    """One ring inside another, so that no line parts the classes."""
    rng, ring = np.random.default_rng(0), np.arange(700) % 2
    angle, radius = rng.uniform(0, 2 * np.pi, len(ring)), ring + rng.uniform(0.7, 1.3, len(ring))
    points = np.column_stack([radius * np.cos(angle), radius * np.sin(angle)]).round(4)
    return _table("rings", ("x1", "x2"), points, np.array(["inner", "outer"])[ring])


def _from_scikit_learn(name: str) -> Source:
    from sklearn import datasets

    bunch = getattr(datasets, f"load_{name}")()
    return _table(name, bunch.feature_names, bunch.data, bunch.target_names[bunch.target])


_SUBTITLES = "from pyspellchecker's counts of OpenSubtitles (Lison and Tiedemann)"
_MNIST = "5,000 handwritten digits from MNIST (LeCun and Cortes)."
_PARITY: dict[str, str | None] = {str(digit): ("even", "odd")[digit % 2] for digit in range(10)}

DEMOS = {
    "words": Demo("strings", "words.csv", "Words: English or French", f"2,600 frequent words, {_SUBTITLES}."),
    "languages": Demo("strings", "languages.csv", "Words: six languages", f"3,600 frequent words, {_SUBTITLES}."),
    "dna": Demo(
        "strings",
        "dna_splice.csv",
        "DNA: splice junctions",
        "3,190 windows of 60 bases around a donor site (EI), an acceptor site (IE) or neither (Towell, Noordewier and "
        "Shavlik).",
    ),
    "peptides": Demo(
        "strings",
        "peptides.fasta",
        "Peptides: antimicrobial or transmembrane",
        "412 peptides from modlAMP (ETH Zurich).",
    ),
    "glycans": Demo("trees", "glycans.tsv", "Glycans: four kingdoms", "1,200 sugar trees from glycowork (Bojar lab)."),
    "digits": Demo("bitmaps", "digits.npz", "Digits: even or odd", _MNIST, _PARITY),
    "digits10": Demo("bitmaps", "digits.npz", "Digits: 0 to 9", _MNIST),
    "rings": Demo("vectors", _rings, "Rings: no line parts them", "700 generated points on two rings in the plane."),
    "breast": Demo(
        "vectors",
        lambda: _from_scikit_learn("breast_cancer"),
        "Breast tumours: benign or malignant",
        "569 biopsies with 30 measurements, from scikit-learn (Wolberg, Street and Mangasarian).",
    ),
    "wine": Demo(
        "vectors",
        lambda: _from_scikit_learn("wine"),
        "Wine: three cultivars",
        "178 wines with 13 measurements, from scikit-learn (Forina and others).",
    ),
}


def demo_named(name: str) -> Demo:
    return DEMOS[check_choice("The demo", name, DEMOS)]


def demo(name: str = "words") -> Dataset:
    """A data set that comes with the product.

    Strings: "words", "languages", "dna", "peptides". Trees: "glycans". Bitmaps: "digits" (even against odd),
    "digits10". Vectors: "rings", "breast", "wine".

    Examples
    --------
    >>> gesl.demo("glycans")
    <Dataset 'demo:glycans': 1,200 trees in 4 classes>
    """
    return read(f"demo:{name}")
