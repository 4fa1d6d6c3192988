"""The pieces of the reasonable points that best tell the classes apart, as in the paper's Table 2."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.special import xlogy

from gesl.edit.items import Item, as_items, form_of, text_of
from gesl.errors import InputError
from gesl.model_selection.splits import stratified_sample
from gesl.models.inputs import encode_labels
from gesl.work import report

_LONGEST = 5
_MOST_SYMBOLS = 400_000
_CANDIDATES = 1_500
_LEAST_EVIDENCE = 10.8  # the G statistic that chance passes once in a thousand fragments
_OVERLAP = 0.7

Piece = tuple[str, Any]


@dataclass(frozen=True)
class Fragment:
    """`place` is "beginning", "ending" or "anywhere". `counts` has, for each class, the items that hold it there."""

    symbols: Any
    place: str
    label: Any
    counts: dict[Any, int]
    points: list[Item]

    @property
    def pattern(self) -> str:
        """With an ellipsis wherever more may stand: "wh…", "…ly" and "…k…"."""
        parts = ["…"] * (self.place != "beginning") + [text_of(self.symbols)] + ["…"] * (self.place != "ending")
        return ("" if isinstance(self.symbols, str) else " ").join(parts)


def _pieces(item: Any) -> Iterator[Piece]:
    symbols = item if isinstance(item, str) else tuple(item)
    for length in range(1, min(_LONGEST, len(symbols)) + 1):
        yield "beginning", symbols[:length]
        yield "ending", symbols[-length:]
        for start in range(len(symbols) - length + 1):
            yield "anywhere", symbols[start : start + length]


def _evidence(own: np.ndarray, holders: np.ndarray, class_size: int, total: int) -> np.ndarray:
    """The G statistic of holding a fragment against being of a class; negative where the class holds it less often."""
    table = np.array([[own, holders - own], [class_size - own, total - class_size - holders + own]], float)
    expected = table.sum(axis=0, keepdims=True) * table.sum(axis=1, keepdims=True) / total
    return 2 * (xlogy(table, table) - xlogy(table, expected)).sum(axis=(0, 1)) * np.sign(own - expected[0, 0])


def telling_fragments(model: Any, X: Any, y: Any, per_class: int = 6) -> list[Fragment]:
    """For each class in turn, the strongest fragments of its own reasonable points, counted over the items X.

    A fragment is passed over if a stronger one that contains it, or lies in it, marks most of the same items.
    """
    items = as_items(X)
    labels, classes = encode_labels(y, len(items))
    if form_of(items[0]) == "trees":
        raise InputError("Trees have no beginnings and endings. Look for fragments in strings.")
    # The search runs on a sample of a large data set, and the winners are then counted over all of it.
    sample = stratified_sample(classes, max(200, len(items) * _MOST_SYMBOLS // (1 + sum(map(len, items)))), 0)
    pieces = list(dict.fromkeys(piece for point in model.reasonable_items_ for piece in _pieces(point)))
    holders = _holders(pieces, [items[index] for index in sample])
    found = []
    for own, label in enumerate(labels.tolist()):
        owners = zip(model.reasonable_items_, model.reasonable_labels_.tolist(), strict=True)
        points = [(point, dict.fromkeys(_pieces(point))) for point, its_label in owners if its_label == label]
        candidates = list(dict.fromkeys(piece for _, its_pieces in points for piece in its_pieces))
        for piece in _strongest(candidates, holders, classes[sample] == own, per_class):
            place, symbols = piece
            counts = np.bincount(classes, [_holds(item, place, symbols) for item in items]).astype(int)
            by_class = dict(zip(labels.tolist(), counts.tolist(), strict=True))
            sources = [point for point, its_pieces in points if piece in its_pieces]
            found.append(Fragment(symbols if isinstance(symbols, str) else [*symbols], place, label, by_class, sources))
    return found


def _holders(pieces: Sequence[Piece], items: Sequence[Item]) -> dict[Piece, list[int]]:
    holders: dict[Piece, list[int]] = {piece: [] for piece in pieces}
    for index, item in enumerate(items):
        if index % 200 == 0:
            report("Counting fragments", index / len(items))
        for piece in holders.keys() & _pieces(item):
            holders[piece].append(index)
    return holders


def _strongest(candidates: list[Piece], holders: dict[Piece, list[int]], is_own: np.ndarray, most: int) -> list[Piece]:
    own = np.array([is_own[holders[piece]].sum() for piece in candidates])
    evidence = _evidence(own, np.array([len(holders[piece]) for piece in candidates]), is_own.sum(), len(is_own))
    kept: dict[Piece, set[int]] = {}
    for place in np.argsort(-evidence, kind="stable")[:_CANDIDATES]:
        if len(kept) == most or evidence[place] < _LEAST_EVIDENCE:
            break
        piece = candidates[place]
        marked = set(holders[piece])
        related = (theirs for other, theirs in kept.items() if _nested(piece[1], other[1]))
        if all(len(marked & theirs) < _OVERLAP * min(len(marked), len(theirs)) for theirs in related):
            kept[piece] = marked
    return list(kept)


def _nested(first: Any, second: Any) -> bool:
    return _holds(first, "anywhere", second) or _holds(second, "anywhere", first)


def _holds(item: Any, place: str, symbols: Any) -> bool:
    item, length = item if isinstance(item, str) else tuple(item), len(symbols)
    if place != "anywhere":
        return bool((item[:length] if place == "beginning" else item[-length:]) == symbols)
    if isinstance(item, str):
        return symbols in item
    return any(item[start : start + length] == symbols for start in range(len(item)))
