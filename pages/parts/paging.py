"""Long tables, a page at a time, so that a click costs the same in any batch."""

from collections.abc import Sequence
from typing import TypeVar

import streamlit as st

Row = TypeVar("Row")

PAGE = 200
ROW_HEIGHT = 35


def page_of(rows: Sequence[Row], key: str) -> Sequence[Row]:
    """Draws the page numbers, if there is more than one."""
    pages = -(-len(rows) // PAGE)
    page = st.pagination(pages, key=f"{key}_page_of_{pages}") if pages > 1 else 1
    return rows[(page - 1) * PAGE : page * PAGE]


def last_clicked(rows: Sequence[int], cells: Sequence[tuple[int, str]], key: str) -> int | None:
    """A cell and rows can be selected at once. This is the one that is new since the last run."""
    now = {("cell", row) for row, _ in cells} | {("row", row) for row in rows}
    new = now - st.session_state.get(f"{key}_clicked", set())
    st.session_state[f"{key}_clicked"] = now
    return min(row for _, row in new) if new else None
