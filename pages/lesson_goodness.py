import streamlit as st

from gesl.colours import LEARNED
from gesl.lessons.plane import CLUSTER_SIZE, WANTED_EPSILON, WANTED_GAMMA, Plane
from gesl.plot.lessons import plane_epsilon, plane_items, plane_phi
from gesl.ui.blocks import figures, say
from gesl.ui.lessons import lesson_chart, lesson_stage, lesson_title, question


def toggle_star(number: int) -> None:
    st.session_state["stars"] = sorted({*st.session_state["stars"]} ^ {number})


lesson_title("3. What makes a similarity good", ("lesson_learning", "4. What GESL learns"))
dials, picture, result = lesson_stage(
    "All but a share ε of the items are more like the *reasonable points* ★ of their own class, by a margin γ. Here "
    r"$K = 2e^{-\text{distance}} - 1$.",
    r"\varepsilon = \Pr_x\big[\,g(x) < \gamma\,\big],\quad",
    r"g(x) = \tfrac12\Big(\operatorname*{mean}_{\text{own }\bigstar} K(x, \bigstar)",
    r"-\ \operatorname*{mean}_{\text{other }\bigstar} K(x, \bigstar)\Big)",
)
with dials:
    gamma = st.slider("Margin γ", 0.01, 0.5, 0.05, 0.01, key="margin", bind="query-params")
    numbers = range(1, 4 * CLUSTER_SIZE + 1)
    chosen = st.multiselect("Reasonable points ★", numbers, [1, CLUSTER_SIZE + 1], key="stars", bind="query-params")
    st.markdown("Click an item in the plane to give it a star, or to take its star away.")
plane = Plane.with_points([number - 1 for number in chosen])

left, right = picture.columns(2)
with left:
    lesson_chart("The plane: near is similar", plane_items(plane, gamma), "plane", on_click=toggle_star)
if plane.goodness is None or plane.phi is None:
    with right:
        say("Choose a reasonable point of each colour.", "notice")
else:
    with right:
        lesson_chart("ϕ-space, with the margins", plane_phi(plane, plane.phi, gamma), "phi")
    with result:
        epsilon = plane.goodness.violations(gamma)
        figures((f"With {len(chosen)} points", f"ε = {epsilon:.1%}", f"fall short of γ = {gamma:g}"), colours=[LEARNED])
        lesson_chart("ε at each γ", plane_epsilon(plane.goodness, gamma), "epsilon", 265)
solved = plane.is_smallest_good(gamma)
question(
    f"How few reasonable points bring ε down to {WANTED_EPSILON:.0%}, with γ at {WANTED_GAMMA} or more?"
    + (f" These {len(chosen)} do, but fewer can." if plane.is_good(gamma) and not solved else ""),
    solved,
    "Four: one in each cluster. A straight line then parts the classes in ϕ-space, though none does in the plane. That "
    "is the theory's promise: a good similarity gives a space in which a linear classifier works.",
)
