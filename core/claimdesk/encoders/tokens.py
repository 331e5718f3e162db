"""Text to token ids, on both major versions of `tokenizers`."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

PAIR_TOKENS = 128
"""Up to this length, DeBERTa gives each offset between two tokens a vector of its own."""


class Tokens:
    """Neither pads nor cuts, whatever the model's own file asks for."""

    def __init__(self, path: Path) -> None:
        import tokenizers

        loaded: Any = tokenizers.Tokenizer.from_file(str(path))
        if tokenizers.__version__.startswith("0."):
            loaded.no_padding()
            loaded.no_truncation()
            self._encode = loaded.encode_batch_fast
        else:
            loaded.padding = loaded.truncation = None
            self._encode = loaded.compile().encode_batch

    def ids(self, texts: Sequence[str]) -> list[list[int]]:
        """Each starts and ends with the model's own marks."""
        return [encoding.ids for encoding in self._encode(list(texts))]


def shortened(ids: list[int], most: int) -> list[int]:
    """The opening of a text, with its closing mark."""
    return ids if len(ids) <= most else [*ids[: most - 1], ids[-1]]
