from browsing import settled
from desks import ONION, saved
from drawings import encoded, jpeg, needs_a_voice, photo, spoken
from PIL import ImageOps
from playwright.sync_api import expect

from claimdesk import FactCheck, read_posts

FLOOD = "A photo shows the Tarnwick lighthouse under water on Monday"


def as_file(name, content):
    return {"name": name, "mimeType": "application/octet-stream", "buffer": content}


def test_a_checked_picture_stands_blurred_beside_the_post_and_is_found_by_search(page, url, team):
    team.desk.add([FactCheck(FLOOD, verdict="False")], "lighthouse")
    (check,) = team.desk.library.fact_checks("lighthouse")
    team.desk.library.pictures.add(check.key, read_posts(jpeg(photo(1)))[0].media[0])
    mirrored = jpeg(ImageOps.mirror(photo(1)))
    batch = saved(team, read_posts(mirrored, name="tip.jpg"))

    page.goto(f"{url}/?batch={batch}&view=Claims")
    expect(page.locator(".cd-match")).to_contain_text("This picture was checked")
    expect(page.locator(".cd-post")).to_contain_text("Its picture was checked")
    expect(page.get_by_text("in tip.jpg")).to_be_visible()
    picture = page.get_by_role("img", name="The one that was checked")
    expect(picture).to_have_css("filter", "blur(22px)")
    picture.click()
    expect(picture).to_have_css("filter", "none")
    page.get_by_text("Save it, or search the web for it").click()
    expect(page.get_by_role("link", name="TinEye")).to_have_attribute("href", "https://tineye.com/")
    with page.expect_download() as download:
        page.get_by_role("button", name="Save the picture").click()
    assert download.value.path().read_bytes() == mirrored

    page.goto(f"{url}/library")
    settled(page)
    page.get_by_role("tab", name="By picture").click()
    found = page.get_by_role("tabpanel", name="By picture")
    found.locator("input[type=file]").set_input_files(as_file("a.jpg", mirrored))
    expect(found).to_contain_text(FLOOD)


@needs_a_voice
def test_a_voice_note_is_heard_and_a_sentence_is_played_and_corrected(page, url, team):
    # With words that the desk has scored before, the correction changes none of the batch's counts.
    saved(team, [ONION])
    note = encoded("ogg", spoken("The government has closed all the schools in the city."))
    page.goto(url)
    page.get_by_role("tab", name="Upload a file").click()
    page.locator("input[type=file]").set_input_files(as_file("note.opus", note))
    page.get_by_role("button", name="Listen and triage").click()
    expect(page.get_by_role("button", name="schools")).to_be_visible()
    team.work(team.batches.listed()[0].id)
    page.reload()
    page.get_by_role("button", name="schools").click()
    page.wait_for_function("document.querySelector('audio')?.duration > 2")
    settled(page)
    page.get_by_role("textbox", name="What was said").fill(ONION)
    page.get_by_role("button", name="Save and score again").click()
    expect(page.get_by_role("button", name=ONION)).to_contain_text("00:00:00")
    expect(page.get_by_text("It was heard as")).to_contain_text("schools")
