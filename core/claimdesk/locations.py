"""Where Claimdesk keeps things, in a checkout and in an installed wheel."""

import os
from pathlib import Path

import platformdirs

_PACKAGE = Path(__file__).resolve().parent


def _from_environment(variable: str, default: Path) -> Path:
    value = os.environ.get(variable)
    return Path(value).expanduser().resolve() if value else default


def home() -> Path:
    """The user's own data."""
    return _from_environment("CLAIMDESK_HOME", platformdirs.user_data_path("claimdesk"))


def cache() -> Path:
    """Whatever can be rebuilt."""
    return _from_environment("CLAIMDESK_CACHE", platformdirs.user_cache_path("claimdesk"))


def datasets() -> Path:
    """Public data sets, one folder each."""
    default = platformdirs.user_data_path("claimdesk") / "datasets"
    return _from_environment("CLAIMDESK_DATASETS", default)


def bundle() -> Path:
    """The folder with `app.py`, `pages/` and `artifacts/`."""
    installed = _PACKAGE / "_bundle"
    return installed if installed.is_dir() else _PACKAGE.parents[1]


def artifacts() -> Path:
    """Trained heads, measured results and the sample."""
    return bundle() / "artifacts"
