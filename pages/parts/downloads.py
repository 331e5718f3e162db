"""Files to save. Each is made when it is asked for, with the decisions that hold then."""

from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import Any

import streamlit as st

from claimdesk import Result
from claimdesk.desk.shared import Weights
from claimdesk.formats.exports.records import EXPORTS, Export
from pages.parts.session import OpenBatch

Records = Callable[[], Iterable[Mapping[str, Any]]]


def _content(export: Export, records: Records) -> bytes:
    return export.to_bytes(records())


def offer_records(name: str, records: Records) -> None:
    """A button for each kind of file."""
    for ending, export in EXPORTS.items():
        st.download_button(
            export.label,
            partial(_content, export, records),
            f"{name}.{ending}",
            export.media_type,
            key=f"download {name} {ending}",
            on_click="ignore",
            width="stretch",
        )


def offer_page(label: str, name: str, page: Callable[[], bytes]) -> None:
    icon = ":material/description:"
    st.download_button(label, page, f"{name}.html", "text/html", on_click="ignore", icon=icon)


def offer_downloads(
    opened: OpenBatch, posts: Callable[[], Iterable[Result]], weights: Weights | None = None
) -> None:
    with st.popover("Download", icon=":material/download:"):
        st.caption("The posts that pass the filters")
        offer_records("claimdesk", lambda: opened.decided().records(posts()))
        st.caption("One page for an editor")
        offer_page(
            "Morning brief",
            "claimdesk-brief",
            lambda: opened.workspace.brief(opened.saved.id, opened.decided(), weights),
        )
