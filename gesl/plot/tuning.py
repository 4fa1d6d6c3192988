"""Figures of a search for settings."""

from typing import Any

import numpy as np
import plotly.graph_objects as go

from gesl.tuning.search import Trial
from gesl.tuning.tune import SETTING_NAMES, Tuning
from gesl.plot.style import BASELINE, GUIDE, LEARNED, faded, figure

_SIZE_TICKS = [1, 2, 5, 10, 20, 50, 100, 200, 500, 1_000, 2_000]
_PANEL_GAP = 0.025


def _shown(value: Any) -> str:
    return f"{value:.2g}".replace("e-0", "e-") if isinstance(value, float) else str(value)


def _described(trial: Trial) -> str:
    names = (name for name in SETTING_NAMES if name in trial.settings)
    return ", ".join(f"{SETTING_NAMES[name]} {_shown(trial.settings[name])}" for name in names)


def _slice_of(tuning: Tuning, name: str) -> list[Trial]:
    """The trials that varied one setting, and the one that they started from."""

    def others(trial: Trial) -> dict[str, Any]:
        return {key: value for key, value in trial.settings.items() if key != name}

    first = next(trial for trial in tuning.trials if trial.varied == name)
    alike = {one.settings[name]: one for one in reversed(tuning.trials) if others(one) == others(first)}
    return [alike[value] for value in sorted(alike, key=lambda value: (isinstance(value, str), value))]


def landscape(tuning: Tuning) -> go.Figure:
    """A panel for each setting, in the order of the search: the accuracy at each value's best λ."""
    names = [name for name in dict.fromkeys(trial.varied for trial in tuning.trials) if name]
    plot = figure("", "Validation accuracy", 300).update_layout(showlegend=False)
    slices = [_slice_of(tuning, name) for name in names]
    widths = [
        max(3, len(trials)) * (1.4 if name in ("beta", "gamma") else 1)
        for name, trials in zip(names, slices, strict=True)
    ]
    edges = np.cumsum([0, *widths]) / (sum(widths) or 1)
    for number, (name, trials) in enumerate(zip(names, slices, strict=True), 1):
        chosen = [trial.settings[name] == tuning.settings[name] for trial in trials]
        plot.add_scatter(
            x=list(range(len(trials))),
            y=[trial.accuracy for trial in trials],
            customdata=[[_described(one), one.lams[one.step], one.sizes[one.step]] for one in trials],
            xaxis=f"x{number}",
            mode="lines+markers",
            line={"color": GUIDE, "width": 1.5},
            marker={
                "size": [15 if own else 9 for own in chosen],
                "color": [LEARNED if own else BASELINE for own in chosen],
                "opacity": 1,
            },
            hovertemplate="%{y:.1%} at λ = %{customdata[1]}<br>%{customdata[0]}<extra></extra>",
        )
        plot.layout[f"xaxis{number}"] = {
            "domain": [edges[number - 1] + _PANEL_GAP * (number > 1), min(1, edges[number])],
            "anchor": "y",
            "range": [-0.5, len(trials) - 0.5],
            "tickvals": list(range(len(trials))),
            "ticktext": [_shown(trial.settings[name]) for trial in trials],
            "title": {"text": SETTING_NAMES[name], "standoff": 10},
            "showgrid": False,
            "zeroline": False,
            "showline": True,
            "linecolor": GUIDE,
            "automargin": True,
            "tickfont": {"size": 12},
        }
    return plot.update_yaxes(tickformat=".3~%")


def frontier(tuning: Tuning) -> go.Figure:
    """Accuracy against size along λ, for every trial."""
    plot = figure("Reasonable points", "Validation accuracy", 350)
    losers = [trial for trial in tuning.trials if trial is not tuning.best]
    for place, trial in enumerate([*losers, tuning.best]):
        used, won = trial.sizes > 0, trial is tuning.best
        plot.add_scatter(
            x=trial.sizes[used].tolist(),
            y=trial.accuracies[used].tolist(),
            customdata=[[lam, _described(trial)] for lam in trial.lams[used].tolist()],
            name="The chosen settings" if won else "The others tried",
            legendgroup=str(won),
            legendrank=2 - won,
            showlegend=won or place == 0,
            mode="lines+markers",
            line={"color": LEARNED if won else faded(BASELINE, 0.45), "width": 3 if won else 1},
            marker={"size": 8 if won else 3},
            hovertemplate="%{y:.1%} with %{x:.0f} points, at λ = %{customdata[0]}<br>%{customdata[1]}<extra></extra>",
        )
    if tuning.max_size:
        plot.add_vline(tuning.max_size, line={"color": GUIDE, "dash": "dash"})
    plot.update_xaxes(type="log", tickvals=_SIZE_TICKS, ticktext=list(map(str, _SIZE_TICKS)))
    return plot.update_yaxes(tickformat=".3~%")
