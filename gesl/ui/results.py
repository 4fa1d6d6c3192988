"""What every page of results begins with: the settings, the training that they call for, and its state."""

from dataclasses import dataclass
from functools import partial
from typing import Any

import streamlit as st

from gesl.data.dataset import Dataset
from gesl.learn.programme import margin_of
from gesl.paths import page_file
from gesl.inspection.predictions import reading_of
from gesl.inspection.runs import Result, Run, given_run, train_run
from gesl.ui.blocks import Markup, Palette, marked, say
from gesl.ui.controls import number_text, settings_controls
from gesl.session.jobs import Job
from gesl.ui.progress import follow
from gesl.ui.visit import Visit, this_visit

# A quick fit is worth waiting for: it spares drawing the old result once more.
_WAIT_SECONDS = 0.35
_SYMBOLS = {"beta": "β", "eta_gamma": "η<sub>γ</sub>", "alpha": "α", "gamma": "γ", "lam": "λ"}
_USUAL = {"loss": "hinge", "symmetric": False, "constraints": None, "tree_distance": "zhang-shasha"}


@dataclass(frozen=True)
class Shown:
    """`result` is None for a model from a file that does not fit the data."""

    model: Any
    result: Result | None
    palette: Palette

    @property
    def examples(self) -> Dataset:
        """Items to try things on."""
        if self.result is not None:
            return self.result.run.parts.validation
        labels = list(map(str, self.model.reasonable_labels_.tolist()))
        return Dataset(list(self.model.reasonable_items_), labels, self.palette.kind, reading=reading_of(self.model))


def settings_text(model: Any) -> Markup:
    parts = []
    for name, value in model.settings_used().items():
        if name in _SYMBOLS:
            margin = f" (γ {margin_of(value):.2f})" if name == "eta_gamma" else ""
            parts.append(f"{_SYMBOLS[name]}&nbsp;{marked(number_text(value))}{margin}")
        elif name == "pairing":
            parts.append(f"{marked(value.capitalize() if value == 'levenshtein' else value)} pairs")
        elif value:
            text = "" if value is True else f"&nbsp;{marked(number_text(value))}"
            parts.append(name.replace("_pca", " PCA").replace("_", " ") + text)
    for name, usual in _USUAL.items():
        if (value := getattr(model.similarity_, name, usual)) != usual:
            text = f"{value} loss" if name == "loss" else value if isinstance(value, str) else name
            parts.append(marked(text.replace("_", " ")))
    return Markup(" · ".join(parts))


def current_result() -> tuple[Result, Palette]:
    """Ends the page here while there is nothing to show."""
    shown = current_model()
    if shown.result is None:
        say("This page needs the data that the opened model was trained on. Load it, or close the model.", "notice")
        st.page_link(page_file("data"), label="Choose the data")
        st.stop()
    return shown.result, shown.palette


def current_model() -> Shown:
    visit = this_visit()
    with st.container(key="status"):
        if (reading := visit.jobs.get("read")) is not None and reading.active:
            follow(reading, "read")
            shown = None
        else:
            shown = _trained(visit) if visit.opened is None else _opened(visit, *visit.opened)
    settings_controls(visit)
    if shown is None:
        st.stop()
    return shown


def _shown(result: Result) -> Shown:
    return Shown(result.model, result, Palette(result.model.classes_, result.run.parts.data.kind))


def _kept_run(visit: Visit) -> Run | None:
    if (job := visit.jobs.get("run")) is not None and job.succeeded:
        visit.drop("run")
        visit.keep(job.result)
    matching = (run for run in visit.runs if (run.parts.key, run.settings) == (visit.parts.key, visit.settings))
    return next((run for run in matching if run.step_of(visit.lam) is not None), None)


def _trained(visit: Visit) -> Shown | None:
    if (run := _kept_run(visit)) is None:
        job = _training(visit)
        job.ended.wait(_WAIT_SECONDS if job.active else 0)
        if (run := _kept_run(visit)) is None:
            return _while_waiting(visit, _training(visit))
    visit.drop("run")
    visit.shown = result = Result(run, run.step_of(visit.lam) or 0)
    say(Markup(f"<b>Run {visit.number_of(run)}</b> on {marked(visit.title)} · {settings_text(result.model)}"), "small")
    return _shown(result)


def _training(visit: Visit) -> Job:
    """A fit gives a whole path, so one that is under way is not given up for a new λ."""
    job, wanted = visit.jobs.get("run"), (visit.parts.key, visit.settings)
    if job is not None and not job.abandoned and job.key[:2] == wanted and (job.active or job.key[2] == visit.lam):
        return job
    return visit.start("run", (*wanted, visit.lam), partial(train_run, visit.parts, visit.settings, visit.lam))


def _while_waiting(visit: Visit, job: Job) -> Shown | None:
    earlier = visit.shown if visit.shown and visit.shown.run.parts.key[0] == visit.parts.key[0] else None
    faded = "The faded result below is of earlier settings." * (earlier is not None)
    if job.active or job.succeeded:
        follow(job, "run", faded)
    else:
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            say(f"{job.error or 'Training was cancelled.'} {faded}", "error" if job.error else "notice")
            st.button("Train", type="primary", on_click=visit.drop, args=("run",))
    if earlier is None:
        return None
    st.html('<span class="outdated"></span>')
    return _shown(earlier)


def _opened(visit: Visit, name: str, model: Any) -> Shown | None:
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        say(Markup(f"<b>Opened from {marked(name)}</b> · {settings_text(model)}"), "small")
        st.button("Close the model", on_click=visit.change)
    if not visit.opened_fits():
        return Shown(model, None, Palette(model.classes_, reading_of(model).kind or "strings"))
    key = (visit.parts.key, model)
    job = visit.job("opened", key) or visit.start("opened", key, partial(given_run, visit.parts, "The model", model))
    if job.ended.wait(_WAIT_SECONDS) and job.succeeded:
        return _shown(Result(job.result, 0))
    if job.active or job.succeeded:
        follow(job, "opened")
    else:
        say(job.error or "Scoring was cancelled. Close the model, or open it again.", "error")
    return None


def require_points(model: Any) -> None:
    if not len(model.reasonable_points_):
        say(f"At λ = {model.lam_:g} no item gets a weight, so there is nothing to show. Lower λ.", "notice")
        st.stop()
