"""A run's insides, and what the runs cost, as figures that fit a projector."""

from collections.abc import Mapping, Sequence

import numpy as np
import plotly.graph_objects as go

from claimdesk.arrays import Floats
from claimdesk.lab.outcomes import DESK_MODELS, RECALLS, Outcome
from claimdesk.lab.studies.tables import TimedRun
from pages.parts.shell import colours
from pages.parts.shell.figures import styled

_HEIGHT = 400
_DASHES = ("solid", "dash", "dot", "dashdot")
MOST_CURVES = len(_DASHES)


def precision_recall(curves: Mapping[str, Floats], names: Mapping[str, str]) -> go.Figure:
    """Both by the run's code."""
    figure = go.Figure()
    for (run, curve), dash in zip(curves.items(), _DASHES, strict=False):
        colour = colours.DESK if run in DESK_MODELS else colours.RUN
        line = {"color": colour, "width": 3, "dash": dash}
        figure.add_scatter(x=RECALLS, y=curve, name=names[run], mode="lines", line=line)
    styled(
        figure,
        "A higher curve wastes less reading",
        "Share found, of the tweets worth checking",
        "Precision",
        _HEIGHT,
        13,
    )
    figure.update_layout(showlegend=True, legend={"orientation": "v", "font": {"size": 11}})
    return figure.update_xaxes(tickformat=".0%").update_yaxes(tickformat=".0%", range=[0, 1.03])


def heat_map(outcome: Outcome, member: int) -> go.Figure:
    heat, setting = outcome.arrays["heat"][member], outcome.settings[member]
    values = np.logspace(-3, 3, len(heat))
    cells = go.Heatmap(
        x=values,
        y=values,
        z=heat,
        colorscale="Viridis",
        colorbar={"title": "MAP on<br>the dev split", "thickness": 14},
        hovertemplate="gamma %{x:.3g}<br>C %{y:.3g}<br>MAP %{z:.3f}<extra></extra>",
    )
    star = {
        "symbol": "star",
        "size": 20,
        "color": "black",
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
        f"★ Best on dev: C {setting['C']:.3g}, gamma {setting['gamma']:.2g}, PCA "
        f"{setting['energy']:.0f}%"
    )
    styled(figure, title, "gamma", "C", _HEIGHT, 13)
    return figure.update_xaxes(type="log", dtick=1).update_yaxes(type="log", dtick=1)


def speed_chart(runs: Sequence[TimedRun], axis: str) -> go.Figure:
    """The desk comes first."""
    figure, (desk, *others) = go.Figure(), runs
    for name, colour, own in (
        ("The desk", colours.DESK, [desk]),
        ("Our runs of the paper", colours.RUN, others),
    ):
        figure.add_scatter(
            x=[run.rate for run in own],
            y=[run.measured for run in own],
            name=name,
            mode="markers",
            hovertemplate="%{x:.1f} posts a second<br>%{y:.3f}<extra></extra>",
            marker={"size": 16, "color": colour},
        )
    best = max(runs, key=lambda run: run.measured)
    for run in runs:
        figure.add_annotation(
            x=np.log10(run.rate),
            y=run.measured,
            text=run.name,
            showarrow=False,
            yshift=22 if run is best else -22,
            font={"size": 13},
        )
    main = others[0]
    times = desk.rate / main.rate
    title = (
        f"The desk's default model runs at {round(times, 1):g} times the speed of {main.code}, "
        f"and scores {desk.measured:.3f} to its {main.measured:.3f}"
    )
    styled(figure, title, "Posts a second on one core (logarithmic)", axis, _HEIGHT + 40, 14)
    rates, figures = np.log10([run.rate for run in runs]), [run.measured for run in runs]
    margin = max(0.25, 0.4 * np.ptp(rates)), max(0.02, 0.25 * np.ptp(figures))
    figure.update_yaxes(range=[min(figures) - margin[1], max(figures) + margin[1]])
    span = [rates.min() - margin[0], rates.max() + margin[0]]
    return figure.update_xaxes(type="log", range=span, minorloglabels="complete")
