"""The desk's ranking and matching on Ray Data.

The posts and the library's index travel through Ray, so the machines need no shared folder.
Ray starts a lost worker again, and repeats only the blocks that it had not delivered.
"""

import importlib.util
import logging
import os
import socket
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import islice
from typing import Any

import pyarrow as pa

from claimdesk.desk.desk import Desk
from claimdesk.desk.pipeline import Pipeline, check_top
from claimdesk.encoders.encoder import SPECS, Encoder
from claimdesk.errors import ClusterError, InputError
from claimdesk.formats.exports.archive import POSTS, RESULTS
from claimdesk.matching.matcher import ShippedMatcher
from claimdesk.progress import Progress, silent
from claimdesk.ranking.ranker import Ranker
from claimdesk.records import Post

_BLOCK_POSTS = 256
_PART_POSTS = 20_000


class _Worker:
    """One for each core of the cluster."""

    def __init__(self, ranker: Ranker, searched: Any, top: int) -> None:
        """`searched` holds a reference to the library's indexes, or to another matcher."""
        import ray

        self._encoders = {key: Encoder(spec, threads=1) for key, spec in SPECS.items()}
        given = ray.get(searched[0])
        matcher = ShippedMatcher.of(given, self._encoders) if isinstance(given, dict) else given
        depths = {key: spec.depth for key, spec in SPECS.items()}
        self._pipeline = Pipeline(depths, ranker, lambda: matcher, top=top)

    def __call__(self, block: pa.Table) -> pa.Table:
        rows = block.to_pylist()
        posts = [Post(row["row"], row["text"], date=row["date"]) for row in rows]
        results = self._pipeline.stream(posts, self._encoders)
        records = [result.record() | row for result, row in zip(results, rows, strict=True)]
        return pa.Table.from_pylist(records, RESULTS)


@contextmanager
def _connected(address: str) -> Iterator[None]:
    if not importlib.util.find_spec("ray"):
        raise ClusterError('Ray is an extra. In the checkout, run: pip install ".[cluster]"')
    os.environ.setdefault("RAY_USAGE_STATS_ENABLED", "0")
    # Ray logs an "error" about any actor that is given a reference, as the workers are.
    os.environ.setdefault("RAY_BACKEND_LOG_LEVEL", "fatal")
    import ray

    try:
        if address not in ("auto", "local"):
            # Ray itself would try a dead address for minutes.
            host, _, port = address.rpartition(":")
            socket.create_connection((host.strip("[]"), int(port)), timeout=10).close()
        ray.init(address, log_to_driver=False, logging_level=logging.ERROR)
    except (OSError, ValueError, OverflowError, RuntimeError) as error:
        raise ClusterError(
            f"No Ray cluster answers at {address}. Run this on one of its machines, with the "
            "HOST:PORT that `ray start --head` printed, or with `auto`."
        ) from error
    try:
        yield
    except ray.exceptions.RayError as error:
        cause = str(error).strip().rpartition("\n")[2]
        raise ClusterError(
            f"The cluster failed ({cause}). Run `claimdesk doctor` on each of its machines."
        ) from error
    finally:
        ray.shutdown()


def triage_on_cluster(
    desk: Desk,
    rows: Iterable[dict[str, Any]],
    address: str,
    top: int = 5,
    progress: Progress = silent,
) -> Iterator[pa.Table]:
    """Rows of an archive in, and tables of their results out, in no particular order."""
    check_top(top)
    with _connected(address):
        import ray

        blocks: list[Any] = []
        waiting, total = iter(rows), 0
        while block := list(islice(waiting, _BLOCK_POSTS)):
            blocks.append(ray.put(pa.Table.from_pylist(block, POSTS)))
            total += len(block)
        if not total:
            raise InputError("The folder holds no posts that can be read. Check the path.")
        matcher = desk.matcher()
        searched = matcher.indexes(progress) if isinstance(matcher, ShippedMatcher) else matcher
        ray.data.DataContext.get_current().enable_progress_bars = False
        logging.getLogger("ray.data").setLevel(logging.CRITICAL)
        results = ray.data.from_arrow_refs(blocks).map_batches(
            _Worker,
            # In a list, the reference reaches each worker as it is, and a machine holds one copy.
            fn_constructor_args=(desk.ranker, [ray.put(searched)], top),
            batch_size=None,
            batch_format="pyarrow",
            compute=ray.data.ActorPoolStrategy(min_size=1, max_size=len(blocks)),
            num_cpus=1,
        )
        part, done = [], 0
        for table in results.iter_batches(batch_size=None, batch_format="pyarrow"):
            part.append(table)
            done += len(table)
            progress("Reading posts", done, total)
            if sum(map(len, part)) >= _PART_POSTS or done == total:
                yield pa.concat_tables(part)
                part = []
