"""Triage's figures: the methods side by side, the suspects' margins, and the learning curve."""

import plotly.graph_objects as go

from gesl.choices import MEASURES
from gesl.colours import BASELINE, GUIDE, LEARNED, MISTAKE, RIVALS, faded
from gesl.plot.style import figure, literal, named_ticks, scatter
from gesl.settings import capitalised
from gesl.triaging.results import LearningCurve, MethodComparison, Triage

_COLOURS = dict(zip(("svm", "linear", "neighbours", "majority"), RIVALS, strict=False))
_COLOURS |= {"profiles": LEARNED, "learned": LEARNED, "plain": BASELINE}


def methods_figure(comparison: MethodComparison) -> go.Figure:
    """Cross-validated accuracy with its interval and, once it is known, the test accuracy beneath it."""
    scores = comparison.scores
    plot = figure(f"{capitalised(MEASURES[comparison.measure])}, with its 95% interval", height=110 + 48 * len(scores))
    for name, field, symbol, shift in (
        ("Cross-validation", "cv_score", "circle", -0.14),
        ("Test", "test_score", "diamond-open", 0.18),
    ):
        shown = [(row, score, accuracy) for row, score in enumerate(scores) if (accuracy := getattr(score, field))]
        for row, score, accuracy in shown:
            colour = _COLOURS.get(score.role, RIVALS[-1])
            reach = {"array": [accuracy.high - accuracy.value], "arrayminus": [accuracy.value - accuracy.low]}
            plot.add_scatter(
                x=[accuracy.value],
                y=[row + shift],
                mode="markers",
                marker={"color": colour, "symbol": symbol, "size": 12 if shift < 0 else 9},
                error_x=reach | {"color": colour, "width": 0, "thickness": 3 if shift < 0 else 1},
                hovertemplate=f"{score.name}<br>{name}: {accuracy}<extra></extra>",
                showlegend=False,
            )
        if shown:
            plot.add_scatter(
                x=[None], y=[None], mode="markers", name=name, marker={"color": BASELINE, "symbol": symbol, "size": 10}
            )
    if best := comparison.recommended:
        plot.add_vline(best.cv_score.value, line={"color": GUIDE, "dash": "dot", "width": 1})
    plot.update_layout(showlegend=True)
    plot.update_xaxes(tickformat=".0%", zeroline=False)
    return plot.update_yaxes(named_ticks([score.name for score in scores], 40), range=[len(scores) - 0.5, -0.6])


def suspects_figure(result: Triage) -> go.Figure:
    """The margins in rank order. A mark's first `customdata` is its item's index."""
    ranked = result.suspects.ranked if result.suspects else []
    trace = scatter(
        x=list(range(1, len(ranked) + 1)),
        y=[one.margin for one in ranked],
        mode="markers",
        marker={"color": MISTAKE, "size": 7, "opacity": 0.75},
        customdata=[
            (
                one.index,
                literal(result.data.item_kind.text(result.data.items[one.index])),
                literal(one.label),
                literal(one.likelier),
                literal(result.number_of(one.index)),
            )
            for one in ranked
        ],
        hovertemplate="%{customdata[1]}<br>No. %{customdata[4]}, labelled %{customdata[2]}"
        "<br>Likelier: %{customdata[3]}<br>Margin %{y:.2f}<extra></extra>",
    )
    plot = figure("Suspects, worst first", "Margin", 280, [trace]).update_yaxes(rangemode="tozero", zerolinecolor=GUIDE)
    return plot.update_xaxes(zeroline=False, tickformat=",d", dtick=1 if len(ranked) < 10 else None)


def curve_figure(curve: LearningCurve) -> go.Figure:
    """Each step to the right doubles the training items."""
    plot = figure("Training items", f"Cross-validated {MEASURES[curve.measure]}", 320)
    colour, sizes = _COLOURS.get(curve.method.role, RIVALS[-1]) if curve.method else BASELINE, curve.sizes
    plot.add_scatter(
        x=sizes + sizes[::-1],
        y=[one.high for one in curve.accuracies] + [one.low for one in curve.accuracies[::-1]],
        mode="none",
        fill="toself",
        fillcolor=faded(colour, 0.2),
        hoverinfo="skip",
        name="95% interval",
    )
    plot.add_scatter(
        x=sizes,
        y=[one.value for one in curve.accuracies],
        mode="lines+markers",
        line={"color": colour, "width": 3},
        marker={"size": 9},
        name=curve.method.name if curve.method else "",
        hovertemplate="%{x:,} items: %{y:.1%}<extra></extra>",
    )
    plot.update_layout(legend_traceorder="reversed")
    return plot.update_xaxes(type="log", tickvals=sizes, tickformat=",d").update_yaxes(tickformat=".1~%")
