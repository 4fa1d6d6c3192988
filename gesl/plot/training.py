"""Figures of a run: accuracy against size, the solver's progress, and the mistakes."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go

from gesl.plot.style import GUIDE, LEARNED, MISTAKE, faded, figure, literal, named_ticks
from gesl.inspection.runs import Curve

_TICKS = [0.1, 0.2, 0.5, 1, 2, 5, 10, 20, 50, 100, 200, 500, 1_000, 2_000]
_MOST_WRITTEN_CLASSES = 12


def _curve_trace(curve: Curve, name: str, colour: str, dash: str, shape: str) -> go.Scatter:
    used = curve.sizes > 0
    return go.Scatter(
        x=curve.sizes[used].tolist(),
        y=curve.accuracies[used].tolist(),
        customdata=[[lam, name] for lam in np.array(curve.lams)[used].tolist()],
        name=name,
        mode="lines+markers",
        line={"color": colour, "width": 2.5, "dash": dash},
        marker={"size": 8, "symbol": shape},
        unselected={"marker": {"opacity": 1}},
        hovertemplate="%{y:.1%} with %{x} points, at λ = %{customdata[0]}",
    )


def accuracy_by_size(ours: Curve, others: Sequence[tuple[Curve, str]], step: int | None = None) -> go.Figure:
    """One marker for each λ, which is its `customdata`. The model at `step` is ringed."""
    plot = figure("Reasonable points", "Validation accuracy", 320)
    for (curve, colour), dash, shape in zip(others, ("dot", "dash"), ("square", "diamond"), strict=False):
        plot.add_trace(_curve_trace(curve, curve.name, colour, dash, shape))
    if step is not None and ours.sizes[step]:
        ring = {"size": 20, "symbol": "circle-open", "color": LEARNED, "line": {"width": 2.5}}
        place = {"x": [int(ours.sizes[step])], "y": [float(ours.accuracies[step])]}
        plot.add_scatter(
            **place, mode="markers", marker=ring, name="The model shown", hoverinfo="skip", legendrank=2000
        )
    plot.add_trace(_curve_trace(ours, ours.name, LEARNED, "solid", "circle").update(legendrank=1))
    plot.update_xaxes(type="log", tickvals=_TICKS, ticktext=list(map(str, _TICKS)))
    return plot.update_yaxes(tickformat=".3~%")


def size_by_lambda(curve: Curve, step: int) -> go.Figure:
    trace = go.Scatter(
        x=curve.lams,
        y=curve.sizes.tolist(),
        customdata=[[lam, curve.name] for lam in curve.lams],
        mode="lines+markers",
        line={"color": LEARNED, "width": 2.5},
        marker={"size": [16 if place == step else 7 for place in range(len(curve.lams))], "opacity": 1},
        unselected={"marker": {"opacity": 1}},
        hovertemplate="%{y} points at λ = %{x}<extra></extra>",
    )
    plot = figure("λ", "Reasonable points", 240, [trace])
    return plot.update_xaxes(type="log", tickvals=_TICKS, ticktext=list(map(str, _TICKS)))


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
