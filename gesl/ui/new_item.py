"""One new item, typed, drawn or uploaded."""

import base64
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from gesl.data.dataset import Dataset
from gesl.data.read import read
from gesl.edit.items import text_of
from gesl.errors import InputError
from gesl.paths import ASSETS
from gesl.session.versions import named_bytes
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


def new_item(examples: Dataset) -> Any:
    """Until the visitor gives one, it is one of the `examples`, if there are any."""
    count, kind = st.session_state.setdefault("example", 0), examples.item_kind
    example = examples.take(np.random.default_rng(count).permutation(len(examples))[:1])
    if "polarity" in kind.options:
        return _picture(example)
    text = text_of(example.items[0]) if len(example) else ""
    with st.container(horizontal=True, vertical_alignment="bottom", wrap=False):
        if len(example) and example.features:
            row = pd.DataFrame(example.items, columns=examples.features)
            item = st.data_editor(row, hide_index=True, key=f"vector {count} {text}").to_numpy(float)[0]
        else:
            typed = st.text_input(kind.prompt, text, key=f"typed {count} {text}", persist_state="session")
            item = kind.parse(typed, examples.reading) if typed or len(example) else None
        st.button("Another example", on_click=_next_example, disabled=not len(examples))
    return item


def _picture(example: Dataset) -> str | None:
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
    return next(iter(data.items), None)
