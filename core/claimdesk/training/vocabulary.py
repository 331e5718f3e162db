"""Counting how common each word is, in posts and claims that are in no stream and no test set."""

from collections import Counter

import numpy as np

from claimdesk.datasets import checkthat, social
from claimdesk.datasets.holdout import is_test
from claimdesk.models import save_arrays
from claimdesk.progress import Progress, silent
from claimdesk.text.cleaning import MENTION, words
from claimdesk.text.stems import stems
from claimdesk.text.vocabulary import LEVELS, NAME, hashed, triples
from claimdesk.training.cards import terms_of, write_card

# A word that fewer texts hold is as likely a typing error, or someone's name.
_FEWEST_TEXTS = 3
# Three letters can be pronounced if this many words hold them, of those in two texts or more.
_FEWEST_WORDS = 3


def _texts() -> list[str]:
    claims = checkthat.claims_2021() + checkthat.arabic_pool() + social.kazemi_claims()
    tweets = checkthat.arabic_12_topics() + checkthat.checkthat_2022("arabic", "train")
    tweets += checkthat.checkthat_2022("english", "train") + checkthat.claimbuster()
    texts = [each.text for each in claims] + [tweet.text for tweet in tweets]
    texts += social.tweeteval() + social.arsas() + social.arabic_news() + social.arabic_chatter()
    return [MENTION.sub(" ", text) for text in dict.fromkeys(texts) if not is_test(text)]


def save_vocabulary(progress: Progress = silent) -> None:
    texts = _texts()
    holders = Counter(stem for text in texts for stem in set(stems(text)))
    known = sorted((hashed(stem), n) for stem, n in holders.items() if n >= _FEWEST_TEXTS)
    spellings = Counter(word for text in texts for word in set(words(text)))
    pieces = Counter(piece for word, n in spellings.items() if n > 1 for piece in triples(word))
    usual = {hashed(piece) for piece, n in pieces.items() if n >= _FEWEST_WORDS}
    arrays = {
        "stems": np.array([stem for stem, _ in known], np.uint32),
        "levels": np.array([min(LEVELS, round(np.log2(n))) for _, n in known], np.uint8),
        "triples": np.array(sorted(usual), np.uint32),
    }
    save_arrays(NAME, arrays)
    write_card(
        NAME,
        {
            "what": f"How many of {len(texts):,} texts hold each stem, by its hash",
            "terms": terms_of(
                "checkthat2021-retrieval",
                "checkthat2021-arabic",
                "checkthat2022",
                "checkthat2022-retrieval-arabic",
                "claimbuster",
                "kazemi2022",
                "unlabelled",
            ),
            "known_failures": ["It knows English and Arabic, so other languages' words seem rare."],
        },
    )
