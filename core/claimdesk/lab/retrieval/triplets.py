"""Fine-tuning a sentence-transformer with the paper's triplet loss."""

from collections.abc import Callable, Sequence
from dataclasses import astuple, dataclass
from itertools import groupby
from operator import attrgetter
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import torch
from sentence_transformers.sentence_transformer.losses import TripletLoss
from sentence_transformers.util import batch_to_device
from torch.nn.utils.rnn import pad_sequence
from transformers import get_linear_schedule_with_warmup

from claimdesk.arrays import Floats, unit
from claimdesk.datasets.examples import Claim, Query
from claimdesk.files.atomic import replacing
from claimdesk.lab.precision import half_precision
from claimdesk.progress import Progress, silent
from claimdesk.text.cleaning import wording

if TYPE_CHECKING:
    from sentence_transformers import SentenceTransformer

MARGIN = 1.0
BATCH = 8
EPOCHS = 2
NEGATIVES = 3
# The paper gives no learning rate or warm-up; these are sentence-transformers' usual ones.
_LEARNING_RATE = 2e-5
_WARM_UP = 0.1
_CHECKPOINT_STEPS = 50

Forward = Callable[[Sequence[str]], torch.Tensor]
"""Gives the vectors of texts, for training."""


@dataclass(frozen=True)
class Triplet:
    anchor: str
    positive: str
    negative: str


def mine_triplets(
    queries: Sequence[Query], claims: Sequence[Claim], query_vectors: Floats, claim_vectors: Floats
) -> list[Triplet]:
    """A text and a title triplet for each true pair and each of its hardest negatives.

    A claim worded like the true one is no negative: the loss could never part them.
    """
    by_id = {claim.id: claim for claim in claims}
    triplets = []
    for query, cosines in zip(queries, unit(query_vectors) @ unit(claim_vectors).T, strict=True):
        answers = [by_id[key] for key in sorted(query.answers)]
        true = {wording(answer.text) for answer in answers}
        nearest = (claims[row] for row in np.argsort(-cosines)[: NEGATIVES + 20])
        negatives = [claim for claim in nearest if wording(claim.text) not in true][:NEGATIVES]
        for answer in answers:
            for negative in negatives:
                triplets.append(Triplet(query.text, answer.text, negative.text))
                triplets.append(Triplet(query.text, answer.title, negative.title))
    return triplets


def _squared_distance(left: torch.Tensor, right: torch.Tensor) -> torch.Tensor:
    return (left.float() - right.float()).square().sum(dim=1)


def triplet_loss(model: "SentenceTransformer") -> TripletLoss:
    """Equation 1, averaged over the batch. The library's own distance is not squared."""
    return TripletLoss(model, distance_metric=_squared_distance, triplet_margin=MARGIN)


def _batches(triplets: Sequence[Triplet]) -> list[list[Triplet]]:
    """Shuffled by tweet, so that a batch repeats its texts and each is encoded once."""
    by_tweet = [list(group) for _, group in groupby(triplets, attrgetter("anchor"))]
    random = np.random.default_rng(0)
    batches = []
    for _ in range(EPOCHS):
        shuffled = [each for row in random.permutation(len(by_tweet)) for each in by_tweet[row]]
        epoch = [shuffled[start : start + BATCH] for start in range(0, len(shuffled), BATCH)]
        batches += [epoch[row] for row in random.permutation(len(epoch))]
    return batches


def whole_model(model: "SentenceTransformer") -> Forward:
    def forward(texts: Sequence[str]) -> torch.Tensor:
        features = batch_to_device(model.preprocess(list(texts)), model.device)
        vectors: torch.Tensor = model(features)["sentence_embedding"]
        return vectors

    return forward


def top_layer(model: "SentenceTransformer", known: Sequence[str]) -> Forward:
    """The same vectors for the `known` texts, which the lower layers read only once, now."""
    layers = next(part for part in model.modules() if isinstance(part, torch.nn.ModuleList))
    top = layers.pop(len(layers) - 1)
    states = model.encode(list(known), output_value="token_embeddings", show_progress_bar=False)
    layers.append(top)
    by_text = dict(zip(known, states, strict=True))

    def forward(texts: Sequence[str]) -> torch.Tensor:
        own = [by_text[text] for text in texts]
        mask = pad_sequence([tokens.new_ones(len(tokens)) for tokens in own], batch_first=True)
        tokens = top(pad_sequence(own, batch_first=True), mask.log()[:, None, None])
        features = {"token_embeddings": tokens, "attention_mask": mask}
        for later_module in list(model)[1:]:
            features = later_module(features)
        vectors: torch.Tensor = features["sentence_embedding"]
        return vectors

    return forward


def embed_triplets(forward: Forward, batch: Sequence[Triplet]) -> list[torch.Tensor]:
    """The anchors', positives' and negatives' vectors. Texts of a like length share a pass."""
    columns = list(zip(*map(astuple, batch), strict=True))
    anchors = list(dict.fromkeys(columns[0]))
    claims = sorted(dict.fromkeys(columns[1] + columns[2]), key=len)
    cut = 2 * len(claims) // 3
    vectors: dict[str, torch.Tensor] = {}
    for texts in filter(None, (anchors, claims[:cut], claims[cut:])):
        vectors.update(zip(texts, forward(texts), strict=True))
    return [torch.stack([vectors[text] for text in column]) for column in columns]


def fine_tune(
    model: "SentenceTransformer",
    triplets: Sequence[Triplet],
    checkpoint: Path,
    progress: Progress = silent,
    only_top_layer: bool = False,
) -> None:
    """Train `model` in place, resuming from `checkpoint` if it exists."""
    # Updating a multilingual word table would take most of each step on a laptop.
    transformer: Any = model[0]
    transformer.auto_model.get_input_embeddings().requires_grad_(False)
    trained = {name: value for name, value in model.named_parameters() if value.requires_grad}
    batches = _batches(triplets)
    optimiser = torch.optim.AdamW(trained.values(), lr=_LEARNING_RATE, fused=True)
    schedule = get_linear_schedule_with_warmup(  # type: ignore[no-untyped-call]
        optimiser, int(_WARM_UP * len(batches)), len(batches)
    )
    done = 0
    if checkpoint.is_file():
        saved = torch.load(checkpoint, weights_only=True)
        model.load_state_dict(saved["model"], strict=False)
        optimiser.load_state_dict(saved["optimiser"])
        schedule.load_state_dict(saved["schedule"])
        done = saved["done"]

    texts = list(dict.fromkeys(text for triplet in triplets for text in astuple(triplet)))
    forward = top_layer(model, texts) if only_top_layer else whole_model(model)
    loss = triplet_loss(model)
    model.train()
    for step, batch in enumerate(batches[done:], start=done + 1):
        torch.manual_seed(step)
        with half_precision():
            embeddings = embed_triplets(forward, batch)
        torch.autograd.backward(loss.compute_loss_from_embeddings(embeddings, torch.empty(0)))
        torch.nn.utils.clip_grad_norm_(trained.values(), 1.0)
        optimiser.step()
        schedule.step()
        optimiser.zero_grad()
        if step % _CHECKPOINT_STEPS == 0:
            state = {"optimiser": optimiser.state_dict(), "schedule": schedule.state_dict()}
            with replacing(checkpoint) as scratch, scratch.open("wb") as file:
                torch.save({"model": trained, "done": step, **state}, file)
        progress("Fine-tuning with triplets", step, len(batches))
    model.eval()
