"""The findings in order, for the page, its slides and the saved report."""

from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

from claimdesk.lab.glossary import Glossary
from claimdesk.lab.studies.changes import Change
from claimdesk.lab.studies.findings import Finding, findings
from pages.parts.shell import plots
from pages.parts.shell.plots import Plot

STYLE = Path(__file__).with_name("lab.css")


@dataclass(frozen=True)
class Told:
    finding: Finding
    plot: Plot
    terms: dict[str, str]
    """Those that it is the first to use. With no chart, its baseline and test posts come first."""

    @property
    def in_brief(self) -> dict[tuple[str, str], list[tuple[str, Change]]]:
        """By what is changed and its unit: each language, if one is named, with its change."""
        lines = defaultdict(list)
        for change in self.finding.chart.changes:
            name, _, language = change.name.partition(", in ")
            lines[name, change.trial.unit].append((language, change))
        return lines


@dataclass(frozen=True)
class Story:
    terms: dict[str, str]
    """For the opening."""
    told: list[Told]


def story(glossary: Glossary, with_charts: bool) -> Story:
    """With charts, their axes and notes bring terms of their own."""
    opening, told = glossary.new_in(["noise"]), []
    for finding in findings():
        chart, plot = finding.chart, plots.differences(finding.chart)
        texts = [chart.title, *(change.sentence for change in chart.changes), finding.remark]
        setting = {}
        if with_charts:
            texts += [*plot.texts, chart.method]
        else:
            setting = {"Against": f"{chart.baseline}.", "Tested on": chart.data}
            texts += [*setting.values(), "stand-in" if chart.stand_ins else ""]
        told.append(Told(finding, plot, setting | glossary.new_in(texts)))
    return Story(opening, told)
