"""Offering to fetch a lab model that is missing, while the rest of the page still works."""

from collections.abc import Callable

import streamlit as st

from claimdesk.lab.models import require_lab
from claimdesk.lab.text.parsers import has_parser, parser
from claimdesk.lab.text.parses import Language
from claimdesk.lab.trained import has_paper_model, paper_model
from claimdesk.lab.worthiness.features import Corpus
from claimdesk.progress import Progress
from pages.parts.frame import progress_bar, refusals

_PARSERS = {
    "en": "spaCy's English parser is not here yet (15 MB).",
    "ar": (
        "Stanza's Arabic models are not here yet. If they cannot be downloaded, a small "
        "stand-in is trained, which takes some minutes."
    ),
}
_ENCODERS = {
    "en": "The paper's model needs bert-large-uncased (1.3 GB) and spaCy's parser.",
    "ar": "The paper's Arabic model needs a multilingual sentence-transformer (0.5 GB).",
}


def _offer(
    ready: Callable[[], bool], why: str, label: str, key: str, fetch: Callable[[Progress], object]
) -> bool:
    with refusals():
        require_lab()
        if ready():
            return True
        st.info(why)
        if st.button(label, key=key, icon=":material/cloud_download:"):
            with progress_bar("Fetching") as progress:
                fetch(progress)
            st.rerun()
    return False


def parser_is_ready(language: Language, place: str) -> bool:
    return _offer(
        lambda: has_parser(language),
        _PARSERS[language],
        "Fetch the parser",
        f"parser_{place}",
        lambda progress: parser(language, progress),
    )


def paper_model_is_ready(language: Language) -> bool:
    def fetch(progress: Progress) -> object:
        return paper_model(language).probabilities(Corpus(["1"], language, progress))

    return _offer(
        lambda: has_paper_model(language),
        _ENCODERS[language],
        "Fetch the paper's model",
        "paper_model",
        fetch,
    )
