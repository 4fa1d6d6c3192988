"""Jobs as a page shows them: a bar that can be cancelled, and a button that starts one."""

from collections.abc import Callable
from itertools import chain, repeat
from typing import Any

import streamlit as st

from gesl.session.jobs import FITS, STUDIES, Job
from gesl.ui.blocks import EndOfPage, say, this_session

_POLL_SECONDS = 0.15
_LISTENING_SECONDS = 0.4
_WAIT_SECONDS = 1.5


def _listener(job: Job, updates_seen: int) -> Callable[[], None]:
    """For a fragment: draws the page anew when the job ends, or has more to show.

    Each poll makes the browser go over the whole page. So those after the page's own drawing stay to listen.
    """
    patience = chain([0], repeat(_LISTENING_SECONDS))

    def listen() -> None:
        if job.has_news(updates_seen, next(patience)):
            st.rerun()

    return listen


def follow(job: Job, name: str, lead: str = "") -> None:
    _bar(job, _listener(job, job.updates), name, lead)


@st.fragment(run_every=_POLL_SECONDS)
def _bar(job: Job, listen: Callable[[], None], name: str, lead: str) -> None:
    listen()
    ahead = FITS.ahead_of(job) + STUDIES.ahead_of(job)
    stage = job.stage or "Waiting for a turn" + (f", with {ahead} ahead" if ahead else "")
    with st.container(horizontal=True, vertical_alignment="center", wrap=False, key=f"progress-{name}"):
        st.progress(job.countdown.share_done, f"{lead} {stage}… {job.countdown.time_left}")
        st.button("Cancel", key=f"cancel-{name}", on_click=job.cancel)
    if job.countdown.estimate and job.countdown.estimate.notices:
        say(" ".join(job.countdown.estimate.notices), "small")


def on_request(slot: str, key: object, label: str, work: Callable[[], Any], *, at_once: bool = False) -> Job | None:
    """A button that starts a study, then its progress. Gives its job, which holds the result so far."""
    session, asked = this_session(), f"asked {slot}"
    # A callback would start the work of the last drawing, without what was typed just before the click.
    if st.session_state.pop(asked, False) or (at_once and session.jobs.get(slot, key) is None):
        session.jobs.start(slot, key, work, STUDIES)
    job = session.jobs.get(slot, key)
    with st.container():
        if job is not None and job.active:
            follow(job, slot)
        elif job is None or not job.succeeded:
            if job is not None:
                say(job.error or "Cancelled. Whatever is shown below is incomplete.", "error" if job.error else "small")
            st.button(
                label, type="primary", key=f"start-{slot}", on_click=st.session_state.update, args=({asked: True},)
            )
    return job


def computed(slot: str, key: object, work: Callable[[], Any]) -> Any:
    """The result of work that is usually quick. If it is not, the page ends here with its progress."""
    session = this_session()
    job = session.jobs.ensure(slot, key, work)
    if job.ended.wait(_WAIT_SECONDS if job.active else 0) and job.succeeded:
        return job.result
    if job.active or job.succeeded:
        follow(job, slot)
    elif job.error:
        say(job.error, "error")
    else:
        st.button("Start again", key=f"restart-{slot}", on_click=session.jobs.drop, args=(slot,))
    raise EndOfPage


def so_far(job: Job | None, name: str, text: str) -> Any:
    """The result so far of work that the page does not wait for. The page is drawn anew as more arrives."""
    if job is None:
        return None
    updates, is_active, result = job.updates, job.active, job.result
    if is_active:
        _line(_listener(job, updates), name, text)
    return result


@st.fragment(run_every=2 * _POLL_SECONDS)
def _line(listen: Callable[[], None], name: str, text: str) -> None:
    listen()
    with st.container(key=f"progress-{name}"):
        say(text, "hint")
