"""The Ablations page as one HTML file that needs no network."""

from html import escape

import pandas as pd
import plotly.graph_objects as go
from plotly.offline import get_plotlyjs

from claimdesk.lab import switches
from claimdesk.lab.outcomes import DESK, TABLES, Outcome, run_speeds, table_outcomes
from claimdesk.lab.worthiness.features import Features
from pages.parts import lab_charts
from pages.parts.figures import CONFIG

TABLE_NOTES = {
    3: "140 test tweets. They are few, so most differences between runs are within noise.",
    4: (
        "4,105 tweets on 12 topics. This is not the paper's 6,000-tweet test set, so the "
        "paper's and the teams' figures are only a guide. The desk also trains on more "
        "tweets."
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
    "and every search is among 500 claims."
)
_STYLE = (
    "body{font:17px/1.5 Helvetica,Arial,sans-serif;color:#1b2733;max-width:1150px;"
    "margin:2rem auto;padding:0 1rem}table{border-collapse:collapse;font-size:14px;"
    "width:100%}td,th{padding:.3rem .6rem;border-bottom:1px solid #dde4ec;"
    "text-align:left}td:not(:last-child){white-space:nowrap}h2{margin-top:3rem}"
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


def _figure(figure: go.Figure) -> str:
    return str(figure.to_html(full_html=False, include_plotlyjs=False, config=CONFIG))


def _paragraph(text: str) -> str:
    return f"<p>{escape(text)}</p>"


def report_html(chosen: Features) -> bytes:
    parts = ["<h1>Claimdesk: the Check_square paper, measured again</h1>"]
    for table, about in TABLES.items():
        outcomes = table_outcomes(table)
        parts += [
            f"<h2>Table {table}: {about.title}</h2>",
            _paragraph(f"{TABLE_NOTES[table]} {stand_ins(outcomes)}"),
            _figure(lab_charts.table_chart(table, outcomes)),
            _paragraph("Our figures, with the paper's in brackets:"),
            every_column(table).to_html(index=False, border=0),
            _figure(lab_charts.speed_chart(outcomes, run_speeds())),
            _paragraph(SPEED_NOTE),
        ]
    main = {o.run: o for o in table_outcomes(3) if o.run in ("Run-1", "Run-2", "Run-3", DESK)}
    parts += [
        "<h2>Inside the English runs</h2>",
        _figure(lab_charts.precision_recall(main)),
        _figure(lab_charts.heat_map(main["Run-3"], 0)),
    ]
    parts += ["<h2>What each switch does to Run-1</h2>", _paragraph(SWITCH_NOTE)]
    tried = dict.fromkeys([chosen, *switches.single_changes()])
    parts += [_paragraph(switches.effect_of(features)) for features in tried]
    head = f"<title>Claimdesk ablations</title><style>{_STYLE}</style>"
    opening = f'<!doctype html><html lang="en"><meta charset="utf-8">{head}'
    return f"{opening}<script>{get_plotlyjs()}</script>{''.join(parts)}</html>".encode()
