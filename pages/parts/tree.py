"""A dependency tree, drawn as arcs over its words, in either direction."""

from base64 import b64encode
from collections.abc import Collection
from html import escape
from itertools import accumulate

from claimdesk.lab.text.parses import Parse
from pages.parts import colours

_LEVEL, _MARGIN = 24, 22


def _levels(arcs: list[tuple[int, int]]) -> dict[tuple[int, int], int]:
    """Each arc rises one level above those that it spans."""
    levels: dict[tuple[int, int], int] = {}
    for arc in sorted(arcs, key=lambda arc: abs(arc[0] - arc[1])):
        crossed = (
            level
            for other, level in levels.items()
            if min(other) < max(arc) and max(other) > min(arc)
        )
        levels[arc] = 1 + max(crossed, default=0)
    return levels


def _label(x: float, y: float, text: str, size: int, colour: str) -> str:
    shown = "".join(filter(str.isprintable, text))
    return (
        f'<text x="{x}" y="{y}" font-size="{size}" fill="{colour}" text-anchor="middle" '
        f'stroke="white" stroke-width="4" paint-order="stroke">{escape(shown)}</text>'
    )


def tree_html(parse: Parse, counted: Collection[int], right_to_left: bool) -> str:
    """`counted` holds the children whose arcs are highlighted."""
    widths = [max(62, 9 * len(token.text) + 16) for token in parse]
    width = sum(widths) + 2 * _MARGIN
    centres = [_MARGIN + end - own / 2 for end, own in zip(accumulate(widths), widths, strict=True)]
    centres = [width - x for x in centres] if right_to_left else centres
    levels = _levels([(at, token.head) for at, token in enumerate(parse) if token.head != at])
    base = _MARGIN + _LEVEL * max(levels.values(), default=0)

    lines, labels = [], []
    for (child, head), level in levels.items():
        colour, weight = (colours.VERMILION, 2.4) if child in counted else (colours.GREY, 1)
        end, top = centres[child], base - _LEVEL * level
        side = 1 if end > centres[head] else -1
        start = centres[head] + 7 * side
        path = (
            f"M{start} {base}V{top + 8}q0 -8 {8 * side} -8H{end - 8 * side}q{8 * side} 0 "
            f"{8 * side} 8V{base}"
        )
        lines.append(f'<path d="{path}" fill="none" stroke="{colour}" stroke-width="{weight}"/>')
        lines.append(f'<path d="M{end - 4} {base - 6}h8l-4 8z" fill="{colour}"/>')
        labels.append(_label((start + end) / 2, top - 4, parse[child].relation, 12, colour))
    for x, token in zip(centres, parse, strict=True):
        labels.append(_label(x, base + 22, token.text, 16, "#6b7885" if token.stop else "#1b2733"))
        labels.append(_label(x, base + 41, token.pos, 11, colours.BLUE))
    svg = (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{base + 54}" '
        f'font-family="sans-serif">{"".join(lines + labels)}</svg>'
    )
    # As an image, because Streamlit strips inline SVG.
    source = f"data:image/svg+xml;base64,{b64encode(svg.encode()).decode()}"
    direction = "rtl" if right_to_left else "ltr"
    return (
        f'<div class="cd-tree" dir="{direction}"><img alt="Dependency tree" src="{source}"></div>'
    )
