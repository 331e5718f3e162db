"""Check that the pinned requirements, with every extra, resolve to wheels on each system.

It asks the package index and installs nothing, so any one computer can check for all.
"""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from itertools import product

from claimdesk import locations
from claimdesk.console import say
from claimdesk.installing.pip import SOURCE_ONLY

PYTHONS = ("3.11", "3.12", "3.13", "3.14")
# Each system as uv names it, and for a Mac the oldest macOS on which all its libraries run.
SYSTEMS = {
    "Windows": ("x86_64-pc-windows-msvc", ""),
    "Apple silicon Mac": ("aarch64-apple-darwin", "14.0"),
    "Intel Mac": ("x86_64-apple-darwin", "13.0"),
    "Linux": ("x86_64-manylinux_2_28", ""),
}
IMPOSSIBLE = {("Intel Mac", "3.14"): "ONNX Runtime has no wheel for it"}


def failure(system: str, python: str) -> str | None:
    """What uv said, if the requirements do not resolve."""
    platform, macos = SYSTEMS[system]
    command = [sys.executable, "-m", "uv", "pip", "compile", "pyproject.toml", "--all-extras"]
    command += ["--constraints=requirements.txt", "--quiet", "--no-python-downloads"]
    command += [f"--python-platform={platform}", f"--python-version={python}"]
    command += ["--only-binary=:all:", *(f"--no-binary={name}" for name in SOURCE_ONLY)]
    settings = os.environ | ({"MACOSX_DEPLOYMENT_TARGET": macos} if macos else {})
    done = subprocess.run(
        command, cwd=locations.bundle(), env=settings, capture_output=True, encoding="utf-8"
    )
    return done.stderr if done.returncode else None


def main() -> int:
    for (system, python), why in IMPOSSIBLE.items():
        say(f"{system}, Python {python}: not supported, as {why}")
    targets = [target for target in product(SYSTEMS, PYTHONS) if target not in IMPOSSIBLE]
    with ThreadPoolExecutor(2) as pool:
        failures = list(pool.map(lambda target: failure(*target), targets))
    for (system, python), said in zip(targets, failures, strict=True):
        say(f"{system}, Python {python}: {'resolves' if said is None else said}")
    return 0 if all(said is None for said in failures) else 1


if __name__ == "__main__":
    raise SystemExit(main())
