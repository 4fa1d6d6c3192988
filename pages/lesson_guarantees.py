from functools import partial

import streamlit as st

from gesl.inspection.guarantees import edit_bound, large_number
from gesl.lessons.learning import ScoredModel
from gesl.plot.guarantees import bound_by_items, certificate_by_items
from gesl.session.versions import Origin
from gesl.ui.blocks import chart, figures
from gesl.ui.frame import heading, where_next
from gesl.ui.lessons import dial, question
from gesl.ui.progress import computed

TRAINING_ITEMS, AIM = 1_000, 0.75

heading(
    "5. What a guarantee is worth",
    f"A model is trained on {TRAINING_ITEMS:,} English and French words. The stability bound speaks before any test, "
    "for the worst data that there could be. A certificate speaks after a test, for this one model.",
)
words = Origin(("demo:words",)).read()
columns = st.columns(3, gap="large")
with columns[0]:
    beta = dial("β · penalty on the costs", (1e-5, 1e-4, 1e-3, 0.01, 0.1, 1.0, 100.0, 1e4, 1e6), 1e-4, "strength")
with columns[1]:
    delta = dial("δ · chance that a guarantee fails", (0.001, 0.01, 0.05, 0.1, 0.2), 0.05, "risk")
tested = columns[2].slider("Test items", 20, len(words) - TRAINING_ITEMS, 40, 20, key="tested", bind="query-params")
evidence = computed("lesson", ("evidence", beta), partial(ScoredModel.of, words, TRAINING_ITEMS, beta))
bound, score = edit_bound(evidence.model.similarity_, delta), evidence.score_on(tested)

theory, test = st.columns(2, gap="large")
with theory:
    figures(
        (
            "The bound on the loss",
            large_number(bound.value),
            f"{'vacuous' if bound.vacuous else 'of use'}: {bound.trivial:.2f} is known without it",
        ),
        ("The measured loss", f"{evidence.held_out_loss:.3f}", "on pairs of new words"),
    )
    chart(bound_by_items(bound, evidence.held_out_loss), "bound")
with test:
    figures(
        ("Certified accuracy", f"{score.certified_accuracy(delta):.1%}", f"at least, with probability {1 - delta:.1%}"),
        ("Measured accuracy", f"{score.accuracy:.1%}", f"on {tested:,} new words"),
    )
    scores = [evidence.score_on(size) for size in range(20, len(evidence.correct) + 1, 20)]
    certified = [one.certified_accuracy(delta) for one in scores]
    chart(
        certificate_by_items([one.items for one in scores], [one.accuracy for one in scores], certified, tested), "test"
    )
question(
    f"Can any β make the bound say something? And how many test items certify an accuracy of {AIM:.0%}?",
    score.certified_accuracy(delta) >= AIM,
    "No β can. A larger one shrinks the bound, but squeezes the costs to nothing first, and the accuracy with them. "
    "The bound shows that learning converges, and what that depends on; it is no figure to quote. A few hundred test "
    "items certify the model, or fewer with luck, if they played no part in choosing it. Sliding until the certificate "
    "pleases you, as here, breaks that rule: fix the test's size first.",
)
where_next(("lesson_metrics", "6. Choosing a metric"), ("guarantees", "The guarantees for your own model"))
