"""A compiled model, loaded and running: token ids in, the graph's output out."""

from collections import defaultdict, deque
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np

from claimdesk.arrays import Floats
from claimdesk.encoders.tokens import Tokens

# A batch this small stays in a core's own cache.
_BATCH_TOKENS = 256


@dataclass(frozen=True)
class Runtime:
    tokenizer: Tokens
    words: Floats
    session: Any

    def start(self, ids: Sequence[list[int]], threads: int) -> Callable[[], Floats]:
        """Begin in the background. The function that it returns waits for one row a text.

        The caller is one of the `threads`: it keeps its core for other work until it waits.
        """
        outputs = np.empty((len(ids), *self.session.get_outputs()[0].shape[1:]), dtype=np.float32)

        waiting = deque(_batches_of_equal_length(ids))

        def take() -> list[int]:
            with suppress(IndexError):
                return waiting.popleft()
            return []

        def work() -> None:
            while rows := take():
                words = self.words[np.array([ids[row] for row in rows])].astype(np.float32)
                outputs[rows] = self.session.run(None, {"words": words})[0]

        pool = ThreadPoolExecutor(threads)
        others = [pool.submit(work) for _ in range(min(threads, len(waiting)) - 1)]
        pool.shutdown(wait=False)

        def finish() -> Floats:
            work()
            for other in others:
                other.result()
            return outputs

        return finish


def _batches_of_equal_length(ids: Sequence[list[int]]) -> list[list[int]]:
    """Row numbers, longest texts first. Equal lengths need no padding and no mask."""
    by_length = defaultdict(list)
    for row, tokens in enumerate(ids):
        by_length[len(tokens)].append(row)
    batches = []
    for length, rows in sorted(by_length.items(), reverse=True):
        size = max(1, _BATCH_TOKENS // length)
        batches += [rows[start : start + size] for start in range(0, len(rows), size)]
    return batches
