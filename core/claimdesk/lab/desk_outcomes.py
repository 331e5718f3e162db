"""The desk's own models on the test sets of the paper's tables."""

from claimdesk.datasets import checkthat
from claimdesk.desk.desk import Desk
from claimdesk.evaluation.figures import ids_of
from claimdesk.evaluation.libraries import entries_of
from claimdesk.evaluation.trials import Trial
from claimdesk.evaluation.worthiness import scores_of
from claimdesk.lab.outcomes import (
    DESK,
    DESK_CHECKTHAT,
    DESK_MODELS,
    TABLES,
    Outcome,
    save_outcomes,
    table_outcomes,
)
from claimdesk.lab.scoring import ranking_outcome, retrieval_outcome
from claimdesk.progress import Progress, silent
from claimdesk.ranking.checkthat import CheckThatRanker
from claimdesk.training.checkthat import scores_by_held_out_topic

_DEFAULT = "The default ranker, for a desk's question"
_CHECKTHAT = "The benchmark head, for CheckThat!'s question"


def desk_outcomes(table: int, progress: Progress = silent) -> list[Outcome]:
    desk = Desk.open()
    names = [desk.encoders["multilingual" if table == 4 else "english"].spec.model.name]
    if table == 5:
        queries = checkthat.queries_2020("test")
        found = Trial(desk, queries, progress).against(entries_of(checkthat.claims_2020()), top=10)
        return [
            retrieval_outcome(DESK, "The desk's matcher", names, queries, list(map(ids_of, found)))
        ]
    if table == 3:
        tweets = checkthat.english_2020("test")
        own = scores_of(desk.using(ranker=CheckThatRanker()), [tweet.text for tweet in tweets])
    else:
        tweets = checkthat.arabic_12_topics()
        own = scores_by_held_out_topic(tweets, progress)
    default = scores_of(desk, [tweet.text for tweet in tweets])
    return [
        ranking_outcome(table, DESK, _DEFAULT, names, tweets, default),
        ranking_outcome(table, DESK_CHECKTHAT, _CHECKTHAT, names, tweets, own),
    ]


def renew_desk_outcomes(progress: Progress = silent) -> None:
    """In every table, leaving the paper's runs as they were measured."""
    for table in TABLES:
        runs = [outcome for outcome in table_outcomes(table) if outcome.run not in DESK_MODELS]
        save_outcomes(f"table-{table}", [*runs, *desk_outcomes(table, progress)])
