"""The session's runs: a list to restore from, and two of them side by side."""

from dataclasses import replace

import streamlit as st

from gesl.choices import MEASURES
from gesl.colours import RIVALS
from gesl.inspection.operations import CostView
from gesl.inspection.runs import Result
from gesl.models.protocols import HasCosts, part_with
from gesl.plot.costs import cost_map
from gesl.plot.training import accuracy_by_size
from gesl.session.project import Filed
from gesl.session.session import Session
from gesl.ui.blocks import Markup, marked, say, table
from gesl.ui.charts import chart
from gesl.ui.results import settings_text, size_text


def _row(filed: Filed, result: Result, is_shown: bool) -> tuple[object, ...]:
    run, name = filed.run, f"{filed.number}\N{NO-BREAK SPACE}(shown)" if is_shown else str(filed.number)
    settings = Markup(f"{marked(run.curve.name)} · {settings_text(result.model)} · seed&nbsp;{run.parts.seed}")
    return (
        name,
        filed.version.title,
        settings,
        f"{result.score:.1%}" + ("" if result.measure == "accuracy" else f" {MEASURES[result.measure]}"),
        size_text(result.model),
        f"{run.seconds:.1f} s",
    )


def run_list(session: Session, shown: Result) -> None:
    current, runs = None if session.opened else session.filed, session.runs[::-1]
    rows = [_row(one, shown if one is current else one.result, one is current) for one in runs]
    table(("Run", "Data", "Settings", "Validation accuracy", "Size", "Time"), rows, 260)
    others = {one.number: one for one in runs if one is not current}
    if not others:
        st.caption("Move a setting in the sidebar, and its run joins the list.")
        return
    with st.container(horizontal=True, vertical_alignment="bottom"):
        number = st.selectbox("Another run", list(others), format_func="Run {}".format, width=160)
        if st.button("Restore it"):  # a callback would not know of a run that was chosen just before the click
            session.restore(others[number])
            st.rerun()
        side_by_side = st.toggle("Set it beside the one shown", key="side by side", persist_state="session")
    if side_by_side:
        _side_by_side(shown, others[number].result, f"run {number}")


def _side_by_side(shown: Result, other: Result, name: str) -> None:
    if shown.run.parts.key[0] != other.run.parts.key[0]:
        say(f"{name.capitalize()} is on other data, so the two cannot be compared.", "notice")
        return
    say(shown.beside(other, name), "lead")
    accuracies, costs = st.columns(2, gap="large")
    with accuracies:
        ours, theirs = replace(shown.run.curve, name="The run shown"), replace(other.run.curve, name=name.capitalize())
        chart(accuracy_by_size(ours, [(theirs, RIVALS[0])], shown.step), "two runs")
    if (own := part_with(shown.model, HasCosts)) and (others := part_with(other.model, HasCosts)):
        difference, kind = CostView.of(own).minus(CostView.of(others)), shown.run.parts.data.item_kind
        with costs:
            plot = cost_map(difference, difference.axis("alphabetical", limit=28), kind, "difference")
            chart(plot.update_layout(height=440), "cost difference")
            st.caption(f"The costs shown, less those of {name}. Orange edits are dearer now, and blue cheaper.")
