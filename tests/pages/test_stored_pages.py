from desks import DAM, FOG, ONION, entry, saved
from playwright.sync_api import expect
from support import dashboard

from claimdesk import FactCheck


def test_a_rejection_a_correction_and_a_restore_show_on_an_open_page(page, workspace, tmp_path):
    def settle():
        page.wait_for_timeout(300)
        page.wait_for_selector("[data-test-script-state=notRunning]")

    for verdict in ("Misleading", "False"):
        workspace.desk.add([FactCheck(ONION, verdict=verdict)], "sheet.csv")
    number = saved(workspace, [DAM, FOG, ONION])
    onion = entry(workspace, number, "onion")
    workspace.decisions().judge_match(onion.key, onion.best.keys, False)
    workspace.backup(tmp_path / "desk.zip")
    with dashboard(tmp_path) as url:
        page.goto(f"{url}/?batch={number}")
        page.get_by_role("textbox", name="Search").fill("onion")
        page.keyboard.press("Enter")
        expect(page.get_by_text("Rejected by an analyst")).to_be_visible()
        expect(page.locator(".cd-post .cd-badge")).to_have_text("New")
        expect(page.get_by_test_id("glide-cell-6-0")).to_have_text("Match rejected")

        page.get_by_text("Claims", exact=True).click()
        page.get_by_role("tab", name="Finish the check").click()
        page.get_by_role("textbox", name="Verdict").fill("True")
        settle()
        workspace.restore(tmp_path / "desk.zip")
        page.get_by_role("button", name="Add to the library").click()
        expect(page.get_by_text("Yours was not saved")).to_be_visible()
        # The batch is matched again after a restore, and the messages outlast that.
        expect(page.get_by_role("button", name="Cancel")).to_have_count(0)
        settle()
        expect(page.get_by_text("You wrote: True")).to_be_visible()
        expect(page.get_by_text("This page now shows what that holds")).to_be_visible()
        assert workspace.own_checks() == []

        page.get_by_role("link", name="Library").click()
        page.get_by_role("tab", name="History").click()
        expect(page.get_by_text("verdict: Misleading → False")).to_be_attached()
