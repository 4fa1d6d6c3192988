"""One look for every figure. The colours are safe for colour-blind readers, and show on light and dark grounds."""

import html
from collections.abc import Sequence
from typing import Any

import plotly.graph_objects as go

from gesl.edit.items import text_of

LEARNED = "#8465E8"
BASELINE = "#8A8F98"
MISTAKE = "#D55E00"
RIVALS = ("#1B9AAA", "#B5838D", "#9C8B3E", "#5F7A9E", "#7FA37F")
GUIDE = "rgba(138, 143, 152, 0.7)"
# After Okabe and Ito, without their vermillion, which marks mistakes. Marker shapes tell further classes apart.
CLASSES = ("#2A86C9", "#E69F00", "#009E73", "#CC79A7", "#7CC7F0", "#B8AE1F", "#9A6A3A", "#7A8CA0")
SHAPES = ("circle", "square", "triangle-up", "pentagon", "triangle-down", "hexagon", "hourglass")
# Viridis without its darkest end, which would vanish on a dark ground.
MAGNITUDE = ("#443A83", "#31688E", "#21908C", "#35B779", "#8FD744", "#FDE725")
SIGNED = ("#2A86C9", "rgba(138, 143, 152, 0.12)", "#E69F00")

CONFIG = {
    "displaylogo": False,
    "showSendToCloud": False,
    "modeBarButtonsToRemove": ["sendDataToCloud", "autoScale2d", "zoomIn2d", "zoomOut2d"],
}

# Browsers allow only a few WebGL plots at once, and small plots are quicker without.
_WEBGL_POINTS = 2_000


def literal(value: Any, limit: int = 60) -> str:
    """A user's text or item, as Plotly will show it unchanged. Pass it in `customdata`, never inside a template."""
    text = text_of(value) if isinstance(value, list) else str(value)
    shown = text if len(text) <= limit else text[: limit - 1] + "…"
    return html.escape(shown, quote=False).replace("$", "&#36;").replace("%{", "%&#123;")


def class_colour(index: int) -> str:
    """`index` is the class's place among the sorted classes."""
    return CLASSES[index % len(CLASSES)]


def class_shape(index: int) -> str:
    return SHAPES[index % len(SHAPES)]


def faded(colour: str, opacity: float) -> str:
    red, green, blue = bytes.fromhex(colour.removeprefix("#"))
    return f"rgba({red}, {green}, {blue}, {opacity})"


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
