"""`app` and `setup`."""

import argparse
import os
import runpy
import socket
import sys

from claimdesk import locations
from claimdesk.cli import options
from claimdesk.cli.terminal import ProgressLine, say
from claimdesk.errors import InputError
from claimdesk.formats import limits

_LOOPBACK = "127.0.0.1"
# Set here and not in a config file, so that they hold from any folder and in an installed wheel.
_SETTINGS = {
    # With an address given, Streamlit also does not look up the machine's public one.
    "server.address": _LOOPBACK,
    "server.maxUploadSize": limits.UPLOAD_MEGABYTES,
    "server.fileWatcherType": "none",
    "server.showEmailPrompt": False,
    "browser.gatherUsageStats": False,
    "client.showErrorDetails": "none",
    "client.showErrorLinks": False,
    "client.toolbarMode": "minimal",
    # The table's own CSV download would leave formulas live.
    "client.disableDataExport": True,
    "theme.base": "light",
    "theme.primaryColor": "#0b62a4",
    "theme.textColor": "#1b2733",
    "theme.secondaryBackgroundColor": "#f1f5f9",
}


def register(commands: options.Commands) -> None:
    app = commands.add_parser("app", help="open the dashboard")
    app.add_argument("--port", type=options.positive, help="default: the first free one from 8501")
    app.add_argument("--no-browser", action="store_true", help="do not open a browser")
    app.add_argument(
        "--add-public",
        action="store_true",
        help=(
            "add checkthat2020 and datacommons2019 in the background, unless they were added before"
        ),
    )
    app.set_defaults(run=_app)
    setup = commands.add_parser("setup", help="download and compile the models now")
    setup.set_defaults(run=_setup)


def _setup(arguments: argparse.Namespace) -> None:
    from claimdesk.desk.front import Desk

    Desk.open().prepare(ProgressLine())
    say("The models are ready.")


def _check_port(port: int) -> None:
    try:
        socket.create_server((_LOOPBACK, port)).close()
    except (OSError, OverflowError) as error:
        raise InputError(f"Port {port} is in use or not allowed. Choose another --port.") from error


def _app(arguments: argparse.Namespace) -> None:
    no_screen = sys.platform == "linux" and not {"DISPLAY", "WAYLAND_DISPLAY"} & set(os.environ)
    settings = _SETTINGS | {"server.headless": arguments.no_browser or no_screen}
    if arguments.port:
        _check_port(arguments.port)
        settings["server.port"] = arguments.port
    if arguments.add_public:
        from claimdesk.desk.background import shared_imports

        shared_imports().start_first_run()
    script = str(locations.bundle() / "app.py")
    flags = [f"--{name}={str(value).lower()}" for name, value in settings.items()]
    # A web page elsewhere could otherwise reach the desk through a name that it points here.
    flags += [f"--server.allowedHosts={host}" for host in (_LOOPBACK, "localhost")]
    sys.argv = ["streamlit", "run", script, *flags]
    runpy.run_module("streamlit", run_name="__main__")
