"""A real SMTP server on loopback, and a certificate for it."""

import email
import email.policy
import ssl
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from ipaddress import ip_address

from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

PASSWORD = "s3cr3t-word"


class Mailbox(list):
    """The recipients and the content of each mail that was taken."""

    def __init__(self):
        self.recipient_replies, self.encrypted, self.sign_ins = [], [], []

    async def handle_RCPT(self, server, session, envelope, address, options):
        if self.recipient_replies:
            return self.recipient_replies.pop(0)
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):
        mail = email.message_from_bytes(envelope.content, policy=email.policy.default)
        self.append((envelope.rcpt_tos, mail))
        self.encrypted.append(server.transport.get_extra_info("ssl_object") is not None)
        return "250 OK"

    async def auth_XOAUTH2(self, server, arguments):
        return AuthResult(success=False, handled=False)


@contextmanager
def mail_server(port, password=PASSWORD, refusal=None, **options):
    """`refusal` is its reply to a wrong password, and `options` are aiosmtpd's."""

    def signs_in(server, session, envelope, mechanism, given):
        mailbox.sign_ins.append(mechanism)
        if given.password == password.encode():
            return AuthResult(success=True)
        return AuthResult(success=False, handled=False, message=refusal)

    mailbox = Mailbox()
    usual = {"authenticator": signs_in, "auth_require_tls": False, "ready_timeout": 60}
    server = Controller(
        mailbox, "127.0.0.1", port, server_hostname="mail.example", **usual | options
    )
    server.start()
    try:
        yield mailbox
    finally:
        server.stop()


def self_signed(path, host="mail.example"):
    """Write a certificate for 127.0.0.1 and `host`, with its key. Returns a server's context."""
    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.now(UTC)
    name = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, host)])
    own_address = x509.SubjectAlternativeName(
        [x509.IPAddress(ip_address("127.0.0.1")), x509.DNSName(host)]
    )
    certificate = (
        x509.CertificateBuilder()
        .subject_name(name)
        .issuer_name(name)
        .public_key(key.public_key())
        .serial_number(1)
        .not_valid_before(now - timedelta(days=1))
        .not_valid_after(now + timedelta(days=1))
        .add_extension(own_address, critical=False)
        .sign(key, hashes.SHA256())
    )
    pem, plain = serialization.Encoding.PEM, serialization.NoEncryption()
    private = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, plain)
    path.write_bytes(certificate.public_bytes(pem) + private)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(path)
    return context
