import json
import time
from urllib.parse import parse_qsl, urlencode, urlsplit

from analyst import Analyst, separate_claims
from browsing import settled
from joserfc import jwt
from joserfc.jwk import RSAKey
from playwright.sync_api import expect
from support import dashboard, free_port, refusal, serving


class Provider:
    """An OpenID Connect provider that signs in whoever `claims` says."""

    def __init__(self):
        self.claims, self.nonce, self.key = {}, None, RSAKey.generate_key(2048, auto_kid=True)

    def __call__(self, request):
        address, own = urlsplit(request.path), f"http://{request.headers['Host']}"
        query = dict(parse_qsl(address.query))
        request.rfile.read(int(request.headers.get("Content-Length", 0)))
        if address.path == "/authorize":
            self.nonce = query["nonce"]
            back = f"{query['redirect_uri']}?{urlencode({'code': '1', 'state': query['state']})}"
            return 302, b"", {"Location": back}
        now = int(time.time())
        claims = {"iss": own, "aud": "desk", "sub": "1", "iat": now, "exp": now + 600}
        header = {"alg": "RS256", "kid": self.key.kid}
        token = jwt.encode(header, claims | {"nonce": self.nonce} | self.claims, self.key)
        replies = {
            "/about": {
                "issuer": own,
                "authorization_endpoint": f"{own}/authorize",
                "token_endpoint": f"{own}/token",
                "jwks_uri": f"{own}/keys",
            },
            "/keys": {"keys": [self.key.as_dict()]},
            "/token": {"access_token": "a", "token_type": "Bearer", "id_token": token},
        }
        return 200, json.dumps(replies.get(address.path)).encode()


def test_listening_beyond_loopback_needs_sign_in_or_the_flag(tmp_path):
    assert "--no-sign-in" in refusal("app", "--host", "0.0.0.0")
    (tmp_path / "sign-in.toml").write_text("[auth]\nclient_id = 'a'")
    assert "auth.client_secret" in refusal("app", "--sign-in", tmp_path / "sign-in.toml")


def test_sign_in_covers_every_page_and_admits_only_the_listed(page, new_page, workspace, tmp_path):
    provider, port, settings = Provider(), free_port(), tmp_path / "sign-in.toml"
    with serving(provider) as issuer:
        settings.write_text(f"""
            allowed = ["Listed@example.org"]
            [auth]
            redirect_uri = "http://127.0.0.1:{port}/oauth2callback"
            cookie_secret = "{"x" * 40}"
            client_id = "desk"
            client_secret = "secret"
            server_metadata_url = "{issuer}/about"
        """)
        with dashboard(tmp_path, "--sign-in", settings, port=port) as url:
            for name in (
                "",
                "checks",
                "spreading",
                "tips",
                "report",
                "decisions",
                "library",
                "sources",
                "explain",
                "map",
                "ablations",
            ):
                page.goto(f"{url}/{name}")
                expect(page.get_by_text("Sign in to use it")).to_be_visible()
                settled(page)
                expect(page.get_by_role("heading", level=1)).to_have_text(["Claimdesk"])
            for name, verified, seen in (
                ("other", True, "may not use this desk"),
                ("listed", False, "until your provider has verified"),
                ("listed", None, "trust_provider_emails = true"),
                ("listed", True, "Try the sample"),
            ):
                provider.claims = {"email": f"{name}@example.org"}
                if verified is not None:
                    provider.claims["email_verified"] = verified
                page.context.clear_cookies()
                page.goto(url)
                page.get_by_role("button", name="Sign in").click()
                expect(page.get_by_text(seen)).to_be_visible()
            number = separate_claims(workspace, ["Claim A", "Claim B"])
            listed = Analyst(page).open(f"{url}/?batch={number}&view=Claims", "Someone else")
            listed.press("y")
            listed.is_told("Saved")
            listed.button("Download").click()
            link = page.get_by_role("button", name="CSV").evaluate("link => link.href")
            listed.press("Escape")
            assert b"Claim B" in page.request.get(link).body()
            stranger = new_page().request
            assert [stranger.get(each).status for each in (link, f"{url}/media/a.png")] == [403] * 2

            # The sign-in grows too old.
            usual = settings.read_text()
            settings.write_text(f"sign_in_hours = 0.0001{usual}")
            assert page.request.get(link).status == 403
            listed.press("y")
            expect(page.get_by_text("Your sign-in has ended")).to_be_visible()
            settings.write_text(usual)
            provider.claims["iat"] = int(time.time()) - 13 * 3600
            page.context.clear_cookies()
            page.goto(url)
            page.get_by_role("button", name="Sign in").click()
            expect(page.get_by_text("Your sign-in has ended")).to_be_visible()
            del provider.claims["iat"]
            page.get_by_role("button", name="Sign in").click()
            expect(page.get_by_text("Signed in as")).to_be_attached()
            listed.open(f"{url}/?batch={number}&view=Claims")
            listed.button("Download").click()
            link = page.get_by_role("button", name="CSV").evaluate("link => link.href")
            listed.press("Escape")
            assert page.request.get(link).status == 200

            settings.write_text(usual.replace("Listed@", "nobody@"))
            assert page.request.get(link).status == 403
            listed.press("y")
            expect(page.get_by_text("may not use this desk")).to_be_visible()
    assert [step.who for step in workspace.decisions().history()] == ["listed@example.org"]
