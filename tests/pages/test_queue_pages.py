import re

from oidc_provider_mock import User, run_server_in_thread
from playwright.sync_api import expect
from support import dashboard, free_port, refusal

DAM = "The Orrin dam has not been inspected since 2009 and 40,000 people live below it"
ONION = "Doctors confirm that boiled onion peel cures diabetes in ten days"
FOG = "Lovely fog over the harbour this morning"


def triage(page, path, posts):
    path.write_text("text\n" + "\n".join(f'"{post}"' for post in posts))
    page.get_by_role("tab", name="Upload a file").click()
    page.locator("input[type=file]").set_input_files(path)
    page.get_by_role("button", name=f"Triage {len(posts)} posts").click()
    expect(page.get_by_text("Post ranked 1")).to_be_visible()
    page.get_by_text("Claims", exact=True).click()
    expect(page.get_by_text("The order is the score")).to_be_visible()


def settle(page):
    page.wait_for_timeout(300)
    page.wait_for_selector("[data-test-script-state=notRunning]")


def test_two_days_with_a_restart_between(page, tmp_path):
    card = page.locator(".cd-post")
    with dashboard(tmp_path) as url:
        page.goto(url)
        triage(page, tmp_path / "monday.csv", [FOG, DAM])
        expect(card).to_contain_text(DAM)
        page.get_by_role("textbox", name="Note").fill("Ask the *engineers*")
        page.get_by_role("button", name="Save the note").click()
        for key, shown in (("s", FOG), ("u", DAM), ("y", FOG)):
            settle(page)
            page.keyboard.press(key)
            expect(card).to_contain_text(shown)

    with dashboard(tmp_path) as url:
        page.goto(f"{url}/?batch=1")
        expect(page.get_by_text("monday.csv: 2 posts")).to_be_visible()
        page.goto(url)
        triage(page, tmp_path / "tuesday.csv", [FOG, DAM, f"Shocking: {DAM}, engineers say", ONION])
        expect(page.get_by_text("tuesday.csv: 4 posts, 2 newly scored")).to_be_visible()
        expect(page.get_by_text("2 new, 0 possible")).to_be_visible()
        expect(card).to_contain_text(re.compile(f"First seen.*{ONION}"))
        page.get_by_role("combobox", name="Decision").click()
        page.get_by_role("option", name="To check").click()
        expect(card).to_contain_text(re.compile("Decision: check.*2 posts.*Orrin dam"))
        expect(page.get_by_role("textbox", name="Note")).to_have_value("Ask the *engineers*")

        page.get_by_role("tab", name="Finish the check").click()
        page.get_by_role("textbox", name="Verdict").fill("False")
        page.get_by_role("button", name="Add to the library").click()
        expect(page.get_by_text("No claim is here")).to_be_visible()
        page.get_by_text("Posts", exact=True).first.click()
        expect(card).to_contain_text("Already checked")

        page.get_by_role("link", name="Decisions").click()
        expect(page.get_by_test_id("glide-cell-3-0")).to_have_text("Finished the check")
        page.get_by_role("tab", name="Teach the ranker").click()
        page.get_by_role("button", name="Refit on the decisions").click()
        expect(page.get_by_text("It needs at least 10 of each")).to_be_visible()
        page.get_by_role("tab", name="What is missed").click()
        page.get_by_role("button", name="Not worth it").click()
        expect(page.get_by_text("You found 0 in 1")).to_be_visible()


def test_claims_are_merged_and_skipped_in_bulk(page, tmp_path):
    def tick(*rows):
        settle(page)
        box = page.get_by_test_id("stDataFrame").first.bounding_box()
        for row in rows:
            page.mouse.click(box["x"] + 16, box["y"] + 35 * row + 17, delay=50)
            settle(page)

    with dashboard(tmp_path) as url:
        page.goto(url)
        triage(page, tmp_path / "posts.csv", [FOG, DAM, ONION])
        tick(1, 2)
        page.get_by_role("button", name="Merge 2").click()
        expect(page.get_by_text("2 new, 0 possible")).to_be_visible()
        tick(0)
        page.get_by_role("button", name="Skip 2").click()
        expect(page.get_by_text("No claim is here")).to_be_visible()


def test_listening_beyond_loopback_needs_sign_in_or_the_flag(desk, tmp_path):
    assert "--no-sign-in" in refusal("app", "--host", "0.0.0.0")
    (tmp_path / "sign-in.toml").write_text("[auth]\nclient_id = 'a'")
    assert "auth.client_secret" in refusal("app", "--sign-in", tmp_path / "sign-in.toml")


def test_sign_in_covers_every_page_and_admits_only_the_listed(page, tmp_path):
    names = ("allowed", "other")
    users = [User(sub=name, claims={"email": f"{name}@example.org"}) for name in names]
    port, settings = free_port(), tmp_path / "sign-in.toml"
    with run_server_in_thread(user_claims=users) as provider:
        settings.write_text(f"""
            allowed = ["Allowed@example.org"]
            [auth]
            redirect_uri = "http://127.0.0.1:{port}/oauth2callback"
            cookie_secret = "{"x" * 40}"
            client_id = "desk"
            client_secret = "secret"
            server_metadata_url = "http://127.0.0.1:{provider.server_port}/.well-known/openid-configuration"
        """)
        # The provider's own page asks for a style sheet.
        page.route(re.compile(r"^https://.*\.css"), lambda route: route.abort())
        insecure = {"AUTHLIB_INSECURE_TRANSPORT": "1"}
        with dashboard(tmp_path, "--sign-in", settings, port=port, env=insecure) as url:
            for name in ("", "decisions", "library", "explain", "map", "ablations"):
                page.goto(f"{url}/{name}")
                expect(page.get_by_text("Sign in to use it")).to_be_visible()
                settle(page)
                expect(page.get_by_role("heading", level=1)).to_have_text(["Claimdesk"])
            for name, seen in (("other", "may not use this desk"), ("allowed", "Try the sample")):
                page.context.clear_cookies()
                page.goto(url)
                page.get_by_role("button", name="Sign in").click()
                page.get_by_role("button", name=name, exact=True).click()
                expect(page.get_by_text(seen)).to_be_visible()
            settings.write_text(settings.read_text().replace("Allowed@", "nobody@"))
            page.get_by_role("button", name="Try the sample").click()
            expect(page.get_by_text("may not use this desk")).to_be_visible()
