"""Fine-tuning the larger English encoder on people's labels. The mean of several seeds ships."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from claimdesk.datasets.examples import Tweet
from claimdesk.encoders.tokens import shortened
from claimdesk.evaluation import metrics
from claimdesk.models import save_arrays
from claimdesk.progress import Progress, silent
from claimdesk.ranking.checkthat import LARGER
from claimdesk.text.language import model_input
from claimdesk.training.cards import terms_of, write_card
from claimdesk.training.checkthat import DATA, training_tweets
from claimdesk.training.fitting import applied, cache_path, fit, lower_states, padded
from claimdesk.training.tower import Tower, mean_difference

SEEDS = (0, 1, 2, 3)
_FROZEN, _RANK, _RATE, _EPOCHS, _TOKENS = 4, 8, 2e-3, 2, 96
_SAMPLED_ONE_IN = 15


class _Model(nn.Module):
    def __init__(self, tower: Tower, sample: Sequence[Tensor], topics: int) -> None:
        super().__init__()
        self.tower = tower
        plain = torch.stack(applied(self._last_layer, sample))
        self.mean, self.spread = plain.mean(0), 3 * plain.std(0)
        self.output = nn.Linear(tower.width, 1)
        self.offsets = nn.Parameter(torch.zeros(topics))

    def _last_layer(self, states: Tensor, mask: Tensor) -> Tensor:
        shares = (mask / mask.sum(1, keepdim=True))[:, None]
        return (shares @ self.tower.upper(states, mask)[-1].float())[:, 0]

    def forward(self, states: Tensor, mask: Tensor) -> Tensor:
        standard = (self._last_layer(states, mask) - self.mean) / self.spread
        logits: Tensor = self.output(functional.dropout(standard, 0.2, self.training))
        return logits[:, 0]


def _states(tower: Tower, tweets: Sequence[Tweet], progress: Progress) -> list[Tensor]:
    ids = tower.tokens.ids([model_input(tweet.text) for tweet in tweets])
    return lower_states(tower, [shortened(row, _TOKENS) for row in ids], progress)


def tuned_once(seed: int, progress: Progress = silent) -> tuple[dict[str, Any], float]:
    """Its difference, and its MAP on the tweets that it did not learn from."""
    tweets, later = training_tweets("english")
    # Every seed starts from the same weights, so that their mean is a model too.
    torch.manual_seed(0)
    tower = Tower(LARGER["english"].model, _FROZEN, _RANK)
    every = _states(tower, tweets + later, progress)
    states, unseen = every[: len(tweets)], every[len(tweets) :]
    names, places = np.unique([tweet.topic for tweet in tweets], return_inverse=True)
    model = _Model(tower, states[::_SAMPLED_ONE_IN], len(names))
    topics, labels = torch.tensor(places), torch.tensor([float(t.label) for t in tweets])

    def loss(batch: list[int]) -> Tensor:
        logits = model(*padded([states[row] for row in batch]))
        # Scaled up, as an offset moves by no more than the learning rate in a step.
        logits = logits + 5 * model.offsets[topics[batch]]
        return functional.binary_cross_entropy_with_logits(logits, labels[batch], reduction="sum")

    torch.manual_seed(seed)
    epochs = [[[row] for row in range(len(tweets))]] * _EPOCHS
    checkpoint = cache_path(tower.name, _RANK, _RATE, _EPOCHS, seed, tweets)
    fit(model, loss, epochs, list(map(len, states)), _RATE, seed, checkpoint, progress)
    quality = metrics.ranking_measure(
        "MAP",
        np.array([tweet.label for tweet in later]),
        torch.stack(applied(model, unseen)).numpy(),
        metrics.topic_rows([tweet.topic for tweet in later]),
    )
    return tower.difference(), quality


def tune_larger_encoder(progress: Progress = silent) -> None:
    differences, quality = zip(*(tuned_once(seed, progress) for seed in SEEDS), strict=True)
    name = f"tuning-{LARGER['english'].key}"
    save_arrays(name, mean_difference(differences))
    write_card(
        name,
        {
            "encoder": f"{LARGER['english'].model.name}, of which this is a low-rank difference",
            "terms": terms_of(*DATA["english"]),
            "held_out_map_by_seed": quality,
            "known_failures": ["It has learnt from tweets on COVID-19, climate and technology."],
        },
    )
