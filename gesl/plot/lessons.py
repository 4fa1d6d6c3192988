"""Figures for the lessons."""

import numpy as np
import plotly.graph_objects as go

from gesl.colours import BASELINE, GUIDE, LEARNED, MISTAKE, class_colour
from gesl.lessons.plane import CLASS_NAMES, Plane
from gesl.plot.style import class_shape, figure


def _points(plane: Plane, places: np.ndarray, gamma: float, axes: list[str]) -> go.Figure:
    plot, everyone = figure(axes[0], axes[1], 400), np.arange(len(places))
    groups: list[tuple[str, np.ndarray, dict[str, object]]] = [
        (name.capitalize(), everyone[plane.classes == own], {"color": class_colour(own), "symbol": class_shape(own)})
        for own, name in enumerate(CLASS_NAMES)
    ]
    if plane.goodness is not None:
        ring = {"color": MISTAKE, "symbol": "circle-open", "size": 17, "line": {"width": 1.5}}
        groups.append(("Under the margin", everyone[plane.goodness.margins < gamma], ring))
    colours = [class_colour(own) for own in plane.classes[plane.chosen]]
    stars: dict[str, object] = {
        "color": colours,
        "symbol": "star",
        "size": 24,
        "line": {"width": 1.5, "color": "#23222E"},
    }
    for name, rows, marker in (*groups, ("", plane.chosen, stars)):
        plot.add_scatter(
            x=places[rows, 0].tolist(), y=places[rows, 1].tolist(), customdata=[[row + 1] for row in rows.tolist()],
            name=name, showlegend=bool(name), mode="markers", marker={"size": 10} | marker,
            unselected={"marker": {"opacity": 1}}, hovertemplate="Item %{customdata[0]}<extra></extra>",
        )  # fmt: skip
    return plot.update_layout(dragmode=False).update_xaxes(zeroline=False).update_yaxes(zeroline=False)


def plane_items(plane: Plane, gamma: float) -> go.Figure:
    """A marker's `customdata` is its number, from 1."""
    bare = {"showticklabels": False, "showgrid": False, "range": [-2, 2]}
    return _points(plane, plane.positions, gamma, ["", ""]).update_xaxes(bare).update_yaxes(bare)


def plane_phi(plane: Plane, phi: np.ndarray, gamma: float) -> go.Figure:
    plot = _points(plane, phi, gamma, [f"Mean similarity to the {name} stars" for name in CLASS_NAMES])
    for offset, dash in ((-2 * gamma, "dash"), (0, "solid"), (2 * gamma, "dash")):
        plot.add_shape(type="line", x0=-2, y0=offset - 2, x1=2, y1=offset + 2, line={"color": GUIDE, "dash": dash})
    reach = [-1.05, float(phi.max()) + 0.1]
    return plot.update_xaxes(range=reach).update_yaxes(range=reach)


def weight_profiles(sparse: np.ndarray, dense: np.ndarray) -> go.Figure:
    plot = figure("Training items, heaviest first", "Share of all the weight", 300)
    for name, weights, colour in (("L1, as used here", sparse, LEARNED), ("L2, as in an SVM", dense, BASELINE)):
        shares = np.where(weights > 0, weights / (weights.sum() or 1), np.nan)
        label = f"{name}: {np.count_nonzero(weights)} items"
        plot.add_scatter(x=np.arange(1, len(weights) + 1), y=shares, name=label, mode="markers", marker_color=colour)
    return plot.update_yaxes(type="log", tickformat=".3~%", dtick=1)
