"""`tokens add`, `list` and `remove`: who may use the API."""

import argparse
from typing import TYPE_CHECKING

from claimdesk import locations
from claimdesk.cli import options
from claimdesk.cli.output import write
from claimdesk.cli.terminal import say

if TYPE_CHECKING:
    from claimdesk.store.tokens import Tokens


def register(commands: options.Commands) -> None:
    tokens = commands.add_parser("tokens", help="add, list or remove tokens for the API")
    actions = tokens.add_subparsers(title="actions", metavar="ACTION", required=True)
    add = actions.add_parser("add", help="make a token, and print it once")
    add.add_argument("name", metavar="NAME", help="its holder, as the history will name them")
    add.add_argument("--read-only", action="store_true", help="it can save and decide nothing")
    add.set_defaults(run=_add)
    listing = actions.add_parser("list", help="list the holders")
    options.add_output_options(listing)
    listing.set_defaults(run=_list)
    remove = actions.add_parser("remove", help="stop a token from working")
    remove.add_argument("name", metavar="NAME")
    remove.set_defaults(run=_remove)


def _tokens() -> "Tokens":
    from claimdesk.store.secrets import Secrets
    from claimdesk.store.tokens import Tokens

    return Tokens(Secrets(locations.home()))


def _add(arguments: argparse.Namespace) -> None:
    print(_tokens().add(arguments.name, arguments.read_only), flush=True)
    say("Keep this token now. It cannot be shown again.")


def _list(arguments: argparse.Namespace) -> None:
    holders = _tokens().listed()
    write(
        (each.record() for each in holders), arguments, {"created": 25, "read_only": 9, "name": 0}
    )
    if not holders:
        say("There are no tokens. Make one with: claimdesk tokens add NAME")


def _remove(arguments: argparse.Namespace) -> None:
    _tokens().remove(arguments.name)
    say(f"Removed the token of {arguments.name}.")
