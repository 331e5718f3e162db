"""What the parser found, for the Explain page."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import altair as alt
import pandas as pd
import streamlit as st

from claimdesk.lab.influence import Influence
from claimdesk.lab.profiles import KINDS, Profile
from claimdesk.lab.text import english
from claimdesk.lab.text.parses import Language, Parse
from claimdesk.lab.text.tags import feature_name
from claimdesk.lab.worthiness.syntax import Kind, counted_arcs
from pages.parts.lab.tree import tree_html
from pages.parts.shell import colours
from pages.parts.shell.markup import render

_BARS, _BAR_PIXELS = 10, 12
_MEANINGS: dict[Kind, str] = {
    "pos": "The kinds of word",
    "entities": "Names, dates and amounts",
    "pairs": "A kind of word, with its role",
}
_COLOURS = {"own": colours.BLUE, "worthy": colours.WORTHY, "other": colours.OTHER}


@dataclass(frozen=True)
class _Chip:
    text: str
    note: str = ""
    dim: bool = False


def _show_chips(chips: list[_Chip], right_to_left: bool, style: str = "") -> None:
    st.html(render("syntax.html", "chips", chips, right_to_left, style))


def show_influences(influences: Sequence[Influence], right_to_left: bool) -> None:
    strongest = max([0.05, *(abs(influence.effect) for influence in influences)])

    def shade(influence: Influence) -> str:
        colour = colours.WORTHY if influence.effect > 0 else colours.SKY
        return f"{colour}{int(220 * abs(influence.effect) / strongest):02x}"

    shaded = [(influence, shade(influence)) for influence in influences]
    st.html(render("syntax.html", "influences", shaded, right_to_left))
    strongest_first = sorted(influences, key=lambda influence: -abs(influence.effect))
    top = [each for each in strongest_first[:6] if round(100 * each.effect)]
    chips = [_Chip(each.word, f"{100 * each.effect:+.0f}") for each in top]
    _show_chips(chips, right_to_left)


def show_normalised(text: str) -> None:
    chips = [_Chip(token, dim=english.is_tag(token)) for token in english.normalise(text)]
    _show_chips(chips, False, "cd-normalised")


def show_tree(parse: Parse, language: Language, stop_words: bool) -> None:
    counted = counted_arcs(parse, stop_words)
    st.html(tree_html(parse, counted, language == "ar"))
    pairs = defaultdict(list)
    for child in (parse[position] for position in counted):
        name = feature_name("pairs", f"{child.pos} {child.relation}")
        pairs[name].append(f"{child.text} · {parse[child.head].text}")
    if pairs:
        _show_chips([_pair_chip(*pair) for pair in pairs.items()], False, "cd-pairs")
    else:
        st.caption("No arc in this post joins two content words, so none counts.")


def _pair_chip(name: str, uses: list[str]) -> _Chip:
    distinct = list(dict.fromkeys(uses))
    examples = ", ".join(distinct[:3]) + (", …" if len(distinct) > 3 else "")
    return _Chip(f"{name} ×{len(uses)}" if len(uses) > 1 else name, examples)


def bars(profiles: Mapping[str, Profile], kind: Kind, all_of_first: bool) -> pd.DataFrame:
    """The commonest features by their plain names, with a column for each profile."""
    table = pd.DataFrame({name: profile[kind] for name, profile in profiles.items()}).fillna(0)
    table = table.groupby(lambda feature: feature_name(kind, feature)).sum()
    table = table.loc[table.max(axis=1).sort_values(ascending=False, kind="stable").index]
    own = table.index[table.iloc[:, 0] > 0] if all_of_first else table.index[:0]
    others = [name for name in table.index if name not in own][: max(0, _BARS - len(own))]
    return table.loc[[*own, *others]]


def _histogram(table: pd.DataFrame, scale: alt.Scale) -> alt.Chart:
    rows = table.reset_index(names="feature").melt("feature", var_name="of", value_name="share")
    chart: alt.Chart = (
        alt.Chart(rows)
        .mark_bar()
        .encode(
            alt.X("share:Q").title("Share of the count").axis(format="%", tickCount=4),
            alt.Y("feature:N", sort=list(table.index))
            .title(None)
            .axis(labelLimit=210, labelOverlap=False),
            alt.YOffset("of:N", sort=list(table.columns)),
            alt.Color("of:N", scale=scale).legend(None),
            tooltip=["feature:N", "of:N", alt.Tooltip("share:Q", format=".1%")],
        )
    )
    return chart


def show_histograms(
    profiles: Mapping[str, Profile], with_entities: bool, is_one_post: bool = False
) -> None:
    """One chart for each kind of feature. The first profile is the one being explained."""
    subject, *_, reference = profiles
    roles = dict(zip(list(_COLOURS)[-len(profiles) :], profiles, strict=True))
    st.html(render("lab.html", "legend", roles))
    scale = alt.Scale(domain=list(profiles), range=[_COLOURS[role] for role in roles])
    kinds = [kind for kind in KINDS if with_entities or kind != "entities"]
    for column, kind in zip(st.columns(len(kinds)), kinds, strict=True):
        table = bars(profiles, kind, is_one_post)
        if not table.to_numpy().any():
            column.caption(f"{KINDS[kind]}: the parser found none.")
            continue
        gaps = table[subject] - table[reference]
        finding = "None stands out"
        if gaps.max() > 0:
            finding = f"{subject}: more “{gaps.idxmax()}” than {reference.lower()}"
        if is_one_post and not table[reference].any():
            finding = "The training tweets' parser finds none"
        # Not the chart's own subtitle, which does not follow the theme.
        column.html(render("syntax.html", "heading", KINDS[kind], [_MEANINGS[kind], finding]))
        height = 70 + len(profiles) * _BAR_PIXELS * max(len(table), _BARS)
        column.altair_chart(_histogram(table, scale), height=height)
    if not with_entities:
        st.caption(
            "There is no chart of entities, as this parser learnt from sentences in which none are "
            "marked. Stanza's Arabic parser finds them, and comes with the rest of the lab."
        )
