from functools import partial

import streamlit as st

from gesl.errors import counted
from gesl.inspection.profiles import logo
from gesl.inspection.space import most_swayed, weighted_points
from gesl.models.protocols import HasProfiles, part_with
from gesl.models.vectors.sllc import SLLC
from gesl.plot.training import size_by_lambda
from gesl.ui.blocks import Markup, element, in_address, say, table_downloads
from gesl.ui.charts import chart
from gesl.ui.controls import pick_model
from gesl.ui.frame import heading, section, where_next
from gesl.ui.profile_panels import motif_table, profile_picture
from gesl.ui.results import current_model, require_points, size_text

heading(
    "Reasonable points", "The training items that the classifier keeps. Each votes by how a new item compares with it."
)
shown = current_model()
model, result, palette, kind = require_points(shown.model), shown.result, shown.palette, shown.palette.kind
points = weighted_points(model)
wide = not kind.is_compact([point.item for point in points])
at_first = 12 if wide else 24

has_profiles = part_with(model, HasProfiles) is not None
summary = f"The model keeps {size_text(model)}. Colour shows where each point decides."
if not has_profiles:
    summary = f"The model keeps {len(points):,} of {counted(model.n_landmarks_, 'candidate')}, at λ = {model.lam_:g}."
if part_with(model, SLLC):
    summary += (
        " With SLLC one point can be enough: the learned matrix has rank one, so the similarity to any point is a "
        "multiple of the same linear score, and a second point has nothing to add."
    )
    if model.similarity_.kernel_pca_:
        summary += f" Kernel PCA stores {counted(len(model.similarity_.space_.anchors_), 'item')} besides."
say(summary, "lead")
space = None if result is None else shown.space()

with st.container(horizontal=True, vertical_alignment="bottom"):
    only = st.selectbox("Of the class", palette.classes, None, placeholder="Any", width=220, key="of", **in_address())
    chosen = [point for point in points if only in (None, str(point.label))]
    if len(chosen) > at_first and not st.toggle(f"Show all {len(chosen):,}", key="every", bind="query-params"):
        chosen = chosen[:at_first]

cards = []
for point in chosen:
    width, colour = abs(point.weight / (points[0].weight or 1)), palette.colour(point.favours)
    parts = [
        profile_picture(logo(model, point.index), shown) if has_profiles else palette.item(point.item, point.label),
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
    "validation items that get the most of its vote."
)

if result is not None and result.run.request and not has_profiles:
    section("Fewer points as λ grows", "Click a marker to choose its λ.")
    chart(size_by_lambda(result.run.curve, result.step), "path", partial(pick_model, result))
if result is not None and (has_profiles or (kind.has_edits and not kind.is_pictured)):
    motif_table(result, palette)
with st.expander("Download the points"):
    rows = [(point.item, point.label, point.favours, point.weight) for point in points]
    table_downloads("reasonable-points", lambda: (("item", "label", "votes_for", "weight"), rows))
where_next(("try_it", "Watch them vote"), ("guarantees", "How far to trust them"))
