"""GESL Explorer's navigation. Start it with `gesl app` or `streamlit run app.py`."""

from typing import Any

import streamlit as st

from gesl.paths import ASSETS, page_file
from gesl.ui.frame import show_page

# Each page's script, which is also its address, its title and its icon.
PAGES = {
    "Start": [("train", "Train", "model_training"), ("data", "Data", "database"), ("triage", "Triage", "stethoscope")],
    "Inspect": [
        ("costs", "Costs", "grid_on"),
        ("phi_space", "ϕ-space", "scatter_plot"),
        ("reasonable_points", "Reasonable points", "star"),
    ],
    "Use": [("try_it", "Try it", "edit"), ("own_costs", "Your own costs", "tune")],
    "Trust": [("guarantees", "Guarantees", "verified"), ("compare", "Compare", "compare_arrows")],
    "Learn": [
        ("lesson_edit_distance", "1. Edit distance", "school"),
        ("lesson_digits", "2. From a digit to a string", "school"),
        ("lesson_goodness", "3. What makes a similarity good", "school"),
        ("lesson_learning", "4. What GESL learns", "school"),
        ("lesson_guarantees", "5. What a guarantee is worth", "school"),
        ("lesson_metrics", "6. Choosing a metric", "school"),
    ],
}


def _page(script: str, title: str, icon: str, **options: Any) -> Any:
    options = {"url_path": script.replace("_", "-")} | options
    return st.Page(page_file(script), title=title, icon=f":material/{icon}:", **options)


def main() -> None:
    groups = {group: [_page(*page) for page in pages] for group, pages in PAGES.items()}
    # The first page answers at the root alone, so it is listed again for its own address.
    groups["Start"][0] = _page(*PAGES["Start"][0], default=True, url_path="start")
    groups["Start"].append(_page(*PAGES["Start"][0], visibility="hidden"))
    page = st.navigation(groups, position="top")
    st.set_page_config(f"{page.title} · GESL Explorer", str(ASSETS / "icon.svg"), layout="wide")
    show_page(page, with_data=not page.url_path.startswith("lesson"))


app = st.App(main)
