import re
from dataclasses import replace

from analyst import separate_claims
from browsing import choose, settled
from desks import DAM, FOG, saved
from lab_pages import fits, go_to, labels_in_the_way, tab
from playwright.sync_api import expect
from support import dashboard, needs_all_datasets

from claimdesk import Post
from claimdesk.lab import switches
from claimdesk.lab.studies.charts import CHART_PARTS, chart_label, charts, english_change
from claimdesk.lab.studies.findings import findings
from claimdesk.lab.studies.tables import table_rows, timed_runs


def test_each_lab_page_takes_twenty_thousand_posts(analyst, lab):
    page, number = (
        analyst.page,
        separate_claims(lab.workspace, [f"rain {n}" for n in range(20_000)]),
    )
    page.goto(f"{lab.url}/map?batch={number}")
    analyst.sees("The best-ranked 2,000 of 20,000 posts")
    page.goto(f"{lab.url}/explain?batch={number}&row=20000")
    expect(page.locator(".cd-influences")).to_contain_text("rain")
    tab(analyst, "The whole batch")
    analyst.sees("The 5,000 best-ranked posts against the other 15,000")
    page.goto(f"{lab.url}/ablations?batch={number}")
    tab(analyst, "On your posts")
    analyst.sees("of their top 30, among 300 posts")
    analyst.sees("Rose most with the second model")


def test_a_reload_keeps_the_batch_and_the_tab_and_every_rank_can_be_read(analyst, lab):
    page, arabic = analyst.page, "ارتفع سعر الخبز في المدينة بنسبة أربعين في المئة هذا الأسبوع " * 3
    posts = [
        Post(row, text, extra={"label": "0"})
        for row, text in enumerate([arabic, FOG, DAM], start=1)
    ]
    page.goto(f"{lab.url}/explain?batch={saved(lab.workspace, posts)}")
    go_to(analyst, "Ablations")
    tab(analyst, "On your posts")
    analyst.sees("among 3 posts")
    page.reload()
    row = page.locator(".cd-table tr", has_text="ارتفع")
    expect(row).to_contain_text("Not worth checking")
    expect(row.locator("td").last).to_have_attribute("dir", "rtl")
    assert page.locator(".cd-table").evaluate("table => table.scrollWidth <= table.clientWidth")


def _slide_titles():
    return [
        "What the paper did, and what the desk does",
        *(finding.chart.title for finding in findings()),
        "Summing up: what helps, and by how much",
    ]


def test_the_findings_come_first_and_are_presented_one_a_screen(analyst, lab):
    page = analyst.page
    page.goto(f"{lab.url}/ablations")
    fits(page.get_by_text("The task:"))
    fits(page.locator(".cd-finding").first)
    titles = [finding.chart.title for finding in findings()]
    expect(page.locator(".cd-finding h4")).to_contain_text(titles)
    expect(page.locator(".cd-finding").first).to_contain_text(
        "Against: the desk without fine-tuning. Tested on: Real posts on all subjects, model-"
    )
    analyst.button("Present").click()
    expect(page.locator(".cd-slide")).to_contain_text("The task:")
    titles = _slide_titles()
    for title in titles:
        settled(page)
        analyst.press("ArrowRight")
        expect(page.locator(".cd-slide h2")).to_have_text(title)
        last = page.locator(".cd-slide > *").last.bounding_box()
        assert last["y"] + last["height"] <= analyst.button("Leave").bounding_box()["y"], title
    settled(page)
    analyst.press("ArrowLeft")
    expect(page.locator(".cd-slide h2")).to_have_text(titles[-2])
    settled(page)
    analyst.press("Escape")
    expect(page.get_by_role("tab", name="Findings")).to_be_visible()


def test_every_chart_fits_the_screen_and_the_report_tells_the_same_story(analyst, lab, tmp_path):
    page, plot = analyst.page, analyst.page.locator(".cd-plot")
    page.goto(f"{lab.url}/ablations")
    tab(analyst, "What helps")
    for part, label in CHART_PARTS.items():
        analyst.click(label, "radio")
        for name in (name for name in charts() if name.startswith(part)):
            analyst.click(chart_label(name), "radio")
            fits(plot.filter(has_text=charts()[name].title))
    tab(analyst, "The paper's tables")
    for table in (3, 4, 5):
        page.get_by_text(f"(table {table})").click()
        fits(plot.filter(has_text=table_rows(table)[0].outcome.about))
        expect(plot).to_contain_text([f"{table_rows(table)[0].measured:.3f}"])
    for name, text in (("Inside a run", "Best on dev"), ("Accuracy against speed", "the speed of")):
        tab(analyst, name)
        fits(page.get_by_test_id("stPlotlyChart").filter(has_text=text))
    for table in (5, 4, 3):
        page.get_by_text(f"(table {table})").click()
        desk, paper, *_ = timed_runs(table)
        scores = f"scores {desk.measured:.3f} to its {paper.measured:.3f}"
        assert labels_in_the_way(page.get_by_test_id("stPlotlyChart").filter(has_text=scores)) == []
    tab(analyst, "Train your own")
    analyst.sees("Training needs these data sets")

    tab(analyst, "Switches")
    choose(page, "Embedding", "BERT, CLS token")
    expect(plot).to_contain_text(["Using BERT, CLS token"])
    page.get_by_text("Keep stop words").click()
    chosen = replace(switches.BASELINE, embeddings=("bert-cls",), stop_words=True)
    expect(page.locator(".cd-sentence")).to_have_text(english_change(chosen).full_sentence)
    fits(plot)
    settled(page)
    with page.expect_download() as download:
        analyst.button("Save the report").click()
    download.value.save_as(tmp_path / "report.html")
    page.goto((tmp_path / "report.html").as_uri())
    expect(page.locator(".cd-slide h2")).to_have_text(_slide_titles())
    analyst.sees(english_change(chosen).full_sentence)


@needs_all_datasets
def test_with_the_data_sets_posts_show_under_the_bars_and_a_combination_trains(
    analyst, tmp_path, small_bert
):
    page = analyst.page
    with dashboard(tmp_path) as url:
        page.goto(f"{url}/ablations")
        tab(analyst, "Train your own")
        page.get_by_text("Parts of speech", exact=True).click()
        page.get_by_text("Dependency pairs", exact=True).click()
        expect(page.get_by_role("radio", name="Maximum")).to_be_disabled()
        analyst.button("Train and compare with Run-1").click()
        expect(page.locator(".cd-sentence")).to_contain_text(
            "Using BERT, last four layers joined, leaving out parts of speech", timeout=240_000
        )
        page.get_by_text("Posts that moved most").click()
        expect(page.locator(".cd-moved").first).to_contain_text(re.compile(r"rank \d+ → rank \d+"))
