from functools import partial

import streamlit as st

from gesl.inspection.guarantees import HeldOutPairs
from gesl.models.costs import GESL
from gesl.models.protocols import HasCosts, HasProfiles, part_with
from gesl.plot.costs import pair_histogram
from gesl.ui.blocks import this_session
from gesl.ui.charts import chart
from gesl.ui.cost_panels import cost_explorer, script_playground
from gesl.ui.frame import heading, section, where_next
from gesl.ui.profile_panels import logo_explorer
from gesl.ui.results import current_model, require
from gesl.ui.vector_panels import learned_matrix

session = this_session()
if session.data.features:
    heading("Costs", "Vectors have no edits to price. What is learned instead is the matrix M of the similarity xᵀMx′.")
elif session.request.method.role == "profiles":
    heading("Costs", "Each position of each point has its own costs, so a symbol can matter in one place alone.")
else:
    heading("Costs", "What each edit costs. Cheap edits happen within a class, and dear ones tell the classes apart.")
shown = current_model()
result, examples = shown.result, shown.examples

if not shown.palette.kind.has_edits:
    learned_matrix(shown)
elif part_with(shown.model, HasProfiles):
    logo_explorer(shown)
else:
    learned = require(shown.model, HasCosts, "This method has no matrix of edit costs.")
    trained_on = result.run.parts.train if result is not None and result.run.request else None
    cost_explorer(learned, shown.palette, examples if trained_on is None else trained_on, "run")

    section("Follow a script", r"$e_G$ adds up the costs of one shortest script, and $K_G = 2\exp(-e_G) - 1$.")
    script_playground(learned, examples, "run")

    if result is not None and isinstance(learned, GESL) and len(examples) > 1:
        section(
            "Do the costs part the classes?",
            "Random pairs of validation items. Training asks that pairs of one class cost at most $B_2$, and that "
            "pairs of two classes cost at least $B_1$.",
        )
        pairs = session.view(("pairs", learned, result.run.parts.key), partial(HeldOutPairs.of, learned, examples))
        chart(pair_histogram(pairs.costs, pairs.alike, learned.b2_, learned.b1_), "pair costs")
        alike, unlike = pairs.shares_met(learned.b2_, learned.b1_)
        st.caption(
            f"{alike:.0%} of the alike pairs cost at most $B_2$ = {learned.b2_:.2f}, and {unlike:.0%} of the unlike "
            f"ones at least $B_1$ = {learned.b1_:.2f}. Overlap does no harm if the averages differ, since the "
            "classifier weighs many similarities."
        )
where_next(("phi_space", "See the items as the classifier does"), ("own_costs", "Set costs yourself"))
