"""Figures of a run: accuracy against size, the solver's progress, and the mistakes."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go

from gesl.choices import MEASURES
from gesl.colours import GUIDE, LEARNED, MISTAKE, faded
from gesl.inspection.runs import ModelCurve
from gesl.plot.style import LOG_AXIS, figure, literal, named_ticks

_MOST_WRITTEN_CLASSES = 12


def _curve_trace(curve: ModelCurve, colour: str, dash: str, shape: str) -> go.Scatter:
    used = curve.sizes > 0
    return go.Scatter(
        x=curve.sizes[used].tolist(),
        y=curve.scores[used].tolist(),
        customdata=[[step, curve.name] for step in np.flatnonzero(used).tolist()],
        name=curve.name,
        mode="lines+markers",
        line={"color": colour, "width": 2.5, "dash": dash},
        marker={"size": 8, "symbol": shape},
        hovertemplate="%{y:.1%} with %{x} examples",
    )


def accuracy_by_size(ours: ModelCurve, others: Sequence[tuple[ModelCurve, str]], step: int | None = None) -> go.Figure:
    """A marker for each model, whose step is its `customdata`. A method that keeps no examples is a level line."""
    plot, curves = figure("Examples kept", f"Validation {MEASURES[ours.measure]}", 320), [*others, (ours, LEARNED)]
    sizes = np.concatenate([[1, 10], *(curve.sizes[curve.sizes > 0] for curve, _ in curves if curve.counts_examples)])
    looks = [*zip(("dot", "dash", "dashdot", "longdash"), ("square", "diamond", "triangle-up", "x"), strict=True)][
        : len(others)
    ]
    for (curve, colour), (dash, shape) in zip(curves, [*looks, ("solid", "circle")], strict=True):
        trace = _curve_trace(curve, colour, dash, shape)
        if not curve.counts_examples:
            level, hover = [curve.scores[curve.best]] * 2, f"%{{y:.1%}} with {curve.models[curve.best].size_}"
            trace.update(x=[1, sizes.max()], y=level, mode="lines", customdata=None, hovertemplate=hover)
        plot.add_trace(trace.update(legendrank=1 if curve is ours else 2))
    if step is not None and ours.counts_examples and ours.sizes[step]:
        ring = {"size": 20, "symbol": "circle-open", "color": LEARNED, "line": {"width": 2.5}}
        place = {"x": [int(ours.sizes[step])], "y": [float(ours.scores[step])]}
        plot.add_scatter(**place, mode="markers", marker=ring, name="The model shown", hoverinfo="skip", legendrank=3)
    return plot.update_xaxes(LOG_AXIS).update_yaxes(tickformat=".3~%")


def size_by_lambda(curve: ModelCurve, step: int) -> go.Figure:
    trace = go.Scatter(
        x=curve.values,
        y=curve.sizes.tolist(),
        customdata=[[place, curve.name] for place in range(len(curve.values))],
        mode="lines+markers",
        line={"color": LEARNED, "width": 2.5},
        marker={"size": [16 if place == step else 7 for place in range(len(curve.values))], "opacity": 1},
        hovertemplate="%{y} points at λ = %{x}<extra></extra>",
    )
    plot = figure("λ", "Reasonable points", 240, [trace])
    return plot.update_xaxes(LOG_AXIS)


def convergence(history: np.ndarray, tol: float) -> go.Figure:
    passes, primal, dual = history.T
    gaps = np.clip((primal - dual) / np.maximum(primal, 1e-300), tol / 100, None)
    trace = go.Scatter(
        x=passes.tolist(),
        y=gaps.tolist(),
        customdata=history[:, 1:].tolist(),
        mode="lines+markers",
        line={"color": LEARNED, "width": 2.5},
        hovertemplate="Objective %{customdata[0]:.5g}<br>Lower bound %{customdata[1]:.5g}<extra></extra>",
    )
    plot = figure("Passes over the pairs", "Relative duality gap", 300, [trace])
    plot.add_scatter(
        x=[0, float(passes.max())], y=[tol, tol], mode="lines", line={"color": GUIDE, "dash": "dash"}, hoverinfo="skip"
    )
    return plot.update_yaxes(type="log", exponentformat="power", dtick=1).update_layout(showlegend=False)


def confusion_matrix(counts: np.ndarray, classes: Any) -> go.Figure:
    """Right answers in the model's colour and mistakes in theirs, each by its share of the row."""
    shares = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
    names = [literal(name) for name in classes]
    cells = go.Heatmap(
        z=(np.sqrt(shares) * (2 * np.eye(len(names)) - 1)).tolist(),
        zmin=-1,
        zmax=1,
        colorscale=[
            [0, faded(MISTAKE, 0.75)],
            [0.5, faded(MISTAKE, 0.03)],
            [0.501, faded(LEARNED, 0.03)],
            [1, faded(LEARNED, 0.6)],
        ],
        showscale=False,
        xgap=2,
        ygap=2,
        customdata=[
            [[true, said, int(n)] for said, n in zip(names, row, strict=True)]
            for true, row in zip(names, counts, strict=True)
        ],
        hovertemplate="%{customdata[2]} of %{customdata[0]} called %{customdata[1]}<extra></extra>",
    )
    plot = figure("Predicted class", "True class", 300 if len(names) < 7 else 380, [cells])
    if len(names) <= _MOST_WRITTEN_CLASSES:
        rows, columns = np.nonzero(counts)
        text = [f"{count:,}" for count in counts[rows, columns]]
        plot.add_scatter(x=columns.tolist(), y=rows.tolist(), text=text, mode="text", hoverinfo="skip")
    edges = [-0.5, len(names) - 0.5]
    return plot.update_xaxes(named_ticks(classes), range=edges).update_yaxes(named_ticks(classes), range=edges[::-1])
