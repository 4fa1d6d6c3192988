"""How the reasonable points' votes add up to one prediction."""

from collections.abc import Sequence

import numpy as np
import plotly.graph_objects as go

from gesl.colours import BASELINE, GUIDE
from gesl.models.explanation import Vote
from gesl.plot.style import figure, literal, named_ticks


def vote_waterfall(votes: Sequence[Vote], names: Sequence[str], colours: tuple[str, str], favoured: str) -> go.Figure:
    """The first votes under their `names`, the rest in one bar, and the total. `colours` are for and against."""
    values, labels = [vote.vote for vote in votes[: len(names)]], list(names)
    if rest := votes[len(names) :]:
        values.append(sum(vote.vote for vote in rest))
        labels.append(f"{len(rest):,} others")
    shown = [*values, sum(values)]
    bars = go.Waterfall(
        orientation="h",
        y=list(range(len(shown))),
        x=shown,
        measure=["relative"] * len(values) + ["total"],
        text=[f"{value:+.2f}" for value in shown],
        textposition="outside",
        cliponaxis=False,
        increasing={"marker": {"color": colours[0]}},
        decreasing={"marker": {"color": colours[1]}},
        totals={"marker": {"color": BASELINE}},
        connector={"line": {"color": GUIDE, "width": 1}},
        hoverinfo="skip",
    )
    plot = figure(f"Running total in favour of {literal(favoured, 24)}", "", 90 + 30 * len(shown), [bars])
    plot.update_yaxes(named_ticks([*labels, "Score"], 22), range=[len(shown) - 0.5, -0.5])
    totals = np.cumsum([0, *values])
    room = 0.3 * (np.ptp(totals) or 1)  # for the figures beside the bars
    return plot.update_xaxes(zeroline=True, zerolinecolor=GUIDE, range=[totals.min() - room, totals.max() + room])
