"""The desk's commands, beside their peers and beside themselves on ten times the work."""

from functools import partial
from itertools import cycle, islice
from pathlib import Path
from statistics import fmean

import pandas

from benchmarks import texts
from benchmarks.timing import Figures, Work, command_cost, seconds, snopes_desk
from claimdesk.datasets import checkthat
from claimdesk.encoders.reading import Reading
from claimdesk.lab import models
from claimdesk.lab.worthiness import bert
from claimdesk.matching.matcher import ShippedMatcher
from claimdesk.records import FactCheck
from claimdesk.store.library import keyed


def peers(folder: Path) -> Figures:
    """A peer gets its best case, already loaded. Half its tweets run before ours, half after."""
    from sentence_transformers import SentenceTransformer

    snopes_desk(folder)
    english, arabic = texts.english(), texts.arabic()[:2000]
    sets = {"english": english, "arabic": arabic, "mixed": english[:1000] + arabic[:1000]}
    minilm = SentenceTransformer("sentence-transformers/all-MiniLM-L6-v2", device="cpu")
    rivals: dict[str, tuple[str, Work, list[str]]] = {
        "triage": ("minilm", minilm.encode, english),
        "rank": ("bert_large", partial(bert.pooled_layers, models.BERT.paper), english[:192]),
    }
    figures: Figures = {"tweets": {name: len(chosen) for name, chosen in sets.items()}}
    for command, (rival, encode, some) in rivals.items():
        encode(some[:2])
        theirs, ours = seconds(partial(encode, some[::2])), {}
        for name, chosen in sets.items():
            file = texts.saved(chosen, folder / f"{name}.csv")
            ours[name] = len(chosen) / command_cost(command, file, folder).seconds
            if name == "english":
                theirs += seconds(partial(encode, some[1::2]))
        figures |= {command: ours, rival: len(some) / theirs}
    return figures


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
    made = texts.synthetic(200_000, seed=2)
    return {
        str(count): vars(command_cost("triage", texts.saved(made[:count], folder / "a"), folder))
        for count in (20_000, 200_000)
    }


def large_library(folder: Path) -> Figures:
    """Real tweets, against the real fact-checks alone and then among synthetic ones."""
    snopes_desk(folder / "small")
    desk = snopes_desk(folder / "large")
    made = texts.synthetic(200_000 - len(desk.library), seed=1)
    # Not through `Desk.add`, which would also index them for Arabic posts, and take twice as long.
    desk.library.add(((keyed(FactCheck(text), "made"), "en") for text in made), "made")
    queries = [query.text for query in checkthat.queries_2020("dev")] + texts.english()[:300]
    reading = Reading(queries, desk.encoders)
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
    figures: Figures = {"recall_at_5": fmean(recalls)}
    every = texts.saved(texts.english(), folder / "all.csv")
    one = texts.saved(texts.english()[:1], folder / "one.csv")
    for size in ("small", "large"):
        start_up, whole = (command_cost("triage", file, folder / size) for file in (one, every))
        figures[size] = vars(whole) | {"start_up_seconds": start_up.seconds}
    return figures
