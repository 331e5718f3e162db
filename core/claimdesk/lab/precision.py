"""Half precision for long work, which is about three times as quick on a processor that has it."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from typing import Any

from claimdesk.arrays import Floats

Embed = Callable[[Sequence[str]], Floats]


def half_precision() -> AbstractContextManager[Any]:
    import torch

    return torch.autocast("cpu", torch.bfloat16, enabled=torch.cpu._is_avx512_bf16_supported())


def in_half_precision(embed: Embed) -> Embed:
    def embed_so(texts: Sequence[str]) -> Floats:
        with half_precision():
            return embed(texts)

    return embed_so
