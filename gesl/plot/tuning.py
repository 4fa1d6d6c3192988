"""The figure of a search for settings."""

import numpy as np
import plotly.graph_objects as go

from gesl.colours import BASELINE, GUIDE, LEARNED
from gesl.method import Settings
from gesl.methods import all_settings, settings_in_words
from gesl.plot.style import figure
from gesl.settings import number_text
from gesl.tuning.search import Trial
from gesl.tuning.tune import Tuning

_PANEL_GAP = 0.025


def _slice_of(tuning: Tuning, name: str) -> list[Trial]:
    """The trials that varied one setting, and the one that they started from."""

    def others(trial: Trial) -> Settings:
        return {key: value for key, value in trial.settings.items() if key != name}

    first = next(trial for trial in tuning.trials if trial.varied == name)
    alike = {one.settings[name]: one for one in reversed(tuning.trials) if others(one) == others(first)}
    return [alike[value] for value in sorted(alike, key=lambda value: (isinstance(value, str), value))]


def landscape(tuning: Tuning) -> go.Figure:
    """A panel for each setting, in the order of the search: the accuracy at each value's best λ."""
    names = [name for name in dict.fromkeys(trial.varied for trial in tuning.trials) if name]
    plot = figure("", "Validation accuracy", 300).update_layout(showlegend=False)
    slices = {name: _slice_of(tuning, name) for name in names}
    widths = [max(3, len(trials)) * (1.4 if name in ("beta", "gamma") else 1) for name, trials in slices.items()]
    edges = np.cumsum([0, *widths]) / (sum(widths) or 1)
    for number, (name, trials) in enumerate(slices.items(), 1):
        chosen = [trial.settings[name] == tuning.settings[name] for trial in trials]
        plot.add_scatter(
            x=list(range(len(trials))),
            y=[trial.accuracy for trial in trials],
            customdata=[", ".join(settings_in_words(one.settings, one.settings)).replace("_γ", "") for one in trials],
            xaxis=f"x{number}",
            mode="lines+markers",
            line={"color": GUIDE, "width": 1.5},
            marker={
                "size": [15 if own else 9 for own in chosen],
                "color": [LEARNED if own else BASELINE for own in chosen],
                "opacity": 1,
            },
            hovertemplate="%{y:.1%} with %{customdata}<extra></extra>",
        )
        plot.layout[f"xaxis{number}"] = {
            "domain": [edges[number - 1] + _PANEL_GAP, min(1, edges[number])],
            "anchor": "y",
            "range": [-0.5, len(trials) - 0.5],
            "tickvals": list(range(len(trials))),
            "ticktext": [number_text(trial.settings[name]) for trial in trials],
            "title": {"text": all_settings()[name].short_name.replace("_γ", ""), "standoff": 10},
            "showgrid": False,
            "zeroline": False,
            "showline": True,
            "linecolor": GUIDE,
            "automargin": True,
            "tickfont": {"size": 12},
        }
    return plot.update_yaxes(tickformat=".3~%")
