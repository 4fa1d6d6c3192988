from functools import partial

import streamlit as st

from gesl.choices import MEASURES
from gesl.inspection.links import Marks, marks_for
from gesl.models.protocols import HasCosts, HasMatrix, HasPoints, HasProfiles, part_with
from gesl.settings import capitalised
from gesl.ui import workbench as panels
from gesl.ui.blocks import notices, say, this_session
from gesl.ui.picks import current_pick
from gesl.ui.results import Shown, field_beside, model_status

session = this_session()
with st.container(horizontal=True, vertical_alignment="center", wrap=False, key="bench-head"):
    shown = model_status(session, fades_page=False)
    field = field_beside(shown) if shown else []
    panels.sweep_button(session)

# Each panel takes the newest stage that it can draw.
preview, kind = session.preview, session.data.item_kind
if preview.result is not None:
    shown = Shown.of(preview.result)
model, result = (shown.model, shown.result) if shown else (None, None)
is_outdated = shown is not None and shown.is_outdated
has_points = result is not None and isinstance(model, HasPoints) and len(model.reasonable_points_) > 0
measure = result.measure if result else "accuracy"
marks = Marks()
if shown and result and has_points:
    pick = current_pick()
    marks = session.view(("marks", model, result.run.parts.key, pick), partial(marks_for, shown.space(), pick))

costs_place, accuracy_place = st.columns((7, 4.4))
with (
    costs_place,
    panels.panel(
        "costs",
        "What edits cost" if kind.has_edits else "What was learned",
        "costs",
        is_outdated and not preview.costs,
    ),
):
    if (costs := preview.costs or part_with(model, HasCosts)) is not None:
        panels.cost_panel(costs, kind, marks)
    elif shown and part_with(model, HasProfiles):
        panels.logo_panel(shown, marks)
    elif shown and result and ((matrix := part_with(model, HasMatrix)) or len(session.data.features) == 2):
        panels.vector_panel(shown, matrix)
    else:
        panels.data_panel(
            session,
            "This method learns no costs. Some of the items:" if shown else "Learning from items such as these:",
        )
with (
    accuracy_place,
    panels.panel(
        "accuracy",
        f"{capitalised(MEASURES[measure])} on {len(session.parts.validation):,} validation items",
        "train",
        is_outdated,
    ),
):
    if shown and result:
        panels.accuracy_panel(result, field)

space_place, points_place, guarantees_place = st.columns((4.6, 3.8, 3))
with space_place, panels.panel("space", "ϕ-space", "phi_space", is_outdated):
    if shown and has_points:
        panels.space_panel(shown, marks)
with points_place, panels.panel("points", "Reasonable points", "reasonable_points", is_outdated):
    if shown and has_points:
        panels.point_panel(shown, marks)
    elif result:
        say("This model has none.", "hint")
with guarantees_place, panels.panel("guarantees", "How far to trust it", "guarantees", is_outdated):
    if shown and result:
        panels.guarantee_panel(shown, result)

if shown and has_points:
    with st.container(key="bench-pick"):
        panels.pick_panel(shown, marks)
notices(notice for notice in getattr(model, "notices_", ()) if notice.code in ("weak", "unconverged"))
