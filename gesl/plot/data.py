"""Figures of a data set."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
import plotly.graph_objects as go

from gesl.colours import BASELINE, class_colour, faded
from gesl.kinds.base import Kind
from gesl.plot.style import figure, literal, named_ticks

_MOST_SYMBOLS = 40
_MOST_BINS = 40


def distribution(values: np.ndarray, labels: Sequence[str], title: str) -> go.Figure:
    """Of lengths or of one feature, for each class."""
    known, label_array = np.isfinite(values), np.array(labels)
    low, high = (float(values[known].min()), float(values[known].max())) if known.any() else (0, 0)
    if values.dtype.kind == "i":
        edges = np.arange(low - 0.5, high + 1 + (width := (high - low) // _MOST_BINS + 1), width)
    else:
        edges = np.histogram_bin_edges([low, high], _MOST_BINS)
    plot = figure(literal(title), "Items", 280)
    for index, name in enumerate(sorted(set(labels))):
        counts = np.histogram(values[known & (label_array == name)], edges)[0]
        colour = class_colour(index)
        plot.add_scatter(
            x=(edges[:-1] + edges[1:]) / 2, y=counts, name=literal(name, 20), mode="lines", fill="tozeroy",
            line={"color": colour, "shape": "hvh"}, fillcolor=faded(colour, 0.12), hovertemplate="%{y} near %{x:.4g}",
        )  # fmt: skip
    return plot


def symbol_frequencies(counts: Counter[str], kind: Kind) -> go.Figure:
    commonest = counts.most_common(_MOST_SYMBOLS)
    names = [kind.symbol_name(symbol) for symbol, _ in commonest]
    bars = go.Bar(
        y=[count for _, count in commonest],
        customdata=[literal(name) for name in names],
        marker_color=BASELINE,
        hovertemplate="%{customdata}: %{y:,}<extra></extra>",
    )
    upright = all(len(name) < 2 for name in names)
    size = 18 if upright and len(names) < 10 else 12 if upright else 10
    plot = figure("", "Occurrences", 280, [bars])
    return plot.update_xaxes(named_ticks(names, 12), tickangle=0 if upright else -90, tickfont={"size": size})
