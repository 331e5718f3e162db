"""The compiled models that read a post and a claim together, or a post a second time."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from claimdesk.arrays import Floats
from claimdesk.encoders.chunks import encoder_key
from claimdesk.encoders.encoder import ENGLISH, CompiledModel, Encoder, EncoderSpec
from claimdesk.encoders.hub import Pretrained
from claimdesk.encoders.tokens import PAIR_TOKENS, Tokens, shortened
from claimdesk.progress import Progress, silent
from claimdesk.text.cleaning import without_byline
from claimdesk.text.language import model_input

_CLAIM_TOKENS, _READ_TOKENS = 56, 80
_MAX_CHARACTERS = 1500

ENGLISH_PAIRS = EncoderSpec(
    "english-verifier",
    Pretrained(
        "cross-encoder/nli-deberta-v3-xsmall",
        "CLAIMDESK_ENGLISH_VERIFIER",
        "a150876415327c80daeff35ca6f68f5ed8cf5c24",
    ),
    tuning="tuning-english-verifier",
    kind="verifier",
)
MULTILINGUAL_PAIRS = EncoderSpec(
    "multilingual-verifier",
    Pretrained(
        "MoritzLaurer/mDeBERTa-v3-base-mnli-xnli",
        "CLAIMDESK_MULTILINGUAL_VERIFIER",
        "8adb042d524ecd5c26d3e3ba0e3fbcf7e2d0864c",
    ),
    width=768,
    tuning="tuning-multilingual-verifier",
    kind="verifier",
)
PAIR_SPECS = {spec.key: spec for spec in (ENGLISH_PAIRS, MULTILINGUAL_PAIRS)}
SECOND_READER = replace(MULTILINGUAL_PAIRS, depth=8, kind="reader")
"""The layers of that verifier which tuning leaves as they are. They read one post alone."""


def verifier_key(*languages: str) -> str:
    """Which model reads texts in these languages."""
    english = all(encoder_key(language) == ENGLISH.key for language in languages)
    return ENGLISH_PAIRS.key if english else MULTILINGUAL_PAIRS.key


def _plain(text: str) -> str:
    return model_input(without_byline(text)[:_MAX_CHARACTERS])


def pair_ids(tokens: Tokens, pairs: Sequence[tuple[str, str]]) -> list[list[int]]:
    """Each post, then its claim. A long post gives way to the claim."""
    posts, claims = (tokens.ids([_plain(pair[side]) for pair in pairs]) for side in (0, 1))
    endings = [shortened(claim, _CLAIM_TOKENS)[1:] for claim in claims]
    return [
        shortened(post, PAIR_TOKENS - len(ending)) + ending
        for post, ending in zip(posts, endings, strict=True)
    ]


class PairEncoder(CompiledModel):
    def encode(self, pairs: Sequence[tuple[str, str]], progress: Progress = silent) -> Floats:
        """For each post and claim, the model's three inferences and its pooled vector."""
        runtime = self.load(progress=progress)
        return runtime.start(pair_ids(runtime.tokenizer, pairs), self.threads)()


class SecondReader(CompiledModel):
    def encode(self, texts: Sequence[str], progress: Progress = silent) -> Floats:
        """For each text, the mean token vectors of two layers, end to end."""
        runtime = self.load(progress=progress)
        ids = runtime.tokenizer.ids([_plain(text) for text in texts])
        means = runtime.start([shortened(row, _READ_TOKENS) for row in ids], self.threads)()
        return means.reshape(len(texts), -1)


def with_larger_models(encoders: Mapping[str, Encoder]) -> list[CompiledModel]:
    """Every model that a desk with these encoders needs."""
    return [*encoders.values(), *map(PairEncoder, PAIR_SPECS.values()), SecondReader(SECOND_READER)]
