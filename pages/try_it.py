import streamlit as st

from gesl.models.protocols import HasCosts, Votes, part_with
from gesl.ui.blocks import told_errors
from gesl.ui.file_panel import a_file
from gesl.ui.frame import heading, where_next
from gesl.ui.prediction_panels import changed_cost, one_item
from gesl.ui.results import current_model, require_points

heading("Try it", "Give the model something new, and see why it answers as it does.")
shown = current_model()
if isinstance(shown.model, Votes):
    require_points(shown.model)

panels = {"One item": one_item, "A file of items": a_file}
if part_with(shown.model, HasCosts):
    panels["Change a cost"] = changed_cost
for tab, panel in zip(st.tabs(list(panels), key="try", bind="query-params"), panels.values(), strict=True):
    if tab.open:
        with tab, told_errors():
            panel(shown)
where_next(("guarantees", "How far to trust it"), ("train", "Save the model"))
