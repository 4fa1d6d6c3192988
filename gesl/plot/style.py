"""One look for every figure."""

import html
from collections.abc import Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go

from gesl.edit.items import text_of

_SHAPES = ("circle", "square", "triangle-up", "pentagon", "triangle-down", "hexagon", "hourglass")

_TICKS = [0.1, 0.2, 0.5, 1, 2, 5, 10, 20, 50, 100, 200, 500, 1_000, 2_000]
LOG_AXIS = {"type": "log", "tickvals": _TICKS, "ticktext": list(map(str, _TICKS))}
CONFIG: dict[str, Any] = {
    "displaylogo": False,
    "showSendToCloud": False,
    "modeBarButtonsToRemove": ["sendDataToCloud", "autoScale2d", "zoomIn2d", "zoomOut2d"],
}

# Browsers allow only a few WebGL plots at once, and small plots are quicker without.
_WEBGL_POINTS = 2_000


def literal(value: Any, limit: int = 60) -> str:
    """A user's text or item, as Plotly will show it unchanged. Pass it as data, never inside a template."""
    text = text_of(value) if isinstance(value, list) else str(value)
    shown = text if len(text) <= limit else text[: limit - 1] + "…"
    return html.escape(shown, quote=False).replace("$", "&#36;").replace("%{", "%&#123;")


def hovering(numbers: Sequence[int], texts: Sequence[str]) -> dict[str, Any]:
    """Each marker's number, as its `customdata`, and its text. Plotly would take far longer to check nested lists."""
    return {
        "customdata": np.array(numbers, np.int32)[:, None],
        "text": texts,
        "hovertemplate": "%{text}<extra></extra>",
    }


def class_shape(index: int) -> str:
    return _SHAPES[index % len(_SHAPES)]


def scatter(**trace: Any) -> Any:
    return (go.Scattergl if len(trace["x"]) > _WEBGL_POINTS else go.Scatter)(**trace)


def named_ticks(names: Sequence[Any], limit: int = 18) -> dict[str, Any]:
    """An axis with a name at 0, 1, 2 and so on. As categories, names that are digits would turn it numeric."""
    return {
        "tickmode": "array",
        "tickvals": list(range(len(names))),
        "ticktext": [literal(name, limit) for name in names],
        "showgrid": False,
        "zeroline": False,
    }


def figure(x_title: str = "", y_title: str = "", height: int = 360, traces: Sequence[Any] = ()) -> go.Figure:
    """Without a title, a ground or a text colour: the page or the report around it gives those."""
    axis = {"automargin": True, "tickfont": {"size": 13}}
    layout = {
        "template": "none",
        "height": height,
        "margin": {"l": 8, "r": 12, "t": 12, "b": 8},
        "font": {"size": 14},
        "hoverlabel": {"font": {"size": 14}, "namelength": -1},
        "legend": {"orientation": "h", "x": 0, "y": 1.01, "yanchor": "bottom", "font": {"size": 14}},
        "xaxis": axis | {"title": {"text": x_title, "standoff": 10}},
        "yaxis": axis | {"title": {"text": y_title, "standoff": 10}},
    }
    return go.Figure(list(traces), layout)
