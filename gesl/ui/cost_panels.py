"""A cost matrix to browse, and two items to align under it."""

import numpy as np
import streamlit as st

from gesl.data.dataset import Dataset
from gesl.edit.items import text_of
from gesl.errors import counted, located
from gesl.inspection.operations import MAX_SHOWN, ORDERS, CostView, distinct_pairs, example_pair, pairs_using
from gesl.kinds import to_item
from gesl.kinds.base import Kind
from gesl.models.cost_table import cost_table
from gesl.models.protocols import HasCosts
from gesl.plot.costs import cell_name, cost_map
from gesl.ui.blocks import (
    Markup,
    Palette,
    element,
    figures,
    in_address,
    say,
    table,
    table_downloads,
    this_session,
    told_errors,
)
from gesl.ui.charts import chart
from gesl.ui.frame import section
from gesl.ui.items import legend, script_markup, show_script
from gesl.ui.picks import current_pick, on_edit, set_pick
from gesl.ui.widgets import mirrored

_RANKED = 40
_EXAMPLE_PAIRS = 6


def cost_explorer(similarity: HasCosts, palette: Palette, data: Dataset, name: str, first: str = "dearest") -> None:
    """`data` holds the items that the similarity's `pairs_` index, if it has any. `name` keeps widgets apart."""
    view, kind = CostView.of(similarity), palette.kind
    large = len(view.alphabet) > MAX_SHOWN
    with st.container(horizontal=True, vertical_alignment="bottom"):
        orders = (ORDERS[-1], *ORDERS[:-1]) if large else ORDERS
        order = _choice("Order", orders, "sorted" if large else "order")
        show = "cost" if view.seen is None else _choice("Colour by", ("cost", "times seen"), "colour")
        search = st.text_input("Find symbols", key="find", width=180, **in_address())
    if not view.learned.any():
        say("No cost was learned.", "notice")
        return
    if search.strip() and not view.matching(search):
        say("No symbol matches the search.", "notice")

    heat, ranking = st.columns((7, 3), gap="medium")
    with ranking:
        ways = ("dearest", "cheapest", *(() if view.seen is None else ("most seen",)))
        by = st.selectbox(
            "Edits, ranked",
            ways,
            ways.index(first),
            key="ranked" if first == "dearest" else f"{name} ranking",
            bind="query-params",
            format_func=lambda way: f"{way.capitalize()} first",
        )
        ranked = view.ranked(by, _RANKED, search)
        rows = [
            (
                element("item", cell_name(view, cell, kind)),
                float(view.costs[cell]),
                *([] if view.seen is None else [int(view.seen[cell])]),
            )
            for cell in ranked
        ]
        table(("Edit", "Cost", "Seen")[: 2 if view.seen is None else 3], rows, 360 if len(view.alphabet) < 13 else 480)
    chosen = _chosen_cell(view, name) or next(iter(ranked), None)
    with heat:
        plot = cost_map(view, view.axis(order, search), kind, show, [chosen] if chosen else [])
        chart(plot, f"{name} map", on_edit(view, lambda edit: st.session_state.update({f"{name} cell": edit})))
    hidden = f"The map shows {MAX_SHOWN} of {len(view.alphabet):,} symbols: those found, then the most used. "
    st.caption(
        f"{hidden if large else ''}The gap's row holds insertions, and its column deletions. Blank cells were not "
        f"learned, and cost {similarity.unseen_cost_:.3f}; keeping a symbol is free. Rarely seen edits rank last."
    )
    if chosen is not None:
        _pairs_of(similarity, view, data, palette, chosen, ranked, name)
    with st.expander("Download the cost matrix"):
        table_downloads(f"{name}-costs", lambda: cost_table(similarity))


def _choice(label: str, options: tuple[str, ...], key: str) -> str:
    return st.segmented_control(
        label, options, default=options[0], required=True, format_func=str.capitalize, key=key, bind="query-params"
    )


def _chosen_cell(view: CostView, name: str) -> tuple[int, int] | None:
    """The choice is kept by its symbols, so that it outlives a new alphabet. On a demo it is in the address."""
    axis, is_linked = [None, *view.alphabet], name == "run" and this_session().version.origin.demo
    symbols = st.session_state.get(f"{name} cell") or (current_pick().cost if is_linked else None)
    if symbols is None or symbols[0] == symbols[1] or not {*symbols} <= {*axis}:
        return None
    if is_linked and current_pick().cost != symbols:
        set_pick(cost=symbols)
    return axis.index(symbols[0]), axis.index(symbols[1])


def _pairs_of(
    similarity: HasCosts, view: CostView, data: Dataset, palette: Palette, cell: tuple[int, int],
    ranked: list[tuple[int, int]], name: str,
) -> None:  # fmt: skip
    section("Where is an edit used?")
    mirrored(
        st.selectbox, f"{name} edit", cell,
        lambda new: st.session_state.update({f"{name} cell": tuple(map(view.symbol, new))}),
        label="Click a cell of the map, or choose an edit", options=list(dict.fromkeys([cell, *ranked])),
        format_func=lambda one: cell_name(view, one, palette.kind), width=320,
    )  # fmt: skip

    def find() -> np.ndarray:
        pairs = getattr(similarity, "pairs_", None)
        pairs = distinct_pairs(len(data), 20_000) if pairs is None else pairs
        return pairs_using(similarity, data.items, pairs, cell, _EXAMPLE_PAIRS)

    operation = view.symbol(cell[0]), view.symbol(cell[1])
    marks = [operation, operation[::-1]] if similarity.symmetric else [operation]
    rows = []
    for left, right in this_session().view(("pairs using", similarity, this_session().parts.key, cell), find).tolist():
        a, b = data.items[left], data.items[right]
        steps = similarity.script(a, b)
        ends = [
            element("several", palette.item(data.items[i], label) if data.images else "", palette.chip(label))
            for i in (left, right)
            for label in (data.labels or ())[i : i + 1]
        ]
        rows.append(
            (*ends, script_markup(a, b, steps, palette.kind, mark=marks), sum(map(similarity.step_cost, steps)))
        )
    if not rows:
        say("None of the pairs that were searched uses this edit.", "notice")
        return
    table(("From", "To", "Script", "Its cost")[0 if data.labels else 2 :], rows, 460)
    st.html(legend())
    if palette.kind.draw_script(a, b, steps) is not None:
        st.caption("Only the chosen edit is coloured. The cost is that of the whole script.")


def operation_choice(view: CostView, kind: Kind, key: str) -> tuple[int, int]:
    """A cell of the matrix. At first it is the edit that is seen most."""
    first = next(iter(view.ranked("most seen", 1)), (0, 1))
    names = ["(the gap)", *(kind.symbol_name(symbol) for symbol in view.alphabet)]
    source, target = (
        st.selectbox(
            label,
            range(len(names)),
            index,
            format_func=names.__getitem__,
            width=170,
            key=f"{key} {label} {hash(tuple(names))}",
        )
        for label, index in zip(("From", "To"), first, strict=True)
    )
    return source, target


def script_playground(similarity: HasCosts, examples: Dataset, name: str) -> None:
    count = st.session_state.setdefault(f"{name} example", 0)
    texts = [text_of(item) for item in example_pair(similarity, examples.items, count)]
    with st.container(horizontal=True, vertical_alignment="bottom"):
        typed = [
            st.text_input(label, text, key=f"{name} {label} {count} {text}", persist_state="session")
            for label, text in zip(("From", "To"), texts, strict=True)
        ]
        st.button(
            "Another pair", key=f"{name} next", on_click=st.session_state.update, args=({f"{name} example": count + 1},)
        )
    with told_errors():
        items = []
        for label, text in zip(("From", "To"), typed, strict=True):
            with located(label):
                items.append(to_item(text, examples.reading))
        a, b = items
        steps, cost = similarity.script(a, b), similarity.dissimilarity([a], [b])
        show_script(a, b, steps, examples.item_kind, similarity.step_cost)
        letter = "C" if similarity.scripts == "cheapest" else "G"
        figures(
            ("Edits", f"{sum(step.action != 'keep' for step in steps):,}", f"in {counted(len(steps), 'step')}"),
            (Markup(f"Cost e<sub>{letter}</sub>"), f"{cost[0, 0]:.3f}", "0 for equal items"),
            (Markup(f"Similarity K<sub>{letter}</sub>"), f"{similarity.squash(cost)[0, 0]:.3f}", "from −1 to 1"),
        )
