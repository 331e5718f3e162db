"""One claim of the queue: its clearest post, matches, note, history and members."""

from datetime import date
from functools import partial
from typing import Any

import altair as alt
import pandas as pd
import streamlit as st

from claimdesk import FactCheck, Match
from claimdesk.desk.shared import UNDECIDED, Decisions, Entry
from claimdesk.plurals import plural
from pages.parts import colours
from pages.parts.acting import act
from pages.parts.cards import show_claim_card, show_matches, table_text
from pages.parts.paging import ROW_HEIGHT, page_of
from pages.parts.session import OpenBatch
from pages.parts.story import show_story


def _match(opened: OpenBatch, entry: Entry, match: Match, seen: int, first: bool) -> None:
    show_matches([match], entry.group.lead.text)
    keys, judged = match.keys, match.judgement
    confirming = "It says the opposite" if match.relation == "denies" else "Same claim"
    choices = [(confirming, True, "M"), ("Not the same", False, "X")]
    with st.container(horizontal=True, vertical_alignment="center"):
        for label, right, shortcut in [("Take that back", None, "")] if judged else choices:
            change = partial(Decisions.judge_match, group=entry.key, keys=keys, right=right)
            st.button(
                label,
                f"{label}_{keys[0]}",
                shortcut=shortcut if first and shortcut else None,
                on_click=act,
                args=[opened.workspace, seen, change],
            )
        if judged:
            st.caption(f"This match was {judged}.")


def _note(opened: OpenBatch, entry: Entry, seen: int) -> None:
    key = f"note_{entry.key}_{hash(entry.note)}"

    def save(decisions: Decisions) -> int | None:
        return decisions.note(entry.key, st.session_state[key])

    with st.form(f"form_{key}", border=False):
        st.text_area(
            "Note",
            entry.note,
            height=70,
            key=key,
            placeholder="For your colleagues, or for tomorrow",
            label_visibility="collapsed",
        )
        st.form_submit_button(
            "Save the note", on_click=act, args=(opened.workspace, seen, save, key)
        )


def _members(opened: OpenBatch, entry: Entry, seen: int) -> None:
    results = page_of(entry.group.results, f"members_{entry.key}")
    table = pd.DataFrame(
        {"Post": table_text(r.text), "Author": r.post.author, "Date": r.post.date} for r in results
    )
    rows = st.dataframe(
        table.dropna(axis=1, how="all"),
        hide_index=True,
        height=ROW_HEIGHT * (min(len(results), 6) + 1) + 3,
        on_select="rerun",
        key=f"members_{opened.load}_{entry.key}_{results[0].rank}",
        placeholder="",
        column_config={"Post": st.column_config.TextColumn(width=380)},
    )["selection"]["rows"]
    change = partial(Decisions.split, group=entry.key, texts=[results[row].text for row in rows])
    arguments = [opened.workspace, seen, change]
    st.button("Split off the ticked posts", disabled=not rows, on_click=act, args=arguments)


def _over_time(opened: OpenBatch, entry: Entry, seen: int) -> None:
    days = pd.DataFrame(sorted(entry.sightings.days.items()), columns=["Day", "Posts"])
    posts = plural(days["Posts"].sum(), "post")
    title = f"{posts} since {entry.sightings.first}, in all batches so far"
    chart = (
        alt.Chart(days, title=alt.Title(title, fontSize=13))
        .mark_bar(color=colours.BLUE)
        .encode(
            alt.X("utcyearmonthdate(Day):T").title("Day").axis(format="%d %b", labelOverlap=True),
            alt.Y("Posts:Q").axis(tickMinStep=1),
            tooltip=["Posts:Q"],
        )
    )
    st.altair_chart(chart, height=220)


def _finish(opened: OpenBatch, entry: Entry, seen: int) -> None:
    own = opened.queue.checks.get(entry.own_check or "")
    shown = own or FactCheck(entry.group.lead.text)
    fields = ("claim", "verdict", "title", "url")
    keys = {name: f"finish_{name}_{entry.key}_{hash(shown)}" for name in fields}
    keys["publisher"] = f"publisher_{hash(own)}" if own else "publisher"

    def finish(decisions: Decisions) -> None:
        typed: dict[str, Any] = {n: st.session_state[k].strip() or None for n, k in keys.items()}
        check = FactCheck(typed.pop("claim") or "", date=str(date.today()), **typed)
        opened.workspace.finish(entry.key, check, decisions)
        st.toast("It is in the library. Its ClaimReview is on the Decisions page.")

    with st.form(f"finish_{entry.key}", border=False):
        st.text_area("The claim, as you checked it", shown.claim, height=70, key=keys["claim"])
        with st.container(horizontal=True):
            st.text_input("Verdict", shown.verdict or "", placeholder="False", key=keys["verdict"])
            st.text_input(
                "Publisher", shown.publisher or "", key=keys["publisher"], persist_state="session"
            )
        with st.container(horizontal=True):
            st.text_input("Title", shown.title or "", key=keys["title"])
            st.text_input("Link", shown.url or "", key=keys["url"])
        st.form_submit_button(
            "Correct the check" if own else "Add to the library",
            type="primary",
            on_click=act,
            args=(opened.workspace, seen, finish, keys["verdict"]),
        )


def _history(opened: OpenBatch, entry: Entry, seen: int) -> None:
    steps = opened.workspace.decisions().history(entry.key, 30)
    for step in steps:
        st.text(f"{step.at[:16].replace('T', ' ')}  {step.who}: {step.what}")
    if not steps:
        st.caption("No one has decided anything about this claim.")


_VIEWS = {
    "Note": _note,
    "Posts": _members,
    "Over time": _over_time,
    "Finish the check": _finish,
    "History": _history,
}


def show_claim(opened: OpenBatch, entry: Entry, seen: int) -> None:
    badges = entry.badges
    if entry.decision != UNDECIDED:
        badges.append(f"Decision: {entry.decision}")
    show_claim_card(entry, badges)
    with st.container():
        for match in entry.matches[:1]:
            _match(opened, entry, match, seen, first=True)
        if others := entry.matches[1:]:
            with st.expander(f"Other matches: {len(others)}"):
                for match in others:
                    _match(opened, entry, match, seen, first=False)
        if relatives := opened.workspace.story(entry.key):
            show_story(opened, entry, relatives, seen)
    tabs = st.tabs(list(_VIEWS), on_change="rerun", key="claim_view")
    for tab, show in zip(tabs, _VIEWS.values(), strict=True):
        if tab.open:
            with tab:
                show(opened, entry, seen)
