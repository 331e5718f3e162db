import json
import re

import numpy as np
import pytest
from sklearn.metrics import average_precision_score
from support import needs_all_datasets, needs_datasets, records

from claimdesk import locations
from claimdesk.datasets import checkthat
from claimdesk.ranking.head import Head
from claimdesk.training import heads, matchers, rankers


def letters(text):
    """Another normalisation than the one that training uses, so that this is a real check."""
    return re.sub(r"https?://\S+|<link>|\W", "", text.lower())


def published(measure):
    figures = json.loads((locations.artifacts() / "results" / "desk.json").read_bytes())
    return {f["metric"]: f["value"] for f in figures if f["measure"] == measure}


@needs_all_datasets
def test_no_test_tweet_is_in_any_training_set():
    tests = checkthat.english_2020("test") + checkthat.arabic_2021("test")
    tests += [
        t
        for language in checkthat.LANGUAGES_2022
        for t in checkthat.checkthat_2022(language, "test")
    ]
    queries = checkthat.queries_2020("test") + checkthat.test_queries_2021()
    tweets = [tweet for name in rankers.PLANS for tweet in rankers.training_tweets(name)]
    training = [*tweets, *rankers.debate_sentences(), *matchers.training_queries()]
    assert len(training) > 20_000
    assert not {t.id for t in tweets} & {t.id for t in tests}
    assert not {letters(t.text) for t in training} & {letters(t.text) for t in [*tests, *queries]}


@needs_datasets("checkthat2020-task1")
def test_the_command_line_reproduces_the_published_english_map():
    tweets = checkthat.english_2020("test")
    lines = "\n".join(json.dumps({"id": tweet.id, "text": tweet.text}) for tweet in tweets)
    scores = {
        record["id"]: record["score"] for record in records("rank", "-", stdin=lines.encode())
    }
    measured = average_precision_score([t.label for t in tweets], [scores[t.id] for t in tweets])
    assert measured == pytest.approx(published("english-2020")["MAP"], abs=0.015)


@needs_datasets("checkthat2020-task1")
def test_evaluate_reproduces_published_figures():
    names = ["english-2020", "warnings"]
    measured = records("evaluate", "--only", *names)
    for name in names:
        values = {r["metric"]: r["value"] for r in measured if r["measure"] == name}
        assert values == pytest.approx(published(name), abs=0.04)


def test_each_shipped_model_has_a_card():
    for name in [
        "grouping",
        "matcher-english",
        "matcher-multilingual",
        *(f"ranker-{n}" for n in rankers.PLANS),
    ]:
        card = json.loads((locations.artifacts() / "models" / f"{name}.json").read_bytes())
        assert all(card[part] for part in ("encoder", "terms", "calibration", "known_failures"))


def test_a_head_learns_a_ring_and_survives_saving(tmp_path, monkeypatch):
    random = np.random.default_rng(0)
    hidden = random.normal(size=(600, 2))
    layers = (hidden @ random.normal(size=(2, 768)) + random.normal(size=(600, 768)) / 10).astype(
        "f"
    )
    labels = (np.linalg.norm(hidden, axis=1) > 1.2).astype(int)
    examples = heads.Examples(
        layers.reshape(600, 2, 384), labels, np.zeros(600, bool), np.zeros(600)
    )
    monkeypatch.setattr(locations, "artifacts", lambda: tmp_path)
    heads.fit_head(heads.Recipe((1, 2), 1.0), examples[np.arange(400)]).save("ring")
    assert (
        average_precision_score(labels[400:], Head.load("ring").logits(examples.layers[400:]))
        > 0.95
    )


def test_artifacts_are_small_and_hold_no_pickle():
    files = [path for path in locations.artifacts().rglob("*") if path.is_file()]
    assert sum(path.stat().st_size for path in files) < 30_000_000
    assert {path.suffix for path in files} <= {".npz", ".json", ".csv", ".md"}
    for path in (path for path in files if path.suffix == ".npz"):
        with np.load(path, allow_pickle=False) as stored:
            assert all(array.dtype != object for array in stored.values())
