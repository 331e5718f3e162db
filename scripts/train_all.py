"""Rebuild artifacts/ from the public data sets.

Features, grids and fine-tuning are saved in the cache as they finish, so a stopped run resumes.
"""

import argparse
from collections.abc import Callable
from functools import partial

from claimdesk.cli.terminal import ProgressLine, say
from claimdesk.errors import ClaimdeskError
from claimdesk.evaluation.measures import evaluate_desk
from claimdesk.lab.experiments import run_table
from claimdesk.lab.outcomes import TABLES
from claimdesk.lab.profiles import save_class_profiles
from claimdesk.lab.switches import run_switches
from claimdesk.progress import Progress
from claimdesk.training.grouping import train_grouping
from claimdesk.training.matchers import train_matcher
from claimdesk.training.rankers import PLANS, train_ranker

STAGES: dict[str, Callable[[Progress], None]] = {
    **{f"ranker-{name}": partial(train_ranker, name) for name in PLANS},
    "matcher-english": partial(train_matcher, "english"),
    "matcher-multilingual": partial(train_matcher, "multilingual"),
    "grouping": train_grouping,
    "evaluate": evaluate_desk,
    **{f"table-{table}": partial(run_table, table) for table in TABLES},
    "switches": run_switches,
    "syntax": save_class_profiles,
}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "stages", nargs="*", metavar="STAGE", help=f"default: all of {', '.join(STAGES)}"
    )
    arguments = parser.parse_args()
    if unknown := set(arguments.stages) - set(STAGES):
        parser.error(f"no stage {min(unknown)}; choose from {', '.join(STAGES)}")
    try:
        for stage in arguments.stages or STAGES:
            say(f"Stage {stage}")
            STAGES[stage](ProgressLine())
    except ClaimdeskError as error:
        say(str(error))
        return 2
    return 0


if __name__ == "__main__":
    raise SystemExit(main())
