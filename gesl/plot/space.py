"""Items in ϕ-space."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go

from gesl.colours import BASELINE, GUIDE, MISTAKE, class_colour
from gesl.inspection.space import Space, value_bands
from gesl.kinds.base import Kind
from gesl.plot.style import class_shape, figure, hovering, literal, scatter


def _shades(space: Space, column: str) -> tuple[np.ndarray, list[str]]:
    shades, names = value_bands(space.data.columns[column])
    return np.pad(shades, (0, len(space.items) - space.held_out)), [literal(name, 24) for name in names]


def space_map(
    space: Space,
    coordinates: np.ndarray,
    axes: Sequence[str],
    kind: Kind,
    *,
    boundary: bool = False,
    marked: Sequence[int] = (),
    colour_by: str | None = None,
) -> go.Figure:
    """Two or three columns of `coordinates`. A marker's `customdata` starts with its row in the space.

    If some rows are `marked`, the others fade. Colours stand for the classes, or for the column `colour_by`.
    """
    names, solid = [literal(name, 24) for name in space.model.classes_], coordinates.shape[1] == 3
    predicted, own = space.predicted, ~space.is_point
    more = [text and f"<br>{literal(text, 90)}" for text in map(space.details, range(len(space.items)))]

    def trace(chosen: np.ndarray, name: str, **marker: Any) -> Any:
        rows = np.flatnonzero(chosen).tolist()
        texts = ["Click to see it" if kind.is_pictured else literal(kind.text(space.items[row])) for row in rows]
        details = [
            f"{text}<br>Class: {names[space.classes[row]]}<br>Predicted: {names[predicted[row]]}{more[row]}"
            for row, text in zip(rows, texts, strict=True)
        ]
        parts = dict(zip("xyz", coordinates[rows].T.round(5), strict=False))
        parts |= {"name": name, "mode": "markers", **hovering(rows, details)}
        if solid:
            symbol = {"star": "diamond", "circle-open": "circle-open"}.get(marker["symbol"], "circle")
            return go.Scatter3d(**parts, marker=marker | {"symbol": symbol, "size": marker["size"] / 3 + 1.5})
        picked = {"selectedpoints": np.flatnonzero(np.isin(rows, marked)).tolist()} if marked else {}
        return scatter(
            **parts,
            **picked,
            marker=marker,
            unselected={"marker": {"opacity": 0.12}},
            selected={"marker": {"opacity": 1, "size": marker["size"] + 3}},
        )

    traces = []
    shades, titles = (space.classes, names) if colour_by is None else _shades(space, colour_by)
    for index, name in enumerate(titles):
        look = {"color": class_colour(index), "symbol": class_shape(index), "size": 6, "opacity": 0.6}
        traces.append(trace((shades == index) & own, name, **look))
    colours = [BASELINE if colour_by else class_colour(index) for index in space.classes[space.is_point]]
    stars = {"symbol": "star", "size": 15 if len(colours) < 30 else 9, "line": {"width": 0.8, "color": "#23222E"}}
    traces.append(trace(space.is_mistake, "Mistake", color=MISTAKE, symbol="circle-open", size=9, line={"width": 1.3}))
    traces.append(trace(space.is_point, "Reasonable point", color=colours, **stars).update(showlegend=False))
    if not solid:  # in the legend, a star of no class
        traces.append(
            go.Scatter(x=[None], y=[None], mode="markers", name="Reasonable point", marker=stars | {"color": BASELINE})
        )
    plot = figure(axes[0], axes[1], 480, traces).update_layout(dragmode="turntable" if solid else "pan")
    if solid:
        scene = {
            f"{axis}axis": {"title": {"text": title, "font": {"size": 12}}, "tickfont": {"size": 11}}
            for axis, title in zip("xyz", axes, strict=True)
        }
        plot.update_layout(scene=scene | {"camera": {"eye": {"x": 1.75, "y": 1.75, "z": 1.1}}, "aspectmode": "cube"})
    if boundary:
        upright = {"yref": "y domain", "y0": 0, "y1": 1}  # `add_vline` takes several times as long
        band = {"x0": -1, "x1": 1, "fillcolor": BASELINE, "opacity": 0.1, "line": {"width": 0}, "layer": "below"}
        lines = (
            {"type": "line", "x0": at, "x1": at, "line": {"color": GUIDE, "dash": dash, "width": 1.5 if at else 2.5}}
            for at, dash in ((-1, "dash"), (0, "solid"), (1, "dash"))
        )
        plot.update_layout(shapes=[upright | shape for shape in (band | {"type": "rect"}, *lines)])
    return plot.update_yaxes(zeroline=False).update_xaxes(zeroline=False)
