"""Figures for the lessons."""

from collections.abc import Sequence

import numpy as np
import plotly.graph_objects as go

from gesl.colours import BASELINE, GUIDE, LEARNED, MISTAKE, class_colour, mixed
from gesl.inspection.operations import CostView
from gesl.kinds import KINDS
from gesl.lessons.learning import Recovery, look_alike_axis
from gesl.lessons.plane import CLASS_NAMES, Plane
from gesl.lessons.positions import MotifSearch
from gesl.plot.costs import cost_map
from gesl.plot.logos import logo_figure
from gesl.plot.style import LOG_AXIS, class_shape, figure
from gesl.theory.goodness import Goodness

_STRINGS = KINDS["strings"]
_LOGO_FLANK = 7


def projected(plot: go.Figure, height: int) -> go.Figure:
    """In type that the back of a room can read. Nothing zooms, since a lesson has no toolbar to undo it."""
    for axis in (plot.layout.xaxis, plot.layout.yaxis):
        axis.update(tickfont_size=max(15, axis.tickfont.size or 0), title_font_size=16, fixedrange=True)
    return plot.update_layout(height=height, legend_font_size=15, dragmode=False)


def _points(plane: Plane, places: np.ndarray, gamma: float, axes: list[str]) -> go.Figure:
    plot, everyone = figure(axes[0], axes[1], 400), np.arange(len(places))
    groups: list[tuple[str, np.ndarray, dict[str, object]]] = [
        (name.capitalize(), everyone[plane.classes == own], {"color": class_colour(own), "symbol": class_shape(own)})
        for own, name in enumerate(CLASS_NAMES)
    ]
    if plane.goodness is not None:
        ring = {"color": MISTAKE, "symbol": "circle-open", "size": 17, "line": {"width": 1.5}}
        groups.append(("Short of γ", everyone[plane.goodness.margins < gamma], ring))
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
            hovertemplate="Item %{customdata[0]}<extra></extra>",
        )  # fmt: skip
    return plot.update_layout(dragmode=False).update_xaxes(zeroline=False).update_yaxes(zeroline=False)


def plane_items(plane: Plane, gamma: float) -> go.Figure:
    """A marker's `customdata` is its number, from 1."""
    bare = {"showticklabels": False, "showgrid": False, "range": [-2, 2]}
    return _points(plane, plane.positions, gamma, ["", ""]).update_xaxes(bare).update_yaxes(bare)


def plane_phi(plane: Plane, phi: np.ndarray, gamma: float) -> go.Figure:
    plot = _points(plane, phi, gamma, [f"Mean K to {name} stars" for name in CLASS_NAMES])
    for offset, dash in ((-2 * gamma, "dash"), (0, "solid"), (2 * gamma, "dash")):
        plot.add_shape(type="line", x0=-2, y0=offset - 2, x1=2, y1=offset + 2, line={"color": GUIDE, "dash": dash})
    reach = [-1.05, float(phi.max()) + 0.1]
    return plot.update_xaxes(range=reach).update_yaxes(range=reach)


def plane_epsilon(goodness: Goodness, gamma: float) -> go.Figure:
    """On axes that hold still, over the margins that the dial offers."""
    plot, gammas = figure("γ"), (np.arange(1, 51) / 100).tolist()
    look = {"marker_color": LEARNED, "hovertemplate": "ε = %{y:.1%} at γ = %{x}<extra></extra>", "showlegend": False}
    plot.add_scatter(x=gammas, y=[*map(goodness.violations, gammas)], mode="lines", **look)
    plot.add_scatter(x=[gamma], y=[goodness.violations(gamma)], mode="markers", marker_size=13, **look)
    return plot.update_xaxes(range=[0, 0.52]).update_yaxes(range=[-0.04, 1.04], tickformat=".0%", dtick=0.5)


def weight_profiles(sparse: np.ndarray, dense: np.ndarray) -> go.Figure:
    plot = figure("Training items, heaviest first", "Share of all the weight", 300)
    for name, weights, colour in (("L1, as here", sparse, LEARNED), ("L2, as in an SVM", dense, BASELINE)):
        shares = np.where(weights > 0, weights / (weights.sum() or 1), np.nan)
        label = f"{name}: {np.count_nonzero(weights)} items"
        plot.add_scatter(x=np.arange(1, len(weights) + 1), y=shares, name=label, mode="markers", marker_color=colour)
    return plot.update_yaxes(type="log", tickformat=".3~%", dtick=1)


def _matrix(view: CostView, axis: list[int], marked: Sequence[tuple[int, int]] = ()) -> go.Figure:
    plot = cost_map(view, axis, _STRINGS, chosen=marked)
    plot.update_traces(colorbar={"title": {"text": ""}, "thickness": 10, "nticks": 4})
    return plot.update_xaxes(title=None).update_yaxes(title=None)


def recovered_costs(recovery: Recovery) -> go.Figure:
    """The confusions that were found are outlined."""
    plot = _matrix(recovery.view, look_alike_axis(recovery.view), recovery.found)
    # Violet alone would vanish on the dark end of the scale, where these cells lie.
    return plot.update_shapes(line={"color": mixed(LEARNED, "#FFFFFF", 0.55), "width": 4})


def recovered_sizes(recovery: Recovery) -> go.Figure:
    """The two large marks are the models that the lesson compares."""
    plot, curve, baseline = figure("Reasonable points", "Accuracy"), recovery.curve, recovery.levenshtein
    for name, colour, sizes, accuracies, (size, accuracy) in (
        ("Levenshtein", BASELINE, baseline.sizes, baseline.accuracies, baseline.within(recovery.size)),
        ("GESL", LEARNED, curve.sizes, curve.accuracies, (recovery.size, recovery.accuracy)),
    ):
        rows = [row for row in np.argsort(sizes, kind="stable") if sizes[row]]
        look = {"name": name, "marker_color": colour, "hovertemplate": "%{y:.1%} with %{x} points"}
        plot.add_scatter(x=sizes[rows].tolist(), y=accuracies[rows].tolist(), mode="lines+markers", **look)
        plot.add_scatter(x=[size], y=[accuracy], mode="markers", marker_size=17, showlegend=False, **look)
    lowest = min(0.8, recovery.accuracy, baseline.within(recovery.size)[1]) - 0.02
    return plot.update_xaxes(LOG_AXIS).update_yaxes(tickformat=".0%", range=[lowest, 1.005])


def motif_costs(search: MotifSearch) -> go.Figure:
    return _matrix(search.view, search.view.axis("alphabetical"))


def motif_logo(search: MotifSearch) -> go.Figure:
    """Around the motif only: the letters of a whole string would be too narrow to read."""
    plot, places = logo_figure(search.logo, _STRINGS, marked=search.places), search.places
    first, last = max(1, places.start + 1 - _LOGO_FLANK), min(len(search.logo.item), places.stop + _LOGO_FLANK)
    numbers = list(range(first, last + 1, 1 if last - first < _LOGO_FLANK else 2))
    return plot.update_xaxes(range=[first - 0.5, last + 0.5], tickvals=numbers, ticktext=numbers, title_text="Position")
