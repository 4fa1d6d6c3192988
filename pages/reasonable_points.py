from functools import partial

import streamlit as st

from gesl.errors import counted
from gesl.plot.training import size_by_lambda
from gesl.inspection.space import Space, most_swayed, shown_sample, weighted_points
from gesl.ui.blocks import Markup, chart, element, say, table_downloads
from gesl.ui.controls import pick_lambda
from gesl.ui.fragments import telling_fragments
from gesl.ui.frame import heading, section, where_next
from gesl.ui.results import current_model, require_points
from gesl.ui.visit import this_visit

heading(
    "Reasonable points", "The training items that the classifier keeps. Each votes by its similarity to a new item."
)
shown, visit = current_model(), this_visit()
model, result, palette = shown.model, shown.result, shown.palette
require_points(model)
points = weighted_points(model)
wide = palette.kind != "bitmaps" and (palette.kind != "strings" or max(len(point.item) for point in points) > 24)
at_first = 12 if wide else 20 if palette.kind == "bitmaps" else 24

kept = f"The model keeps {len(points):,} of {counted(model.n_landmarks_, 'candidate')}, at λ = {model.lam_:g}."
if palette.kind == "vectors" and hasattr(model.similarity_, "gamma_"):
    kept += (
        " With SLLC one point can be enough: the learned matrix has rank one, so the similarity to any point is a "
        "multiple of the same linear score, and a second point has nothing to add."
    )
    if model.similarity_.kernel_pca_:
        kept += f" Kernel PCA stores {counted(len(model.similarity_.space_.anchors_), 'item')} besides."
say(kept, "lead")
space = None
if result is not None:
    validation = result.run.parts.validation
    items = visit.view(("sample", validation), lambda: shown_sample(validation))
    space = visit.view(("space", model, items), lambda: Space.of(model, items))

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
        swayed = most_swayed(space, point, 2 if palette.kind in ("trees", "vectors") else 3)
        others = (palette.item(space.items[index], model.classes_[space.classes[index]]) for index in swayed)
        parts += [element("hint", "Most sways"), element("several", *others)]
    cards.append(element("card", *parts))
st.html(element(f"gallery {'wide' if wide else palette.kind}", *cards))
st.caption(
    "Heaviest first. A point votes for its own class, unless it says otherwise. It most sways the "
    "validation items that are most similar to it."
)

if result is not None and result.run.settings:
    section("Fewer points as λ grows", "Click a marker to choose its λ.")
    choose = partial(pick_lambda, "path", result.run.curve.name)
    chart(size_by_lambda(result.run.curve, result.step), "path", choose, selection_mode="points")
if result is not None and palette.kind == "strings":
    telling_fragments(result, palette)
with st.expander("Download the points"):
    rows = [(point.item, point.label, point.favours, point.weight) for point in points]
    table_downloads("reasonable-points", lambda: (("item", "label", "votes_for", "weight"), rows))
where_next(("try_it", "Watch them vote"), ("guarantees", "How far to trust them"))
