"""One variant against another in the same trial: by how much, how surely, and on which posts."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from claimdesk.evaluation import metrics
from claimdesk.lab.studies.measurements import Measurement, measurements
from claimdesk.lab.studies.trials import TRIALS, Trial, TrialPost

Verdict = Literal["gain", "loss", "noise"]

# Processor times of the same work differ by about this much from run to run.
_SAME_TIME = 1.15


@dataclass(frozen=True)
class Move:
    post: TrialPost
    before: str
    after: str


@dataclass(frozen=True)
class Change:
    name: str
    """What is done, such as "Without the verifier"."""
    before: Measurement
    after: Measurement
    code: str = ""
    """The paper's name for the run."""
    single_splits: tuple[float, ...] = ()
    """The same change on 2020's tweets, each time that one dev split chose the settings."""

    @classmethod
    def of(cls, name: str, trial: str, before: str, after: str, code: str = "") -> "Change":
        return cls(name, measurements()[trial, before], measurements()[trial, after], code)

    @property
    def trial(self) -> Trial:
        return TRIALS[self.after.trial]

    @property
    def size(self) -> float:
        return self.after.measured - self.before.measured

    @cached_property
    def interval(self) -> tuple[float, float]:
        """A paired bootstrap: both variants were scored on the same resamples of the posts."""
        return metrics.interval(self.after.arrays["replicates"] - self.before.arrays["replicates"])

    @property
    def verdict(self) -> Verdict:
        low, high = self.interval
        return "gain" if low > 0 else "loss" if high < 0 else "noise"

    @property
    def amount(self) -> str:
        """The difference of the two figures as they are printed, so that a reader's sum agrees."""
        before, after = (round(m.measured, self.trial.decimals) for m in (self.before, self.after))
        return self.trial.number(after - before, "+")

    @property
    def sureness(self) -> str:
        return "within noise" if self.verdict == "noise" else "beyond noise"

    @property
    def figures(self) -> str:
        return " → ".join(self.trial.number(m.measured) for m in (self.before, self.after))

    @property
    def time(self) -> str:
        """Empty unless both were timed."""
        if not all("seconds" in each.figures for each in (self.before, self.after)):
            return ""
        ratio = self.after.figures["seconds"] / self.before.figures["seconds"]
        if 1 / _SAME_TIME < ratio < _SAME_TIME:
            return "about the same time"
        times = max(ratio, 1 / ratio)
        return f"{times:.{times < 10:d}f}× as {'slow' if ratio > 1 else 'fast'}"

    @property
    def sentence(self) -> str:
        before, after = (self.trial.number(m.measured) for m in (self.before, self.after))
        return f"{self.name}: {after} {self.trial.unit}, against {before}."

    @property
    def full_sentence(self) -> str:
        low, high = (self.trial.number(end, "+") for end in self.interval)
        return f"{self.sentence} The change, {self.amount}, is {self.sureness} ({low} to {high})."

    def record(self) -> dict[str, object]:
        figures = zip(
            ("before", "after", "difference", "low", "high"),
            (self.before.measured, self.after.measured, self.size, *self.interval),
            strict=True,
        )
        about = {"change": self.name, "run": self.code or None, "measure": self.trial.axis}
        judged = {"verdict": self.verdict, "time": self.time or None}
        return {**about, **{name: round(value, 4) for name, value in figures}, **judged}

    def moves(self, count: int) -> list[Move] | None:
        """The posts that moved most, or None if the trial's posts are not at hand."""
        if not all("places" in each.arrays for each in (self.before, self.after)):
            return None
        posts = self.trial.posts(self.after)
        if not any(posts):
            return None
        before, after = (each.arrays["places"].astype(int) for each in (self.before, self.after))
        moves = [
            Move(post, self.trial.place(before[row]), self.trial.place(after[row]))
            for row in np.argsort(-np.abs(after - before), kind="stable").tolist()
            if (post := posts[row]) and before[row] != after[row]
        ]
        return moves[:count]


@dataclass(frozen=True)
class Chart:
    title: str
    baseline: str
    """What the zero line stands for."""
    changes: Sequence[Change]
    note: str = ""
    axis: str = ""
    """Needed only where its trials measure different things."""

    @property
    def measure(self) -> str:
        return self.axis or self.changes[0].trial.axis

    @property
    def data(self) -> str:
        """The test posts, and who labelled them."""
        return " ".join(dict.fromkeys(change.trial.data for change in self.changes))

    @property
    def method(self) -> str:
        return f"{self.data} {self.note}".strip()

    @property
    def stand_ins(self) -> list[str]:
        every = (each for change in self.changes for each in (change.before, change.after))
        return list(dict.fromkeys(model for each in every for model in each.stand_ins))


def counted(changes: Sequence[Change]) -> str:
    """A title that says what to see."""
    gains, losses = (sum(c.verdict == kind for c in changes) for kind in ("gain", "loss"))
    if not gains and not losses:
        return f"none of these {len(changes)} changes is beyond noise"
    parts = [
        f"{count} {verb}{'s' if count == 1 else ''}"
        for count, verb in ((gains, "help"), (losses, "hurt"))
        if count
    ]
    return f"of these {len(changes)} changes, {' and '.join(parts)} beyond noise"
