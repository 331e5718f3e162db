"""What the skimmers and screens learn from: everyday posts, and posts that a desk must not miss."""

from dataclasses import dataclass
from random import Random

import numpy as np
from numpy.typing import NDArray

from claimdesk.arrays import Floats
from claimdesk.datasets import checkthat, graded, social
from claimdesk.datasets.examples import Tweet
from claimdesk.datasets.holdout import trainable
from claimdesk.encoders.encoder import ENGLISH, SPECS, Encoder
from claimdesk.encoders.reading import encoder_key
from claimdesk.progress import Progress
from claimdesk.text.cleaning import without_byline, words
from claimdesk.text.language import detect_language
from claimdesk.training.ranker_data import graded_examples
from claimdesk.training.vectors import layer_vectors
from claimdesk.training.verifier_data import labelled_pairs

EVERYDAY, GRADED, WRITTEN, MATCHED = "everyday", "graded", "written", "matched"
# A long post is rarely chatter, and costs the most to encode.
_LONGEST = 300


def _some(texts: list[str], count: int) -> list[str]:
    return Random(0).sample(texts, count)


def _everyday(key: str) -> list[str]:
    if key == ENGLISH.key:
        return _some(social.tweeteval(), 9000) + _some(social.bluesky(), 2000)
    return _some(social.arabic_chatter(), 4500) + _some(social.arsas(), 2000)


def _checked(key: str) -> list[str]:
    if key == ENGLISH.key:
        queries = checkthat.train_queries_2021() + social.kazemi_queries("dev")
    else:
        queries = checkthat.arabic_queries("train")
    return [without_byline(query.text) for query in queries]


def _ranked(key: str) -> list[Tweet]:
    """Each one's topic is its kind."""
    posts = [
        Tweet("", post.text, WRITTEN if post.source == graded.WRITTEN else GRADED, 0)
        for post in graded_examples()
    ]
    posts += [Tweet("", text, MATCHED, 0) for text in _checked(key)]
    posts += [Tweet("", text, EVERYDAY, 0) for text in _everyday(key)]
    return [
        post
        for post in trainable(posts)
        if len(post.text) <= _LONGEST
        and words(post.text)
        and encoder_key(detect_language(post.text)) == key
    ]


@dataclass(frozen=True)
class Posts:
    texts: list[str]
    kinds: NDArray[np.str_]
    layers: Floats


def skimming_posts(key: str, progress: Progress) -> Posts:
    """One encoder's posts. Those of the kind MATCHED have a fact-check."""
    ranked = _ranked(key)
    paired = dict.fromkeys(pair.text for pair in labelled_pairs())
    texts = [text for text in paired if encoder_key(detect_language(text)) == key]
    matched = {pair.text for pair in labelled_pairs() if pair.relation != "related"}
    rows = [row for row, text in enumerate(texts) if text in matched]
    encoder = Encoder(SPECS[key])
    layers = [
        layer_vectors(encoder, [post.text for post in ranked], progress),
        layer_vectors(encoder, texts, progress)[rows],
    ]
    return Posts(
        [*(post.text for post in ranked), *(texts[row] for row in rows)],
        np.array([post.topic for post in ranked] + [MATCHED] * len(rows)),
        np.concatenate(layers),
    )
