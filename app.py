"""GESL Explorer's navigation. Start it with `gesl app` or `streamlit run app.py`."""

import streamlit as st

from gesl.paths import ASSETS, page_file
from gesl.ui.frame import show_page

# Each page's script, which is also its address, and its title. Pages have no icons, because Streamlit would fetch
# them from Google for the browser's tab.
PAGES = {
    "Start": {"train": "Train", "data": "Data", "triage": "Triage"},
    "Inspect": {"costs": "Costs", "phi_space": "ϕ-space", "reasonable_points": "Reasonable points"},
    "Use": {"try_it": "Try it", "own_costs": "Your own costs"},
    "Trust": {"guarantees": "Guarantees", "compare": "Compare"},
    "Learn": {
        "lesson_edit_distance": "1. Edit distance",
        "lesson_digits": "2. From a digit to a string",
        "lesson_goodness": "3. What makes a similarity good",
        "lesson_learning": "4. What GESL learns",
        "lesson_guarantees": "5. What a guarantee is worth",
        "lesson_metrics": "6. Choosing a metric",
    },
}
WITHOUT_MODEL = ("data", "triage", "compare")


def main() -> None:
    groups = {
        group: [
            st.Page(
                page_file(name),
                title=title,
                url_path=name.replace("_", "-"),
                visibility="hidden" if name == "train" else "visible",
            )
            for name, title in pages.items()
        ]
        for group, pages in PAGES.items()
    }
    # A default page answers at the root alone, so Train is there twice: hidden at its own address, and as the default.
    groups["Start"].insert(0, st.Page(page_file("train"), title="Train", url_path="start", default=True))
    page = st.navigation(groups, position="top")
    st.set_page_config(f"{page.title} · GESL Explorer", str(ASSETS / "icon.svg"), layout="wide")
    is_lesson = page.url_path.startswith("lesson")
    show_page(page, with_data=not is_lesson, wants_model=not is_lesson and page.url_path not in WITHOUT_MODEL)


app = st.App(main)
