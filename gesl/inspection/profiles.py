"""What a profile classifier has learned: its logos, its ϕ-space and its motifs."""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

import numpy as np

from gesl.edit.items import Item
from gesl.errors import check_count
from gesl.inspection.motifs import Corpus, Motif, Piece
from gesl.models.profiles.batches import take
from gesl.models.profiles.classifier import ProfileClassifier
from gesl.models.profiles.explanation import column_for
from gesl.models.profiles.fragments import Shape
from gesl.models.profiles.steps import Steps
from gesl.work import run_blocks

_SEEDS = 60


@dataclass(frozen=True, eq=False)
class Logo:
    """One point's weights for the class `label`, where positive speaks for it. Positions are nodes in preorder.

    `weights[position, i]` is for finding `symbols[i]` there, `other[position]` for any other symbol, and
    `deleted[position]` for none. Exactly one of these happens, so they are centred on 0 at each position.
    `inserted[position + 1, i]` is for a symbol inserted after a position, or below a node; row 0 is before them all.
    `importance` says how much each position decides, as a share of the point's strongest.

    Weights are in the score's units, as if all points voted like this one from their usual distances. That of the
    point's own symbol includes its share of the point's `fragments`, which may carry most of a model.
    """

    point: int
    item: Item
    label: Hashable
    symbols: list[str]
    weights: np.ndarray
    other: np.ndarray
    deleted: np.ndarray
    inserted: np.ndarray
    fragments: np.ndarray
    importance: np.ndarray


def logo(model: ProfileClassifier, point: int | None = None, label: Hashable | None = None) -> Logo:
    """By default for the point's own class; and with no `point`, of the one that says most about that class."""
    own = model.reasonable_labels_.tolist()
    if point is None:
        candidates = [index for index, its_label in enumerate(own) if label in (None, its_label)] or range(len(own))
        return max((logo(model, index, label) for index in candidates), key=lambda one: one.weights.max(initial=0))
    point = check_count("point", point, 0, len(own) - 1)
    label = own[point] if label is None else label
    scorer, column, steps = model.scorer, column_for(label, model.classes_), model.scorer.profiles.steps
    item, count = take(steps.points, np.array([point])), steps.symbols
    table = scorer.profiles.of_point(point) @ column * _usual_nearness(steps)
    found, fragments = table[1:, : count + 2], scorer.fragment_shares(item, column)
    found[np.arange(len(found)), 1 + steps.kinds_of(item)] += fragments
    found -= found.mean(axis=1, keepdims=True)
    order, tallest = sorted(range(count), key=model.alphabet_.__getitem__), np.abs(found).max(axis=1)
    return Logo(
        point, model.reasonable_items_[point], label, sorted(model.alphabet_[:count]), found[:, 1:][:, order],
        found[:, -1], found[:, 0], table[:, count + 2 :][:, order], fragments, tallest / (tallest.max(initial=0) or 1),
    )  # fmt: skip


def _usual_nearness(steps: Steps) -> float:
    """The sum over the points, for an item as far from them as they are from each other."""
    count = len(steps.points)
    return float(steps.scripts(steps.points).nearness.sum() - count) / (count - 1) if count > 1 else 1.0


@dataclass(frozen=True, eq=False)
class VoteSpace:
    """ϕ-space for one class: `votes[item]` has each point's vote, and last that of all the fragments."""

    label: Hashable
    votes: np.ndarray
    intercept: float

    @property
    def scores(self) -> np.ndarray:
        return self.votes.sum(axis=1) + self.intercept


def vote_space(model: ProfileClassifier, X: Any, label: Hashable) -> VoteSpace:
    items, column = model.coded(X), column_for(label, model.classes_)
    return VoteSpace(label, model.scorer.votes(items, column), float(model.intercept_ @ column))


def strongest_motifs(model: ProfileClassifier, X: Any, y: Any, per_class: int = 6) -> list[Motif]:
    """For each class in turn, what its largest weights grow into, counted over the distinct items X."""
    corpus, scorer = Corpus(model, model.alphabet_, X, y), model.scorer
    steps, fragments = scorer.profiles.steps, scorer.fragments

    @cache
    def places_in(point: int) -> np.ndarray:
        alone = replace(steps, points=take(steps.points, np.array([point])), alignments=steps.alignments[[point]])
        blocks = run_blocks(lambda run: alone.scripts(run).places[:, 0].copy(), alone.batches(corpus.coded), "Aligning")
        return np.concatenate(blocks)

    def seeds(column: np.ndarray) -> Iterator[Piece]:
        for index in _largest(scorer.fragment_weights @ column):
            if (shape := fragments.shape_of(int(fragments.keys[index]))).codes:
                yield corpus.find(shape)
        for cell in _largest(scorer.profiles.by_slot[:, 1 : steps.symbols + 1] @ column):
            slot, kind = divmod(cell, steps.symbols)
            point = int(np.searchsorted(steps.first_slots, slot, "right")) - 1
            there = (places_in(point) == 2 * (slot - steps.first_slots[point])) & (corpus.coded.codes == kind + 1)
            yield Piece(Shape([kind + 1], False, False, False), np.flatnonzero(there)[:, None], point)

    def anchor(piece: Piece) -> tuple[int, int] | None:
        if piece.point is None:
            return None
        return piece.point, max(0, int(np.bincount(places_in(piece.point)[piece.nodes[:, 0]] // 2).argmax()) - 1)

    found = []
    for own, label in enumerate(corpus.labels):
        column = column_for(label, model.classes_)
        pieces = corpus.strongest(seeds(column), own, per_class, model.n_weights_ // len(column), in_points=False)
        found += [corpus.motif(piece, own, anchor(piece)) for piece in pieces]
    return found


def _largest(weights: np.ndarray) -> list[int]:
    """Flat indices of the largest that are positive."""
    return np.argsort(-weights, axis=None, kind="stable")[: min(_SEEDS, (weights > 0).sum())].tolist()
