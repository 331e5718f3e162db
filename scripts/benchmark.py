"""Time Claimdesk beside its peers, in one run, on real tweets. Use an idle machine.

Writes artifacts/results/benchmark.json. Sections that are not run keep their earlier figures.
"""

import argparse
import csv
import json
import platform
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from functools import partial
from itertools import cycle, islice
from pathlib import Path
from typing import Any

import pandas
from time_clicks import click_seconds

from claimdesk.cli.terminal import say
from claimdesk.desk.front import Desk
from claimdesk.desk.imports import fetch_fact_checks
from claimdesk.desk.workspace import Workspace
from claimdesk.encoders.encoder import cores
from claimdesk.errors import ClaimdeskError
from claimdesk.lab import models
from claimdesk.lab.outcomes import DESK, results_path
from claimdesk.lab.retrieval.search import searcher
from claimdesk.lab.runs import PAPER_RUNS, Run
from claimdesk.lab.trained import RunRanker
from claimdesk.lab.worthiness import bert, svm
from claimdesk.lab.worthiness.features import Features
from claimdesk.lab.worthiness.model import Task
from claimdesk.matching.matcher import ShippedMatcher
from claimdesk.training import datasets
from claimdesk.training.cards import write_json
from claimdesk.training.matchers import snopes
from claimdesk.training.rankers import training_tweets

Figures = dict[str, Any]


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def command_seconds(command: str, file: Path) -> float:
    """The whole process, start-up included."""
    line = [sys.executable, "-m", "claimdesk", command, str(file), "-o", f"{file}.jsonl"]
    return seconds(partial(subprocess.run, line, check=True, capture_output=True))


def saved(texts: Sequence[str], path: Path) -> Path:
    with path.open("w", encoding="utf-8", newline="") as file:
        rows = ((1790010000300070011 + 4096 * n, text) for n, text in enumerate(texts))
        csv.writer(file).writerows([("id", "text"), *rows])
    return path


def english() -> list[str]:
    return [tweet.text for tweet in training_tweets("english")]


def arabic() -> list[str]:
    return list(dict.fromkeys(tweet.text for tweet in datasets.arabic_12_topics()))[::2]


def rank(folder: Path) -> Figures:
    """BERT gets its best case: already loaded, with batches sorted by length."""
    Desk.open().prepare()
    texts = english()
    ours = len(texts) / command_seconds("rank", saved(texts, folder / "english.csv"))
    ours_arabic = len(arabic()) / command_seconds("rank", saved(arabic(), folder / "arabic.csv"))
    some = texts[::12]
    bert.pooled_layers(models.BERT.paper, some[:2])
    theirs = len(some) / seconds(partial(bert.pooled_layers, models.BERT.paper, some))
    return {
        "tweets": len(texts),
        "english_per_second": ours,
        "arabic_per_second": ours_arabic,
        "bert_large_per_second": theirs,
        "ratio": ours / theirs,
    }


def preview(folder: Path) -> Figures:
    """The rows repeat real tweets, three English to two Arabic. Each time is the best of three."""
    texts = list(islice(cycle(english() + arabic()), 200_000))
    large, small = saved(texts, folder / "large.csv"), saved(texts[:1], folder / "small.csv")
    start_up, whole = (
        min(command_seconds("preview", file) for _ in range(3)) for file in (small, large)
    )
    theirs = min(seconds(partial(pandas.read_csv, large)) for _ in range(3))
    return {
        "rows": len(texts),
        "start_up_seconds": start_up,
        "seconds": whole,
        "pandas_seconds": theirs,
        "ratio_after_start_up": (whole - start_up) / theirs,
    }


def grid(folder: Path) -> Figures:
    """Run-3's features. The slow back ends get a small grid over the same ranges."""
    task, features = Task("en"), Features(("bert-joined",), pos=True, dependencies="pairs")
    vocabularies = features.vocabularies(task.corpora["train"])
    train, dev = (
        features.matrix("bert-joined", features.sources()[0], task.corpora[split], vocabularies)
        for split in ("train", "dev")
    )
    search = partial(svm.search_grid, train, task.labels("train"), dev, task.labels("dev"))
    small = svm.Grid((100, 97), 4)
    return {
        "full_grid_seconds": seconds(search),
        "small_grid": str(small),
        "small_grid_seconds": {
            name: seconds(partial(search, small, name)) for name in svm.BACKENDS
        },
    }


def _work_of(run: Run, desk: Desk) -> Callable[[list[str]], object]:
    if isinstance(run.method, Features):
        return desk.using(ranker=RunRanker.named(f"{run.table}/{run.name}")).rank
    embedder = run.method.embedder
    if not embedder.trained:
        raise ClaimdeskError("Train the runs first: scripts/train_all.py table-5")
    nearest = searcher(embedder.embed_claims(datasets.claims_2020()), run.method.search)
    return lambda texts: nearest(embedder.embed_posts(texts), 5)


def runs(folder: Path) -> Figures:
    """Posts per second with the models loaded, for the Ablations page."""
    queries = [query.text for query in datasets.queries_2020("dev")]
    texts = {3: english()[::120], 4: arabic()[::20], 5: queries}
    speeds = {}
    desk = Desk.open(folder)
    desk = desk.using(matcher=ShippedMatcher(snopes(datasets.claims_2020()), desk.encoders))
    works = {(run.table, run.name): _work_of(run, desk) for run in PAPER_RUNS}
    works |= {(3, DESK): desk.rank, (4, DESK): desk.rank, (5, DESK): desk.match}
    for (table, name), work in works.items():
        work(texts[table][:2])
        speeds[f"{table}/{name}"] = len(texts[table]) / seconds(partial(work, texts[table]))
    return speeds


def browser(folder: Path) -> Figures:
    """20,000 distinct real texts: the English tweets, and then debate sentences."""
    sentences = (sentence.text for sentence in datasets.claimbuster())
    texts = list(dict.fromkeys([*english(), *sentences]))[:20_000]
    workspace = Workspace.open(folder)
    workspace.desk.add(fetch_fact_checks("checkthat2020").checks, "checkthat2020")
    batch = workspace.save(texts)
    taken = seconds(partial(workspace.work, batch))
    sizes = [entry.group.size for entry in workspace.queue(batch).entries]
    figures = {"posts": len(texts), "triage_seconds": taken, "largest_group": max(sizes)}
    return figures | {"seconds": click_seconds(folder, batch)}


SECTIONS = {section.__name__: section for section in (rank, preview, grid, runs, browser)}


def processor() -> str:
    info = Path("/proc/cpuinfo")
    lines = info.read_text().splitlines() if info.exists() else []
    name = next(
        (line.partition(": ")[2] for line in lines if "model name" in line), platform.machine()
    )
    vnni = any("vnni" in line for line in lines)
    return f"{name}, {cores()} cores{', with VNNI' * vnni}"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sections", nargs="*", metavar="SECTION", help=", ".join(SECTIONS))
    chosen = parser.parse_args().sections or list(SECTIONS)
    if unknown := set(chosen) - set(SECTIONS):
        parser.error(f"no section {min(unknown)}; choose from {', '.join(SECTIONS)}")
    path, code = results_path("benchmark"), 0
    figures = json.loads(path.read_bytes()) if path.exists() else {}
    for name in chosen:
        try:
            with tempfile.TemporaryDirectory() as folder:
                figures[name] = SECTIONS[name](Path(folder)) | {"machine": processor()}
        except ClaimdeskError as error:
            say(f"{name} was not timed. {error}")
            code = 2
        else:
            write_json(path, figures)
            print(name, json.dumps(figures[name], indent=1), flush=True)
    return code


if __name__ == "__main__":
    raise SystemExit(main())
