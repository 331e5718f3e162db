"""What the skimmers learn from: everyday posts, and posts that a desk must not miss."""

from random import Random

from claimdesk.datasets import checkthat, graded, social
from claimdesk.datasets.examples import Tweet
from claimdesk.datasets.holdout import trainable
from claimdesk.encoders.encoder import ENGLISH
from claimdesk.encoders.reading import encoder_key
from claimdesk.text.cleaning import without_byline, words
from claimdesk.text.language import detect_language
from claimdesk.training.ranker_data import graded_examples

EVERYDAY, GRADED, WRITTEN, CHECKED = "everyday", "graded", "written", "checked"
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


def skimming_posts(key: str) -> list[Tweet]:
    """Each one's topic is its kind. The label is 1 for a post graded as wanted."""
    posts = [
        Tweet("", post.text, WRITTEN if post.source == graded.WRITTEN else GRADED, int(post.wanted))
        for post in graded_examples()
    ]
    posts += [Tweet("", text, CHECKED, 0) for text in _checked(key)]
    posts += [Tweet("", text, EVERYDAY, 0) for text in _everyday(key)]
    return [
        post
        for post in trainable(posts)
        if len(post.text) <= _LONGEST
        and words(post.text)
        and encoder_key(detect_language(post.text)) == key
    ]
