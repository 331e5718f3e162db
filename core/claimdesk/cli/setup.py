"""`setup` and `doctor`."""

import argparse
from dataclasses import asdict

from claimdesk.cli import options
from claimdesk.cli.output import output_format, write
from claimdesk.cli.terminal import ProgressLine, say

_WIDTHS = {"part": 21, "state": 8, "detail": 0}


def register(commands: options.Commands) -> None:
    setup = commands.add_parser("setup", help="download and compile the models now")
    setup.set_defaults(run=_setup)
    doctor = commands.add_parser("doctor", help="say what is missing, and how to fix it")
    options.add_output_options(doctor)
    doctor.set_defaults(run=_doctor)


def _setup(arguments: argparse.Namespace) -> None:
    from claimdesk.desk.desk import Desk

    Desk.open().prepare(ProgressLine())
    say("The models are ready.")


def _doctor(arguments: argparse.Namespace) -> None:
    from claimdesk.cli.doctor import examine

    as_table = output_format(arguments) == "table"
    findings = list(examine())
    records = [asdict(finding) for finding in findings]
    if as_table:
        # A fix has a line to itself, so that it is not cut short.
        records = [
            line
            for record in records
            for line in [record, *([{"detail": f"$ {record['fix']}"}] if record["fix"] else [])]
        ]
    write(records, arguments, _WIDTHS)
    if any(finding.state == "missing" for finding in findings):
        raise SystemExit(1)
