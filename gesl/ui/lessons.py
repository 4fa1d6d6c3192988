"""What the lessons share: one screen, with the formula above, dials, figure and result side by side, and a question."""

from collections.abc import Sequence
from typing import Any

import plotly.graph_objects as go
import streamlit as st

from gesl.lessons.edits import Cell, EditTable
from gesl.paths import page_file
from gesl.plot.lessons import projected
from gesl.settings import number_text
from gesl.ui.blocks import Markup, element
from gesl.ui.charts import chart

_STAGE_HEIGHT = 375
_ROOMY_LETTERS = 6


def lesson_title(title: str, following: tuple[str, str]) -> Any:
    """`following` is the next page, or an address, and its label. Gives a place beside the title."""
    target, label = following
    arrow: dict[str, Any] = {"icon": ":material/arrow_forward:", "icon_position": "right"}
    with st.container(horizontal=True, vertical_alignment="center", key="lesson"):
        st.title(title, anchor=False, width="content")
        beside = st.container(horizontal=True)
        if "?" in target:  # in a tab of its own, so that other data does not displace the visitor's
            st.link_button(label, target, type="tertiary", **arrow)
        else:
            st.page_link(page_file(target), label=label, **arrow)
    return beside


def lesson_stage(about: str, *formulas: str) -> tuple[Any, Any, Any]:
    """Shows what is taught, and gives the places for the dials, the figure and the result.

    Formulas wrap between one and the next, so each must be narrow enough for a phone.
    """
    with st.container(key="definition", gap=None):
        with st.container(horizontal=True, horizontal_alignment="center", vertical_alignment="center", key="formulas"):
            for formula in formulas:
                st.latex(formula, width="content")
        st.markdown(about, text_alignment="center")
    dials, picture, result = st.container(key="stage").columns((19, 63, 18))
    return dials.container(key="dials"), picture, result.container(key="result")


def dial(label: str, values: Sequence[Any], first: Any, key: str, **options: Any) -> Any:
    """A slider whose value is part of the page's address."""
    return st.select_slider(label, values, first, number_text, key=key, bind="query-params", **options)


def lesson_chart(title: str, plot: go.Figure, key: str, height: int = _STAGE_HEIGHT, **options: Any) -> None:
    """`height` includes the title's line."""
    with st.container(gap=None):
        st.html(element("chart-title", title))
        chart(projected(plot, height - 26), key, **options)


def question(text: str, solved: bool, answer: str) -> None:
    """The answer opens by itself once the visitor has moved things to where it shows."""
    with st.container(key="question", horizontal=True, vertical_alignment="center"):
        if solved:
            st.markdown(f"**You found it.** {text}  \n{answer}")
        else:
            st.markdown(f"**Find out.** {text}")
            st.popover("Show the answer").markdown(answer)


def edit_grid(table: EditTable, filled: int, styles: dict[Cell, str]) -> Markup:
    """The first `filled` cells, row by row."""
    rows = [element("", *(element("", symbol, tag="th") for symbol in f"  {table.b}"), tag="tr")]
    for i, symbol in enumerate(f" {table.a}"):
        cells = [
            element(styles.get((i, j), ""), distance if i * (len(table.b) + 1) + j < filled else "", tag="td")
            for j, distance in enumerate(table.distances[i].tolist())
        ]
        rows.append(element("", element("", symbol, tag="th"), *cells, tag="tr"))
    return element("grid roomy" if max(len(table.a), len(table.b)) <= _ROOMY_LETTERS else "grid", *rows, tag="table")


def marked_string(text: str, places: range) -> Markup:
    start, end = places.start, places.stop
    return element("item", text[:start], element("", text[start:end], tag="mark"), text[end:], tag="span")
