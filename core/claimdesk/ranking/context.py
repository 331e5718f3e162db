"""A sentence's score as part of its document.

The ranker learnt from posts. In speeches, fact-checkers pick figures more than it does, and pass
over whoever asks the questions. The scores of neighbouring sentences were no help.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace

from claimdesk.arrays import logit, sigmoid
from claimdesk.ranking.ranker import THRESHOLD, given_reasons
from claimdesk.results import Result

_FIGURE = re.compile(
    r"\d|\b(?:two|three|four|five|six|seven|eight|nine|ten|half|twice|doubled?|tripled?|percent|"
    r"(?:hundred|thousand|million|billion|trillion)s?|مليون|ملايين|مليار|ألف|آلاف|بالمئة|نصف)\b",
    re.IGNORECASE,
)
# In log odds, rounded from a logistic regression on 17 of CheckThat! 2020's training transcripts.
_WITH_A_FIGURE, _WITHOUT, _QUESTION, _ONLY_ASKS = 1.0, -0.4, -0.7, -20.0
_MOST_FOR_ASKING = -3.0
# A speaker starts with this many statements, so that one early question does not mark a host.
_BENEFIT_OF_THE_DOUBT = 30


def _moved(result: Result, shift: float) -> Result:
    if result.claims:
        return Result.of_claims([_moved(claim, shift) for claim in result.claims])
    if not result.score:
        return result
    score = round(float(sigmoid(logit(result.score) + shift)), 6)
    flagged = score >= THRESHOLD
    reasons = given_reasons(result.reasons, flagged)
    return replace(result, score=score, check_worthy=flagged, reasons=reasons)


def in_context(results: Iterable[Result]) -> Iterator[Result]:
    """Results in the order of reading. Posts that are not a document's sentences are unchanged."""
    said: Counter[str | None] = Counter()
    asked: Counter[str | None] = Counter()
    sentences = questions = 0
    for result in results:
        if result.post.paragraph is None:
            yield result
            continue
        speaker, is_question = result.post.author, result.text.endswith(("?", "؟"))
        said[speaker] += 1
        asked[speaker] += is_question
        sentences, questions = sentences + 1, questions + is_question
        shift = _WITH_A_FIGURE if _FIGURE.search(result.text) else _WITHOUT
        if is_question:
            shift += _QUESTION
        # Only beside someone else, or a speech of rhetorical questions would sink as a whole.
        if speaker and len(said) > 1:
            share = asked[speaker] / (said[speaker] + _BENEFIT_OF_THE_DOUBT)
            others = (questions - asked[speaker]) / (sentences - said[speaker])
            shift += max(_MOST_FOR_ASKING, _ONLY_ASKS * max(0.0, share - others))
        yield _moved(result, shift)
