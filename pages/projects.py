import streamlit as st

from gesl.ui.blocks import this_session, told_errors
from gesl.ui.frame import heading, section, where_next
from gesl.ui.projects import current_project, project_list, project_opener, storage_note
from gesl.ui.visits import the_keeper

session, keeper = this_session(), the_keeper()
heading("Projects", "A project holds your files, their cleaning, your runs, and the record of test use.")
current_project(session)

left, right = st.columns(2, gap="large")
has_list = keeper.store is not None and not keeper.shared
if has_list:
    with left, told_errors():
        section("Recent projects")
        project_list(session)
with right if has_list else left:
    section("Open a project file", "An exported file opens as a new project.")
    project_opener()
with right:
    section("Where your data is kept")
    storage_note()
where_next(("workbench", "Go on with this project"), ("data", "Bring your own data"))
