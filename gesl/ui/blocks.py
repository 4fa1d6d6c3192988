"""Text, tables and figures for pages. Streamlit's own elements read Markdown, so users' text goes through these."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from html import escape
from typing import Any, cast

import streamlit as st

from gesl.colours import BASELINE, LEARNED, class_colour
from gesl.data.dataset import Dataset
from gesl.data.write import table_bytes
from gesl.errors import InputError
from gesl.kinds.base import Kind
from gesl.kinds.drawings import Drawing, Tiles
from gesl.paths import ASSETS
from gesl.session.session import Session

_MAX_CELL_LENGTH = 600
# Longer items are cut short, and show more under the pointer.
_ITEM_LENGTH, _VECTOR_LENGTH = 80, 24


def this_session() -> Session:
    return cast(Session, st.session_state["session"])


class EndOfPage(Exception):
    """A page has no more to show. Unlike `st.stop`, this lets the frame around it be drawn."""


class Markup(str):
    """HTML that was built here, with any users' text in it escaped."""


def marked(value: Any) -> Markup:
    if isinstance(value, Markup):
        return value
    if isinstance(value, Drawing | Tiles):
        return Markup(value.html())
    text = str(value)
    return Markup(escape(text if len(text) <= _MAX_CELL_LENGTH else text[:_MAX_CELL_LENGTH] + "…"))


def element(style: str, *contents: Any, tag: str = "div") -> Markup:
    return Markup(f'<{tag} class="{style}">{"".join(map(marked, contents))}</{tag}>')


def say(text: str, style: str = "plain") -> None:
    """The `style` is "plain", "title", "small", "lead" for a page's answer, "notice" or "error"."""
    role = ' role="alert"' if style == "error" else ""
    st.html(f'<p class="say {style}"{role}>{text if isinstance(text, Markup) else escape(text)}</p>')


def notices(texts: Iterable[str]) -> None:
    if lines := [f"<li>{escape(text)}</li>" for text in texts]:
        st.html(f'<ul class="say notice">{"".join(lines)}</ul>')


@contextmanager
def told_errors() -> Iterator[None]:
    """A user's mistake ends this block with its message, and the rest of the page goes on."""
    try:
        yield
    except InputError as error:
        say(str(error), "error")


def in_address() -> dict[str, Any]:
    """Puts a widget's value in the page's address, under its key. A user's own words and classes stay out of it."""
    return {"bind": "query-params"} if this_session().version.origin.demo else {"persist_state": "session"}


def telling(action: Callable[..., object]) -> Callable[..., None]:
    """For a widget's callback: a user's mistake changes nothing, and is shown at the top of the page."""

    def told(*arguments: Any) -> None:
        try:
            action(*arguments)
        except InputError as error:
            this_session().messages.append(InputError(f"Nothing was changed. {error}"))

    return told


def plain_label(text: str) -> str:
    """A user's text as a widget's label, which is read as Markdown."""
    return re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", text)


def subscripted(text: str) -> Markup:
    return Markup(re.sub("(?<=η)_(γ)|(?<=N)_(T)", r"<sub>\1\2</sub>", marked(text)))


class Palette:
    """How the items and classes of one data set or model look."""

    def __init__(self, classes: Iterable[Any], kind: Kind) -> None:
        self.classes, self.kind = [str(name) for name in classes], kind

    def colour(self, label: Any) -> str:
        return class_colour(self.classes.index(str(label))) if str(label) in self.classes else LEARNED

    def chip(self, label: Any) -> Markup:
        return Markup(f'<span class="chip"><i style="background:{self.colour(label)}"></i>{marked(label)}</span>')

    def item(self, item: Any, label: Any = None) -> Markup:
        shown = self.kind.draw(item, self.colour(label))
        limit = _ITEM_LENGTH if self.kind.has_edits else _VECTOR_LENGTH
        if isinstance(shown, str) and len(shown) > limit:
            start = shown[:limit] if self.kind.has_edits else shown[:limit].rpartition(" ")[0]
            return Markup(f'<span class="item" title="{marked(shown)}">{marked(start)}…</span>')
        return element(f"item {self.kind.name}" if shown else "item empty", shown or "(empty)", tag="span")

    def against(self, label: Any) -> str:
        """The colour of what speaks against a class: the other one's, if there are two."""
        others = [name for name in self.classes if name != str(label)]
        return self.colour(others[0]) if len(others) == 1 else BASELINE

    def filled(self, item: Any, fills: Sequence[str], data: Dataset | None = None) -> Markup:
        """Symbol by symbol; over its picture, if the `data` has that."""
        drawing = self.kind.draw_filled(item, fills, data.tracing_of(item) if data is not None else None)
        return element(f"item filled {self.kind.name}", drawing, tag="span")


def table(columns: Sequence[str], rows: Iterable[Sequence[Any]], height: int = 420) -> None:
    def cell(value: Any) -> str:
        if isinstance(value, int | float) and not isinstance(value, bool):
            return f'<td class="number">{value:{"," if isinstance(value, int) else ".3f"}}</td>'
        return f"<td>{marked(value)}</td>"

    body = [[cell(value) for value in row] for row in rows]
    numeric = [first.startswith('<td class="number"') for first in body[0]] if body else [False] * len(columns)
    head = "".join(
        element("number" if is_number else "", name, tag="th") for name, is_number in zip(columns, numeric, strict=True)
    )
    lines = "".join(f"<tr>{''.join(row)}</tr>" for row in body)
    st.html(
        f'<div class="listing" style="max-height:{height}px" tabindex="0">'
        f"<table><thead><tr>{head}</tr></thead><tbody>{lines}</tbody></table></div>"
    )


def figures(*cards: tuple[str, str, str], colours: Sequence[str] = ()) -> None:
    """A row of headline figures, each as its name, its value and a line beneath."""
    edges = [*colours, *["transparent"] * len(cards)]
    parts = (
        f'<div class="figure" style="border-top-color:{edge}">'
        f"{element('name', name)}{element('value', value)}{element('detail', detail)}</div>"
        for (name, value, detail), edge in zip(cards, edges, strict=False)
    )
    st.html(f'<div class="figures">{"".join(parts)}</div>')


def picker(markup: Markup, key: str, on_pick: Callable[[str], None]) -> None:
    """HTML in which a click on anything from `pickable` is handed to `on_pick`."""
    script = (ASSETS / "pick.js").read_text()
    component = st.components.v2.component("picker", html='<div class="picker"></div>', js=script, isolate_styles=False)
    component(key=key, data=str(markup), on_picked_change=lambda: on_pick(st.session_state[key]["picked"]))


def pickable(value: object, style: str, *contents: Any) -> Markup:
    return Markup(
        f'<button type="button" class="{style}" data-pick="{marked(value)}">{"".join(map(marked, contents))}</button>'
    )


def download(label: str, make: Callable[[], Any], name: str, **options: Any) -> None:
    """The file is made only when it is asked for."""
    st.download_button(label, make, name, on_click="ignore", icon=":material/download:", key=f"get {name}", **options)


def table_downloads(stem: str, make: Callable[[], tuple[Sequence[str], Iterable[Sequence[Any]]]]) -> None:
    """`make` gives the columns and the rows."""

    def button(label: str, suffix: str) -> None:
        download(label, lambda: table_bytes(*make(), suffix), stem + suffix)

    with st.container(horizontal=True):
        for label, suffix in (("CSV", ".csv"), ("Excel", ".xlsx"), ("JSON Lines", ".jsonl")):
            button(label, suffix)
