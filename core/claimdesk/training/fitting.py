"""The loop that tunes a tower. Its work is kept in the cache, so a stopped run resumes."""

import hashlib
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from claimdesk import locations
from claimdesk.files.atomic import replacing
from claimdesk.progress import Progress, silent
from claimdesk.training.tower import Tower

Unit = Sequence[int]
"""Rows that must share a batch, as the loss compares them."""

_BATCH_TOKENS = 512
# A batch holds texts of one length, which are often of one source. A step mixes several.
_BATCHES_A_STEP = 3
_STEPS_BETWEEN_SAVES = 200
_CHUNK = 2048


def cache_path(*parts: object) -> Path:
    name = hashlib.sha256(repr(parts).encode()).hexdigest()[:24]
    return locations.cache() / "training" / f"{name}.pt"


def _save(content: object, path: Path) -> None:
    with replacing(path) as scratch:
        torch.save(content, scratch)


def padded(rows: Sequence[Tensor]) -> tuple[Tensor, Tensor]:
    """The rows as one tensor, and where it holds tokens."""
    whole = pad_sequence(list(rows), batch_first=True)
    return whole, torch.arange(whole.shape[1]) < torch.tensor([len(row) for row in rows])[:, None]


def batches(
    units: Sequence[Unit], lengths: Sequence[int], random: np.random.Generator | None = None
) -> Iterator[list[int]]:
    """Rows of about one length together, so that little is padding."""
    longest = np.array([max(lengths[row] for row in unit) for unit in units])
    jitter = random.random(len(units)) if random else 0
    batch: list[int] = []
    for place in np.argsort(longest + jitter, kind="stable"):
        if batch and (len(batch) + len(units[place])) * longest[place] > _BATCH_TOKENS:
            yield batch
            batch = []
        batch += units[place]
    yield batch


@torch.no_grad()
def applied(work: Callable[[Tensor, Tensor], Tensor], rows: Sequence[Tensor]) -> list[Tensor]:
    """`work` on padded batches of the rows, with the results in the rows' order."""
    done: dict[int, Tensor] = {}
    for batch in batches([[row] for row in range(len(rows))], [len(row) for row in rows]):
        done |= zip(batch, work(*padded([rows[row] for row in batch])), strict=True)
    return [done[row] for row in range(len(rows))]


def lower_states(
    tower: Tower, ids: Sequence[list[int]], progress: Progress = silent
) -> list[Tensor]:
    """Each text's tokens after the frozen layers."""
    states: list[Tensor] = []
    for start in range(0, len(ids), _CHUNK):
        progress("Running the frozen layers", start, len(ids))
        chunk = ids[start : start + _CHUNK]
        path = cache_path(tower.name, chunk)
        if not path.is_file():
            found = applied(tower.lower, [torch.tensor(row) for row in chunk])
            _save(torch.cat([f[: len(row)] for f, row in zip(found, chunk, strict=True)]), path)
        states += torch.load(path, weights_only=True).split([len(row) for row in chunk])
    return states


def fit(
    model: nn.Module,
    loss: Callable[[list[int]], Tensor],
    epochs: Sequence[Sequence[Unit]],
    lengths: Sequence[int],
    rate: float,
    seed: int,
    checkpoint: Path,
    progress: Progress = silent,
) -> None:
    """`loss` gives the sum over some rows. Each of `epochs` lists the units that it trains on."""
    random = np.random.default_rng(seed)
    order = []
    for units in epochs:
        listed = list(batches(units, lengths, random))
        order += [listed[place] for place in random.permutation(len(listed))]
    steps = len(order) // _BATCHES_A_STEP
    optimiser = torch.optim.AdamW(model.parameters(), rate, weight_decay=0.01, fused=True)
    first = 0
    if checkpoint.is_file():
        first, weights, moments = torch.load(checkpoint, weights_only=True)
        model.load_state_dict(weights)
        optimiser.load_state_dict(moments)
    model.train()
    for step in range(first, steps):
        progress("Fine-tuning", step, steps)
        optimiser.param_groups[0]["lr"] = rate * min((step + 1) / (0.05 * steps), 1 - step / steps)
        for batch in order[step * _BATCHES_A_STEP : (step + 1) * _BATCHES_A_STEP]:
            loss(batch).backward()  # type: ignore[no-untyped-call]
        nn.utils.clip_grad_norm_(model.parameters(), 1.0)
        optimiser.step()
        optimiser.zero_grad()
        if (step + 1) % _STEPS_BETWEEN_SAVES == 0 or step + 1 == steps:
            _save((step + 1, model.state_dict(), optimiser.state_dict()), checkpoint)
    model.eval()
