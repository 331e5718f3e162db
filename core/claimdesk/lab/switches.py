"""The switches of the paper's English method, and what changing them does, in words."""

from dataclasses import replace
from itertools import product

from claimdesk.lab.runs import BERT_ENSEMBLE, GLOVE_ENSEMBLE, RUNS
from claimdesk.lab.worthiness.features import EMBEDDINGS, Dependencies, Features

SWITCHED_EMBEDDINGS = (
    BERT_ENSEMBLE,
    *((key,) for key in EMBEDDINGS if key.startswith("bert")),
    GLOVE_ENSEMBLE,
    *((key,) for key in GLOVE_ENSEMBLE),
)
BASELINE = Features(BERT_ENSEMBLE, pos=True, dependencies="pairs")
NO_SYNTAX = Features(BERT_ENSEMBLE)
REDEALT = (replace(BASELINE, stop_words=True), NO_SYNTAX)
"""With the baseline, these are also trained on single dev splits."""
SINGLE_CHANGES = (replace(BASELINE, dependencies="triplets"), replace(BASELINE, scaling="max"))
"""These are measured against the baseline only, and not in every combination."""
_DEPENDENCIES: tuple[Dependencies, ...] = ("none", "pairs")


def combinations() -> list[Features]:
    on_off = (False, True)
    settings = product(SWITCHED_EMBEDDINGS, on_off, _DEPENDENCIES, on_off, on_off)
    return [Features(*setting) for setting in settings]


def measured_features() -> list[Features]:
    """Those of table 3, the single changes, and every combination of the switches."""
    table = [run.method for run in RUNS if run.table == 3 and isinstance(run.method, Features)]
    return list(dict.fromkeys([*table, *SINGLE_CHANGES, *combinations()]))


def changes(before: Features, after: Features) -> list[str]:
    """What was switched, as phrases such as "keeping stop words"."""
    phrases = []
    if after.embeddings != before.embeddings:
        phrases.append(f"using {Features(after.embeddings).about}")
    if after.stop_words != before.stop_words:
        phrases.append("keeping stop words" if after.stop_words else "dropping stop words")
    for name, label in (("pos", "parts of speech"), ("entities", "entities")):
        if getattr(after, name) != getattr(before, name):
            phrases.append(f"{'adding' if getattr(after, name) else 'leaving out'} {label}")
    if after.dependencies != before.dependencies:
        none = after.dependencies == "none"
        phrases.append(
            "leaving out dependencies" if none else f"using dependency {after.dependencies}"
        )
    if after.kinds and after.scaling != before.scaling:
        phrases.append(
            f"dividing each histogram by its {'sum' if after.scaling == 'sum' else 'maximum'}"
        )
    return phrases
