from functools import partial

import streamlit as st

from gesl.inspection.predictions import model_notices
from gesl.model_file import to_json
from gesl.ui.blocks import download, notices
from gesl.ui.frame import heading, section, where_next
from gesl.ui.results import current_result
from gesl.ui.score_panels import (
    breakdown_panel,
    coverage_control,
    measure_cards,
    probability_panel,
    set_panel,
    validation_of,
)

heading("Scores", "What one accuracy hides, on the validation items.")
result, palette = current_result()
found = validation_of(result, in_use=True)
measure_cards(found)
notices(model_notices(found.model))
if found.model.threshold_ != result.model.threshold_:
    st.caption("This page, Try it and the saved model use the threshold. The other pages show the model without it.")
breakdown_panel(found, "validation")
probability_panel(found, palette)
section("When it does not know", "Where one class will not do, a set holds several, or none.")
set_panel(found, coverage_control())
download("Model", partial(to_json, found.model), "model.json", help="With its probabilities and its threshold.")
where_next(("try_it", "Score a new file"), ("guarantees", "Certify it on the test items"))
