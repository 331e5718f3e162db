"""Fingerprints in a temporary file, as thousands of them would fill the memory."""

import os
import tempfile
import weakref
from collections.abc import Sequence

import numpy as np

from claimdesk.media.frames import Fingerprint, Frame


class FrameFile:
    """The file is gone once nothing refers to this."""

    def __init__(self) -> None:
        self._file = tempfile.TemporaryFile()  # noqa: SIM115
        weakref.finalize(self, self._file.close)
        self._starts: dict[Frame, tuple[int, float | None]] = {}
        """Each frame's place in the file, and its second in its video."""

    def add(self, digest: str, frames: Sequence[Fingerprint]) -> None:
        for number, each in enumerate(frames):
            self._starts[digest, number] = self._file.seek(0, os.SEEK_END), each.second
            for part in (np.frombuffer(each.copy, np.uint8), each.boxes, each.vectors, each.points):
                np.save(self._file, part)

    def load(self, frame: Frame) -> Fingerprint:
        start, second = self._starts[frame]
        self._file.seek(start)
        copy, boxes, vectors, points = (np.load(self._file) for _ in range(4))
        return Fingerprint(copy.tobytes(), boxes, vectors, points, second)

    def frames(self, digest: str) -> list[Fingerprint]:
        """Empty for one that was not added."""
        found: list[Fingerprint] = []
        while (digest, len(found)) in self._starts:
            found.append(self.load((digest, len(found))))
        return found
