"""One post among the fact-checked claims that three searches find for it."""

import streamlit as st

from claimdesk import Desk
from claimdesk.lab.neighbours import COSINE, DESK_MATCHER, KD_TREE, Neighbours
from pages.parts.lab import maps
from pages.parts.shell.cards import table_text
from pages.parts.shell.figures import CONFIG
from pages.parts.shell.markup import render
from pages.parts.shell.open_batch import OpenBatch
from pages.parts.shell.session import kept
from pages.parts.triage.explain_link import explain_link

_OFFERED = 2000
_DISTANCES = {
    KD_TREE: "the paper's search by straight-line distance, run here on the desk's multilingual "
    "encoder. It has no fixed scale, so compare it only within this list.",
    COSINE: "the paper's search by angle, on the same encoder: 0 is the same meaning, and "
    "about 1 is unrelated.",
    DESK_MATCHER: "the same kind of distance, on the desk's own numbers. It also weighs shared "
    "words and reads the closest claims, so its order can differ from its distances.",
}


@st.cache_resource(max_entries=2, show_spinner="Building the KD-tree…")
def _neighbours(_desk: Desk, library: str, revision: int) -> Neighbours:
    return Neighbours(_desk)


def show_neighbourhood(opened: OpenBatch) -> None:
    library = opened.desk.library
    if not len(library):
        st.info("The library is empty. Add fact-checks on the Library page.")
        return
    results = opened.queue().batch.by_claim().results
    rank = st.session_state.get(f"{opened.key}_selected", 1)
    selected = next((row for row, result in enumerate(results) if result.rank == rank), 0)
    with st.container(horizontal=True, vertical_alignment="bottom", wrap=False):
        row = st.selectbox(
            "Post",
            sorted({*range(min(_OFFERED, len(results))), selected}),
            min(selected, _OFFERED),
            format_func=lambda row: f"{results[row].rank}. {table_text(results[row].claim)[:160]}",
            label_visibility="collapsed",
            key=f"map post {opened.key} {selected}",
            persist_state="session",
        )
        explain_link(opened, results[row])
    text, state = results[row].claim, (str(library.database.path), library.revision)
    matches = results[row].matches or ()
    found = kept(
        "neighbours",
        (text, matches, state),
        lambda: _neighbours(opened.desk, *state).around(text, matches),
    )
    claims = []
    for number, check in enumerate(found.places):
        places = [
            (search, place, distance)
            for search, hits in found.searches.items()
            for place, (hit, distance) in enumerate(hits, start=1)
            if hit == check
        ]
        claims.append((maps.letter(number), check, found.matches.get(check), places))
    chart, listing = st.columns([1, 1.35], gap="medium")
    chart.plotly_chart(maps.neighbourhood(text, found), theme=None, config=CONFIG)
    listing.html(render("lab.html", "terms", _DISTANCES))
    with listing.container(height=maps.HEIGHT - 80, border=False):
        st.html(render("lab.html", "neighbours", claims))
