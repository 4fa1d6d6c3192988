"""Figures of edit costs."""

from collections.abc import Iterable, Sequence

import numpy as np
import plotly.graph_objects as go

from gesl.colours import BASELINE, GUIDE, LEARNED, MAGNITUDE, MISTAKE, SIGNED, faded
from gesl.inspection.operations import CostView
from gesl.kinds.base import Kind
from gesl.plot.style import figure, literal

# The gap's row and column lie this far from the first symbol's, which sets them apart.
_GAP_AT = -1.4


def cell_name(view: CostView, cell: tuple[int, int], kind: Kind) -> str:
    return kind.operation_name(view.symbol(cell[0]), view.symbol(cell[1]))


def _cell_text(view: CostView, cell: tuple[int, int], kind: Kind) -> str:
    name = "keep" if cell[0] == cell[1] else literal(cell_name(view, cell, kind))
    seen = "" if view.seen is None else f"<br>Seen {view.seen[cell]:,} times"
    return f"<b>{name}</b>: {view.costs[cell]:.3f}{seen}"


def _spaced(cells: np.ndarray, filler: float | str) -> np.ndarray:
    """With a row and a column of `filler` after the gap's."""
    return np.insert(np.insert(cells, 1, filler, axis=0), 1, filler, axis=1)


def _colouring(view: CostView, values: np.ndarray, show: str) -> dict[str, object]:
    bar: dict[str, object] = {
        "thickness": 12,
        "outlinewidth": 0,
        "title": {"text": show.capitalize(), "side": "right", "font": {"size": 14}},
    }
    reach = float(np.nanmax(np.abs(values), initial=0)) or 1
    if show == "difference":
        return {"colorscale": list(SIGNED), "zmin": -reach, "zmax": reach, "colorbar": bar}
    if show == "times seen":
        powers = list(range(int(reach) + 1))
        bar |= {"tickvals": powers, "ticktext": [f"{10**power:,}" for power in powers]}
    return {"colorscale": list(MAGNITUDE), "zmin": 0, "zmax": reach, "colorbar": bar}


def cost_map(
    view: CostView, axis: Sequence[int], kind: Kind, show: str = "cost", chosen: Iterable[tuple[int, int]] = ()
) -> go.Figure:
    """`show` is "cost", "times seen" or "difference". A cell's `customdata` is its row and column."""
    values = np.log10(np.maximum(view.seen, 1)) if show == "times seen" and view.seen is not None else view.costs
    values = np.where(view.learned, values, np.nan)[np.ix_(axis, axis)]
    places = [_GAP_AT, *range(len(axis) - 1)]
    edges = [_GAP_AT - 0.5, _GAP_AT + 0.5, *(place - 0.5 for place in range(len(axis)))]
    cells = go.Heatmap(
        x=edges,
        y=edges,
        z=_spaced(values, np.nan),
        customdata=_spaced(np.stack(np.meshgrid(axis, axis, indexing="ij"), axis=-1), 0),
        text=_spaced(np.array([[_cell_text(view, (row, column), kind) for column in axis] for row in axis]), ""),
        hovertemplate="%{text}<extra></extra>",
        xgap=1,
        ygap=1,
        **_colouring(view, values, show),
    )
    plot = figure("To", "From", 440 if len(axis) < 14 else 560 if len(axis) < 30 else 680, [cells])
    for cell in (cell for cell in chosen if {*cell} <= {*axis}):
        y, x = (places[list(axis).index(index)] for index in cell)
        plot.add_shape(type="rect", x0=x - 0.5, x1=x + 0.5, y0=y - 0.5, y1=y + 0.5, line={"color": MISTAKE, "width": 3})
    names = ["<i>gap</i>", *(literal(kind.symbol_name(view.alphabet[index - 1]), 14) for index in axis[1:])]
    ticks = {"tickvals": places, "ticktext": names, "showgrid": False, "zeroline": False, "fixedrange": True}
    ticks["tickfont"] = {"size": 20 if len(axis) < 10 else 13 if len(axis) < 30 else 11}
    upright = all(len(name) <= 2 for name in names[1:])
    plot.update_xaxes(ticks, range=[edges[0], edges[-1]], side="top", tickangle=0 if upright else -90)
    return plot.update_yaxes(ticks, range=[edges[-1], edges[0]]).update_layout(showlegend=False, dragmode=False)


def pair_histogram(costs: np.ndarray, alike: np.ndarray, b2: float, b1: float) -> go.Figure:
    edges = np.linspace(0, max(float(np.quantile(costs, 0.999)), 1.15 * b1), 61)
    plot = figure("e<sub>G</sub>", "Share of the pairs", 300)
    for name, chosen, colour in (("Pairs of one class", alike, LEARNED), ("Pairs of two classes", ~alike, BASELINE)):
        shares = np.histogram(costs[chosen], edges)[0] / max(chosen.sum(), 1)
        plot.add_bar(x=(edges[:-1] + edges[1:]) / 2, y=shares, name=name, marker_color=faded(colour, 0.6))
    for value, name, side in ((b2, "B<sub>2</sub>", "top left"), (b1, "B<sub>1</sub>", "top right")):
        plot.add_vline(value, line={"color": GUIDE, "dash": "dash"}, annotation_text=name, annotation_position=side)
    plot.update_traces(hovertemplate="%{y:.1%} near %{x:.2f}")
    return plot.update_layout(barmode="overlay", bargap=0.05).update_yaxes(tickformat=".0%")
