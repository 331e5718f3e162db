"""Teaching the skimmer to foresee the ranker, from the first two layers alone."""

import warnings
from dataclasses import replace

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import Ridge
from sklearn.model_selection import KFold
from sklearn.neural_network import MLPRegressor

from claimdesk.arrays import Floats, logit
from claimdesk.encoders.encoder import ENGLISH
from claimdesk.encoders.skimming import OPENING, Skimmer
from claimdesk.progress import Progress, silent
from claimdesk.ranking.network import LAYERS, OUTPUTS, WANTED
from claimdesk.ranking.ranker import THRESHOLD, shipped_network
from claimdesk.training.cards import terms_of, write_card
from claimdesk.training.skim_data import EVERYDAY, MATCHED, WRITTEN, skimming_posts

# Of the flagged posts, the share that may be taken for chatter: half of what is allowed.
_LOST = 0.005
_OF_A_MATCHED_POST = 3.0
_FORESEEN = [OUTPUTS.index(name) for name in ("wanted", "grade 1", "grade 2")]


def _estimator(layers: Floats) -> tuple[Floats, Floats]:
    """The weights and bias that give the later layers from the opening's last."""
    given, later = layers[:, OPENING - 1], layers[:, np.array(LAYERS) - 1]
    centre, spread = given.mean(axis=0), given.std(axis=0)
    ridge = Ridge(10).fit((given - centre) / spread, later.reshape(len(layers), -1))
    weights = (ridge.coef_ / spread).T
    return weights, ridge.intercept_ - centre @ weights


def _fitted(layers: Floats, logits: Floats) -> Skimmer:
    """With no threshold yet."""
    opening = layers[:, :OPENING].reshape(len(layers), -1)
    centre, spread = opening.mean(axis=0), opening.std(axis=0)
    network = MLPRegressor(hidden_layer_sizes=(96,), alpha=0.3, max_iter=12, random_state=0)
    # It is stopped early on purpose.
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        network.fit((opening - centre) / spread, logits[:, _FORESEEN])
    hidden = network.coefs_[0] / spread[:, None]
    return Skimmer(
        hidden,
        network.intercepts_[0] - centre @ hidden,
        network.coefs_[1].mean(axis=1),
        np.zeros(()),
        np.array(LAYERS),
        *_estimator(layers),
    )


def train_skimmer(progress: Progress = silent) -> None:
    posts = skimming_posts(progress)
    layers, kinds = posts.layers, posts.kinds
    logits = shipped_network(ENGLISH.key).logits(layers).astype(np.float32)
    # A post that someone has checked is no chatter, whatever the ranker makes of it.
    taught = np.where((kinds == MATCHED)[:, None], np.maximum(logits, _OF_A_MATCHED_POST), logits)
    # The threshold is set on a quarter of the posts, which the network does not learn from.
    learnt, held = next(KFold(4, shuffle=True, random_state=0).split(layers))
    skimmer = _fitted(layers[learnt], taught[learnt])
    promise = skimmer.promise(layers[held, :OPENING])
    flagged = logits[held, WANTED] >= logit(THRESHOLD)
    written, everyday, matched = (kinds[held] == kind for kind in (WRITTEN, EVERYDAY, MATCHED))
    flagged &= ~matched
    threshold = min(np.quantile(promise[flagged & kind], _LOST) for kind in (written, ~written))
    replace(skimmer, threshold=np.array(threshold)).save()
    write_card(
        "skimmer",
        {
            "encoder": f"{ENGLISH.model.name}; it learns from ranker-english.npz",
            "terms": terms_of("graded", "artifacts/labels", "unlabelled", "kazemi2022"),
            "calibration": {
                "flagged_posts": int(flagged.sum()),
                "of_those_skimmed": float((promise[flagged] < threshold).mean()),
                "matched_posts_skimmed": float((promise[matched] < threshold).mean()),
                "everyday_posts_skimmed": float((promise[everyday] < threshold).mean()),
            },
            "known_failures": [
                "A rumour in the words of small talk can be taken for chatter.",
                "The score, subject and nearest fact-checks of chatter are rough.",
            ],
        },
    )
