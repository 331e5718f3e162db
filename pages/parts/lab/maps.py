"""The Map page's figures."""

import textwrap
from collections.abc import Collection, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from claimdesk.arrays import Floats
from claimdesk.claims.standing import DECISION_NAMES
from claimdesk.lab.clusters import Cluster
from claimdesk.lab.neighbours import Neighbourhood
from claimdesk.ranking.network import SUBJECTS
from claimdesk.results import STATUS_NAMES
from pages.parts.shell import colours
from pages.parts.shell.figures import hover_text, styled

COLOURINGS = ("Subject", "Status", "Decision", "Cluster", "Score", "Language")
HEIGHT = 455

# A value keeps its look in every batch. Past seven colours, the shape changes.
_ORDERS: Mapping[str, Sequence[str]] = {
    "Subject": list(SUBJECTS.values()),
    "Status": list(STATUS_NAMES.values()),
    "Language": ["English", "Arabic"],
}
_DECISIONS = (colours.OWN, colours.VERMILION, colours.SKY, colours.PURPLE)
_SHAPES = ("circle", "diamond", "square")
_TRAINING = {1: ("worth checking", "cross"), 0: ("not worth checking", "circle-open")}
_CAMERA = {"eye": {"x": 1.45, "y": 1.45, "z": 0.4}, "center": {"z": -0.25}}
"""From the usual place, the lower axes' names are cut off."""
_NAME_LETTERS = 20
"""In one line of a cluster's name, so that four names fit side by side."""


def _looks(colour_by: str, values: Sequence[str]) -> dict[str, dict[str, str]]:
    if colour_by == "Decision":
        return {n: {"color": c} for n, c in zip(DECISION_NAMES.values(), _DECISIONS, strict=True)}
    looks = {}
    for number, value in enumerate(dict.fromkeys([*_ORDERS.get(colour_by, ()), *values])):
        shape, colour = divmod(number, len(colours.PALETTE))
        looks[value] = {"color": colours.PALETTE[colour], "symbol": _SHAPES[shape % len(_SHAPES)]}
    return looks


def _trace(rows: pd.DataFrame, name: str, marker: Mapping[str, object], dimensions: int) -> Any:
    kind = go.Scatter if dimensions == 2 else go.Scatter3d
    axes = {axis: rows[axis] for axis in "xyz"[:dimensions]}
    return kind(
        **axes, mode="markers", name=name, marker=marker, hovertext=rows["hover"], hoverinfo="text"
    )


def _name_clusters(
    figure: go.Figure, posts: pd.DataFrame, training: pd.DataFrame, clusters: Sequence[Cluster]
) -> None:
    """In a row above all the points and a row below, each with a line to its cluster's middle."""
    points = np.vstack([each[["x", "y"]].to_numpy(float) for each in (posts, training)])
    (left, bottom), (right, top) = points.min(axis=0), points.max(axis=0)
    gap = 0.06 * (top - bottom)
    middles = [(*posts.iloc[each.rows][["x", "y"]].median(), each.name) for each in clusters]
    middles.sort(key=lambda middle: middle[1])
    lower, upper = middles[: len(middles) // 2], middles[len(middles) // 2 :]
    for row, height, anchor in ((lower, bottom - gap, "top"), (upper, top + gap, "bottom")):
        for place, (x, y, name) in enumerate(sorted(row)):
            lines = textwrap.wrap(name, _NAME_LETTERS, max_lines=2, placeholder="…")
            figure.add_annotation(
                text="<br>".join(hover_text(line.strip("· ")) for line in lines),
                font={"weight": "bold"},
                x=x,
                y=y,
                ax=left + (right - left) * (place + 0.5) / len(row),
                ay=height,
                axref="x",
                ayref="y",
                yanchor=anchor,
                arrowcolor=colours.OWN,
                arrowwidth=1,
                arrowhead=0,
            )


def scatter(
    posts: pd.DataFrame,
    training: pd.DataFrame,
    clusters: Sequence[Cluster],
    colour_by: str,
    dimensions: int,
    title: str,
    chosen: Collection[int] = (),
) -> go.Figure:
    """Both have x, y, z and hover. `training` has a label, and `posts` each of COLOURINGS."""
    figure = go.Figure()
    for label, rows in training.groupby("label"):
        name, shape = _TRAINING[label]
        marker = {"size": 6 / (dimensions - 1), "color": "#b4bec8", "symbol": shape}
        figure.add_trace(_trace(rows, f"Training: {name}", marker, dimensions))
    if colour_by == "Score":
        bar = {"title": "Score", "tickformat": ".0%", "thickness": 14, "len": 0.7, "y": 0.35}
        scale = {"colorscale": "Viridis", "reversescale": True, "cmin": 0, "cmax": 1}
        groups = [("Your posts", posts, {"color": posts["Score"], "colorbar": bar} | scale)]
    else:
        looks = _looks(colour_by, list(posts[colour_by]))
        groups = [(name, posts[posts[colour_by] == name], dict(looks[name])) for name in looks]
    size = (11 if len(posts) < 300 else 7) / (dimensions - 1)
    for name, rows, look in groups:
        if len(rows):
            trace = _trace(rows, hover_text(name), look | {"size": size}, dimensions)
            # Only the posts have it, which keeps the training tweets out of a lasso.
            trace.customdata = [[row] for row in rows.index]
            if chosen and dimensions == 2:
                trace.selectedpoints = np.flatnonzero(rows.index.isin(chosen))
            figure.add_trace(trace)
    if dimensions == 2 and len(clusters) > 1:
        _name_clusters(figure, posts, training, clusters)
    across, up = "The direction in which posts differ most", "The next such direction"
    styled(figure, title, across, up, HEIGHT, 13)
    axes = {
        f"{axis}axis_title": name
        for axis, name in zip("xyz", ("First", "Second", "Third"), strict=True)
    }
    return figure.update_layout(
        dragmode="lasso" if dimensions == 2 else "turntable",
        showlegend=True,
        scene=axes | {"aspectmode": "cube", "camera": _CAMERA},
        hoverlabel={"bgcolor": "white"},
        margin={"t": 40},
        legend={"orientation": "v", "x": 1, "y": 1, "yref": "paper", "yanchor": "top"},
    )


def variance_curve(variance: Floats) -> go.Figure:
    line = go.Scatter(
        x=np.arange(1, len(variance) + 1),
        y=variance,
        mode="lines+markers",
        marker={"size": 4},
        line={"color": colours.BLUE},
    )
    title = f"{len(variance)} directions keep {variance[-1]:.0%}"
    return styled(go.Figure(line), title, "Directions", "Differences kept", 260, 12).update_yaxes(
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
    looks = (
        ("circle-open", 30, colours.RUN),
        ("diamond-open", 22, colours.RUN),
        ("circle", 10, colours.DESK),
    )
    for (name, hits), (symbol, size, colour) in zip(found.searches.items(), looks, strict=True):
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
        figure.add_annotation(x=x, y=y, text=f"<b>{letter(number)}</b>", showarrow=False, xshift=25)
    star = {"symbol": "star", "size": 22, "color": colours.OWN}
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
    styled(figure, title, "A spoke's length is the straight-line distance", "", HEIGHT, 13)
    return figure.update_yaxes(scaleanchor="x").update_layout(hoverlabel={"bgcolor": "white"})


def letter(number: int) -> str:
    return chr(ord("A") + number)
