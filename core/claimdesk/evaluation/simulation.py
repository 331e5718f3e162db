"""What a refit gains: a head that knows only 2020, and a desk that decides on the 2022 tweets."""

from collections.abc import Iterator

import numpy as np
from sklearn.linear_model import LogisticRegression

from claimdesk.desk.desk import Desk
from claimdesk.evaluation import metrics
from claimdesk.evaluation.figures import Figure
from claimdesk.progress import Progress
from claimdesk.ranking.refit import Refit
from claimdesk.training import rankers
from claimdesk.training.heads import fit_head

_DECISIONS = (0, 50, 200, 500)


def refit_gains(desk: Desk, progress: Progress) -> Iterator[Figure]:
    """The desk decides on the best-ranked of half the tweets. The other half is scored."""
    recipe = rankers.shipped_recipe("english")
    examples, debates = rankers.encoded("english", progress)
    earlier, later = (examples[np.flatnonzero(examples.of_2022 == flag)] for flag in (False, True))
    unseen = rankers.held_out_scores(recipe, earlier, debates, np.arange(len(earlier.labels)) % 3)
    platt = LogisticRegression(C=1e4).fit(unseen[:, None], earlier.labels)
    head = fit_head(recipe, earlier, debates)
    scores = platt.predict_proba(head.logits(later.layers)[:, None])[:, 1]
    features = head.project(later.layers)
    seen, scored = np.array_split(np.random.default_rng(0).permutation(len(scores)), 2)
    for count in _DECISIONS:
        decided = seen[np.argsort(-scores[seen])[:count]]
        refit = Refit.fit(scores[decided], features[decided], later.labels[decided])
        arguments = ("AP", later.labels, refit.applied(scores, features), [scored])
        spread = metrics.interval(metrics.ranking_replicates(*arguments))
        name = f"AP after {count} decisions"
        yield Figure(name, len(scored), metrics.ranking_measure(*arguments), *spread)
