import streamlit as st

from gesl.ui.blocks import say, this_session, told_errors
from gesl.ui.frame import heading, where_next
from gesl.ui.own_cost_panels import from_table, pinned_costs
from gesl.ui.pair_panels import from_pairs

heading("Your own costs", "Bring what you know: limits on single costs, pairs that belong together, or a whole matrix.")
panels = {"Pin or cap costs": pinned_costs, "Learn from pairs": from_pairs, "Bring a matrix": from_table}
for tab, panel in zip(st.tabs(list(panels), key="own", bind="query-params"), panels.values(), strict=True):
    if not tab.open:
        continue
    with tab, told_errors():
        if not this_session().data.item_kind.has_edits and panel is not from_pairs:
            say("Vectors have no edit costs. Choose strings, trees or digits in the sidebar.", "notice")
        else:
            panel(this_session())
where_next(("costs", "See the learned costs"), ("lesson_learning", "How costs are learned"))
