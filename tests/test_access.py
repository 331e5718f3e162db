import asyncio
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from claimdesk import ClaimdeskError, access
from pages.parts.shell.request_guard import RequestGuard

OWN = {"Host": "127.0.0.1:8501", "Origin": "http://127.0.0.1:8501"}
SIGN_IN = f"""allowed = ["ivo@example.org"]
[auth]
redirect_uri = "https://desk.example/oauth2callback"
cookie_secret = "{"x" * 40}"
client_id = "a"
client_secret = "b"
server_metadata_url = "https://provider.example"
"""


@pytest.mark.parametrize(
    ("headers", "page", "forwarded"),
    [
        ({}, "http://localhost:8501/sources", False),
        ({"X-Forwarded-For": "192.0.2.1"}, "http://127.0.0.1:8501/", True),
        ({"Host": "desk.example"}, None, True),
        ({"Origin": "http://localhost:9000"}, None, True),
        ({}, "https://desk.example/sources", True),
    ],
)
def test_a_proxy_shows_in_a_header_or_in_the_browsers_address(headers, page, forwarded):
    assert access.is_forwarded(OWN | headers, page, 8501) is forwarded


def test_a_second_dashboard_leaves_a_desk_shared_unless_it_is_told_otherwise(tmp_path, monkeypatch):
    monkeypatch.setenv("CLAIMDESK_HOME", str(tmp_path))
    shared = []
    for setting, listens_widely in (("", False), ("", True), ("", False), ("0", False)):
        monkeypatch.setenv(access.SHARED, setting)
        access.declare_shared(listens_widely)
        monkeypatch.delenv(access.SHARED)
        shared.append(access.is_shared())
    assert shared == [False, True, True, False]


@pytest.mark.parametrize(
    ("line", "admitted"),
    [("", [True, "true"]), ("trust_provider_emails = true\n", [True, "true", None])],
)
def test_an_address_must_be_verified_or_vouched_for(line, admitted, tmp_path):
    (tmp_path / "sign-in.toml").write_text(line + SIGN_IN)
    sign_in = access.SignIn.read(tmp_path / "sign-in.toml")
    said = (True, "true", None, False, "false", "")
    assert [each for each in said if not sign_in.refusal("Ivo@example.org", each)] == admitted


def test_a_sign_in_lasts_twelve_hours_unless_the_file_says_otherwise(tmp_path):
    def admitted(line):
        (tmp_path / "sign-in.toml").write_text(SIGN_IN + line)
        sign_in = access.SignIn.read(tmp_path / "sign-in.toml")
        ages = [{"iat": time.time() - 3600 * hours} for hours in (1, 11, 13)]
        claims = {"email": "ivo@example.org", "email_verified": True}
        return [sign_in.admits(claims | age) for age in [*ages, {}]]

    assert admitted("") == [True, True, False, False]
    assert admitted("sign_in_hours = 2") == [True, False, False, False]
    with pytest.raises(ClaimdeskError, match="must be a number above 0, not '2'"):
        admitted('sign_in_hours = "2"')


@pytest.mark.parametrize(
    ("origin", "passes"),
    [
        ("http://desk.example:8501", True),
        ("http://localhost:9000", True),
        ("https://other.example", False),
        ("null", False),
        ("http://[", False),
    ],
)
def test_another_sites_connection_never_reaches_streamlit(origin, passes):
    """Streamlit would look up the machine's public address for it, so it has no part here."""
    reached, sent = [], []

    async def app(scope, receive, send):
        reached.append(scope)

    async def send(message):
        sent.append(message["type"])

    headers = [(b"host", b"desk.example:8501"), (b"origin", origin.encode())]
    with ThreadPoolExecutor(1) as pool:  # The browser's tests keep an event loop in this thread.
        call = RequestGuard(app)({"type": "websocket", "headers": headers}, None, send)
        pool.submit(asyncio.run, call).result()
    assert (bool(reached), sent) == (passes, [] if passes else ["websocket.close"])
