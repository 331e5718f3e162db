"""What skimming and screening lose, of English posts, beside reading each through."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from claimdesk.datasets import checkthat, social
from claimdesk.datasets.examples import Claim, Query
from claimdesk.datasets.graded import as_graded, graded_posts, written_posts
from claimdesk.datasets.pairs import written_pairs
from claimdesk.desk.desk import Desk
from claimdesk.desk.pipeline import Pipeline
from claimdesk.evaluation import figures
from claimdesk.evaluation.figures import Figure
from claimdesk.evaluation.libraries import entries_of
from claimdesk.evaluation.relations import SETTLED, unplanted_pairs
from claimdesk.evaluation.trials import queries_of
from claimdesk.matching.matcher import ShippedMatcher
from claimdesk.progress import Progress
from claimdesk.records import Post
from claimdesk.results import Result
from claimdesk.text.language import is_right_to_left


def _both_ways(
    desk: Desk, pipeline: Pipeline, texts: Sequence[str], progress: Progress
) -> Iterator[tuple[Result, Result]]:
    """Each post's result with no shortcut, and with them."""
    posts = [Post(row, text) for row, text in enumerate(texts, start=1)]
    thorough, hasty = (
        list(replace(pipeline, hasty=way).stream(posts, desk.encoders, progress))
        for way in (False, True)
    )
    return zip(thorough, hasty, strict=True)


def lost_posts(desk: Desk, progress: Progress) -> Iterator[Figure]:
    """Of the wanted test posts that are flagged with no shortcut, those that no longer are."""
    graded = [post for post in graded_posts("test") if post.wanted]
    written = [post for post in written_posts("evaluation/plain-posts.csv") if post.wanted]
    texts = [post.text for post in (*graded, *written) if post.language == "en"]
    texts += social.x_claim("test")
    results = _both_ways(desk, desk.pipeline(top=None), texts, progress)
    yield figures.share("lost", [not b.check_worthy for a, b in results if a.check_worthy])


def _shows(result: Result, query: Query) -> bool:
    shown = [match for match in result.matches or () if match.status != "new"]
    return bool(query.answers.intersection(figures.ids_of(shown)))


def losses(
    desk: Desk, queries: Sequence[Query], claims: Sequence[Claim], progress: Progress
) -> list[bool]:
    """For each post whose own fact-check is shown with no shortcut, whether it no longer is."""
    matcher = ShippedMatcher(entries_of(claims), desk.encoders)
    pipeline = desk.using(matcher=matcher).pipeline()
    results = _both_ways(desk, pipeline, [query.text for query in queries], progress)
    pairs = zip(queries, results, strict=True)
    return [not _shows(hasty, q) for q, (thorough, hasty) in pairs if _shows(thorough, q)]


def lost_matches(desk: Desk, progress: Progress) -> Iterator[Figure]:
    invented = written_pairs("evaluation/near-misses.csv")
    reworded, judged = (
        [
            Query("", pair.text, frozenset([pair.fact_check]))
            for pair in pairs
            if pair.relation in SETTLED
        ]
        for pairs in (invented, unplanted_pairs("en"))
    )
    english = [query for query in judged if not is_right_to_left(query.text)]
    reworded = [query for query in reworded if not is_right_to_left(query.text)]
    bare = [replace(query, text=as_graded(query.text)) for query in queries_of(2020, False)]
    trials = {
        "English 2020": (queries_of(2020, False), checkthat.claims_2020()),
        "English 2020, no handles": (bare, checkthat.claims_2020()),
        "English 2021": (queries_of(2021, False) + english, checkthat.claims_2021()),
        "invented": (reworded, list({Claim(p.fact_check, p.claim, ""): 0 for p in invented})),
    }
    lost = {name: losses(desk, *trial, progress) for name, trial in trials.items()}
    yield figures.share("lost", [each for own in lost.values() for each in own])
    yield from (figures.share(f"lost: {name}", own) for name, own in lost.items())
