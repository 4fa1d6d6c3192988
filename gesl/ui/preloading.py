"""The scripts that the browser draws with, which it can load while the server is still importing."""

import json
from pathlib import Path

import plotly
import streamlit as st
from starlette.requests import Request
from starlette.responses import FileResponse
from starlette.routing import Route

PLOTLY_SCRIPT = f"plotly-{plotly.__version__}.js"
# The parts of Streamlit's front end that the first screen will ask for. One that is renamed is just loaded later.
_PARTS = ("Slider", "Selectbox", "BidiComponent", "PageLink", "rehype-katex")


def plotly_route() -> Route:
    """Under any base path. Its name holds its version, so a browser may keep it for good."""
    file = Path(plotly.__file__).parent / "package_data" / "plotly.min.js"
    # Compressing it for each visitor would take longer than sending it.
    headers = {"Cache-Control": "public, max-age=31536000, immutable", "Content-Encoding": "identity"}

    async def send(request: Request) -> FileResponse:
        return FileResponse(file, headers=headers, media_type="text/javascript")

    return Route(f"/{{base:path}}{PLOTLY_SCRIPT}", send)


def preload_front_end() -> None:
    folder = Path(st.__file__).parent / "static"
    parts = [file.relative_to(folder).as_posix() for part in _PARTS for file in folder.glob(f"*/js/{part}.*.js")]
    files = json.dumps([f"./{file}" for file in (PLOTLY_SCRIPT, *parts)])
    script = f"<script>for (const file of {files}) import(file).catch(() => null)</script>"
    st.html(f"<p>Starting…</p>{script}", unsafe_allow_javascript=True)
