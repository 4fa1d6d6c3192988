import streamlit as st

from gesl.colours import LEARNED
from gesl.lessons.plane import CLUSTER_SIZE, Plane
from gesl.plot.guarantees import goodness_curves
from gesl.plot.lessons import plane_items, plane_phi
from gesl.ui.blocks import chart, say, selected_values
from gesl.ui.frame import heading, where_next
from gesl.ui.lessons import question

heading(
    "3. What makes a similarity good",
    "A similarity is good if most items are more similar, on average, to a few *reasonable points* of their own class "
    "than to those of the other. The margin γ says by how much, and ε is the share of items that fall short.",
)


def toggle_star(key: str) -> None:
    st.session_state["stars"] = sorted({*st.session_state["stars"]} ^ {*selected_values(st.session_state[key])})
    st.session_state["clicks"] += 1


stars, margin = st.columns(2, gap="large")
numbers = range(1, 4 * CLUSTER_SIZE + 1)
label = "Reasonable points: click an item to add or remove it"
chosen = stars.multiselect(label, numbers, [1, CLUSTER_SIZE + 1], key="stars", bind="query-params")
gamma = margin.slider("Margin γ", 0.01, 0.5, 0.05, 0.01, key="margin", bind="query-params")
plane = Plane.with_points([number - 1 for number in chosen])

with stars:
    # A new key drops the last click's selection, so that the same item can be clicked again.
    key = f"plane {st.session_state.setdefault('clicks', 0)}"
    chart(plane_items(plane, gamma), key, lambda: toggle_star(key), selection_mode="points")
    st.caption("The plane, where no straight line parts the classes. Near items are similar.")
if plane.goodness is None or plane.phi is None:
    with margin:
        say("Choose a reasonable point of each colour.", "notice")
    st.stop()
with margin:
    chart(plane_phi(plane, plane.phi, gamma), "phi")
    st.caption("The ϕ-space that these points give, with the boundary and its margins.")

epsilon = plane.goodness.violations(gamma)
curve, task = st.columns(2, gap="large")
with curve:
    st.markdown(f"**ε = {epsilon:.0%}** of the items fall short of γ = {gamma:g}.")
    chart(
        goodness_curves([("These points", plane.goodness, LEARNED)], 1, gamma).update_layout(showlegend=False),
        "epsilon",
    )
with task:
    question(
        "How few reasonable points bring ε down to 10%, with γ at 0.05 or more?",
        epsilon <= 0.1 and gamma >= 0.05,
        "Four: one near the middle of each cluster. Then a straight line parts the classes in ϕ-space, though none "
        "does in the plane. This is the theory's promise: a good similarity gives a space in which a linear classifier "
        "works. A larger γ asks for more, so ε rises with it.",
    )
where_next(("lesson_learning", "4. What GESL learns"))
