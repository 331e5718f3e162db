import re

from browsing import choose, settled
from desks import DAM, FOG, ONION, saved
from filelock import FileLock
from lab_pages import fits, go_to, labels_in_the_way, tab
from playwright.sync_api import expect

from claimdesk import FactCheck
from claimdesk.store.locks import lock_path


def lasso_everything(page, chart):
    settled(page)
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


def test_the_map_sends_a_lasso_to_the_queue_and_keeps_its_choices(analyst, lab, sample_batch):
    page = analyst.page
    page.goto(f"{lab.url}/map")
    analyst.button("Try the sample").click()
    chart = page.get_by_test_id("stPlotlyChart").first
    expect(chart.locator(".scatterlayer .point")).to_have_count(60)
    expect(chart.locator(".legend")).to_contain_text("Health")
    fits(chart)
    assert labels_in_the_way(chart) == []

    choose(page, "Place posts by", "What the desk's ranker sees, Arabic")
    arabic = len(sample_batch.filter(languages=["ar"]))
    expect(chart.locator(".scatterlayer .point")).to_have_count(arabic)
    lasso_everything(page, chart)
    analyst.sees(f"{arabic} posts in the lasso")
    analyst.click("Status", "radio")
    expect(chart.locator(".legend")).to_contain_text("Already checked")
    settled(page)
    fits(page.get_by_text(f"{arabic} posts in the lasso"))
    analyst.button("Send to the queue").click()
    expect(analyst.button(f"Map: {arabic} posts")).to_be_visible()
    expect(analyst.cursor).to_be_visible()
    expect(analyst.row("Velmora")).to_have_count(0)
    analyst.button("Map:").click()
    expect(analyst.row("Velmora").first).to_be_visible()

    go_to(analyst, "Map")
    expect(chart.locator(".scatterlayer .point")).to_have_count(arabic)
    expect(chart.locator(".legend")).to_contain_text("Already checked")
    tab(analyst, "One post and its claims")
    choose(page, "Post", "")
    nearest = page.locator(".cd-neighbour").first
    expect(nearest).to_contain_text(re.compile(r"KD-tree: no\. 1, at \d"))
    expect(nearest.get_by_role("link", name="Read the fact-check")).to_be_visible()
    analyst.sees("All three searches find")


def test_the_map_has_a_point_for_each_claim_and_the_queues_judgements(analyst, lab):
    page, workspace = analyst.page, lab.workspace
    workspace.desk.add([FactCheck(ONION, verdict="False")], "onions")
    masts = "The new phone masts in Tarnwick killed 3,000 starlings in a single night."
    number = saved(workspace, [f"{ONION}. " + f"{FOG}. " * 12 + masts, FOG])
    statements = workspace.queue(number).batch.by_claim()
    assert len(statements) > 2
    (onion,) = (each for each in statements if each.status == "checked")
    page.goto(f"{lab.url}/map?batch={number}")
    expect(page.locator(".scatterlayer").first.locator(".point")).to_have_count(len(statements))
    tab(analyst, "One post and its claims")
    choose(page, "Post", "onion")
    expect(page.locator(".cd-neighbour")).to_contain_text("Repeats a claim rated False")
    workspace.decisions().judge_match(onion.group, onion.best.keys, False)
    page.reload()
    choose(page, "Post", "onion")
    expect(page.locator(".cd-neighbour")).to_contain_text("Rejected by an analyst")


def test_the_map_waits_for_a_batch_and_says_when_a_space_has_no_posts(analyst, lab):
    page, number = analyst.page, lab.workspace.save([DAM, ONION, FOG])
    with FileLock(lock_path(lab.workspace.store.database, f"batch-{number}")):
        page.goto(f"{lab.url}/map?batch={number}")
        analyst.sees("The first results will show here")
    expect(page.locator(".scatterlayer").first.locator(".point")).to_have_count(3)
    choose(page, "Place posts by", "What the desk's ranker sees, Arabic")
    analyst.sees("This map needs two different posts in Arabic. The batch has 0.")
