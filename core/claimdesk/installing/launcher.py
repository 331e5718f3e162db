"""What `python run.py` does, and with it each of Make's targets."""

import os
import shutil
import signal
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from claimdesk.errors import InstallError
from claimdesk.installing.environment import DESK, Environment

USAGE = """\
python run.py [OPTIONS]      install the desk if need be, and open it (--port N, --no-browser)
python run.py COMMAND ...    run a command, such as: doctor, setup --with lab, triage posts.csv
python run.py app --help     list the dashboard's options
python run.py commands       list the commands

For developers. These install every extra:
python run.py install | test [PYTEST OPTIONS] | lint | check-package [OPTIONS]"""

_EVERYTHING = (DESK, "lab", "cluster", "thundersvm", "dev")
_BIOME = "@biomejs/biome@2.6.11"
_REFUSED, _INTERRUPTED = 2, 130
# By then the first page is up, and looking at every installed file slows nothing.
_SETTLED_SECONDS = 20
_LOG_SECONDS = 15

Command = Sequence[str | Path]


class Terminal:
    """Progress on one line, drawn with no escape codes, which older Windows consoles print."""

    def __init__(self) -> None:
        self._width = 0
        self._logged = time.monotonic()

    def __call__(self, task: str, done: int, total: int) -> None:
        line = f"{task}: {done} of {total}" if total > 1 else task
        if (done, total) == (0, 1):
            self.say(line)
        elif sys.stderr.isatty():
            self._draw(line[: shutil.get_terminal_size().columns - 1])
        elif time.monotonic() - self._logged > _LOG_SECONDS:
            self.say(line)

    def say(self, message: str) -> None:
        self.clear()
        self._logged = time.monotonic()
        print(message, file=sys.stderr, flush=True)

    def clear(self) -> None:
        if self._width:
            self._draw("")

    def _draw(self, line: str) -> None:
        print(line.ljust(self._width), end="\r", file=sys.stderr, flush=True)
        self._width = len(line)


class Launcher:
    """Each task takes the rest of the command line, and returns the exit code."""

    def __init__(self, environment: Environment, terminal: Terminal) -> None:
        self._environment = environment
        self._terminal = terminal
        self._python = environment.program("python")
        self._claimdesk: Command = [self._python, "-P", "-m", "claimdesk"]

    def command(self, arguments: Sequence[str]) -> int:
        """One of `claimdesk`'s, which is run again if damage to the environment stopped it."""
        code, damaged = self._watched(arguments)
        if code == 1 and damaged:
            code, _ = self._watched(arguments)
        return code

    def run(self, arguments: Sequence[str]) -> int:
        return self.command(["app", "--add-public", *arguments])

    def install(self, arguments: Sequence[str]) -> int:
        return self._develop()

    def test(self, arguments: Sequence[str]) -> int:
        return self._develop(
            [*self._claimdesk, "setup"],
            [self._python, "scripts/prepare_tests.py"],
            [self._python, "-m", "pytest", "-n", "2", "--dist", "loadfile", *arguments],
        )

    def lint(self, arguments: Sequence[str]) -> int:
        program = self._environment.program
        return self._develop(
            [program("ruff"), "check", "."],
            [program("ruff"), "format", "--check", "."],
            [program("mypy")],
            [program("lint-imports"), "--no-cache"],
            # On Windows it is npx.cmd, which only a search of the path finds.
            [shutil.which("npx") or "npx", "--yes", _BIOME, "ci"],
        )

    def check_package(self, arguments: Sequence[str]) -> int:
        return self._develop([self._python, "scripts/check_package.py", *arguments])

    def _develop(self, *commands: Command) -> int:
        """Install everything, and run the commands in the checkout until one fails."""
        if self._environment.has(_EVERYTHING):
            self._environment.notice_damage()
        self._environment.ensure(_EVERYTHING)
        for command in commands:
            with self._started(command, self._environment.checkout) as process:
                if code := process.wait():
                    return code
        return 0

    def _watched(self, arguments: Sequence[str]) -> tuple[int, bool]:
        """The exit code, and whether the environment turned out to be damaged."""
        self._ensure_desk()
        try:
            with self._started([*self._claimdesk, *arguments]) as process:
                with suppress(subprocess.TimeoutExpired):
                    if process.wait(_SETTLED_SECONDS) != 1:
                        return process.returncode, False
                damaged = self._environment.notice_damage()
                if damaged and process.poll() is None:
                    self._terminal.say(f"{damaged} is damaged. Start Claimdesk again to mend it.")
                return process.wait(), bool(damaged)
        except OSError:
            # The environment's Python is there, but the system cannot run it.
            self._environment.distrust()
            return 1, True

    def _ensure_desk(self) -> None:
        try:
            self._environment.ensure([DESK])
        except InstallError as error:
            if self._environment.import_error():
                raise
            self._terminal.say(f"Warning: {error} Going on with what is installed.")

    @contextmanager
    def _started(
        self, command: Command, folder: Path | None = None
    ) -> Iterator["subprocess.Popen[bytes]"]:
        """A process that stops when this one is told to."""
        self._terminal.clear()
        with subprocess.Popen(command, cwd=folder) as process:
            earlier = signal.signal(signal.SIGTERM, lambda *_: process.terminate())
            try:
                yield process
            except KeyboardInterrupt:
                # A terminal's Ctrl+C reaches it too, and it has its own way to end.
                with suppress(subprocess.TimeoutExpired):
                    process.wait(5)
                raise
            finally:
                process.terminate()
                signal.signal(signal.SIGTERM, earlier)


def main(checkout: Path, arguments: Sequence[str]) -> int:
    """Carry out the command line, and return the exit code."""
    name = arguments[0] if arguments else ""
    if name in ("-h", "--help", "help"):
        print(USAGE)
        return 0
    _set_defaults(checkout)
    terminal = Terminal()
    launcher = Launcher(Environment(checkout, terminal), terminal)
    tasks: dict[str, Callable[[Sequence[str]], int]] = {
        "run": launcher.run,
        "install": launcher.install,
        "test": launcher.test,
        "lint": launcher.lint,
        "check-package": launcher.check_package,
        "commands": lambda _: launcher.command(["--help"]),
    }
    try:
        if name in tasks:
            return tasks[name](arguments[1:])
        if not name or name.startswith("-"):
            return launcher.run(arguments)
        return launcher.command(arguments)
    except (InstallError, OSError) as error:
        terminal.say(f"claimdesk: {error}")
        return _REFUSED
    except KeyboardInterrupt:
        return _INTERRUPTED
    finally:
        terminal.clear()


def _set_defaults(checkout: Path) -> None:
    # Windows would otherwise write Arabic to a pipe in the local code page, or fail to.
    os.environ.setdefault("PYTHONUTF8", "1")
    if (datasets := checkout.parent / "shared" / "datasets").is_dir():
        os.environ.setdefault("CLAIMDESK_DATASETS", str(datasets))
