"""The dashboard's navigation. Start it with `claimdesk app`, which also sets the server up."""

import streamlit as st

from pages.parts.access import admitted
from pages.parts.frame import frame


def main() -> None:
    pages = [
        st.Page("pages/triage.py", title="Triage", icon=":material/checklist:", default=True),
        st.Page("pages/decisions.py", title="Decisions", icon=":material/task_alt:"),
        st.Page("pages/library.py", title="Library", icon=":material/library_books:"),
        st.Page("pages/explain.py", title="Explain", icon=":material/account_tree:"),
        st.Page("pages/map.py", title="Map", icon=":material/scatter_plot:"),
        st.Page("pages/ablations.py", title="Ablations", icon=":material/bar_chart:"),
    ]
    with frame():
        page = st.navigation(pages, position="top")
        if admitted():
            page.run()


# With a plain script, a first visit to a page's own URL would bypass the navigation.
app = st.App(main)
