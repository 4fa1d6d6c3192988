from functools import partial

import streamlit as st

from gesl.colours import BASELINE, LEARNED
from gesl.lessons import metrics
from gesl.plot.vectors import decision_regions, minkowski_balls, neighbourhood
from gesl.ui.blocks import figures
from gesl.ui.lessons import dial, lesson_chart, lesson_stage, lesson_title, question
from gesl.ui.progress import computed

AIM = metrics.WANTED_ACCURACY


def beside_a_circle(name: str, found: metrics.Neighbourhood) -> None:
    figures(
        (name, f"{found.accuracy:.1%}", "right, by 3 neighbours"),
        ("A circle", f"{found.euclidean_accuracy:.1%}", "the usual distance"),
        colours=(LEARNED, BASELINE),
    )


def balls() -> None:
    dials, picture, result = lesson_stage(
        "For numbers too, what counts as near is a choice. Minkowski's power $p$ says how the axes are combined.",
        r"d_p(x, x') = \Big(\sum\nolimits_i \lvert x_i - x'_i \rvert^p\Big)^{1/p}",
    )
    with dials:
        p = dial("p · power", metrics.POWERS, 2.0, "power")
    level, (left, right) = metrics.under_minkowski(p), picture.columns((2, 3))
    with left:
        lesson_chart("Everything within distance 1", minkowski_balls(p), "balls")
    with right:
        lesson_chart("The three nearest, on level stripes", neighbourhood(level), "level stripes")
    with result:
        beside_a_circle("This ball", level)
    question(
        "Which p gets the most new points right?",
        p == metrics.best_power(),
        "One below 1. Its ball reaches out along the axes, and so along these stripes, where the class stays the same.",
    )


def let_lmnn_choose() -> None:
    stretch, angle = metrics.learned_ellipse()
    st.session_state.update(stretch=round(stretch * 2) / 2, angle=round(angle))


def ellipses() -> None:
    dials, picture, result = lesson_stage(
        "Mahalanobis's matrix $M$ stretches and turns the ball. Metric learning finds $M$ from the labels.",
        r"d_M(x, x') = \sqrt{(x - x')^\top M\, (x - x')}",
    )
    with dials:
        most = metrics.MAX_STRETCH
        stretch = st.slider("Stretch", 1.0, most, 1.0, 0.5, format="%.1f", key="stretch", bind="query-params")
        angle = st.slider("Angle", 0, 180, 120, format="%d°", key="angle", bind="query-params")
        st.button("Let LMNN choose", on_click=let_lmnn_choose)
    slanted = metrics.under_mahalanobis(stretch, angle)
    with picture:
        lesson_chart("The three nearest, on slanted stripes", neighbourhood(slanted), "slanted stripes")
    with result:
        beside_a_circle("This ellipse", slanted)
    question(
        f"Which ellipse gets {AIM:.0%} of the points right?",
        slanted.accuracy >= AIM,
        "A long one that lies along the stripes. Then the direction that says nothing about the class hardly counts.",
    )


def rings() -> None:
    dials, picture, result = lesson_stage(
        r"SLLC learns the matrix $M$ of a similarity. The map $\psi$ leaves a point where it is, or is kernel PCA.",
        r"K_M(x, x') = \psi(x)^\top M\, \psi(x')",
    )
    mapped = dials.toggle("Kernel PCA first", key="kernel", bind="query-params")
    with picture:
        fitted = computed("lesson", ("rings", mapped), partial(metrics.rings, mapped))
        lesson_chart("What SLLC predicts", decision_regions(fitted.model, fitted.test), "rings")
    with result:
        figures(("SLLC on the rings", f"{fitted.accuracy:.1%}", "of the points shown"), colours=(LEARNED,))
    question(
        f"What gets {AIM:.0%} of the rings' points right?",
        fitted.accuracy >= AIM,
        "No matrix can bend a boundary. Kernel PCA first moves the points to where a straight one will do.",
    )


PARTS = {"Balls": balls, "Ellipses": ellipses, "Rings": rings}
PART_OF = {"stretch": "Ellipses", "angle": "Ellipses", "kernel": "Rings"}

# A link that sets a dial, and names no part, opens that dial's part.
named = [part for name, part in PART_OF.items() if name in st.query_params]
if named and "part" not in st.query_params and "part" not in st.session_state:
    st.session_state["part"] = named[0]
beside = lesson_title("6. Choosing a metric", ("lesson_positions", "7. Why one matrix cannot see positions"))
part = beside.segmented_control(
    "Part", PARTS, default="Balls", required=True, key="part", bind="query-params", label_visibility="collapsed"
)
PARTS[part]()
