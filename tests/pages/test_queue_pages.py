import re

from playwright.sync_api import expect
from support import dashboard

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
    settle(page)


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
        box = page.get_by_test_id("stDataFrame").last.bounding_box()
        for row in rows:
            page.mouse.click(box["x"] + 16, box["y"] + 65 * row + 10, delay=50)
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
