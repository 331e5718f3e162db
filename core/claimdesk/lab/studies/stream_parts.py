"""The verifiers and the judges with one part taken away, for grouping and for matching alike."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from claimdesk.arrays import Floats
from claimdesk.encoders.chunks import EncodedChunk
from claimdesk.encoders.pairs import PAIR_SPECS
from claimdesk.matching.assertion import LEVELS, assertion
from claimdesk.matching.evidence import Evidence
from claimdesk.matching.fusion import shipped_fusion
from claimdesk.matching.judge import Judge
from claimdesk.matching.verifier import Question, Verifier
from claimdesk.progress import Progress, silent
from claimdesk.results import RELATIONS
from claimdesk.training.vectors import SavingVerifier

_AGREES = np.log([0.97 if relation == "same" else 0.01 for relation in RELATIONS])


@cache
def verifier_before_streams() -> Verifier:
    """As its second round of tuning left it. The third is on the training streams."""
    specs = {
        key: replace(spec, tuning=f"{spec.tuning}-before-streams")
        for key, spec in PAIR_SPECS.items()
    }
    return SavingVerifier(specs=specs)


class OneWayVerifier(Verifier):
    """Reads the questions that are the right way round, and raises no doubt about any other."""

    def __init__(self, verifier: Verifier, is_forward: Callable[[Question], bool]) -> None:
        self._verifier, self._is_forward = verifier, is_forward

    def read(self, questions: Sequence[Question], progress: Progress = silent) -> Floats:
        answers = np.tile(_AGREES, (len(questions), 1))
        rows = [row for row, question in enumerate(questions) if self._is_forward(question)]
        answers[rows] = self._verifier.read([questions[row] for row in rows], progress)
        return answers


@dataclass(frozen=True)
class _JudgeWithFixedEvidence(Judge):
    fixed: Evidence

    def probabilities(self, pairs: Sequence[Evidence]) -> Floats:
        return super().probabilities([pair | self.fixed for pair in pairs])


def without_assertion(judge: Judge, chunk: EncodedChunk) -> Judge:
    """The judge, told that every post asserts as much as the chunk's average post."""
    estimates = [
        assertion(encoder, shipped_fusion(encoder).whiten(chunk.vectors(encoder, rows)))
        for encoder, rows in chunk.rows_by_encoder().items()
    ]
    averages = zip(LEVELS, np.concatenate(estimates).mean(axis=0).tolist(), strict=True)
    names = judge.names.tolist()
    fixed = {name: mean for level, mean in averages for name in names if name.endswith(level)}
    return _JudgeWithFixedEvidence(**vars(judge), fixed=fixed)
