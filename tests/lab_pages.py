"""Steps that the tests of the lab's pages share."""

from browsing import settled
from playwright.sync_api import expect


def tab(analyst, name):
    settled(analyst.page)
    analyst.click(name, "tab")


def go_to(analyst, name):
    settled(analyst.page)
    if name != "Triage":
        analyst.page.get_by_test_id("stTopNavSection").click()
    links = "stTopNavLink" if name == "Triage" else "stTopNavDropdownLink"
    analyst.page.get_by_test_id(links).filter(has_text=name).click()
    expect(analyst.page.get_by_role("heading", name=name, level=1)).to_be_visible()


def labels_in_the_way(chart):
    """Those of a Plotly chart that touch a point or another label."""
    expect(chart.locator(".annotation-text").first).to_be_visible()
    return chart.evaluate("""chart => {
        const labels = [...chart.querySelectorAll(".annotation-text")];
        const others = [...labels, ...chart.querySelectorAll(".scatterlayer .point")];
        const touch = (...both) => {
            const [a, b] = both.map(each => each.getBoundingClientRect());
            return a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
        };
        return labels
            .filter(label => others.some(other => other !== label && touch(label, other)))
            .map(label => label.textContent);
    }""")


def fits(locator):
    # Until a run ends, what the last one drew is on the page too.
    expect(locator).to_have_count(1)
    expect(locator).to_be_in_viewport(ratio=0.99)
