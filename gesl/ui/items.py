"""Items on pages: scripts between two of them, and the stages from a picture to its chain."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import streamlit as st

from gesl.data.dataset import Reading
from gesl.edit.freeman import ARROWS, trace
from gesl.edit.items import Item
from gesl.edit.script import Step
from gesl.edit.tree import Tree
from gesl.plot.costs import operation_name, symbol_name
from gesl.kinds.drawings import bitmap, contour, tree_drawing
from gesl.plot.style import LEARNED
from gesl.ui.blocks import Markup, element, table

_MOST_STEPS = 300
_NODE_FILLS = {"change": "#F5EC86", "delete": "#F2B88A", "insert": "#A9D8F4"}
_LEGEND = (("keep", "kept"), ("change", "changed"), ("delete", "deleted"), ("insert", "inserted"))

Cost = Callable[[Step], float]


def _brief(cost: float) -> str:
    return f"{cost:.3f}".removeprefix("0") if cost < 0.9995 else f"{cost:.3g}"


def _tile(step: Step, kind: str, cost: Cost | None, marked: bool) -> Markup:
    source, target = ("–" if symbol is None else symbol_name(symbol, kind) for symbol in step[:2])
    price = [] if cost is None else [element("cost", "" if step.action == "keep" else _brief(cost(step)))]
    return element(f"step {step.action}{' marked' * marked}", element("from", source), element("to", target), *price)


def script_markup(
    a: Item, b: Item, steps: Sequence[Step], kind: str, cost: Cost | None = None, mark: Sequence[Any] = ()
) -> Markup:
    """Two trees with their nodes coloured, or two aligned rows. `mark` lists (source, target) operations to outline."""
    if isinstance(a, Tree) and isinstance(b, Tree):
        edits = [(step, _NODE_FILLS[step.action]) for step in steps if step.action != "keep"]
        left = tree_drawing(a, {step.source_index: fill for step, fill in edits if step.source_index is not None})
        right = tree_drawing(b, {step.target_index: fill for step, fill in edits if step.target_index is not None})
        return element("pair", element("item trees", left), "→", element("item trees", right))
    tiles = [_tile(step, kind, cost, step[:2] in mark) for step in steps[:_MOST_STEPS]]
    if len(steps) > _MOST_STEPS:
        tiles.append(element("", f"and {len(steps) - _MOST_STEPS:,} more steps"))
    return element("script" if cost else "script brief", *tiles)


def legend() -> Markup:
    return element("legend", *(element(action, name, tag="span") for action, name in _LEGEND))


def show_script(a: Any, b: Any, steps: Sequence[Step], kind: str, cost: Cost) -> None:
    if kind == "bitmaps":
        st.html(element("pair", contour(a, size=110), "→", contour(b, size=110)))
    st.html(element("", script_markup(a, b, steps, kind, cost), legend()))
    if kind == "trees" and (edits := [step for step in steps if step.action != "keep"][:_MOST_STEPS]):
        table(("Step", "Cost"), [(operation_name(step.source, step.target, kind), cost(step)) for step in edits], 220)


def show_stages(grey: np.ndarray, reading: Reading, colour: str = LEARNED, moves: int | None = None) -> str:
    """From a picture to its chain, which is returned. `moves` stops the contour and the code part of the way."""
    tracing = trace(grey, **reading.tracing)
    ink = np.select([tracing.shape, tracing.ink], [30, 185], 255).astype(np.uint8)
    arrows = "".join(ARROWS[int(code)] for code in tracing.chain[:moves])
    code = element("", element("item", tracing.chain[:moves] or "(empty)"), element("item", arrows))
    stages = {
        "Picture": bitmap(tracing.grey, 224),
        "Ink": bitmap(ink, 224),
        "Contour": contour(tracing.chain, colour, 160, moves),
        f"Code, {len(tracing.chain)} moves": code,
    }
    st.html(element("stages", *(element("", element("name", name), shown) for name, shown in stages.items())))
    if tracing.lost_share:
        st.caption(f"The grey ink, {tracing.lost_share:.0%} of all, lies outside the largest shape and is left out.")
    return tracing.chain
