"""The search for settings, and what it found."""

from functools import partial

import streamlit as st

from gesl.errors import counted
from gesl.tuning.tune import tune
from gesl.plot.tuning import landscape
from gesl.ui.blocks import Markup, chart, notices, say
from gesl.ui.progress import on_request
from gesl.ui.results import settings_text
from gesl.ui.visit import Visit

_LEFT_ALONE = ("loss", "symmetric", "constraints", "tree_distance", "kernel_pca")


def tuner(visit: Visit) -> None:
    parts, settings = visit.parts, visit.settings
    size = st.number_input(
        "With at most so many reasonable points", 1, 10_000, None, placeholder="Any number", width=300,
        key="tuned size", persist_state="session",
    )  # fmt: skip
    fixed = {
        name: getattr(settings, name) or None if name == "constraints" else getattr(settings, name)
        for name in _LEFT_ALONE
        if hasattr(settings, name)
    }
    validation = parts.validation.items, parts.validation.labels
    work = partial(tune, parts.train.items, parts.train.labels, validation, size, parts.seed, **fixed)
    job = on_request("tune", (parts.key, size, repr(fixed)), "Tune", work)
    if job is None or not job.succeeded:
        return
    tuning = job.result
    accuracy = visit.view(("tuned", tuning), lambda: tuning.model.score(*validation))
    found = f"{accuracy:.1%} with {counted(len(tuning.model.reasonable_points_), 'reasonable point')}"
    say(Markup(f"The best of {len(tuning.trials)} trials reaches {found}: {settings_text(tuning.model)}."), "lead")
    notices(tuning.notices)
    st.button("Use these settings", type="primary", on_click=partial(visit.change, **tuning.settings))
    chart(landscape(tuning), "landscape")
    st.caption("The best of many trials flatters its validation score. The test items give the fair one.")
