"""Running pip, with one line of progress, and one message if it fails."""

import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from claimdesk.errors import InstallError
from claimdesk.progress import Progress, silent

SOURCE_ONLY = ("jstyleson",)
"""Plain Python that is published without a wheel. Nothing else is ever built on a user's laptop."""
TORCH_SETTING = "CLAIMDESK_TORCH"
_CPU_TORCH_INDEX = "https://download.pytorch.org/whl/cpu"
_LOOK_SECONDS = 0.2
_OWN_TESTS = r"[/\\]tests[/\\]"

# What pip says, and what to do about it. The first that fits is taken.
_ADVICE = {
    r"No space left|not enough space": "The disk is full. Free 4 GB and try again.",
    r"Long Path|too long": "The folder's path is too long. Move it to a shorter one.",
    r"Permission denied|Access is denied|WinError (?:5|32)\b": (
        "A file is read-only or in use. Close any other Claimdesk and try again."
    ),
    r"Retrying \(|ConnectionError|ProxyError|SSLError|timed out|HTTP error": (
        "The package index cannot be reached. Check the connection, or your proxy, and try again."
    ),
    # The second is what it says of a pinned library.
    r"(?:No matching distribution found for|The user requested(?: \(constraint\))?) "
    r"(?P<library>[\w.-]+)": (
        "pip found no version of {library} that fits this computer. Claimdesk needs a 64-bit "
        "Python 3.11 to 3.14, or to 3.13 on an Intel Mac; see docs/install.md."
    ),
}


def distributions(site: Path) -> set[str]:
    """The installed packages in a `site-packages` folder, each as `name-version`."""
    return {path.stem for path in site.glob("*.dist-info")}


@dataclass(frozen=True)
class Pip:
    """The pip of one environment, with the machine's own settings for indexes and proxies."""

    python: Path
    site: Path
    what: str
    """What is being installed, as the user is told."""
    progress: Progress = silent

    def install(self, requirements: Sequence[str], constraints: Iterable[str]) -> None:
        """Install wheels within the constraints. It raises InstallError if pip fails."""
        wanted = [each for each in requirements if not self._has_gpu_build_of(each)]
        for requirement in requirements:
            if torch := re.match(r"torch==([\d.]+)", requirement):
                wanted += self._settle_torch(torch[1])
        with tempfile.TemporaryDirectory() as folder:
            pins = Path(folder) / "constraints.txt"
            pins.write_text("\n".join(constraints), encoding="utf-8")
            self.run(*wanted, "--constraint", str(pins))
        self.compile(self.site)

    def compile(self, *folders: Path) -> None:
        """Where Python is told to keep no bytecode, it would compile each module at each start."""
        if os.environ.get("PYTHONDONTWRITEBYTECODE"):
            self.progress(f"Compiling {self.what}", 0, 1)
            command = [str(self.python), "-m", "compileall", "-j0", "-x", _OWN_TESTS, "."]
            for folder in filter(Path.is_dir, folders):
                subprocess.run(command, cwd=folder, capture_output=True, check=False)

    def _has_gpu_build_of(self, requirement: str) -> bool:
        """ONNX Runtime's two builds share their files, so one would overwrite the other."""
        return requirement.startswith("onnxruntime") and any(
            name.startswith("onnxruntime_gpu-") for name in distributions(self.site)
        )

    def _settle_torch(self, version: str) -> list[str]:
        """On Linux, plain torch brings 3 GB of CUDA. Returns what pip must still be asked for."""
        chosen = os.environ.get(TORCH_SETTING)
        if sys.platform != "linux":
            return []
        if chosen == "cuda":
            return [f"torch==={version}"]
        if not any(
            name.partition("+")[0] == f"torch-{version}" for name in distributions(self.site)
        ):
            self._install_cpu_torch(version, chosen or _CPU_TORCH_INDEX)
        return []

    def _install_cpu_torch(self, version: str, index: str) -> None:
        cpu_build = ["--no-deps", f"torch=={version}+cpu"]
        for source in ([], ["--index-url", index]):
            with suppress(InstallError):
                return self.run(*cpu_build, *source)
        raise InstallError(
            f"Could not install {self.what}, as torch's CPU build could not be had from {index}. "
            "Check the connection and the disk's space, and try again. Or set "
            f"{TORCH_SETTING}=cuda, which takes the usual build and 3 GB more."
        )

    def run(self, *arguments: str) -> None:
        """`pip install` with these arguments. If it fails, the message says where its log is."""
        command = [str(self.python), "-I", "-u", "-X", "utf8", "-m", "pip", "install", *arguments]
        command += ["--only-binary=:all:", f"--no-binary={','.join(SOURCE_ONLY)}"]
        # Python itself compiles and keeps the modules that are used, which are a small share.
        command += ["--no-compile", "--no-user", "--no-input", "--disable-pip-version-check"]
        before = distributions(self.site)
        descriptor, name = tempfile.mkstemp(".log", "claimdesk-pip-")
        log = Path(name)
        with (
            open(descriptor, "wb") as output,
            subprocess.Popen(command, stdout=output, stderr=output) as pip,
        ):
            try:
                while pip.poll() is None:
                    self._report(_read(log), len(distributions(self.site) - before))
                    with suppress(subprocess.TimeoutExpired):
                        pip.wait(_LOOK_SECONDS)
            finally:
                pip.terminate()
        if pip.returncode:
            raise InstallError(f"Could not install {self.what}. {_why(log)} The log is {log}.")
        log.unlink()

    def _report(self, said: str, unpacked: int) -> None:
        if unpacking := re.search(r"^Installing collected packages: (.*)", said, re.MULTILINE):
            names = unpacking[1].split(",")
            if len(names) == 1:
                self.progress(f"Unpacking {names[0].strip()}", 0, 0)
            else:
                self.progress(f"Unpacking {self.what}", unpacked, len(names))
        elif found := re.findall(r"^Collecting ([\w.-]+)", said, re.MULTILINE):
            self.progress(f"Downloading {self.what}: {len(found)} so far, now {found[-1]}", 0, 0)
        else:
            self.progress(f"Looking for {self.what}", 0, 0)


def _read(log: Path) -> str:
    return log.read_text(encoding="utf-8", errors="replace")


def _why(log: Path) -> str:
    said = _read(log)
    for sign, advice in _ADVICE.items():
        if found := re.search(sign, said):
            return advice.format_map(found.groupdict())
    last = said.strip().rpartition("\n")[2]
    return f"pip said: {last.rstrip('.')}."
