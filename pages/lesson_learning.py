from functools import partial

import streamlit as st

from gesl.colours import BASELINE, LEARNED
from gesl.lessons.learning import CODES, GAPS, LOOK_ALIKES, PENALTIES, PRICES, SHARES, recover_costs
from gesl.plot.lessons import recovered_costs, recovered_sizes, weight_profiles
from gesl.ui.blocks import figures
from gesl.ui.lessons import dial, lesson_chart, lesson_stage, lesson_title, question
from gesl.ui.progress import computed

beside = lesson_title("4. What GESL learns", ("lesson_guarantees", "5. What a guarantee is worth"))
shown = beside.segmented_control(
    "Beside the costs", ("Accuracy", "Weights"), default="Accuracy", required=True, key="beside", bind="query-params",
    label_visibility="collapsed",
)  # fmt: skip
confused = ", ".join("`{}`/`{}`".format(*two) for two in LOOK_ALIKES)
dials, picture, result = lesson_stage(
    f"A scanner misreads {len(CODES)} codes, and confuses {confused}. GESL "
    "knows only which of $n$ pairs are alike. $e_C$ sums the costs $C$ of a pair's edits.",
    r"\min_{C \ge 0,\ B}\ \frac1n \sum_{\text{alike}} \big[e_C - B\big]_+",
    r"+\ \frac1n \sum_{\text{unlike}} \big[B + \eta_\gamma - e_C\big]_+",
    r"+\ \beta \lVert C \rVert^2",
    r"\quad\scriptstyle \max(0,\ \ln 2 - \eta_\gamma)\ \le\ B\ \le\ \ln 2",
)
with dials:
    alpha = dial("α · share of items paired", SHARES, 0.01, "share")
    beta = dial("β · penalty on the costs", PENALTIES, 1e-4, "penalty")
    eta = dial(r"$\eta_\gamma$ · margin", GAPS, 0.1, "gap")
    lam = dial("λ · price of a point", PRICES, 10.0, "price")
with picture:
    recovery = computed("lesson", (beta, eta, alpha, lam), partial(recover_costs, beta, eta, alpha, lam))
    left, right = st.columns(2)
with left:
    lesson_chart("Cost from row to column", recovered_costs(recovery), "planted")
with right:
    if shown == "Weights":
        lesson_chart("L1 leaves most items out", weight_profiles(recovery.sparse, recovery.dense), "weights")
    else:
        lesson_chart("Accuracy against size", recovered_sizes(recovery), "sizes")
planted, (size, baseline) = 2 * len(LOOK_ALIKES), recovery.levenshtein.within(recovery.size)
with result:
    figures(
        ("Confusions found", f"{len(recovery.found)} of {planted}", f"outlined; {recovery.pairs:,} pairs"),
        ("GESL", f"{recovery.accuracy:.1%}", f"with {recovery.size} points"),
        ("Levenshtein, no larger", f"{baseline:.1%}", f"at best, with {size} points"),
        colours=("transparent", LEARNED, BASELINE),
    )
question(
    "Make each symbol's look-alike its cheapest change. Which dial always gets you there?",
    len(recovery.found) == planted,
    r"α. With few pairs the costs fit accidents of the sample; with more, they find the scanner. A wider $\eta_\gamma$ "
    "raises the costs and a heavier β lowers them. λ changes no cost: it only decides how many points are kept.",
)
