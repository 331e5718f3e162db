"""The switches of the Ablations page, and training a combination that was not measured."""

from typing import get_args

import streamlit as st

from claimdesk.lab import switches
from claimdesk.lab.models import require_lab
from claimdesk.lab.outcomes import Outcome
from claimdesk.lab.worthiness.features import EMBEDDINGS, Dependencies, Features
from claimdesk.sources.downloads import has_dataset
from claimdesk.text.language import language_name
from pages.parts import lab_charts
from pages.parts.cards import show_sentence, table_text
from pages.parts.figures import CONFIG
from pages.parts.frame import literal, progress_bar
from pages.parts.report import SWITCH_NOTE

# The other years' sets are needed to keep their test tweets out of training.
_DATASETS = (
    "checkthat2020-task1",
    "checkthat2020-task2",
    "checkthat2020-arabic",
    "checkthat2021-arabic",
    "checkthat2021-retrieval",
    "checkthat2022",
)


def _label(embedding: str) -> str:
    return EMBEDDINGS[embedding].label


def _syntax_switches(embeddings: tuple[str, ...], place: str) -> Features:
    with st.container(horizontal=True, vertical_alignment="bottom", gap="large"):
        stop_words = st.toggle("Keep stop words", key=f"{place}_stop", persist_state="session")
        pos = st.toggle("Parts of speech", True, key=f"{place}_pos", persist_state="session")
        entities = st.toggle("Entities", key=f"{place}_entities", persist_state="session")
        dependencies: Dependencies = st.segmented_control(
            "Dependencies",
            get_args(Dependencies),
            default="pairs",
            required=True,
            format_func=str.capitalize,
            key=f"{place}_dependencies",
            persist_state="session",
        )
        scaling = st.segmented_control(
            "Divide histograms by their",
            ["Sum", "Maximum"],
            default="Sum",
            required=True,
            key=f"{place}_scaling",
            persist_state="session",
        )
    return Features(
        embeddings, pos, dependencies, entities, stop_words, "sum" if scaling == "Sum" else "max"
    )


def _show_effect(sentence: str, before: Outcome, after: Outcome, note: str = "") -> None:
    show_sentence(sentence)
    pair = {"Run-1": before, "Your choice": after}
    left, right = st.columns(2, gap="large")
    left.plotly_chart(lab_charts.comparison_chart(pair), theme=None, config=CONFIG)
    left.caption(literal(f"{note} Models: {'; '.join(after.models)}."))
    right.plotly_chart(lab_charts.precision_recall(pair), theme=None, config=CONFIG)


def show_switches() -> Features:
    with st.container(horizontal=True, vertical_alignment="bottom", gap="large"):
        embedding = st.selectbox(
            "Embedding",
            switches.SWITCHED_EMBEDDINGS,
            format_func=_label,
            width=340,
            key="switch_embedding",
            persist_state="session",
        )
        ensemble = st.toggle(
            "Ensemble",
            True,
            key="switch_ensemble",
            persist_state="session",
            help=(
                "The paper's three BERT poolings, or its three GloVe sizes, in place of the "
                "one chosen"
            ),
        )
        if ensemble:
            members = "; ".join(map(_label, switches.ensemble_of(embedding)))
            st.caption(f"Averaging: {members}.")
    features = _syntax_switches(
        switches.ensemble_of(embedding) if ensemble else (embedding,), "switch"
    )
    _show_effect(
        switches.effect_of(features),
        switches.measured(switches.BASELINE),
        switches.measured(features),
        SWITCH_NOTE,
    )
    return features


def show_training() -> None:
    if missing := [name for name in _DATASETS if not has_dataset(name)]:
        st.info(
            literal(
                f"Training needs these data sets in CLAIMDESK_DATASETS: {', '.join(missing)}. "
                "docs/models.md says where to get them."
            )
        )
        return
    require_lab()
    from claimdesk.lab.custom import train_custom
    from claimdesk.lab.worthiness.svm import COARSE_GRID, FULL_GRID

    with st.container(horizontal=True, vertical_alignment="bottom", gap="large"):
        language = st.segmented_control(
            "Language", ["en", "ar"], default="en", required=True, format_func=language_name
        )
        offered = [key for key, embedding in EMBEDDINGS.items() if embedding.language == language]
        embeddings = st.multiselect(
            "Embeddings (two or more make an ensemble)", offered, offered[:1], format_func=_label
        )
        grids = {str(grid): grid for grid in (COARSE_GRID, FULL_GRID)}
        grid = grids[st.segmented_control("Grid", grids, default=str(COARSE_GRID), required=True)]
    features = _syntax_switches(tuple(embeddings), "train")
    st.caption(
        "The first time, the pretrained models are fetched (bert-large-uncased is 1.3 GB) "
        "and the tweets are encoded, which takes some minutes."
    )
    if st.button("Train and compare with Run-1", type="primary", disabled=not embeddings):
        with progress_bar("Preparing the tweets") as progress:
            st.session_state["comparison"] = train_custom(features, grid, progress)
    if comparison := st.session_state.get("comparison"):
        before, after = comparison.baseline, comparison.trained
        changed = switches.changes(before.model.features, after.model.features)
        _show_effect(
            switches.sentence(changed, before.outcome, after.outcome), before.outcome, after.outcome
        )
        st.subheader("The tweets that moved most", anchor=False)
        rows = [
            {
                "Run-1's rank": move.before,
                "New rank": move.after,
                "Check-worthy": bool(move.tweet.label),
                "Tweet": table_text(move.tweet.text),
            }
            for move in comparison.moved_most()
        ]
        st.dataframe(
            rows, hide_index=True, column_config={"Tweet": st.column_config.TextColumn(width=900)}
        )
        st.caption(f"To use this model: `claimdesk rank FILE --model {after.outcome.run}`")
