"""What one score hides: its parts, and the probabilities behind it."""

from collections.abc import Sequence

import numpy as np
import plotly.graph_objects as go

from gesl.colours import BASELINE, GUIDE, LEARNED
from gesl.inspection.evaluation import Stratum
from gesl.inspection.probabilities import Operating, Reliability
from gesl.plot.style import figure, literal, named_ticks

_SHARES = {"range": [-0.02, 1.03], "tickformat": ".0%", "zeroline": False, "dtick": 0.25}
_HEIGHT = 300


def strata_figure(strata: Sequence[Stratum], overall: float, *, with_commonest: bool, rows: int = 0) -> go.Figure:
    """Each part's accuracy with its interval, against the `overall` one. It is as high as for so many `rows`."""
    values, places = np.array([one.accuracy for one in strata]), list(range(len(strata)))
    reach = {"array": (values[:, 2] - values[:, 0]).tolist(), "arrayminus": (values[:, 0] - values[:, 1]).tolist()}
    plot = figure("Right, with the 95% interval", height=90 + 30 * max(rows, len(strata)))
    plot.add_scatter(
        x=values[:, 0].tolist(), y=places, mode="markers", marker={"color": LEARNED, "size": 11},
        error_x=reach | {"color": LEARNED, "width": 0, "thickness": 2},
        customdata=[[literal(one.name), str(one.accuracy), one.items] for one in strata],
        hovertemplate="%{customdata[0]}: %{customdata[1]} of %{customdata[2]:,} items<extra></extra>",
    )  # fmt: skip
    if with_commonest:
        tick = {"symbol": "line-ns", "size": 12, "line": {"color": BASELINE, "width": 2}}
        hover = "Its commonest class holds %{x:.1%}<extra></extra>"
        plot.add_scatter(
            x=[one.commonest for one in strata], y=places, mode="markers", marker=tick, hovertemplate=hover
        )
    plot.add_vline(overall, line={"color": GUIDE, "dash": "dot", "width": 1})
    names = named_ticks([f"{one.name[:22]} ({one.items:,})" for one in strata], 34)
    plot.update_yaxes(names, range=[max(rows, len(strata)) - 0.5, -0.5])
    return plot.update_xaxes(_SHARES).update_layout(showlegend=False)


def _square(x_title: str, y_title: str, guide: tuple[float, float]) -> go.Figure:
    plot, line = figure(x_title, y_title, _HEIGHT), {"color": GUIDE, "dash": "dot", "width": 1}
    plot.add_scatter(x=[0, 1], y=guide, mode="lines", line=line, hoverinfo="skip")
    return plot.update_xaxes(_SHARES).update_yaxes(_SHARES).update_layout(showlegend=False)


def reliability_figure(found: Reliability, colour: str = LEARNED) -> go.Figure:
    """A marker's area is its number of items."""
    marker = {"color": colour, "size": (6 + 18 * np.sqrt(found.items / found.items.max())).tolist(), "opacity": 0.85}
    return _square("Probability given", "How often it was so", (0, 1)).add_scatter(
        x=found.claimed.tolist(), y=found.observed.tolist(), mode="lines+markers", marker=marker,
        line={"color": colour, "width": 1}, customdata=found.items.tolist(),
        hovertemplate="Given %{x:.0%}, and so for %{y:.0%} of %{customdata:,} items<extra></extra>",
    )  # fmt: skip


def _along(plot: go.Figure, curve: Operating, chosen: Operating, x: str, y: str, colour: str) -> go.Figure:
    plot.add_scatter(
        x=getattr(curve, x).tolist(), y=getattr(curve, y).tolist(), mode="lines", line={"color": colour, "width": 2.5},
        customdata=curve.threshold.tolist(),
        hovertemplate="From %{customdata:.2f} on: %{x:.0%}, %{y:.0%}<extra></extra>",
    )  # fmt: skip
    ring = {"size": 16, "symbol": "circle-open", "color": colour, "line": {"width": 3}}
    at = {"x": [float(getattr(chosen, x))], "y": [float(getattr(chosen, y))]}
    return plot.add_scatter(**at, mode="markers", marker=ring, hoverinfo="skip")


def roc_figure(curve: Operating, chosen: Operating, colour: str = LEARNED) -> go.Figure:
    return _along(
        _square("False alarms among the others", "Recall", (0, 1)), curve, chosen, "false_alarms", "recall", colour
    )


def precision_figure(curve: Operating, chosen: Operating, colour: str = LEARNED) -> go.Figure:
    """The level line is the class's share, which guessing reaches."""
    share = float(curve.precision[-1])
    return _along(_square("Recall", "Precision", (share, share)), curve, chosen, "recall", "precision", colour)
