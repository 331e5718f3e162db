"""A channel for alerts, from what its operator typed. No refusal repeats a secret."""

import os
import re
import uuid
from collections.abc import Collection
from urllib.parse import unquote, urlsplit

from claimdesk.alerts.webhook_kinds import KINDS
from claimdesk.errors import InputError
from claimdesk.records import web_address
from claimdesk.store.channels import OCCASIONS, Channel
from claimdesk.store.clock import now

SMTP_SETTING = "CLAIMDESK_SMTP_URL"
_EMAIL = re.compile(r"[\w.+%'-]+@[\w-]+(?:\.[\w-]+)*", re.ASCII)
_TIME = re.compile(r"([01]?[0-9]|2[0-3])(?:[:.]([0-5][0-9]))?")


def _names_a_server(url: str) -> bool:
    try:
        parts = urlsplit(url)
        return bool(parts.hostname) and parts.port != 0
    except ValueError:
        return False


def _mail_server(given: str | None) -> str:
    server = (given or os.environ.get(SMTP_SETTING, "")).strip()
    if not server:
        raise InputError(f"Email needs a mail server. Give one, or set {SMTP_SETTING}.")
    server = server if "://" in server else f"smtp://{server}"
    is_valid = server.startswith(("smtp://", "smtps://")) and _names_a_server(server)
    parts = urlsplit(server) if is_valid else None
    if not parts or parts.path.strip("/") or parts.query or parts.fragment:
        raise InputError(
            "Give the mail server as smtp://USER:PASSWORD@HOST:587, or with smtps://. In a "
            "password, write / as %2F, ? as %3F and # as %23."
        )
    return server


def _sender(given: str | None, server: str) -> str | None:
    if given and not _EMAIL.fullmatch(given.strip()):
        raise InputError("The sender must be one email address.")
    user = unquote(urlsplit(server).username or "")
    return given.strip() if given else user if _EMAIL.fullmatch(user) else None


def new_channel(
    address: str,
    occasions: Collection[str] = OCCASIONS,
    brief_at: str = "07:00",
    smtp: str | None = None,
    sender: str | None = None,
    kind: str | None = None,
    on_the_page: bool = False,
) -> Channel:
    """`address` is a webhook's or an email address. It refuses whatever could not be used."""
    address = address.strip().strip("<>\"'").removeprefix("mailto:")
    if not occasions or not set(occasions) <= set(OCCASIONS):
        raise InputError(f"Choose what to send from: {', '.join(OCCASIONS)}.")
    if not (time := _TIME.fullmatch(brief_at.strip())):
        raise InputError(f"“{brief_at}” is no time of day. Give one like 07:30.")
    if kind is not None and (kind not in KINDS or not web_address(address)):
        raise InputError(f"Only a webhook has a kind, which is one of: {', '.join(KINDS)}.")
    is_operators_server = not smtp and not web_address(address)
    if web_address(address) and _names_a_server(address):
        smtp = sender = None
    elif _EMAIL.fullmatch(address):
        smtp = _mail_server(smtp)
        sender = _sender(sender, smtp)
    else:
        raise InputError(
            "Give a webhook's address, which starts with https://, or one email address."
        )
    wanted = [occasion for occasion in OCCASIONS if occasion in occasions]
    hour = f"{int(time[1]):02}:{time[2] or '00'}"
    # A visitor behind a proxy can pass for a local one, so the page vouches for no server.
    trusted = not on_the_page or is_operators_server
    return Channel(uuid.uuid4().hex[:6], address, wanted, hour, now(), smtp, sender, kind, trusted)
