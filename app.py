"""GESL Explorer's navigation. Start it with `gesl app` or `streamlit run app.py`."""

from functools import partial

import streamlit as st

from gesl.paths import ASSETS, page_file
from gesl.session.warming import is_importing, wait_for_imports, warming_up
from gesl.ui.hosting import private_hosting
from gesl.ui.preloading import plotly_route, preload_front_end

# Each page's script, which is also its address, and its title. Pages have no icons, because Streamlit would fetch
# them from Google for the browser's tab.
PAGES = {
    "Start": {"workbench": "Workbench", "data": "Data", "triage": "Triage", "projects": "Projects"},
    "Inspect": {"train": "Train", "costs": "Costs", "phi_space": "ϕ-space", "reasonable_points": "Reasonable points"},
    "Use": {"try_it": "Try it", "own_costs": "Your own costs"},
    "Trust": {"scores": "Scores", "guarantees": "Guarantees", "compare": "Compare"},
    "Learn": {
        "lesson_edit_distance": "1. Edit distance",
        "lesson_digits": "2. From a digit to a string",
        "lesson_goodness": "3. What makes a similarity good",
        "lesson_learning": "4. What GESL learns",
        "lesson_guarantees": "5. What a guarantee is worth",
        "lesson_metrics": "6. Choosing a metric",
        "lesson_positions": "7. Why one matrix cannot see positions",
    },
}
# What the first screen needs. It loads while the browser does.
PRELOADED = ("gesl.ui.frame", "gesl.ui.workbench", "gesl.models.classifier", "gesl.learn.smooth")


def main() -> None:
    with st.empty():
        if is_importing():
            preload_front_end()
            wait_for_imports()
            st.empty()
    from gesl.ui.frame import show_page

    groups = {
        group: [
            st.Page(page_file(name), title=title, url_path=name.replace("_", "-"), default=name == "workbench")
            for name, title in pages.items()
        ]
        for group, pages in PAGES.items()
    }
    page = st.navigation(groups, position="top")
    st.set_page_config(f"{page.title} · GESL Explorer", str(ASSETS / "icon.svg"), layout="wide")
    show_page(page)


app = st.App(main, routes=[plotly_route()], middleware=private_hosting(), lifespan=partial(warming_up, PRELOADED))
