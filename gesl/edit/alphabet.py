"""Symbols to integer codes. Code 0 is the gap, the alphabet follows, and foreign symbols come last."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

import numpy as np

from gesl.cache import digest
from gesl.edit.items import Item, symbols_of
from gesl.edit.tree import Tree

MAX_SYMBOLS = 2_000


@dataclass(frozen=True)
class Coded:
    """Items end to end: item i is `codes[offsets[i]:offsets[i + 1]]`. Trees are in preorder, with subtree `sizes`."""

    codes: np.ndarray
    offsets: np.ndarray
    sizes: np.ndarray | None

    def __len__(self) -> int:
        return len(self.offsets) - 1

    @cached_property
    def lengths(self) -> np.ndarray:
        return np.diff(self.offsets)

    @cached_property
    def key(self) -> bytes:
        return digest(self.codes, self.offsets, self.sizes)


def symbol_counts(items: Sequence[Item]) -> Counter[str]:
    return Counter(chain.from_iterable(map(symbols_of, items)))


def alphabet_of(counts: Counter[str]) -> list[str]:
    """The most frequent symbols, sorted."""
    return sorted(sorted(counts, key=lambda symbol: (-counts[symbol], symbol))[:MAX_SYMBOLS])


def encode(alphabet: Sequence[str], *collections: Sequence[Item]) -> list[Coded]:
    """Code the collections together, so that a foreign symbol still equals itself and nothing else."""
    code_of = {symbol: code for code, symbol in enumerate(alphabet, 1)}
    coded = []
    for items in collections:
        offsets = np.cumsum(np.fromiter(chain([0], map(len, items)), np.int64, len(items) + 1))
        if {*map(type, items)} == {str}:
            coded.append(Coded(_text_codes("".join(map(str, items)), code_of), offsets, None))
            continue
        symbols = list(chain.from_iterable(map(symbols_of, items)))
        for symbol in dict.fromkeys(symbols):
            code_of.setdefault(symbol, len(code_of) + 1)
        codes = np.fromiter(map(code_of.__getitem__, symbols), np.uint32, len(symbols))
        shapes = [item.sizes for item in items if isinstance(item, Tree)]
        sizes = np.fromiter(chain.from_iterable(shapes), np.int32, len(codes)) if shapes else None
        coded.append(Coded(codes, offsets, sizes))
    return coded


def _text_codes(text: str, code_of: dict[str, int]) -> np.ndarray:
    """By a table of code points, which is many times as quick as a look-up for each letter."""
    letters = np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)
    table = np.bincount(letters).astype(np.uint32)
    for letter in np.flatnonzero(table).tolist():
        table[letter] = code_of.setdefault(chr(letter), len(code_of) + 1)
    return table.take(letters)
