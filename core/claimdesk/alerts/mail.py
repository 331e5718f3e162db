"""Sending an alert by email."""

import re
import smtplib
import ssl
from base64 import b64encode
from contextlib import closing, suppress
from email.message import EmailMessage
from email.utils import formatdate, make_msgid
from urllib.parse import SplitResult, unquote, urlsplit

import truststore

from claimdesk.alerts.webhook_kinds import JOINER
from claimdesk.errors import DownloadError, RefusedError, UnavailableError
from claimdesk.store.alerts import Message
from claimdesk.store.channels import Channel
from claimdesk.web.client import TIMEOUT_SECONDS
from claimdesk.web.private import PrivateAddressError, is_public, public_addresses

_SUBJECT_CHARACTERS = 140
_LOOPBACK = ("localhost", "127.0.0.1", "::1")
_TLS_PORT, _STARTTLS_PORT = 465, 587
_SIGNED_IN, _GO_ON, _SIGN_IN_FIRST, _FIRST_PERMANENT = 235, 334, 530, 500
_ENHANCED_CODE = re.compile(r"\b[45]\.\d{1,3}\.\d{1,3}\b")
_ANOTHER_WAY = "Use a mail relay that takes a password, or a webhook."
_SIGN_IN_REFUSALS = {
    "5.7.139": (
        "lets no program sign in with a password. Microsoft 365's administrator may be able to "
        f"switch on SMTP AUTH for the mailbox. Otherwise: {_ANOTHER_WAY}"
    ),
    "5.7.30": f"no longer lets programs sign in with a password. {_ANOTHER_WAY}",
    "5.7.9": "wants an app password, not the account's own. Make one, and add the channel again.",
}


def send_mail(channel: Channel, message: Message, only_public: bool) -> None:
    """It raises `RefusedError` for what the server calls permanent, or else `DownloadError`."""
    server = urlsplit(channel.smtp or "")
    try:
        if only_public:
            public_addresses(server.hostname or "")
        with closing(_connect(server)) as smtp:
            # The name was looked up again, and may have come to mean another address.
            if only_public and smtp.sock and not is_public(smtp.sock.getpeername()[0]):
                raise PrivateAddressError(f"{server.hostname} is a private address.")
            _secure(smtp, server)
            if server.username:
                _sign_in(smtp, server)
            smtp.send_message(_as_mail(channel, message))
            # It has been taken, so a failure now must not have it sent again.
            with suppress(OSError):
                smtp.quit()
    except (OSError, UnicodeError) as error:
        raise _explained(error, server.hostname or "", channel.address) from error


def _subject(message: Message) -> str:
    line = " ".join(": ".join(filter(None, [message.title, message.claim])).split())
    if len(line) > _SUBJECT_CHARACTERS:
        line = f"{line[: _SUBJECT_CHARACTERS - 1]}…"
    # "=?utf-8?q?…?=" in a post would be decoded, line breaks and all.
    return line.replace("=?", f"={JOINER}?")


def _as_mail(channel: Channel, message: Message) -> EmailMessage:
    mail, sender = EmailMessage(), channel.sender or channel.address
    mail["From"], mail["To"], mail["Subject"] = sender, channel.address, _subject(message)
    mail["Date"] = formatdate(localtime=True)
    mail["Message-ID"] = make_msgid(domain=sender.rpartition("@")[2])
    mail["Auto-Submitted"] = "auto-generated"
    mail.set_content(message.text, cte="quoted-printable")
    if message.page:
        mail.add_alternative(message.page, subtype="html", cte="quoted-printable")
    return mail


def _tls(server: SplitResult) -> ssl.SSLContext:
    context = truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    if server.hostname in _LOOPBACK and server.scheme == "smtp" and not server.username:
        # A machine's own relay usually signs its own certificate, and gets no password.
        context.check_hostname = False
        context.verify_mode = ssl.CERT_NONE
    return context


def _connect(server: SplitResult) -> smtplib.SMTP:
    host = server.hostname or ""
    if server.scheme == "smtp" and server.port != _TLS_PORT:
        return smtplib.SMTP(host, server.port or _STARTTLS_PORT, timeout=TIMEOUT_SECONDS)
    port = server.port or _TLS_PORT
    try:
        return smtplib.SMTP_SSL(host, port, timeout=TIMEOUT_SECONDS, context=_tls(server))
    except ssl.SSLError as error:
        if isinstance(error, ssl.SSLCertVerificationError | ssl.SSLEOFError):
            raise
        raise RefusedError(
            f"{host} does not start with TLS on port {port}. Give it as smtp://, which uses "
            f"STARTTLS, or use port {_TLS_PORT}."
        ) from error


def _secure(smtp: smtplib.SMTP, server: SplitResult) -> None:
    smtp.ehlo_or_helo_if_needed()
    if isinstance(smtp, smtplib.SMTP_SSL):
        return
    if smtp.has_extn("starttls"):
        smtp.starttls(context=_tls(server))
        smtp.ehlo()
    elif server.username and server.hostname not in _LOOPBACK:
        raise RefusedError(f"{server.hostname} offers no encryption, so the password was not sent.")


def _sign_in(smtp: smtplib.SMTP, server: SplitResult) -> None:
    user, password = unquote(server.username or ""), unquote(server.password or "")
    offered = set(smtp.esmtp_features.get("auth", "").upper().split())
    if not offered:
        raise RefusedError(f"{server.hostname} offers no sign-in. Give it without a user name.")
    # smtplib's own `login` sends only ASCII, and tries a wrong password in every way on offer.
    if "PLAIN" in offered:
        code, words = smtp.docmd("AUTH PLAIN", _base64(f"\0{user}\0{password}"))
    elif "LOGIN" in offered:
        code, words = smtp.docmd("AUTH LOGIN")
        for answer in (user, password):
            if code == _GO_ON:
                code, words = smtp.docmd(_base64(answer))
    elif "CRAM-MD5" in offered and f"{user}{password}".isascii():
        code, words = smtp.login(user, password)
    else:
        way = "OAuth" if offered & {"XOAUTH2", "OAUTHBEARER"} else "a way that Claimdesk lacks"
        raise RefusedError(f"{server.hostname} signs in only by {way}. {_ANOTHER_WAY}")
    if code != _SIGNED_IN:
        raise smtplib.SMTPAuthenticationError(code, words)


def _base64(text: str) -> str:
    return b64encode(text.encode()).decode()


def _explained(error: Exception, host: str, recipient: str) -> DownloadError:
    """Only the server's codes are repeated, as its words may hold what it was sent."""
    if isinstance(error, smtplib.SMTPRecipientsRefused):
        code, words = next(iter(error.recipients.values()))
        said = repr(words)
    elif isinstance(error, smtplib.SMTPResponseException):
        code, said = error.smtp_code, repr(error.smtp_error)
    elif isinstance(error, ssl.SSLCertVerificationError):
        return DownloadError(f"{host} has no certificate that can be trusted.")
    elif isinstance(error, ssl.SSLError):
        return UnavailableError(f"No encrypted connection to {host} could be set up.")
    else:
        return UnavailableError(f"{host} could not be reached, or broke off.")
    enhanced = found[0] if (found := _ENHANCED_CODE.search(said)) else ""
    codes = f"{code} {enhanced}".strip()
    if code < _FIRST_PERMANENT:
        return UnavailableError(f"{host} asked for the mail to be sent later ({codes}).")
    if isinstance(error, smtplib.SMTPAuthenticationError):
        why = _SIGN_IN_REFUSALS.get(enhanced, "refused the user name or the password.")
    elif code == _SIGN_IN_FIRST:
        why = "wants a sign-in. Give it as smtp://USER:PASSWORD@HOST:587."
    elif isinstance(error, smtplib.SMTPRecipientsRefused):
        why = f"takes no mail for {recipient}."
    elif isinstance(error, smtplib.SMTPSenderRefused):
        why = f"takes no mail from {error.sender}. Give another sender with --from."
    else:
        why = "did not take the mail."
    return RefusedError(f"{host} {why} Its code was {codes}.")
