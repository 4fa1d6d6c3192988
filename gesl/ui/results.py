"""What every page of results begins with: the settings, and the state of the training that they call for."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import streamlit as st

from gesl.colours import RIVALS
from gesl.data.dataset import Dataset
from gesl.errors import counted
from gesl.inspection.runs import ModelCurve, Result
from gesl.inspection.space import PLOTTED_ITEMS, Space
from gesl.kinds import kind_named
from gesl.methods import settings_in_words
from gesl.model_file import reading_of
from gesl.model_selection.splits import sample
from gesl.models.base import Classifier
from gesl.models.estimator import settings_of
from gesl.models.protocols import Capability, CountsWeights, HasPoints, part_with
from gesl.paths import page_file
from gesl.session.session import Opened, Session
from gesl.ui.blocks import EndOfPage, Markup, Palette, marked, say, subscripted, this_session
from gesl.ui.progress import follow, so_far


@dataclass(frozen=True)
class Shown:
    """`result` is None for a model from a file that does not fit the data."""

    model: Any
    result: Result | None
    palette: Palette
    is_outdated: bool = False

    @classmethod
    def of(cls, result: Result, is_outdated: bool = False) -> "Shown":
        return cls(result.model, result, Palette(result.model.classes_, result.run.parts.data.item_kind), is_outdated)

    @property
    def train(self) -> Dataset | None:
        return self.result.run.parts.train if self.result else None

    def space(self, model: Any = None) -> Space:
        """Of the model, or of its baseline, on a sample of the examples."""
        model, key = model or self.model, self.result.run.parts.key if self.result else None
        return this_session().view(("space", model, key), lambda: Space.of(model, sample(self.examples, PLOTTED_ITEMS)))

    @cached_property
    def examples(self) -> Dataset:
        """Items to try things on."""
        if self.result is not None:
            return self.result.run.parts.validation
        model, has_points = self.model, isinstance(self.model, HasPoints)
        items, labels = (model.reasonable_items_, model.reasonable_labels_.tolist()) if has_points else ([], [])
        return Dataset([*items], [*map(str, labels)], self.palette.kind.name, reading=reading_of(model))


def settings_text(model: Classifier) -> Markup:
    words = settings_in_words(settings_of(model), model.settings_used())
    return subscripted(" · ".join(text.replace(" ", "\N{NO-BREAK SPACE}") for text in words) or "no settings")


def current_result() -> tuple[Result, Palette]:
    """Ends the page here while there is nothing to show."""
    shown = current_model()
    if shown.result is None:
        say("This page needs the data that the opened model was trained on. Load it, or close the model.", "notice")
        st.page_link(page_file("data"), label="Choose the data")
        raise EndOfPage
    return shown.result, shown.palette


def current_model() -> Shown:
    shown = model_status(this_session(), fades_page=True)
    if shown is None:
        raise EndOfPage
    return shown


def fade() -> None:
    """Dims the panel that this is called in, or all of the page below the status."""
    st.html('<span class="outdated"></span>')


def model_status(session: Session, *, fades_page: bool) -> Shown | None:
    with st.container(key="status"):
        if (reading := session.jobs.get("read")) is not None and (reading.active or reading.succeeded):
            follow(reading, "read")
            shown = None
        else:
            shown = _trained(session) if session.opened is None else _opened(session, session.opened)
        if fades_page and shown is not None and shown.is_outdated:
            fade()
    return shown


def _trained(session: Session) -> Shown | None:
    if (filed := session.filed) is not None and (result := filed.answer(session.request)) is not None:
        on = f"{marked(result.run.curve.name)} on {marked(session.version.title)}"
        say(Markup(f"<b>Run {filed.number}</b> · {on} · {settings_text(result.model)}"), "small")
        return Shown.of(result)
    earlier, job = session.earlier_result, session.jobs.get("run")
    faded = "What is faded is of earlier settings." if earlier else ""
    if job is None:
        st.rerun()
    if job.active or job.succeeded:
        follow(job, "run", faded)
    else:
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            say(f"{job.error or 'Training was cancelled.'} {faded}", "error" if job.error else "notice")
            st.button("Train", type="primary", on_click=session.jobs.drop, args=("run",))
    return None if earlier is None else Shown.of(earlier, is_outdated=True)


def _opened(session: Session, opened: Opened) -> Shown | None:
    model, job = opened.model, session.jobs.get("opened")
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        say(Markup(f"<b>Opened from {marked(opened.name)}</b> · {settings_text(model)}"), "small")
        st.button("Close the model", on_click=session.change)
    if job is None:
        st.rerun()
    if job.succeeded:
        return Shown.of(Result(job.result, 0))
    if job.active:
        follow(job, "opened")
        return None
    say(f"It cannot be scored on the current data. {job.error or 'Scoring was cancelled.'}", "notice")
    return Shown(model, None, Palette(model.classes_, kind_named(reading_of(model).kind)))


def require(model: object, capability: type[Capability], lack: str) -> Capability:
    """Ends the page here if the model, as the sentence `lack` says, has nothing for it."""
    if (part := part_with(model, capability)) is None:
        say(f"{lack} Choose another method in the sidebar, such as the first.", "notice")
        raise EndOfPage
    return part


def require_points(model: Any) -> Any:
    if not len(require(model, HasPoints, "This method has no reasonable points.").reasonable_points_):
        say(f"At λ = {model.lam_:g} no item gets a weight, so there is nothing to show. Lower λ.", "notice")
        raise EndOfPage
    return model


def size_text(model: Classifier) -> str:
    """In points and in weights, where either alone would understate it."""
    if isinstance(model, HasPoints):
        weights = f", {counted(model.n_weights_, 'weight')}" if isinstance(model, CountsWeights) else ""
        return counted(len(model.reasonable_points_), "point") + weights
    return str(model.size_)


def field_beside(shown: Shown) -> list[tuple[ModelCurve, str]]:
    """The other methods that have been trained so far, each with its colour."""
    session = this_session()
    job = session.jobs.get("field") if session.opened is None else None
    fits = job is not None and shown.result is not None and job.key[-1] == shown.result.run.parts.key
    curves = so_far(job, "field", "Training the other methods…") if fits else None
    baseline = shown.result.run.baseline.name if shown.result else ""
    return [(curve, colour) for curve, colour in zip(curves or (), RIVALS, strict=False) if curve.name != baseline]
