"""Figures of bounds and goodness."""

import math
from collections.abc import Sequence

import numpy as np
import plotly.graph_objects as go

from gesl.colours import BASELINE, GUIDE, LEARNED, MISTAKE, faded
from gesl.plot.style import figure
from gesl.theory.goodness import Goodness
from gesl.theory.sllc import SLLCBound
from gesl.theory.stability import StabilityBound


def bound_by_items(
    bound: StabilityBound | SLLCBound, measured: float | None = None, items: str = "N<sub>T</sub>"
) -> go.Figure:
    """From the training set's size to beyond the one at which the bound would say something."""
    last = math.log10(bound.informative_n) + 3 if math.isfinite(bound.informative_n) else 30
    sizes = np.logspace(math.log10(bound.n) - 0.5, max(last, math.log10(bound.n) + 2), 80).tolist()
    plot = figure(f"Training items, {items}", "Expected loss", 340)
    hover = "%{y:.3g} at %{x:.3g} items"
    values = [bound.at(size).value for size in sizes]
    plot.add_scatter(x=sizes, y=values, name="The bound", line={"color": LEARNED, "width": 2.5}, hovertemplate=hover)
    ends = {"x": [sizes[0], sizes[-1]], "mode": "lines", "hovertemplate": "%{y:.3g}"}
    plot.add_scatter(**ends, y=[bound.trivial] * 2, name="Known without it", line={"color": MISTAKE, "dash": "dash"})
    if measured:
        plot.add_scatter(**ends, y=[measured] * 2, name="Measured", line={"color": BASELINE, "dash": "dot"})
    dot = {"mode": "markers", "marker": {"size": 13, "color": LEARNED}}
    plot.add_scatter(x=[bound.n], y=[bound.value], name="This model", hovertemplate=hover, **dot)
    logarithmic = {"type": "log", "exponentformat": "power", "showexponent": "all", "minexponent": 2}
    return plot.update_xaxes(logarithmic).update_yaxes(logarithmic)


def goodness_curves(
    measured: Sequence[tuple[str, Goodness, str]], definition: int, marked: float | None = None
) -> go.Figure:
    """ε against γ for each (name, goodness, colour), by Definition 1 or 2."""
    plot = figure("Margin γ", "ε, share under the margin" if definition == 1 else "ε, mean hinge loss", 300)
    gammas = max((goodness.gammas for _, goodness, _ in measured), key=lambda values: values[-1])
    for name, goodness, colour in measured:
        epsilon = goodness.violations if definition == 1 else goodness.hinge
        line = {"color": colour, "width": 2.5, "dash": "dot" if colour == BASELINE else "solid"}
        values = [epsilon(gamma) for gamma in gammas]
        plot.add_scatter(x=gammas, y=values, name=name, line=line, hovertemplate="ε = %{y:.3f} at γ = %{x:.3g}")
    if marked is not None:
        plot.add_vline(marked, line={"color": GUIDE, "dash": "dash"})
    return plot.update_yaxes(range=[0, 1.05 if definition == 1 else 1.25]).update_layout(showlegend=True)


def certificate_by_items(
    sizes: Sequence[int], measured: Sequence[float], certified: Sequence[float], now: int
) -> go.Figure:
    plot = figure("Test items", "Accuracy", 340)
    plot.add_scatter(x=sizes, y=measured, name="Measured", mode="lines", line={"color": BASELINE, "dash": "dot"})
    line = {"color": LEARNED, "width": 2.5}
    plot.add_scatter(
        x=sizes, y=certified, name="Certified", mode="lines", line=line, fill="tonexty", fillcolor=faded(LEARNED, 0.12)
    )
    plot.add_vline(now, line={"color": GUIDE, "dash": "dash"}).update_traces(hovertemplate="%{y:.1%} on %{x} items")
    return plot.update_yaxes(tickformat=".0%")
