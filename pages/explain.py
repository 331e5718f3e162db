"""Explain: why a post scores as it does, in the desk's terms and in the paper's."""

from collections import Counter
from collections.abc import Sequence

import streamlit as st

from claimdesk import Desk, Result
from claimdesk.desk.shared import shared_workspace
from claimdesk.files import limits
from claimdesk.lab.influence import MOST_WORDS, word_influences
from claimdesk.lab.profiles import class_profiles, profile
from claimdesk.lab.text.as_written import SMALL_ARABIC, parser_as_written
from claimdesk.lab.text.parsers import MOST_CHARACTERS
from claimdesk.lab.text.parses import Language, Parse
from claimdesk.lab.trained import SHIPPED_RUNS, paper_model
from claimdesk.lab.worthiness.features import Corpus
from claimdesk.text.language import is_right_to_left, language_name
from pages.parts.lab import syntax
from pages.parts.lab.findings import STYLE
from pages.parts.lab.model_offer import paper_model_is_ready, parser_is_ready
from pages.parts.lab.tabs import open_batch_on_same_tab, open_tab
from pages.parts.shell import address
from pages.parts.shell.frame import literal
from pages.parts.shell.markup import render
from pages.parts.shell.open_batch import OpenBatch
from pages.parts.shell.session import kept, link_to_claim
from pages.parts.shell.waiting import with_results
from pages.parts.triage import explain_link as explaining
from pages.parts.triage.batches import show_work
from pages.parts.triage.results import show_own_matches

EXAMPLE = (
    "BREAKING: The new flu vaccine killed 17 children in Brackenholt County on Monday, doctors "
    "say!!! #VaccineScandal"
)
LANGUAGES: dict[str, Language] = {"en": "en", "ar": "ar"}
# Of each part of a batch: as many as are parsed in under a second.
MOST_PARSED: dict[Language, int] = {"en": 100, "ar": 50}
TEXT = "explained text"


@st.cache_resource(max_entries=32, show_spinner="Parsing…")
def _parsed(texts: tuple[str, ...], language: Language, parser_name: str) -> list[Parse]:
    return parser_as_written(language).parse(texts)


def parsed(texts: Sequence[str], language: Language) -> list[Parse]:
    return _parsed(tuple(texts), language, parser_as_written(language).name)


def finds_entities(language: Language) -> bool:
    return parser_as_written(language).about != SMALL_ARABIC


@st.cache_resource(max_entries=32, show_spinner="Running the paper's model…")
def paper_score(text: str, language: Language) -> float:
    return float(paper_model(language).probabilities(Corpus([text], language))[0])


def count_stop_words() -> bool:
    return st.toggle(
        "Count stop words",
        help="Very common words, such as “the”. The paper's best runs leave them out.",
        key="explain stop words",
        persist_state="session",
    )


def show_paper_score(text: str, language: Language) -> None:
    st.markdown("**The paper's own model**")
    if paper_model_is_ready(language, "post"):
        model, (table, run) = paper_model(language), SHIPPED_RUNS[language]
        with st.container(horizontal=True, vertical_alignment="center"):
            score = f"{paper_score(text, language):.0%}"
            st.metric("The paper's score", score, border=True, width=170)
            st.caption(
                literal(
                    f"{model.features.about} (table {table}, {run}). It answers CheckThat!'s "
                    f"question, which also counts routine news. Models: {'; '.join(model.models)}."
                )
            )
        if language == "en":
            st.caption("It counts its grammar on these words, as ekphrasis prepares them:")
            syntax.show_normalised(text)


def show_syntax(text: str, language: Language) -> None:
    (parse,), stop_words = parsed((text,), language), count_stop_words()
    if not parse:
        st.info("This post has no words to parse.")
        return
    st.markdown("**How the words hang together**")
    st.caption(
        literal(
            "Each arrow points to a word, and names its role. A blue one joins two content words, "
            f"and counts as a dependency pair. Parsed as written, by "
            f"{parser_as_written(language).about}."
        )
    )
    syntax.show_tree(parse, language, stop_words)
    st.markdown("**Against the training tweets**")
    own = {"This post": profile([parse], language, stop_words)}
    profiles = own | class_profiles(language, stop_words)
    syntax.show_histograms(profiles, finds_entities(language), is_one_post=True)


def show_papers_view(result: Result) -> None:
    st.subheader("What the paper's method sees", anchor=False)
    text, language = result.claim, LANGUAGES.get(result.language)
    if language is None:
        st.info("The paper's method reads English and Arabic only.")
    else:
        if len(text) > (most := MOST_CHARACTERS[language]):
            st.warning(f"It reads only the first {most:,} of these {len(text):,} characters.")
        if parser_is_ready(language):
            show_syntax(text, language)
        show_paper_score(text, language)


def show_reasons(desk: Desk, result: Result, state: object) -> None:
    with st.container(horizontal=True, wrap=False):
        st.metric("The desk's score", f"{result.score:.0%}", border=True, width=150)
        st.html(render("syntax.html", "reasons", result, desk.ranker.threshold(result.language)))
    if result.passage:
        st.caption(
            f"The post has {len(result.text):,} characters. This passage earned its score or its "
            "match, and all below is about the passage."
        )
    if result.post.paragraph:
        st.caption("In a document, figures raise a sentence's score, and questions lower it.")
    with st.spinner("Weighing the words…"):
        influences = kept(
            "influences", (result.claim, state), lambda: word_influences(desk, result.claim)
        )
    st.markdown("**The words that moved it**")
    syntax.show_influences(influences, is_right_to_left(result.claim))
    is_cut = len(result.claim.split()) > MOST_WORDS
    cut = f" Only the first {MOST_WORDS} words are weighed." if is_cut else ""
    st.caption(
        "Orange words raise the score and blue words lower it, as found by scoring the post "
        f"without each. The strongest are listed in points.{cut}"
    )


def forget_link() -> None:
    address.go_to(address.without(*explaining.PARTS))


def ask_for_text(linked: Result | None) -> str:
    if linked:
        st.session_state[TEXT] = linked.text
    is_example = st.session_state.setdefault(TEXT, EXAMPLE) == EXAMPLE
    with st.container(horizontal=True, vertical_alignment="bottom"):
        text = st.text_area(
            "A post, in English or Arabic" + (". The example is fictional." if is_example else ""),
            height=68,
            key=TEXT,
            persist_state="session",
            on_change=forget_link,
        )
        st.button("Explain", type="primary")
    return text


def explain_post(opened: OpenBatch | None) -> None:
    is_linked = "row" in st.query_params
    linked = explaining.linked_post(opened) if opened and is_linked else None
    if is_linked and not linked:
        if opened and opened.saved.state != "done":
            st.info("This post has not been read yet.")
            show_work(opened)
        else:
            st.warning("The post that this link names is not here. Choose one on the Triage page.")
        st.button("Explain another post", on_click=forget_link)
        return
    text = ask_for_text(linked)
    if not text.strip():
        st.info("Paste a post above, or choose one on the Triage page.")
        return
    if len(text) > limits.POST_CHARACTERS:
        st.error(
            f"This has {len(text):,} characters, and a post may have {limits.POST_CHARACTERS:,}. "
            "Shorten it, or upload it as a document on the Triage page."
        )
        return
    workspace = opened.workspace if opened and linked else shared_workspace()
    desk, library = workspace.refitted_desk(), workspace.desk.library
    state = library.database.path, library.revision, workspace.version()
    with st.spinner("Scoring…"):
        result = linked or kept("explained", (text, state), lambda: desk.triage([text])[0])
    why, match = st.columns([1.15, 1], gap="medium")
    with why:
        st.subheader("Why the desk gave this score", anchor=False)
        show_reasons(desk, result, state)
    with match:
        st.subheader("Whether it has been checked", anchor=False)
        if opened and opened.is_sample:
            st.caption(
                "In the sample's **fictional** library."
                if linked
                else "In your own library, not the sample's."
            )
        if result.matches or len(library):
            show_own_matches(result, unfold=False)
        else:
            st.info("Your library is empty. Add fact-checks on the Library page.")
        if opened and linked and linked.group:
            link_to_claim(
                workspace,
                opened.queue().by_key[linked.group].batch,
                linked.group,
                "Open its claim in the queue →",
            )
    show_papers_view(result)


def evenly_spread(texts: Sequence[str], most: int) -> list[str]:
    count = min(most, len(texts))
    return [texts[number * len(texts) // count] for number in range(count)]


def explain_batch(opened: OpenBatch) -> None:
    counts = Counter(result.language for result in opened.batch)
    offered = [code for code, count in counts.most_common() if code in LANGUAGES and count > 1]
    if not offered:
        st.info("This needs two posts in English, or two in Arabic. Triage more posts.")
        return
    with st.container(horizontal=True, vertical_alignment="bottom", gap="large"):
        code = st.radio(
            "Language",
            offered,
            format_func=language_name,
            horizontal=True,
            key=f"explain language {opened.label}",
            persist_state="session",
        )
        share = st.slider(
            "How much of the batch is the top",
            min_value=5,
            max_value=50,
            value=25,
            step=5,
            format="%d%%",
            width=300,
            key="explain share",
            persist_state="session",
        )
        language, stop_words = LANGUAGES[code], count_stop_words()
    texts = [result.claim for result in opened.batch.filter(languages=[language])]
    if parser_is_ready(language):
        cut = max(1, len(texts) * share // 100)
        parts = {"The top": texts[:cut], "The rest": texts[cut:]}
        st.caption(
            f"The {cut:,} best-ranked posts against the other {len(texts) - cut:,}. At most "
            f"{MOST_PARSED[language]} of each are parsed, evenly spread."
        )
        profiles = {}
        for name, part in parts.items():
            parses = parsed(evenly_spread(part, MOST_PARSED[language]), language)
            profiles[name] = profile(parses, language, stop_words)
        syntax.show_histograms(profiles, finds_entities(language))


st.html(STYLE)
with st.container(horizontal=True, vertical_alignment="bottom"):
    st.title("Explain", anchor=False, width="content")
    st.caption("Why a post scores as it does.")
opened = open_batch_on_same_tab()
name, tab = open_tab(["One post", "The whole batch"])
with tab:
    if name == "One post":
        explain_post(opened)
    elif ready := with_results(opened):
        explain_batch(ready)
