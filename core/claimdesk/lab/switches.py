"""The Ablations page's switches: every combination of them, measured on a coarse grid."""

from collections.abc import Iterator
from itertools import product
from typing import get_args

from claimdesk.lab.outcomes import Difference, Outcome, load_outcomes, save_outcomes
from claimdesk.lab.runs import BERT_ENSEMBLE, GLOVE_ENSEMBLE
from claimdesk.lab.worthiness.features import EMBEDDINGS, Dependencies, Features
from claimdesk.lab.worthiness.syntax import Scaling
from claimdesk.progress import Progress, silent

SWITCHED_EMBEDDINGS = (*(key for key in EMBEDDINGS if key.startswith("bert")), *GLOVE_ENSEMBLE)
BASELINE = Features(BERT_ENSEMBLE, pos=True, dependencies="pairs")


def ensemble_of(embedding: str) -> tuple[str, ...]:
    return BERT_ENSEMBLE if embedding.startswith("bert") else GLOVE_ENSEMBLE


def combinations() -> Iterator[Features]:
    embeddings = [*((key,) for key in SWITCHED_EMBEDDINGS), BERT_ENSEMBLE, GLOVE_ENSEMBLE]
    on_off = (False, True)
    settings = product(
        embeddings, on_off, get_args(Dependencies), on_off, on_off, get_args(Scaling)
    )
    return iter({features.key: features for features in (Features(*s) for s in settings)}.values())


def run_switches(progress: Progress = silent) -> None:
    from claimdesk.lab.experiments import rank_test_tweets
    from claimdesk.lab.worthiness.model import Task
    from claimdesk.lab.worthiness.svm import COARSE_GRID

    task, every = Task("en"), list(combinations())
    outcomes = []
    for features in every:
        outcomes.append(rank_test_tweets(features.key, features, task, COARSE_GRID).outcome)
        progress("Combinations of the switches", len(outcomes), len(every))
    save_outcomes("switches", outcomes)


def measured(features: Features) -> Outcome:
    return next(outcome for outcome in load_outcomes("switches") if outcome.run == features.key)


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


def sentence(phrases: list[str], before: Outcome, after: Outcome) -> str:
    """What changed, and whether it is more than noise."""
    if not phrases:
        return f"These are Run-1's settings: {before.metric} {before.measured:.3f}."
    listed = " and ".join(filter(None, [", ".join(phrases[:-1]), phrases[-1]]))
    gap = Difference.between(before, after)
    if abs(gap.change) < 0.0005:
        effect = f"leaves {after.metric} at {after.measured:.3f}"
    else:
        verb = "raises" if gap.change > 0 else "lowers"
        effect = f"{verb} {after.metric} from {before.measured:.3f} to {after.measured:.3f}"
    verdict = "That is more than noise" if gap.beyond_noise else "That is within noise"
    return (
        f"{listed[0].upper()}{listed[1:]} {effect}. {verdict}: the change is between "
        f"{gap.low:+.3f} and {gap.high:+.3f}."
    )


def effect_of(features: Features) -> str:
    return sentence(changes(BASELINE, features), measured(BASELINE), measured(features))


def single_changes() -> list[Features]:
    """The combinations that are one switch away from Run-1."""
    return [features for features in combinations() if len(changes(BASELINE, features)) == 1]
