"""The desk's commands, beside their peers and beside themselves on ten times the work."""

from functools import partial
from itertools import cycle, islice
from pathlib import Path
from statistics import fmean

import pandas

from benchmarks import texts
from benchmarks.timing import Figures, command_cost, seconds, snopes_desk
from claimdesk.datasets import checkthat
from claimdesk.datasets.streams import stream
from claimdesk.encoders.chunks import EncodedChunk
from claimdesk.matching.matcher import ShippedMatcher
from claimdesk.records import FactCheck


def preview(folder: Path) -> Figures:
    """The rows repeat real tweets in both languages. Each time is the best of three."""
    rows = list(islice(cycle(texts.english() + texts.arabic()[:2000]), 200_000))
    large, small = texts.saved(rows, folder / "all.csv"), texts.saved(rows[:1], folder / "one.csv")
    start_up, whole = (
        min(command_cost("preview", file, folder).seconds for _ in range(3))
        for file in (small, large)
    )
    theirs = min(seconds(partial(pandas.read_csv, large)) for _ in range(3))
    return {"start_up_seconds": start_up, "seconds": whole, "pandas_seconds": theirs}


def many_posts(folder: Path) -> Figures:
    snopes_desk(folder)
    made = texts.desk_mix("en", 20_000)
    return {
        str(count): vars(command_cost("triage", texts.saved(made[:count], folder / "a"), folder))
        for count in (2000, 20_000)
    }


def large_library(folder: Path) -> Figures:
    """Real tweets, against the real fact-checks alone and then among synthetic ones."""
    snopes_desk(folder / "small")
    desk = snopes_desk(folder / "large")
    made = texts.synthetic(200_000 - len(desk.library), seed=1)
    desk.add(map(FactCheck, made), "made")
    queries = [query.text for query in checkthat.queries_2020("dev")] + texts.english()[:300]
    reading = EncodedChunk(queries, desk.encoders)
    reading.languages = ["en"] * len(queries)
    found, exact = (
        [
            {match.fact_check.key for match in matches}
            for matches in ShippedMatcher(desk.library.entries(), desk.encoders, whole).match(
                reading, 5
            )
        ]
        for whole in (False, True)
    )
    recalls = (len(a & b) / len(b) for a, b in zip(found, exact, strict=True))
    streamed = [post.text for name in texts.ENGLISH_STREAMS for post in stream(name)[:1000]]
    posts = {"posts of streams": streamed, "tweets that the synthetic ones quote": texts.english()}
    costs = {name: _against_both(own, folder) for name, own in posts.items()}
    return {"recall_at_5": fmean(recalls), "posts": costs}


def _against_both(posts: list[str], folder: Path) -> Figures:
    every, one = texts.saved(posts, folder / "all.csv"), texts.saved(posts[:1], folder / "one.csv")
    figures: Figures = {"count": len(posts)}
    for size in ("small", "large"):
        start_up, whole = (command_cost("triage", file, folder / size) for file in (one, every))
        figures[size] = vars(whole) | {"start_up_seconds": start_up.seconds}
    return figures
