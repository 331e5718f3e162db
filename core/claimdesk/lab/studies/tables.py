"""The paper's tables, with table 3's runs as the ablations measured them."""

from dataclasses import dataclass

from claimdesk.lab.outcomes import DESK, DESK_MODELS, TABLES, Outcome, table_outcomes
from claimdesk.lab.runs import find_runs
from claimdesk.lab.studies.measurements import TRIAL_OF_TABLE, Measurement, measurements
from claimdesk.lab.studies.years import YEARS
from claimdesk.lab.worthiness.features import Features


def steadied(outcome: Outcome) -> Measurement | None:
    """A row of table 3, cross-validated and on three years' tweets."""
    if outcome.table != 3:
        return None
    if outcome.run in DESK_MODELS:
        return measurements()["english", outcome.run]
    method = find_runs(outcome.run, (3,))[0].method
    assert isinstance(method, Features)
    return measurements()["english", method.key]


def steadied_record(outcome: Outcome) -> dict[str, float]:
    if not (found := steadied(outcome)):
        return {}
    years = {f"cross-validated MAP {year}": found.figures[str(year)] for year in YEARS}
    return years | {"cross-validated MAP": found.measured}


@dataclass(frozen=True)
class TableRow:
    outcome: Outcome
    measured: float
    """On the table's own test set."""
    interval: tuple[float, float]
    one_split: float | None = None
    """What the paper's one dev split gave, where `measured` is cross-validated."""

    @classmethod
    def of(cls, outcome: Outcome) -> "TableRow":
        if not (found := steadied(outcome)):
            return cls(outcome, outcome.measured, outcome.interval)
        interval = found.figures["2020 low"], found.figures["2020 high"]
        one_split = None if outcome.run in DESK_MODELS else outcome.measured
        return cls(outcome, found.figures["2020"], interval, one_split)


def table_rows(table: int) -> list[TableRow]:
    return list(map(TableRow.of, table_outcomes(table)))


@dataclass(frozen=True)
class TimedRun:
    name: str
    code: str
    measured: float
    rate: float
    """Posts for each second of processor time."""


def timed_runs(table: int) -> list[TimedRun]:
    """The desk, and then the runs that were timed."""
    found = []
    for outcome in sorted(table_outcomes(table), key=lambda outcome: outcome.run != DESK):
        own = steadied(outcome) or measurements()[TRIAL_OF_TABLE[table], outcome.run]
        if "seconds" in own.figures:
            rate = 1000 / own.figures["seconds"]
            found.append(TimedRun(outcome.name, outcome.run, own.measured, rate))
    return found


def every_column(table: int) -> list[dict[str, str]]:
    """With the paper's figures in brackets."""
    rows = []
    for outcome in table_outcomes(table):
        row = {"Run": outcome.about, "Code": outcome.run}
        ours = dict(outcome.figures)
        if found := steadied(outcome):
            ours["MAP"] = found.figures["2020"]
        for name in TABLES[table].columns:
            paper = f" ({outcome.paper[name]:.3f})" if outcome.paper else ""
            row[f"{name}, 2020" if found else name] = f"{ours[name]:.3f}{paper}"
        if found:
            row |= {str(year): f"{found.figures[str(year)]:.3f}" for year in YEARS[1:]}
            row["Mean"] = f"{found.measured:.3f}"
            row["2020, one dev split"] = (
                "" if outcome.run in DESK_MODELS else f"{outcome.measured:.3f}"
            )
        rows.append(row)
    return rows
