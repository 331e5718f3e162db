"""What the experiments measured, as shipped in `artifacts/results/`. It holds no tweets."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

import numpy as np

from claimdesk.arrays import Floats
from claimdesk.evaluation import metrics
from claimdesk.lab.saved import load_records, save_records
from claimdesk.lab.saved import results_path as results_path

DESK, DESK_CHECKTHAT = "Claimdesk", "Claimdesk checkthat"
DESK_MODELS = (DESK, DESK_CHECKTHAT)
RECALLS = np.linspace(0.05, 1, 20)
NOT_FOUND = 6
"""The place of a fact-check that is not among the first five."""


@dataclass(frozen=True)
class PaperTable:
    title: str
    metric: str
    test_set: str
    columns: tuple[str, ...]
    winners: dict[str, float]
    """The three teams that the paper compares itself with."""


TABLES = {
    3: PaperTable(
        "English check-worthiness",
        "MAP",
        "the 140 test tweets of 2020",
        ("MAP",),
        {"Accenture": 0.8064, "Team Alex": 0.8034, "QMUL-SDS": 0.7141},
    ),
    4: PaperTable(
        "Arabic check-worthiness",
        "P@30",
        "4,105 tweets on 12 topics",
        ("P@5", "P@10", "P@15", "P@20", "P@25", "P@30", "AP"),
        {"Accenture": 0.7000, "TOBB ETU": 0.6444, "bigIR": 0.6417},
    ),
    5: PaperTable(
        "Claim retrieval",
        "MAP@5",
        "199 test tweets",
        ("MAP@1", "MAP@3", "MAP@5", "MAP@10"),
        {"Buster.AI": 0.929, "UNIPI-NLE": 0.912, "UB_ET": 0.864},
    ),
}


@dataclass(frozen=True)
class Outcome:
    table: int
    run: str
    about: str
    figures: dict[str, float]
    models: list[str]
    paper: dict[str, float] = field(default_factory=dict)
    settings: list[dict[str, Any]] = field(default_factory=list)
    """For each SVM: its embedding, its grid, and the energy, C and gamma chosen on dev."""
    arrays: dict[str, Floats] = field(default_factory=dict)
    """`replicates` of the official metric, `precisions` at RECALLS, each SVM's `heat` map, and
    the `places` of the right fact-checks."""

    @property
    def metric(self) -> str:
        return TABLES[self.table].metric

    @property
    def measured(self) -> float:
        return self.figures[self.metric]

    @property
    def interval(self) -> tuple[float, float]:
        return metrics.interval(self.arrays["replicates"])

    @property
    def name(self) -> str:
        """What it is, with its code and whether a stand-in ran."""
        if self.run in DESK_MODELS:
            return self.about
        stands_in = any("stand-in" in model for model in self.models)
        return f"{self.about} ({self.run}{', stand-in' if stands_in else ''})"

    def record(self) -> dict[str, Any]:
        return {
            "table": self.table,
            "run": self.run,
            "metric": self.metric,
            "paper": self.paper.get(self.metric),
            "measured": round(self.measured, 4),
            "low": round(self.interval[0], 3),
            "high": round(self.interval[1], 3),
            "about": self.about,
            "models": self.models,
            **{f"measured {name}": round(value, 4) for name, value in self.figures.items()},
            **{f"paper {name}": value for name, value in self.paper.items()},
        }


def save_outcomes(name: str, outcomes: Iterable[Outcome]) -> None:
    save_records(name, [vars(outcome) for outcome in outcomes])
    load_outcomes.cache_clear()


@lru_cache(maxsize=8)
def load_outcomes(name: str) -> list[Outcome]:
    return [Outcome(**record) for record in load_records(name)]


def table_outcomes(table: int) -> list[Outcome]:
    return load_outcomes(f"table-{table}")
