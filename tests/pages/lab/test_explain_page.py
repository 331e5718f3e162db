import re

from analyst import Analyst
from browsing import settled
from desks import FOG, ONION, saved
from lab_pages import fits, go_to, tab
from playwright.sync_api import expect

CLAIM = "The virus killed 300 people in China and 200 people in Iran <b>today</b>"


def explain(analyst, text):
    settled(analyst.page)
    analyst.type("A post, in English or Arabic", text)
    analyst.click("Explain")


def test_a_claim_of_the_queue_is_explained_by_a_link_and_a_pasted_post_is_kept(
    analyst, new_page, lab, sample_batch
):
    page, (onion,) = analyst.page, sample_batch.filter("drug companies")
    analyst.open(f"{lab.url}/?batch=sample1&view=Claims&q=drug+companies")
    analyst.button("Explain this post").click()
    words = page.locator(".cd-influences")
    expect(words).to_have_text(onion.text)
    expect(page.get_by_test_id("stMetricValue")).to_have_text(f"{onion.score:.0%}")
    fits(page.locator(".cd-why", has_text=onion.reasons[0]))
    fits(page.get_by_text("Repeats a claim rated False"))
    analyst.sees("In the sample's fictional library")
    colleague = new_page()
    colleague.goto(page.url)
    expect(colleague.locator(".cd-influences")).to_have_text(onion.text)
    colleague.goto(f"{lab.url}/explain?batch=sample1&row=999")
    expect(colleague.get_by_text("The post that this link names is not here")).to_be_visible()
    colleague.close()

    explain(analyst, CLAIM)
    analyst.sees("In your own library, not the sample's.")
    expect(page.locator(".cd-pairs")).to_contain_text("number as quantity ×2 300 · people, 200")
    expect(page.get_by_test_id("stVegaLiteChart").last).to_contain_text("number as quantity")
    tree = page.get_by_alt_text("Dependency tree")
    assert tree.evaluate("image => image.decode().then(() => image.naturalWidth)") > 400
    tab(analyst, "The whole batch")
    analyst.sees("The 8 best-ranked posts against the other 26")
    tab(analyst, "One post")
    expect(words).to_have_text(CLAIM)
    go_to(analyst, "Triage")
    go_to(analyst, "Explain")
    expect(words).to_have_text(CLAIM)

    explain(analyst, f"{FOG}. " * 60 + f"{ONION}.")
    analyst.sees("The post has 2,586 characters. This passage earned its score")
    expect(words).to_contain_text(ONION)
    analyst.sees("Your library is empty. Add fact-checks")


def test_a_batch_is_explained_in_the_language_that_it_has(analyst, lab):
    page, arabic = analyst.page, ["ارتفع سعر الخبز بنسبة 40٪", "أغلقت الحكومة ثلاث مدارس أمس"]
    for texts, said in (([FOG], "This needs two posts"), ([FOG, *arabic], "than the rest")):
        page.goto(f"{lab.url}/explain?batch={saved(lab.workspace, texts)}&tab=The+whole+batch")
        analyst.sees(said)
    expect(page.get_by_role("radio", name="Arabic")).to_be_checked()
    expect(page.get_by_test_id("stVegaLiteChart")).to_have_count(2)


def test_explain_needs_no_button_and_the_rest_of_the_lab_comes_in_one_step(new_page, lab):
    analyst = Analyst(page := new_page(color_scheme="dark"))
    page.goto(f"{lab.url}/explain")
    expect(page.get_by_test_id("stVegaLiteChart")).to_have_count(3)
    expect(page.locator(".cd-pairs")).to_contain_text("noun as subject vaccine · killed")
    ink = page.locator(".cd-histogram span").first.evaluate("line => getComputedStyle(line).color")
    assert min(map(int, re.findall(r"\d+", ink)[:3])) > 120

    explain(analyst, "ارتفع سعر الخبز بنسبة 40٪")
    expect(page.locator(".cd-influences")).to_have_attribute("dir", "rtl")
    expect(page.locator(".cd-pairs")).to_contain_text("noun as subject سعر · ارتفع")
    expect(page.locator(".cd-tokens[dir=rtl] .cd-chip", has_text="40")).to_have_css(
        "direction", "rtl"
    )
    analyst.sees("There is no chart of entities")
    expect(page.get_by_test_id("stVegaLiteChart")).to_have_count(2)
    settled(page)
    analyst.button("Fetch the rest of the lab").click()
    score = page.get_by_test_id("stMetric").filter(has_text="The paper's score")
    expect(score).to_contain_text(re.compile(r"\d+%"))
    explain(analyst, CLAIM)
    analyst.sees(re.compile(r"Could not download google-bert.*404.* Stanza's Arabic models \(503"))
    expect(analyst.button("Try again")).to_be_visible()
