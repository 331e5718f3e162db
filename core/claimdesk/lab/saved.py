"""The files of `artifacts/results/`: records as JSON, with their arrays in one file beside it."""

import json
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from claimdesk import locations
from claimdesk.files.atomic import replacing
from claimdesk.training.cards import write_json

Record = dict[str, Any]
"""Plain values, and under "arrays" the arrays by name. Those keep about three digits."""


def results_path(name: str) -> Path:
    return locations.artifacts() / "results" / f"{name}.json"


def save_records(name: str, records: Sequence[Record]) -> None:
    parts = defaultdict(list)
    for record in records:
        for kind, array in record["arrays"].items():
            parts[kind].append(array.ravel())
    flat = {kind: np.concatenate(arrays).astype(np.float16) for kind, arrays in parts.items()}
    with replacing(results_path(name).with_suffix(".npz")) as scratch:
        np.savez_compressed(scratch, allow_pickle=False, **flat)
    facts = [r | {"arrays": {kind: a.shape for kind, a in r["arrays"].items()}} for r in records]
    write_json(results_path(name), facts, indent=1 if len(facts) < 50 else None)


def load_records(name: str) -> list[Record]:
    with np.load(results_path(name).with_suffix(".npz")) as stored:
        rest = {kind: array.astype(float) for kind, array in stored.items()}
    records = []
    for facts in json.loads(results_path(name).read_text(encoding="utf-8")):
        arrays = {}
        for kind, shape in facts["arrays"].items():
            own, rest[kind] = np.split(rest[kind], [int(np.prod(shape))])
            arrays[kind] = own.reshape(shape)
        records.append(facts | {"arrays": arrays})
    return records
