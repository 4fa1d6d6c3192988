"""What surrounds every page."""

from contextlib import suppress
from typing import Any

import streamlit as st

from gesl.config import budget
from gesl.errors import InputError
from gesl.paths import ASSETS, page_file
from gesl.session.session import Session
from gesl.ui.address import write_address
from gesl.ui.arrival import attend, save_visit
from gesl.ui.blocks import EndOfPage, say, told_errors
from gesl.ui.controls import data_choice, ignore_settings, settings_controls
from gesl.ui.launch import Start, started_with
from gesl.ui.projects import project_notices

# A quick first stage is worth waiting for, the more so with an earlier picture to look at: it spares a drawing.
_QUICK_SECONDS = 0.35
# What a bare address shows: data on which learning wins, and where one can see why.
_OPENING = {"demo": "dna", "method": "profiles"}


def _advance(session: Session, **wanted: bool) -> None:
    field = session.jobs.get("field")
    if (job := session.advance(**wanted)) is not None and job.active:
        job.has_news(0, _QUICK_SECONDS * (2 if session.earlier_result else 1))
        session.advance(**wanted)
    if (started := session.jobs.get("field")) and started is not field:
        started.ended.wait(_QUICK_SECONDS)


def show_page(page: Any) -> None:
    """The session moves on here and in widgets' callbacks, and never while a page is drawn."""
    st.logo(str(ASSETS / "logo.svg"), size="large")
    st.html(ASSETS / "style.css")
    st.html(f"<script>{(ASSETS / 'history.js').read_text()}</script>", unsafe_allow_javascript=True)
    name = page.url_path or "workbench"  # the default page's address is empty
    with_data = not name.startswith("lesson")
    with_method = with_data and name not in ("data", "triage", "projects")
    is_bare = name == "workbench" and not st.query_params and started_with().files == Start.files
    with budget(**started_with().budget):
        session = attend(_OPENING if is_bare else {})
        _advance(session, wants_model=with_method and name != "compare", wants_field=name in ("workbench", "train"))
        save_visit(session)
        messages, session.messages = session.messages, []
        write_address(session)
        if with_data:
            data_choice(session)
        with st.container(key="messages"):
            for message in messages:
                say(str(message), "error" if isinstance(message, InputError) else "notice")
            project_notices(session, with_offer=with_data)
        ignore_settings(())
        with suppress(EndOfPage), told_errors():
            page.run()
        # Drawn by the frame, the controls stay through a page switch. Drawn last, they are never behind the page.
        if with_method:
            settings_controls(session, with_field=name == "workbench", with_dials=name != "try-it")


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
