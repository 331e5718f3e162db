"""The SVM grid's back ends."""

from functools import partial
from pathlib import Path

from benchmarks.timing import Figures, seconds
from claimdesk.lab.worthiness import svm
from claimdesk.lab.worthiness.features import Features
from claimdesk.lab.worthiness.model import Task


def grid(folder: Path) -> Figures:
    """Run-3's features. The slow back ends get a small grid over the same ranges."""
    task, features = Task("en"), Features(("bert-joined",), pos=True, dependencies="pairs")
    vocabularies = features.vocabularies(task.corpora["train"])
    train, dev = (
        features.matrix("bert-joined", features.sources()[0], task.corpora[split], vocabularies)
        for split in ("train", "dev")
    )
    search = partial(svm.search_grid, train, task.labels("train"), dev, task.labels("dev"))
    small = svm.Grid((100, 97), 3)
    return {
        "full_grid_seconds": seconds(search),
        "small_grid": str(small),
        "small_grid_seconds": {
            name: seconds(partial(search, small, name)) for name in svm.BACKENDS
        },
    }
