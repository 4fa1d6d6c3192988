"""A run's downloads, and a model from a file."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from gesl.errors import InputError, located
from gesl.model_file import from_json, to_json
from gesl.reports.run import run_report
from gesl.reports.script import data_table, run_script
from gesl.inspection.runs import Result, check_fits
from gesl.ui.blocks import download, say
from gesl.ui.visit import PASTED, Visit

_MOST_NAMED_FILES = 30


def downloads(visit: Visit, result: Result) -> None:
    with st.container(horizontal=True):
        download("Model", partial(to_json, result.model), "model.json", help="For gesl predict and gesl.load.")
        download("Report", partial(run_report, result, visit.title), "report.html", help="One file that opens offline.")
        if result.run.settings:
            script_download(visit, partial(run_script, result), "rebuild.py")


def script_download(visit: Visit, write: Callable[..., str], name: str, *, as_table: bool = False) -> None:
    """Data that is in no file of the visitor's comes as a table beside the script."""
    names = [file if isinstance(file, str) else file[0] for file in visit.origin.files]
    if as_table or names == [PASTED] or len(visit.history) > 1 or len(names) > _MOST_NAMED_FILES:
        download("Python script", partial(write, path="data.jsonl", as_table=True), name)
        download("Its data", partial(data_table, visit.data), "data.jsonl", help="Keep it beside the script.")
    else:
        path = names[0] if len(names) == 1 else names
        download("Python script", partial(write, path=path), name, help="It rebuilds the model from your file.")


def _open(visit: Visit) -> None:
    if (file := st.session_state["model file"]) is None:
        return
    try:
        with located(file.name):
            model = from_json(file.getvalue())
            if not hasattr(model, "reasonable_points_"):
                raise InputError("This file holds no classifier with reasonable points. Give one saved by gesl fit.")
    except InputError as error:
        st.session_state["model file error"] = str(error)
        return
    visit.opened = file.name, model
    try:
        check_fits(model, visit.data)
    except InputError as error:
        visit.messages.append(f"The model is open, but cannot be scored on the current data. {error}")


def model_opener(visit: Visit) -> None:
    st.file_uploader("Open a saved model", key="model file", on_change=_open, args=(visit,))
    if error := st.session_state.pop("model file error", None):
        say(error, "error")
