"""A triaged batch: its summary, filters, table, downloads and the selected post."""

from collections import Counter
from collections.abc import Iterable
from functools import partial

import altair as alt
import pandas as pd
import streamlit as st

from claimdesk.desk.shared import Queue
from claimdesk.formats.exports.records import EXPORTS, Export
from claimdesk.results import STATUS_NAMES, Batch, Result
from claimdesk.text.language import language_name
from claimdesk.text.verdicts import ARABIC_NAMES, RATINGS
from pages.parts import colours, filters
from pages.parts.cards import show_matches, show_post, table_text
from pages.parts.paging import ROW_HEIGHT, last_clicked, page_of
from pages.parts.session import OpenBatch


def rating_name(rating: str) -> str:
    return f"{rating.capitalize()} · {ARABIC_NAMES[rating]}"


def show_summary(batch: Batch) -> None:
    counts = Counter(result.status for result in batch)
    *tiles, chart = st.columns([1, 1, 1, 1, 3], vertical_alignment="center")
    tiles[0].metric("Posts", f"{len(batch):,}", border=True)
    for tile, (status, name) in zip(tiles[1:], STATUS_NAMES.items(), strict=True):
        tile.metric(name, f"{counts[status]:,}", border=True)
    with chart:
        st.altair_chart(_histogram(batch), height=140)


def _histogram(batch: Batch) -> alt.Chart:
    bins = Counter(
        (min(19, int((r.score or 0) * 20)), STATUS_NAMES[r.status or "new"]) for r in batch
    )
    rows = [
        {"score": (step + 0.5) / 20, "status": status, "posts": count}
        for (step, status), count in bins.items()
    ]
    likely = sum(bool(result.check_worthy) for result in batch)
    scale = alt.Scale(domain=list(STATUS_NAMES.values()), range=colours.PALETTE[:3])
    title = alt.Title(
        f"{likely:,} of {len(batch):,} posts look worth checking", fontSize=13, offset=4
    )
    chart: alt.Chart = (
        alt.Chart(pd.DataFrame(rows), title=title)
        .mark_bar()
        .encode(
            alt.X("score:Q", bin=alt.Bin(extent=[0, 1], step=0.05))
            .title("Check-worthiness")
            .axis(format="%", titlePadding=2),
            alt.Y("posts:Q").title("Posts").axis(tickMinStep=1, tickCount=3),
            alt.Color("status:N", scale=scale).title(None),
            tooltip=["status:N", "posts:Q"],
        )
    )
    return chart


def filtered(opened: OpenBatch, queue: Queue) -> Batch:
    """The filter widgets and the downloads, and the results that pass."""
    key = opened.key
    with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall"):
        search = filters.search_box(key)
        statuses = filters.choose("Status", STATUS_NAMES, key)
        languages = filters.choose_languages(opened, key)
        subjects, reasons = filters.choose_subjects(key), filters.choose_reasons(key)
        ratings = filters.choose("Verdict of the match", {r: rating_name(r) for r in RATINGS}, key)
        least = st.slider(
            "Lowest score",
            0,
            100,
            step=5,
            format="%d%%",
            key=f"{opened.key}_least",
            persist_state="session",
            width=110,
        )
        shown = queue.batch.filter(
            search, statuses, languages, ratings, least / 100, subjects, reasons
        )
        with st.popover("Download", icon=":material/download:", disabled=not shown):
            st.caption(f"The {len(shown):,} posts that pass the filters")
            for ending, export in EXPORTS.items():
                content = partial(_exported, export, opened, shown)
                st.download_button(
                    export.label,
                    content,
                    f"claimdesk.{ending}",
                    export.media_type,
                    on_click="ignore",
                    width="stretch",
                )
    return shown


def _exported(export: Export, opened: OpenBatch, shown: Batch) -> bytes:
    return export.to_bytes(opened.decided().records(shown))


def _rows(results: Iterable[Result]) -> pd.DataFrame:
    rows = []
    for result in results:
        close = result.best if result.status != "new" else None
        rows.append(
            {
                "Rank": result.rank,
                "Score": 100 * (result.score or 0),
                "Post": table_text(result.text),
                "Language": language_name(result.language),
                "Status": [STATUS_NAMES[result.status or "new"]],
                "Judgement": result.judgement and f"Match {result.judgement}",
                "Meaning": close and table_text(close.meaning),
                "Best match": close and table_text(close.fact_check.caption),
                "Subject": result.subject,
                "Reasons": ", ".join(result.reasons),
                "Distance": result.best and result.best.distance,
            }
        )
    table = pd.DataFrame(rows)
    return table if table["Judgement"].any() else table.drop(columns="Judgement")


def selected_in_table(opened: OpenBatch, passing: Batch) -> Result:
    """The ranked table, and the row that is selected: the first, until another is."""
    column, grid = st.column_config, st.container()
    shown = page_of(passing.results, opened.key)
    ranks = [result.rank for result in shown]
    remembered = st.session_state.get(f"{opened.key}_selected")
    selection = grid.dataframe(
        _rows(shown),
        hide_index=True,
        height=ROW_HEIGHT * (min(len(shown), 8) + 1) + 3,
        on_select="rerun",
        selection_mode=["single-row", "single-cell"],
        # A new key for each set of rows, or a selection would pass to whatever took its place.
        key=f"{opened.key}_table_{hash(tuple(ranks))}",
        placeholder="",
        column_config={
            "Rank": column.NumberColumn(width=50),
            "Score": column.ProgressColumn(
                min_value=0,
                max_value=100,
                format="%.0f%%",
                width=110,
                help="The probability that a fact-checker would want to check it",
            ),
            "Post": column.TextColumn(width=470),
            "Language": column.TextColumn(width=75),
            "Status": column.MultiselectColumn(
                options=list(STATUS_NAMES.values()),
                color=["#bcdcf5", "#fbdc94", "#a6e3cf"],
                width=130,
            ),
            "Judgement": column.TextColumn(width=115, help="What an analyst said of its match"),
            "Meaning": column.TextColumn(width=250, help="How the post stands to its best match"),
            "Best match": column.TextColumn(width=260),
            "Subject": column.TextColumn(width=160),
            "Reasons": column.TextColumn(width=220),
            "Distance": column.NumberColumn(
                format="%.2f",
                width=70,
                help="To the nearest fact-check: 0 is the same meaning, about 1 is unrelated",
            ),
        },
    )["selection"]
    clicked = last_clicked(selection["rows"], selection["cells"], opened.key)
    kept = ranks.index(remembered) if remembered in ranks else 0
    result = shown[kept if clicked is None else clicked]
    st.session_state[f"{opened.key}_selected"] = result.rank
    return result


def show_detail(opened: OpenBatch, result: Result) -> None:
    post, checks = st.columns([2, 3], gap="medium")
    with post:
        st.subheader(f"Post ranked {result.rank}", anchor=False)
        show_post(result, opened.copies[result.group])
        if st.button("Explain this post", icon=":material/account_tree:"):
            st.session_state["post_to_explain"] = result.text
            st.switch_page("pages/explain.py")
    with checks:
        st.subheader("Its fact-checks", anchor=False)
        matches = result.matches or ()
        close = [match for match in matches if match.status != "new"]
        rejected = [match for match in matches if match.judgement == "rejected"]
        distant = [match for match in matches if match.status == "new" and not match.judgement]
        show_matches(close, result.text)
        if close:
            st.caption("Words in blue are in both. Underlined words differ.")
        elif not rejected:
            st.caption(
                "No fact-check in the library is about this post's claim."
                if matches
                else "There was nothing to compare it with."
            )
        if rejected:
            with st.expander("Rejected by an analyst as not the same claim"):
                show_matches(rejected)
        if distant:
            expanded = not close and not rejected
            with st.expander("Nearest, but not this post's claim", expanded=expanded):
                show_matches(distant)
