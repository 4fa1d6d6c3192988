import streamlit as st

from gesl.ui.frame import heading, section, where_next
from gesl.ui.guarantee_panels import certificate, goodness, stability
from gesl.ui.results import current_result

heading("Guarantees", "What the theory promises, what is measured, and what a test can certify.")
result, palette = current_result()
delta = st.select_slider(
    "δ · the chance that a guarantee fails",
    (0.001, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2),
    0.05,
    key="delta",
    bind="query-params",
    width=360,
)

section("What does the stability bound promise?")
stability(result, palette, delta)
section(
    "Is the similarity good?",
    "A similarity is (ε, γ, τ)-good if all but a share ε of the items are more similar, by a margin γ, to the "
    "reasonable points of their own class than to the others. Lower curves are better.",
)
goodness(result, palette, delta)
section("What does the test certify?")
certificate(result, delta)
where_next(("compare", "Repeat the comparison"), ("lesson_guarantees", "What a guarantee is worth"))
