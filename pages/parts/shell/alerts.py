"""Where alerts go, and what became of the latest."""

from datetime import time
from functools import partial

import streamlit as st

from claimdesk import access
from claimdesk.alerts.channels import new_channel
from claimdesk.alerts.webhook_kinds import KINDS, kind_name
from claimdesk.desk.shared import shared_alerts, shared_workspace
from claimdesk.store.channels import Channel
from pages.parts.shell.changes import act
from pages.parts.shell.frame import refusals
from pages.parts.shell.live import repeat
from pages.parts.shell.markup import render
from pages.parts.shell.paging import page_of
from pages.parts.shell.tables import show_table
from pages.parts.shell.visit import visit

_OCCASIONS = {
    "brief": "The morning brief",
    "back": "A debunked claim is back",
    "watched": "A watched word or claim",
    "growth": "Fast growth",
}


def _add() -> None:
    current = visit()
    with st.form(f"channel {current.round}", border=False):
        with st.container(horizontal=True, vertical_alignment="bottom"):
            address = st.text_input(
                "A webhook, or an email address", type="password", autocomplete="off"
            )
            kind = st.selectbox(
                "For a webhook: its service",
                list(KINDS),
                index=None,
                format_func=lambda key: KINDS[key].name,
                placeholder="Told from its address",
                width=220,
            )
            smtp = st.text_input(
                "For email: the mail server",
                type="password",
                autocomplete="off",
                placeholder="smtp://USER:PASSWORD@HOST:587",
            )
        with st.container(horizontal=True, vertical_alignment="bottom"):
            wanted = st.pills(
                "Send",
                list(_OCCASIONS),
                selection_mode="multi",
                default=list(_OCCASIONS),
                format_func=_OCCASIONS.__getitem__,
            )
            hour = st.time_input("The brief at", time(7), width=130)
            asked = st.form_submit_button("Send alerts there", type="primary")
    if asked:
        given = new_channel(address, wanted, f"{hour:%H:%M}", smtp, kind=kind, on_the_page=True)
        channel = shared_alerts().add(given)
        current.news, current.round = f"Alerts will go to: {channel.name}.", current.round + 1
        st.rerun()


def _test(channel: Channel) -> None:
    current = visit()
    if act(shared_workspace(), None, lambda _: shared_alerts().test(channel)):
        current.news = f"Sent a test to: {channel.name}."


def _remove(channel: Channel) -> None:
    current = visit()
    if act(shared_workspace(), None, lambda _: shared_alerts().remove(channel)):
        current.news = f"Removed: {channel.name}."


def _show_channel(channel: Channel, can_change: bool) -> None:
    names = _OCCASIONS | {"brief": f"The brief at {channel.brief_at}"}
    sends = [kind_name(channel), *(names[occasion] for occasion in channel.occasions)]
    with st.container(horizontal=True, vertical_alignment="center", border=True, wrap=False):
        st.html(render("sources.html", "channel", channel.name, sends))
        st.button("Send a test", f"test {channel.id}", on_click=_test, args=[channel])
        if can_change:
            with st.popover("Remove", key=f"ask {channel.id}"):
                st.button(
                    "Stop these alerts", f"stop {channel.id}", on_click=_remove, args=[channel]
                )


def _follow(drawn: object) -> None:
    if shared_alerts().history() != drawn:
        st.rerun()


def show_alerts() -> None:
    """On a shared desk, only its operator says where the desk's posts are sent."""
    alerts, can_change = shared_alerts(), not access.is_shared()
    if can_change:
        with refusals():
            _add()
    else:
        st.caption("Whoever runs this desk sets up alerts, with `claimdesk alerts add`.")
    channels, history = alerts.channels(), alerts.history()
    repeat(partial(_follow, history))
    for channel in channels:
        _show_channel(channel, can_change)
    if not channels:
        st.info("No alerts are sent. They can go to Slack, Teams, Discord, Mattermost or email.")
    if history:
        st.subheader("The latest alerts", anchor=False)
        show_table(
            [
                {
                    "When": str(alert["created"])[:16].replace("T", " "),
                    "Alert": alert["alert"],
                    "Claim": alert["claim"],
                    "To": alert["to"],
                    "State": str(alert["state"]).capitalize(),
                    "Problem": alert["problem"],
                }
                for alert in page_of(history, "alerts", 10)
            ]
        )
