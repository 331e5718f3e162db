"""The Ablations page as one HTML file that needs no network."""

import pandas as pd
from plotly.offline import get_plotlyjs

from claimdesk.lab import switches
from claimdesk.lab.outcomes import DESK_MODELS, TABLES, Outcome, run_speeds, table_outcomes
from claimdesk.lab.worthiness.features import Features
from pages.parts import lab_charts
from pages.parts.figures import CONFIG
from pages.parts.markup import TEMPLATES

TABLE_NOTES = {
    3: "140 test tweets. They are few, so most differences between runs are within noise.",
    4: (
        "4,105 tweets on 12 topics. This is not the paper's 6,000-tweet test set, so the "
        "paper's and the teams' figures are only a guide. The desk also trains on more "
        "tweets: its checkthat head is fitted again without each scored topic, but its encoder "
        "was tuned on some of these tweets, so both of its figures are optimistic."
    ),
    5: "199 test tweets against 10,375 claims.",
}
SWITCH_NOTE = (
    "Every combination was trained on a coarser grid (2 × 10 × 10, not 6 × 30 × 30), so the "
    "figures, and some verdicts, differ from table 3's. The test is a paired bootstrap at 95%; "
    "one switch in twenty will pass it by chance."
)
SPEED_NOTE = (
    "Timed on two cores, with the models loaded. The paper's runs are timed without their SVMs, "
    "and every search is among 500 claims. The desk is timed without its verifier, and ranks "
    "here with ten of its twelve layers, so it is slower in use."
)


def stand_ins(outcomes: list[Outcome]) -> str:
    named = dict.fromkeys(model for o in outcomes for model in o.models if "stand-in" in model)
    return f"Stand-ins: {'; '.join(named)}." if named else ""


def every_column(table: int) -> pd.DataFrame:
    rows = []
    for outcome in table_outcomes(table):
        row = {"Run": outcome.run}
        for name in TABLES[table].columns:
            paper = f" ({outcome.paper[name]:.3f})" if outcome.paper else ""
            row[name] = f"{outcome.figures[name]:.3f}{paper}"
        rows.append(row | {"Models": "; ".join(outcome.models)})
    return pd.DataFrame(rows)


def _section(table: int) -> dict[str, object]:
    outcomes = table_outcomes(table)
    return {
        "number": table,
        "title": TABLES[table].title,
        "note": f"{TABLE_NOTES[table]} {stand_ins(outcomes)}",
        "accuracy": lab_charts.table_chart(table, outcomes),
        "columns": every_column(table),
        "speed": lab_charts.speed_chart(outcomes, run_speeds()),
    }


def report_html(chosen: Features) -> bytes:
    main = {
        o.run: o for o in table_outcomes(3) if o.run in ("Run-1", "Run-2", "Run-3", *DESK_MODELS)
    }
    tried = dict.fromkeys([chosen, *switches.single_changes()])
    page = TEMPLATES.get_template("report.html").render(
        plotly=get_plotlyjs(),
        config=CONFIG,
        tables=map(_section, TABLES),
        speed_note=SPEED_NOTE,
        inside=[lab_charts.precision_recall(main), lab_charts.heat_map(main["Run-3"], 0)],
        switch_note=SWITCH_NOTE,
        effects=map(switches.effect_of, tried),
    )
    return page.encode()
