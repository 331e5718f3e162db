"""Scoring the desk on a user's own labelled posts."""

import re
from collections.abc import Iterator, Sequence

from claimdesk.datasets.examples import Tweet
from claimdesk.desk.desk import Desk
from claimdesk.errors import InputError
from claimdesk.evaluation import figures
from claimdesk.evaluation.figures import Figure
from claimdesk.formats.tables.columns import plain
from claimdesk.progress import Progress, silent
from claimdesk.records import Post

_LABEL_COLUMNS = ("label", "check_worthiness", "claim_worthiness", "class_label", "check_worthy")
_ANSWER_COLUMNS = ("fact_check_id", "vclaim_id")
_LABELS = {
    **dict.fromkeys(("1", "1.0", "yes", "true", "نعم"), 1),
    **dict.fromkeys(("0", "0.0", "no", "false", "لا"), 0),
}


def _column(posts: Sequence[Post], chosen: str | None, usual: Sequence[str]) -> str | None:
    columns = {plain(name): name for post in posts for name in post.extra}
    if chosen and plain(chosen) not in columns:
        others = ", ".join(columns.values()) or "none"
        raise InputError(f"There is no column “{chosen}”. The file's other columns: {others}.")
    wanted = [chosen] if chosen else usual
    return next(filter(None, (columns.get(plain(name)) for name in wanted)), None)


def labels_of(posts: Sequence[Post]) -> dict[int, int]:
    """By row, for the posts that have a 1 or a 0 in one of the usual columns of labels."""
    column = _column(posts, None, _LABEL_COLUMNS) or ""
    cells = {post.row: post.extra.get(column, "").strip().casefold() for post in posts}
    return {row: _LABELS[cell] for row, cell in cells.items() if cell in _LABELS}


def _ranking(
    desk: Desk, posts: Sequence[Post], column: str, progress: Progress
) -> Iterator[Figure]:
    topic, tweets = _column(posts, None, ("topic_id", "topic")) or "", []
    for post in posts:
        cell = post.extra.get(column, "").strip()
        if cell.casefold() not in _LABELS:
            raise InputError(
                f"Post {post.row} has “{cell[:40]}” under {column}. Use 1 or 0, or yes or no."
            )
        tweets.append(Tweet("", post.text, post.extra.get(topic, ""), _LABELS[cell.casefold()]))
    if len({tweet.label for tweet in tweets}) < 2:
        raise InputError(f"Every post has the same {column}. Give posts of both kinds.")
    return figures.ranking_figures(tweets, list(desk.stream(posts, top=None, progress=progress)))


def _matching(
    desk: Desk, posts: Sequence[Post], column: str, progress: Progress
) -> Iterator[Figure]:
    answers = [set(re.findall(r"[^;\s]+", post.extra.get(column, ""))) for post in posts]
    if unknown := set().union(*answers) - {check.id for check in desk.library.fact_checks()}:
        raise InputError(
            f"The library has no fact-check with the id “{min(unknown)[:80]}”. Add it, or leave "
            f"{column} empty for a post that has none."
        )
    found = [result.matches or () for result in desk.match(posts, progress=progress)]
    if answered := [matches for matches, right in zip(found, answers, strict=True) if right]:
        yield figures.retrieval_figure(answered, list(filter(None, answers)))
        yield from figures.true_match_figures(answered, list(filter(None, answers)))
    if others := [matches for matches, right in zip(found, answers, strict=True) if not right]:
        yield from figures.false_match_figures(others)


def score_labelled(
    desk: Desk,
    posts: Sequence[Post],
    label_column: str | None = None,
    answer_column: str | None = None,
    progress: Progress = silent,
) -> list[Figure]:
    """Ranking figures if the posts have labels, and matching figures if they have answers."""
    label = _column(posts, label_column, _LABEL_COLUMNS)
    answer = _column(posts, answer_column, _ANSWER_COLUMNS)
    if not label and not answer:
        raise InputError(
            "The file has no labels. Add a column “label” (1 or 0) or “fact_check_id”, or name "
            "one with --label-column or --answer-column."
        )
    return [
        *(_ranking(desk, posts, label, progress) if label else ()),
        *(_matching(desk, posts, answer, progress) if answer else ()),
    ]
