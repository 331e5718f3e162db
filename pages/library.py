"""Library: the fact-checks that posts are matched against."""

import pandas as pd
import streamlit as st

from claimdesk import FactCheck, read_fact_checks
from claimdesk.desk.shared import COLLECTIONS, shared_desk, shared_imports
from claimdesk.formats.tables.columns import FACT_CHECKS
from claimdesk.plurals import plural
from claimdesk.text.verdicts import RATINGS
from pages.parts.acting import notice_restore
from pages.parts.cards import show_fact_check, show_matches, table_text
from pages.parts.frame import literal, progress_bar, refusals
from pages.parts.imports import show_imports
from pages.parts.results import rating_name
from pages.parts.upload import take_file

desk = shared_desk()


@st.cache_resource(max_entries=1, show_spinner="Opening the library…")
def catalogue(revision: int) -> tuple[list[FactCheck], pd.DataFrame]:
    checks = sorted(desk.library.fact_checks(), key=lambda check: check.date or "", reverse=True)
    rows = [
        {
            "Claim": table_text(check.claim),
            "Verdict": table_text(check.verdict or "not included"),
            "Publisher": check.publisher,
            "Date": check.date,
            "Source": check.source,
            "Link": check.link,
            "rating": check.rating,
        }
        for check in checks
    ]
    return checks, pd.DataFrame(rows)


def browse() -> None:
    with st.container(horizontal=True):
        query = st.text_input(
            "Search the library",
            placeholder="A claim or a few words, in English or Arabic",
            icon=":material/search:",
        )
        ratings = st.multiselect(
            "Verdict", RATINGS, format_func=rating_name, placeholder="Any", width=260
        )
    if query.strip():
        with st.spinner("Searching…"):
            found = desk.search(query, 200 if ratings else 10)
        kept = [
            m
            for m in found
            if not ratings or any(c.rating in ratings for c in (m.fact_check, *m.also))
        ]
        st.caption(
            "The nearest fact-checks, best first."
            if kept
            else "Nothing was found. Try other words."
        )
        show_matches(kept[:10])
        return
    checks, table = catalogue(desk.library.revision)
    table = table[table["rating"].isin(ratings)] if ratings else table
    selection = st.dataframe(
        table,
        hide_index=True,
        on_select="rerun",
        selection_mode="single-cell",
        placeholder="",
        column_config={
            "Claim": st.column_config.TextColumn(width=620),
            "Verdict": st.column_config.TextColumn(width=130),
            "Link": st.column_config.LinkColumn(display_text="Open", width=60),
            "rating": None,
        },
    )["selection"]
    for row, _ in selection["cells"]:
        if row < len(table):
            show_fact_check(checks[table.index[row]])


def add() -> None:
    label = (
        "A spreadsheet with a claim column, ClaimReview, or an export from Google, Meedan or "
        "CheckThat!"
    )
    read = take_file(label, FACT_CHECKS, read_fact_checks)
    if read and st.button(f"Add {plural(len(read.checks), 'fact-check')}", type="primary"):
        with progress_bar("Indexing") as progress:
            st.session_state["library_news"] = str(desk.add_file(read, progress))
        st.rerun()
    st.subheader("Public collections", anchor=False)
    for name, collection in COLLECTIONS.items():
        with st.container(horizontal=True, vertical_alignment="center"):
            st.button(
                f"Add {name}",
                disabled=name in shared_imports().running,
                on_click=shared_imports().start,
                args=[[name]],
                width=220,
            )
            st.caption(collection.about)


def list_sources() -> None:
    for source, count in sources.items():
        with st.container(horizontal=True, vertical_alignment="center", border=True):
            st.text(source, width="stretch")
            st.text(plural(count, "fact-check"))
            with st.popover("Remove", key=f"ask_{source}"):
                if st.button("Remove this source for good", key=f"remove_{source}"):
                    st.session_state["library_news"] = desk.remove([source])
                    st.rerun()


def list_corrections() -> None:
    rows = [
        {
            "When": correction.at[:16].replace("T", " "),
            "By": correction.by,
            "Claim": table_text(correction.after.claim),
            "What changed": table_text("; ".join(correction.changes)),
        }
        for correction in desk.library.corrections()
    ]
    if rows:
        wide = st.column_config.TextColumn(width=440)
        st.dataframe(rows, hide_index=True, column_config={"Claim": wide, "What changed": wide})
    else:
        st.info("Nothing has been corrected. To correct a sheet, edit it and add it again.")


notice_restore()
sources = desk.library.sources()
st.title("Library", anchor=False)
st.caption(f"Posts are matched against {plural(len(desk.library), 'fact-check')}.")
with st.container():
    show_imports()
    if news := st.session_state.pop("library_news", None):
        st.success(literal(news))
holdings, adding, removing, history = st.tabs(
    ["Fact-checks", "Add", "Sources", "History"], default="Fact-checks" if sources else "Add"
)
with holdings, refusals():
    if sources:
        browse()
    else:
        st.info("The library is empty. Add a file or a public collection under Add.")
with adding, refusals():
    add()
with removing, refusals():
    list_sources()
    st.caption(
        "Each file or collection that you add is one source. A fact-check stays as long as any "
        "source holds it."
    )
with history, refusals():
    list_corrections()
