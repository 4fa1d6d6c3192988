from functools import partial

import streamlit as st

from gesl.errors import counted
from gesl.plot.style import BASELINE, LEARNED
from gesl.plot.training import accuracy_by_size, confusion_matrix, convergence
from gesl.inspection.space import confusion
from gesl.theory.certificate import accuracy_interval
from gesl.ui.blocks import chart, figures, notices, say
from gesl.ui.controls import pick_lambda
from gesl.ui.frame import heading, section, where_next
from gesl.ui.model_files import downloads, model_opener
from gesl.ui.results import current_result
from gesl.ui.run_list import run_list
from gesl.ui.tuner import tuner
from gesl.ui.vector_panels import regions
from gesl.ui.visit import this_visit

visit = this_visit()
heading(
    "Train",
    "SLLC learns a similarity for your table of numbers, then classifies by a few telling examples."
    if visit.data.kind == "vectors"
    else "GESL learns what edits should cost for your strings, trees or digits, then classifies by a few telling "
    "examples.",
)
result, palette = current_result()
run, model, learned = result.run, result.model, result.model.similarity_
baseline, at = run.baseline, result.baseline_step

cards = []
for curve, step in ((run.curve, result.step), (baseline, at)):
    low, high = accuracy_interval(curve.right[step])
    cards += [
        (f"{curve.name} accuracy", f"{curve.accuracies[step]:.1%}", f"95% interval: {low:.1%} to {high:.1%}"),
        (f"{curve.name} size", f"{curve.sizes[step]:,}", f"reasonable point{'s' * int(curve.sizes[step] != 1)}"),
    ]
figures(*cards, colours=(LEARNED, LEARNED, BASELINE, BASELINE))
say(result.verdict(), "lead")
plot = accuracy_by_size(run.curve, [(baseline, BASELINE)], result.step)
chart(plot, "sizes", partial(pick_lambda, "sizes", run.curve.name), selection_mode="points")
st.caption(
    f"Each marker is the model for one λ: click one to choose it. The scores are on "
    f"{counted(len(run.parts.validation), 'validation item')}. Those also chose λ, so the scores lean a little high; "
    "the Guarantees page scores the untouched test items."
    if run.settings
    else "The opened model may have been trained on some of these validation items, which would flatter it."
)
notices(model.notices_)

if len(visit.data.features) == 2:
    regions(result)
has_history = hasattr(learned, "duality_gap_")
mistakes, solver = st.columns(2, gap="large") if has_history else (st.container(width=560), st.container())
with mistakes:
    section("Which classes does it confuse?", "The validation items, by their true and their predicted class.")
    chart(
        confusion_matrix(
            visit.view(("confusion", result), lambda: confusion(model, run.parts.validation)), model.classes_
        ),
        "confusion",
    )
with solver:
    if has_history:
        proof = f"The objective, {learned.objective_:.4g}, is proven within {learned.duality_gap_:.3%} of the best."
        section("Did the solver converge?", proof)
        chart(convergence(learned.history_, learned.tol), "convergence")

section("Search for better settings", "The search sees the training and validation items, and never the test items.")
tuner(visit)
section("This visit's runs")
run_list(visit, result)
section("Save, or open a model")
downloads(visit, result)
model_opener(visit)
where_next(("data", "Bring your own data"), ("costs", "See what was learned"), ("try_it", "Try an item"))
