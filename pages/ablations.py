"""Ablations: what each part of the desk, and of the paper's method, is worth."""

from functools import partial

import streamlit as st

from claimdesk.lab import switches
from claimdesk.lab.glossary import Glossary
from claimdesk.lab.outcomes import DESK, TABLES, table_outcomes
from claimdesk.lab.studies.charts import CHART_PARTS, chart_label, charts
from claimdesk.lab.studies.measurements import TRIAL_OF_TABLE
from claimdesk.lab.studies.tables import every_column, steadied, timed_runs
from claimdesk.lab.studies.trials import TRIALS
from claimdesk.lab.studies.variants import TIMED_CLAIMS
from claimdesk.lab.worthiness.features import EMBEDDINGS
from pages.parts.lab import charts as lab_charts
from pages.parts.lab import report, switchboard
from pages.parts.lab import slides as presenting
from pages.parts.lab.chart_card import beside_terms, show_chart, show_plot
from pages.parts.lab.findings import STYLE, story
from pages.parts.lab.own_posts import show_own_posts
from pages.parts.lab.tabs import open_batch_on_same_tab, open_tab
from pages.parts.shell import plots
from pages.parts.shell.figures import CONFIG
from pages.parts.shell.frame import literal, refusals
from pages.parts.shell.markup import render
from pages.parts.shell.tables import show_table
from pages.parts.shell.waiting import with_results
from pages.parts.triage.downloads import offer_page


def choose_table(tables: list[int], place: str) -> int:
    return st.segmented_control(
        "Table",
        tables,
        default=3,
        required=True,
        format_func=lambda table: f"{TABLES[table].title} (table {table})",
        label_visibility="collapsed",
        key=place,
        persist_state="session",
    )


def show_findings() -> None:
    told = story(Glossary(), with_charts=False)
    st.html(render("lab.html", "task", told.terms))
    st.html(render("lab.html", "findings", told.told))


def show_charts() -> None:
    with st.container(horizontal=True, gap="medium"):
        part = st.segmented_control(
            "Part",
            list(CHART_PARTS),
            default="Desk",
            required=True,
            format_func=CHART_PARTS.__getitem__,
            label_visibility="collapsed",
            key="chart part",
            persist_state="session",
        )
        names = [name for name in charts() if name.startswith(part)]
        name = st.pills(
            "Chart",
            names,
            default=names[0],
            required=True,
            format_func=chart_label,
            label_visibility="collapsed",
            key=f"chart of {part}",
            persist_state="session",
        )
    show_chart(charts()[name])


def show_own() -> None:
    if opened := with_results(OPENED):
        show_own_posts(opened)


def show_switches() -> None:
    st.session_state["switched"] = switchboard.show_switches()


def show_tables() -> None:
    table = choose_table(list(TABLES), "table")
    main = show_plot(plots.table(table), report.table_note(table))
    with main.expander("Every column, with the paper's figure in brackets"):
        show_table(every_column(table))


def show_inside() -> None:
    table = choose_table([3, 4], "inside")
    outcomes = {outcome.run: outcome for outcome in table_outcomes(table)}
    names = {run: outcome.name for run, outcome in outcomes.items()}
    members = {
        (run, n): f"{run}: {EMBEDDINGS[setting['embedding']].label}"
        for run, outcome in outcomes.items()
        for n, setting in enumerate(outcome.settings)
    }
    terms = ["SVM, gamma, dev, PCA, MAP", "precision", names["Run-1"]]
    grid, curves = beside_terms(terms).columns(2, gap="medium")
    run, member = grid.selectbox(
        "The SVM's settings, as the paper searches them", members, format_func=members.__getitem__
    )
    grid.plotly_chart(lab_charts.heat_map(outcomes[run], member), theme=None, config=CONFIG)
    grid.caption(literal(f"One SVM of {names[run]}."))
    chosen = curves.multiselect(
        "Precision of",
        list(outcomes),
        ["Run-1", DESK],
        format_func=names.__getitem__,
        max_selections=lab_charts.MOST_CURVES,
    )
    drawn = {run: (steadied(outcomes[run]) or outcomes[run]).arrays["precisions"] for run in chosen}
    curves.plotly_chart(lab_charts.precision_recall(drawn, names), theme=None, config=CONFIG)
    curves.caption(TRIALS[TRIAL_OF_TABLE[table]].data)


def show_speed() -> None:
    table = choose_table(list(TABLES), "speed")
    runs, axis = timed_runs(table), TRIALS[TRIAL_OF_TABLE[table]].axis
    with beside_terms([*(run.name for run in runs), axis]):
        st.plotly_chart(lab_charts.speed_chart(runs, axis), theme=None, config=CONFIG)
        method = (
            f"Each search is among {TIMED_CLAIMS} claims. Every tweet has a fact-check there, "
            "so the desk's verifier reads them all: its slowest case."
            if table == 5
            else "Runs on the same models take the same time."
        )
        if table == 4:
            method += " AraVec's were not timed."
        st.caption(f"Processor time in one run, with the models loaded. {method}")


VIEWS = {
    "Findings": show_findings,
    "What helps": show_charts,
    "On your posts": show_own,
    "Switches": show_switches,
    "The paper's tables": show_tables,
    "Inside a run": show_inside,
    "Accuracy against speed": show_speed,
    "Train your own": switchboard.show_training,
}


def show_page() -> None:
    heading = st.container(horizontal=True, vertical_alignment="center")
    heading.title("Ablations", anchor=False, width="content")
    heading.caption(
        "What each part is worth, in the desk and in the Check\\_square paper (Cheema, Hakimov and "
        "Ewerth, 2020)."
    )
    heading.button("Present", icon=":material/slideshow:", on_click=presenting.turn_to, args=[1])
    name, tab = open_tab(list(VIEWS))
    with tab, refusals():
        VIEWS[name]()
    content = partial(report.report_html, st.session_state.get("switched", switches.BASELINE))
    with heading:
        offer_page("Save the report", "claimdesk-ablations", content)


st.html(STYLE)
OPENED = open_batch_on_same_tab()
if presenting.is_presenting():
    presenting.present()
else:
    show_page()
