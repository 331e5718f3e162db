"""The ranker for the CheckThat! lab's question, which also counts routine news. For benchmarks."""

from functools import cache

import numpy as np

from claimdesk.arrays import Floats, sigmoid
from claimdesk.encoders.chunks import EncodedChunk
from claimdesk.encoders.encoder import Encoder, EncoderSpec
from claimdesk.encoders.hub import Pretrained
from claimdesk.ranking.head import Kernel
from claimdesk.ranking.ranker import (
    ENCODER_OF,
    layers_by_ranker,
    ranker_name,
    shipped_head,
    shipped_network,
)

LARGER = {
    "english": EncoderSpec(
        "larger-english",
        Pretrained(
            "FacebookAI/roberta-base",
            "CLAIMDESK_CHECKTHAT_ENGLISH_MODEL",
            "e2da8e2f811d1448a5b465c236feacd80ffbac7b",
            optional=(),
        ),
        width=768,
        tuning="tuning-larger-english",
        # RoBERTa has a few very large activations, beside which int8 loses the rest.
        int8=False,
    ),
    "arabic": EncoderSpec(
        "larger-arabic",
        Pretrained(
            "sentence-transformers/paraphrase-multilingual-mpnet-base-v2",
            "CLAIMDESK_CHECKTHAT_ARABIC_MODEL",
            "4328cf26390c98c5e3c738b4460a05b95f4911f5",
            optional=(),
        ),
        width=768,
    ),
}
"""The encoders that only this ranker uses. Each is downloaded when it is first needed."""


@cache
def _larger(ranker: str, threads: int) -> tuple[Encoder, Kernel]:
    return Encoder(LARGER[ranker], threads), Kernel.load(LARGER[ranker].key)


def _larger_logits(ranker: str, texts: list[str], reading: EncodedChunk) -> Floats:
    encoder, kernel = _larger(ranker, reading.threads)
    encoder.load(progress=reading.progress)
    return kernel.logits(encoder.encode(texts).layers)


class CheckThatRanker:
    def score(self, reading: EncodedChunk) -> Floats:
        scores = np.zeros(len(reading.texts))
        for name, rows, layers in layers_by_ranker(reading, None):
            tuned = shipped_network(ENCODER_OF[name]).logits(layers)
            texts = [reading.texts[row] for row in rows]
            logits = shipped_head(name).blended_logits(texts, layers, tuned)
            if name in LARGER:
                logits += _larger_logits(name, texts, reading)
            scores[rows] = sigmoid(logits)
        return scores

    def model(self, language: str) -> str:
        return f"{ranker_name(language)}, checkthat"

    def threshold(self, language: str) -> float:
        return float(shipped_head(ranker_name(language)).threshold)
