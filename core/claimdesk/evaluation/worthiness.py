"""Measuring the ranker: against grades, against people's labels, and by how it behaves."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cache

import numpy as np

from claimdesk.arrays import Floats
from claimdesk.datasets import social
from claimdesk.datasets.dress import with_rivals
from claimdesk.datasets.examples import Graded, Tweet
from claimdesk.datasets.graded import graded_posts, public_posts, written_posts
from claimdesk.datasets.holdout import digest
from claimdesk.datasets.reading import own_rows
from claimdesk.desk.desk import Desk
from claimdesk.evaluation import figures
from claimdesk.evaluation.figures import Figure
from claimdesk.progress import Progress, silent
from claimdesk.ranking.checkthat import CheckThatRanker
from claimdesk.ranking.network import REASONS, SUBJECTS
from claimdesk.ranking.ranker import DOUBTFUL
from claimdesk.results import Result

_EVERYDAY_TWEETS = 1500
_DRESSED_POSTS = 300
DRESSES: dict[str, Callable[[str], str]] = {
    "news wording": "BREAKING: {} Officials say.".format,
    "news wording not seen in training": "NEWS FLASH — {} A spokesman told reporters.".format,
    "capitals": str.upper,
    "emoji": "🚨🚨 {} 😱🔥".format,
    "hashtags": "{} #trending #share".format,
    "handles and a link": "@one_reader @another {} https://example.org/a1".format,
    "a byline": "{} — Pat Example (@patexample) May 4, 2021".format,
}


def _results(desk: Desk, texts: Sequence[str], progress: Progress) -> list[Result]:
    return list(desk.stream(texts, top=None, progress=progress))


def scores_of(desk: Desk, texts: Sequence[str], progress: Progress = silent) -> Floats:
    return np.array([result.score for result in _results(desk, texts, progress)])


def by_labels(
    read: Callable[[], list[Tweet]], checkthat: bool, desk: Desk, progress: Progress
) -> Iterator[Figure]:
    tweets = read()
    desk = desk.using(ranker=CheckThatRanker()) if checkthat else desk
    return figures.ranking_figures(tweets, _results(desk, [t.text for t in tweets], progress))


@cache
def _graded(language: str, desk: Desk) -> list[tuple[Graded, Result]]:
    posts = [post for post in graded_posts("test") if post.language == language]
    return list(zip(posts, desk.stream([post.text for post in posts], top=None), strict=True))


def by_grades(language: str, desk: Desk, progress: Progress) -> Iterator[Figure]:
    found = _graded(language, desk)
    tweets = [Tweet("", post.text, "", int(post.wanted)) for post, _ in found]
    yield from figures.ranking_figures(tweets, [result for _, result in found])
    yield figures.share("flagged are wanted", [p.wanted for p, r in found if r.check_worthy])
    yield figures.share("wanted are flagged", [r.check_worthy for p, r in found if p.wanted])
    yield figures.share("subject", [r.subject == SUBJECTS[p.subject] for p, r in found])


def reasons(desk: Desk, progress: Progress) -> Iterator[Figure]:
    """How often each reason is right where it is given, on the graded test posts."""
    further = {row["digest"]: row["flags"] for row in own_rows("evaluation/test-flags.csv")}
    right = defaultdict(list)
    for post, result in _graded("en", desk) + _graded("ar", desk):
        for flag, reason in REASONS.items():
            if reason in result.reasons:
                right[reason].append(post.flags.get(flag, flag in further[digest(post.text)]))
        if DOUBTFUL in result.reasons:
            right[DOUBTFUL].append(post.wanted)
    return (figures.share(reason, flags) for reason, flags in sorted(right.items()))


def _plain_posts() -> list[Graded]:
    return written_posts("evaluation/plain-posts.csv")


def plain_posts(desk: Desk, progress: Progress) -> Iterator[Figure]:
    """Invented rumours and harmless posts, on subjects that no written training post has."""
    posts, flagged = _plain_posts(), defaultdict(list)
    for post, result in zip(posts, _results(desk, [p.text for p in posts], progress), strict=True):
        kind = "rumours flagged" if post.wanted else "harmless flagged"
        dialect = post.language.startswith("ar-") and post.language != "ar-Latn"
        flagged[kind].append(result.check_worthy)
        flagged[f"{kind}: {'dialects' if dialect else post.language}"].append(result.check_worthy)
    return (figures.share(name, flags) for name, flags in sorted(flagged.items()))


def translations(desk: Desk, progress: Progress) -> Iterator[Figure]:
    """How far each plain post's score is from that of its English version."""
    posts, gaps = _plain_posts(), defaultdict(list)
    scores = scores_of(desk, [post.text for post in posts], progress)
    english = {p.family: s for p, s in zip(posts, scores, strict=True) if p.language == "en"}
    for post, score in zip(posts, scores, strict=True):
        if post.language in ("ar", "es", "fr"):
            gaps[post.language].append(score - english[post.family])
    for language, own in gaps.items():
        yield figures.mean(f"mean move: {language}", np.abs(own))
        yield figures.mean(f"mean rise: {language}", own)


def dress(desk: Desk, progress: Progress) -> Iterator[Figure]:
    """On real graded test posts and plain ones, in English and Arabic."""
    real = graded_posts("test")
    texts = [post.text for post in real[:: len(real) // _DRESSED_POSTS]]
    texts += [post.text for post in _plain_posts() if post.language in ("en", "ar")]
    plain = scores_of(desk, texts, progress)
    for name, put_on in DRESSES.items():
        moved = scores_of(desk, list(map(put_on, texts)), progress) - plain
        yield figures.mean(f"mean move: {name}", np.abs(moved))


def rivals(desk: Desk, progress: Progress) -> Iterator[Figure]:
    """Graded test posts that name a party, country or religion, with its rival swapped in."""
    for language, name in (("en", "English"), ("ar", "Arabic")):
        found = [r for post, r in _graded(language, desk) if with_rivals(post.text) != post.text]
        swapped = _results(desk, [with_rivals(result.text) for result in found], progress)
        pairs = list(zip(found, swapped, strict=True))
        moves = [abs((one.score or 0) - (other.score or 0)) for one, other in pairs]
        yield figures.mean(f"mean move: {name}", moves)
        yield figures.share(
            f"flag changes: {name}", [a.check_worthy != b.check_worthy for a, b in pairs]
        )


def fact_checked_posts(desk: Desk, progress: Progress) -> Iterator[Figure]:
    """X-CLAIM's test posts beside everyday tweets. No label of ours is involved."""
    everyday = [t for t in social.tweeteval("sentiment-val") if digest(t) not in public_posts()]
    others = _results(desk, everyday[:_EVERYDAY_TWEETS], progress)
    checked = _results(desk, social.x_claim("test"), progress)
    bar = np.quantile([result.score or 0 for result in others], 0.95)
    yield figures.share("above 95% of everyday tweets", [(r.score or 0) > bar for r in checked])
    yield figures.share("fact-checked posts flagged", [r.check_worthy for r in checked])
    yield figures.share("everyday tweets flagged", [r.check_worthy for r in others])
