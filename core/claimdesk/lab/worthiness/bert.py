"""One vector per tweet from BERT's last four layers."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from claimdesk.arrays import Floats, unit
from claimdesk.lab.models import fetch_transformer
from claimdesk.lab.text.parses import stop_words
from claimdesk.text.cleaning import without_surrogates

Layers = Literal["joined", "mean", "last", "second-last", "cls"]
_BATCH = 16
_MAX_TOKENS = 256


def pool(hidden: Floats, is_word: NDArray[np.bool_], is_stop: NDArray[np.bool_]) -> Floats:
    """(4 layers, tokens, width) to nine vectors: four means, four without stop words, and CLS."""
    everything = is_word if is_word.any() else ~is_word
    content = is_word & ~is_stop
    means = [
        hidden[:, kept].mean(axis=1)
        for kept in (everything, content if content.any() else everything)
    ]
    return np.concatenate([*means, hidden[-1, :1]])


def sentence_vectors(pooled: Floats, layers: Layers, keep_stop_words: bool) -> Floats:
    """The paper's strategies, from what `pool` gave for each tweet. Each has length 1."""
    four = pooled[:, :4] if keep_stop_words else pooled[:, 4:8]
    vectors = {
        "joined": four.reshape(len(four), -1),
        "mean": four.mean(axis=1),
        "last": four[:, 3],
        "second-last": four[:, 2],
        "cls": pooled[:, 8],
    }
    return unit(vectors[layers])


@lru_cache(maxsize=1)
def load_bert(name: str) -> tuple[Any, Any]:
    import torch
    from transformers import AutoModel, AutoTokenizer, logging

    logging.set_verbosity_error()  # type: ignore[no-untyped-call]
    logging.disable_progress_bar()  # type: ignore[no-untyped-call]
    folder = fetch_transformer(name)
    model = AutoModel.from_pretrained(folder).to("cuda" if torch.cuda.is_available() else "cpu")
    return AutoTokenizer.from_pretrained(folder), model.eval()


def pooled_layers(name: str, texts: Sequence[str]) -> Floats:
    """BERT reads the raw text. Stop words are dropped only when its output is pooled."""
    import torch

    tokenizer, model = load_bert(name)
    texts, stops = [without_surrogates(text) for text in texts], stop_words("en")
    pooled = np.empty((len(texts), 9, model.config.hidden_size), dtype=np.float32)
    order = np.argsort([len(tokenizer.tokenize(text[:5000])) for text in texts])
    for start in range(0, len(texts), _BATCH):
        rows = order[start : start + _BATCH]
        batch = tokenizer(
            [texts[row] for row in rows],
            padding=True,
            truncation=True,
            max_length=_MAX_TOKENS,
            return_tensors="pt",
        )
        with torch.inference_mode():
            hidden = torch.stack(
                model(**batch.to(model.device), output_hidden_states=True).hidden_states[-4:], dim=1
            )
        for row, states, encoding in zip(rows, hidden.cpu().numpy(), batch.encodings, strict=True):
            owners = encoding.word_ids[: sum(encoding.attention_mask)]
            spans = [None if word is None else encoding.word_to_chars(word) for word in owners]
            is_stop = [
                span is not None and texts[row][slice(*span)].lower() in stops for span in spans
            ]
            is_word = np.array([span is not None for span in spans])
            pooled[row] = pool(states[:, : len(spans)], is_word, np.array(is_stop))
    return pooled
