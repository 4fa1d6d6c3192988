import streamlit as st

from gesl.errors import counted
from gesl.inspection.space import PLOTTED_ITEMS, classifier_row, spread_out, telling_pair, weighted_points
from gesl.model_selection.splits import sample
from gesl.models.protocols import HasPoints, HasProfiles, part_with
from gesl.plot.space import space_map
from gesl.ui.blocks import EndOfPage, element, in_address, say, table
from gesl.ui.charts import selected_in
from gesl.ui.controls import class_choice
from gesl.ui.frame import heading, section, where_next
from gesl.ui.results import Shown, current_result, require_points
from gesl.ui.vector_panels import spaces

ALONG, PCA, POINTS = "Along the classifier", "PCA", "Chosen points"
ABOUT = {
    ALONG: "From left to right is the classifier's score. The solid line is its boundary, and the dashed lines are "
    "its margins at −1 and 1.",
    PCA: "The two directions of ϕ-space in which the items vary most.",
    POINTS: "Each axis is the similarity to one chosen point, the same points on both sides.",
}
LISTED = 100

heading(
    "ϕ-space", "The classifier knows an item only by how it compares with each reasonable point. This is what it sees."
)
result, palette = current_result()
shown = Shown.of(result)
model, parts, kind = require_points(result.model), result.run.parts, palette.kind
items = sample(parts.validation, PLOTTED_ITEMS)
points = weighted_points(model)

with st.container(horizontal=True, vertical_alignment="bottom"):
    view = st.segmented_control("View", list(ABOUT), default=ALONG, required=True, key="view", bind="query-params")
    own = class_choice(palette, "class") if view == ALONG or not kind.has_edits or isinstance(model, HasProfiles) else 1
    colour_by = None
    if columns := list(items.columns):
        colour_by = st.selectbox(
            "Colour by", columns, None, placeholder="Class", key="colour_by", width=220, **in_address()
        )
picked = []
if view == POINTS:
    texts = ["" if kind.is_pictured else f"{kind.text(point.item)[:24]} " for point in points]
    names = [f"{place + 1}. {texts[place]}({point.label})" for place, point in enumerate(points)]
    first = [names[place] for place in telling_pair(points)]
    picked = [
        names.index(name)
        for name in st.multiselect("Two or three points", names, first, max_selections=3, key="points", **in_address())
    ]
row = classifier_row(model, own)[0]
if view == POINTS and len(picked) < 2:
    say("This view takes two or three points." + (" This model has only one." if len(points) < 2 else ""), "notice")
    raise EndOfPage
if view == POINTS and kind.is_pictured:
    st.html(
        element(
            "several", *(element("pair", f"{p + 1}.", palette.item(points[p].item, points[p].label)) for p in picked)
        )
    )

selected = {}
sides = ((result.run.curve.name, model), (result.run.baseline.name, result.baseline_model))
for column, (name, one) in zip(st.columns(2, gap="medium"), sides, strict=True):
    with column:
        if not isinstance(one, HasPoints) or not len(one.reasonable_points_):
            say(f"{name} has no reasonable points.", "notice")
            continue
        space = shown.space(one)
        size = counted(len(one.reasonable_points_), "point")
        among = "" if len(items) == len(parts.validation) else f" in a sample of {len(items):,}"
        st.markdown(f"**{name}** · {size} · {counted(int(space.is_mistake.sum()), 'mistake')}{among}")
        if view == POINTS:
            coordinates = space.by_points([points[place].item for place in picked], row)
            axes = [
                f"{'Vote of' if part_with(one, HasProfiles) else 'Similarity to'} point {place + 1}" for place in picked
            ]
        elif view == PCA:
            coordinates, axes = space.by_pca(row), ["First principal component", "Second principal component"]
        else:
            coordinates, axes = space.along_classifier(row), ["Score", "Largest spread across the score"]
        if not coordinates[:, 1].any():
            coordinates, axes = spread_out(coordinates), [axes[0], "Random: this space has one dimension"]
        plot = space_map(space, space.in_view(coordinates), axes, kind, boundary=view == ALONG, colour_by=colour_by)
        # A selection means nothing once the picture has changed.
        if rows := selected_in(
            plot, f"space {name} {id(one)} {view} {row} {picked} {columns.index(colour_by) if colour_by else None}"
        ):
            selected[name] = space, sorted({int(index) for index in rows})
        if one is model:
            ours = space
gesture = (
    "drag to turn them; diamonds are reasonable points"
    if picked[2:]
    else "click one, or take the lasso above the figure"
)
share = "all the" if len(items) == len(parts.validation) else f"a sample of {len(items):,} of the"
st.caption(f"{ABOUT[view]} The marks and counts are of {share} {len(parts.validation):,} validation items: {gesture}.")

unselected = "The mistakes, worst first" if ours.is_mistake.any() else "No mistakes: the closest calls"
for name, (space, rows) in (selected or {"": (ours, ours.doubtful)}).items():
    title = f"{counted(len(rows), 'item')} selected under {name}" if name else unselected
    section(title, f"The first {LISTED} are listed." if len(rows) > LISTED else "")
    labels, predicted = model.classes_[space.classes], model.classes_[space.predicted]
    listed = [
        (
            palette.item(space.items[index], labels[index]),
            palette.chip(labels[index]),
            palette.chip(predicted[index]),
            "Reasonable point"
            if index >= space.held_out
            else "Right"
            if labels[index] == predicted[index]
            else "Mistake",
            float(space.scores[index, row]),
            *(cells[index] if index < space.held_out else "" for cells in items.columns.values()),
        )
        for index in rows[:LISTED]
    ]
    table(("Item", "Class", "Predicted", "", "Score", *items.columns), listed, 360)
if not kind.has_edits:
    spaces(result)
where_next(("reasonable_points", "Meet the reasonable points"), ("lesson_goodness", "Why this space works"))
