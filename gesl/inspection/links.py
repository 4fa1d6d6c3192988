"""What belongs to a chosen item, point or cost, so that every view can mark it."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from gesl.edit.script import Step
from gesl.inspection.operations import pairs_using
from gesl.inspection.profiles import Logo, logo
from gesl.inspection.space import Space, classifier_row, most_swayed, weighted_points
from gesl.models.protocols import HasCosts, HasProfiles, HasScripts, part_with

_MARKED_EDITS = 6
_SHOWN_ITEMS = 4

# An operation of a matrix as (source, target), where None is the gap; or a letter of a logo as (position, symbol).
Cost = tuple[Any, Any]


class Pick(NamedTuple):
    """At most one of a row of the space, a reasonable point and a cost. A logo's letter goes with its point."""

    item: int | None = None
    point: int | None = None
    cost: Cost | None = None


@dataclass(frozen=True)
class Marks:
    """`rows` are held-out items of the space. `examples` pairs a few of them with a point, for their scripts."""

    rows: list[int] = field(default_factory=list)
    points: list[int] = field(default_factory=list)
    costs: list[Cost] = field(default_factory=list)
    examples: list[tuple[int, int]] = field(default_factory=list)


def closest_points(space: Space) -> np.ndarray:
    """For each held-out item, its most similar point; with profiles, the one that votes most for its prediction."""
    rows, signs = np.transpose([classifier_row(space.model, own) for own in space.predicted[: space.held_out]])
    columns = np.array([space.phi(row)[at, : len(space.items) - space.held_out] for at, row in enumerate(rows)])
    return (columns * signs[:, None] if part_with(space.model, HasProfiles) else columns).argmax(axis=1)


def _edits(space: Space, row: int, point: int) -> list[Cost]:
    """The operations on the way to a point; or the point's positions that weigh most in its vote."""
    model, item = space.model, space.items[row]
    if part_with(model, HasProfiles):
        told = model.explain(item)
        steps = sorted(told.script(point, told.prediction), key=lambda one: -abs(one.weight))
        return [(step.source_index, step.target) for step, _ in steps if step.source_index is not None][:_MARKED_EDITS]
    scripts = part_with(model, HasScripts)
    steps = scripts.script(item, model.reasonable_items_[point]) if scripts else []
    return [(step.source, step.target) for step in steps if step.action != "keep"]


def _rows_with(space: Space, closest: np.ndarray, pick: Pick) -> np.ndarray:
    model, items, (source, target) = space.model, space.items[: space.held_out], pick.cost or (None, None)
    if part_with(model, HasProfiles):
        if pick.point is None or not isinstance(source, int) or target not in model.alphabet_:
            return closest[:0]
        coded = model.coded(items)
        # A place is twice the number of the point's position, from 1, and one more for an insertion.
        there = model.scorer.profiles.steps.scripts(coded).places[:, pick.point] == 2 * (source + 1)
        owners = np.repeat(np.arange(len(items)), coded.lengths)
        return owners[there & (coded.codes == model.alphabet_.index(target) + 1)]
    costs = part_with(model, HasCosts)
    if costs is None or source == target or (cell := costs.cell_of(Step(source, target, None, None))) is None:
        return closest[:0]
    pairs = np.column_stack([np.arange(len(items)), len(items) + closest])
    return pairs_using(costs, space.items, pairs, cell, len(items))[:, 0]


def marks_for(space: Space, pick: Pick) -> Marks:
    """An item belongs to its closest point, and to the costs of the script between them."""
    closest, count = closest_points(space), len(space.items) - space.held_out
    if pick.point not in (None, *range(count)) or pick.item not in (None, *range(space.held_out)) or pick == Pick():
        return Marks()
    if pick.cost is not None:
        rows = _rows_with(space, closest, pick).tolist()
        owners = closest[rows].tolist() if pick.point is None else [pick.point] * len(rows)
        points = [point for point, _ in Counter(owners).most_common()] if pick.point is None else [pick.point]
        return Marks(rows, points, [pick.cost], [*zip(rows, owners, strict=True)][:_SHOWN_ITEMS])
    if pick.item is not None:
        point = int(closest[pick.item])
        return Marks([pick.item], [point], _edits(space, pick.item, point), [(pick.item, point)])
    chosen = next(one for one in weighted_points(space.model) if one.index == pick.point)
    swayed = most_swayed(space, chosen, space.held_out).tolist()
    rows = [row for row in swayed if closest[row] == chosen.index] or swayed[:_SHOWN_ITEMS]
    edits = Counter(edit for row in rows[:20] for edit in _edits(space, row, chosen.index))
    examples = [(row, chosen.index) for row in rows[:_SHOWN_ITEMS]]
    return Marks(rows, [chosen.index], [edit for edit, _ in edits.most_common(_MARKED_EDITS)], examples)


def leading_logos(model: Any) -> list[Logo]:
    """One for each class that has a point, the clearest first."""
    logos = (logo(model, label=label) for label in dict.fromkeys(model.reasonable_labels_.tolist()))
    return sorted(logos, key=lambda one: -one.weights.max(initial=0))
