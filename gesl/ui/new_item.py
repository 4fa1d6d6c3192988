"""One new item, typed, drawn or uploaded."""

import base64
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from gesl.data.dataset import Dataset
from gesl.data.read import read
from gesl.edit.freeman import Tracing
from gesl.edit.items import text_of
from gesl.errors import InputError, quoted
from gesl.kinds.joined import cells_of
from gesl.kinds.numbers import number_columns
from gesl.paths import ASSETS
from gesl.session.versions import named_bytes
from gesl.ui.blocks import plain_label, this_session
from gesl.ui.items import show_stages

_PAD_HTML = '<canvas width="240" height="240" aria-label="Drawing pad"></canvas><button type="button">Clear</button>'
_PAD_CSS = """
canvas { display: block; width: 200px; background: #fff; border: 1px solid #8a8f98; border-radius: .5rem;
         cursor: crosshair; touch-action: none; }
button { margin-top: .5rem; padding: .3rem .9rem; font: inherit; color: inherit; background: none; cursor: pointer;
         border: 1px solid #8a8f9880; border-radius: .5rem; }
"""


def _next_example() -> None:
    st.session_state["example"] += 1


def new_item(examples: Dataset) -> tuple[Any, Tracing | None]:
    """Until the visitor gives one, it is one of the `examples`, if there are any. A picture comes with its tracing."""
    count, kind = st.session_state.setdefault("example", 0), examples.item_kind
    example = examples.take(np.random.default_rng(count).permutation(len(examples))[:1])
    if "polarity" in kind.options:
        return _picture(example)
    item: Any
    text = text_of(example.items[0]) if len(example) else ""
    with st.container(horizontal=True, vertical_alignment="bottom", wrap=False):
        if len(example) and example.features:
            item = _numbers(example, f"vector {count} {text}")
        elif examples.reading.joined:
            item = _columns(example, f"{count} {text}")
        else:
            typed = st.text_input(kind.prompt, text, key=f"typed {count} {text}", persist_state="session")
            item = kind.parse(typed, examples.reading) if typed or len(example) else None
        st.button("Another example", on_click=_next_example, disabled=not len(examples))
    return item, None


def _columns(example: Dataset, key: str) -> Any:
    reading = example.reading
    cells = cells_of(example.items[0] if len(example) else [], reading)
    typed = (
        st.text_input(plain_label(name), cell, key=f"typed {at} {key}", persist_state="session")
        for at, (name, cell) in enumerate(zip(reading.joined, cells, strict=True))
    )
    return example.item_kind.parse(tuple(typed), reading) or None


def _numbers(example: Dataset, key: str) -> np.ndarray:
    """Cells are text, so that a decimal comma is read as in a file. The session notes them, so a tab loses none."""
    notes = this_session().notes
    cells = notes.get(key) or text_of(example.items[0]).split()

    def note() -> None:
        edited = st.session_state[key]["edited_rows"].get(0, {})
        notes[key] = [edited.get(name, cell) or "" for name, cell in zip(example.features, cells, strict=True)]

    st.data_editor(pd.DataFrame([cells], columns=example.features), hide_index=True, key=key, on_change=note)
    return number_columns(
        [[cell] for cell in cells], None, True, lambda _, at: f"under {quoted(example.features[at])}"
    )[0]


def _picture(example: Dataset) -> tuple[str | None, Tracing | None]:
    pad_column, stages = st.columns((1, 3.2), gap="medium")
    latest = st.session_state.setdefault("picture from", "example")

    def take_from(source: str) -> None:
        st.session_state["picture from"] = source
        if source == "example":
            _next_example()

    with pad_column:
        st.markdown("**Draw here**")
        pad = st.components.v2.component("pad", html=_PAD_HTML, css=_PAD_CSS, js=(ASSETS / "pad.js").read_text())
        drawn = pad(key="pad", on_picture_change=lambda: take_from("pad")).get("picture")
    with stages:
        shown = st.container()
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            file: Any = st.file_uploader("Or upload a picture", key="picture", on_change=take_from, args=("file",))
            st.button("Another example", on_click=take_from, args=("example",))
    if latest == "pad" and drawn:
        file = named_bytes("drawing.png", base64.b64decode(drawn.partition(",")[2]))
    elif latest != "file":
        file = None
    data = example if file is None else read(file, reading=example.reading, labels=False)
    if len(data) > 1:
        raise InputError(f"{data.name} holds {len(data):,} items. Give one picture, or use the tab for files.")
    if data.images:
        with shown:
            show_stages(data.images[0], data.reading)
    return (item := next(iter(data.items), None)), data.tracing_of(item)
