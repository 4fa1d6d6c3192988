"""Figures on a page, which change in place and report clicks."""

from collections.abc import Callable
from typing import Any

import plotly.graph_objects as go
import streamlit as st

from gesl.paths import ASSETS
from gesl.plot.style import CONFIG
from gesl.ui.preloading import PLOTLY_SCRIPT

_HOLDER = '<div class="chart" aria-busy="true"><div></div></div>'
_WITHOUT_LASSO = CONFIG | {"modeBarButtonsToRemove": [*CONFIG["modeBarButtonsToRemove"], "lasso2d", "select2d"]}


def _mount(figure: go.Figure, key: str, reports: str | None, **options: Any) -> Any:
    script = (ASSETS / "chart.js").read_text()
    component = st.components.v2.component("chart", html=_HOLDER, js=script, isolate_styles=False)
    config = CONFIG if reports == "selection" else _WITHOUT_LASSO
    data = {"figure": figure.to_json(), "config": config, "reports": reports, "library": PLOTLY_SCRIPT}
    return component(key=key, data=data, height=int(figure.layout.height), **options)


def chart(figure: go.Figure, key: str, on_click: Callable[..., None] | None = None, width: int | None = None) -> None:
    """`on_click` is called with the entries of the clicked mark's `customdata`."""

    def clicked() -> None:
        if on_click is not None and (marks := st.session_state[key]["clicked"]):
            on_click(*marks[0])

    _mount(figure, key, "click" if on_click else None, on_clicked_change=clicked, width=width or "stretch")


def selected_in(figure: go.Figure, key: str) -> list[Any]:
    """Draws a figure with a lasso, and gives the first entry of each selected mark's `customdata`."""
    state = _mount(figure, key, "selection", on_selected_change=lambda: None)
    return [details[0] for details in state.get("selected") or ()]
