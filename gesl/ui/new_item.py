"""One new item, typed, drawn or uploaded."""

import base64
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from gesl.data.dataset import Dataset
from gesl.data.read import read
from gesl.data.values import to_item
from gesl.edit.items import text_of
from gesl.errors import InputError
from gesl.paths import ASSETS
from gesl.ui.items import show_stages
from gesl.ui.visit import named_bytes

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
    """Until the visitor gives one, it is one of the `examples`."""
    count = st.session_state.setdefault("example", 0)
    example = examples.take([np.random.default_rng(count).integers(len(examples))])
    if examples.kind == "bitmaps":
        return _picture(example)
    text = text_of(example.items[0])
    with st.container(horizontal=True, vertical_alignment="bottom", wrap=False):
        if examples.kind == "vectors":
            row = pd.DataFrame(example.items, columns=example.features)
            item = st.data_editor(row, hide_index=True, key=f"vector {count} {text}").to_numpy(float)[0]
        else:
            label = "A tree, in braces or in Newick" if examples.kind == "trees" else "A string"
            item = st.text_input(label, text, key=f"typed {count} {text}", persist_state="session")
        st.button("Another example", on_click=_next_example)
    return item if examples.kind == "vectors" else to_item(item, examples.reading)


def _picture(example: Dataset) -> str:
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
    return data.items[0]
