"""Finding the part of a post that its fact-check does not cover.

A post that adds a second claim to a checked one must not get the verdict for both. Each clause is
compared with the fact-check, and a small model tells a further claim from a mere comment.
"""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from claimdesk.arrays import Floats, sigmoid, unit
from claimdesk.encoders.chunks import EncodedChunk, encoder_key
from claimdesk.encoders.encoder import ENGLISH, MULTILINGUAL
from claimdesk.matching.evidence import gist_of, lacking, share_in
from claimdesk.matching.fusion import shipped_fusion
from claimdesk.models import load_arrays
from claimdesk.records import FactCheck
from claimdesk.text.cleaning import URL, unescape, without_byline, without_retweet_prefix
from claimdesk.text.language import detect_language
from claimdesk.text.sentences import sentence_spans

FURTHER_CLAIM = 0.2
"""The probability from which a clause counts as a claim of its own."""

_LONGEST_SENTENCE, _MOST_CHARACTERS = 300, 1000
_FEWEST_BEFORE, _FEWEST_AFTER = 3, 2
"""The words on either side of a joint between clauses."""
_MOSTLY_SAID, _ALIKE = 0.5, 0.7
_LAYERS = (8, 12)
_CAUSE = re.compile(
    r"\b(?:due to|because of|caused by|thanks to|owing to|in (?:exchange|return) for|in order to|"
    r"بسبب|مقابل|نتيجة|جراء|بهدف) (?P<cause>[^.!?؟\n#]+)",
    re.IGNORECASE,
)
_ONLY_A_SOURCE = re.compile(
    r"^(?:according to|as reported by|sources?\b|via\b|بحسب|حسب|وفق|نقلا)"
    r"|\b(?:shows?|says?|said|reports?|confirms?|finds?|found)\W*$",
    re.IGNORECASE,
)
_STOCK_PHRASE = re.compile(
    r"^(?:\w+ ){0,2}(?:nobody|no one) (?:is )?(?:report|talk|cover)\w*(?: \w+){0,2}\W*$",
    re.IGNORECASE,
)
_JOINT = re.compile(
    r"[,;:،؛]\s+|\s[-–—]\s|\s(?=(?:and|but|because|while|after|which|who|so|plus|then|as|"
    r"بسبب|بعد|بعدما|كما|لأن\w*|بينما|فيما|ثم|لكن|مما|عشان|حيث|و(?!زير|زار|فاة|لاي|اشنطن|سط|صول)\w{2,})\s)",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Clause:
    text: str
    encoder: str
    signals: Floats
    """Its likeness to the claim and to the rest, followed by its own vectors."""


@dataclass(frozen=True)
class Addition:
    text: str
    chance: float
    """That it is a claim, and no comment."""


def clauses_of(post: str) -> list[str]:
    """In the post's own words. An opening of a word or two goes with the next."""
    text = URL.sub("", without_retweet_prefix(without_byline(unescape(post))))[:_MOST_CHARACTERS]
    found = []
    for start, end in sentence_spans(text, _LONGEST_SENTENCE):
        for joint in _JOINT.finditer(text, start, end):
            before, after = text[start : joint.start()], text[joint.end() : end]
            if len(before.split()) >= _FEWEST_BEFORE and len(after.split()) >= _FEWEST_AFTER:
                found.append(before.strip())
                start = joint.end()
        found.append(text[start:end].strip())
    return found


def extra_clauses(chunk: EncodedChunk, post: str, check: FactCheck) -> list[Clause]:
    """The clauses that say something new, less the one that is nearest to the claim."""
    texts, checked = clauses_of(post), gist_of(f"{check.claim} {check.title or ''}")
    gists = list(map(gist_of, texts))
    missing = [lacking(gist, checked) for gist in gists]
    said = [share_in(gist, checked) for gist in gists]
    new = [
        at
        for at, text in enumerate(texts)
        if missing[at]
        and said[at] < _MOSTLY_SAID
        and not (_ONLY_A_SOURCE.search(text) or _STOCK_PHRASE.search(text))
    ]
    if len(texts) < 2 or not new:
        return []
    keys = {encoder_key(detect_language(text)) for text in (post, check.claim)}
    key = ENGLISH.key if keys == {ENGLISH.key} else MULTILINGUAL.key
    layers = chunk.like([*texts, check.claim]).layers(key, range(len(texts) + 1))
    *vectors, claim = shipped_fusion(key).whiten(layers[:, -1])
    cosines = np.array(vectors) @ claim
    nearest, found = int(np.argmax(cosines + said)), []
    for at in (at for at in new if at != nearest):
        text, gist = texts[at], gists[at]
        rest = gist_of(" ".join(texts[:at] + texts[at + 1 :]))
        signals = [
            cosines[at],
            cosines[nearest],
            said[at],
            share_in(checked, rest),
            math.log1p(sum(gist.weights[stem] for stem in missing[at])),
            bool(gist.numbers - checked.numbers),
            gist.traits["asks"],
            gist.traits["debunks"],
        ]
        own = unit(layers[at, [number - 1 for number in _LAYERS]]).ravel()
        found.append(Clause(text, key, np.r_[signals, own]))
    return found


@cache
def _weights(encoder: str) -> Floats:
    """The last is the bias."""
    weights: Floats = load_arrays("coverage")[encoder]
    return weights


def further_claims(clauses: Sequence[Clause]) -> Addition | None:
    """Those that make a claim of their own, if any does."""
    chances = [float(sigmoid(np.r_[c.signals, 1] @ _weights(c.encoder))) for c in clauses]
    further = [c.text for c, own in zip(clauses, chances, strict=True) if own >= FURTHER_CLAIM]
    return Addition(" … ".join(further), max(chances)) if further else None


def _added_cause(post: str, check: FactCheck) -> str | None:
    """A cause is a claim however short it is. Words can show one only where the rest is alike."""
    claim, checked = gist_of(check.claim), gist_of(f"{check.claim} {check.title or ''}")
    for found in _CAUSE.finditer(post[:_MOST_CHARACTERS]):
        cause, rest = gist_of(found["cause"]), gist_of(post.replace(found[0], " "))
        is_new = share_in(cause, checked) < _MOSTLY_SAID
        if cause.weights and is_new and share_in(claim, rest) >= _ALIKE:
            return found[0].strip()
    return None


def addition(chunk: EncodedChunk, post: str, check: FactCheck) -> Addition | None:
    """What the post claims besides the checked claim, if anything."""
    if further := further_claims(extra_clauses(chunk, post, check)):
        return further
    cause = _added_cause(post, check)
    return Addition(cause, 1) if cause else None


def uncovered(chunk: EncodedChunk, post: str, check: FactCheck) -> str | None:
    """The same, in the post's words alone."""
    added = addition(chunk, post, check)
    return added.text if added else None
