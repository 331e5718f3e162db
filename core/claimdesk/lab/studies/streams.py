"""The desk on its two test streams, with one part taken away at a time. Model-labelled."""

from collections.abc import Iterator, Sequence

import numpy as np

from claimdesk.datasets.streams import LabelledPost
from claimdesk.desk.desk import Desk
from claimdesk.encoders.chunks import EncodedChunk
from claimdesk.evaluation import metrics
from claimdesk.evaluation.libraries import two_languages
from claimdesk.evaluation.streams import measured_posts
from claimdesk.lab.outcomes import DESK
from claimdesk.lab.studies.measurements import Measurement, places_of, save_measurements
from claimdesk.lab.studies.stream_grouping import grouping_ablations
from claimdesk.lab.studies.stream_matching import matching_ablations
from claimdesk.lab.studies.variants import NO_ADJUSTMENT, NO_SECOND_READING, STREAMS
from claimdesk.lab.studies.verdict_cases import verdict_ablations
from claimdesk.matching.matcher import ShippedMatcher
from claimdesk.progress import Progress, silent
from claimdesk.ranking.ranker import ShippedRanker


def _ranking_ablation(
    language: str, posts: Sequence[LabelledPost], chunk: EncodedChunk
) -> Iterator[Measurement]:
    rankers = {DESK: ShippedRanker(), NO_ADJUSTMENT: ShippedRanker(adjusts=False)}
    if language == "ar":
        rankers[NO_SECOND_READING] = ShippedRanker(reads_again=False)
    wanted, every = np.array([post.wanted for post in posts]), [np.arange(len(posts))]
    for variant, ranker in rankers.items():
        scores = ranker.score(chunk)
        arrays = {
            "replicates": metrics.ranking_replicates("MAP", wanted, scores, every),
            "places": places_of(scores, [""] * len(posts)),
        }
        measured = metrics.average_precision(wanted, scores)
        yield Measurement(f"order-{language}", variant, measured, arrays)


def run_stream_ablations(progress: Progress = silent) -> None:
    """A long post is read whole here, and not by its passages."""
    desk = Desk.open()
    matcher = ShippedMatcher(two_languages(), desk.encoders)
    found: list[Measurement] = []
    for language, stream in STREAMS.items():
        progress(f"Taking the desk apart on {stream}", 0, 1)
        posts = measured_posts(stream)
        texts, dates = [each.post.text for each in posts], [each.post.date for each in posts]
        chunk = EncodedChunk(texts, desk.encoders, progress, dates)
        found += _ranking_ablation(language, posts, chunk)
        found += grouping_ablations(desk, language, posts, chunk)
        found += matching_ablations(matcher, language, posts, chunk)
        found += verdict_ablations(desk, language)
    save_measurements("stream-ablations", found)
