"""What the experiments measured, as shipped in `artifacts/results/`. It holds no tweets."""

import json
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from claimdesk import locations
from claimdesk.arrays import Floats
from claimdesk.evaluation import metrics
from claimdesk.files.atomic import replacing
from claimdesk.training.cards import write_json

DESK, DESK_CHECKTHAT = "Claimdesk", "Claimdesk checkthat"
DESK_MODELS = (DESK, DESK_CHECKTHAT)
RECALLS = np.linspace(0.05, 1, 20)


@dataclass(frozen=True)
class PaperTable:
    title: str
    metric: str
    columns: tuple[str, ...]
    winners: dict[str, float]
    """The three teams that the paper compares itself with."""


TABLES = {
    3: PaperTable(
        "English check-worthiness",
        "MAP",
        ("MAP",),
        {"Accenture": 0.8064, "Team Alex": 0.8034, "QMUL-SDS": 0.7141},
    ),
    4: PaperTable(
        "Arabic check-worthiness",
        "P@30",
        ("P@5", "P@10", "P@15", "P@20", "P@25", "P@30", "AP"),
        {"Accenture": 0.7000, "TOBB ETU": 0.6444, "bigIR": 0.6417},
    ),
    5: PaperTable(
        "Claim retrieval",
        "MAP@5",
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
    """`replicates` of the official metric, `precisions` at RECALLS, and each SVM's `heat` map."""

    @property
    def metric(self) -> str:
        return TABLES[self.table].metric

    @property
    def measured(self) -> float:
        return self.figures[self.metric]

    @property
    def interval(self) -> tuple[float, float]:
        return metrics.interval(self.arrays["replicates"])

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


@dataclass(frozen=True)
class Difference:
    """A paired bootstrap test: both runs were scored on the same resamples."""

    change: float
    low: float
    high: float

    @classmethod
    def between(cls, before: Outcome, after: Outcome) -> "Difference":
        gaps = after.arrays["replicates"] - before.arrays["replicates"]
        return cls(after.measured - before.measured, *metrics.interval(gaps))

    @property
    def beyond_noise(self) -> bool:
        return self.low > 0 or self.high < 0


def results_path(name: str) -> Path:
    return locations.artifacts() / "results" / f"{name}.json"


def save_outcomes(name: str, outcomes: Iterable[Outcome]) -> None:
    listed = list(outcomes)
    arrays = {
        kind: [o.arrays.get(kind, np.zeros(0)) for o in listed]
        for kind in ("replicates", "precisions", "heat")
    }
    facts = [
        vars(o) | {"arrays": {kind: array.shape for kind, array in o.arrays.items()}}
        for o in listed
    ]
    flat = {
        kind: np.concatenate([a.ravel() for a in parts]).astype(np.float16)
        for kind, parts in arrays.items()
    }
    with replacing(results_path(name).with_suffix(".npz")) as scratch:
        np.savez_compressed(scratch, allow_pickle=False, **flat)
    write_json(results_path(name), facts, indent=1 if len(facts) < 50 else None)
    load_outcomes.cache_clear()


@lru_cache(maxsize=8)
def load_outcomes(name: str) -> list[Outcome]:
    with np.load(results_path(name).with_suffix(".npz")) as stored:
        rest = {kind: array.astype(float) for kind, array in stored.items()}
    outcomes = []
    for facts in json.loads(results_path(name).read_text(encoding="utf-8")):
        arrays = {}
        for kind, shape in facts["arrays"].items():
            own, rest[kind] = np.split(rest[kind], [int(np.prod(shape))])
            arrays[kind] = own.reshape(shape)
        outcomes.append(Outcome(**facts | {"arrays": arrays}))
    return outcomes


def table_outcomes(table: int) -> list[Outcome]:
    return load_outcomes(f"table-{table}")


def run_speeds() -> dict[str, float]:
    """Posts per second under "table/run", from the benchmark."""
    speeds: dict[str, float] = json.loads(results_path("benchmark").read_bytes())["runs"]
    return speeds
