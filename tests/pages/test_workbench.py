"""Keys and typing, under a fast hand and beside a colleague."""

import os
import random
import re
from datetime import date
from urllib.parse import parse_qsl, urlsplit

import pytest
from analyst import Analyst, separate_claims
from browsing import click_in_a_row, settled
from playwright.sync_api import expect

from claimdesk import FactCheck, read_posts

RACES = range(int(os.environ.get("RACES", "1")))
"""Set it to 20 before calling a race fixed."""


@pytest.fixture
def batch(team):
    return separate_claims(team, [f"Claim {letter}" for letter in "ABCD"])


@pytest.fixture
def keys(team, batch):
    return [entry.key for entry in team.queue(batch).listed()]


@pytest.fixture
def rana(new_page, url, batch):
    return Analyst(new_page()).open(f"{url}/?batch={batch}&view=Claims", "Rana")


def decisions(team, batch):
    return [entry.decision for entry in team.queue(batch).listed()]


def box(analyst, name):
    return analyst.page.get_by_role("textbox", name=name, exact=True)


def start_typing(analyst, name, text):
    settled(analyst.page)
    box(analyst, name).click()
    analyst.page.keyboard.type(text)


@pytest.mark.parametrize("seed", RACES)
def test_each_of_fifty_keys_acts(seed, new_page, url, team):
    number = separate_claims(team, [f"Claim {n}." for n in range(51)])
    rana = Analyst(new_page()).open(f"{url}/?batch={number}&view=Claims", "Rana")
    chance = random.Random(seed)
    pressed = [*chance.choices("jys", k=49), "s"]
    for key in pressed:
        rana.press(key)
        rana.page.wait_for_timeout(chance.uniform(20, 250))
    rana.is_told("Claim 49.")
    meant = [{"j": "open", "y": "check", "s": "skip"}[key] for key in pressed]
    assert decisions(team, number) == [*meant, "open"]


@pytest.mark.parametrize("race", RACES)
@pytest.mark.parametrize("is_in_sight", [False, True])
def test_a_refused_key_pressed_again_decides_the_same_claim(
    race, is_in_sight, rana, team, batch, keys
):
    team.decisions("Omar").decide(keys[:1], "skip")
    if is_in_sight:
        expect(rana.cursor).to_contain_text("Skipped · Omar")
        rana.cursor.click()
    rana.press("y")
    rana.sees("Omar changed this")
    rana.press("y")
    rana.is_told("Saved: Chose to check a claim")
    assert decisions(team, batch) == ["check", "open", "open", "open"]
    expect(rana.page.get_by_text("Omar changed this")).to_have_count(0)


@pytest.mark.parametrize("race", RACES)
def test_typed_text_outlasts_a_reload_until_it_is_saved(race, rana, team, batch):
    start_typing(rana, "Note", "Asked the")
    rana.press("Tab")
    rana.sees("Saved. You can still change it.")
    start_typing(rana, "Note", " ministry, لا رد")
    rana.page.reload()
    expect(box(rana, "Note")).to_have_value("Asked the ministry, لا رد")
    assert team.queue(batch).listed()[0].note == "Asked the ministry, لا رد"

    rana.click("Work", "tab")
    start_typing(rana, "Link to evidence", "https://example.org/a")
    start_typing(rana, "What it shows", "The report")
    rana.page.reload()
    rana.click("Work", "tab")
    expect(box(rana, "What it shows")).to_have_value("The report")
    rana.click("Add the link")
    rana.is_told("Added evidence")
    expect(box(rana, "What it shows")).to_have_value("")
    assert team.queue(batch).listed()[0].standing.evidence == {
        "https://example.org/a": "The report"
    }
    rana.page.wait_for_function("sessionStorage.getItem('claimdesk-drafts') === '{}'")


@pytest.mark.parametrize("race", RACES)
def test_a_search_outlasts_a_click_that_comes_close_behind(race, rana):
    settled(rana.page)
    box(rana, "Search").fill("Claim C")
    rana.row("Claim B").click()
    settled(rana.page)
    expect(rana.page).to_have_url(re.compile(r"q=Claim\+C"))
    click_in_a_row(*(rana.page.get_by_role("radio", name=name) for name in ("New", "Posts")))
    expect(rana.page.get_by_role("listbox", name="Posts")).to_be_visible()
    settled(rana.page)
    query = dict(parse_qsl(urlsplit(rana.page.url).query))
    assert (query["q"], query["status"]) == ("Claim C", "new")


@pytest.mark.parametrize("race", RACES)
def test_a_date_typed_straight_after_the_owner_is_kept(race, new_page, url, team, batch, keys):
    team.decisions("Omar").decide(keys[:1], "check")
    rana = Analyst(new_page()).open(f"{url}/checks?check={keys[0]}", "Rana")
    rana.type("Owner", "Lina")
    rana.press("Tab")
    year = date.today().year + 1
    rana.page.keyboard.type(f"{year}0115", delay=90)
    rana.page.get_by_role("heading", name="Checks").click()
    expect(rana.cursor).to_contain_text(f"Due {year}-01-15")
    expect(rana.cursor).to_contain_text("Lina")


def test_on_a_phone_the_answer_is_on_the_first_screen_and_nothing_is_cut(
    new_page, url, team, batch, keys
):
    team.decisions("Omar").decide(keys[3:], "skip")
    page = new_page(390, 844, color_scheme="dark")
    rana = Analyst(page).open(f"{url}/?batch={batch}&view=Claims")
    expect(rana.card).to_be_in_viewport(ratio=0.5)
    rana.button("Saved batches").click()
    expect(page.locator(".cd-batch .cd-quiet").first).to_have_css("color", "rgb(169, 182, 195)")

    page.goto(f"{url}/tips")
    rana.type("The message", "Has the Keld ferry fare doubled since April?")
    rana.click("Write the reply")
    expect(page.locator(".st-key-reply")).to_be_in_viewport(ratio=1)
    assert page.locator(".cd-text").evaluate_all(
        "all => all.every(text => text.getBoundingClientRect().right <= 390)"
    )
    for path in ("report", "sources"):
        page.goto(f"{url}/{path}")
        cells = page.locator("td")
        expect(cells.first).to_be_attached()
        assert cells.evaluate_all("all => all.every(td => td.getBoundingClientRect().right <= 390)")


def keep_typing_until_told(analyst, told):
    """Letters that would decide claims, all through the redraw. Returns what was typed."""
    typed = ""
    while not analyst.page.get_by_text(told).count() and len(typed) < 2000:
        typed += "sy "
        analyst.page.keyboard.type("sy ", delay=40)
    analyst.page.keyboard.type("says so", delay=40)
    return f"{typed}says so"


@pytest.mark.parametrize("race", RACES)
def test_a_note_follows_a_colleagues_merge_and_decides_nothing(race, rana, new_page, team, batch):
    omar = Analyst(new_page()).open(rana.page.url, "Omar")
    rana.row("Claim C").click()
    expect(rana.card).to_contain_text("Claim C")
    start_typing(rana, "Note", "Who ")
    omar.tick("Claim B", "Claim C")
    omar.click("Merge 2")
    typed = "Who " + keep_typing_until_told(rana, "Omar has just worked on the open claim (Merged")
    expect(box(rana, "Note")).to_have_value(typed)
    expect(rana.cursor).to_contain_text("Claim B")
    rana.press("Tab")
    rana.is_told("Wrote a note")
    claims = team.queue(batch).listed()
    assert [(claim.posts, claim.note) for claim in claims if claim.note] == [(2, typed)]
    assert decisions(team, batch) == ["open"] * 3


@pytest.mark.parametrize("race", RACES)
def test_a_check_stays_open_with_its_text_when_a_colleague_skips_or_finishes_it(
    race, new_page, url, team, batch, keys
):
    team.decisions("Rana").decide(keys[:2], "check")
    rana = Analyst(new_page()).open(f"{url}/checks?check={keys[0]}", "Rana")
    omar = Analyst(new_page()).open(f"{url}/?batch={batch}&view=Claims&claim={keys[0]}", "Omar")
    start_typing(rana, "Note", "Who ")
    omar.press("s")
    typed = "Who " + keep_typing_until_told(rana, "Omar has just worked on the open claim (Skip")
    expect(box(rana, "Note")).to_have_value(typed)
    expect(rana.cursor).to_contain_text("Skipped")

    rana.page.locator(f"#row-{keys[1]}").click()
    expect(rana.card).to_contain_text("Claim B")
    rana.click("Verdict", "tab")
    start_typing(rana, "Verdict", "Half ")
    team.finish(keys[1], FactCheck(f"Claim B of {batch}", verdict="False"), team.decisions("Omar"))
    verdict = "Half " + keep_typing_until_told(rana, "(Finished the check)")
    expect(box(rana, "Verdict")).to_have_value(verdict)
    claims = team.queue(batch).by_key
    assert (claims[keys[0]].note, claims[keys[1]].fact_check.verdict) == (typed, "False")


def test_posts_and_claims_share_filters_and_download_the_rows_on_the_screen(
    rana, team, batch, keys
):
    def downloaded():
        return [post.text[:7] for post in read_posts(rana.download("Download", "CSV"))]

    page, address = rana.page, rana.page.url.split("&claim")[0]
    rana.open(f"{address}&decision=open")
    rana.press("s", "y")
    rana.is_told("Saved: Chose")
    assert downloaded() == ["Claim A", "Claim B", "Claim C", "Claim D"]
    expect(rana.button("Filters: 1")).to_be_visible()

    team.checks().add_note(keys[2], "Ask the harbour master")
    rana.open(address)
    expect(rana.rows).to_contain_text(["Claim C", "Claim D", "Claim A", "Claim B"])
    rana.open(f"{address.replace('Claims', 'Posts')}&q=harbour+master")
    expect(rana.rows).to_contain_text(["Claim C"])
    expect(rana.rows).to_have_count(1)
    rana.click("Claims", "radio")
    expect(page.get_by_role("listbox", name="Claims").get_by_role("option")).to_have_count(1)
    page.goto(f"{address}&least=95")
    rana.sees("No claim passes these filters")

    other = separate_claims(team, ["Other A", "Other B", "Other C"])
    rana.open(f"{address.replace('Claims', 'Posts')}&post=3")
    expect(rana.cursor).to_contain_text("Claim C")
    settled(page)
    rana.button("Saved batches").click()
    page.locator(f".st-key-batch-{other}").get_by_role("button", name="Open").click()
    expect(rana.cursor).to_contain_text("Other A")
    expect(page).not_to_have_url(re.compile("post=3"))


def test_a_checked_claim_is_in_sight_and_its_match_is_judged_in_posts(new_page, url, team):
    rumour = "Wolves were released in the Marrow valley by the army"
    team.desk.add([FactCheck(rumour, verdict="False")], "ours")
    team.work(number := team.save([rumour]))
    rana = Analyst(new_page()).open(f"{url}/?batch={number}&view=Claims", "Rana")
    expect(rana.cursor).to_contain_text("Already checked")
    rana.click("Posts", "radio")
    expect(rana.page.get_by_role("listbox", name="Posts")).to_be_visible()
    meaning = rana.cursor.locator(".meaning .said")
    expect(meaning).to_have_text("Repeats a claim rated False")
    expect(meaning).to_be_in_viewport(ratio=1)
    rana.page.get_by_role("heading", name="Triage").click()
    for key, news in (("x", "Rejected a match"), ("u", "Undid"), ("m", "Confirmed a match")):
        rana.press(key)
        rana.is_told(news)
    expect(rana.cursor).to_contain_text("Match confirmed")
