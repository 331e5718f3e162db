"""Triage: give posts, and see which to check first and which are checked already."""

import streamlit as st

from claimdesk import paste_posts, read_posts
from claimdesk.desk.shared import shared_desk, shared_imports
from claimdesk.formats.tables.columns import POSTS
from claimdesk.plurals import plural
from pages.parts import results
from pages.parts.acting import show_refusal
from pages.parts.batches import saved_batches, show_work
from pages.parts.claims import show_queue
from pages.parts.frame import literal, refusals
from pages.parts.imports import show_imports
from pages.parts.session import OpenBatch, open_batch, triage, triage_sample
from pages.parts.upload import show_report, take_file

# From this many, a batch opens as a queue of claims.
MANY_POSTS = 100


def ask_for_posts() -> None:
    paste, upload = st.tabs(["Paste", "Upload a file"])
    with paste, refusals():
        with st.form("paste", border=False):
            text = st.text_area(
                "Posts, in English or Arabic", height=170, key="pasted", persist_state="session"
            )
            with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
                asked = st.form_submit_button("Triage these posts", type="primary")
                unit = st.radio(
                    "Split",
                    ["line", "paragraph"],
                    format_func="One post per {}".format,
                    horizontal=True,
                    label_visibility="collapsed",
                )
        if asked:
            triage(paste_posts(text, paragraphs=unit == "paragraph"))
    with upload, refusals():
        posts = take_file(
            "An export, a transcript, an article, a WhatsApp chat, or pictures of text",
            POSTS,
            read_posts,
        )
        if posts and st.button(f"Triage {plural(len(posts), 'post')}", type="primary"):
            triage(posts)


def say_what_is_open(opened: OpenBatch) -> None:
    if notice := opened.workspace.learning().notice():
        st.info(notice)
    report = opened.report
    if report.skipped or report.warnings:
        with st.expander(
            f"Notes on {literal(report.name)}: {len(report.skipped):,} skipped, "
            f"{plural(len(report.warnings), 'warning')}"
        ):
            show_report(report)


def show_results(opened: OpenBatch) -> None:
    if view == "Claims":
        show_queue(opened)
        return
    queue = opened.decided()
    results.show_summary(queue.batch)
    if shown := results.filtered(opened, queue):
        results.show_detail(opened, results.selected_in_table(opened, shown))
    else:
        st.info("No post passes these filters. Clear one of them.")


opened = open_batch()
with st.container(horizontal=True, vertical_alignment="bottom"):
    st.title("Triage", anchor=False, width="content")
    if opened is None:
        st.caption("See which posts to check first, and which have been fact-checked already.")
    elif opened.is_sample:
        st.caption(
            "The sample is **fictional**: its posts, places and fact-checks are invented, "
            "and it is kept apart from your library."
        )
    else:
        saved = opened.saved
        known = saved.state == "done" and saved.scored < saved.size
        counted = f", {saved.scored:,} newly scored" if known else ""
        st.caption(f"{literal(saved.name)}: {plural(saved.size, 'post')}{counted}")
    view = opened and st.segmented_control(
        "View",
        ["Posts", "Claims"],
        default="Claims" if opened.saved.size >= MANY_POSTS else "Posts",
        required=True,
        label_visibility="collapsed",
        key=f"{opened.key}_view",
        persist_state="session",
    )
    saved_batches(opened)
    sample = st.button("Try the sample", icon=":material/science:")
if sample:
    with refusals():
        triage_sample()

with st.container():
    show_imports(failures=opened is None)
    if (
        not (opened and opened.is_sample)
        and not len(shared_desk().library)
        and not shared_imports().running
    ):
        st.info(
            "The library is empty, so posts are ranked but not matched. Add fact-checks on "
            "the Library page."
        )

if opened is None:
    ask_for_posts()
else:
    with st.expander("Triage other posts", icon=":material/add:", key=f"{opened.key}_input"):
        ask_for_posts()
    say_what_is_open(opened)
    with st.container():
        show_work(opened)
    show_refusal()
    if opened.batch:
        show_results(opened)
