from functools import partial

import streamlit as st

from gesl.errors import counted
from gesl.inspection.space import PLOTTED_ITEMS, Space, most_swayed, weighted_points
from gesl.model_selection.splits import sample
from gesl.models.vectors.sllc import SLLC
from gesl.plot.training import size_by_lambda
from gesl.ui.blocks import Markup, chart, element, say, table_downloads, this_session
from gesl.ui.controls import pick_model
from gesl.ui.fragments import fragment_table
from gesl.ui.frame import heading, section, where_next
from gesl.ui.results import current_model, require_votes

heading(
    "Reasonable points", "The training items that the classifier keeps. Each votes by its similarity to a new item."
)
shown, session = current_model(), this_session()
model, result, palette, kind = require_votes(shown.model), shown.result, shown.palette, shown.palette.kind
points = weighted_points(model)
wide = not kind.is_compact([point.item for point in points])
at_first = 12 if wide else 24

summary = f"The model keeps {len(points):,} of {counted(model.n_landmarks_, 'candidate')}, at λ = {model.lam_:g}."
if isinstance(model.similarity_, SLLC):
    summary += (
        " With SLLC one point can be enough: the learned matrix has rank one, so the similarity to any point is a "
        "multiple of the same linear score, and a second point has nothing to add."
    )
    if model.similarity_.kernel_pca_:
        summary += f" Kernel PCA stores {counted(len(model.similarity_.space_.anchors_), 'item')} besides."
say(summary, "lead")
space = None
if result is not None:
    items = sample(result.run.parts.validation, PLOTTED_ITEMS)
    space = session.view(("space", model, result.run.parts.key), lambda: Space.of(model, items))

with st.container(horizontal=True, vertical_alignment="bottom"):
    only = st.selectbox("Of the class", palette.classes, None, placeholder="Any", width=220)
    chosen = [point for point in points if only in (None, str(point.label))]
    if len(chosen) > at_first and not st.toggle(f"Show all {len(chosen):,}", key="all points"):
        chosen = chosen[:at_first]

cards = []
for point in chosen:
    width, colour = abs(point.weight / points[0].weight), palette.colour(point.favours)
    parts = [
        palette.item(point.item, point.label),
        element("facts", palette.chip(point.label), element("", f"weight {abs(point.weight):.2f}")),
        Markup(f'<div class="bar" style="width:{width:.0%};background:{colour}"></div>'),
    ]
    if point.weight < 0 or point.favours != point.label:
        parts.append(element("hint", f"Votes {'for' if point.weight > 0 else 'against'} {point.favours}"))
    if space is not None:
        swayed = most_swayed(space, point, 2 if wide else 3)
        others = (palette.item(space.items[index], model.classes_[space.classes[index]]) for index in swayed)
        parts += [element("hint", "Most sways"), element("several", *others)]
    cards.append(element("card", *parts))
st.html(element(f"gallery {'wide' if wide else kind.name}", *cards))
st.caption(
    "Heaviest first. A point votes for its own class, unless it says otherwise. It most sways the "
    "validation items that are most similar to it."
)

if result is not None and result.run.request:
    section("Fewer points as λ grows", "Click a marker to choose its λ.")
    choose = partial(pick_model, "path", result)
    chart(size_by_lambda(result.run.curve, result.step), "path", choose, selection_mode="points")
if result is not None and kind.has_edits and not kind.is_pictured:
    fragment_table(result, palette)
with st.expander("Download the points"):
    rows = [(point.item, point.label, point.favours, point.weight) for point in points]
    table_downloads("reasonable-points", lambda: (("item", "label", "votes_for", "weight"), rows))
where_next(("try_it", "Watch them vote"), ("guarantees", "How far to trust them"))
