from functools import partial

import streamlit as st

from gesl.reports.script import data_table, triage_script
from gesl.reports.triage import triage_report
from gesl.triaging import triage
from gesl.ui.blocks import Palette, download, notices
from gesl.ui.controls import seed_control
from gesl.ui.frame import heading, section, where_next
from gesl.session.jobs import publish
from gesl.ui.model_files import script_download
from gesl.ui.progress import on_request
from gesl.ui.triage_panels import cleaning_status, findings, learning_curve, methods, optional_test_file, suspects
from gesl.ui.visit import this_visit

visit = this_visit()
heading("Triage", "Four questions to ask of any data set, answered with no settings. Quick findings come first.")
with st.sidebar:
    seed_control(visit)
    test_name, test = optional_test_file(visit)
cleaning_status(visit)

# Each state of cleaning has a slot, so that undoing brings its answers back at once.
work = partial(triage, visit.data, test, visit.parts.seed, on_step=publish)
job = on_request(f"triage-{len(visit.history)}", (*visit.parts.key, test_name), "Triage", work, at_once=True)
if job is None or (result := job.result) is None:
    st.stop()

palette = Palette(sorted(set(visit.data.required_labels())), visit.data.kind)
notices([*(test.notices if test else ()), *result.notices])
panels = {"soundness": findings, "suspects": suspects, "comparison": methods, "curve": learning_curve}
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
            script_download(visit, write, "recommended.py", as_table=test is not None)
            if test is not None:
                download("Its test data", partial(data_table, test), "test.jsonl")
    where_next(("train", "Train on this data"), ("compare", "Repeat the paper's studies"))
