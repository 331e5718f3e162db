"""`preview`, `rank`, `match` and `triage`."""

import argparse
import marshal
import tempfile
from array import array
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from claimdesk.cli import options
from claimdesk.cli.archives import triage_archive
from claimdesk.cli.batches import open_workspace, saved_records, warn_of_lapsed_refit
from claimdesk.cli.output import check_destination, output_format, write
from claimdesk.cli.terminal import ProgressLine, say, tell
from claimdesk.files.containers import input_name
from claimdesk.formats.tables.columns import POSTS
from claimdesk.formats.tables.table import ReadReport
from claimdesk.media.reading import stream_posts
from claimdesk.plurals import plural
from claimdesk.records import Post

if TYPE_CHECKING:
    from claimdesk.desk.desk import Desk

_COMMANDS = {
    "preview": ("show what was understood, with no model loaded", {"row": 6, "id": 19, "text": 0}),
    "rank": (
        "order posts by check-worthiness",
        {"rank": 5, "score": 5, "language": 8, "row": 6, "text": 0, "reasons": 0},
    ),
    "match": ("find each post's fact-checks", {"row": 6, "status": 8, "text": 0, "matches": 0}),
    "triage": (
        "rank, match and group",
        {"rank": 5, "score": 5, "status": 8, "text": 0, "matches": 0},
    ),
}
_MODELS = {
    "rank": "“shipped” (with no refit), “checkthat” (for benchmarks), or a lab run such as Run-1",
    "match": "“shipped”, or a lab run such as Run-1",
}


def register(commands: options.Commands) -> None:
    for name, (about, _) in _COMMANDS.items():
        parser = commands.add_parser(name, help=about, description=about.capitalize() + ".")
        parser.add_argument(
            "file", metavar="FILE", help="any export or document, or - for standard input"
        )
        if name in ("match", "triage"):
            parser.add_argument(
                "--top", type=options.positive, default=5, help="matches per post (default: 5)"
            )
        if name in _MODELS:
            parser.add_argument("--model", metavar="RUN", help=_MODELS[name])
        if name == "triage":
            parser.add_argument("--save", action="store_true", help="keep it as a saved batch")
            parser.add_argument("--name", help="for the saved batch (default: the file's name)")
            parser.add_argument("--brief", metavar="FILE", help="write a morning brief in HTML")
            parser.add_argument(
                "--cluster", metavar="ADDRESS", help="run a folder on Ray; -o names a new folder"
            )
        options.add_output_options(parser)
        options.add_reading_options(parser, POSTS)
        parser.set_defaults(run=_run, command=name)


def _run(arguments: argparse.Namespace) -> None:
    if getattr(arguments, "cluster", None) is not None:
        triage_archive(arguments)
        return
    output_format(arguments)
    report = ReadReport(input_name(arguments.file))
    previewing = arguments.command == "preview"
    is_kept = getattr(arguments, "save", None) or getattr(arguments, "name", None)
    # A saved recording is heard by the worker, which can go on after a restart.
    reading = replace(options.reading_options(arguments, POSTS), defers_media=bool(is_kept))
    with stream_posts(arguments.file, report, reading, ProgressLine()) as posts:
        records: Iterable[dict[str, Any]]
        if previewing:
            records = map(Post.record, posts)
        elif arguments.command == "triage" and (
            arguments.save or arguments.name or arguments.brief
        ):
            records = _saved(posts, report, arguments)
        else:
            records = _results(posts, arguments)
        write(records, arguments, _COMMANDS[arguments.command][1])
    tell(report, everything=previewing)


def _saved(
    posts: Iterable[Post], report: ReadReport, arguments: argparse.Namespace
) -> Iterator[dict[str, Any]]:
    check_destination(arguments.brief, arguments.file)
    workspace = open_workspace()
    # Read first, so that a slow pipe does not keep others from writing to the store.
    listed = list(posts)
    with workspace.in_use():
        batch = workspace.save(listed, arguments.name, report)
        try:
            records = saved_records(workspace, batch, arguments.brief)
        finally:
            saved = workspace.batches.get(batch)
            if arguments.save or arguments.name:
                size = plural(saved.size, "post")
                say(f"Saved as batch {batch}: {size}, {saved.scored:,} newly scored.")
            else:
                workspace.batches.delete(batch)
    for record in records:
        yield record | {"matches": record["matches"][: arguments.top]}


def _desk(arguments: argparse.Namespace) -> "Desk":
    workspace = open_workspace()
    desk, model = workspace.desk, getattr(arguments, "model", None)
    if model == "shipped" or (model is None and arguments.command == "match"):
        return desk
    if model is None:
        warn_of_lapsed_refit(workspace)
        return workspace.refitted_desk()
    if model == "checkthat" and arguments.command == "rank":
        from claimdesk.ranking.checkthat import CheckThatRanker

        return desk.using(ranker=CheckThatRanker())
    from claimdesk.lab.trained import RunMatcher, RunRanker

    if arguments.command == "rank":
        return desk.using(ranker=RunRanker.named(arguments.model))
    return desk.using(matcher=RunMatcher.named(arguments.model, desk.library))


def _results(posts: Iterable[Post], arguments: argparse.Namespace) -> Iterator[dict[str, Any]]:
    desk = _desk(arguments)
    score, top = arguments.command != "match", getattr(arguments, "top", None)
    cut_short = 0

    def records() -> Iterator[dict[str, Any]]:
        nonlocal cut_short
        for result in desk.stream(posts, score, top, ProgressLine()):
            cut_short += result.truncated
            yield result.record()

    yield from _by_rank(records()) if score else records()
    if cut_short:
        say(f"Warning: only the start of {cut_short:,} long post(s) was read; see their notes.")
    if top and not len(desk.library):
        say(
            "Warning: the library is empty, so nothing matched. Try: claimdesk library add "
            "checkthat2020"
        )


def _by_rank(records: Iterable[dict[str, Any]]) -> Iterator[dict[str, Any]]:
    """Sorts on disk: only the scores are held, so a file may be of any length."""
    from claimdesk.results import rank_order

    scores, offsets = array("d"), array("q", [0])
    with tempfile.TemporaryFile() as waiting:
        for record in records:
            scores.append(record["score"])
            offsets.append(offsets[-1] + waiting.write(marshal.dumps(record)))
        for rank, row in enumerate(rank_order(scores), start=1):
            waiting.seek(offsets[row])
            yield marshal.loads(waiting.read(offsets[row + 1] - offsets[row])) | {"rank": rank}
