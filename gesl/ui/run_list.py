"""The visit's runs: a list to restore from, and two of them side by side."""

import streamlit as st

from gesl.plot.costs import cost_map
from gesl.plot.style import RIVALS
from gesl.plot.training import accuracy_by_size
from gesl.inspection.operations import CostView
from gesl.inspection.runs import Result, Run, comparison
from gesl.ui.blocks import Markup, chart, say, table
from gesl.ui.results import settings_text
from gesl.ui.visit import Visit

_SHOWN = "\N{NO-BREAK SPACE}(shown)"


def _as_asked(run: Run) -> Result:
    return Result(run, run.step_of(run.asked_lam) or 0)


def _row(visit: Visit, result: Result, is_shown: bool) -> tuple[object, ...]:
    run = result.run
    name = f"{visit.number_of(run)}{_SHOWN * is_shown}"
    settings = Markup(f"{settings_text(result.model)} · seed&nbsp;{run.parts.seed}")
    return name, visit.title_of(run), settings, f"{result.accuracy:.1%}", result.size, f"{run.seconds:.1f} s"


def run_list(visit: Visit, shown: Result) -> None:
    results = [shown if run is shown.run else _as_asked(run) for run in reversed(visit.runs)]
    columns = ("Run", "Data", "Settings", "Accuracy", "Points", "Time")
    table(columns, [_row(visit, result, result is shown) for result in results], 260)
    others = {visit.number_of(result.run): result for result in results if result is not shown}
    if not others:
        st.caption("Move a setting in the sidebar, and its run joins the list.")
        return
    with st.container(horizontal=True, vertical_alignment="bottom"):
        number = st.selectbox("Another run", list(others), format_func="Run {}".format, width=160)
        st.button("Restore it", on_click=visit.restore, args=(others[number].run,))
        side_by_side = st.toggle("Set it beside the one shown", key="side by side", persist_state="session")
    if side_by_side:
        _side_by_side(shown, others[number], f"Run {number}")


def _side_by_side(shown: Result, other: Result, name: str) -> None:
    if shown.run.parts.key[0] != other.run.parts.key[0]:
        say(f"{name} is on other data, so the two cannot be compared.", "notice")
        return
    say(comparison(shown, other, name), "lead")
    accuracies, costs = st.columns(2, gap="large")
    with accuracies:
        ours, theirs = shown.run.curve.named("The run shown"), other.run.curve.named(name)
        chart(accuracy_by_size(ours, [(theirs, RIVALS[0])], shown.step), "two runs")
    similarities = shown.model.similarity_, other.model.similarity_
    if all(hasattr(similarity, "costs_") for similarity in similarities):
        difference = CostView.of(similarities[0]).minus(CostView.of(similarities[1]))
        with costs:
            axis = difference.axis("alphabetical", limit=28)
            plot = cost_map(difference, axis, shown.run.parts.data.kind, "difference").update_layout(height=440)
            chart(plot, "cost difference")
            st.caption(f"The costs shown, less those of {name.lower()}. Orange edits are dearer now, and blue cheaper.")
