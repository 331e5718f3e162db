"""Map: a batch laid out by likeness, to pick posts from; and one post among its claims."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import pandas as pd
import streamlit as st

from claimdesk import Result
from claimdesk.claims.claim import Claim
from claimdesk.claims.standing import DECISION_NAMES
from claimdesk.lab.clusters import Cluster, clusters_of
from claimdesk.lab.projection import SPACES, Projection, Space, labelled_tweets, project
from claimdesk.lab.studies.trials import label_name
from claimdesk.plurals import plural
from claimdesk.results import STATUS_NAMES
from claimdesk.text.language import language_name
from pages.parts.lab import maps
from pages.parts.lab.findings import STYLE
from pages.parts.lab.lasso import lasso_on
from pages.parts.lab.model_offer import paper_model_is_ready, parser_is_ready
from pages.parts.lab.neighbourhood import show_neighbourhood
from pages.parts.lab.tabs import open_batch_on_same_tab, open_tab
from pages.parts.shell.figures import CONFIG, hover_text
from pages.parts.shell.frame import progress_bar
from pages.parts.shell.markup import render
from pages.parts.shell.open_batch import OpenBatch
from pages.parts.shell.session import kept
from pages.parts.shell.waiting import with_results
from pages.parts.triage.picked import send_to_queue

MOST_POSTS, LISTED = 2000, 100


@dataclass(frozen=True)
class Layout:
    posts: pd.DataFrame
    training: pd.DataFrame
    projection: Projection
    clusters: list[Cluster]


def lay_out(opened: OpenBatch, space: Space, texts: Sequence[str], with_training: bool) -> Layout:
    tweets = [tweet for tweet, _ in labelled_tweets(space.language)] if with_training else []
    with progress_bar("Placing the posts") as progress:
        projection = project(opened.desk, space, [t.text for t in tweets], texts, progress)
    theirs, own = projection.points[: len(tweets)], projection.points[len(tweets) :]
    training, posts = (pd.DataFrame(each[:, :3], columns=list("xyz")) for each in (theirs, own))
    training["label"] = [tweet.label for tweet in tweets]
    training["hover"] = [f"<b>{label_name(t.label)}</b><br>{hover_text(t.text)}" for t in tweets]
    posts["hover"], posts["Cluster"] = list(map(hover_text, texts)), ""
    clusters = clusters_of(own, texts)
    for cluster in clusters:
        posts.loc[cluster.rows, "Cluster"] = cluster.name
    return Layout(posts, training, projection, clusters)


def described(
    layout: Layout, results: Sequence[Result], by_key: Mapping[str, Claim]
) -> pd.DataFrame:
    """Each with the status and the decision that its claim has now."""
    claims = [by_key[result.group or ""] for result in results]
    posts = layout.posts.assign(
        Subject=[result.subject or "No subject" for result in results],
        Status=[STATUS_NAMES[claim.status] for claim in claims],
        Decision=[DECISION_NAMES[claim.decision] for claim in claims],
        Score=[result.score for result in results],
        Language=[language_name(result.language) for result in results],
    )
    facts = (
        posts["Score"].map("{:.0%}".format) + " · " + posts["Status"] + " · " + posts["Decision"]
    )
    return posts.assign(facts=facts, hover="<b>" + facts + "</b><br>" + posts["hover"])


def choose_view() -> tuple[str, str, int, bool]:
    """The space, the colouring, the dimensions, and whether training tweets are shown."""
    with st.container(horizontal=True, vertical_alignment="bottom"):
        key = st.selectbox(
            "Place posts by",
            list(SPACES),
            format_func=lambda key: SPACES[key].label,
            width=300,
            key="map space",
            persist_state="session",
        )
        colour_by = st.segmented_control(
            "Colour by",
            maps.COLOURINGS,
            default=maps.COLOURINGS[0],
            required=True,
            key="map colour",
            persist_state="session",
        )
        dimensions = st.segmented_control(
            "View",
            [2, 3],
            default=2,
            required=True,
            format_func="{}D".format,
            key="map view",
            persist_state="session",
        )
        present = bool(labelled_tweets(SPACES[key].language))
        with_training = present and st.toggle(
            "Show the training tweets",
            help="CheckThat! 2020's labelled tweets, in grey behind your posts",
            key="map training",
            persist_state="session",
        )
    return key, colour_by, dimensions, with_training


def count_posts(statements: Iterable[Result]) -> int:
    return len({each.post.row for each in statements})


def show_picked(
    opened: OpenBatch, posts: pd.DataFrame, results: Sequence[Result], rows: list[int], where: str
) -> None:
    picked = [results[row] for row in rows]
    claims = plural(len({each.group for each in picked}), "claim")
    st.markdown(f"**{plural(count_posts(picked), 'post')} in the {where}**, with {claims}")
    if st.button("Send to the queue", type="primary", icon=":material/checklist:"):
        send_to_queue(opened, picked)
    with st.container(height=maps.HEIGHT - 190, border=False):
        listed = [(results[row].claim, [posts["facts"][row]]) for row in rows[:LISTED]]
        st.html(render("lab.html", "posts", listed))
        if len(rows) > LISTED:
            st.caption(f"These are the best-ranked {LISTED}. The queue gets them all.")


def map_batch(opened: OpenBatch) -> None:
    key, colour_by, dimensions, with_training = choose_view()
    space, queue = SPACES[key], opened.queue()
    results = queue.batch.by_claim().filter(languages=[space.language] if space.language else [])
    shown, language = results.results[:MOST_POSTS], space.language
    texts = tuple(result.claim for result in shown)
    in_language = f" in {language_name(language)}" if language else ""
    if len(set(texts)) < (1 if with_training else 2):
        st.info(
            f"This map needs two different posts{in_language}. The batch has {len(set(texts))}. "
            f"{'Place the posts by their meaning' if language else 'Triage more posts'}."
        )
        return
    if language and (
        (space.needs_parser and not parser_is_ready(language))
        or (space.needs_paper_model and not paper_model_is_ready(language, "map"))
    ):
        return
    view = f"{key} {with_training}"
    chart, side = st.columns([3, 1], gap="medium")
    with (slot := chart.empty()):
        layout = kept(f"map {view}", texts, lambda: lay_out(opened, space, texts, with_training))
    posts, variance = described(layout, shown, queue.by_key), layout.projection.variance
    view = f"{view} {hash(texts)}"
    lasso = lasso_on(view, look=(colour_by, dimensions, tuple(posts["facts"])))
    number = side.selectbox(
        "Cluster",
        range(len(layout.clusters)),
        index=None,
        format_func=lambda n: f"{len(layout.clusters[n].rows):,}: {layout.clusters[n].name}",
        placeholder="List a cluster",
        label_visibility="collapsed",
        key=f"map cluster {view}",
        on_change=lasso.clear,
        persist_state="session",
    )
    cluster = [] if number is None else layout.clusters[number].rows
    part = f"The best-ranked {len(shown):,} of " if len(shown) < len(results) else ""
    counted = plural(count_posts(results), "post")
    if len(results) > count_posts(results):
        counted = f"{len(results):,} passages of {counted}"
    title = f"{part}{counted}{in_language}: those that lie close are alike"
    marked = lasso.marked or cluster
    slot.plotly_chart(
        maps.scatter(posts, layout.training, layout.clusters, colour_by, dimensions, title, marked),
        theme=None,
        config=CONFIG,
        on_select=lasso.take_selection,
        key=lasso.chart_key,
    )
    with side:
        if lasso.rows:
            show_picked(opened, posts, shown, lasso.rows, "lasso")
            st.button("Clear the lasso", on_click=lasso.clear, type="tertiary")
            return
        if lasso.has_only_training_tweets:
            st.info("The lasso holds only training tweets.")
        elif cluster:
            show_picked(opened, posts, shown, cluster, "cluster")
            return
        st.caption(
            "Hover over a point to read it. In 2D, draw a lasso around posts to list them and send "
            "them to the queue. This view keeps "
            f"{variance[min(dimensions, len(variance)) - 1]:.0%} of the differences between posts."
        )
        st.plotly_chart(maps.variance_curve(variance), theme=None, config=CONFIG)


st.html(STYLE)
with st.container(horizontal=True, vertical_alignment="bottom"):
    st.title("Map", anchor=False, width="content")
    st.caption("Where posts lie among each other, and among the fact-checks.")
if opened := with_results(open_batch_on_same_tab()):
    views = {"The batch": map_batch, "One post and its claims": show_neighbourhood}
    name, tab = open_tab(list(views))
    with tab:
        views[name](opened)
