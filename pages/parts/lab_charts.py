"""The experiments as figures large enough for a projector."""

from collections.abc import Mapping, Sequence

import numpy as np
import plotly.graph_objects as go

from claimdesk.lab.outcomes import DESK, DESK_MODELS, RECALLS, TABLES, Outcome
from pages.parts import colours
from pages.parts.figures import styled


def _with_intervals(
    outcomes: Sequence[Outcome], names: Sequence[str], name: str, colour: str
) -> go.Scatter:
    values = np.array([outcome.measured for outcome in outcomes])
    low, high = np.array([outcome.interval for outcome in outcomes]).T
    return go.Scatter(
        x=values,
        y=names,
        mode="markers",
        name=name,
        marker={"size": 14, "color": colour},
        error_x={"array": high - values, "arrayminus": values - low, "thickness": 2.5, "width": 0},
        hovertext=[f"{o.metric} {o.measured:.3f}<br>" + "<br>".join(o.models) for o in outcomes],
        hoverinfo="text",
    )


def _add_values(figure: go.Figure, values: Mapping[str, float]) -> None:
    for name, value in values.items():
        figure.add_annotation(
            x=1, xref="paper", xanchor="left", y=name, text=f"{value:.3f}", showarrow=False
        )
    figure.update_layout(margin={"r": 70})


def table_chart(table: int, outcomes: Sequence[Outcome]) -> go.Figure:
    about = TABLES[table]
    runs = [outcome for outcome in outcomes if outcome.run not in DESK_MODELS]
    desk = [outcome for outcome in outcomes if outcome.run in DESK_MODELS]
    names = {o.run: f"<b>{o.run}</b>  {o.about}" for o in outcomes}
    winners = {f"<b>{team}</b>  at CheckThat! 2020": value for team, value in about.winners.items()}
    published = [run for run in runs if run.paper]
    figure = go.Figure(
        [
            _with_intervals(
                runs,
                [names[run.run] for run in runs],
                "Our run, with its 95% interval",
                colours.BLUE,
            ),
            go.Scatter(
                x=[run.paper[about.metric] for run in published],
                y=[names[run.run] for run in published],
                mode="markers",
                name="The paper",
                marker={"size": 14, "symbol": "diamond", "color": colours.ORANGE},
            ),
            go.Scatter(
                x=list(winners.values()),
                y=list(winners),
                mode="markers",
                name="Leading teams",
                marker={"size": 13, "symbol": "square", "color": colours.GREY},
            ),
            _with_intervals(desk, [names[model.run] for model in desk], DESK, colours.GREEN),
        ]
    )
    best = max(published, key=lambda run: run.measured)
    ours = max(desk, key=lambda model: model.measured)
    title = (
        f"{about.title}: {ours.run} reaches {ours.measured:.2f}, our best run of the paper "
        f"{best.measured:.2f}"
    )
    order = [*(names[run.run] for run in runs), *winners, *(names[model.run] for model in desk)]
    styled(figure, title, about.metric, "", 190 + 34 * len(order))
    _add_values(figure, {names[o.run]: o.measured for o in outcomes} | winners)
    return figure.update_yaxes(categoryorder="array", categoryarray=order[::-1])


def comparison_chart(outcomes: Mapping[str, Outcome]) -> go.Figure:
    traces = (
        _with_intervals([outcome], [name], name, colour)
        for (name, outcome), colour in zip(outcomes.items(), colours.PALETTE[:2], strict=True)
    )
    metric = next(iter(outcomes.values())).metric
    figure = styled(
        go.Figure(list(traces)), f"{metric} on the test tweets, with 95% intervals", metric, "", 300
    )
    _add_values(figure, {name: outcome.measured for name, outcome in outcomes.items()})
    return figure.update_layout(showlegend=False).update_yaxes(range=[1.6, -0.6])


def precision_recall(outcomes: Mapping[str, Outcome]) -> go.Figure:
    figure = go.Figure()
    for number, (name, outcome) in enumerate(outcomes.items()):
        line = {
            "color": colours.PALETTE[number % len(colours.PALETTE)],
            "width": 3,
            "dash": ("solid", "dash", "dot")[number % 3],
        }
        figure.add_scatter(
            x=RECALLS, y=outcome.arrays["precisions"], name=name, mode="lines", line=line
        )
    styled(
        figure,
        "A higher curve wastes less reading",
        "Recall: check-worthy tweets found",
        "Precision",
    )
    return figure.update_xaxes(tickformat=".0%").update_yaxes(tickformat=".0%", range=[0, 1.03])


def heat_map(outcome: Outcome, member: int) -> go.Figure:
    heat, setting = outcome.arrays["heat"][member], outcome.settings[member]
    values = np.logspace(-3, 3, len(heat))
    cells = go.Heatmap(
        x=values,
        y=values,
        z=heat,
        colorscale="Viridis",
        colorbar={"title": "Dev AP", "thickness": 14},
        hovertemplate="gamma %{x:.3g}<br>C %{y:.3g}<br>AP %{z:.3f}<extra></extra>",
    )
    star = {
        "symbol": "star",
        "size": 20,
        "color": colours.VERMILION,
        "line": {"color": "white", "width": 1.5},
    }
    figure = go.Figure(
        [
            cells,
            go.Scatter(
                x=[setting["gamma"]],
                y=[setting["C"]],
                marker=star,
                hoverinfo="skip",
                showlegend=False,
            ),
        ]
    )
    title = (
        f"Best on dev: C {setting['C']:.3g}, gamma {setting['gamma']:.2g}, PCA "
        f"{setting['energy']:.0f}%"
    )
    styled(figure, title, "gamma", "C")
    return figure.update_xaxes(type="log", dtick=1).update_yaxes(type="log", dtick=1)


def speed_chart(outcomes: Sequence[Outcome], speeds: Mapping[str, float]) -> go.Figure:
    """`speeds` holds posts per second under "table/run"."""
    timed = {
        o.run: (speeds[key], o.measured)
        for o in outcomes
        if (key := f"{o.table}/{o.run}") in speeds
    }
    named = {DESK: "top center", "Run-1": "top right", "Run-2": "top center", "Run-3": "top left"}
    figure = go.Figure()
    for name, colour in (("The paper's runs", colours.BLUE), (DESK, colours.GREEN)):
        runs = [run for run in timed if (run == DESK) == (name == DESK)]
        figure.add_scatter(
            x=[timed[run][0] for run in runs],
            y=[timed[run][1] for run in runs],
            name=name,
            mode="markers+text",
            text=[run if run in named else "" for run in runs],
            hovertext=runs,
            textposition=[named.get(run, "top center") for run in runs],
            cliponaxis=False,
            marker={"size": 15, "color": colour, "opacity": 0.8},
        )
    title = f"The desk runs at {timed[DESK][0] / timed['Run-1'][0]:.1f} times the speed of Run-1"
    styled(figure, title, "Posts per second (logarithmic)", outcomes[0].metric)
    return figure.update_xaxes(type="log", minorloglabels="complete").update_layout(
        margin={"r": 90}
    )
