from functools import partial

import streamlit as st

from gesl.errors import counted
from gesl.kinds import KINDS
from gesl.lessons.edits import EditTable
from gesl.ui.blocks import element, figures, table
from gesl.ui.frame import heading, where_next
from gesl.ui.items import legend, script_markup
from gesl.ui.lessons import edit_grid, question
from gesl.ui.progress import computed

LONGEST, MOST_SCRIPTS, STRINGS = 10, 50, KINDS["strings"]

heading(
    "1. Edit distance",
    "How few changes, deletions and insertions turn one string into another? Each cell of the table answers that for "
    "two beginnings, from the three cells before it. The last cell answers it for the whole strings.",
)
with st.container(horizontal=True):
    a = st.text_input("From", "night", LONGEST, key="a", bind="query-params", width=180)
    b = st.text_input("To", "nuit", LONGEST, key="b", bind="query-params", width=180)
    share = st.slider("Fill the table", 0, 100, 100, format="%d%%", key="filled", bind="query-params")
edits = computed("lesson", ("table", a, b), partial(EditTable.of, a, b))
filled = max(1, round(share / 100 * edits.distances.size))

grid, story = st.columns(2, gap="large")
with story:
    if filled < edits.distances.size:
        cell = divmod(filled - 1, len(b) + 1)
        styles = {before: "source" for before, _ in edits.best_ways_into(cell)} | {cell: "now"}
        st.markdown(
            "The outlined cell takes the least of its ways in." if any(cell) else "Two empty strings are 0 apart."
        )
        ways = [
            (
                f"keep {step.source}" if step.action == "keep" else STRINGS.operation_name(step.source, step.target),
                int(edits.distances[before]),
                total,
            )
            for before, step, total in edits.ways_into(cell)
        ]
        if ways:
            table(("Last step", "Before it", "Total"), ways)
    else:
        scripts = edits.scripts(MOST_SCRIPTS)
        figures(
            ("Distance", str(edits.distances[-1, -1]), "the last cell"),
            ("Shortest scripts", f"{edits.script_count:,}", "ways to trace back"),
        )
        chosen = st.number_input(f"Trace back along script, of {counted(len(scripts), 'script')}", 1, len(scripts)) - 1
        styles = {(0, 0): "keep"} | {cell: step.action for cell, step in scripts[chosen].items()}
        steps = list(scripts[chosen].values())
        st.html(element("", script_markup(a, b, steps, STRINGS, lambda _: 1), legend()))
with grid:
    st.html(edit_grid(edits, filled, styles))

question(
    "How many shortest scripts turn `ab` into `ba`? Do they use the same edits?",
    (a, b) == ("ab", "ba"),
    "Three, and each uses other edits: two changes, or a deletion and an insertion of either letter. GESL prices the "
    "edits of one script, so it needs a rule for ties. It traces back from the end, and prefers the diagonal, then a "
    "deletion, then an insertion. That is always script 1 here.",
)
where_next(("lesson_digits", "2. From a digit to a string"))
