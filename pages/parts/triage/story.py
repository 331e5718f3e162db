"""The other claims of a claim's story: its denials, variants and translations."""

from collections.abc import Sequence
from functools import partial

import streamlit as st

from claimdesk.claims.claim import Claim
from claimdesk.claims.reader import Relative
from claimdesk.claims.standing import UNDECIDED
from claimdesk.matching.differences import contrast
from claimdesk.plurals import plural
from claimdesk.records import FactCheck
from claimdesk.results import Kinship
from claimdesk.text.news_dress import blank_news_dress
from pages.parts.shell.cards import show_relative
from pages.parts.shell.changes import press
from pages.parts.shell.open_batch import OpenBatch
from pages.parts.shell.visit import visit
from pages.parts.triage.merging import merge_or_ask

_SHOWN = 10
_KINSHIPS: dict[Kinship | None, str] = {
    "denies": "Says the opposite",
    "variant": "Alike, but may say something else",
    "translation": "In another language",
    None: "Of the same story",
}


def _how_it_stands(relative: Relative, claim: Claim) -> str:
    if relative.kinship == "variant":
        other = blank_news_dress(relative.claim.text)
        if detail := contrast(other, FactCheck(blank_news_dress(claim.text))):
            return f"Differs: {detail}"
    return _KINSHIPS[relative.kinship]


def show_story(opened: OpenBatch, claim: Claim, relatives: Sequence[Relative], seen: int) -> None:
    """Each stays a claim of its own, with its own posts, reach and decision."""
    here = opened.claims().by_key
    with st.expander(f"Same story: {plural(len(relatives), 'other claim')}"):
        for relative in relatives[:_SHOWN]:
            other = relative.claim
            posts = here[other.key].posts if other.key in here else 0
            about = [f"{plural(posts, 'post')} in this batch" if posts else "in another batch"]
            if other.decision != UNDECIDED:
                about.append(f"Decision: {other.decision}")
            show_relative(_how_it_stands(relative, claim), other.text, about)
            if relative.kinship != "denies":
                merge = partial(merge_or_ask, visit(), opened.workspace, [claim.key, other.key])
                arguments = [opened.workspace, seen, merge]
                st.button(
                    "Merge with this claim",
                    f"merge {claim.key} {other.key}",
                    on_click=press,
                    args=arguments,
                )
        if len(relatives) > _SHOWN:
            st.caption(f"The first {_SHOWN} are shown.")
