import re

from first_morning import Walk
from support import ROOT, dashboard

from claimdesk import Workspace


def test_the_manuals_first_morning_can_be_followed_step_by_step(new_page, tmp_path):
    manual = (ROOT / "docs" / "first-morning.md").read_text("utf-8").partition("## Next")[0]
    pictures = []
    walk = Walk(new_page(), pictures.append)
    with dashboard(tmp_path) as url:
        brief = walk.follow(url)

    assert walk.pressed == re.findall(r"\*\*(.+?)\*\*", manual)
    assert pictures == re.findall(r"\((\w+)\.png\)", manual)
    (check,) = Workspace.open(tmp_path / "home").checks().finished("Analyst")
    assert check.fact_check.verdict == "False"
    assert "Analyst" in brief
