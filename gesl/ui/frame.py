"""What surrounds every page."""

from typing import Any

import streamlit as st

from gesl.errors import InputError
from gesl.paths import ASSETS, page_file
from gesl.ui.address import visit_from_address, write_address
from gesl.ui.blocks import notices, told_errors
from gesl.ui.controls import data_choice
from gesl.ui.visit import Visit


def _take_up_read_data(visit: Visit) -> None:
    """Reading may end while the visitor is on any page."""
    job = visit.jobs.get("read")
    if job is not None and job.succeeded:
        try:
            visit.use(job.key, [job.result])
        except InputError as error:
            job.error = str(error)


def show_page(page: Any, *, with_data: bool) -> None:
    st.logo(str(ASSETS / "logo.svg"), size="large")
    st.html(ASSETS / "style.css")
    if "visit" not in st.session_state:
        st.session_state["visit"] = visit_from_address()
    visit: Visit = st.session_state["visit"]
    _take_up_read_data(visit)
    write_address(visit)
    if with_data:
        data_choice(visit)
    with st.container(key="messages"):
        notices(visit.messages)
    visit.messages = []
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
