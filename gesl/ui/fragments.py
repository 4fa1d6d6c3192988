"""The telling fragments of the reasonable points."""

import streamlit as st

from gesl.edit.items import text_of
from gesl.inspection import fragments
from gesl.inspection.runs import Result
from gesl.ui.blocks import Palette, element, table, this_session
from gesl.ui.frame import section

_MOST_COLUMNS = 6


def fragment_table(result: Result, palette: Palette) -> None:
    model, train = result.model, result.run.parts.train
    section(
        "Which fragments tell the classes apart?",
        "Beginnings, endings and inner pieces of the points, with the number of training items that hold each.",
    )
    found = this_session().view(
        ("fragments", model), lambda: fragments.telling_fragments(model, train.items, train.labels)
    )
    if not found:
        st.caption("No fragment stands out by more than chance.")
        return
    few = len(palette.classes) <= _MOST_COLUMNS
    rows = [
        (
            element("item", one.pattern),
            palette.chip(one.label),
            *(one.counts.values() if few else (own := one.counts[one.label], sum(one.counts.values()) - own)),
            element("several", *(palette.item(text_of(point)[:40]) for point in one.points[:3])),
        )
        for one in found
    ]
    counts = [f"In {name}" for name in found[0].counts] if few else ["In that class", "In the others"]
    table(("Fragment", "Marks", *counts, "From the points"), rows, 480)
