"""Parsing the command line, and turning failures into one message.

Each command imports what it needs when it runs, so that the light ones start at once.
"""

import argparse
import os
import sys
from collections.abc import Sequence

from claimdesk.cli import app, batches, evaluate, experiments, library, posts, setup
from claimdesk.cli.terminal import say
from claimdesk.errors import ClaimdeskError

REFUSED = 2


def build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="claimdesk",
        description="See which posts are worth checking and which have been fact-checked already.",
    )
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for module in (app, posts, library, batches, evaluate, experiments, setup):
        module.register(commands)
    return parser


def main(arguments: Sequence[str] | None = None) -> int:
    # Between products, OpenBLAS's idle threads would spin on the cores that the encoders need.
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "4")
    parsed = build_parser().parse_args(arguments)
    try:
        parsed.run(parsed)
        sys.stdout.flush()
    except BrokenPipeError:
        # The reader, such as `head`, has what it wants. Python would complain again at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except ClaimdeskError as error:
        say(f"claimdesk: {error}")
        return REFUSED
    except OSError as error:
        where = f" ({error.filename})" if error.filename else ""
        say(f"claimdesk: {error.strerror or error}{where}. Check the disk's space and permissions.")
        return REFUSED
    except KeyboardInterrupt:
        return 130
    return 0
