"""The filters that the list of posts and the queue of claims share."""

from collections.abc import Mapping
from typing import Any

import streamlit as st

from claimdesk.ranking.network import REASONS, SUBJECTS
from claimdesk.ranking.ranker import DOUBTFUL
from claimdesk.text.language import language_name
from pages.parts.session import OpenBatch


def choose(label: str, names: Mapping[Any, str], key: str, width: int = 145) -> list[str]:
    return st.multiselect(
        label,
        list(names),
        format_func=names.__getitem__,
        placeholder="Any",
        key=f"{key}_{label}",
        persist_state="session",
        width=width,
    )


def search_box(key: str) -> str:
    return st.text_input(
        "Search",
        placeholder="Words, author or id",
        icon=":material/search:",
        key=f"{key}_search",
        persist_state="session",
    )


def choose_languages(opened: OpenBatch, key: str) -> list[str]:
    return choose("Language", {code: language_name(code) for code in opened.languages}, key, 125)


def choose_subjects(key: str) -> list[str]:
    return choose("Subject", {name: name for name in SUBJECTS.values()}, key, 170)


def choose_reasons(key: str) -> list[str]:
    return choose("Reason", {name: name for name in (*REASONS.values(), DOUBTFUL)}, key, 170)
