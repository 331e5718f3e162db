"""What two texts' words and dates say of one question: would one fact-check settle both?

Posts are compared with posts, and with fact-checks, by the same evidence. It covers who, what,
where, when and how many, in both directions.
"""

import math
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

from claimdesk.text import framing
from claimdesk.text.cleaning import grams, without_byline, words
from claimdesk.text.language import is_right_to_left, model_input
from claimdesk.text.mentions import mentions
from claimdesk.text.stems import stems
from claimdesk.text.stop_words import STOP_WORDS
from claimdesk.text.vocabulary import rarity, without_junk

_MAX_CHARACTERS = 1000
ROUNDING = 0.02
"""14,000 for 14,200 is rounding, not another claim."""
# A word counts as said if the other text has this share of its four-letter pieces.
_SPELT_ALIKE = 0.5
_LIKELY_A_NAME = 0.85

Evidence = dict[str, float]
Weights = Mapping[str, float]


@dataclass(frozen=True)
class Gist:
    """What a text says, in the forms that are compared."""

    text: str
    weights: dict[str, float]
    """The rarity of each stem that carries meaning, in the text's order."""
    pieces: dict[str, frozenset[str]]
    """Each of those stems' four-letter pieces."""
    grams: frozenset[str]
    body: frozenset[str]
    """The stems that follow the name of a speaker, or else all."""
    numbers: frozenset[float]
    times: frozenset[float | str]
    places: frozenset[float | str]
    names: frozenset[str]
    """The stems of people's and places' names."""
    traits: dict[str, bool]


@lru_cache(maxsize=1 << 16)
def _term(word: str) -> tuple[str, frozenset[str]]:
    return "".join(stems(word)), frozenset(grams(word))


def _terms(text: str) -> dict[str, frozenset[str]]:
    return dict(_term(word) for word in words(text) if word not in STOP_WORDS)


@lru_cache(maxsize=1 << 13)
def gist_of(text: str) -> Gist:
    plain = without_junk(without_byline(text)[:_MAX_CHARACTERS])
    plain = model_input(framing.without_closing_tags(plain))
    pieces, said, found = _terms(plain), " ".join(words(plain)), mentions(plain)
    named = " ".join(m.text for m in found if m.kind in ("name", "place"))
    return Gist(
        text=plain,
        weights={stem: rarity(stem) for stem in pieces},
        pieces=pieces,
        grams=frozenset().union(*pieces.values()),
        body=frozenset(_terms(framing.without_speaker(plain))),
        numbers=frozenset(float(m.value) for m in found if m.kind == "number"),
        times=frozenset(m.value for m in found if m.kind in ("year", "month", "day", "weekday")),
        places=frozenset(m.value for m in found if m.kind == "place"),
        names=frozenset(_terms(named)),
        traits={
            "negates": bool(framing.NEGATION.search(said)),
            "debunks": bool(framing.DEBUNKING.search(said)),
            "asks": "?" in plain or "؟" in plain,
            "speaks of itself": bool(framing.FIRST_PERSON.search(said)),
            "has a picture": bool(framing.PICTURE.search(said)),
            "reports an event": bool(framing.EVENT.search(said)),
            "is in Arabic": is_right_to_left(plain),
        },
    )


def lacking(ours: Gist, theirs: Gist) -> set[str]:
    """Our stems that the other text has in no spelling."""
    return {
        stem
        for stem, pieces in ours.pieces.items()
        if stem not in theirs.weights
        and (stem.isdigit() or len(pieces & theirs.grams) <= _SPELT_ALIKE * len(pieces))
    }


def share_said(weights: Weights, missing: Collection[str]) -> float:
    """The share of a text's weight that the other text has too."""
    # In the text's order. A set's order differs between processes, and so would the rounding.
    said = sum(weight for stem, weight in weights.items() if stem not in missing)
    return said / sum(weights.values()) if said else 0


def share_in(ours: Gist, theirs: Gist) -> float:
    """The share of our weight that the other text has too."""
    return share_said(ours.weights, lacking(ours, theirs))


def _numbers_lacking(ours: Gist, theirs: Gist) -> int:
    return sum(
        not any(math.isclose(number, other, rel_tol=ROUNDING) for other in theirs.numbers)
        for number in ours.numbers
    )


def _one_way(ours: Gist, theirs: Gist, background: Weights) -> Evidence:
    missing = lacking(ours, theirs)
    lost = [weight for stem, weight in ours.weights.items() if stem in missing]
    telling = {stem: w * (1 - background.get(stem, 0)) for stem, w in ours.weights.items()}
    return {
        "length": math.log1p(sum(ours.weights.values())),
        "share said": share_said(ours.weights, missing),
        "share said after the speaker": share_said(
            {stem: ours.weights.get(stem, 0) for stem in ours.body}, missing
        ),
        "share said of what is not background": share_said(telling, missing),
        "weight missing": math.log1p(sum(lost)),
        "rarest word missing": max(lost, default=0),
        "numbers missing": min(2, _numbers_lacking(ours, theirs)),
        "dates missing": min(2, len(ours.times - theirs.times)),
        "places missing": min(2, len(ours.places - theirs.places)),
        "names missing": min(3, len(ours.names & missing)),
        **ours.traits,
    }


def _overlap(one: frozenset[object], other: frozenset[object]) -> float:
    return len(one & other) / math.sqrt(len(one) * len(other)) if one and other else 0


def spelling_overlap(one: Gist, other: Gist) -> float:
    return _overlap(one.grams, other.grams)


def _slots(own: Sequence[str], changed: Collection[str]) -> set[tuple[str, str]]:
    """The two neighbours of each of the `changed` stems."""
    padded = ["", *own, ""]
    return {(padded[at], padded[at + 2]) for at, stem in enumerate(own) if stem in changed}


def _replaced(one: list[str], other: list[str]) -> bool:
    """Whether a word stands in the place of another, between the same two neighbours."""
    return bool(_slots(one, set(one) - set(other)) & _slots(other, set(other) - set(one)))


def names_another(one: Gist, other: Gist) -> bool:
    """Whether a rare word stands in the place of another, as two villages do in one template."""

    def slots(ours: Gist, theirs: Gist) -> set[tuple[str, str]]:
        rare = {stem for stem in lacking(ours, theirs) if ours.weights[stem] >= _LIKELY_A_NAME}
        return _slots(list(ours.weights), rare)

    return any(all(slot) for slot in slots(one, other) & slots(other, one))


def evidence(first: Gist, second: Gist, days_apart: float, background: Weights) -> Evidence:
    """`background` gives the share of nearby texts that hold a stem. Days may be not a number."""
    there, back = _one_way(first, second, background), _one_way(second, first, background)
    ours, theirs = list(first.weights), list(second.weights)
    shared = {stem: first.weights[stem] for stem in ours if stem in second.weights}
    their_order = [stem for stem in theirs if stem in shared]
    their_names = [stem for stem in their_order if stem in first.names]
    telling = sum(weight * (1 - background.get(stem, 0)) for stem, weight in shared.items())
    gap = 0 if math.isnan(days_apart) else math.log1p(abs(days_apart))
    found = {
        "weight shared": math.log1p(sum(shared.values())),
        "weight shared that is not background": math.log1p(telling),
        "spelling": spelling_overlap(first, second),
        "phrases": _overlap(frozenset(pairwise(ours)), frozenset(pairwise(theirs))),
        "a word is replaced": _replaced(ours, theirs),
        "names change places": their_names != [stem for stem in shared if stem in first.names],
        "numbers shared": min(2, len(first.numbers) - _numbers_lacking(first, second)),
        "places shared": min(2, len(first.places & second.places)),
        "names shared": min(3, len(first.names & shared.keys())),
        "dated": not math.isnan(days_apart),
        "days apart": gap,
        "days apart, for an event": gap * there["reports an event"] * back["reports an event"],
    }
    for what in ("numbers", "dates", "places", "names"):
        found[f"{what} differ"] = bool(there[f"{what} missing"] and back[f"{what} missing"])
    for trait in ("negates", "debunks", "is in Arabic"):
        found[f"only one {trait}"] = there[trait] != back[trait]
    found |= {f"first: {name}": value for name, value in there.items()}
    return found | {f"second: {name}": value for name, value in back.items()}
