"""The trained models in `artifacts/`: plain arrays, with a card beside each."""

import hashlib
from functools import cache
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import numpy as np

from claimdesk import locations
from claimdesk.errors import ModelError
from claimdesk.files.atomic import replacing


def model_path(name: str) -> Path:
    return locations.artifacts() / "models" / f"{name}.npz"


def _missing(name: str) -> ModelError:
    return ModelError(
        f"{model_path(name)} is missing or damaged. Install Claimdesk again, or rebuild it "
        "with scripts/train_all.py."
    )


@cache
def model_digest(name: str) -> str:
    """Changes when the model is trained again."""
    try:
        return hashlib.sha256(model_path(name).read_bytes()).hexdigest()
    except OSError as error:
        raise _missing(name) from error


def load_arrays(name: str) -> dict[str, Any]:
    try:
        with np.load(model_path(name), allow_pickle=False) as stored:
            return {
                key: array.astype(np.float32) if array.dtype == np.float16 else array
                for key, array in stored.items()
            }
    except (OSError, ValueError, BadZipFile) as error:
        raise _missing(name) from error


def save_arrays(name: str, arrays: dict[str, Any]) -> None:
    with replacing(model_path(name)) as scratch:
        np.savez_compressed(scratch, **arrays)
    model_digest.cache_clear()
