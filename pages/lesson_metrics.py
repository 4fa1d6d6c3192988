from functools import partial

import streamlit as st

from gesl.colours import BASELINE, LEARNED
from gesl.lessons.metrics import MAX_STRETCH, learned_ellipse, rings, under_mahalanobis, under_minkowski
from gesl.plot.vectors import decision_regions, minkowski_balls, neighbourhood
from gesl.ui.blocks import chart, figures
from gesl.ui.frame import heading, section, where_next
from gesl.ui.lessons import dial, question
from gesl.ui.progress import computed

AIM = 0.97

heading(
    "6. Choosing a metric", "For numbers too, what counts as near is a choice, and it decides what a classifier can do."
)

section("Minkowski balls", "The shape holds everything within distance 1. Its power p says how the axes are combined.")
ball, stripes = st.columns((2, 3), gap="large")
with ball:
    p = dial("p", (0.3, 0.5, 1.0, 1.5, 2.0, 4.0, 10.0, "inf"), 2.0, "power")
    chart(minkowski_balls(p).update_layout(height=300), "balls")
with stripes:
    level = under_minkowski(p)
    st.markdown(f"Three nearest neighbours get **{level.accuracy:.1%}** of new points right.")
    chart(neighbourhood(level).update_layout(height=330), "level stripes")


def let_lmnn_choose() -> None:
    stretch, angle = learned_ellipse()
    st.session_state.update(stretch=round(stretch * 2) / 2, angle=round(angle))


section("A Mahalanobis ellipse", "A matrix M stretches and turns the ball. Metric learning finds M from the labels.")
controls, stripes = st.columns((2, 3), gap="large")
with controls:
    stretch = st.slider("Stretch", 1.0, MAX_STRETCH, 1.0, 0.5, format="%.1f", key="stretch", bind="query-params")
    angle = st.slider("Angle", 0, 180, 120, format="%d°", key="angle", bind="query-params")
    st.button("Let LMNN choose", on_click=let_lmnn_choose)
    slanted = under_mahalanobis(stretch, angle)
    figures(
        ("This ellipse", f"{slanted.accuracy:.1%}", "right, by 3 neighbours"),
        ("A circle", f"{slanted.euclidean_accuracy:.1%}", "the usual distance"),
        colours=(LEARNED, BASELINE),
    )
with stripes:
    chart(neighbourhood(slanted), "slanted stripes")
question(
    f"Which ellipse gets {AIM:.0%} of the points right?",
    slanted.accuracy >= AIM,
    "A long one that lies along the stripes. Then the direction that says nothing about the class hardly counts.",
)

section(
    "The rings", "No matrix can bend a boundary. Kernel PCA first moves the points to where a straight one will do."
)
controls, plane = st.columns((2, 3), gap="large")
with controls:
    mapped = st.toggle("Kernel PCA first", key="kernel", bind="query-params")
    fitted = computed("lesson", ("rings", mapped), partial(rings, mapped))
    figures(("SLLC on the rings", f"{fitted.accuracy:.1%}", "on held-out points"), colours=(LEARNED,))
with plane:
    chart(decision_regions(fitted.model, fitted.test), "rings")
where_next(("train", "Train a model"), ("data", "Bring your own data"))
