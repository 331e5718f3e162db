"""What the ablations show, in a few plain findings. Their words follow the measurements."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cache

from claimdesk.lab.outcomes import DESK, DESK_MODELS, table_outcomes
from claimdesk.lab.runs import GLOVE_ENSEMBLE
from claimdesk.lab.studies import charts, stream_charts
from claimdesk.lab.studies.changes import Change, Chart
from claimdesk.lab.studies.charts import RUN_1, english_change, matching_change
from claimdesk.lab.studies.tables import steadied
from claimdesk.lab.studies.variants import (
    FROM_GRADES,
    FROM_PEOPLE,
    LANGUAGES,
    NO_ADJUSTMENT,
    NO_JUDGES,
    NO_MEANING,
    NO_SPELLING,
    NO_STREAM_TUNING,
    NO_VERIFIER,
    NO_WORDS,
    NOT_GRADED,
    NOT_TUNED,
    SAME_DATA,
    THE_DESK,
)
from claimdesk.lab.switches import BASELINE, NO_SYNTAX, REDEALT

DESK_PART, STREAM_PART, PAPER_PART = "The desk", "The desk on a real stream", "The paper's method"
_VERBS = {"gain": "beats", "noise": "cannot be told from", "loss": "trails"}


@dataclass(frozen=True)
class Finding:
    part: str
    chart: Chart
    """Its title is the finding."""
    remark: str = ""


def effect(change: Change, taken_away: bool = True) -> str:
    """Of the part that the change takes away, or else adds."""
    if change.verdict == "noise":
        return "makes no clear difference"
    return "helps" if (change.verdict == "loss") == taken_away else "hurts"


def effects(changes: Mapping[str, Change]) -> str:
    """Of one part in several places, such as "in Arabic"."""
    found = {place: effect(change) for place, change in changes.items()}
    if len(set(found.values())) == 1:
        return next(iter(found.values()))
    return ", and ".join(f"{said} {place}" for place, said in found.items())


def _in_both_languages(name: str, before: str, after: str) -> dict[str, Change]:
    return {
        f"in {language}": Change.of(f"{name}, in {language}", f"top-{code}", before, after)
        for code, language in LANGUAGES.items()
    }


def _grades() -> Finding:
    found = _in_both_languages("Without grades", NOT_TUNED, NOT_GRADED)
    note = "Without grades, it learns from CheckThat!'s labels, which also count routine news."
    title = (
        f"Judged by a language model's grades, learning from that model's grades {effects(found)}"
    )
    return Finding(
        DESK_PART, Chart(title, "the desk without fine-tuning", list(found.values()), note)
    )


def _grades_on_peoples_labels() -> Finding:
    found = {
        f"in {language}": Change.of(
            f"Without grades, in {language}", trial, FROM_GRADES, FROM_PEOPLE
        )
        for trial, language in (("english", "English"), ("arabic-2022", "Arabic"))
    }
    title = f"Judged by people's labels, learning from grades {effects(found)}"
    note = "These labels answer CheckThat!'s question, from which it learns without grades."
    chart = Chart(title, "the desk without fine-tuning", list(found.values()), note, "MAP")
    return Finding(DESK_PART, chart)


def _fine_tuning() -> Finding:
    found = _in_both_languages("Without either", DESK, NOT_TUNED)
    title = f"Fine-tuning, together with correcting the score, {effects(found)}"
    return Finding(DESK_PART, Chart(title, THE_DESK, list(found.values()), charts.STOCK_NOTE))


def _verifier() -> Finding:
    right = replace(matching_change("right", NO_VERIFIER), name="Without it, on everyday posts")
    marked = replace(matching_change("marked", NO_VERIFIER), name="Without it, on checked posts")
    said = {"helps": "makes “Already checked” right more often", "hurts": "misleads more often"}
    title = f"The verifier {said.get(effect(right), effect(right))}"
    if right.verdict == "noise" and right.size < 0:
        title = "The verifier seems to help, but this test is too small to be sure"
    if marked.verdict != "noise":
        title += f"; with it, {'more' if marked.verdict == 'loss' else 'fewer'} posts are marked"
    note = f"{charts.few_marks()} {charts.VERIFIER_NOTE}"
    chart = Chart(title, THE_DESK, [right, marked], note, "posts, of 100")
    return Finding(DESK_PART, chart)


def _search() -> Finding:
    words, meaning = (matching_change("first", variant) for variant in (NO_WORDS, NO_MEANING))
    title = f"Search by meaning {effect(meaning)}, and word search {effect(words)}"
    if effect(meaning) == effect(words) == "helps":
        title = "Search by meaning and word search both help"
    return Finding(DESK_PART, Chart(title, THE_DESK, [meaning, words]))


def _adjustment() -> Finding:
    found = stream_charts.in_both_languages("order", NO_ADJUSTMENT)
    title = f"In ranking, the adjustment {effects(found)}"
    return Finding(STREAM_PART, Chart(title, THE_DESK, list(found.values())))


def _judging_groups() -> Finding:
    found = stream_charts.in_both_languages("grouped-pairs", NO_JUDGES)
    title = f"In grouping, judging each pair {effects(found)}"
    chart = Chart(title, THE_DESK, list(found.values()), stream_charts.NEARNESS_NOTE)
    return Finding(STREAM_PART, chart)


def _in_grouping(subject: str, variant: str, trial: str, other_trial: str, cost: str) -> Finding:
    """Right groups and whole groups pull apart, so the remark gives the other measure."""
    found = stream_charts.in_both_languages(trial, variant)
    others = stream_charts.in_both_languages(other_trial, variant)
    english, arabic = others.values()
    number, unit = english.trial.number, english.trial.unit
    remark = (
        f"Without it, {number(english.after.measured)} {unit} in English "
        f"({number(english.before.measured)} with it), and {number(arabic.after.measured)} in "
        f"Arabic ({number(arabic.before.measured)})."
    )
    title = f"{subject} {effects(found)}"
    if places := [place for place, change in others.items() if change.verdict == "gain"]:
        title += f"; {' and '.join(places)} it {cost}"
    chart = Chart(title, THE_DESK, list(found.values()), stream_charts.REFITTING_NOTE)
    return Finding(STREAM_PART, chart, remark)


def _tuning_on_streams() -> Finding:
    subject = "Against wrong groups, tuning on streams"
    return _in_grouping(
        subject, NO_STREAM_TUNING, "grouped-pairs", "true-pairs", "misses more repeats"
    )


def _spelling() -> Finding:
    subject = "In finding repeats, spelling"
    return _in_grouping(
        subject, NO_SPELLING, "true-pairs", "grouped-pairs", "joins more wrong pairs"
    )


def _judging_matches() -> Finding:
    found = stream_charts.in_both_languages("no-wrong-match", NO_JUDGES)
    title = f"Against wrong matches, judging each pair {effects(found)}"
    note = stream_charts.wrong_matches_note(found.values())
    shown = sum(c.before.figures[kind] for c in found.values() for kind in ("right", "wrong"))
    remark = "" if shown else "The desk shows no match at all on these streams, right or wrong."
    return Finding(STREAM_PART, Chart(title, THE_DESK, list(found.values()), note), remark)


def _against_the_ranker() -> Finding:
    """Run-1 is among the paper's weaker runs here, so the best of them is set beside it."""
    outcomes = (outcome for outcome in table_outcomes(3) if outcome.run not in DESK_MODELS)
    runs = {outcome.run: run for outcome in outcomes if (run := steadied(outcome))}
    code = max(runs, key=lambda code: runs[code].measured)
    best = Change.of("The paper's best run here", "english", BASELINE.key, runs[code].variant, code)
    same = Change.of(charts.ON_SAME_DATA, "english", BASELINE.key, SAME_DATA)
    shipped = Change.of(charts.RANKERS[DESK], "english", BASELINE.key, DESK)
    same_to_best, shipped_to_best = (replace(each, before=best.after) for each in (same, shipped))
    title = (
        f"On the same tweets, the desk's ranker {_VERBS[same.verdict]} the paper's main run, and "
        f"{_VERBS[same_to_best.verdict]} its best"
    )
    remark = (
        f"Against the best run it has {same_to_best.amount}, {same_to_best.sureness}, and the "
        f"default ranker {shipped_to_best.amount}, {shipped_to_best.sureness}."
    )
    note = f"{charts.DESK_NOTE} {charts.SAME_DATA_NOTE} The best run was picked on these tests."
    chart = Chart(title, "the paper's main run (Run-1)", [best, same, shipped], note)
    return Finding(PAPER_PART, chart, remark)


def _against_the_matcher() -> Finding:
    runs = (outcome for outcome in table_outcomes(5) if outcome.run not in DESK_MODELS)
    best = max(runs, key=lambda outcome: outcome.measured).run
    matching = Change.of("The desk's matcher", "retrieval", best, DESK)
    title = f"The desk's matcher {_VERBS[matching.verdict]} our best run of the paper's search"
    remark = "The matcher learnt from more data, so this does not compare the methods alone."
    return Finding(PAPER_PART, Chart(title, charts.run_name(5, best), [matching]), remark)


def _bert_and_grammar() -> Finding:
    """Both from BERT alone, as counts of grammar hide what the embedding is worth."""
    name, only_glove = "GloVe in place of BERT", replace(NO_SYNTAX, embeddings=GLOVE_ENSEMBLE)
    grammar = Change.of("Adding counts of grammar", "english", NO_SYNTAX.key, BASELINE.key, "Run-1")
    glove = Change.of(name, "english", NO_SYNTAX.key, only_glove.key)
    both = english_change(replace(BASELINE, embeddings=GLOVE_ENSEMBLE))
    rival = "a stand-in for GloVe" if glove.after.stand_ins else "GloVe"
    title = (
        f"Counting grammar {effect(grammar, False)} with BERT, and {rival} "
        f"{_VERBS[glove.verdict]} BERT"
    )
    remark = f"If both count grammar, {name} gives {both.amount}, {both.sureness}."
    chart = Chart(title, charts.run_name(3, "Run-1-3"), [grammar, glove])
    return Finding(PAPER_PART, chart, remark)


def _with_single_splits(change: Change) -> Change:
    """The paper's own split, on the paper's grid, is the last of them."""
    own = {outcome.run: outcome.measured for outcome in table_outcomes(3)}
    others = change.after.arrays["splits"] - change.before.arrays["splits"]
    return replace(change, single_splits=(*others.tolist(), own[change.code] - own["Run-1"]))


def _one_split() -> Finding:
    names = ("Keeping stop words", charts.NO_GRAMMAR)
    found = [
        _with_single_splits(english_change(*each)) for each in zip(REDEALT, names, strict=True)
    ]
    either_way = any(min(c.single_splits) < 0 < max(c.single_splits) for c in found)
    title = (
        "One small test can show a gain or a loss for the same change"
        if either_way
        else "One small test already shows which way a change goes"
    )
    splits, number = found[0].single_splits, found[0].trial.number
    remark = (
        f"Tested as in the paper, on {len(splits)} different dev splits, keeping stop words gives "
        f"anything from {number(min(splits), '+')} to {number(max(splits), '+')}."
    )
    note = "The bars use cross-validation. Each dot uses one dev split and 2020's 140 test tweets."
    return Finding(PAPER_PART, Chart(title, RUN_1, found, note), remark)


def _retrieval() -> Finding:
    found = {
        f"with the {model} model": Change.of(
            f"Without it, {model} model", "retrieval", tuned, plain, plain
        )
        for model, tuned, plain in (
            ("English", "Run-1-1", "Run-1-2"),
            ("multilingual", "Run-2-tuned", "Run-2"),
        )
    }
    tree = Change.of("A KD-tree in place of cosine", "retrieval", "Run-1-1", "Run-1")
    remark = f"{tree.name} gives {tree.amount} with the English model, {tree.sureness}."
    note = "Only the top of the multilingual model was tuned here, where the paper tuned all of it."
    title = f"In search, fine-tuning {effects(found)}"
    chart = Chart(title, "the same model, fine-tuned", list(found.values()), note)
    return Finding(PAPER_PART, chart, remark)


@cache
def findings() -> list[Finding]:
    of_the_desk = (_grades, _grades_on_peoples_labels, _fine_tuning, _verifier, _search)
    on_a_stream = (_adjustment, _judging_groups, _tuning_on_streams, _spelling, _judging_matches)
    of_the_paper = (
        _against_the_ranker,
        _against_the_matcher,
        _bert_and_grammar,
        _one_split,
        _retrieval,
    )
    return [find() for find in (*of_the_desk, *on_a_stream, *of_the_paper)]
