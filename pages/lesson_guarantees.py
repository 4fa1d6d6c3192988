from functools import partial

import streamlit as st

from gesl.colours import BASELINE, LEARNED
from gesl.inspection.guarantees import edit_bound, large_number
from gesl.lessons.learning import RISKS, STRENGTHS, TEST_STEP, ScoredModel, items_to_certify
from gesl.plot.guarantees import bound_by_items, certificate_by_items
from gesl.session.versions import Origin
from gesl.ui.blocks import figures
from gesl.ui.lessons import dial, lesson_chart, lesson_stage, lesson_title, question
from gesl.ui.progress import computed

TRAINING_ITEMS, AIM = 1_000, 0.75

lesson_title("5. What a guarantee is worth", ("lesson_metrics", "6. Choosing a metric"))
dials, picture, result = lesson_stage(
    f"The bound on the loss speaks before any test, from $N_T$ = {TRAINING_ITEMS:,} training words; $κ$ and $c$ "
    "fall as β grows. The certificate speaks after $k$ mistakes in $m$ tests.",
    r"L \le L_T + \tfrac{2\kappa}{N_T} + (2\kappa + c)\sqrt{\tfrac{\ln(2/\delta)}{2N_T}}",
    r"\quad\text{error} \le \max\big\{p : \Pr[\operatorname{Bin}(m, p) \le k] \ge \delta\big\}",
)
words = Origin(("demo:words",)).read()
with dials:
    beta = dial("β · penalty on the costs", STRENGTHS, 1e-4, "strength")
    delta = dial("δ · chance of being wrong", RISKS, 0.05, "risk")
    most = len(words) - TRAINING_ITEMS
    tested = st.slider("m · test items", TEST_STEP, most, 40, TEST_STEP, key="tested", bind="query-params")
with picture:
    evidence = computed("lesson", ("evidence", beta), partial(ScoredModel.of, words, TRAINING_ITEMS, beta))
    theory, test = st.columns(2)
bound, scores = edit_bound(evidence.model.similarity_, delta), evidence.certificates(delta, tested)
with theory:
    lesson_chart("The stability bound", bound_by_items(bound, evidence.held_out_loss), "bound")
with test:
    measured, certified = zip(*scores.values(), strict=True)
    lesson_chart("The certificate", certificate_by_items(list(scores), measured, certified, tested), "test")
accuracy, at_least = scores[tested]
with result:
    verdict = f"vacuous: over {bound.trivial:.2f}" if bound.vacuous else f"of use: under {bound.trivial:.2f}"
    figures(
        ("Bound on the loss", large_number(bound.value), verdict),
        ("Measured loss", f"{evidence.held_out_loss:.3f}", ""),
        ("Certified accuracy", f"{at_least:.1%}", f"with probability {1 - delta:.1%}"),
        ("Measured accuracy", f"{accuracy:.1%}", ""),
        colours=(LEARNED, BASELINE) * 2,
    )
enough = items_to_certify(scores, AIM)
question(
    f"Can any β make the bound say something? And how many test items certify an accuracy of {AIM:.0%}?",
    at_least >= AIM,
    "No β can: a larger one shrinks the bound, but ruins the accuracy first. "
    + (f"Here every test of {enough:,} items or more certifies it. " if enough else "Here even the full test fails. ")
    + "But sliding until the certificate pleases you voids it: fix the test's size first.",
)
