"""The paper's 22 runs, and the further ones that its text describes."""

from dataclasses import dataclass, field, replace
from pathlib import PurePath

from claimdesk.errors import InputError
from claimdesk.lab import models
from claimdesk.lab.retrieval.embedders import Embedder, Field
from claimdesk.lab.retrieval.search import Search
from claimdesk.lab.worthiness.features import Features

BERT_ENSEMBLE = ("bert-joined", "bert-mean", "bert-second-last")
GLOVE_ENSEMBLE = ("glove-25", "glove-50", "glove-100")
_MODEL_NAMES = {
    models.NLI_BASE.paper: "Base model",
    models.NLI_LARGE.paper: "Large model",
    models.MINILM_6: "6-layer model",
    models.MINILM_12: "12-layer model",
    models.MULTILINGUAL.paper: "Multilingual model",
    models.MULTILINGUAL_MINILM: "Small multilingual model",
}


@dataclass(frozen=True)
class Retrieval:
    embedder: Embedder
    search: Search
    field: Field = "both"

    def about(self, model: str) -> str:
        """Named after the model that was used, as a stand-in is neither base nor large."""
        embedder = self.embedder
        name = _MODEL_NAMES.get(model) or PurePath(model).name
        parts = [f"{name}, {embedder.pooling.upper()} pooling"]
        if embedder.fine_tuned:
            parts.append("top layer fine-tuned" if embedder.only_top_layer else "fine-tuned")
        parts.append("KD-tree" if self.search == "kd-tree" else "cosine")
        if self.field != "both":
            parts.append(f"{self.field} only")
        return ", ".join(parts)


@dataclass(frozen=True)
class Run:
    table: int
    name: str
    method: Features | Retrieval
    paper: tuple[float, ...] = field(default=())
    """The paper's figures, in the order of its table's columns. Empty if it gives none."""


def _table_3() -> list[Run]:
    runs = []
    published = {
        "Run-1": (BERT_ENSEMBLE, (0.7217, 0.7102, 0.6965, 0.7094, 0.7100)),
        "Run-3": (BERT_ENSEMBLE[:1], (0.7139, 0.6889, 0.7074, 0.6981, 0.6940)),
    }
    for name, (embeddings, figures) in published.items():
        base = Features(embeddings, pos=True, dependencies="pairs")
        variants = {
            "": base,
            "-1": replace(base, stop_words=True),
            "-2": replace(base, dependencies="none"),
            "-3": Features(embeddings),
            "-4": replace(base, entities=True),
        }
        for (ending, features), figure in zip(variants.items(), figures, strict=True):
            runs.append(Run(3, name + ending, features, (figure,)))
    glove = Features(GLOVE_ENSEMBLE, pos=True, dependencies="pairs", stop_words=True)
    return [*runs[:5], Run(3, "Run-2", glove, (0.6249,)), *runs[5:]]


_BASE, _LARGE = Embedder(models.NLI_BASE, "cls"), Embedder(models.NLI_LARGE, "max")
_MULTILINGUAL = Embedder(models.MULTILINGUAL, "mean")
_BASE_TUNED, _LARGE_TUNED = (replace(e, fine_tuned=True) for e in (_BASE, _LARGE))
_MULTILINGUAL_TUNED = replace(_MULTILINGUAL, fine_tuned=True, only_top_layer=True)

PAPER_RUNS = [
    *_table_3(),
    Run(
        4,
        "Run-1",
        Features(("aravec-100",), pos=True),
        (0.6000, 0.6083, 0.5944, 0.6000, 0.5900, 0.5778, 0.4949),
    ),
    Run(
        4,
        "Run-2",
        Features(("aravec-300",), pos=True, dependencies="pairs"),
        (0.5500, 0.5667, 0.5611, 0.5417, 0.5433, 0.5361, 0.4649),
    ),
    Run(
        4,
        "Run-3",
        Features(("sentence",)),
        (0.4000, 0.3917, 0.4167, 0.4292, 0.4433, 0.4472, 0.4279),
    ),
    Run(5, "Run-1", Retrieval(_BASE_TUNED, "kd-tree"), (0.652, 0.690, 0.695, 0.700)),
    Run(5, "Run-1-1", Retrieval(_BASE_TUNED, "cosine"), (0.703, 0.743, 0.756, 0.760)),
    Run(5, "Run-1-2", Retrieval(_BASE, "cosine"), (0.527, 0.584, 0.589, 0.594)),
    Run(5, "Run-2", Retrieval(_MULTILINGUAL, "kd-tree"), (0.828, 0.868, 0.873, 0.874)),
    Run(5, "Run-2-1", Retrieval(_MULTILINGUAL, "cosine"), (0.858, 0.892, 0.894, 0.896)),
    Run(5, "Run-3", Retrieval(_LARGE_TUNED, "kd-tree"), (0.718, 0.746, 0.754, 0.760)),
    Run(5, "Run-3-1", Retrieval(_LARGE_TUNED, "cosine"), (0.718, 0.764, 0.770, 0.772)),
    Run(5, "Run-3-2", Retrieval(_LARGE, "cosine"), (0.532, 0.569, 0.576, 0.585)),
]
FURTHER_RUNS = [
    Run(3, "Run-1-max", Features(BERT_ENSEMBLE, pos=True, dependencies="pairs", scaling="max")),
    Run(5, "Run-2-text", Retrieval(_MULTILINGUAL, "kd-tree", "text")),
    Run(5, "Run-2-title", Retrieval(_MULTILINGUAL, "kd-tree", "title")),
    Run(5, "Run-2-tuned", Retrieval(_MULTILINGUAL_TUNED, "kd-tree")),
    Run(5, "Run-3-2-deep", Retrieval(Embedder(models.DEEPER, "max"), "cosine")),
]
RUNS = PAPER_RUNS + FURTHER_RUNS


def find_runs(name: str, tables: tuple[int, ...] = (3, 4, 5)) -> list[Run]:
    """The runs of that name, or with "4/Run-1" the one in that table."""
    wanted = name.casefold()
    among = [run for run in RUNS if run.table in tables]
    found = [
        run
        for run in among
        if wanted in (run.name.casefold(), f"{run.table}/{run.name}".casefold())
    ]
    if not found:
        raise InputError(
            f"There is no run “{name}” here. Choose from: "
            f"{', '.join(dict.fromkeys(run.name for run in among))}."
        )
    return found
