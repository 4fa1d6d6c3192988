from functools import partial

import streamlit as st

from gesl.kinds import KINDS
from gesl.lessons.edits import EditTable
from gesl.ui.blocks import element, figures, table
from gesl.ui.items import legend, script_markup
from gesl.ui.lessons import edit_grid, lesson_stage, lesson_title, question
from gesl.ui.progress import computed

LONGEST, MOST_SCRIPTS, STRINGS = 10, 50, KINDS["strings"]

lesson_title("1. Edit distance", ("lesson_digits", "2. From a digit to a string"))
dials, picture, result = lesson_stage(
    "The fewest edits from the first $i$ letters of one string to the first $j$ of the other.",
    r"D_{i,j} = \min\Big(\underbrace{D_{i-1,j-1} + [a_i \ne b_j]}_{\text{keep or change}},",
    r"\underbrace{D_{i-1,j} + 1}_{\text{delete}},\quad \underbrace{D_{i,j-1} + 1}_{\text{insert}}\Big)",
)
with dials:
    a = st.text_input("From", "night", LONGEST, key="a", bind="query-params")
    b = st.text_input("To", "nuit", LONGEST, key="b", bind="query-params")
    share = st.slider("Fill the table", 0, 100, 100, format="%d%%", key="filled", bind="query-params")
with picture:
    edits = computed("lesson", ("table", a, b), partial(EditTable.of, a, b))
    grid, story = st.columns((6, 5), vertical_alignment="center")
filled, scripts = max(1, round(share / 100 * edits.distances.size)), edits.scripts(MOST_SCRIPTS)
is_full = filled == edits.distances.size
chosen = dials.number_input(
    f"Script, of {len(scripts)}", 1, len(scripts), key="script", bind="query-params", disabled=not is_full
)

with story:
    if is_full:
        styles = {(0, 0): "keep"} | {cell: step.action for cell, step in scripts[chosen - 1].items()}
        steps = list(scripts[chosen - 1].values())
        st.html(element("", script_markup(a, b, steps, STRINGS, lambda _: 1), legend()))
    else:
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
grid.html(edit_grid(edits, filled, styles))
with result:
    figures(
        ("Distance", str(edits.distances[-1, -1]) if is_full else "?", "the last cell"),
        ("Shortest scripts", f"{edits.script_count:,}" if is_full else "?", "ways to trace back"),
    )
question(
    "How many shortest scripts turn `ab` into `ba`? Do they use the same edits?",
    is_full and (a, b) == ("ab", "ba"),
    "Three, each with other edits. GESL prices the edits of one script, so it needs a rule for ties: trace back from "
    "the end, and prefer the diagonal, then a deletion, then an insertion. That is always script 1 here.",
)
