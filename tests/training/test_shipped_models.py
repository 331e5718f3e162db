import json
import re

import numpy as np
import pytest
from sklearn.metrics import average_precision_score
from support import needs_all_datasets, needs_datasets, records

from claimdesk import locations
from claimdesk.datasets import checkthat
from claimdesk.datasets.holdout import test_texts as held_out_texts
from claimdesk.datasets.pairs import graded_pairs, part_of
from claimdesk.encoders.encoder import SPECS
from claimdesk.encoders.pairs import PAIR_SPECS
from claimdesk.ranking.head import Head
from claimdesk.store.results import SHIPPED_MODELS
from claimdesk.training import adjustments, heads, matchers, ranker_data, verifier_data
from claimdesk.training.tower import mean_difference


def letters(text):
    """Another normalisation than the one that training uses, so that this is a real check."""
    return re.sub(r"https?://\S+|<link>|\W", "", text.lower())


def published(measure):
    figures = json.loads((locations.artifacts() / "results" / "desk.json").read_bytes())
    return {f["metric"]: f["value"] for f in figures if f["measure"] == measure}


@needs_all_datasets
def test_no_test_post_or_fact_check_is_in_any_training_set():
    training = [*ranker_data.graded_examples(), *matchers.training_queries()]
    for key in SPECS:
        training += ranker_data.tuning_tweets(key) + ranker_data.later_tweets(key)
    training += adjustments.new_posts("en") + adjustments.new_posts("ar")
    pairs = []
    for key in PAIR_SPECS:
        pairs += verifier_data.tuning_pairs(key) + verifier_data.calibration_pairs(key)
        pairs += verifier_data.settling_pairs(key)
    assert (len(training) > 40_000, len(pairs) > 8_000) == (True, True)
    tested = {letters(text) for text in held_out_texts()} - {""}
    assert not {letters(example.text) for example in training + pairs} & tested
    checks = {pair.fact_check for pair in graded_pairs() if part_of(pair.fact_check) == "test"}
    assert len(checks) > 300
    assert not checks & {pair.fact_check for pair in pairs}


@needs_datasets("checkthat2020-task1")
def test_the_command_line_reproduces_the_published_english_map():
    tweets = checkthat.english_2020("test")
    lines = "\n".join(json.dumps({"id": tweet.id, "text": tweet.text}) for tweet in tweets)
    scores = {
        record["id"]: record["score"] for record in records("rank", "-", stdin=lines.encode())
    }
    measured = average_precision_score([t.label for t in tweets], [scores[t.id] for t in tweets])
    assert measured == pytest.approx(published("english-2020")["MAP"], abs=0.015)


@needs_datasets("checkthat2020-task1", "checkthat2021-arabic")
def test_evaluate_reproduces_published_figures():
    names = ["english-2020-checkthat", "arabic-2021-checkthat", "warnings"]
    measured = records("evaluate", "--only", *names)
    for name in names:
        values = {r["metric"]: r["value"] for r in measured if r["measure"] == name}
        assert len(values) == 4
        assert values == pytest.approx(published(name), abs=0.04)


def test_each_shipped_model_has_a_card_that_names_its_data():
    folder = locations.artifacts() / "models"
    cards = {path.stem: json.loads(path.read_bytes()) for path in folder.glob("*.json")}
    covered = " ".join(card.get("encoder", "") for card in cards.values())
    assert [name for name in SHIPPED_MODELS if name not in cards and name not in covered] == []
    for name, card in cards.items():
        assert card["terms"], name
        assert card["known_failures"], name
    assert cards["ranker-english"]["terms"]["graded"].startswith("Model-labelled")


def test_a_head_learns_a_ring_and_its_words_and_survives_saving(tmp_path, monkeypatch):
    random = np.random.default_rng(0)
    hidden = random.normal(size=(600, 2))
    layers = (hidden @ random.normal(size=(2, 4608)) + random.normal(size=(600, 4608)) / 10).astype(
        "f"
    )
    labels = (np.linalg.norm(hidden, axis=1) > 1.2).astype(int)
    texts, topics = np.where(labels, "far out", "well within"), np.full(600, "ring")
    examples = heads.Examples(texts, topics, layers.reshape(600, 12, 384), labels, topics == "")
    monkeypatch.setattr(locations, "artifacts", lambda: tmp_path)
    heads.fit_head(heads.Recipe(1.0), examples[np.arange(400)]).save("ring")
    assert (
        average_precision_score(labels[400:], Head.load("ring").logits(examples.layers[400:]))
        > 0.95
    )
    outside, inside = Head.load("ring").of_words(["far out", "well within"])
    assert outside - inside > 0.9


def test_differences_side_by_side_multiply_out_to_their_mean():
    random = np.random.default_rng(0)
    each = [
        {"a.up": random.normal(size=(5, 2)), "a.down": random.normal(size=(2, 4))} for _ in "abc"
    ]
    mean = mean_difference(each)
    expected = np.mean([one["a.up"] @ one["a.down"] for one in each], axis=0)
    assert mean["a.up"] @ mean["a.down"] == pytest.approx(expected)


def test_artifacts_are_small_and_hold_no_pickle():
    files = [path for path in locations.artifacts().rglob("*") if path.is_file()]
    assert sum(path.stat().st_size for path in files) < 50_000_000
    assert {path.suffix for path in files} <= {".npz", ".json", ".csv", ".md", ".jpg"}
    for path in (path for path in files if path.suffix == ".npz"):
        with np.load(path, allow_pickle=False) as stored:
            assert all(array.dtype != object for array in stored.values())
