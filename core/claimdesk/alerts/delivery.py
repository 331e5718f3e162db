"""Sending an alert by webhook or by email. A post's text stays text, and no error has a secret."""

import re
from dataclasses import replace

from claimdesk import access
from claimdesk.alerts.mail import send_mail
from claimdesk.alerts.webhooks import call_webhook
from claimdesk.errors import RefusedError
from claimdesk.store.alerts import Message
from claimdesk.store.channels import Channel
from claimdesk.web.private import PrivateAddressError

_CONTROL = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u2028-\u202e]")


def deliver(channel: Channel, message: Message) -> None:
    """One try. It raises `RefusedError` if another would not help, or else `DownloadError`."""
    printable = replace(
        message,
        title=_CONTROL.sub(" ", message.title),
        text=_CONTROL.sub(" ", message.text),
        claim=_CONTROL.sub(" ", message.claim),
    )
    send = send_mail if channel.smtp else call_webhook
    try:
        send(channel, printable, only_public=not (channel.trusted or access.allows_private()))
    except PrivateAddressError as error:
        raise RefusedError(
            "It was added on the page and has a private address, which a shared desk may not "
            "reach. Whoever runs the desk can add it again with `claimdesk alerts add`."
        ) from error
