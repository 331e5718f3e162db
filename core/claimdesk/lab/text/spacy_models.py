"""Finding spaCy's English models, which are not on the package index."""

import importlib.util
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from claimdesk.errors import ModelError
from claimdesk.lab.models import lab_cache

_TIMEOUT_SECONDS = 900


def local_spacy_model(name: str) -> str | None:
    """What `spacy.load` takes, if the model is installed, in the cache, or a folder."""
    for folder in (Path(name).expanduser(), lab_cache("spacy", name)):
        if (folder / "config.cfg").is_file():
            return str(folder)
    importlib.invalidate_caches()
    return name if name.isidentifier() and importlib.util.find_spec(name) else None


def _succeeds(command: list[str]) -> bool:
    try:
        done = subprocess.run(command, capture_output=True, timeout=_TIMEOUT_SECONDS, check=False)
    except (OSError, subprocess.TimeoutExpired):
        return False
    return done.returncode == 0


def _from_conda_forge(name: str) -> None:
    tool = next(filter(None, map(shutil.which, ("micromamba", "mamba", "conda"))), None)
    if tool is None:
        return
    target = lab_cache("spacy", name)
    target.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=target.parent) as scratch:
        prefix = Path(scratch) / "prefix"
        flags = ["--yes", "--no-deps", "--override-channels", "--channel", "conda-forge"]
        if _succeeds([tool, "create", *flags, "--prefix", str(prefix), f"spacy-model-{name}"]):
            for config in prefix.glob(f"**/{name}/*/config.cfg"):
                shutil.rmtree(target, ignore_errors=True)
                os.replace(config.parent, target)
                return


def fetch_spacy_model(name: str) -> str:
    """By spaCy's own download, or else from conda-forge."""
    missing = name.isidentifier() and not local_spacy_model(name)
    if missing and not _succeeds([sys.executable, "-m", "spacy", "download", name]):
        _from_conda_forge(name)
    if local := local_spacy_model(name):
        return local
    raise ModelError(
        f"Could not get spaCy's {name}, from spaCy or from conda-forge. Check the connection and "
        f"run: {Path(sys.executable).name} -m spacy download {name}"
    )
