"""The search for settings, and what it found."""

from functools import partial

import streamlit as st

from gesl.plot.tuning import landscape
from gesl.session.session import Session
from gesl.tuning.tune import tune
from gesl.ui.blocks import Markup, notices, say
from gesl.ui.charts import chart
from gesl.ui.progress import on_request
from gesl.ui.results import settings_text


def tuner(session: Session) -> None:
    parts, method, size = session.parts, session.request.method, None
    varied = {*method.search, *(one.name for one in method.settings if one.grid)}
    if not varied:
        st.caption(f"{method.title} has no settings to search.")
        return
    if method.along:
        size = st.number_input(
            "With at most so many reasonable points", 1, 10_000, None, placeholder="Any number", width=300,
            key="tuned size", persist_state="session",
        )  # fmt: skip
    fixed = {name: value for name, value in session.request.changed if name not in (*varied, method.along, "solver")}
    train, validation = parts.train, (parts.validation.items, parts.validation.labels)
    work = partial(tune, train.items, train.labels, validation, size, parts.seed, method=method.name, **fixed)
    job = on_request("tune", (parts.key, method, size, fixed), "Tune", work)
    if job is None or not job.succeeded:
        return
    tuning, model = job.result, job.result.model
    accuracy = session.view(("tuned", model), lambda: model.score(*validation))
    found = f"{accuracy:.1%} on the validation items with {model.size_}"
    say(Markup(f"The best of {len(tuning.trials)} trials reaches {found}: {settings_text(model)}."), "lead")
    notices(tuning.notices)
    st.button("Use these settings", type="primary", on_click=partial(session.change, **tuning.settings))
    chart(landscape(tuning), "landscape")
    st.caption("The best of many trials flatters its validation score. The test items give the fair one.")
