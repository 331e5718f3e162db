"""Ablations: the paper's tables measured again, and what each part of its method is worth."""

from functools import partial

import streamlit as st

from claimdesk.lab import switches
from claimdesk.lab.outcomes import DESK_MODELS, TABLES, run_speeds, table_outcomes
from claimdesk.lab.worthiness.features import EMBEDDINGS
from pages.parts import lab_charts, report, switchboard
from pages.parts.downloads import offer_page
from pages.parts.figures import CONFIG
from pages.parts.frame import literal


def choose_table(tables: list[int], place: str) -> int:
    return st.segmented_control(
        "Table",
        tables,
        default=3,
        required=True,
        format_func=lambda table: f"Table {table}: {TABLES[table].title}",
        label_visibility="collapsed",
        key=place,
    )


def show_tables() -> None:
    table = choose_table(list(TABLES), "table")
    outcomes = table_outcomes(table)
    st.plotly_chart(lab_charts.table_chart(table, outcomes), theme=None, config=CONFIG)
    st.caption(literal(f"{report.TABLE_NOTES[table]} {report.stand_ins(outcomes)}"))
    with st.expander("Every column, with the paper's figure in brackets"):
        st.dataframe(report.every_column(table), hide_index=True, height="content")


def show_switches() -> None:
    st.session_state["switched"] = switchboard.show_switches()


def show_inside() -> None:
    outcomes = {outcome.run: outcome for outcome in table_outcomes(choose_table([3, 4], "inside"))}
    grid, curves = st.columns(2, gap="large")
    with grid:
        members = [
            (run, n) for run, outcome in outcomes.items() for n in range(len(outcome.settings))
        ]
        names = {
            (run, n): f"{run}: {EMBEDDINGS[outcomes[run].settings[n]['embedding']].label}"
            for run, n in members
        }
        run, member = st.selectbox("The C × gamma grid of", members, format_func=names.__getitem__)
        st.plotly_chart(lab_charts.heat_map(outcomes[run], member), theme=None, config=CONFIG)
    with curves:
        chosen = st.multiselect("Precision and recall of", list(outcomes), ["Run-1", *DESK_MODELS])
        st.plotly_chart(
            lab_charts.precision_recall({run: outcomes[run] for run in chosen}),
            theme=None,
            config=CONFIG,
        )


def show_speed() -> None:
    outcomes = table_outcomes(choose_table(list(TABLES), "speed"))
    st.plotly_chart(lab_charts.speed_chart(outcomes, run_speeds()), theme=None, config=CONFIG)
    st.caption(literal(f"{report.SPEED_NOTE} {report.stand_ins(outcomes)}"))


VIEWS = {
    "The paper's tables": show_tables,
    "Switches": show_switches,
    "Inside a run": show_inside,
    "Accuracy against speed": show_speed,
    "Train your own": switchboard.show_training,
}

heading = st.container(horizontal=True, vertical_alignment="bottom")
heading.title("Ablations", anchor=False, width="content")
heading.caption(
    "The Check\\_square paper (Cheema, Hakimov and Ewerth, 2020), measured again beside the "
    "desk's models."
)
for tab, show in zip(
    st.tabs(list(VIEWS), on_change="rerun", key="view"), VIEWS.values(), strict=True
):
    if tab.open:
        with tab:
            show()
content = partial(report.report_html, st.session_state.get("switched", switches.BASELINE))
with heading:
    offer_page("Save the report", "claimdesk-ablations", content)
