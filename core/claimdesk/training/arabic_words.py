"""The list of Arabic words by which Arabic in Latin letters is spelt."""

import re
from collections import Counter

import numpy as np

from claimdesk.datasets import checkthat, social
from claimdesk.datasets.holdout import is_test
from claimdesk.models import save_arrays
from claimdesk.progress import Progress, silent
from claimdesk.text.cleaning import for_encoder
from claimdesk.training.cards import terms_of, write_card

_WORDS = 40_000


def save_arabic_words(progress: Progress = silent) -> None:
    claims = [claim.text for claim in checkthat.arabic_pool()]
    # Claims count three times, as theirs are the words that matter to a desk.
    texts = [*claims * 3, *social.arsas(), *social.arabic_news(), *social.arabic_chatter()[::2]]
    counts = Counter(
        word
        for text in texts
        if not is_test(text)
        for word in re.findall("[\u0621-\u064a]{1,12}", for_encoder(text))
    )
    save_arrays("arabic-words", {"words": np.array(["", *dict(counts.most_common(_WORDS)), ""])})
    write_card(
        "arabic-words",
        {
            "what": f"The {_WORDS:,} commonest Arabic words, in order",
            "terms": terms_of("checkthat2022-retrieval-arabic", "unlabelled"),
            "known_failures": ["Of two words that sound alike, the commoner is always taken."],
        },
    )
