import re

from playwright.sync_api import expect
from support import dashboard, needs_all_datasets

from claimdesk.lab import switches
from claimdesk.lab.outcomes import table_outcomes
from claimdesk.lab.worthiness.features import Features

CLAIM = "The virus killed 300 people in China <b>today</b>"


def explain(page, text):
    page.get_by_role("textbox", name="A post, in English or Arabic").fill(text)
    page.get_by_role("button", name="Explain", exact=True).click()
    expect(page.locator(".cd-influences")).to_have_text(text)


def test_explain_works_without_the_papers_encoder_and_offers_to_fetch_it(
    page, tmp_path, no_downloaded_models, sample_batch
):
    with dashboard(tmp_path, env=no_downloaded_models) as url:
        page.goto(url)
        page.get_by_role("button", name="Try the sample").click()
        (arabic,) = sample_batch.filter("الليمون")
        page.get_by_role("textbox", name="Search").fill("الليمون")
        page.keyboard.press("Enter")
        expect(page.locator(".cd-post")).to_contain_text("الليمون")
        page.get_by_role("button", name="Explain this post").click()
        expect(page.locator(".cd-influences")).to_have_text(arabic.text)
        expect(page.locator(".cd-influences")).to_have_attribute("dir", "rtl")
        expect(page.get_by_test_id("stMetricValue")).to_have_text(f"{arabic.score:.0%}")
        expect(page.get_by_role("button", name="Fetch the parser")).to_be_visible()

        explain(page, CLAIM)
        expect(page.locator(".cd-normalised")).to_contain_text("the virus killed 300")
        expect(page.locator(".cd-pairs")).to_contain_text("(NUM, nummod) 300 · people")
        assert (
            page.get_by_alt_text("Dependency tree").evaluate(
                "image => image.decode().then(() => image.naturalWidth)"
            )
            > 400
        )
        expect(page.get_by_test_id("stVegaLiteChart")).to_have_count(3)
        page.get_by_role("button", name="Fetch the paper's model").click()
        expect(
            page.get_by_text("Could not download google-bert/bert-large-uncased")
        ).to_be_visible()

        page.get_by_role("tab", name="The whole batch").click()
        expect(page.get_by_text("The 8 best-ranked posts against the other 26")).to_be_visible()
        expect(page.get_by_text("The top: more").first).to_be_attached()


def test_explain_puts_the_papers_arabic_score_beside_the_desks(page, url):
    page.goto(f"{url}/explain")
    explain(page, "ارتفع سعر الخبز بنسبة 40٪")
    expect(page.get_by_test_id("stMetric").nth(1)).to_contain_text(
        re.compile(r"table 4, Run-3.*\d+%", re.S)
    )


def test_the_map_shows_the_batch_lists_a_lasso_and_compares_three_searches(page, url):
    page.goto(f"{url}/map")
    page.get_by_role("button", name="Try the sample").click()
    chart = page.get_by_test_id("stPlotlyChart").first
    expect(chart.locator(".scatterlayer .point")).to_have_count(60)
    expect(page.get_by_text("50 components keep")).to_be_visible()
    page.wait_for_selector("[data-test-script-state=notRunning]")

    box = chart.locator(".nsewdrag").bounding_box()
    corners = [
        (box["x"] + box["width"] * x, box["y"] + box["height"] * y)
        for x, y in ((0.01, 0.01), (0.99, 0.01), (0.99, 0.99), (0.01, 0.99), (0.01, 0.02))
    ]
    page.mouse.move(*corners[0])
    page.mouse.down()
    for corner in corners[1:]:
        page.mouse.move(*corner, steps=5)
    page.mouse.up()
    expect(page.get_by_text("60 posts in the lasso")).to_be_visible()

    page.get_by_text("Language", exact=True).first.click()
    expect(chart).to_contain_text("Your posts: Arabic")
    page.get_by_text("3D", exact=True).click()
    expect(chart.locator("#scene")).to_be_attached()

    page.get_by_role("tab", name="One post and its claims").click()
    for search in ("KD-tree", "Cosine", "The desk's matcher"):
        expect(page.get_by_role("heading", name=search)).to_be_visible()
    expect(page.get_by_text("All three searches find")).to_be_visible()


def test_ablations_answers_a_switch_and_saves_a_report_that_opens_offline(page, url, tmp_path):
    page.goto(f"{url}/ablations")
    for table in (3, 4, 5):
        page.get_by_text(f"Table {table}:").click()
        figure = f"{table_outcomes(table)[0].measured:.3f}"
        expect(page.get_by_test_id("stPlotlyChart").filter(has_text=figure)).to_be_visible()
    expect(page.get_by_text("Stand-ins:")).to_be_visible()

    page.get_by_role("tab", name="Switches").click()
    page.get_by_text("Keep stop words").click()
    expected = switches.effect_of(
        Features(switches.BASELINE.embeddings, True, "pairs", stop_words=True)
    )
    expect(page.locator(".cd-sentence")).to_have_text(expected)
    for tab, text in (
        ("Inside a run", "Best on dev"),
        ("Accuracy against speed", "times the speed"),
        ("Train your own", "Training needs these data sets"),
    ):
        page.get_by_role("tab", name=tab).click()
        expect(page.get_by_text(text)).to_be_visible()
    with page.expect_download() as download:
        page.get_by_role("button", name="Save the report").click()
    download.value.save_as(tmp_path / "report.html")
    page.goto((tmp_path / "report.html").as_uri())
    expect(page.locator(".js-plotly-plot")).to_have_count(8)
    expect(page.get_by_text(expected)).to_be_visible()


@needs_all_datasets
def test_a_combination_trains_from_the_page_and_lists_the_tweets_that_moved(
    page, tmp_path, small_bert
):
    with dashboard(tmp_path) as url:
        page.goto(f"{url}/ablations")
        page.get_by_role("tab", name="Train your own").click()
        page.get_by_role("button", name="Train and compare with Run-1").click()
        expect(page.get_by_role("heading", name="The tweets that moved most")).to_be_visible(
            timeout=240_000
        )
        expect(page.locator(".cd-sentence")).to_contain_text("Using BERT, last four layers joined")
