"""The tables of docs/speed.md, from the benchmark's figures."""

import re
from collections import defaultdict
from collections.abc import Iterable

from benchmarks.timing import Figures
from claimdesk import locations

MANUAL = locations.bundle() / "docs" / "speed.md"


def _rates(figures: Figures) -> Iterable[str]:
    yield "Stream | Posts a second | The peer's | Ratio"
    for name, own in figures["streams"]["rates"].items():
        ours, theirs = own["a_second"], own["peer_a_second"]
        yield f"`{name}` | {ours:.0f} | {theirs:.0f} | {ours / theirs:.2f}"


def _size(work: str, cost: Figures, note: str = "") -> str:
    return f"{work} | {cost['seconds']:,.0f} | {cost['megabytes']:,.0f} | {note}"


def _sizes(figures: Figures) -> Iterable[str]:
    """A row for each section that was run."""
    morning = figures["morning"]
    yield "Work | Seconds | Memory, MB | Note"
    yield _size(
        "20,000 posts of a desk's mix, saved", morning, f"Largest group: {morning['largest_group']}"
    )
    if posts := figures.get("many_posts"):
        few, many = posts["2000"], posts["20000"]
        yield _size("2,000 of them, not saved", few)
        yield _size(
            "20,000, not saved", many, f"{many['seconds'] / few['seconds']:.1f} times the time"
        )
    if library := figures.get("large_library"):
        yield from _library_sizes(library)
    if preview := figures.get("preview"):
        yield (
            f"`preview` of 200,000 rows | {preview['seconds']:.2f} | | Start-up is "
            f"{preview['start_up_seconds']:.2f} s; `pandas.read_csv` takes "
            f"{preview['pandas_seconds']:.2f} s"
        )


def _library_sizes(library: Figures) -> Iterable[str]:
    for name, costs in library["posts"].items():
        small, large = costs["small"], costs["large"]
        running = [cost["seconds"] - cost["start_up_seconds"] for cost in (small, large)]
        note = f"Start-up is {small['start_up_seconds']:.0f} s"
        yield _size(f"{costs['count']:,} {name}", small, note)
        note = (
            f"Start-up is {large['start_up_seconds']:.0f} s. "
            f"{large['seconds'] / small['seconds']:.2f} times the time, or "
            f"{running[1] / running[0]:.2f} after start-up"
        )
        yield _size("The same, against 200,000 fact-checks", large, note)
    yield f"Share of an exact search's top 5 that is found there | | | {library['recall_at_5']:.1%}"


def _answers(figures: Figures) -> Iterable[str]:
    yield "Action | Median, seconds | Slowest"
    morning = figures["morning"]
    reopening = {"read the batch after a check is published": morning["open_after_publishing"]}
    for action, times in (morning["answers"] | reopening).items():
        yield f"{action.capitalize()} | {times['median']:.2f} | {times['slowest']:.2f}"


def _api(figures: Figures) -> Iterable[str]:
    api = figures["api"]
    crowd, page = api["at_once"], api["at_once"]["select a claim"]
    yield "Request | Median, seconds | Slowest | Errors"
    for name, own in (
        ("One English post", api["english"]),
        ("One Arabic post", api["arabic"]),
        (f"One English post each from {crowd['clients']} clients at once", crowd),
        ("Selecting a claim on the page, with no client", page["alone"]),
        ("The same, beside those clients", page["meanwhile"]),
    ):
        yield f"{name} | {own['median']:.2f} | {own['slowest']:.2f} | {own.get('errors', '')}"


def _long_posts(figures: Figures) -> Iterable[str]:
    own = figures["long_posts"]
    yield "Work | Seconds"
    yield f"Until the request is answered | {own['request']:.1f}"
    yield f"A colleague's decision meanwhile, the median | {own['decision']['median']:.2f}"
    yield f"The same, the slowest | {own['decision']['slowest']:.2f}"


def _year(figures: Figures) -> Iterable[str]:
    empty, full, opening = (figures["year"][name] for name in ("empty", "full", "open"))
    browser = opening["in_the_browser"]
    yield "Work | Empty desk | A year of posts | Ratio"
    for work, name in (("seconds", "seconds"), ("memory in MB", "megabytes")):
        costs = f"{empty[name]:,.1f} | {full[name]:,.1f} | {full[name] / empty[name]:.2f}"
        yield f"Save 1,000 tweets, {work} | {costs}"
    yield f"Read a batch of 20,000 and order its claims, seconds | | {opening['seconds']:.2f} |"
    for work, name in (
        ("Load the page with no batch", "no_batch"),
        ("Load it with that batch, the first time", "first"),
        ("Load it again, or as a colleague", "again"),
    ):
        yield f"{work}, seconds | | {browser[name]:.2f} |"
    views = {"spreading": "List what is spreading", "brief": "Write the brief"}
    for name, taken in figures["year"].get("views", {}).items():
        yield f"{views.get(name, 'Report on a month')}, seconds | | {taken:.2f} |"


def _tips(figures: Figures) -> Iterable[str]:
    yield "Work | Median, seconds | Slowest"
    for work, times in figures["tip_line"].items():
        if isinstance(times, dict):
            yield f"{work.capitalize()} | {times['median']:.2f} | {times['slowest']:.2f}"


def _pictures(figures: Figures) -> Iterable[str]:
    yield "Checked pictures | Median, seconds"
    for size in (10_000, 100_000):
        yield f"{size:,} | {figures['picture_search'][f'seconds against {size}']:.2f}"


def _speech(figures: Figures) -> Iterable[str]:
    yield "Recording | Seconds | Memory, MB"
    for work, name in (("A voice note of 20 s", "voice note"), ("An hour, scaled", "hour")):
        cost = figures["listening"][name]
        yield f"{work} | {cost['seconds']:,.1f} | {cost['megabytes']:,.0f}"


def _kills(figures: Figures) -> Iterable[str]:
    kills = figures["kills"]
    after = kills["kills"] - kills["as_before"] - kills["half_done"]
    yield "As before | As after | Half done"
    yield f"{kills['as_before']} | {after} | {kills['half_done']}"


def _explain(figures: Figures) -> Iterable[str]:
    yield "Explain | Median, seconds | Slowest"
    for what, times in figures["explain"]["answers"].items():
        yield f"Of {what} | {times['median']:.2f} | {times['slowest']:.2f}"


def _grid(figures: Figures) -> Iterable[str]:
    grid = figures["grid"]
    yield f"Back end | Seconds for {grid['small_grid']} | For the full 6 × 30 × 30"
    for name, taken in grid["small_grid_seconds"].items():
        full = f"{grid['full_grid_seconds']:.0f}" if name == "precomputed" else "Not run"
        yield f"`{name}` | {taken:.1f} | {full}"


def _machines(figures: Figures) -> str:
    """Where there are several, each with the sections that it ran."""
    ran: dict[str, list[str]] = defaultdict(list)
    for name, section in figures.items():
        ran[section["machine"]].append(f"`{name}`")
    if len(ran) == 1:
        return next(iter(ran))
    return "; ".join(f"{machine} ({', '.join(names)})" for machine, names in ran.items())


def filled(manual: str, figures: Figures) -> str:
    """Each table follows a comment with its name. One whose section was not run says so."""
    blocks = {"machine": f"Measured on {_machines(figures)}."}
    tables = {
        _rates: "streams",
        _sizes: "morning",
        _answers: "morning",
        _api: "api",
        _long_posts: "long_posts",
        _tips: "tip_line",
        _pictures: "picture_search",
        _speech: "listening",
        _kills: "kills",
        _explain: "explain",
        _grid: "grid",
        _year: "year",
    }
    for table, section in tables.items():
        if section not in figures:
            blocks[table.__name__.strip("_")] = f"Not measured. Run the section `{section}`."
            continue
        head, *rows = table(figures)
        lines = [head, " | ".join(["---"] * (head.count("|") + 1)), *rows]
        blocks[table.__name__.strip("_")] = "\n".join(f"| {line} |" for line in lines)
    return re.sub(
        r"<!-- (\w+) -->\n(?:.+\n)*",
        lambda found: f"<!-- {found[1]} -->\n{blocks[found[1]]}\n",
        manual,
    )
