"""The Map page's figures."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from claimdesk.arrays import Floats
from claimdesk.lab.neighbours import Neighbourhood
from pages.parts import colours
from pages.parts.figures import hover_text, styled

OWN = "Your posts"
_LABEL_COLOURS = {"Check-worthy": colours.ORANGE, "Not check-worthy": colours.SKY, OWN: "#1b2733"}


def scatter(points: pd.DataFrame, variance: Floats, colour_by: str, dimensions: int) -> go.Figure:
    """`points` has x, y, z, text, Score, Label and Language. Training tweets are drawn behind."""
    figure = go.Figure()
    languages = {
        name: colours.PALETTE[n % len(colours.PALETTE)]
        for n, name in enumerate(points["Language"].unique())
    }
    groups = points.groupby(
        [points["Label"] == OWN, *([] if colour_by == "Score" else [colour_by])]
    )
    for (own, *value), rows in groups:
        marker: dict[str, object] = {
            "size": (11 if own else 6) / (dimensions - 1),
            "opacity": 0.95 if own else 0.45,
        }
        name = OWN if own else "Training tweets"
        if colour_by == "Score" and own:
            bar = {"title": "Score", "tickformat": ".0%", "thickness": 14}
            marker |= {
                "color": rows["Score"],
                "colorscale": "Viridis",
                "reversescale": True,
                "cmin": 0,
                "cmax": 1,
                "colorbar": bar,
            }
        elif colour_by == "Score":
            marker["color"] = "#b4bec8"
        else:
            marker["color"] = (_LABEL_COLOURS if colour_by == "Label" else languages)[value[0]]
            name = name if value[0] == OWN else f"{name}: {value[0]}"
        notes = rows["Score"].map("Score {:.0%}".format) if own else rows["Label"]
        trace = {
            **{axis: rows[axis] for axis in "xyz"[:dimensions]},
            "mode": "markers",
            "name": name,
            "marker": marker,
            "customdata": [[row] for row in rows.index],
            "hovertext": "<b>" + notes + "</b><br>" + rows["text"].map(hover_text),
            "hoverinfo": "text",
        }
        figure.add_trace((go.Scatter if dimensions == 2 else go.Scatter3d)(**trace))
    kept = variance[min(dimensions, len(variance)) - 1]
    title = f"Nearby posts are alike; this view keeps {kept:.0%} of the variance"
    styled(figure, title, "First component", "Second component", 600, 14)
    axes = {
        f"{axis}axis_title": name
        for axis, name in zip("xyz", ("First", "Second", "Third"), strict=True)
    }
    return figure.update_layout(
        dragmode="lasso" if dimensions == 2 else "turntable",
        showlegend=True,
        scene=axes,
        hoverlabel={"bgcolor": "white"},
    )


def variance_curve(variance: Floats) -> go.Figure:
    line = go.Scatter(
        x=np.arange(1, len(variance) + 1),
        y=variance,
        mode="lines+markers",
        marker={"size": 4},
        line={"color": colours.BLUE},
    )
    title = f"{len(variance)} components keep {variance[-1]:.0%}"
    return styled(go.Figure(line), title, "Components", "Variance kept", 380, 13).update_yaxes(
        tickformat=".0%", range=[0, 1.02]
    )


def neighbourhood(text: str, found: Neighbourhood) -> go.Figure:
    figure = go.Figure()
    spokes = np.array([point for place in found.places.values() for point in ((0, 0), place)])
    figure.add_scatter(
        x=spokes[:, 0],
        y=spokes[:, 1],
        mode="lines",
        line={"color": "#dde4ec"},
        showlegend=False,
        hoverinfo="skip",
    )
    looks = (("circle-open", 36), ("diamond-open", 27), ("circle", 11))
    for (name, hits), (symbol, size), colour in zip(
        found.searches.items(), looks, colours.PALETTE, strict=False
    ):
        places = np.array([found.places[check] for check, _ in hits]).reshape(-1, 2)
        marker = {
            "symbol": symbol,
            "size": size,
            "color": colour,
            "line": {"width": 2.5, "color": colour},
        }
        figure.add_scatter(
            x=places[:, 0],
            y=places[:, 1],
            mode="markers",
            name=name,
            marker=marker,
            hovertext=[hover_text(check.caption) for check, _ in hits],
            hoverinfo="text",
        )
    for number, (x, y) in enumerate(found.places.values()):
        figure.add_annotation(x=x, y=y, text=f"<b>{letter(number)}</b>", showarrow=False, xshift=28)
    star = {"symbol": "star", "size": 22, "color": colours.VERMILION}
    figure.add_scatter(
        x=[0],
        y=[0],
        mode="markers",
        name="The post",
        marker=star,
        hovertext=[hover_text(text)],
        hoverinfo="text",
    )
    shared = set.intersection(*({check for check, _ in hits} for hits in found.searches.values()))
    title = f"All three searches find {len(shared)} of these {len(found.places)} claims"
    styled(figure, title, "Each spoke is as long as the Euclidean distance", "", 460, 14)
    return figure.update_yaxes(scaleanchor="x").update_layout(hoverlabel={"bgcolor": "white"})


def letter(number: int) -> str:
    return chr(ord("A") + number)
