"""The data sets that come with the product. `assets/demo/README.md` credits their makers."""

from dataclasses import dataclass, field
from pathlib import Path

from gesl.data.dataset import Dataset
from gesl.data.read import read
from gesl.errors import check_choice
from gesl.paths import ASSETS


@dataclass(frozen=True)
class Demo:
    file: str
    title: str
    about: str
    groups: dict[str, str | None] = field(default_factory=dict)

    @property
    def path(self) -> Path:
        return ASSETS / "demo" / self.file


_SUBTITLES = "from pyspellchecker's counts of OpenSubtitles (Lison and Tiedemann)"
_MNIST = "5,000 handwritten digits from MNIST (LeCun and Cortes)"

DEMOS = {
    "words": Demo("words.csv", "Words: English or French", f"2,600 frequent words, {_SUBTITLES}."),
    "languages": Demo("languages.csv", "Words: six languages", f"3,600 frequent words, {_SUBTITLES}."),
    "peptides": Demo(
        "peptides.fasta", "Peptides: antimicrobial or transmembrane", "412 peptides from modlAMP (ETH Zurich)."
    ),
    "glycans": Demo("glycans.tsv", "Glycans: four kingdoms", "1,200 sugar trees from glycowork (Bojar lab)."),
    "digits": Demo(
        "digits.npz", "Digits: even or odd", f"{_MNIST}.", {str(d): ("even", "odd")[d % 2] for d in range(10)}
    ),
    "digits10": Demo("digits.npz", "Digits: 0 to 9", f"{_MNIST}."),
}


def demo_named(name: str) -> Demo:
    return DEMOS[check_choice("The demo", name, DEMOS)]


def demo(name: str = "words") -> Dataset:
    """One of "words", "languages", "peptides", "glycans", "digits" (even against odd) and "digits10"."""
    return read(f"demo:{name}")
