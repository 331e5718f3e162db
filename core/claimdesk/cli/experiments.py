"""`experiments`: the paper's runs beside ours."""

import argparse

from claimdesk.cli import options
from claimdesk.cli.output import destination, output_format, write
from claimdesk.cli.terminal import ProgressLine
from claimdesk.errors import InputError

_WIDTHS = {"table": 5, "run": 11, "metric": 6, "paper": 5, "measured": 8, "about": 0, "models": 0}


def register(commands: options.Commands) -> None:
    parser = commands.add_parser("experiments", help="list, train or export the paper's runs")
    action = parser.add_mutually_exclusive_group()
    action.add_argument("--all", action="store_true", help="add the further runs and the desk")
    action.add_argument("--train", metavar="RUN", help="train a run here, such as 3/Run-1-2")
    action.add_argument("--export", metavar="RUN", help="write a run in the lab's official format")
    parser.add_argument(
        "--backend",
        choices=["precomputed", "sklearn", "thundersvm"],
        default="precomputed",
        help="for the SVM grid",
    )
    options.add_output_options(parser)
    parser.set_defaults(run=_run)


def _run(arguments: argparse.Namespace) -> None:
    from claimdesk.lab.outcomes import TABLES, table_outcomes

    output_format(arguments)
    if name := arguments.train or arguments.export:
        _perform(name, arguments)
        return
    outcomes = (outcome for table in TABLES for outcome in table_outcomes(table))
    write((o.record() for o in outcomes if o.paper or arguments.all), arguments, _WIDTHS)


def _perform(name: str, arguments: argparse.Namespace) -> None:
    from claimdesk.lab.experiments import perform
    from claimdesk.lab.models import require_lab
    from claimdesk.lab.runs import find_runs

    require_lab()
    runs = find_runs(name)
    if len(runs) > 1:
        choices = ", ".join(f"{run.table}/{run.name}" for run in runs)
        raise InputError(f"{name} is in more than one table. Choose from: {choices}.")
    done = perform(runs[0], ProgressLine(), backend=arguments.backend)
    if arguments.export:
        with destination(arguments.output) as file:
            file.writelines(line.encode() for line in done.official_lines())
    else:
        write([done.outcome.record()], arguments, _WIDTHS)
