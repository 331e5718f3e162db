"""`library add`, `list`, `history`, `export` and `remove`."""

import argparse

from claimdesk.cli import options
from claimdesk.cli.batches import open_workspace
from claimdesk.cli.output import check_destination, destination, write
from claimdesk.cli.terminal import ProgressLine, say, tell
from claimdesk.formats.tables.columns import FACT_CHECKS


def register(commands: options.Commands) -> None:
    library = commands.add_parser("library", help="add, list or remove fact-checks")
    actions = library.add_subparsers(title="actions", metavar="ACTION", required=True)

    add = actions.add_parser("add", help="add fact-checks")
    add.add_argument(
        "what",
        metavar="FILE_OR_NAME",
        help="a file, - or a URL; or checkthat2020, datacommons2019, datacommons or google",
    )
    add.add_argument(
        "--source", metavar="NAME", help="what to call this import (default: its name)"
    )
    options.add_reading_options(add, FACT_CHECKS)
    google = add.add_argument_group("for google, with a key in CLAIMDESK_GOOGLE_API_KEY")
    google.add_argument("--query", default="")
    google.add_argument("--site", default="", help="only this publisher, such as misbar.com")
    google.add_argument("--language", default="", help="such as en or ar")
    google.add_argument("--max-age-days", type=options.positive, metavar="N")
    google.add_argument(
        "--limit", type=options.positive, default=1000, help="claims (default: 1000)"
    )
    add.set_defaults(run=_add)

    listing = actions.add_parser("list", help="list the fact-checks")
    listing.add_argument("--source", metavar="NAME", help="only this import")
    options.add_output_options(listing)
    listing.set_defaults(run=_list)

    history = actions.add_parser("history", help="list what fact-checks said before corrections")
    options.add_output_options(history)
    history.set_defaults(run=_history)

    export = actions.add_parser("export", help="write fact-checks as ClaimReview JSON-LD")
    export.add_argument("--source", metavar="NAME", help="default: the desk's own checks")
    export.add_argument("-o", "--output", metavar="FILE", help="default: standard output")
    export.set_defaults(run=_export)

    remove = actions.add_parser("remove", help="remove whole imports or single fact-checks")
    remove.add_argument("names", nargs="+", metavar="SOURCE_OR_KEY")
    remove.set_defaults(run=_remove)


def _add(arguments: argparse.Namespace) -> None:
    desk, progress = open_workspace().desk, ProgressLine()
    if arguments.what == "google":
        from claimdesk.sources.google import GoogleSearch, search_google

        search = GoogleSearch(
            arguments.query,
            arguments.site,
            arguments.language,
            arguments.max_age_days,
            arguments.limit,
        )
        read = search_google(search, progress=progress)
        report = read.report
        added = desk.add(read.checks, arguments.source or report.name, progress)
    else:
        reading = options.reading_options(arguments, FACT_CHECKS)
        added, report = desk.fetch(arguments.what, arguments.source, reading, progress)
    tell(report, everything=True)
    say(str(added))


def _list(arguments: argparse.Namespace) -> None:
    checks = open_workspace().desk.library.fact_checks(arguments.source)
    write(
        (check.record() for check in checks),
        arguments,
        {"key": 16, "source": 16, "claim": 0, "label": 0},
    )
    if not checks:
        say("There are no fact-checks to list. Add some with: claimdesk library add FILE")


def _history(arguments: argparse.Namespace) -> None:
    corrections = open_workspace().desk.library.corrections()
    widths = {"corrected": 25, "key": 16, "by": 16, "claim": 0, "changes": 0}
    write((correction.record() for correction in corrections), arguments, widths)
    if not corrections:
        say("No fact-check has been corrected.")


def _export(arguments: argparse.Namespace) -> None:
    check_destination(arguments.output)
    reviews = open_workspace().claim_reviews(arguments.source)
    with destination(arguments.output) as file:
        file.write(reviews)


def _remove(arguments: argparse.Namespace) -> None:
    say(open_workspace().desk.remove(arguments.names))
