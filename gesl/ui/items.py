"""Items on pages: scripts between two of them, and the stages from a picture to its chain."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import streamlit as st

from gesl.colours import LEARNED
from gesl.edit.freeman import ARROWS, trace
from gesl.edit.items import Item
from gesl.edit.script import Step
from gesl.kinds.base import Kind
from gesl.kinds.drawings import bitmap, contour
from gesl.kinds.reading import Reading
from gesl.ui.blocks import Markup, element, table

_MOST_STEPS = 300
_LEGEND = (("keep", "kept"), ("change", "changed"), ("delete", "deleted"), ("insert", "inserted"))

Cost = Callable[[Step], float]


def _brief(cost: float) -> str:
    return f"{cost:.3f}".removeprefix("0") if cost < 0.9995 else f"{cost:.3g}"


def _tile(step: Step, kind: Kind, cost: Cost | None, marked: bool) -> Markup:
    source, target = ("–" if symbol is None else kind.symbol_name(symbol) for symbol in step[:2])
    price = [] if cost is None else [element("cost", "" if step.action == "keep" else _brief(cost(step)))]
    return element(
        f"step {step.action}{' marked' if marked else ''}", element("from", source), element("to", target), *price
    )


def script_markup(
    a: Item, b: Item, steps: Sequence[Step], kind: Kind, cost: Cost | None = None, mark: Sequence[Any] = ()
) -> Markup:
    """Two aligned rows, or two trees. The (source, target) edits in `mark` are outlined, or in trees alone coloured."""
    if (pair := kind.draw_script(a, b, [step for step in steps if step[:2] in mark] or steps)) is not None:
        return element("pair", element(f"item {kind.name}", pair[0]), "→", element(f"item {kind.name}", pair[1]))
    tiles = [_tile(step, kind, cost, step[:2] in mark) for step in steps[:_MOST_STEPS]]
    if len(steps) > _MOST_STEPS:
        tiles.append(element("", f"and {len(steps) - _MOST_STEPS:,} more steps"))
    return element("script" if cost else "script brief", *tiles)


def legend() -> Markup:
    return element("legend", *(element(action, name, tag="span") for action, name in _LEGEND))


def show_script(a: Any, b: Any, steps: Sequence[Step], kind: Kind, cost: Cost) -> None:
    in_rows = kind.draw_script(a, b, steps) is None
    if kind.is_pictured and in_rows:
        st.html(element("pair", kind.draw(a), "→", kind.draw(b)))
    st.html(element("", script_markup(a, b, steps, kind, cost), legend()))
    if not in_rows and (edits := [step for step in steps if step.action != "keep"][:_MOST_STEPS]):
        table(("Step", "Cost"), [(kind.operation_name(step.source, step.target), cost(step)) for step in edits], 220)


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
