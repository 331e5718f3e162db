"""Map: a batch in a feature space, and one post among its retrieved claims."""

import pandas as pd
import streamlit as st

from claimdesk.arrays import Floats
from claimdesk.desk.desk import Desk
from claimdesk.lab.neighbours import Neighbours
from claimdesk.lab.projection import SPACES, labelled_tweets, project
from claimdesk.plurals import plural
from claimdesk.text.language import language_name
from pages.parts import maps
from pages.parts.cards import table_text
from pages.parts.fetching import paper_model_is_ready, parser_is_ready
from pages.parts.figures import CONFIG
from pages.parts.frame import progress_bar
from pages.parts.session import OpenBatch, ask_for_batch, open_batch

MOST_POSTS = 2000


def projected(opened: OpenBatch, key: str, with_training: bool) -> tuple[pd.DataFrame, Floats]:
    """Computed once for each batch and space."""
    kept: dict[tuple[str, str, bool], tuple[pd.DataFrame, Floats]]
    kept = st.session_state.setdefault("maps", {})
    if (opened.load, key, with_training) not in kept:
        space = SPACES[key]
        posts = opened.batch.filter(languages=[space.language] if space.language else []).results[
            :MOST_POSTS
        ]
        tweets = labelled_tweets(space.language) if with_training else []
        with progress_bar("Placing the posts") as progress:
            projection = project(
                opened.desk, space, [t.text for t, _ in tweets], [r.text for r in posts], progress
            )
        rows = [
            (
                t.text,
                None,
                "Check-worthy" if t.label else "Not check-worthy",
                language_name(language),
            )
            for t, language in tweets
        ]
        own = [(r.text, r.score, maps.OWN, language_name(r.language)) for r in posts]
        points = pd.DataFrame([*rows, *own], columns=["text", "Score", "Label", "Language"])
        points[["x", "y", "z"]] = projection.points
        kept = st.session_state["maps"] = {k: v for k, v in kept.items() if k[0] == opened.load}
        kept[opened.load, key, with_training] = points, projection.variance
    return kept[opened.load, key, with_training]


def map_batch(opened: OpenBatch) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
        key = st.selectbox(
            "Feature space", list(SPACES), format_func=lambda key: SPACES[key].label, width=340
        )
        colour_by = st.segmented_control(
            "Colour by", ["Score", "Label", "Language"], default="Score", required=True
        )
        dimensions = st.segmented_control(
            "View", [2, 3], default=2, required=True, format_func="{}D".format
        )
        space = SPACES[key]
        present = bool(labelled_tweets(space.language))
        with_training = st.toggle(
            "Show the training tweets",
            present,
            disabled=not present,
            help="CheckThat! 2020's labelled tweets, if they are in the data sets folder",
        )
    if space.language and (
        (space.needs_parser and not parser_is_ready(space.language, "map"))
        or (space.needs_paper_model and not paper_model_is_ready(space.language))
    ):
        return
    points, variance = projected(opened, key, with_training and present)
    chart, side = st.columns([3, 1.1], gap="medium")
    figure = maps.scatter(points, variance, colour_by, dimensions)
    event = chart.plotly_chart(
        figure,
        theme=None,
        config=CONFIG,
        on_select="rerun",
        key=f"map_{opened.load}_{key}_{with_training}_{colour_by}_{dimensions}",
    )
    side.plotly_chart(maps.variance_curve(variance), theme=None, config=CONFIG)
    placed = int((points["Label"] == maps.OWN).sum())
    side.caption(
        f"{placed:,} of the batch's {len(opened.batch):,} posts are shown: the best-ranked "
        f"{MOST_POSTS:,} at most, in this space's language."
    )
    side.caption("Hover over a point to read it. In 2D, draw a lasso around points to list them.")
    if rows := [point["customdata"][0] for point in event["selection"]["points"]]:
        chosen = points.loc[rows].sort_values("Score", ascending=False)
        st.subheader(f"{plural(len(chosen), 'post')} in the lasso", anchor=False)
        listing = chosen.assign(
            Post=chosen["text"].map(table_text), Score=100 * chosen["Score"].astype(float)
        )
        columns = {
            "Post": st.column_config.TextColumn(width=800),
            "Score": st.column_config.NumberColumn(format="%.0f%%"),
        }
        st.dataframe(
            listing[["Post", "Score", "Label", "Language"]],
            hide_index=True,
            placeholder="",
            column_config=columns,
        )


@st.cache_resource(max_entries=2, show_spinner="Building the KD-tree…")
def neighbours(_desk: Desk, library: str, revision: int) -> Neighbours:
    return Neighbours(_desk)


def map_post(opened: OpenBatch) -> None:
    library = opened.desk.library
    if not len(library):
        st.info("The library is empty. Add fact-checks on the Library page.")
        return
    results = opened.batch.results[:MOST_POSTS]
    selected = st.session_state.get(f"{opened.key}_selected", 1)
    row = st.selectbox(
        "Post",
        range(len(results)),
        min(selected, len(results)) - 1,
        format_func=lambda row: f"{row + 1}. {table_text(results[row].text)[:140]}",
    )
    found = neighbours(opened.desk, str(library.path), library.revision).around(results[row].text)
    letters = {check: maps.letter(number) for number, check in enumerate(found.places)}
    for column, (name, hits) in zip(st.columns(3), found.searches.items(), strict=True):
        column.subheader(name, anchor=False)
        table = [
            {"": letters[check], "Distance": distance, "Claim": table_text(check.caption)}
            for check, distance in hits
        ]
        columns = {
            "": st.column_config.TextColumn(width=28),
            "Distance": st.column_config.NumberColumn(format="%.2f", width=70),
            "Claim": st.column_config.TextColumn(width=320),
        }
        column.dataframe(table, hide_index=True, column_config=columns)
    st.plotly_chart(maps.neighbourhood(results[row].text, found), theme=None, config=CONFIG)
    st.caption(
        "The KD-tree (Euclidean distance) and cosine (one minus the cosine) search the same "
        "multilingual vectors, as the paper's Run-2 does. The desk's matcher also weighs "
        "shared words, so its order can differ from its distances."
    )


with st.container(horizontal=True, vertical_alignment="bottom"):
    st.title("Map", anchor=False, width="content")
    st.caption("Where posts lie among each other, and among the fact-checks.")
if (opened := open_batch()) and opened.batch:
    batch, post = st.tabs(
        ["The batch", "One post and its claims"], on_change="rerun", key="map_tab"
    )
    with post if post.open else batch:
        (map_post if post.open else map_batch)(opened)
else:
    ask_for_batch()
