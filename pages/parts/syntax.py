"""What the parser found, for the Explain page."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import altair as alt
import pandas as pd
import streamlit as st

from claimdesk.lab.influence import Influence
from claimdesk.lab.profiles import KINDS, Profile
from claimdesk.lab.text import english
from claimdesk.lab.text.parses import Language, Parse
from claimdesk.lab.worthiness.syntax import counted_arcs
from pages.parts import colours
from pages.parts.markup import render
from pages.parts.tree import tree_html

_BARS = 12


@dataclass(frozen=True)
class _Chip:
    text: str
    note: str = ""
    dim: bool = False


def _show_chips(chips: list[_Chip], right_to_left: bool, style: str = "") -> None:
    st.html(render("syntax.html", "chips", chips, right_to_left, style))


def show_influences(influences: Sequence[Influence], right_to_left: bool) -> None:
    strongest = max(0.05, *(abs(influence.effect) for influence in influences))

    def shade(influence: Influence) -> str:
        colour = colours.ORANGE if influence.effect > 0 else colours.SKY
        return f"{colour}{int(220 * abs(influence.effect) / strongest):02x}"

    shaded = [(influence, shade(influence)) for influence in influences]
    st.html(render("syntax.html", "influences", shaded, right_to_left))
    top = sorted(influences, key=lambda influence: -abs(influence.effect))[:6]
    chips = [_Chip(each.word, f"\u200e{100 * each.effect:+.0f}") for each in top]
    _show_chips(chips, right_to_left)


def show_tokens(text: str, parse: Parse, language: Language) -> None:
    if language == "en":
        chips = [_Chip(token, dim=english.is_tag(token)) for token in english.normalise(text)]
    else:
        chips = [
            _Chip(t.text, t.normal if t.normal != t.text else "", t.stop) for t in parse if t.normal
        ]
    _show_chips(chips, language == "ar", "cd-normalised")


def show_tree(parse: Parse, language: Language, stop_words: bool) -> None:
    counted = counted_arcs(parse, stop_words)
    st.html(tree_html(parse, counted, language == "ar"))
    children = [parse[position] for position in counted]
    pairs = Counter(
        (f"({c.pos}, {c.relation})", f"{c.text} · {parse[c.head].text}") for c in children
    )
    if pairs:
        _show_chips([_Chip(*pair) for pair in pairs], False, "cd-pairs")
    else:
        st.caption("No arc in this post joins two content words, so none counts.")


def show_histograms(profiles: Mapping[str, Profile]) -> None:
    """One chart for each kind of feature. The first profile is the one being explained."""
    subject, *_, reference = profiles
    palette = [*(colours.VERMILION, colours.BLUE)[: len(profiles) - 1], colours.GREY]
    for column, (kind, label) in zip(st.columns(len(KINDS)), KINDS.items(), strict=True):
        table = pd.DataFrame({name: profile[kind] for name, profile in profiles.items()}).fillna(0)
        if not table.to_numpy().any():
            column.caption(f"{label}: the parser found none.")
            continue
        table = table.loc[table.max(axis=1).sort_values(ascending=False).index[:_BARS]]
        gaps = table[subject] - table[reference]
        finding = (
            f"more {gaps.idxmax()} than {reference.lower()}"
            if gaps.max() > 0
            else "none stands out"
        )
        bars = table.reset_index(names="feature").melt("feature", var_name="of", value_name="share")
        chart = (
            alt.Chart(bars, title=alt.Title(label, subtitle=f"{subject}: {finding}"))
            .mark_bar()
            .encode(
                alt.X("share:Q").title("Share of the histogram").axis(format="%", tickCount=5),
                alt.Y("feature:N", sort=list(table.index)).title(None),
                alt.YOffset("of:N", sort=list(profiles)),
                alt.Color("of:N", scale=alt.Scale(domain=list(profiles), range=palette))
                .title(None)
                .legend(orient="bottom"),
                tooltip=["feature:N", "of:N", alt.Tooltip("share:Q", format=".1%")],
            )
        )
        column.altair_chart(chart, height=480)
