"""What pages show for tables of numbers, in place of edits."""

from functools import partial
from typing import Any

import streamlit as st

from gesl.inspection.matrices import FeatureMatrix
from gesl.inspection.runs import Result
from gesl.model_selection.splits import Parts
from gesl.models.protocols import HasMatrix
from gesl.models.vectors.sllc import SLLC
from gesl.papers.metric_ranking import rank_metrics
from gesl.plot.vectors import decision_regions, matrix_map, metric_ranking, space_after, space_before
from gesl.ui.blocks import notices, say, table_downloads
from gesl.ui.charts import chart
from gesl.ui.controls import class_choice
from gesl.ui.frame import section
from gesl.ui.progress import on_request
from gesl.ui.results import Shown, require


def learned_matrix(shown: Shown) -> None:
    learned: Any = require(shown.model, HasMatrix, "This method learns no matrix.")
    matrix = (
        class_choice(shown.palette, "matrix") if len(shown.palette.classes) > 2 and learned.matrix_.ndim == 3 else 0
    )
    drawn, axes = learned, "scaled features"
    if learned.kernel_pca_:
        ways = ("Features", "Kernel components")
        way = st.segmented_control("Axes", ways, default=ways[0], required=True, key="axes", bind="query-params")
        if way == ways[0]:
            drawn = FeatureMatrix.of(learned, matrix)
            say(
                f"M was learned on kernel components. This is the nearest matrix on the features, and it accounts for "
                f"{drawn.share:.0%} of the similarity's variance among training items.",
                "small",
            )
        else:
            axes = "kernel principal components"
    chart(matrix_map(drawn, shown.examples.features, matrix), "matrix map")
    st.caption(
        f"Rows and columns are the {axes}. A cell says how much the product of two of them counts. "
        + (
            "SLLC's matrix has rank one, so every column is a multiple of every other."
            if isinstance(learned, SLLC)
            else ""
        )
    )


def regions(result: Result) -> None:
    section("Where is the boundary?", "What each model predicts all over the plane, under the validation items.")
    sides = ((result.run.curve.name, result.model), (result.run.baseline.name, result.baseline_model))
    for column, (name, model) in zip(st.columns(2, gap="medium"), sides, strict=True):
        with column:
            st.markdown(f"**{name}**")
            chart(decision_regions(model, result.run.parts.validation), f"regions {name}")


def spaces(result: Result) -> None:
    section("The items' own space, before and after learning")
    for column, name, plot in zip(
        st.columns(2, gap="medium"), ("Before", "After"), (space_before, space_after), strict=True
    ):
        with column:
            st.markdown(f"**{name}**")
            chart(plot(result.model, result.run.parts.validation), f"space {name}")


def metric_rivals(parts: Parts, repeats: int) -> None:
    say("Which metric finds the best neighbours?", "title")
    work = partial(rank_metrics, parts.without_test, repeats=repeats, seed=parts.seed)
    job = on_request("rivals", (parts.key, repeats), "Run the study", work)
    if job is None:
        st.caption("The fixed metrics, SLLC, LMNN and its variants, ITML and LEGO. The test items stay untouched.")
    elif (ranking := job.result) is not None:
        say(ranking.verdict(), "lead" if ranking.finished else "small")
        chart(metric_ranking(ranking), "ranking")
        notices(f"{method}: {why}" for method, why in ranking.refusals.items())
        st.caption(ranking.protocol())
        if job.succeeded and (rows := ranking.table()):
            table_downloads("metrics", lambda: (list(rows[0]), [list(row.values()) for row in rows]))
