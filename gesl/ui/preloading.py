"""What the browser can do while the server is still importing."""

import json
from pathlib import Path

import streamlit as st

# The parts of Streamlit's front end that the first screen will ask for. One that is renamed is just loaded later.
_PARTS = ("PlotlyChart", "Slider", "Selectbox", "BidiComponent", "PageLink", "rehype-katex")


def preload_front_end() -> None:
    folder = Path(st.__file__).parent / "static"
    files = [f"./{file.relative_to(folder).as_posix()}" for part in _PARTS for file in folder.glob(f"*/js/{part}.*.js")]
    script = f"<script>for (const file of {json.dumps(files)}) import(file).catch(() => null)</script>"
    st.html(f"<p>Starting…</p>{script}", unsafe_allow_javascript=True)
