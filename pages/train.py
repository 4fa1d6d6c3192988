from functools import partial

import streamlit as st

from gesl.choices import MEASURES
from gesl.colours import BASELINE, LEARNED
from gesl.inspection.space import confusion
from gesl.model_selection.measures import Accuracy, commonest_share
from gesl.models.costs import GESL
from gesl.models.protocols import similarity_of
from gesl.paths import page_file
from gesl.plot.training import accuracy_by_size, confusion_matrix, convergence
from gesl.ui.blocks import figures, notices, say, this_session
from gesl.ui.charts import chart
from gesl.ui.controls import pick_model
from gesl.ui.frame import heading, section, where_next
from gesl.ui.model_files import downloads, model_opener
from gesl.ui.results import Shown, current_result, field_beside, size_text
from gesl.ui.run_list import run_list
from gesl.ui.tuner import tuner
from gesl.ui.vector_panels import regions

session = this_session()
heading("Train", session.request.method.about)
result, palette = current_result()
run, model, learned, validation = result.run, result.model, similarity_of(result.model), result.run.parts.validation

cards = []
for curve, step in result.sides:
    accuracy, size = Accuracy.of(curve.credits[step], validation, curve.measure), curve.models[step].size_
    cards += [
        (
            f"{curve.name} {MEASURES[curve.measure]}",
            f"{accuracy.value:.1%}",
            f"in validation; 95%: {accuracy.interval}",
        ),
        (f"{curve.name} size", f"{size.number:,}", size_text(curve.models[step]).partition(" ")[2]),
    ]
guess = ("Commonest class", f"{commonest_share(validation.required_labels()):.1%}", "of the validation items")
figures(*cards, guess, colours=(LEARNED, LEARNED, BASELINE, BASELINE))
say(result.verdict(), "lead")

plot = accuracy_by_size(run.curve, [(run.baseline, BASELINE), *field_beside(Shown.of(result))], result.step)
chart(plot, "sizes", partial(pick_model, result))
st.caption(
    f"Each marker is one model: click it to choose it. The scores are on {len(validation):,} validation items. "
    "Those also chose among the models, so the scores lean a little high; the Guarantees page scores the test items."
    if run.request
    else "The opened model may have been trained on some of these validation items, which would flatter it."
)
notices(model.notices_)

if len(session.data.features) == 2:
    regions(result)

with st.container(width=560):
    section("Which classes does it confuse?", "The validation items, by their true and their predicted class.")
    chart(
        confusion_matrix(
            session.view(("confusion", model, run.parts.key), lambda: confusion(model, validation)), model.classes_
        ),
        "confusion",
    )
st.page_link(page_file("scores"), label="The score by class, group and distance", icon=":material/arrow_forward:")
if isinstance(learned, GESL):
    with st.expander(
        f"The solver's objective, {learned.objective_:.4g}, is proven within {learned.duality_gap_:.3%} of the best"
    ):
        chart(convergence(learned.history_, learned.tol), "convergence")

section("Search for better settings", "The search sees the training and validation items, and never the test items.")
tuner(session)
section("Your runs")
run_list(session, result)
section("Save, or open a model")
downloads(session, result)
model_opener(session)
where_next(("data", "Bring your own data"), ("costs", "See what was learned"), ("try_it", "Try an item"))
