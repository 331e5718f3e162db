"""Fetching the models while the dashboard is already open."""

from functools import cache

from claimdesk.desk.shared import shared_desk
from claimdesk.encoders.pairs import PAIR_SPECS, PairEncoder
from claimdesk.installing.errands import Errand


@cache
def model_errand() -> Errand:
    return Errand(shared_desk().prepare)


def fetch_missing_models() -> None:
    """Begin in the background. With every model in the cache, it reads none of them."""
    models = [*shared_desk().encoders.values(), *map(PairEncoder, PAIR_SPECS.values())]
    if not all(model.compiled().exists() for model in models):
        model_errand().start()
