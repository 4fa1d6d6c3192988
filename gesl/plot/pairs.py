"""The methods for pairs, at every threshold."""

import plotly.graph_objects as go

from gesl.colours import BASELINE, LEARNED, RIVALS
from gesl.plot.style import figure
from gesl.triaging.pair_results import PairComparison

_LOOKS = ((LEARNED, "solid"), (BASELINE, "dash"), (BASELINE, "dot"), (RIVALS[0], "dashdot"))
_HOVER = "Finds %{y:.1%} of the alike pairs<br>Accepts %{x:.1%} of the unlike ones"


def pair_curves(result: PairComparison) -> go.Figure:
    """ROC curves, each with a dot at the threshold that was learned."""
    from sklearn.metrics import roc_curve

    plot = figure("Unlike pairs called alike", "Alike pairs found", 380)
    for score, (colour, dash) in zip(result.scores.values(), _LOOKS, strict=True):
        wrong, found, _ = roc_curve(result.alike, -score.distances)
        shared = {"name": score.name, "legendgroup": score.method, "hovertemplate": _HOVER}
        line = {"color": colour, "dash": dash, "width": 2.5}
        plot.add_scatter(x=wrong.tolist(), y=found.tolist(), mode="lines", line=line, **shared)
        x, y = ([float((score.distances[side] < score.threshold).mean())] for side in (~result.alike, result.alike))
        plot.add_scatter(x=x, y=y, mode="markers", marker={"color": colour, "size": 11}, showlegend=False, **shared)
    shares = {"tickformat": ".0%", "range": [-0.02, 1.03], "zeroline": False}
    return plot.update_xaxes(shares).update_yaxes(shares)
