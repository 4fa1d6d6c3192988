"""The panels of the workbench. They share one pick, and each marks what belongs to it."""

import json
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

import numpy as np
import plotly.graph_objects as go
import streamlit as st

from gesl.colours import BASELINE, LEARNED
from gesl.edit.script import Step
from gesl.errors import counted
from gesl.inspection.guarantees import bound_of, large_number
from gesl.inspection.links import Marks, leading_logos
from gesl.inspection.matrices import FeatureMatrix
from gesl.inspection.operations import CostView
from gesl.inspection.profiles import logo
from gesl.inspection.runs import ModelCurve, Result
from gesl.inspection.space import spread_out, weighted_points
from gesl.kinds.base import Kind
from gesl.kinds.drawings import fills_for
from gesl.model_selection.measures import commonest_share
from gesl.model_selection.splits import sample
from gesl.models.protocols import HasCosts, HasProfiles, HasScripts, part_with
from gesl.paths import page_file
from gesl.plot.costs import cost_map
from gesl.plot.logos import logo_figure, logo_width
from gesl.plot.space import space_map
from gesl.plot.style import literal
from gesl.plot.training import accuracy_by_size
from gesl.plot.vectors import decision_regions, matrix_map
from gesl.session.session import Session
from gesl.theory.certificate import SIGNIFICANCE
from gesl.ui.blocks import Markup, Palette, element, figures, marked, pickable, picker, say, this_session, told_errors
from gesl.ui.charts import chart
from gesl.ui.controls import pick_model
from gesl.ui.items import script_markup
from gesl.ui.picks import on_edit, set_pick
from gesl.ui.profile_panels import profile_picture
from gesl.ui.results import Shown, fade, size_text

_HEIGHT = 292
_MAP_SYMBOLS = 19
_SHOWN_POINTS = 12
_SHORT_LOGO = 600
_SWEEP_SECONDS = 1.2


def _pick_letter(point: int, letter: str, *_: Any) -> None:
    set_pick(point=point, cost=json.loads(letter))


def _steady(name: str, low: float, high: float) -> list[float]:
    """The widest range so far on this data, so that the eye sees what a setting changed."""
    session = this_session()
    key = f"range {name} {session.parts.key[0]} {session.request.method.name}"
    earlier = st.session_state.get(key, (low, high))
    st.session_state[key] = widest = [min(low, earlier[0]), max(high, earlier[1])]
    return widest


@contextmanager
def panel(name: str, title: str, page: str, is_outdated: bool = False) -> Iterator[None]:
    with st.container(key=f"panel-{name}", gap=None), told_errors():
        st.page_link(page_file(page), label=f"**{title}** ›")
        with st.empty():  # always there, so that the figure keeps its place and is not built anew
            if is_outdated:
                fade()
        yield


def sweep_button(session: Session) -> None:
    if session.is_sweeping:
        st.button("Stop", icon=":material/stop:", on_click=session.stop_sweeping)
        if session.result is not None:
            _keep_sweeping(session, time.monotonic())
    elif (dial := session.dial) is not None and session.opened is None:
        name = dial.symbol.replace("_γ", "") or dial.label.split()[-1]
        st.button(
            f"Sweep {name}",
            icon=":material/play_arrow:",
            on_click=session.sweep,
            help="Steps through the setting that you last moved.",
        )


@st.fragment(run_every=_SWEEP_SECONDS)
def _keep_sweeping(session: Session, since: float) -> None:
    """A timer, which stands in for the user's hand."""
    if session.is_sweeping and time.monotonic() - since > _SWEEP_SECONDS / 2:
        session.sweep()
        st.rerun()


def cost_panel(costs: HasCosts, kind: Kind, marks: Marks) -> None:
    view = CostView.of(costs)
    cells = [cell for one in marks.costs if (cell := costs.cell_of(Step(*one, None, None)))]
    axis = view.axis("alphabetical", limit=_MAP_SYMBOLS if max(map(len, view.alphabet)) < 3 else _MAP_SYMBOLS - 5)
    plot = cost_map(view, axis, kind, chosen=cells).update_layout(height=_HEIGHT, xaxis_title=None)
    if len(axis) <= len(view.alphabet):
        plot.update_yaxes(title={"text": f"From (the {len(axis) - 1} commonest)"})
    plot.update_traces(zmax=_steady("costs", 0, plot.data[0].zmax)[1])
    if len(axis) > 12:
        plot.update_yaxes(tickfont_size=11).update_xaxes(tickfont_size=12)
    chart(plot, "bench costs", on_edit(view, lambda edit: set_pick(cost=edit)))


def vector_panel(shown: Shown, matrix: Any) -> None:
    """In a plane, the boundary itself says more than the matrix."""
    if matrix is None or len(shown.examples.features) == 2:
        plot = this_session().view(("regions", shown.model), partial(decision_regions, shown.model, shown.examples))
        chart(go.Figure(plot).update_layout(height=_HEIGHT, showlegend=False), "bench regions")
        return
    about = "M" + (f" for {shown.palette.classes[0]}" if matrix.matrix_.ndim == 3 else "") + ", feature by feature"
    if matrix.kernel_pca_:
        matrix = this_session().view(("feature matrix", matrix), partial(FeatureMatrix.of, matrix, 0))
        about += f". It was learned on kernel components, and this shows {matrix.share:.0%} of it"
    plot = matrix_map(matrix, shown.examples.features).update_layout(height=_HEIGHT - 22, xaxis_title=None)
    is_few = len(plot.data[0].z) <= _MAP_SYMBOLS
    plot.update_yaxes(tickfont_size=12, showticklabels=is_few, title=None if is_few else "Features")
    chart(plot.update_xaxes(showticklabels=False).update_layout(margin={"t": 4, "b": 4}), "bench matrix")
    say(f"{about}.", "hint line")


def data_panel(session: Session, text: str) -> None:
    some = sample(session.parts.train, 8)
    palette = Palette(sorted({*session.parts.train.required_labels()}), some.item_kind)
    say(text, "hint")
    cards = (
        element("card", palette.item(item, label), palette.chip(label))
        for item, label in zip(some.items, some.required_labels(), strict=True)
    )
    st.html(element(f"bench points {some.kind}", *cards))


def logo_panel(shown: Shown, marks: Marks) -> None:
    """The clearest point of each class, or else the marked one."""
    model, palette = shown.model, shown.palette
    leading = this_session().view(("leading logos", model), partial(leading_logos, model))
    logos = [logo(model, marks.points[0])] if marks.points else leading
    is_short = all(logo_width(one) < _SHORT_LOGO for one in logos[:2])
    in_a_row = palette.kind.is_pictured or is_short
    with st.container(horizontal=in_a_row, wrap=not in_a_row, gap=None):
        if palette.kind.is_pictured:
            with st.container(width=190 if marks.points else "stretch"):
                cards = (
                    pickable(one.point, "card", profile_picture(one, shown), palette.chip(one.label))
                    for one in logos[:4]
                )
                picker(element("bench profiles", *cards), "bench profiles", lambda point: set_pick(point=int(point)))
            logos = logos if marks.points else []
        for place, one in enumerate(logos[:2]):
            plot = logo_figure(
                one, palette.kind, palette.colour(one.label), [at for at, _ in marks.costs if isinstance(at, int)]
            )
            plot.update_layout(height=_HEIGHT if is_short else _HEIGHT // len(logos[:2]), margin={"t": 4, "b": 0})
            plot.update_yaxes(title={"text": f"for {literal(one.label, 12)}"}, showticklabels=False)
            chart(plot, f"bench logo {place}", partial(_pick_letter, one.point))


def accuracy_panel(result: Result, field: list[tuple[ModelCurve, str]]) -> None:
    run, chart_place = result.run, st.container(gap=None)
    others = [*field, (run.baseline, BASELINE)]
    steps = [result.step, *(curve.best for curve, _ in others[:-1]), result.baseline_step]
    lines = (
        f'<tr style="--colour:{colour}"><th>{marked(curve.name.partition(" + ")[0])}</th>'
        f"<td><b>{curve.scores[step]:.1%}</b></td><td>{size_text(curve.models[step])}</td></tr>"
        for (curve, colour), step in zip([(run.curve, LEARNED), *others], steps, strict=True)
    )
    plot = accuracy_by_size(run.curve, others[::-1], result.step)
    every = [curve.scores[curve.best] for curve in (run.curve, *(curve for curve, _ in others))]
    plot.update_yaxes(range=_steady("accuracy", min(every) - 0.12, min(1.02, max(every) + 0.03)), title=None, nticks=5)
    plot.update_xaxes(range=np.log10(_steady("size", 0.85, 1.2 * max(max(trace.x, default=1) for trace in plot.data))))
    plot.update_xaxes(
        tickvals=[1, 10, 100, 1_000], ticktext=["1", "10", "100", "1000"], title={"standoff": 6, "font": {"size": 13}}
    )
    with chart_place:
        share = commonest_share(run.parts.validation.required_labels())
        guess = (
            f'<tr style="--colour:transparent"><th>Commonest class</th><td>{share:.1%}</td><td>of the items</td></tr>'
        )
        st.html(f'<table class="standings">{"".join(lines)}{guess}</table>')
        plot.update_layout(height=_HEIGHT - 120, showlegend=False, margin={"t": 6, "b": 0})
        chart(plot, "bench sizes", partial(pick_model, result))


def space_panel(shown: Shown, marks: Marks) -> None:
    space, is_binary = shown.space(), len(shown.palette.classes) == 2
    places, axes = (space.along_classifier(0), ("Score", "")) if is_binary else (space.by_scores(), ("", ""))
    places = space.in_view(places if places[:, 1].any() else spread_out(places))
    rows = [*marks.rows, *(space.held_out + point for point in marks.points)]
    plot = space_map(space, places, axes, shown.palette.kind, boundary=is_binary, marked=rows)
    for name, column in zip("xy", places.T, strict=True):
        room = 0.06 * float(np.ptp(column))
        plot.layout[f"{name}axis"].update(
            range=_steady(f"space {name}", column.min() - room, column.max() + room),
            showticklabels=is_binary and name == "x",
            showgrid=False,
        )

    def pick(row: int) -> None:
        set_pick(**{"item": row} if row < space.held_out else {"point": row - space.held_out})

    plot.update_traces(name="Point", selector={"name": "Reasonable point"})  # so that the legend takes fewer lines
    plot.update_layout(height=_HEIGHT, legend={"font": {"size": 12}, "entrywidth": 0}, margin={"b": 0})
    chart(plot, "bench space", pick)


def point_panel(shown: Shown, marks: Marks) -> None:
    palette, points = shown.palette, this_session().view(("points", shown.model), partial(weighted_points, shown.model))
    # Marked points come into view, and otherwise the order holds still.
    is_compact = palette.kind.is_compact([one.item for one in points])
    count = _SHOWN_POINTS if is_compact else _SHOWN_POINTS // 2
    ranked = sorted(points, key=lambda one: one.index not in marks.points[:count])
    chosen = [one for one in points if any(one is other for other in ranked[:count])]
    cards = []
    for point in chosen:
        share = abs(point.weight / (points[0].weight or 1))
        bar = Markup(f'<span class="bar" style="width:{share:.0%};background:{palette.colour(point.favours)}"></span>')
        state = "marked" if point.index in marks.points else "unmarked" if marks.points else ""
        cards.append(pickable(point.index, f"card {state}", palette.item(point.item, point.label), bar))
    picker(
        element(f"bench points {palette.kind.name} {'' if is_compact else 'wide'}", *cards),
        "bench points",
        lambda point: set_pick(point=int(point)),
    )
    if len(points) > len(chosen):
        say(f"The heaviest {len(chosen)} of {len(points):,}. Colour shows their vote.", "hint")


def guarantee_panel(shown: Shown, result: Result) -> None:
    session, bound = this_session(), bound_of(shown.model, SIGNIFICANCE)
    theory = ("Stability bound", "none", "the papers do not cover this method")
    if bound is not None:
        worth = f"vacuous: {bound.trivial:.2f} is trivial" if bound.vacuous else "on the expected loss"
        theory = ("Stability bound", large_number(bound.value), worth)
    tested, items = session.record.models_tested(session.version.origin.key), len(result.run.parts.test)
    if (score := session.test_score(result)) is None:
        figures(theory, ("Certified accuracy", "not yet", f"{items:,} test items; {counted(tested, 'model')} tested"))
        st.button(
            "Score the test items",
            on_click=session.certify,
            args=(result,),
            disabled=shown.is_outdated,
            width="stretch",
        )
    else:
        unit = "groups" if result.run.parts.test.groups else "items"
        detail = f"at 95%; {score.accuracy:.1%} on {score.items:,} test {unit}, δ shared by {counted(tested, 'model')}"
        figures(theory, ("Certified accuracy", f"≥ {score.certified_accuracy(SIGNIFICANCE, tested):.1%}", detail))


def pick_panel(shown: Shown, marks: Marks) -> None:
    """The picked items, each with its script to its point, or coloured by its shares."""
    if not marks.points and not marks.costs:
        say("Click an item, a point or a cost. The other views then mark what belongs to it.", "hint")
        return
    model, palette, space, shown_items = shown.model, shown.palette, shown.space(), []
    for row, point in marks.examples:
        item, label, scripts = space.items[row], model.classes_[space.classes[row]], part_with(model, HasScripts)
        if part_with(model, HasProfiles):
            told = model.explain(item)
            body = palette.filled(
                item,
                fills_for(
                    told.shares_for(told.prediction).symbols,
                    palette.colour(told.prediction),
                    palette.against(told.prediction),
                ),
                shown.examples,
            )
        elif scripts is not None:
            target = model.reasonable_items_[point]
            body = script_markup(
                item,
                target,
                scripts.script(item, target),
                palette.kind,
                mark=marks.costs if len(marks.costs) == 1 else (),
            )
        else:
            body = palette.item(item)
        predicted = palette.classes[space.predicted[row]]
        verdict = "" if predicted == str(label) else element("hint", f"called {predicted}")
        shown_items.append(element("pair close", element("", palette.chip(label), verdict), body))
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        st.button(
            f"{counted(len(marks.rows), 'item')}",
            icon=":material/close:",
            on_click=set_pick,
            help="Let go of the pick.",
        )
        st.html(element("bench picked", *shown_items))
