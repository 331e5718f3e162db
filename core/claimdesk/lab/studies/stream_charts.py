"""The ablations on the test streams, as differences from the desk as it ships."""

from collections.abc import Iterable, Sequence

from claimdesk.lab.outcomes import DESK
from claimdesk.lab.studies.changes import Change, Chart, counted
from claimdesk.lab.studies.variants import (
    LANGUAGES,
    NO_ADJUSTMENT,
    NO_ASSERTION,
    NO_BRIDGE,
    NO_COPIES,
    NO_CROWD,
    NO_DATES,
    NO_JUDGES,
    NO_LIMITS,
    NO_QUESTIONS,
    NO_REVERSE,
    NO_RULES_APART,
    NO_SECOND_READING,
    NO_SPELLING,
    NO_STREAM_TUNING,
    NO_VERIFIER,
    THE_DESK,
)

_WITHOUT = {
    NO_ADJUSTMENT: "Without the adjustment",
    NO_JUDGES: "Without the judges",
    NO_VERIFIER: "Without the verifier",
    NO_CROWD: "Without the background",
    NO_DATES: "Without dates",
    NO_COPIES: "Without the rule for copies",
    NO_LIMITS: "Without the limits",
    NO_SECOND_READING: "Without the second reading",
    NO_STREAM_TUNING: "Without tuning on streams",
    NO_REVERSE: "Without reading in reverse",
    NO_SPELLING: "Without grouping by spelling",
    NO_ASSERTION: "Without the estimate of assertion",
    NO_RULES_APART: "Without the rules that part posts",
    NO_BRIDGE: "Without the shortcut to Arabic",
    NO_QUESTIONS: "Without the rule for questions",
}
_OF_GROUPING = (
    NO_JUDGES,
    NO_VERIFIER,
    NO_STREAM_TUNING,
    NO_REVERSE,
    NO_SPELLING,
    NO_CROWD,
    NO_ASSERTION,
    NO_DATES,
    NO_COPIES,
    NO_RULES_APART,
)
_OF_MATCHING = (NO_JUDGES, NO_VERIFIER, NO_STREAM_TUNING, NO_ASSERTION, NO_DATES)
_OF_VERDICTS = (NO_LIMITS, NO_REVERSE, NO_STREAM_TUNING)
REFITTING_NOTE = "Nothing is fitted again, so a change can trade right groups for whole ones."
NEARNESS_NOTE = "Without the judges, nearness alone makes about as many groups as the desk does."


def _change(trial: str, variant: str, code: str) -> Change:
    name = f"{_WITHOUT[variant]}, in {LANGUAGES[code]}"
    return Change.of(name, f"{trial}-{code}", DESK, variant)


def in_both_languages(trial: str, variant: str) -> dict[str, Change]:
    """By the words "in English" and "in Arabic"."""
    return {f"in {name}": _change(trial, variant, code) for code, name in LANGUAGES.items()}


def _changes(trial: str, variants: Sequence[str]) -> list[Change]:
    return [_change(trial, variant, code) for variant in variants for code in LANGUAGES]


def _chart(subject: str, found: Sequence[Change], note: str = "") -> Chart:
    return Chart(f"{subject}: {counted(found)}", THE_DESK, found, note)


def _order() -> Chart:
    found = [*_changes("order", [NO_ADJUSTMENT]), _change("order", NO_SECOND_READING, "ar")]
    return _chart("Putting the posts worth checking first", found)


def _grouping(subject: str, trial: str, code: str) -> Chart:
    found = [Change.of(_WITHOUT[each], f"{trial}-{code}", DESK, each) for each in _OF_GROUPING]
    pairs = f"The desk's figure rests on {found[0].before.figures['pairs']:,.0f} pairs."
    note = f"{pairs} {NEARNESS_NOTE} {REFITTING_NOTE}"
    return _chart(f"{subject}, in {LANGUAGES[code]}", found, note)


def unjudged_note(found: Iterable[Change]) -> str:
    """A sentence to add to a note, or nothing if every match was judged."""
    unjudged = sum(change.after.figures["not judged"] for change in found)
    return f" A match that was not judged counts as wrong: {unjudged:.0f} here." if unjudged else ""


def wrong_matches_note(found: Iterable[Change]) -> str:
    note = "The library settles almost none of these posts, so this cannot show a missed match."
    return note + unjudged_note(found)


def _matching() -> Chart:
    found = [*_changes("no-wrong-match", _OF_MATCHING), _change("no-wrong-match", NO_BRIDGE, "en")]
    return _chart("Avoiding wrong matches", found, wrong_matches_note(found))


def _on_cases(subject: str, trial: str, variants: Sequence[str]) -> Chart:
    found = _changes(trial, variants)
    english, arabic = (len(change.before.arrays["places"]) for change in found[:2])
    return _chart(subject, found, f"There are {english} in English, and {arabic} in Arabic.")


def stream_charts() -> dict[str, Chart]:
    """By a short name."""
    grouping = {
        f"Stream: {name}, {language}": _grouping(subject, trial, code)
        for name, subject, trial in (
            ("right groups", "Grouping only what belongs together", "grouped-pairs"),
            ("whole groups", "Grouping all that belongs together", "true-pairs"),
        )
        for code, language in LANGUAGES.items()
    }
    return {
        "Desk: limits": _on_cases("Withholding a wrong verdict", "no-verdict", _OF_VERDICTS),
        "Desk: questions": _on_cases(
            "Giving a question its verdict", "verdict", (NO_QUESTIONS, *_OF_VERDICTS)
        ),
        "Stream: order": _order(),
        **grouping,
        "Stream: matches": _matching(),
    }
