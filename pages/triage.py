from functools import partial

import streamlit as st

from gesl.method import aims_in
from gesl.reports.script import data_table, triage_script
from gesl.reports.triage import triage_report
from gesl.ui.blocks import EndOfPage, Palette, download, notices, this_session
from gesl.ui.controls import aim_controls, seed_control
from gesl.ui.frame import heading, section, where_next
from gesl.ui.model_files import script_download
from gesl.ui.pair_panels import offer_pairs
from gesl.ui.progress import on_request
from gesl.ui.triage_panels import (
    cleaning_status,
    curve_panel,
    finding_panel,
    method_panel,
    optional_test_file,
    suspect_panel,
)

session = this_session()
heading("Triage", "Four questions to ask of any data set, answered with no settings. Quick findings come first.")
with st.sidebar:
    aim_controls(session)
    seed_control(session)
    test_name, test = optional_test_file(session)
cleaning_status(session)
offer_pairs(session)

# Each state of cleaning has a slot, so that undoing brings its answers back at once.
job = on_request(
    f"triage-{len(session.version.rounds)}",
    (*session.parts.key, test_name, *aims_in(session.request.settings).items()),
    "Triage",
    session.triage_work(test),
    at_once=True,
)
if job is None or (result := job.result) is None:
    raise EndOfPage

palette = Palette(sorted(set(session.data.required_labels())), session.data.item_kind)
notices([*(test.notices if test else ()), *result.notices])
panels = {"soundness": finding_panel, "suspects": suspect_panel, "comparison": method_panel, "curve": curve_panel}
for name, panel in panels.items():
    if getattr(result, name) is not None:
        section(result.question(name))
        with st.container():
            panel(result, palette)

if job.succeeded:
    section("Take it with you")
    with st.container(horizontal=True):
        download("Report", partial(triage_report, result), "triage.html", help="One file that opens offline.")
        if result.recommended is not None:
            write = partial(triage_script, result, test_path=None if test is None else "test.jsonl")
            script_download(session, write, "recommended.py", as_table=test is not None)
            if test is not None:
                download("Its test data", partial(data_table, test), "test.jsonl")
    where_next(("train", "Train on this data"), ("compare", "Repeat the paper's studies"))
