"""`experiments`: the paper's runs beside ours."""

import argparse

from claimdesk.cli import options
from claimdesk.cli.output import destination, output_format, write
from claimdesk.cli.terminal import ProgressLine, say
from claimdesk.errors import InputError, ModelError

_WIDTHS = {"table": 5, "run": 11, "metric": 6, "paper": 5, "measured": 8, "about": 0, "models": 0}
_ABLATION_WIDTHS = {"chart": 18, "before": 6, "after": 6, "verdict": 7, "change": 0}


def register(commands: options.Commands) -> None:
    parser = commands.add_parser("experiments", help="list, train or export the paper's runs")
    action = parser.add_mutually_exclusive_group()
    action.add_argument("--all", action="store_true", help="add the further runs and the desk")
    action.add_argument("--ablations", action="store_true", help="list what each part is worth")
    action.add_argument("--train", metavar="RUN", help="train a run here, such as 3/Run-1-2")
    action.add_argument("--export", metavar="RUN", help="write a run in the lab's official format")
    action.add_argument(
        "--retry-models", action="store_true", help="try again to fetch what a stand-in replaces"
    )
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
    from claimdesk.lab.studies.tables import steadied_record

    output_format(arguments)
    if name := arguments.train or arguments.export:
        _perform(name, arguments)
        return
    if arguments.retry_models:
        _retry_models()
        return
    if arguments.ablations:
        _list_ablations(arguments)
        return
    outcomes = [o for table in TABLES for o in table_outcomes(table) if o.paper or arguments.all]
    write((o.record() | steadied_record(o) for o in outcomes), arguments, _WIDTHS)


def _list_ablations(arguments: argparse.Namespace) -> None:
    from claimdesk.lab.studies.charts import charts

    listed = (
        {"chart": name, "baseline": chart.baseline} | change.record()
        for name, chart in charts().items()
        for change in chart.changes
    )
    write(listed, arguments, _ABLATION_WIDTHS)


def _retry_models() -> None:
    from claimdesk.lab.models import require_lab
    from claimdesk.lab.stand_ins import stand_ins_in_use

    require_lab()
    in_use, failures = stand_ins_in_use(), []
    for choice, fetch in in_use.items():
        try:
            say(f"Now using {choice.take_paper(fetch)}. Train the runs that use it again.")
        except ModelError as error:
            failures.append(str(error))
    if failures:
        raise ModelError(" ".join(failures))
    if not in_use:
        say("No stand-in is in use.")


def _perform(name: str, arguments: argparse.Namespace) -> None:
    from claimdesk.lab.experiments import perform
    from claimdesk.lab.models import require_lab
    from claimdesk.lab.runs import find_runs
    from claimdesk.lab.stand_ins import stand_ins_in_use, why_standing_in

    require_lab()
    runs = find_runs(name)
    if len(runs) > 1:
        choices = ", ".join(f"{run.table}/{run.name}" for run in runs)
        raise InputError(f"{name} is in more than one table. Choose from: {choices}.")
    done = perform(runs[0], ProgressLine(), backend=arguments.backend)
    for choice in stand_ins_in_use():
        if choice.describe(choice.settled() or "") in done.outcome.models:
            say(f"{why_standing_in(choice)} To try again: claimdesk experiments --retry-models")
    if arguments.export:
        with destination(arguments.output) as file:
            file.writelines(line.encode() for line in done.official_lines())
    else:
        write([done.outcome.record()], arguments, _WIDTHS)
