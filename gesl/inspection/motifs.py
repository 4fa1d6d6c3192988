"""Motifs: short pieces that a model points to, grown to their full length and counted over distinct items."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np
from scipy.special import xlogy

from gesl.edit.alphabet import encode
from gesl.edit.items import Item, as_items, form_of
from gesl.model_selection.splits import repeat_groups, taken
from gesl.models.inputs import encode_labels
from gesl.models.profiles.batches import parents_of
from gesl.models.profiles.fragments import Shape
from gesl.models.protocols import HasPoints
from gesl.models.similarity import check_form
from gesl.work import report

Place = Literal["anywhere", "beginning", "ending", "whole", "siblings", "aligned"]

_LONGEST = 30
_LEAST_EVIDENCE = 10.8  # the G statistic that chance passes once in a thousand tries
_WORTH_GROWING = 0.9  # a longer motif must keep this share of the evidence
_OVERLAP = 0.5


@dataclass(frozen=True, eq=False)
class Motif:
    """A run of `symbols`, or in a tree a path downwards or two "siblings", that speaks for the class `label`.

    It may have to stand at an item's "beginning" (a tree's root), its "ending" (a leaf) or both: the "whole". An
    "aligned" one stands where the script from the reasonable point `anchor[0]` puts that point's position `anchor[1]`.

    `holders` index the items that hold it, the first of any repeats; `nodes` has a row for each, with the motif's
    positions in it; and `counts` counts them by class. `points` are the class's own points that hold it. `evidence`
    is the G statistic of holding it against being of the class.
    """

    symbols: str | list[str]
    place: Place
    label: Hashable
    counts: dict[Hashable, int]
    holders: np.ndarray
    nodes: np.ndarray
    points: list[Item]
    evidence: float
    anchor: tuple[int, int] | None
    in_tree: bool

    @property
    def pattern(self) -> str:
        """With an ellipsis wherever more may stand: "wh…", "…ly", "…k…", "…GT… at 31" and "… › Man › Gal"."""
        if self.place == "siblings":
            return " beside ".join(self.symbols)
        before, after = ([] if self.place in (end, "whole") else ["…"] for end in ("beginning", "ending"))
        joint = " › " if self.in_tree else "" if isinstance(self.symbols, str) else " "
        text = joint.join([*before, *self.symbols, *after])
        return text if self.anchor is None else f"{text} at {self.anchor[1] + 1}"


@dataclass(frozen=True, eq=False)
class Piece:
    """A shape and its occurrences: `nodes` has a row of places in the corpus for each, in the order of the items."""

    shape: Shape
    nodes: np.ndarray
    point: int | None = None


def evidence_of(own: np.ndarray, holders: np.ndarray, class_size: int, total: int) -> np.ndarray:
    """The G statistic of holding a piece against being of a class; negative where the class holds it less often."""
    table = np.array([[own, holders - own], [class_size - own, total - class_size - holders + own]], float)
    expected = table.sum(axis=0, keepdims=True) * table.sum(axis=1, keepdims=True) / total
    return 2 * (xlogy(table, table) - xlogy(table, expected)).sum(axis=(0, 1)) * np.sign(own - expected[0, 0])


class Corpus:
    """A model's points and then the distinct items, end to end. The points have the class −1, and are never counted."""

    def __init__(self, model: HasPoints, alphabet: Sequence[str], X: Any, y: Any) -> None:
        items, self.model, self.alphabet = as_items(X), model, alphabet
        labels, targets = encode_labels(y, len(items))
        self.labels, self.form, self.n_points = labels.tolist(), form_of(items[0]), len(model.reasonable_items_)
        if self.n_points:
            check_form(items[:1], form_of(model.reasonable_items_[0]))
        self.distinct = np.sort(np.unique(repeat_groups(items) * len(labels) + targets, return_index=True)[1])
        self.coded = coded = encode(alphabet, [*model.reasonable_items_, *taken(items, self.distinct)])[0]
        self.classes = np.concatenate([np.full(self.n_points, -1), targets[self.distinct]])
        self.owners, parents = np.repeat(np.arange(len(coded)), coded.lengths), parents_of(coded)
        self.parents = np.where(parents < 0, -1, parents + coded.offsets[self.owners])
        by_parent = np.argsort(self.parents, kind="stable")
        follows = (np.diff(self.parents[by_parent]) == 0) & (self.parents[by_parent[1:]] >= 0)
        self.elders = np.full(len(parents), -1)
        self.elders[by_parent[1:][follows]] = by_parent[:-1][follows]
        self.is_leaf = ~np.isin(np.arange(len(parents)), self.parents)

    def find(self, shape: Shape) -> Piece:
        nodes = np.flatnonzero((self.coded.codes == shape.codes[-1]) & (self.is_leaf | (not shape.at_leaf)))[:, None]
        for code in shape.codes[-2::-1]:
            before = (self.elders if shape.siblings else self.parents)[nodes[:, 0]]
            nodes = np.column_stack([before, nodes])[(before >= 0) & (self.coded.codes[before] == code)]
        return Piece(shape, nodes[self.parents[nodes[:, 0]] < 0] if shape.at_top else nodes)

    def strongest(self, seeds: Iterable[Piece], own: int, most: int, tries: int, *, in_points: bool) -> list[Piece]:
        """Grow the seeds, best first, and pass over those that mostly overlap a better one.

        They were picked from so many `tries`, which raises the bar. With `in_points`, a point must hold each motif.
        """
        bar, covered = max(_LEAST_EVIDENCE, 2 * np.log(max(tries, 1)) + 2), np.zeros(len(self.owners), bool)
        rated = sorted(((self._evidence(seed, own), seed) for seed in seeds), key=lambda pair: -pair[0])
        kept: list[Piece] = []
        for evidence, seed in rated:
            report("Finding motifs", own / len(self.labels))
            if len(kept) == most or evidence < bar:
                break
            if self._is_new(seed, own, covered):
                piece = self._grown(seed, own, in_points=in_points)
                kept += [piece] if self._is_new(piece, own, covered) else []
                covered[piece.nodes] = True
        return sorted(kept, key=lambda piece: -self._evidence(piece, own))

    def motif(self, piece: Piece, own: int, anchor: tuple[int, int] | None = None) -> Motif:
        shape, (owners, rows) = piece.shape, np.unique(self.owners[piece.nodes[:, 0]], return_index=True)
        holders, rows = owners[owners >= self.n_points], rows[owners >= self.n_points]
        symbols = [self.alphabet[code - 1] for code in shape.codes]
        ends: tuple[Place, ...] = ("anywhere", "beginning", "ending", "whole")
        return Motif(
            "".join(symbols) if self.form == "text" else symbols,
            "aligned" if anchor else "siblings" if shape.siblings else ends[shape.at_top + 2 * shape.at_leaf],
            self.labels[own],
            dict(
                zip(self.labels, np.bincount(self.classes[holders], minlength=len(self.labels)).tolist(), strict=True)
            ),
            self.distinct[holders - self.n_points],
            piece.nodes[rows] - self.coded.offsets[holders, None],
            taken(self.model.reasonable_items_, self._points_holding(piece, own)),
            self._evidence(piece, own),
            anchor,
            self.form == "trees",
        )

    def _holders(self, nodes: np.ndarray) -> np.ndarray:
        return np.flatnonzero(np.bincount(self.owners[nodes[:, 0]]))

    def _points_holding(self, piece: Piece, own: int) -> list[int]:
        holders, labels = self._holders(piece.nodes), self.model.reasonable_labels_.tolist()
        return [point for point in holders[holders < self.n_points].tolist() if labels[point] == self.labels[own]]

    def _evidence(self, piece: Piece, own: int) -> float:
        classes = self.classes[self._holders(piece.nodes)]
        size = int((self.classes == own).sum())
        return float(evidence_of((classes == own).sum(), (classes >= 0).sum(), size, len(self.distinct)))

    def _is_new(self, piece: Piece, own: int, covered: np.ndarray) -> bool:
        nodes = piece.nodes[self.classes[self.owners[piece.nodes[:, 0]]] == own]
        return len(self._holders(nodes[covered[nodes].any(axis=1)])) < _OVERLAP * len(self._holders(nodes))

    def _grown(self, piece: Piece, own: int, *, in_points: bool) -> Piece:
        """Overlapping fragments merge here: each is a part of what any of them grows into."""
        peak = self._evidence(piece, own)
        while len(piece.shape.codes) < _LONGEST and not piece.shape.siblings:
            longer = [one for one in self._longer(piece, own) if not in_points or self._points_holding(one, own)]
            evidence = [self._evidence(one, own) for one in longer]
            if not longer or max(evidence) < _WORTH_GROWING * peak:
                break
            piece, peak = longer[np.argmax(evidence)], max(peak, *evidence)
        if piece.point is not None and self._evidence(free := self.find(piece.shape), own) >= _WORTH_GROWING * peak:
            return self._grown(free, own, in_points=in_points)  # where it stands does not matter after all
        return piece

    def _longer(self, piece: Piece, own: int) -> Iterator[Piece]:
        """The piece with the class's commonest symbol before it or after it, or tied to an end."""
        shape, nodes = piece.shape, piece.nodes
        above, row_of = self.parents[nodes[:, 0]], np.full(len(self.owners) + 1, -1)
        row_of[nodes[:, -1]] = np.arange(len(nodes))
        below = np.flatnonzero(row_of[self.parents] >= 0)
        upward = np.column_stack([above, nodes])[above >= 0]
        downward = np.column_stack([nodes[row_of[self.parents[below]]], below])
        for grown, side in ((upward, 0), (downward, -1)):
            codes = self.coded.codes[grown[:, side]]
            votes = codes[(self.classes[self.owners[grown[:, 0]]] == own) & (codes <= len(self.alphabet))]
            if len(votes):
                grown = grown[codes == np.bincount(votes).argmax()]
                yield replace(piece, shape=shape._replace(codes=self.coded.codes[grown[0]].tolist()), nodes=grown)
        if piece.point is None and not shape.at_top:
            yield Piece(shape._replace(at_top=True), nodes[above < 0])
        if piece.point is None and not shape.at_leaf:
            yield Piece(shape._replace(at_leaf=True), nodes[self.is_leaf[nodes[:, -1]]])
