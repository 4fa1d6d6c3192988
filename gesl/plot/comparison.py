"""A comparison's curves with their bands, however much of it is done."""

import numpy as np
import plotly.graph_objects as go

from gesl.colours import BASELINE, LEARNED, RIVALS, faded
from gesl.papers.comparison import Comparison, Series
from gesl.plot import style

_LOOKS = {
    "learned": (LEARNED, "circle"),
    "other pairing": (RIVALS[2], "diamond"),
    "companion": (RIVALS[2], "diamond"),
    "baseline": (BASELINE, "square"),
    "rival": (RIVALS[0], "triangle-up"),
}


def accuracy_curves(comparison: Comparison) -> go.Figure:
    return _curves(comparison, "test", 100, "Test accuracy, %", "%{y:.1f}% ± %{customdata[0]:.1f}")


def size_curves(comparison: Comparison) -> go.Figure:
    figure = _curves(comparison, "size", 1, "Reasonable points", "%{y:.0f} ± %{customdata[0]:.0f} points")
    return figure.update_yaxes(rangemode="tozero")


def _curves(comparison: Comparison, field: str, factor: float, title: str, value: str) -> go.Figure:
    xs, figure = np.array(comparison.xs), style.figure(comparison.study.x_title, title, 380)
    # Later traces lie on top, and the learned method should.
    for series in (one for one in reversed(comparison.series) if field != "size" or one.method.has_points):
        figure.add_traces(_traces(comparison, series, np.ma.masked_invalid(factor * series.values(field)), value))
    # The axis is whole from the start, so that the picture holds still as results arrive.
    span = np.log10(xs[[0, -1]]) + np.array([-0.07, 0.07])
    figure.update_xaxes(type="log", range=span.tolist(), tickvals=xs, ticktext=[f"{x:,g}" for x in xs], tickangle=0)
    return figure.update_layout(hovermode="x unified", showlegend=True, legend_traceorder="reversed")


def _traces(comparison: Comparison, series: Series, values: np.ma.MaskedArray, value: str) -> list[go.Scatter]:
    colour, symbol = _LOOKS[series.method.role]
    repeats = values.count(axis=1)
    done, is_flat = repeats > 0, series.method.is_flat_in(comparison.study)
    xs, mean = np.array(comparison.xs)[done], values.mean(axis=1).filled(0)[done]
    spread = values.std(axis=1, ddof=1).filled(0)[done]
    shared = {"name": series.method.name, "legendgroup": series.method.name}
    band = go.Scatter(
        x=np.append(xs, xs[::-1]), y=np.append(mean + spread, np.maximum(mean - spread, 0)[::-1]), mode="none",
        fill="toself", fillcolor=faded(colour, 0.14), hoverinfo="skip", showlegend=False, **shared,
    )  # fmt: skip
    line = go.Scatter(
        x=xs, y=mean, customdata=np.column_stack([spread, repeats[done]]),
        mode="lines" if is_flat and len(comparison.xs) > 1 else "lines+markers",
        line={"color": colour, "width": 2.5, "dash": "dash" if is_flat else "solid"},
        marker={"symbol": symbol, "size": 8}, hovertemplate=f"{value} (repeats: %{{customdata[1]}})", **shared,
    )  # fmt: skip
    return [band, line]
