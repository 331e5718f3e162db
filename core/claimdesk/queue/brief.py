"""The morning brief: one HTML page that needs no network and runs no script."""

from collections import Counter
from collections.abc import Mapping, Sequence
from html import escape

from claimdesk.plurals import plural
from claimdesk.queue.claims import BADGES, UNDECIDED, Entry, Queue, Weights
from claimdesk.results import STATUS_NAMES, Match
from claimdesk.store.batches import SavedBatch
from claimdesk.text.language import is_right_to_left

_CLAIMS = 10
_DAYS = 14
_STYLE = """
body{font:16px/1.5 Helvetica,Arial,sans-serif;color:#1b2733;max-width:900px;margin:2rem auto;
padding:0 1rem}h2{margin-top:2.2rem}article{border:1px solid #dde4ec;border-radius:.6rem;
padding:.7rem 1rem;margin:.6rem 0;break-inside:avoid}p{margin:.3rem 0;overflow-wrap:anywhere}
.post{font-size:1.1rem}.quiet,figure{color:#55626f;font-size:.85rem}a{color:#0b62a4}
.badge{background:#e8edf2;border-radius:1rem;padding:.05rem .6rem;font-weight:600}
.match{border-top:1px dashed #dde4ec;margin-top:.5rem;padding-top:.3rem}.warning{color:#6b4a00}
figure{margin:.6rem 0}.bars{display:flex;gap:4px;align-items:flex-end;text-align:center}
.bars span{flex:0 1 80px}.bars i{display:block;background:#0072b2;print-color-adjust:exact}
"""


def _text(text: str, style: str = "") -> str:
    direction = "rtl" if is_right_to_left(text) else "ltr"
    short = text if len(text) <= 700 else text[:700] + "…"
    return f'<p class="{style}" dir="{direction}">{escape(short)}</p>'


def _bars(title: str, counts: Mapping[str, int], height: int) -> str:
    tallest = max(1, *counts.values())
    bars = (
        f'<span>{count:,}<i style="height:{height * count // tallest}px"></i>{escape(name)}</span>'
        for name, count in counts.items()
    )
    return (
        f'<figure><figcaption>{title}</figcaption><div class="bars">{"".join(bars)}</div></figure>'
    )


def _match(match: Match) -> str:
    check = match.fact_check
    link = f' · <a href="{escape(check.link)}" rel="noreferrer">source</a>' if check.link else ""
    verdict = f"<b><bdi>{escape(check.label)}</bdi></b> {escape(check.date or '')}"
    label = f'<p class="quiet">{verdict}{link}</p>'
    warnings = "".join(_text(warning, "quiet warning") for warning in match.warnings)
    return f'<div class="match">{label}{_text(check.claim)}{warnings}</div>'


def _claim(entry: Entry) -> str:
    group, days = entry.group, entry.sightings.days
    marks = entry.badges + [f"Decision: {entry.decision}"] * (entry.decision != UNDECIDED)
    facts = [
        f"check-worthiness {group.score:.0%}",
        plural(group.size, "post"),
        f"reach {group.reach:,}" if group.reach is not None else "",
        f"first seen {entry.sightings.first}",
    ]
    badges = "".join(f'<span class="badge">{mark}</span> ' for mark in marks)
    parts = [
        f'<p class="quiet">{badges}{escape(" · ".join(filter(None, facts)))}</p>',
        _text(group.lead.text, "post"),
        _text(f"Note: {entry.note}", "quiet") if entry.note else "",
        _bars("Posts a day", dict(sorted(days.items())[-_DAYS:]), 36) if len(days) > 1 else "",
        *(_match(match) for match in entry.matches[:2] if match.status != "new"),
    ]
    return f"<article>{''.join(parts)}</article>"


def _section(title: str, entries: Sequence[Entry]) -> str:
    shown = f"the top {_CLAIMS} of " * (len(entries) > _CLAIMS)
    claims = "".join(map(_claim, entries[:_CLAIMS])) or "<p>None.</p>"
    return f"<h2>{title}: {shown}{len(entries):,}</h2>{claims}"


def brief_html(saved: SavedBatch, queue: Queue, weights: Weights | None = None) -> bytes:
    """Claims that were skipped or are done are left out, unless a debunked one is back."""
    tenths = Counter(min(9, int(10 * (entry.group.score or 0))) for entry in queue.entries)
    whole = (
        "" if len(queue.batch) == saved.size else f" of {saved.size:,} (the rest are not read yet)"
    )
    parts = [
        "<h1>Morning brief</h1>",
        f"<p><bdi>{escape(saved.name)}</bdi>, {saved.created[:10]}: "
        f"{plural(len(queue.entries), 'claim')} in {plural(len(queue.batch), 'post')}{whole}.</p>",
        _bars("Claims by check-worthiness", {f"{10 * n}%+": tenths[n] for n in range(10)}, 70),
    ]
    for status, title in STATUS_NAMES.items():
        entries = [
            entry
            for entry in queue.listed(status, weights=weights)
            if entry.decision in (UNDECIDED, "check") or BADGES[-1] in entry.badges
        ]
        parts.append(_section(title, entries))
    head = f'<meta charset="utf-8"><title>Morning brief</title><style>{_STYLE}</style>'
    return f'<!doctype html><html lang="en">{head}{"".join(parts)}</html>'.encode()
