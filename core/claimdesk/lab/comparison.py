"""A desk's own posts, ranked by two models."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np

from claimdesk.arrays import Floats, Ints
from claimdesk.claims.queue import Queue
from claimdesk.desk.desk import Desk
from claimdesk.desk.workspace import Workspace
from claimdesk.evaluation import metrics
from claimdesk.evaluation.labelled import labels_of
from claimdesk.lab.stock_heads import Labels, stock_desk
from claimdesk.lab.studies.changes import Change
from claimdesk.lab.studies.measurements import Measurement, places_of
from claimdesk.lab.studies.variants import TOP
from claimdesk.lab.text.parses import Language
from claimdesk.lab.trained import SHIPPED_RUNS, RunRanker, paper_model, trained_runs
from claimdesk.progress import Progress, silent
from claimdesk.ranking.checkthat import CheckThatRanker
from claimdesk.ranking.ranker import ShippedRanker
from claimdesk.results import Result

FEWEST_LABELS = 3
"""Of each kind, for a score."""
_CHUNK = 64


@dataclass(frozen=True)
class Contender:
    name: str
    desk: Callable[[], Desk]
    language: Language | None = None
    """Set for a run of the paper, which reads only that one and needs the lab's libraries."""
    is_shipped_run: bool = False

    def scores(
        self, texts: Sequence[str], known: dict[str, float], progress: Progress = silent
    ) -> Floats:
        """`known` keeps each text's score as it comes, so that stopped work resumes."""
        missing = [text for text in dict.fromkeys(texts) if text not in known]
        desk = cache(self.desk)
        for start in range(0, len(missing), _CHUNK):
            progress(f"Ranking with: {self.name}", start, len(missing))
            chunk = missing[start : start + _CHUNK]
            known |= {r.text: r.score or 0.0 for r in desk().stream(chunk, top=None)}
        return np.array([known[text] for text in texts])


def contenders(workspace: Workspace) -> dict[str, Contender]:
    desk = workspace.desk

    def stock(name: str, labels: Labels) -> Contender:
        return Contender(name, lambda: stock_desk(desk, labels))

    def run(label: str, about: str, language: Language) -> Contender:
        name = f"The paper's {about} ({label.rpartition('/')[2]})"
        return Contender(
            name, lambda: desk.using(RunRanker.named(label)), language, label in shipped
        )

    found = {
        "desk": Contender("The desk's default ranker", lambda: desk.using(ShippedRanker())),
        "not-tuned": stock("The desk without fine-tuning", "grades"),
        "not-graded": stock("The desk without fine-tuning or grades", "people"),
        "checkthat": Contender("The desk's benchmark head", lambda: desk.using(CheckThatRanker())),
    }
    if workspace.learning().in_use():
        found["refitted"] = Contender("The desk, taught by your decisions", workspace.refitted_desk)
    shipped = {
        "{}/{}".format(*SHIPPED_RUNS[code]): paper_model(code).features for code in SHIPPED_RUNS
    }
    for label, features in (trained_runs() | shipped).items():
        found[label] = run(label, features.about, features.language)
    return found


def known_answers(queue: Queue) -> tuple[dict[int, int], str]:
    """Whether each post is worth checking, by row, and who says so: its labels, or else decisions.

    A claim that was skipped because it has been checked already says nothing of its worth.
    """
    if labels := labels_of([result.post for result in queue.batch]):
        return labels, "the file's labels"
    answers = {}
    for group in queue.batch.groups():
        claim = queue.by_key[group.key]
        is_wanted = claim.decision in ("check", "done")
        if is_wanted or (claim.decision == "skip" and claim.status != "checked"):
            answers[group.lead.post.row] = int(is_wanted)
    return answers, "your decisions"


def _top_of(posts: int) -> int:
    """30, or of a few posts a third."""
    return min(TOP, max(1, posts // 3))


def _spread(results: Sequence[Result], most: int) -> list[Result]:
    rows = np.linspace(0, len(results) - 1, min(most, len(results))).round().astype(int)
    return [results[row] for row in rows.tolist()]


def chosen_posts(results: Sequence[Result], answers: Mapping[int, int], most: int) -> list[Result]:
    """Those with an answer, and then others from all through the batch, in the file's order."""
    chosen = _spread([r for r in results if r.post.row in answers], most)
    chosen += _spread([r for r in results if r.post.row not in answers], most - len(chosen))
    return sorted(chosen, key=lambda result: result.post.row)


@dataclass(frozen=True)
class Ranked:
    result: Result
    before: int
    after: int
    answer: int | None


@dataclass(frozen=True)
class Comparison:
    results: Sequence[Result]
    before: Floats
    after: Floats
    answers: Mapping[int, int]

    @cached_property
    def ranked(self) -> list[Ranked]:
        """In the first model's order."""
        topics = [""] * len(self.results)
        places = (places_of(s, topics).astype(int).tolist() for s in (self.before, self.after))
        rows = zip(self.results, *places, strict=True)
        ranked = (Ranked(r, one, other, self.answers.get(r.post.row)) for r, one, other in rows)
        return sorted(ranked, key=lambda each: each.before)

    def moved(self, upwards: bool, count: int) -> list[Ranked]:
        sign = 1 if upwards else -1
        moved = [each for each in self.ranked if sign * (each.before - each.after) > 0]
        return sorted(moved, key=lambda each: sign * (each.after - each.before))[:count]

    @property
    def top(self) -> int:
        return _top_of(len(self.results))

    @property
    def shared_top(self) -> int:
        return sum(max(each.before, each.after) <= self.top for each in self.ranked)

    def scored(self, name: str) -> Change | None:
        """On the posts that have an answer, or None if there are too few of either kind."""
        rows = [n for n, result in enumerate(self.results) if result.post.row in self.answers]
        labels = np.array([self.answers[self.results[row].post.row] for row in rows], dtype=int)
        if min(np.bincount(labels, minlength=2)) < FEWEST_LABELS:
            return None
        return Change(name, _measure(labels, self.before[rows]), _measure(labels, self.after[rows]))


def _measure(labels: Ints, scores: Floats) -> Measurement:
    every = [np.arange(len(labels))]
    arrays = {"replicates": metrics.ranking_replicates("MAP", labels, scores, every)}
    top = _top_of(len(labels))
    figures: dict[str, float] = {
        "posts": len(labels),
        "top": top,
        "wanted in the top": round(top * metrics.precision_at(labels, scores, top)),
    }
    return Measurement("own", "", metrics.average_precision(labels, scores), arrays, figures)
