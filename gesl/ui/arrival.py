"""From an address to a session: for a new visit, a reload, a return after a drop, or the Back button."""

import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import partial
from urllib.parse import parse_qsl

import streamlit as st
from streamlit import runtime
from streamlit.runtime.scriptrunner import get_script_run_ctx

from gesl.data.demos import DEMOS
from gesl.errors import InputError, located
from gesl.session.project import Project
from gesl.session.session import Session
from gesl.session.tabs import Tab
from gesl.session.versions import Origin, Version
from gesl.ui.address import address_of, follow_address, own_part
from gesl.ui.hosting import this_browser
from gesl.ui.launch import Start, started_with
from gesl.ui.visits import TABS, file_mark, the_keeper

_MISSING = "This link is to data that this server does not have, so its settings were not used."
_UNNAMED = "This link names no data, so its settings are tried on a demo. Bring your own on the Data page."


def _is_connected() -> Callable[[], bool]:
    context = get_script_run_ctx()
    if context is None or not runtime.exists():
        return lambda: True
    return partial(runtime.get_instance().is_active_session, context.session_id)


def enter(project: Project) -> Session:
    """This tab turns to the project. The session that it leaves waits for its return."""
    if "tab" in st.session_state:
        st.session_state["tab"].leave()
    tab = TABS.open(the_keeper().adopt(project), this_browser(), _is_connected())
    st.session_state.update({"tab": tab, "session": tab.session, "offers projects": False})
    if project.losses:
        tab.session.refused["runs"], project.losses = " ".join(project.losses), []
    return tab.session


def _served() -> Origin:
    origin = Origin.of_paths(started_with().files)
    if not origin.demo:
        the_keeper().served.add(origin.key)
    return origin


def start_afresh() -> Session:
    try:
        return enter(Session(Version.of(_served())).project)
    except InputError as error:  # the file was moved or changed after the server started
        session = enter(Session(Version.of(Origin.of_paths(Start.files))).project)
        session.refused["file"] = str(error)
        return session


def _version_named(address: Mapping[str, str], session: Session, public: Origin | None) -> Version:
    """The data in use if that fits the address, since a link cannot tell one cleaning from another."""
    mark = file_mark(public) if public else address.get("file")
    for version in (session.version, *session.shelf[::-1], *(one.version for one in session.runs[::-1])):
        if not version.origin.demo and mark in (None, file_mark(version.origin)):
            return version
    current = session.version
    if public is None or (current.origin.key == public.key and ("reading" in address or not current.origin.options)):
        return current
    return Version.of(public)


def _project_at(address: Mapping[str, str], public: Origin | None, is_bare: bool) -> Project:
    """`public` is the data that the address names, unless it names a project."""
    keeper = the_keeper()
    token = address["project"] if public is None else keeper.visited(this_browser(), public)
    # The bare address is a fresh start, rather than a way back into a project that once looked at the demo.
    if token and public and public.demo and is_bare and keeper.holds_own_work(token):
        token = None
    with located("The project of this link cannot be opened"):
        project = keeper.find(token) if token else None
    if project is not None:
        return project
    if public is None:
        raise InputError(f"{_MISSING} Its project was deleted, or is on another server.")
    return Session(Version.of(public)).project


def _session_at(address: Mapping[str, str], is_bare: bool) -> Session:
    public = None
    if "project" not in address:
        public = Origin((f"demo:{address['demo']}",)) if address.get("demo") in DEMOS else _served()
        if address.get("file", file_mark(public)) != file_mark(public):
            raise InputError(f"{_MISSING} Upload the file on the Data page.")
    session = enter(_project_at(address, public, is_bare))
    version, has_settings = _version_named(address, session, public), address.keys() - {"project", "file"}
    # A project's address alone opens it as it was left.
    if address != address_of(session) and (has_settings or version.origin.demo or version is not session.version):
        follow_address(session, address, version)
    if has_settings and public and public.demo and "demo" not in address:
        session.refused["demo"] = _UNNAMED
    return session


def session_from(address: Mapping[str, str], opening: Mapping[str, str]) -> Session:
    the_keeper().delete_expired()
    if not the_keeper().served:  # it must be known as public, even if the first visit is to a project
        with suppress(InputError):
            _served()
    try:
        session = _session_at(address or opening, is_bare=not address)
    except InputError as error:
        session = start_afresh()
        session.refused["file"] = f"{error} You see {session.version.title} instead."
    st.session_state["offers projects"] = not address
    return session


def attend(opening: Mapping[str, str]) -> Session:
    """This tab's session, after any move through the browser's history. `opening` stands in for a bare address."""
    tab, context = st.session_state.get("tab"), get_script_run_ctx()
    # It is new, or its project was deleted, or it was away so long that its session went.
    if not isinstance(tab, Tab) or tab not in TABS:
        return session_from(own_part(st.query_params), opening)
    moved_to = own_part(dict(parse_qsl(context.query_string))) if context and context.is_history_navigation else {}
    if moved_to and moved_to != address_of(tab.session):  # a page switch leaves an address without any state
        return session_from(moved_to, {})
    tab.seen = time.monotonic()
    return tab.session


def save_visit(session: Session) -> None:
    the_keeper().note_visit(this_browser(), session.version.origin, session.project)
    session.save()
