"""A batch as posts: their list, the open one with its fact-checks, and a summary."""

from collections import Counter
from collections.abc import Callable

import streamlit as st

from claimdesk.results import Batch, Result
from claimdesk.text.language import language_name
from pages.parts.shell import filters
from pages.parts.shell.cards import post_signs, show_matches, show_post
from pages.parts.shell.listing import Row, RowList, row
from pages.parts.shell.open_batch import OpenBatch
from pages.parts.triage.document import show_source
from pages.parts.triage.downloads import offer_downloads
from pages.parts.triage.explain_link import explain_button
from pages.parts.triage.judging import show_match


def _row(result: Result) -> Row:
    signs, best = post_signs(result), result.best
    if result.check_worthy:
        signs.append(("Flagged", "reason"))
    if result.judgement:
        signs.append((f"Match {result.judgement}", "plain"))
    several = f"{len(result.claims)} claims" if result.claims else None
    facts = [several, result.subject, language_name(result.language)]
    telling = result.telling_matches
    words = result.claim or " ".join(each.name for each in result.post.media)
    end = (
        f"distance {best.distance:.2f}" if best and best.is_measured and not best.picture else None
    )
    return row(words, result.score, signs, facts) | {
        "meaning": best.meaning if best and result.status != "new" else None,
        "end": end,
        "claim": result.group,
        "match": telling[0].keys if telling else None,
    }


def show_posts(opened: OpenBatch, notices: Callable[[], None]) -> None:
    """`notices` draws what belongs above the open post."""
    queue = opened.queue()
    band, seen = filters.band(), queue.claims.step
    with band.folded:
        chosen = filters.choose_posts(opened) | filters.choose_claims()
    passing = queue.posts(band.search, **chosen)
    if band.picked is not None:
        passing = Batch(tuple(result for result in passing if result.post.row in band.picked.rows))
    status = band.status(Counter(s for r in passing for s in {c.status for c in r.claims or (r,)}))
    listed = passing if status is None else passing.filter(statuses=[status])
    by_row = {str(result.post.row): result for result in queue.batch}
    left, right = st.columns([1.15, 1], gap="medium")
    with left:
        rows = RowList(
            "post",
            opened.workspace,
            opened.label,
            list(by_row),
            [str(result.post.row) for result in listed],
            lambda key: _row(by_row[key]),
            "No post passes these filters. Clear one of them.",
        )
        key, shown = rows.show(seen), rows.shown
    with band.end:
        offer_downloads(opened, lambda: [by_row[each] for each in shown])
    with right, st.container(key="panel"):
        notices()
        with st.container(key="open_row"):
            if key:
                st.session_state[f"{opened.key}_selected"] = by_row[key].rank
                show_detail(opened, by_row[key], seen)
        from pages.parts.triage.desk_charts import score_histogram

        st.altair_chart(score_histogram(queue.batch), height=170)


def show_detail(opened: OpenBatch, result: Result, seen: int) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.subheader(f"Post ranked {result.rank}", anchor=False)
        explain_button(opened, result)
    show_post(result, opened.queue().by_key[result.group or ""].posts)
    show_source(opened, result)
    for match in result.telling_matches:
        show_match(opened.workspace, result.group or "", result.claim, match, seen)
    _show_distant(result, unfold=not result.telling_matches)


def show_own_matches(result: Result, unfold: bool = True) -> None:
    """With no buttons. With `unfold`, the nearest fact-checks are open where none is close."""
    show_matches(result.telling_matches, result.claim)
    _show_distant(result, unfold and not result.telling_matches)


def _show_distant(result: Result, unfold: bool) -> None:
    matches = result.matches or ()
    if result.status != "new":
        st.caption("Words in blue are in both. Underlined words differ.")
    elif not result.telling_matches:
        st.caption(
            "No fact-check in the library is about this post's claim."
            if matches
            else "There was nothing to compare it with."
        )
    if distant := [match for match in matches if match.status == "new" and not match.judgement]:
        with st.expander("Nearest, but not this post's claim", expanded=unfold):
            show_matches(distant)
