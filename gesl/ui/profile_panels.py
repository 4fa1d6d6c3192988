"""Profiles on pages: logos, items coloured by their shares, and motifs. GESL's points have motifs too."""

from functools import partial
from typing import Any

import numpy as np
import streamlit as st

from gesl.edit.freeman import Tracing
from gesl.edit.items import identity_of, symbols_of
from gesl.inspection.fragments import telling_fragments
from gesl.inspection.links import leading_logos
from gesl.inspection.profiles import Logo, logo, strongest_motifs
from gesl.inspection.runs import Result
from gesl.kinds.drawings import fills_for
from gesl.models.protocols import HasProfiles, part_with
from gesl.plot.logos import logo_figure, logo_width, share_bars
from gesl.ui.blocks import Markup, Palette, element, in_address, pickable, picker, table, this_session
from gesl.ui.charts import chart
from gesl.ui.frame import section
from gesl.ui.progress import computed
from gesl.ui.results import Shown

_MOST_COLUMNS = 6
_LOGOS_AT_FIRST = 6
_LISTED_HOLDERS = 30


def profile_picture(one: Logo, shown: Shown) -> Markup:
    """The point, coloured where the decision is made."""
    return shown.palette.filled(one.item, fills_for(one.importance**2, shown.palette.colour(one.label)), shown.train)


def logo_explorer(shown: Shown) -> None:
    model, palette = shown.model, shown.palette
    leading = this_session().view(("leading logos", model), partial(leading_logos, model))
    with st.container(horizontal=True, vertical_alignment="bottom"):
        first = palette.classes.index(str(leading[0].label))
        own = st.selectbox(
            "For the class",
            range(len(palette.classes)),
            first,
            format_func=palette.classes.__getitem__,
            width=220,
            key="logos",
            **in_address(),
        )
        every = st.toggle(f"All {len(model.reasonable_items_)} points", key="every_logo", bind="query-params")
    label = model.classes_.tolist()[own]
    logos = sorted(
        (logo(model, point, label) for point in range(len(model.reasonable_items_))),
        key=lambda one: (model.reasonable_labels_[one.point] != label, -one.weights.max(initial=0)),
    )
    st.caption(
        "Letters above the line speak for the class when an item has them at that place of the point, and letters "
        "below speak against it. Height is weight. The point's own symbols run along the foot."
    )
    with st.container(horizontal=True, gap="large"):
        for one in logos if every else logos[:_LOGOS_AT_FIRST]:
            name = element("", f"Point {one.point + 1}, of ", palette.chip(model.reasonable_labels_[one.point]))
            plot, width = logo_figure(one, palette.kind, palette.colour(label)), logo_width(one)
            if palette.kind.is_pictured:
                with st.container(horizontal=True, vertical_alignment="center", wrap=False, width=width + 280):
                    st.html(element("profile", name, profile_picture(one, shown)), width=260)
                    chart(plot, f"logo {one.point}")
            else:
                with st.container(width=width):
                    st.html(element("profile", name))
                    chart(plot, f"logo {one.point}")


def share_explanation(shown: Shown, item: Any, tracing: Tracing | None, winner: Any) -> None:
    model, palette = shown.model, shown.palette
    told = computed("explain", (model, identity_of(item)), partial(model.explain, item))
    shares, colour, against = told.shares_for(winner), palette.colour(winner), palette.against(winner)
    parts = {f"{palette.kind.unit}s": shares.symbols.sum(), "deletions": shares.gap, "intercept": shares.intercept}
    sums = ", ".join(f"{name} {value:+.3f}" for name, value in parts.items())
    section(
        f"Each {palette.kind.unit}'s share",
        f"The prediction's own colour speaks for it, and the other against it. The score is their sum: {sums}.",
    )
    drawing = palette.kind.draw_filled(item, fills_for(shares.symbols, colour, against), tracing)
    st.html(element(f"shares {palette.kind.name}", drawing))
    chart(
        share_bars([*map(palette.kind.symbol_name, symbols_of(item))], shares.symbols, colour, against),
        "shares",
        width=120 + 44 * len(item),
    )
    section("How the points voted", "Their votes, the fragments' and the intercept sum to the same score.")
    order = np.argsort(-np.abs(shares.points), kind="stable").tolist()
    labels = model.reasonable_labels_
    rows = [
        (
            palette.item(told.points[at], labels[at]),
            palette.chip(labels[at]),
            float(told.nearness[at]),
            float(shares.points[at]),
        )
        for at in order
    ]
    table(("Point", "Class", "Nearness", "Vote"), rows, 320)
    st.caption(f"The fragments vote {shares.fragments:+.3f}.")


def motif_table(result: Result, palette: Palette) -> None:
    model, train = result.model, result.run.parts.train
    section("Which motifs tell the classes apart?", "Each with the number of different training items that hold it.")
    find = strongest_motifs if part_with(model, HasProfiles) else telling_fragments
    motifs = this_session().view(("motifs", model), partial(find, model, train.items, train.labels))
    if not motifs:
        st.caption("No motif stands out by more than chance.")
        return
    few, labels = len(palette.classes) <= _MOST_COLUMNS, train.required_labels()
    chosen = st.query_params.get("motif", "")
    chosen_at = int(chosen) if chosen in map(str, range(len(motifs))) else 0
    lines = [
        element(
            "motif head",
            *(
                element("", name)
                for name in ("Motif", "Marks", *(palette.classes if few else ("That class", "Others")))
            ),
        )
    ]
    for at, one in enumerate(motifs):
        counts = one.counts.values() if few else (own := one.counts[one.label], len(one.holders) - own)
        cells = (
            element("item", one.pattern),
            palette.chip(one.label),
            *(element("", f"{count:,}") for count in counts),
        )
        lines.append(pickable(at, "motif marked" if at == chosen_at else "motif", *cells))
    listing, holders = st.columns(2, gap="medium")
    with listing:
        picker(element("motifs", *lines), "motifs", partial(st.query_params.__setitem__, "motif"))
    motif, rows = motifs[chosen_at], []
    for index, nodes in zip(motif.holders[:_LISTED_HOLDERS].tolist(), motif.nodes, strict=False):
        held = np.isin(np.arange(len(train.items[index])), nodes).astype(float)
        rows.append(
            (
                palette.filled(train.items[index], fills_for(held, palette.colour(motif.label)), train),
                palette.chip(labels[index]),
            )
        )
    with holders:
        table((f"The first {len(rows)} of {len(motif.holders):,} items that hold it", "Class"), rows, 460)
