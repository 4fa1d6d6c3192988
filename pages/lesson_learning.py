from functools import partial

import streamlit as st

from gesl.kinds import KINDS
from gesl.lessons.learning import CODES, LOOK_ALIKES, misread_codes, recover_costs
from gesl.plot.costs import cost_map
from gesl.plot.lessons import weight_profiles
from gesl.ui.blocks import chart, figures
from gesl.ui.frame import heading, where_next
from gesl.ui.lessons import dial, question
from gesl.ui.progress import computed

misread = ", ".join(f"`{item}`" for item in misread_codes(3, 0).items[:3])
confusions = ", ".join(f"`{pair[0]}` with `{pair[1]}`" for pair in LOOK_ALIKES)
heading(
    "4. What GESL learns",
    f"A poor scanner reads {len(CODES)} codes, and confuses {confusions}. "
    f"So `{CODES[0]}` comes out as {misread}. GESL sees only which readings share a code. Can it find the confusions?",
)
columns = st.columns(4, gap="large")
with columns[0]:
    beta = dial("β · penalty on the costs", (1e-5, 1e-4, 1e-3, 0.01, 0.1, 1.0, 10.0), 1e-4, "penalty")
with columns[1]:
    eta = dial(r"$\eta_\gamma$ · margin", (0.05, 0.1, 0.3, 0.5, 1.0, 2.0), 0.5, "gap")
with columns[2]:
    alpha = dial("α · share of items paired", (0.01, 0.03, 0.1, 0.2, 0.4), 0.01, "share")
with columns[3]:
    lam = dial("λ · price of a point", (0.01, 0.1, 0.3, 1.0, 3.0, 10.0, 20.0), 1.0, "price")
found = computed("lesson", (beta, eta, alpha, lam), partial(recover_costs, beta, eta, alpha, lam))

heat, weights = st.columns(2, gap="large")
with heat:
    axis = [0, *(found.view.alphabet.index(symbol) + 1 for symbol in "".join(LOOK_ALIKES))]
    chart(cost_map(found.view, axis, KINDS["strings"]).update_layout(height=400), "planted")
    st.caption("The learned costs. Look-alikes are neighbours, so the planted swaps lie beside the diagonal.")
with weights:
    figures(
        ("Confusions found", f"{found.recovered} of {len(found.planted)}", "cheaper than any other change"),
        ("Accuracy", f"{found.accuracy:.1%}", f"after {found.pairs:,} pairs"),
    )
    chart(weight_profiles(found.sparse, found.dense), "weights")
    st.caption(
        "L1 charges the same for every unit of weight, so an item that adds too little gets exactly none. Under L2 a "
        "small weight is nearly free, so every item gets some."
    )
question(
    "Find settings under which all the confusions are cheaper than any other change. Which dials get you there?",
    found.recovered == len(found.planted),
    "More pairs (α) or a heavier penalty (β). With few pairs and a light penalty, the costs fit accidents of the "
    r"sample. A wider margin $\eta_\gamma$ raises the costs that tell codes apart. λ changes no cost at all: it only "
    "decides how many points the classifier keeps.",
)
where_next(("lesson_guarantees", "5. What a guarantee is worth"))
