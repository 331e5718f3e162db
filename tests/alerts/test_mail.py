import sys
from urllib.parse import quote

import pytest
from loopback import free_port
from mail_server import PASSWORD, mail_server, self_signed

from claimdesk.alerts.channels import new_channel
from claimdesk.alerts.delivery import deliver
from claimdesk.errors import DownloadError, RefusedError, UnavailableError
from claimdesk.store.alerts import Message

pytestmark = pytest.mark.filterwarnings("ignore:Requiring AUTH while not requiring TLS")


@pytest.fixture
def port():
    return free_port()


@pytest.fixture
def tls(tmp_path):
    return self_signed(tmp_path / "certificate.pem")


def send(port, scheme="smtp", password=PASSWORD):
    sign_in = f"desk:{quote(password)}@" if password else ""
    channel = new_channel("editor@news.example", smtp=f"{scheme}://{sign_in}127.0.0.1:{port}")
    deliver(channel, Message("Alert", "The ferry is late"))


@pytest.mark.skipif(
    sys.platform != "linux", reason="elsewhere, the system alone says whom to trust"
)
@pytest.mark.parametrize(("scheme", "way"), [("smtp", "tls_context"), ("smtps", "ssl_context")])
def test_a_password_goes_encrypted_and_only_to_a_trusted_server(
    scheme, way, port, tls, tmp_path, monkeypatch
):
    with mail_server(port, **{way: tls}) as mailbox:
        with pytest.raises(DownloadError, match="no certificate that can be trusted"):
            send(port, scheme)
        assert mailbox.sign_ins == []
        monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "certificate.pem"))
        send(port, scheme)
    assert (mailbox.encrypted, mailbox.sign_ins) == ([True], ["PLAIN"])


def test_the_machines_own_relay_may_sign_its_own_certificate(port, tls):
    with mail_server(port, tls_context=tls, require_starttls=True) as mailbox:
        send(port, password=None)
    assert mailbox.encrypted == [True]


def test_no_password_goes_to_another_machine_unencrypted(port, monkeypatch):
    monkeypatch.setattr("claimdesk.alerts.mail._LOOPBACK", ())
    with mail_server(port) as mailbox, pytest.raises(RefusedError, match="offers no encryption"):
        send(port)
    assert mailbox.sign_ins == []


def test_tls_on_a_plain_port_is_not_blamed_on_the_certificate(port):
    with mail_server(port), pytest.raises(RefusedError, match="Give it as smtp://"):
        send(port, "smtps")


@pytest.mark.parametrize(("absent", "used"), [("LOGIN", "PLAIN"), ("PLAIN", "LOGIN")])
def test_a_password_may_have_any_letters(absent, used, port):
    with mail_server(port, "كلمة-pässword", auth_exclude_mechanism=[absent]) as mailbox:
        send(port, password="كلمة-pässword")
    assert (len(mailbox), mailbox.sign_ins) == (1, [used])


@pytest.mark.parametrize(
    ("server", "password", "kind", "words"),
    [
        ({"auth_exclude_mechanism": ["PLAIN", "LOGIN"]}, PASSWORD, RefusedError, "only by OAuth"),
        ({"auth_required": True}, None, RefusedError, "wants a sign-in"),
        ({}, "wrong", RefusedError, "refused the user name or the password"),
        ({"refusal": "535 5.7.139 Authentication unsuccessful"}, "x", RefusedError, "SMTP AUTH"),
        ({"refusal": "534 5.7.9 Application-specific"}, "x", RefusedError, "an app password"),
        ({"refusal": "454 4.7.0 Try again"}, "x", UnavailableError, "sent later"),
    ],
)
def test_a_failed_sign_in_names_its_cause(server, password, kind, words, port):
    with mail_server(port, **server) as mailbox, pytest.raises(kind, match=words):
        send(port, password=password)
    assert len(mailbox.sign_ins) <= 1


def test_greylisting_is_a_wait_and_an_unknown_recipient_a_refusal(port):
    with mail_server(port) as mailbox:
        mailbox.recipient_replies += ["450 4.2.0 Greylisted", "550 5.1.1 No such user"]
        with pytest.raises(UnavailableError, match=r"sent later \(450 4.2.0\)"):
            send(port)
        with pytest.raises(RefusedError, match="takes no mail for editor"):
            send(port)


def test_a_shared_desk_mails_through_a_private_server_only_if_its_operator_gave_it(
    port, monkeypatch
):
    server, editor = f"smtp://127.0.0.1:{port}", "editor@news.example"
    monkeypatch.setenv("CLAIMDESK_SHARED", "1")
    monkeypatch.setenv("CLAIMDESK_SMTP_URL", server)
    with mail_server(port) as mailbox:
        with pytest.raises(RefusedError, match="claimdesk alerts add"):
            deliver(new_channel(editor, smtp=server, on_the_page=True), Message("Alert", "No"))
        deliver(new_channel(editor, on_the_page=True), Message("Alert", "Yes"))
    assert len(mailbox.encrypted) == 1
