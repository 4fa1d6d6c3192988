from functools import partial

import streamlit as st

from gesl.papers.comparison import compare
from gesl.papers.design import rivals_of, studies_for
from gesl.plot.comparison import accuracy_curves, size_curves
from gesl.ui.blocks import EndOfPage, say, table_downloads, this_session
from gesl.ui.charts import chart
from gesl.ui.controls import ignore_settings
from gesl.ui.frame import heading, where_next
from gesl.ui.progress import on_request
from gesl.ui.vector_panels import metric_rivals

session = this_session()
heading("Compare", "One split can mislead. These are the paper's studies, repeated on your data with your settings.")
ignore_settings([session.request.method.along])
parts, request, kind = session.parts, session.request.whole_path, session.data.kind
studies = {study.title: study for study in studies_for(request.method, kind)}
titles = [*studies, "All the metrics"] if session.data.features else list(studies)
title = st.segmented_control("Study", titles, default=titles[0], required=True, key="study", bind="query-params")
with st.container(horizontal=True, vertical_alignment="bottom"):
    repeats = st.number_input("Repeats", 2, 20, 5, width=140, key="repeats", bind="query-params")
    rival = bool(rivals_of(request.method, kind)) and st.toggle(
        "Include the EM transducer", True, key="rival", bind="query-params",
        help="The paper's other baseline: edit probabilities learned from pairs of one class.",
    )  # fmt: skip
if (study := studies.get(title)) is None:
    metric_rivals(parts, repeats)
    raise EndOfPage
say(study.question, "title")

work = partial(compare, study.name, parts.without_test, request, rival=rival, repeats=repeats)
job = on_request(f"compare-{study.name}", (request, rival, repeats), "Run the study", work)
if job is None:
    st.caption("It takes from a few seconds to a minute, and draws as results arrive. The test items stay untouched.")
elif (comparison := job.result) is not None:
    say(comparison.verdict(), "lead" if comparison.finished else "small")
    plots = [accuracy_curves, size_curves] if study.has_sizes else [accuracy_curves]
    for column, plot in zip(st.columns(len(plots), gap="large"), plots, strict=True):
        with column:
            chart(plot(comparison), plot.__name__)
    st.caption(comparison.protocol())
    if job.succeeded:
        rows = comparison.table()
        table_downloads(study.name, lambda: (list(rows[0]), [list(row.values()) for row in rows]))
where_next(("triage", "Compare with other kinds of method"), ("train", "Back to the model"))
