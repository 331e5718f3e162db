"""The stand-ins that are in use here, and the way back to the paper's own models."""

from claimdesk.lab import models
from claimdesk.lab.models import Choice, Fetch, fetch_transformer
from claimdesk.lab.text.parsers import STANZA, fetch_stanza
from claimdesk.lab.worthiness.features import EMBEDDINGS

FETCHES: dict[Choice, Fetch] = {
    STANZA: fetch_stanza,
    models.NLI_BASE: fetch_transformer,
    models.NLI_LARGE: fetch_transformer,
    **{each.choice: each.fetch for each in EMBEDDINGS.values() if each.choice.stand_in},
}
"""For each model that has a stand-in."""


def stand_ins_in_use() -> dict[Choice, Fetch]:
    return {choice: fetch for choice, fetch in FETCHES.items() if choice.stands_in()}


def why_standing_in(choice: Choice) -> str:
    return f"{choice.stand_in} stands in for {choice.paper}. {choice.failure() or ''}".strip()
