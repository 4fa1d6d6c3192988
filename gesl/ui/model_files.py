"""A run's downloads, and a model from a file."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from gesl.inspection.runs import Result
from gesl.model_file import to_json
from gesl.reports.run import run_report
from gesl.reports.script import data_table, run_script
from gesl.session.session import Session
from gesl.session.versions import PASTED
from gesl.ui.blocks import download, telling

_MOST_NAMED_FILES = 30


def downloads(session: Session, result: Result) -> None:
    with st.container(horizontal=True):
        download(
            "Model",
            partial(to_json, session.in_use(result.model)),
            "model.json",
            help="For gesl predict and gesl.load.",
        )
        download(
            "Report",
            partial(run_report, result, session.version.title),
            "report.html",
            help="One file that opens offline.",
        )
        if result.run.request:
            script_download(session, partial(run_script, result), "rebuild.py")


def script_download(session: Session, write: Callable[..., str], name: str, *, as_table: bool = False) -> None:
    """Data that is in no file of the visitor's comes as a table beside the script."""
    names = [file if isinstance(file, str) else file[0] for file in session.version.origin.files]
    if as_table or names == [PASTED] or session.version.rounds or len(names) > _MOST_NAMED_FILES:
        download("Python script", partial(write, path="data.jsonl", as_table=True), name)
        download("Its data", partial(data_table, session.data), "data.jsonl", help="Keep it beside the script.")
    else:
        path = names[0] if len(names) == 1 else names
        download("Python script", partial(write, path=path), name, help="It rebuilds the model from your file.")


def model_opener(session: Session) -> None:
    def open_file() -> None:
        if (file := st.session_state["model file"]) is not None:
            session.open_model(file.name, file.getvalue())

    st.file_uploader("Open a saved model", key="model file", on_change=telling(open_file))
