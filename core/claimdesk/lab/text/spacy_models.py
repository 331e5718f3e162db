"""Finding and fetching spaCy's English models, which are not on the package index."""

import importlib.util
import os
import shutil
import tempfile
import zipfile
from pathlib import Path, PurePosixPath

from filelock import FileLock

from claimdesk.errors import DownloadError, ModelError
from claimdesk.lab.models import lab_cache
from claimdesk.progress import Progress, silent
from claimdesk.web.downloads import download

_VERSION = "3.8.0"
_SPACY = "https://github.com/explosion/spacy-models/releases/download"
_CHECKSUMS = {
    "en_core_web_sm": {
        ".whl": "1932429db727d4bff3deed6b34cfc05df17794f4a52eeb26cf8928f7c1a0fb85",
        ".conda": "27649bd0e680285e186c71d8e3e7ac393a6ead2b857b5fb45e391579280e4121",
    },
    "en_core_web_lg": {
        ".whl": "293e9547a655b25499198ab15a525b05b9407a75f10255e405e8c3854329ab63",
        ".conda": "7f327ddbca8c1a72d9e2540dfdb11c1a6a0d2303b56d0f0f9420a8c8565850c5",
    },
}


def local_spacy_model(name: str) -> str | None:
    """What `spacy.load` takes, if the model is installed, in the cache, or a folder."""
    for folder in (Path(name).expanduser(), lab_cache("spacy", name)):
        if (folder / "config.cfg").is_file():
            return str(folder)
    importlib.invalidate_caches()
    return name if name.isidentifier() and importlib.util.find_spec(name) else None


def _addresses(name: str) -> dict[str, str]:
    """By publisher, in the order in which they are tried."""
    from rattler import Channel

    mirror, release = os.environ.get("CLAIMDESK_SPACY_URL", "").rstrip("/"), f"{name}-{_VERSION}"
    spacy = mirror or f"{_SPACY}/{release}"
    conda_forge = mirror or f"{Channel('conda-forge').base_url}noarch"
    return {
        "spaCy": f"{spacy}/{release}-py3-none-any.whl",
        "conda-forge": f"{conda_forge}/spacy-model-{release}-pyhd8ed1ab_0.conda",
    }


def _unpacked_model(package: Path, folder: Path) -> Path:
    """The folder of the model's data, which holds none of the package's code."""
    from rattler.package_streaming import extract

    if package.suffix == ".conda":
        extract(package, folder)
    else:
        shutil.unpack_archive(package, folder, "zip")
    for config in folder.rglob(f"{package.stem}-{_VERSION}/config.cfg"):
        return config.parent
    raise DownloadError("Its package holds no model.")


def _fetch_from(url: str, name: str, progress: Progress) -> None:
    target, ending = lab_cache("spacy", name), PurePosixPath(url).suffix

    def report(_task: str, done: int, total: int) -> None:
        progress("Downloading spaCy's English model, in MB", done >> 20, total >> 20)

    with tempfile.TemporaryDirectory(dir=target.parent) as scratch:
        package = Path(scratch, f"{name}{ending}")
        download(url, package, _CHECKSUMS.get(name, {}).get(ending), report)
        model = _unpacked_model(package, Path(scratch, name))
        shutil.rmtree(target, ignore_errors=True)
        os.replace(model, target)


def fetch_spacy_model(name: str, progress: Progress = silent) -> str:
    """Returns what `spacy.load` takes. A missing model is downloaded into the cache.

    It refuses with ModelError, and each one's cause, if neither spaCy nor conda-forge gives it.
    """
    if local := local_spacy_model(name):
        return local
    if not name.isidentifier():
        raise ModelError(f"{name} holds no spaCy model. Correct the setting that names it.")
    lab_cache("spacy").mkdir(parents=True, exist_ok=True)
    causes = []
    with FileLock(lab_cache("spacy", f"{name}.lock")):
        for publisher, url in _addresses(name).items():
            try:
                if not local_spacy_model(name):
                    _fetch_from(url, name, progress)
                return str(lab_cache("spacy", name))
            except (DownloadError, OSError, zipfile.BadZipFile) as error:
                causes.append(f"from {publisher} ({str(error.__cause__ or error).rstrip('.')})")
    raise ModelError(
        f"Could not get spaCy's {name}, {' or '.join(causes)}. Check the connection and try again."
    )
