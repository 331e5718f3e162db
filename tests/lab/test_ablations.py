import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from sklearn.metrics import average_precision_score
from support import ROOT, needs_datasets, records

from claimdesk.lab import switches
from claimdesk.lab.glossary import Glossary
from claimdesk.lab.models import MULTILINGUAL
from claimdesk.lab.outcomes import DESK, DESK_CHECKTHAT, table_outcomes
from claimdesk.lab.studies.changes import Change, counted
from claimdesk.lab.studies.charts import charts, english_change
from claimdesk.lab.studies.desk_ranking import graded_tweets
from claimdesk.lab.studies.findings import effects, findings
from claimdesk.lab.studies.measurements import measurements
from claimdesk.lab.studies.tables import every_column, table_rows
from claimdesk.lab.studies.variants import FROM_PEOPLE, NOT_GRADED, NOT_TUNED, SAME_DATA
from claimdesk.lab.studies.years import tweets_of
from pages.parts.shell import plots

STOP_WORDS = replace(switches.BASELINE, stop_words=True)


def changed(by, noise=0.0):
    before = measurements()["english", switches.BASELINE.key]
    gaps = np.random.default_rng(0).normal(by, noise, 1000)
    arrays = {"replicates": before.arrays["replicates"] + gaps}
    return Change("It", before, replace(before, measured=before.measured + by, arrays=arrays))


def test_every_combination_of_the_switches_was_measured():
    every = [english_change(features).after for features in switches.combinations()]
    assert len(every) == 10 * 2**4
    assert all(0 < run.interval[0] < run.measured < run.interval[1] < 1 for run in every)
    # A few switches leave the order of the test tweets as it was, but a copied result is no result.
    assert len({run.arrays["places"].tobytes() for run in every}) > 0.9 * len(every)


def test_a_run_has_one_figure_in_the_findings_the_charts_the_switches_and_the_tables():
    switched = english_change(STOP_WORDS)
    shown = [*(finding.chart for finding in findings()), *charts().values()]
    same = [c for chart in shown for c in chart.changes if c.name == "Keeping stop words"]
    assert [(c.figures, c.interval) for c in same] == [(switched.figures, switched.interval)] * 2
    (row,) = [row for row in every_column(3) if row["Code"] == switched.code == "Run-1-1"]
    assert switched.figures.endswith(row["Mean"])
    assert table_rows(3)[1].measured == switched.after.figures["2020"]


def test_the_paired_test_sees_a_small_steady_gain_and_not_a_large_noisy_one():
    steady, noisy = changed(0.01), changed(-0.05, 0.1)
    assert "The change, +0.010, is beyond noise (+0.010 to +0.010)" in steady.full_sentence
    assert "The change, −0.050, is within noise" in noisy.full_sentence


def test_the_words_of_a_finding_follow_its_figures():
    loss, gain, noise = changed(-0.02), changed(0.02), changed(0.02, 0.1)
    assert effects({"here": loss, "there": loss}) == "helps"
    assert effects({"here": gain}) == "hurts"
    assert effects({"here": loss, "there": noise}) == (
        "helps here, and makes no clear difference there"
    )
    assert (
        counted([gain, loss, loss, noise]) == "of these 4 changes, 1 helps and 2 hurt beyond noise"
    )


def finding_on(words):
    (found,) = (finding for finding in findings() if words in finding.chart.title)
    return found


def test_the_desk_is_set_beside_the_papers_best_runs():
    ranker, matcher = finding_on("the desk's ranker"), finding_on("The desk's matcher")
    runs = [row for row in every_column(3) if row["Code"].startswith("Run")]
    assert ranker.chart.changes[0].figures.endswith(max(row["Mean"] for row in runs))
    assert ranker.chart.title.endswith("cannot be told from its best")
    searches = [row.measured for row in table_rows(5) if row.outcome.run != DESK]
    assert matcher.chart.changes[0].before.measured == max(searches)


def test_a_finding_gives_what_speaks_against_it():
    assert "in English it misses more repeats" in finding_on("tuning on streams").chart.title
    assert "hurts with the multilingual model" in finding_on("In search").chart.title
    assert "a stand-in for GloVe trails BERT" in finding_on("GloVe").chart.title
    matches = finding_on("Against wrong matches")
    assert "shows no match at all" in matches.remark
    assert "not judged" not in matches.chart.note


def test_a_bar_runs_from_zero_to_its_change_on_an_axis_that_holds_its_interval():
    for chart in [*(finding.chart for finding in findings()), *charts().values()]:
        plot = plots.differences(chart)
        low, high = plot.scale.ticks[0], plot.scale.ticks[-1]
        assert "0" in dict(plot.ticks).values()
        for change, row in zip(chart.changes, plot.rows, strict=True):
            bar = row.marks[0]
            ends = [low + (high - low) * at / 100 for at in (bar.left, bar.left + bar.width)]
            assert ends == pytest.approx(sorted([0, change.size]), abs=(high - low) / 1000)
            assert all(0 <= mark.left <= mark.left + mark.width <= 100.01 for mark in row.marks)


def test_a_search_run_is_named_after_the_model_that_ran_and_a_stand_in_is_marked():
    named = {(o.about.partition(",")[0], o.models[0].split()[0]) for o in table_outcomes(5)}
    assert len(named) == len(dict(named)) == len({model for _, model in named}) == 4
    assert table_outcomes(5)[0].name.endswith("(Run-1, stand-in)")
    size = charts()["Paper: size"].changes[0]
    assert size.before.models[0].split()[0] != size.after.models[0]
    rows = plots.differences(charts()["Paper: search"]).rows
    assert [row.code for row in rows if not row.stands_in] == ["Run-2", "Run-2-1"]
    tuned = charts()["Paper: more search"].changes[-1]
    assert tuned.before.models == tuned.after.models == [MULTILINGUAL.paper]


def test_a_tables_headline_names_the_model_of_each_figure():
    figures = {row.outcome.run: row.measured for row in table_rows(4)}
    title = plots.table(4).title
    assert f"default ranker reaches {figures[DESK]:.2f}" in title
    assert f"benchmark head {figures[DESK_CHECKTHAT]:.2f}" in title
    assert f"(Run-3) {figures['Run-3']:.2f}" in title


def test_a_bar_and_its_zero_say_whose_they_are():
    systems = {
        (change.before.system, change.after.system, change.after.variant)
        for finding in findings()
        for change in finding.chart.changes
    }
    assert systems >= {
        ("paper", "desk", SAME_DATA),
        ("paper", "desk", DESK),
        ("paper", "paper", "Run-1-2"),
        ("desk", "desk", NOT_GRADED),
        ("desk", "desk", FROM_PEOPLE),
    }


def test_a_term_is_explained_once_where_it_first_appears():
    glossary = Glossary()
    first = glossary.new_in(["CLS pooling and a KD-tree, by MAP@5", "POS and dependency pairs"])
    assert list(first) == ["Pooling", "KD-tree", "MAP@5", "POS", "Dependency pair"]
    assert list(glossary.new_in(["MAP, P@30 and the KD-tree"])) == ["MAP", "P@30"]


def test_the_manual_and_the_command_give_the_measured_changes():
    manual = (ROOT / "docs" / "lab.md").read_text(encoding="utf-8")
    for finding in findings():
        assert f"| **{finding.chart.title}** |" in manual
        for change in finding.chart.changes:
            low, high = (change.trial.number(end, "+") for end in change.interval)
            figures = f"{change.figures} {change.trial.unit} | {change.amount} ({low} to {high})"
            assert f"| {change.name} | {figures} |" in manual
    listed = records("experiments", "--ablations")
    assert len(listed) == sum(len(chart.changes) for chart in charts().values())
    assert all((r["verdict"] == "noise") == (r["low"] <= 0 <= r["high"]) for r in listed)


@needs_datasets("checkthat2020-task1", "checkthat2022", "checkthat2023-english", "graded")
def test_the_saved_ranks_belong_to_their_posts_and_give_the_saved_figures():
    change = english_change(STOP_WORDS)
    tweets, places = tweets_of(2020), change.after.arrays["places"][:140]
    labels = [tweet.label for tweet in tweets]
    assert average_precision_score(labels, -places) == pytest.approx(
        change.after.figures["2020"], abs=1e-4
    )
    for variant in (DESK, NOT_TUNED, NOT_GRADED):
        run, posts = measurements()["top-ar", variant], graded_tweets("ar")
        top = [posts[row].label for row in np.argsort(run.arrays["places"])[: len(posts) // 10]]
        assert 30 * np.mean(top) == pytest.approx(run.measured, abs=1e-3)
    (move,) = Change.of("", "top-ar", DESK, NOT_GRADED).moves(1)
    row = [post.text for post in posts].index(move.post.text)
    assert move.after == f"rank {run.arrays['places'][row]:,.0f}"


def test_the_findings_and_the_report_need_no_data_sets_and_none_of_the_labs_libraries(tmp_path):
    program = """
import os, sys
os.environ["CLAIMDESK_DATASETS"] = sys.argv[1]
import claimdesk.lab.clusters, claimdesk.lab.projection, claimdesk.lab.neighbours
import claimdesk.lab.comparison, claimdesk.lab.stand_ins, claimdesk.lab.profiles
from claimdesk.lab.studies.charts import charts
from claimdesk.lab.switches import BASELINE
from pages.parts.lab.report import report_html
with_posts = {name for name, chart in charts().items() if any(c.moves(1) for c in chart.changes)}
assert with_posts == {"Desk: limits", "Desk: questions"}, "Only the invented cases ship."
assert b"beyond noise" in report_html(BASELINE)
assert not {"torch", "spacy", "gensim", "stanza", "ekphrasis", "transformers"} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", program, tmp_path], check=True, cwd=ROOT)
    assert list(tmp_path.iterdir()) == []
