from desks import saved
from playwright.sync_api import expect

from claimdesk import FactCheck

RUMOUR = "Quellport will close all its schools for three months from Monday"
DENIAL = "The council denies that Quellport will close all its schools for three months"
VARIANT = "Quellport will close all its schools for nine months from Monday"


def test_a_claim_shows_what_its_match_means_and_the_rest_of_its_story(page, url, team):
    team.desk.add([FactCheck(RUMOUR, verdict="False")], "story")
    number = saved(team, [RUMOUR, DENIAL, VARIANT])
    page.set_viewport_size({"width": 1280, "height": 720})
    page.goto(f"{url}/?batch={number}&view=Claims&status=possible")
    expect(page.locator(".cd-meaning")).to_have_text("Differs: nine, not three")
    page.get_by_text("Same story: 2 other claims").click()
    expect(page.locator(".cd-relative").first).to_contain_text("Differs: three, not nine")
    expect(page.locator(".cd-relative")).to_contain_text([RUMOUR, DENIAL])
