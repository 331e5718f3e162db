"""The posts of a map in a few clusters, each named by the words that set it apart."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from sklearn.cluster import KMeans
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

from claimdesk.arrays import Floats
from claimdesk.text.cleaning import MENTION, for_encoder, without_retweet_prefix, words
from claimdesk.text.stop_words import STOP_WORDS

MOST_CLUSTERS = 7
_FEWEST_POSTS = 10
"""For each cluster, on average."""
_COMPONENTS, _NAME_WORDS, _SHORTEST_WORD = 4, 3, 3
_UNTELLING = STOP_WORDS | ENGLISH_STOP_WORDS
_WORD = re.compile(r"[^\W\d_]+")


@dataclass(frozen=True)
class Cluster:
    name: str
    rows: list[int]


def _spellings(text: str) -> dict[str, str]:
    """Its telling words: the folded form under which each is counted, and how it was written."""
    bare = for_encoder(MENTION.sub(" ", without_retweet_prefix(text)))
    written = (word for word in _WORD.findall(bare) if len(word) >= _SHORTEST_WORD)
    folded = {"".join(words(word)): word for word in written}
    return {form: word for form, word in folded.items() if form and form not in _UNTELLING}


def _name(own: Sequence[dict[str, str]], everywhere: Counter[str], total: int) -> str:
    """By how many of its posts have a word, and how much commoner that is than in all posts."""
    counts = Counter(form for spellings in own for form in spellings)

    def weight(form: str) -> float:
        share = counts[form] / len(own)
        return share * math.log(share * total / everywhere[form]) if total > len(own) else share

    best = sorted(counts, key=lambda form: -weight(form))[:_NAME_WORDS]
    usual = (Counter(each[form] for each in own if form in each).most_common(1) for form in best)
    return " · ".join(word for ((word, _),) in usual) or "No words"


def clusters_of(points: Floats, texts: Sequence[str]) -> list[Cluster]:
    """The largest first. `points` holds each text's principal components."""
    if not texts:
        return []
    points = points[:, :_COMPONENTS]
    count = min(MOST_CLUSTERS, len(np.unique(points.round(5), axis=0)) // _FEWEST_POSTS) or 1
    found = KMeans(count, n_init=4, random_state=0).fit_predict(points)
    spellings = list(map(_spellings, texts))
    everywhere = Counter(form for each in spellings for form in each)
    members = sorted((np.flatnonzero(found == n).tolist() for n in set(found)), key=len)[::-1]
    return [
        Cluster(_name([spellings[row] for row in rows], everywhere, len(texts)), rows)
        for rows in members
    ]
