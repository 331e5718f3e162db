"""Near misses made from real pairs, by changing one thing in the claim."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from random import Random

from claimdesk.datasets.examples import Pair
from claimdesk.results import Relation
from claimdesk.text.cleaning import for_encoder
from claimdesk.text.language import is_right_to_left
from claimdesk.text.mentions import Mention, mentions

_AUXILIARY = re.compile(
    r"\b(?:is|are|was|were|has|have|will|can)(?= (?!not|no|never)\w+(?:ed|ing|en)\b)"
)
_ARABIC_VERB = re.compile(
    r"(?<= )(?:يعلن|تعلن|يقرر|تقرر|يسبب|تسبب|يعالج|يقتل|يمنع|تمنع|تفرض|يصدر|تصدر)\b"
)


def _named(text: str) -> list[Mention]:
    return [mention for mention in mentions(text) if mention.kind in ("place", "name")]


def _changes(
    pair: Pair, others: Sequence[Mention], random: Random
) -> Iterator[tuple[str, Relation]]:
    """Only what the post says too is changed, or the post would not differ from the new claim."""
    claim, said = for_encoder(pair.claim), {mention.value for mention in mentions(pair.text)}
    shared = [m for m in mentions(pair.claim) if m.value in said and m.text in claim]
    for mention in shared:
        if mention.kind == "number" and mention.text[0].isdecimal():
            digits = re.split(r"[^\d,.]", mention.text)[0]
            value = float(digits.replace(",", "")) * random.choice((2, 3, 10)) + random.choice(
                (0, 5)
            )
            yield (
                claim.replace(mention.text, mention.text.replace(digits, f"{value:,.0f}")),
                "variant",
            )
        elif mention.kind == "year":
            yield (
                claim.replace(mention.text, str(int(mention.text) - random.randint(2, 9))),
                "variant",
            )
        elif rivals := [m for m in others if m.kind == mention.kind and m.value not in said]:
            yield claim.replace(mention.text, random.choice(rivals).text), "variant"
    named = [m.text for m in shared if m.kind == "name"] or [
        m.text for m in shared if m.kind == "place"
    ]
    if len(set(named)) == len(named) == 2 and not re.search(r"\band\b|\sو", claim):
        swapped = dict(zip(named, reversed(named), strict=True))
        either = "|".join(map(re.escape, named))
        yield re.sub(either, lambda found: swapped[found[0]], claim), "variant"
    for pattern, negated in ((_AUXILIARY, r"\g<0> not"), (_ARABIC_VERB, r"لن \g<0>")):
        if pattern.search(claim) and not re.search(r"\b(?:shows?|said|says)\b", claim):
            yield pattern.sub(negated, claim, count=1), "denies"


def near_misses(pairs: Sequence[Pair]) -> list[Pair]:
    """At most one for each pair whose post makes its claim."""
    random, made = Random(0), []
    names = {
        arabic: [m for p in pairs if is_right_to_left(p.claim) == arabic for m in _named(p.claim)]
        for arabic in (False, True)
    }
    for pair in pairs:
        if pair.relation == "same":
            others = names[is_right_to_left(pair.claim)]
            if changes := list(_changes(pair, random.sample(others, min(30, len(others))), random)):
                claim, relation = random.choice(changes)
                made.append(replace(pair, claim=claim, relation=relation, source="near miss"))
    return made
