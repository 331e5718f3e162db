"""Explain: why a post scores as it does, in the desk's terms and in the paper's."""

import streamlit as st

from claimdesk.desk.shared import shared_workspace
from claimdesk.files import limits
from claimdesk.lab.influence import MOST_WORDS, Influence, word_influences
from claimdesk.lab.profiles import class_profiles, profile
from claimdesk.lab.text.parsers import parser
from claimdesk.lab.text.parses import Language, Parse
from claimdesk.lab.trained import SHIPPED_RUNS, paper_model
from claimdesk.lab.worthiness.features import Corpus
from claimdesk.results import Result
from claimdesk.text.language import is_right_to_left, language_name
from pages.parts import syntax
from pages.parts.fetching import paper_model_is_ready, parser_is_ready
from pages.parts.frame import literal
from pages.parts.session import ask_for_batch, open_batch

EXAMPLE = (
    "BREAKING: 17 children in Brackenholt died after getting the new flu vaccine, doctors say!!! "
    "#VaccineScandal"
)
LANGUAGES: dict[str, Language] = {"en": "en", "ar": "ar"}
MOST_PARSED = 300


@st.cache_resource(max_entries=32, show_spinner="Scoring…")
def scored(text: str, version: tuple[int, int]) -> tuple[Result, list[Influence]]:
    desk = shared_workspace().refitted_desk()
    return desk.rank([text])[0], word_influences(desk, text)


@st.cache_resource(max_entries=32, show_spinner="Parsing…")
def parsed(texts: tuple[str, ...], language: Language) -> list[Parse]:
    return parser(language).parse(texts)


@st.cache_resource(max_entries=32, show_spinner="Running the paper's model…")
def paper_score(text: str, language: Language) -> float:
    return float(paper_model(language).probabilities(Corpus([text], language))[0])


def show_paper_score(text: str, language: Language) -> None:
    if paper_model_is_ready(language):
        table, run = SHIPPED_RUNS[language]
        about = literal(
            f"{paper_model(language).features.about}. Models: "
            f"{'; '.join(paper_model(language).models)}."
        )
        st.metric(
            f"The paper's score (table {table}, {run})",
            f"{paper_score(text, language):.0%}",
            help=about,
            border=True,
        )


def show_syntax(text: str, language: Language) -> None:
    (parse,) = parsed((text,), language)
    st.subheader("Normalised tokens", anchor=False)
    syntax.show_tokens(text, parse, language)
    st.subheader("Dependency tree", anchor=False)
    st.caption(
        literal(
            "The highlighted arcs join two content words, and count as features. Parser: "
            f"{parser(language).about}."
        )
    )
    syntax.show_tree(parse, language, stop_words)
    st.subheader("Against the training tweets", anchor=False)
    syntax.show_histograms(
        {"This post": profile([parse], language, stop_words)} | class_profiles(language, stop_words)
    )


def explain_post() -> None:
    with (
        st.form("explain", border=False),
        st.container(horizontal=True, vertical_alignment="bottom"),
    ):
        first = st.session_state.get("post_to_explain", EXAMPLE)
        text = st.text_area(
            "A post, in English or Arabic. The example is fictional."
            if first == EXAMPLE
            else "A post, in English or Arabic",
            first,
            height=80,
            max_chars=limits.POST_CHARACTERS,
        )
        st.form_submit_button("Explain", type="primary")
    if not text.strip():
        st.info("Paste a post above, or select one on the Triage page.")
        return
    result, influences = scored(text, shared_workspace().version())
    language = LANGUAGES.get(result.language)
    ours, theirs, moving = st.columns([1, 1.3, 3.5], gap="medium")
    ours.metric("The desk's score", f"{result.score:.0%}", border=True)
    with moving:
        st.subheader("Which words move the desk's score", anchor=False)
        syntax.show_influences(influences, is_right_to_left(text))
        st.caption(
            f"Orange words raise it and blue words lower it. Each of the first {MOST_WORDS} "
            "is judged by scoring the post without it; the strongest are listed in points."
        )
    if language is None:
        theirs.info("The paper's method reads English and Arabic only.")
        return
    if parser_is_ready(language, "post"):
        show_syntax(text, language)
    with theirs:  # Last, as it is the slowest.
        show_paper_score(text, language)


def explain_batch() -> None:
    opened = open_batch()
    if opened is None:
        ask_for_batch()
        return
    with st.container(horizontal=True, vertical_alignment="bottom", gap="large"):
        language = LANGUAGES[
            st.radio("Language", list(LANGUAGES), format_func=language_name, horizontal=True)
        ]
        share = st.slider("The top is the best", 5, 50, 25, step=5, format="%d%%", width=300)
    texts = [result.text for result in opened.batch.filter(languages=[language])]
    if len(texts) < 2:
        st.info(f"This batch has fewer than two posts in {language_name(language)}.")
    elif parser_is_ready(language, "batch"):
        cut = max(1, len(texts) * share // 100)
        parts = {"The top": texts[:cut], "The rest": texts[cut:]}
        st.caption(
            f"The {cut:,} best-ranked posts against the other {len(texts) - cut:,}. At most "
            f"{MOST_PARSED} of each are parsed, evenly spread."
        )
        syntax.show_histograms(
            {
                name: profile(
                    parsed(tuple(part[:: -(-len(part) // MOST_PARSED)]), language),
                    language,
                    stop_words,
                )
                for name, part in parts.items()
            }
        )


with st.container(horizontal=True, vertical_alignment="bottom"):
    st.title("Explain", anchor=False, width="content")
    st.caption("What the models see in a post.")
    stop_words = st.toggle("Count stop words", help="The paper's best runs leave them out.")
one, whole = st.tabs(["One post", "The whole batch"], on_change="rerun", key="explain_tab")
with whole if whole.open else one:
    (explain_batch if whole.open else explain_post)()
