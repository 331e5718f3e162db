"""Sending an alert to a chat's webhook."""

import re
from collections.abc import Iterator
from contextlib import closing
from urllib.parse import parse_qsl, urlencode, urlsplit

from claimdesk.alerts.webhook_kinds import KINDS, WebhookKind, kind_of
from claimdesk.errors import RefusedError
from claimdesk.store.alerts import Message
from claimdesk.store.channels import Channel
from claimdesk.web.client import StatusError, Web
from claimdesk.web.private import Guard

_SLACK_ERROR = re.compile(rb"[a-z]+(?:_[a-z]+){1,5}")
_GONE = (401, 403, 404, 410)


def call_webhook(channel: Channel, message: Message, only_public: bool) -> None:
    """What is too long for one message goes in several."""
    kind = kind_of(channel)
    lines = f"{message.title}\n{message.text}".splitlines()
    with closing(Web(Guard() if only_public else None)) as web:
        address = web.signed_in(channel.address)
        if kind == "discord":
            address = _discord_address(address)
        try:
            for part in _parts(lines, KINDS[kind]):
                web.post(address, KINDS[kind].body(part))
        except StatusError as error:
            raise RefusedError(_explained(error)) from error


def _discord_address(address: str) -> str:
    """Only Discord's own format can forbid mentions, and only with `wait` is a failure told."""
    parts = urlsplit(address)
    query = urlencode(dict(parse_qsl(parts.query)) | {"wait": "true"})
    return parts._replace(path=parts.path.rstrip("/").removesuffix("/slack"), query=query).geturl()


def _length(text: str) -> int:
    """An emoji counts twice, as it does in JavaScript."""
    return len(text.encode("utf-16-le", "replace")) // 2


def _fitted(line: str, kind: WebhookKind) -> str:
    """Escaped. It is cut before that, so that no escape is cut in half."""
    kept = len(line)
    shown = kind.escape(line)
    while _length(shown) > kind.characters:
        kept = min(kept - 1, kept * kind.characters // _length(shown))
        shown = f"{kind.escape(line[:kept])}…"
    return shown


def _parts(lines: list[str], kind: WebhookKind) -> Iterator[list[str]]:
    part: list[str] = []
    for line in (_fitted(line, kind) for line in lines):
        if _length("\n".join([*part, line])) > kind.characters:
            yield part
            part = []
        if line or part:
            part.append(line)
    if part:
        yield part


def _explained(error: StatusError) -> str:
    cause = f" It says: {error.body.decode()}." if _SLACK_ERROR.fullmatch(error.body) else ""
    if error.status in _GONE:
        return f"{error}{cause} The webhook may have been deleted. Make a new one, and add that."
    return f"{error}{cause} Check the webhook's address and its kind."
