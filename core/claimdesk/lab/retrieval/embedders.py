"""The sentence models of table 5, pretrained or fine-tuned, with their vectors cached."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from claimdesk.arrays import Floats
from claimdesk.datasets import checkthat
from claimdesk.datasets.examples import Claim
from claimdesk.lab.holdout import trainable
from claimdesk.lab.models import Choice, digest, fetch_transformer, lab_cache
from claimdesk.lab.precision import in_half_precision
from claimdesk.lab.sentences import Pooling, embed, load_sentence_model
from claimdesk.lab.text.english import without_contacts
from claimdesk.progress import Progress, silent
from claimdesk.training.vectors import cached_vectors

if TYPE_CHECKING:
    from sentence_transformers import SentenceTransformer

Field = Literal["text", "title", "both"]
FIELDS: tuple[Field, ...] = ("text", "title", "both")


@dataclass(frozen=True)
class Embedder:
    choice: Choice
    pooling: Pooling
    fine_tuned: bool = False
    only_top_layer: bool = False
    """Whether fine-tuning leaves the lower layers as they are, which is several times as quick."""

    @cached_property
    def name(self) -> str:
        return self.choice.resolve(fetch_transformer)

    def _tuned_folder(self, name: str) -> Path:
        layers = "top-layer-tuned" if self.only_top_layer else "fine-tuned"
        return lab_cache(layers, digest(name, self.pooling))

    @property
    def trained(self) -> bool:
        name = self.choice.settled()
        return not self.fine_tuned or (name is not None and self._tuned_folder(name).is_dir())

    @cached_property
    def _model(self) -> "SentenceTransformer":
        folder = self._tuned_folder(self.name) if self.fine_tuned else fetch_transformer(self.name)
        return load_sentence_model(folder, self.pooling)

    def embed(self, texts: Sequence[str]) -> Floats:
        return embed(self._model, texts)

    def embed_cached(self, texts: Sequence[str], progress: Progress = silent) -> Floats:
        tuning = self.fine_tuned and ("top layer" if self.only_top_layer else True)
        key = digest(self.name, self.pooling, tuning)
        return cached_vectors(key, texts, in_half_precision(self.embed), progress)

    def embed_posts(self, texts: Sequence[str]) -> Floats:
        return self.embed([without_contacts(text) for text in texts])

    def embed_claims(
        self, claims: Sequence[Claim], field: Field = "both", progress: Progress = silent
    ) -> Floats:
        if field == "both":
            text, title = (self.embed_claims(claims, part, progress) for part in FIELDS[:2])
            return (text + title) / 2
        texts = [claim.text if field == "text" else claim.title or claim.text for claim in claims]
        return self.embed_cached(texts, progress)

    def train(self, progress: Progress = silent) -> None:
        """Fine-tune on the 2020 training tweets, unless that is done or not asked for."""
        if self.trained:
            return
        from claimdesk.lab.retrieval.triplets import fine_tune, mine_triplets

        pretrained = replace(self, fine_tuned=False)
        claims = checkthat.claims_2020()
        queries = [
            replace(query, text=without_contacts(query.text))
            for query in trainable(checkthat.queries_2020("train"))
        ]
        triplets = mine_triplets(
            queries,
            claims,
            pretrained.embed_cached([query.text for query in queries], progress),
            pretrained.embed_claims(claims, "both", progress),
        )
        folder = self._tuned_folder(self.name)
        checkpoint, unfinished = folder.with_suffix(".checkpoint"), folder.with_suffix(".partial")
        model = load_sentence_model(fetch_transformer(self.name), self.pooling)
        fine_tune(model, triplets, checkpoint, progress, self.only_top_layer)
        model.save(str(unfinished), create_model_card=False)
        unfinished.rename(folder)
        checkpoint.unlink(missing_ok=True)
