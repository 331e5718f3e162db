"""Every ablation as a difference from a named baseline."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache

from claimdesk.lab.outcomes import DESK, DESK_CHECKTHAT, table_outcomes
from claimdesk.lab.runs import GLOVE_ENSEMBLE, RUNS
from claimdesk.lab.studies.changes import Change, Chart, counted
from claimdesk.lab.studies.measurements import TRIAL_OF_TABLE, measurements
from claimdesk.lab.studies.stream_charts import stream_charts, unjudged_note
from claimdesk.lab.studies.variants import (
    LANGUAGES,
    NO_MEANING,
    NO_VERIFIER,
    NO_WORDS,
    NOT_GRADED,
    NOT_TUNED,
    SAME_DATA,
    THE_DESK,
)
from claimdesk.lab.switches import BASELINE, NO_SYNTAX, SINGLE_CHANGES, changes
from claimdesk.lab.worthiness.features import EMBEDDINGS, Features

NO_GRAMMAR = "Without counts of grammar"
RUN_1 = f"{BASELINE.about} (the paper's Run-1)"
STOCK_NOTE = (
    "“Without fine-tuning” is a linear head on the encoder as published, trained on the same "
    "posts. It also lacks the score's corrections: the adjustment, and Arabic's second reading."
)
VERIFIER_NOTE = "Without the verifier, the search marks as many everyday posts as the desk does."
DESK_NOTE = (
    "The paper's runs learn from 632 tweets of 2020. As it ships, the desk has learnt from far "
    "more, some of them from these years' training sets."
)
SAME_DATA_NOTE = "On the same tweets, it is a linear head on its encoder as published."
RANKERS = {DESK: "The desk's default ranker", DESK_CHECKTHAT: "The desk's benchmark head"}
ON_SAME_DATA = "The desk's ranker, on the same tweets"
_SIZE_NOTE = "The paper changes size and pooling together. Here each changes alone."
_MATCHING = {
    NO_VERIFIER: "Without the verifier",
    NO_WORDS: "Without word search",
    NO_MEANING: "Without search by meaning",
}


def english_change(features: Features, name: str = "") -> Change:
    """Against Run-1."""
    code = next((run.name for run in RUNS if run.table == 3 and run.method == features), "")
    return Change.of(name or switched(features), "english", BASELINE.key, features.key, code)


def switched(features: Features, baseline: Features = BASELINE) -> str:
    """Such as "Keeping stop words and adding entities"."""
    *others, last = changes(baseline, features) or ["with the same settings"]
    listed = f"{', '.join(others)} and {last}" if others else last
    return listed[0].upper() + listed[1:]


def matching_change(trial: str, variant: str) -> Change:
    return Change.of(_MATCHING[variant], trial, DESK, variant)


def few_marks() -> str:
    marked = measurements()["right", DESK].figures["marked"]
    return f"The desk marks only {marked:.0f} everyday posts, so the intervals are wide."


def _chart(subject: str, baseline: str, found: Sequence[Change], note: str = "") -> Chart:
    return Chart(f"{subject}: {counted(found)}", baseline, found, note)


def _desk_ranking() -> Chart:
    names = {NOT_TUNED: "without fine-tuning", NOT_GRADED: "without fine-tuning or grades"}
    found = [
        Change.of(f"{language}, {name}", f"top-{code}", DESK, variant)
        for code, language in LANGUAGES.items()
        for variant, name in names.items()
    ]
    return _chart("The desk's ranking", THE_DESK, found, STOCK_NOTE)


def _desk_matching(subject: str, trial: str) -> Chart:
    found = [matching_change(trial, variant) for variant in _MATCHING]
    note = VERIFIER_NOTE
    if trial == "right":
        counts = ", ".join(f"{change.after.figures['marked']:.0f}" for change in found)
        note = (
            f"{few_marks()} These variants mark {counts}, and one that marks fewer is right more "
            f"easily. {note}"
        )
        note += unjudged_note(found)
    return _chart(subject, THE_DESK, found, note)


def _grammar() -> Chart:
    variants = (
        replace(BASELINE, stop_words=True),
        replace(BASELINE, entities=True),
        replace(BASELINE, dependencies="none"),
        replace(BASELINE, pos=False),
    )
    found = [*map(english_change, variants), english_change(NO_SYNTAX, NO_GRAMMAR)]
    return _chart("Counts of grammar", RUN_1, [*found, *map(english_change, SINGLE_CHANGES)])


def _embeddings() -> Chart:
    singles = [(key,) for key in EMBEDDINGS if key.startswith("bert")]
    found = [english_change(replace(BASELINE, embeddings=e)) for e in (*singles, GLOVE_ENSEMBLE)]
    found += [
        Change.of(name, "english", BASELINE.key, variant)
        for variant, name in {SAME_DATA: ON_SAME_DATA, **RANKERS}.items()
    ]
    return _chart("Other models in English", RUN_1, found, f"{DESK_NOTE} {SAME_DATA_NOTE}")


def _about(table: int, run: str) -> str:
    return next(outcome.about for outcome in table_outcomes(table) if outcome.run == run)


def run_name(table: int, run: str) -> str:
    return f"{_about(table, run)} (the paper's {run})"


def _runs(subject: str, table: int, baseline: str, *runs: str, note: str = "") -> Chart:
    found = [Change.of(_about(table, r), TRIAL_OF_TABLE[table], baseline, r, r) for r in runs]
    return _chart(subject, run_name(table, baseline), found, note)


CHART_PARTS = {"Desk": "The desk", "Stream": "On a stream", "Paper": "The paper"}
"""By the first word of a chart's name."""


def chart_label(name: str) -> str:
    """A chart's name within its part."""
    label = name.partition(": ")[2]
    return label[0].upper() + label[1:]


@cache
def charts() -> dict[str, Chart]:
    """By a short name."""
    retrieval = ("Run-1-1", "Run-1-2", "Run-3", "Run-3-1", "Run-3-2", "Run-2", "Run-2-1")
    return {
        "Desk: ranking": _desk_ranking(),
        "Desk: right marks": _desk_matching("How often “Already checked” is right", "right"),
        "Desk: posts marked": _desk_matching("How many checked posts are marked", "marked"),
        "Desk: search": _desk_matching("How often the right fact-check is first", "first"),
        **stream_charts(),
        "Paper: grammar": _grammar(),
        "Paper: models": _embeddings(),
        "Paper: Arabic": _runs("Arabic", 4, "Run-1", "Run-2", "Run-3"),
        "Paper: search": _runs("Finding the fact-check", 5, "Run-1", *retrieval),
        "Paper: size": _runs(
            "Size and pooling", 5, "Run-3-2", "Run-3-2-deep", "Run-1-2", note=_SIZE_NOTE
        ),
        "Paper: more search": _runs(
            "The multilingual search", 5, "Run-2", "Run-2-text", "Run-2-title", "Run-2-tuned"
        ),
    }
