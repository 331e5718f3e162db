"""Rebuild artifacts/ from the public data sets.

Features, grids and fine-tuning are saved in the cache as they finish, so a stopped run resumes.
"""

import argparse
from collections.abc import Callable, Sequence
from functools import partial

from claimdesk import locations
from claimdesk.cli.terminal import ProgressLine, say
from claimdesk.datasets.catalogue import PUBLISHED, has_dataset
from claimdesk.datasets.graded_set import committed_labels, rebuilt_rows
from claimdesk.encoders.encoder import SPECS
from claimdesk.encoders.pairs import PAIR_SPECS
from claimdesk.errors import ClaimdeskError
from claimdesk.lab import holdout
from claimdesk.lab.arabic_training import train_arabic_parser
from claimdesk.lab.desk_outcomes import renew_desk_outcomes
from claimdesk.lab.experiments import run_table
from claimdesk.lab.outcomes import TABLES
from claimdesk.lab.profiles import save_class_profiles
from claimdesk.lab.stock_heads import train_stock_heads
from claimdesk.lab.studies.desk import run_desk_ablations
from claimdesk.lab.studies.english import run_english
from claimdesk.lab.studies.same_terms import run_same_terms
from claimdesk.lab.studies.streams import run_stream_ablations
from claimdesk.lab.studies.times import time_runs
from claimdesk.progress import Progress
from claimdesk.ranking.adjustment import ADJUSTED
from claimdesk.ranking.ranker import ENCODER_OF
from claimdesk.training.adjustments import train_adjustment
from claimdesk.training.arabic_words import save_arabic_words
from claimdesk.training.assertion import train_assertion
from claimdesk.training.bridge import train_bridge
from claimdesk.training.checkthat import train_checkthat
from claimdesk.training.coverage import train_coverage
from claimdesk.training.group_judges import train_group_judge
from claimdesk.training.larger_tuning import tune_larger_encoder
from claimdesk.training.match_judges import train_match_judges
from claimdesk.training.matchers import train_matcher
from claimdesk.training.published import evaluate_desk
from claimdesk.training.rankers import calibrate_ranker, tune_encoder
from claimdesk.training.second_reading import train_second_reading
from claimdesk.training.stream_tuning import tune_on_streams
from claimdesk.training.verifier_tuning import tune_verifier, tune_verifier_again
from claimdesk.training.vocabulary import save_vocabulary

# In order: each stage uses what those before it made.
STAGES: dict[str, Callable[[Progress], None]] = {
    "arabic-words": save_arabic_words,
    "vocabulary": save_vocabulary,
    **{f"tuning-{key}": partial(tune_encoder, key) for key in SPECS},
    **{f"ranker-{key}": partial(calibrate_ranker, key) for key in SPECS},
    **{f"adjustment-{name}": partial(train_adjustment, code) for code, name in ADJUSTED.items()},
    "second-reading": train_second_reading,
    "tuning-larger-english": tune_larger_encoder,
    **{f"ranker-{name}-checkthat": partial(train_checkthat, name) for name in ENCODER_OF},
    **{f"matcher-{key}": partial(train_matcher, key) for key in SPECS},
    **{f"tuning-{key}": partial(tune_verifier, key) for key in PAIR_SPECS},
    **{f"second-tuning-{key}": partial(tune_verifier_again, key) for key in PAIR_SPECS},
    "bridge": train_bridge,
    "assertion": train_assertion,
    **{f"third-tuning-{key}": partial(tune_on_streams, key) for key in PAIR_SPECS},
    "coverage": train_coverage,
    "judges-matching": train_match_judges,
    "judge-groups": train_group_judge,
    "evaluate": evaluate_desk,
    **{f"table-{table}": partial(run_table, table) for table in TABLES},
    "desk-in-tables": renew_desk_outcomes,
    "english-runs": run_english,
    "stock-heads": train_stock_heads,
    "desk-ablations": run_desk_ablations,
    "stream-ablations": run_stream_ablations,
    "same-terms": run_same_terms,
    "run-times": time_runs,
    "arabic-parser": train_arabic_parser,
    "syntax": save_class_profiles,
}

_DOWNLOADED = {name.partition("/")[0] for name in PUBLISHED}
_FOR_THE_PAPER = (*holdout.DATASETS, "checkthat2020-arabic", "checkthat2023-english")
# Training keeps out the test posts of every set, so each of the desk's stages reads them all.
_FOR_THE_DESK = (
    *_FOR_THE_PAPER,
    "ans",
    "assisting-fact-checkers",
    "austr",
    "checkthat2020-debates",
    "checkthat2022-retrieval-arabic",
    "checkthat2024-spanish",
    "checkthat2025-pairs",
    "claimbuster",
    "cw-cure",
    "fignews",
    "google-factcheck-arabic",
    "kazemi2022",
    "known-lie",
    "liar",
    "pheme",
    "streams",
    "twitter-url",
    "unlabelled",
    "x-claim",
)
_NEEDS: dict[str, Sequence[str]] = {
    "arabic-parser": ["ud-arabic-pud"],
    **dict.fromkeys(
        ("table-3", "table-5", "english-runs", "same-terms", "run-times", "syntax"), _FOR_THE_PAPER
    ),
}
"""For the stages that need less than the desk's."""


def lacking(stage: str) -> list[str]:
    """The data sets that it needs and that are absent. Those that download are left out."""
    needed = _NEEDS.get(stage, _FOR_THE_DESK)
    return [name for name in needed if not has_dataset(name) and name not in _DOWNLOADED]


def announce(stages: Sequence[str]) -> list[str]:
    """Says what is missing, and returns the stages that can run."""
    possible = [stage for stage in stages if not lacking(stage)]
    if missing := sorted({name for stage in stages for name in lacking(stage)}):
        say(f"Missing from {locations.datasets()}: {', '.join(missing)}. See docs/models.md.")
        say(f"Cannot run: {', '.join(stage for stage in stages if stage not in possible)}")
        say(f"Can still run: {', '.join(possible) or 'none'}")
    if not has_dataset("graded") and set(possible) - set(_NEEDS):
        found, every = len(rebuilt_rows("posts")), len(committed_labels("posts"))
        say(f"graded is rebuilt from its labels: {found:,} of its {every:,} posts were found.")
    return possible


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "stages", nargs="*", metavar="STAGE", help=f"default: all of {', '.join(STAGES)}"
    )
    arguments = parser.parse_args()
    if unknown := set(arguments.stages) - set(STAGES):
        parser.error(f"no stage {min(unknown)}; choose from {', '.join(STAGES)}")
    try:
        asked = arguments.stages or list(STAGES)
        possible = announce(asked)
        for stage in possible:
            say(f"Stage {stage}")
            STAGES[stage](ProgressLine())
    except ClaimdeskError as error:
        say(str(error))
        return 2
    return 0 if possible == asked else 2


if __name__ == "__main__":
    raise SystemExit(main())
