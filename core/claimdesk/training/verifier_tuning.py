"""Fine-tuning an inference model to say how a post relates to a claim."""

import json
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from claimdesk.datasets.examples import Pair
from claimdesk.encoders.compiling import pretrained_weights
from claimdesk.encoders.devices import cpu_session
from claimdesk.encoders.pair_graph import build_lower_graph, inference_rows
from claimdesk.encoders.pairs import PAIR_SPECS, pair_ids
from claimdesk.files.atomic import replacing
from claimdesk.models import load_arrays, save_arrays
from claimdesk.progress import Progress, silent
from claimdesk.results import RELATIONS, Relation
from claimdesk.training.fitting import cache_path, fit, padded
from claimdesk.training.tower import PRECISION, Tower
from claimdesk.training.verifier_data import settling_pairs, tuning_pairs

# The multilingual model is twice as wide, so fewer of its layers can be tuned in the same time.
FROZEN_LAYERS = {"english-verifier": 6, "multilingual-verifier": 8}
_RATE, _SECOND_RATE, _EPOCHS = 2.5e-3, 1.2e-3, 2
_SMOOTHING = 0.03
# The head starts from entailment, contradiction and neutral, in the order of RELATIONS.
_START = [[0.6, 0, 0], [0, 0.6, 0], [0, 0.4, 0.2], [0, 0, 0.6]]


class Lesson(NamedTuple):
    post: str
    claim: str
    allowed: tuple[bool, ...]
    """Which of RELATIONS it may have."""


def lesson_of(post: str, claim: str, relation: Relation) -> Lesson:
    return Lesson(post, claim, tuple(each == relation for each in RELATIONS))


class _Model(nn.Module):
    def __init__(self, tower: Tower, inferences: list[int]) -> None:
        super().__init__()
        self.tower, self._inferences = tower, inferences
        self.weights = nn.Parameter(functional.pad(torch.tensor(_START), (0, tower.width)))
        self.bias = nn.Parameter(torch.zeros(len(RELATIONS)))

    def forward(self, states: Tensor, mask: Tensor) -> Tensor:
        first = self.tower.upper(states, mask)[-1][:, 0]
        pooled = functional.gelu(self.tower.linear(first, "pooler.dense"))
        inferred = self.tower.linear(pooled, "classifier")[:, self._inferences]
        joined = torch.cat([inferred, functional.dropout(pooled, 0.1, self.training)], dim=1)
        return functional.linear(joined.float(), self.weights, self.bias)


def _config(key: str) -> Any:
    return json.loads((PAIR_SPECS[key].model.folder() / "config.json").read_bytes())


def _pretrained(key: str) -> _Model:
    torch.manual_seed(0)
    return _Model(Tower(PAIR_SPECS[key].model, FROZEN_LAYERS[key]), inference_rows(_config(key)))


def resumed(key: str) -> _Model:
    """As the last round left it."""
    model, head = _pretrained(key), load_arrays(f"head-{key}")
    model.tower.resume(load_arrays(f"tuning-{key}"))
    model.weights, model.bias = (nn.Parameter(torch.tensor(head[n])) for n in ("weights", "bias"))
    return model


def tune_verifier(key: str, progress: Progress = silent) -> None:
    _tune_and_save(key, _pretrained(key), tuning_pairs(key), _RATE, progress)


def tune_verifier_again(key: str, progress: Progress = silent) -> None:
    """The second round, which goes on from the first."""
    model = resumed(key)
    _tune_and_save(key, model, settling_pairs(key), _SECOND_RATE, progress)
    # The lab measures the third round against this.
    save_arrays(f"tuning-{key}-before-streams", model.tower.difference())


def _tune_and_save(
    key: str, model: _Model, pairs: list[Pair], rate: float, progress: Progress
) -> None:
    tune(key, model, [lesson_of(p.text, p.claim, p.relation) for p in pairs], rate, progress)
    save_arrays(f"tuning-{key}", model.tower.difference())
    save_arrays(f"head-{key}", {n: getattr(model, n).detach().numpy() for n in ("weights", "bias")})


def _frozen_states(key: str, ids: Sequence[list[int]]) -> list[Tensor]:
    """Each pair's tokens after the frozen layers. In int8 they cost a third of torch's time."""
    spec = PAIR_SPECS[key]
    path = cache_path(spec.model.source, FROZEN_LAYERS[key], "int8", ids)
    if not path.is_file():
        folder, graph = spec.model.folder(), path.with_suffix(".onnx")
        weights, config = pretrained_weights(folder), _config(key)
        with replacing(graph) as scratch:
            scratch.write_bytes(build_lower_graph(weights, config, FROZEN_LAYERS[key]))
        session, words = cpu_session(graph), weights["embeddings.word_embeddings.weight"]
        states = [session.run(None, {"words": words[[row]]})[0][0] for row in ids]
        with replacing(path) as scratch:
            torch.save(torch.tensor(np.concatenate(states)).half(), scratch)
        graph.unlink()
    return list(torch.load(path, weights_only=True).to(PRECISION).split(list(map(len, ids))))


def tune(key: str, model: _Model, lessons: list[Lesson], rate: float, progress: Progress) -> None:
    ids = pair_ids(model.tower.tokens, [(each.post, each.claim) for each in lessons])
    states = _frozen_states(key, ids)
    allowed = torch.tensor([each.allowed for each in lessons])

    def loss(rows: list[int]) -> Tensor:
        chances = model(*padded([states[row] for row in rows])).log_softmax(1)
        right = chances.masked_fill(~allowed[rows], -1e4).logsumexp(1)
        total: Tensor = -((1 - _SMOOTHING) * right + _SMOOTHING * chances.mean(1)).sum()
        return total

    epochs = [[[row] for row in range(len(lessons))]] * _EPOCHS
    checkpoint = cache_path(model.tower.name, rate, _EPOCHS, lessons)
    fit(model, loss, epochs, list(map(len, ids)), rate, 0, checkpoint, progress)
