import json
import re

import pytest
from benchmarks import tables
from support import ROOT

from claimdesk.lab.outcomes import results_path


def test_the_speed_tables_are_the_benchmarks_figures():
    manual = tables.MANUAL.read_text(encoding="utf-8")
    assert manual == tables.filled(manual, json.loads(results_path("benchmark").read_bytes()))


@pytest.mark.parametrize(
    "page", [ROOT / "README.md", *ROOT.glob("docs/*.md")], ids=lambda p: p.name
)
def test_links_lead_to_a_file_and_a_heading(page):
    for name, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / (name or page.name)
        assert target.is_file()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8").lower(), re.MULTILINE)
            assert anchor in [heading.replace(" ", "-") for heading in headings]
