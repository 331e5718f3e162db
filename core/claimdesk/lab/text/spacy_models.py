"""Finding spaCy's English models, which are not on the package index."""

import importlib.util
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from claimdesk.errors import ModelError
from claimdesk.lab.models import cause_of, lab_cache

_TIMEOUT_SECONDS = 900
_LONGEST_LINE = 300


def local_spacy_model(name: str) -> str | None:
    """What `spacy.load` takes, if the model is installed, in the cache, or a folder."""
    for folder in (Path(name).expanduser(), lab_cache("spacy", name)):
        if (folder / "config.cfg").is_file():
            return str(folder)
    importlib.invalidate_caches()
    return name if name.isidentifier() and importlib.util.find_spec(name) else None


def _failure_of(command: list[str]) -> str | None:
    """The last line that it printed, if it failed."""
    try:
        done = subprocess.run(
            command,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            timeout=_TIMEOUT_SECONDS,
            check=False,
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        return cause_of(error)
    if done.returncode == 0:
        return None
    lines = done.stdout.decode(errors="replace").strip().splitlines()
    return lines[-1].strip()[-_LONGEST_LINE:] if lines else f"exit code {done.returncode}"


def _from_conda_forge(name: str) -> str | None:
    """Why it failed, if it did."""
    tool = next(filter(None, map(shutil.which, ("micromamba", "mamba", "conda"))), None)
    if tool is None:
        return "no conda is installed"
    target = lab_cache("spacy", name)
    target.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=target.parent) as scratch:
        prefix = Path(scratch) / "prefix"
        flags = ["--yes", "--no-deps", "--override-channels", "--channel", "conda-forge"]
        command = [tool, "create", *flags, "--prefix", str(prefix), f"spacy-model-{name}"]
        if failure := _failure_of(command):
            return failure
        for config in prefix.glob(f"**/{name}/*/config.cfg"):
            shutil.rmtree(target, ignore_errors=True)
            os.replace(config.parent, target)
            return None
    return "its package holds no model"


def fetch_spacy_model(name: str) -> str:
    """By spaCy's own download, or else from conda-forge."""
    if local := local_spacy_model(name):
        return local
    if not name.isidentifier():
        raise ModelError(f"{name} holds no spaCy model. Correct the setting that names it.")
    own = _failure_of([sys.executable, "-m", "spacy", "download", name])
    other = _from_conda_forge(name) if own else None
    if local := local_spacy_model(name):
        return local
    raise ModelError(
        f"Could not get spaCy's {name}, from spaCy ({own or 'it did not arrive'}) or from "
        f"conda-forge ({other or 'not tried'}). Check the connection and try again."
    )
