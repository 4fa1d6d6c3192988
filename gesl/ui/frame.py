"""What surrounds every page."""

from typing import Any

import streamlit as st

from gesl.config import budget
from gesl.errors import InputError
from gesl.paths import ASSETS, page_file
from gesl.session.session import Session
from gesl.ui.address import write_address
from gesl.ui.arrival import attend, save_visit
from gesl.ui.blocks import say, told_errors
from gesl.ui.controls import data_choice
from gesl.ui.launch import Start, started_with
from gesl.ui.projects import project_notices

# Quick work is worth waiting for, and then so is its first stage: each drawing that is spared saves as long.
_QUICK_SECONDS = 0.35
# What a bare address shows: data on which learning wins, and where one can see why.
_OPENING = {"demo": "dna", "method": "profiles"}


def _advance(session: Session, **wanted: bool) -> None:
    field = session.jobs.get("field")
    if (job := session.advance(**wanted)) is not None and job.active:
        job.ended.wait(_QUICK_SECONDS)
        job.has_news.wait(_QUICK_SECONDS if session.earlier_result else 0)
        session.advance(**wanted)
    if (started := session.jobs.get("field")) and started is not field:
        started.ended.wait(_QUICK_SECONDS)


def show_page(page: Any, *, with_data: bool, wants_model: bool, wants_field: bool, is_first: bool) -> None:
    """The session moves on here and in widgets' callbacks, and never while a page is drawn."""
    st.logo(str(ASSETS / "logo.svg"), size="large")
    st.html(ASSETS / "style.css")
    with budget(**started_with().budget):
        session = attend(_OPENING if is_first and not st.query_params and started_with().files == Start.files else {})
        _advance(session, wants_model=wants_model, wants_field=wants_field)
        save_visit(session)
        messages, session.messages = session.messages, []
        write_address(session)
        if with_data:
            data_choice(session)
        with st.container(key="messages"):
            for message in messages:
                say(str(message), "error" if isinstance(message, InputError) else "notice")
            project_notices(session, with_offer=with_data)
        with told_errors():
            page.run()


def heading(title: str, about: str) -> None:
    st.title(title, anchor=False)
    st.markdown(about)


def section(title: str, about: str = "") -> None:
    st.subheader(title, anchor=False)
    if about:
        st.caption(about)


def where_next(*links: tuple[str, str]) -> None:
    st.divider()
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption("Next", width="content")
        for page, label in links:
            st.page_link(page_file(page), label=label, icon=":material/arrow_forward:")
