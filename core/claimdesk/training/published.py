"""Every published figure: those of `evaluation`, and one that needs heads fitted again."""

from collections.abc import Iterable, Iterator

from claimdesk import locations
from claimdesk.datasets import checkthat
from claimdesk.desk.desk import Desk
from claimdesk.evaluation import figures, measures
from claimdesk.evaluation.figures import Figure
from claimdesk.progress import Progress, silent
from claimdesk.training.cards import write_json
from claimdesk.training.checkthat import scores_by_held_out_topic


def _arabic_12_topics(desk: Desk, progress: Progress) -> Iterator[Figure]:
    tweets = checkthat.arabic_12_topics()
    return figures.order_figures(tweets, scores_by_held_out_topic(tweets, progress))


MEASURES = measures.MEASURES | {"arabic-12-topics": _arabic_12_topics}
FORMER_NAMES = {"arabic-proxy": "retrieval-arabic"}


def measure(names: Iterable[str], progress: Progress = silent) -> Iterator[dict[str, object]]:
    """The user's library is neither read nor changed."""
    desk = Desk.open()
    for name in names:
        progress(f"Measuring {name}", 0, 1)
        found = MEASURES[FORMER_NAMES.get(name, name)](desk, progress)
        yield from (figure.record(name) for figure in found)


def evaluate_desk(progress: Progress = silent) -> None:
    write_json(locations.artifacts() / "results" / "desk.json", list(measure(MEASURES, progress)))
