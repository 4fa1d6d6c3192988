"""Projects on the page: the one in use, the recent ones, and the messages that stay."""

import re
from datetime import date, datetime
from functools import partial
from typing import Any
from urllib.parse import urlsplit

import streamlit as st

from gesl.errors import InputError, counted, located
from gesl.session.project import MAX_NAME_LENGTH, Project
from gesl.session.project_file import exported, imported
from gesl.session.session import Session
from gesl.session.store import Listed, bytes_text
from gesl.ui.arrival import enter, start_afresh
from gesl.ui.blocks import Markup, download, element, notices, say, telling, this_session
from gesl.ui.visits import TABS, the_keeper, where_kept
from gesl.ui.widgets import mirrored, uploader

_MOST_OFFERED, _MOST_LISTED = 8, 12


def recent_projects() -> list[Listed]:
    """None at all on a server for many, where they would be other people's."""
    keeper = the_keeper()
    return [] if keeper.store is None or keeper.shared else keeper.store.recent()


def _open(token: str) -> None:
    if (project := the_keeper().find(token)) is None:
        raise InputError("That project has been deleted.")
    enter(project)


def _when(moment: float) -> str:
    then = datetime.fromtimestamp(moment)
    day = {0: "today", 1: "yesterday"}.get((date.today() - then.date()).days, f"{then.day} {then:%B %Y}")
    return f"{day}, {then:%H:%M}"


def _offer() -> None:
    try:
        titles = {one.token: f"{one.title} · {_when(one.used)}" for one in recent_projects()[:_MOST_OFFERED]}
    except InputError:  # the Projects page says why
        return
    titles.pop(this_session().project.token, None)
    if titles:
        with st.container(horizontal=True, vertical_alignment="center", wrap=False, key="offer"):
            st.selectbox(
                "Recent projects", list(titles), None, titles.__getitem__, key="offered", label_visibility="collapsed",
                placeholder="Go on with a recent project", width=380,
                on_change=lambda: telling(_open)(st.session_state["offered"]),
            )  # fmt: skip
            st.button("Not now", type="tertiary", on_click=st.session_state.update, args=({"offers projects": False},))


def project_notices(session: Session, *, with_offer: bool) -> None:
    if session.project.trouble:
        say(f"Your latest work is not saved. {session.project.trouble} Export it on the Projects page.", "error")
    if session.refused:
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            notices(session.refused.values())
            st.button("Dismiss", on_click=session.refused.clear)
    elif with_offer and st.session_state["offers projects"] and len(session.runs) <= 1 and not session.shelf:
        _offer()


def _delete(token: str) -> None:
    TABS.close_all(token)
    the_keeper().delete(token)
    if token == this_session().project.token:
        start_afresh()


@st.dialog("Delete this project?")
def _ask_to_delete(token: str, title: str) -> None:
    say(title, "title")
    say("Its files, cleanings and runs go for good, and so does its record of test use.")
    with st.container(horizontal=True):
        sure = st.button("Delete for good", type="primary", on_click=telling(_delete), args=(token,))
        if st.button("Keep it") or sure:
            st.rerun()


@st.dialog("Export this project")
def _export(project: Project) -> None:
    """A download that began at the first click would lack a name that was typed just before it."""
    say(project.title, "title")
    say("One file, with your data in it. A colleague opens it on the Projects page.")
    stem = re.sub(r"[^\w-]+", "-", project.title).strip("-") or "project"
    download("Download", partial(exported, project), f"{stem}.gesl", type="primary")


def _contents(project: Project) -> str:
    tested = sum(map(project.record.models_tested, {use.source for use in project.record}))
    counts = counted(len(project.shelf), "data set"), counted(len(project.runs), "run"), counted(tested, "model")
    return "{} of your own · {} · {} scored on test items".format(*counts)


def _own_address(project: Project) -> str:
    page = urlsplit(st.context.url or "")
    return page._replace(path=page.path.removesuffix("projects"), query=f"project={project.token}").geturl()


def current_project(session: Session) -> None:
    project, keeper = session.project, the_keeper()
    is_own = keeper.has_own_work(project)
    with st.container(border=True):
        with st.container(horizontal=True, vertical_alignment="bottom"):
            mirrored(
                st.text_input, f"name {project.token}", project.name, project.rename, label="Name of this project",
                placeholder=project.title if is_own else "Name it to keep it", max_chars=MAX_NAME_LENGTH, width=340,
            )  # fmt: skip
            if st.button("Export", icon=":material/ios_share:"):
                _export(project)
            st.button("New project", icon=":material/add:", on_click=telling(start_afresh), disabled=not is_own)
            if st.button("Delete", icon=":material/delete:", disabled=not is_own):
                _ask_to_delete(project.token, project.title)
        say(_contents(project))
        if not is_own:
            say(
                "A look at a demo is not saved. It becomes a project once you upload, clean or name something.", "small"
            )
        elif keeper.shared or keeper.store is None:
            say(
                "This address opens the project, for anyone who has it. Bookmark it, since no list leads here.", "small"
            )
            st.code(_own_address(project), language=None)


def project_list(session: Session) -> None:
    others = [one for one in recent_projects() if one.token != session.project.token]
    if not others:
        say("No other project is kept as yet.", "small")
    shows_all = len(others) > _MOST_LISTED and st.toggle(f"Show all {len(others):,}")
    for one in others if shows_all else others[:_MOST_LISTED]:
        with st.container(horizontal=True, vertical_alignment="center", wrap=False, key=f"project-{one.token}"):
            facts = f"{counted(one.runs, 'run')} · {bytes_text(one.size)} · {_when(one.used)}"
            say(Markup(element("", one.title, tag="b") + "<br>" + element("hint", facts, tag="span")))
            st.button("Open", key=f"open {one.token}", on_click=telling(_open), args=(one.token,))
            if st.button("Delete", key=f"delete {one.token}", type="tertiary"):
                _ask_to_delete(one.token, one.title)


def project_opener() -> None:
    def open_file(file: Any) -> None:
        with located(f"{file.name} cannot be opened"):
            project = imported(file.getvalue())
        project.name = project.title
        enter(project).messages.append(f"Opened {file.name} as a new project.")

    uploader("A project file", "project file", open_file, label_visibility="collapsed")


def storage_note() -> None:
    store = the_keeper().store
    say(where_kept())
    if store is not None and store.cap is not None:
        say(f"All visitors' projects share {bytes_text(store.cap.total)}. Nobody is shown a list of them.", "small")
    elif store is not None:
        folder, flag = (element("", text, tag="code") for text in (store.path.parent, "gesl app --no-save"))
        say(Markup(f"The folder is {folder}.<br>{flag} writes nothing."), "small")
