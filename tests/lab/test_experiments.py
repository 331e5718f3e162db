import json
import re
from collections import Counter
from functools import partial
from hashlib import md5

import numpy as np
import pytest
from sklearn.metrics import average_precision_score
from support import ROOT, claimdesk, needs_all_datasets, needs_datasets, records, refusal, serving

from claimdesk import ClaimdeskError, FactCheck
from claimdesk.encoders.encoder import MULTILINGUAL
from claimdesk.lab import models, sentences
from claimdesk.lab.experiments import Retrieved, rank_test_tweets
from claimdesk.lab.models import Choice, fetch_transformer
from claimdesk.lab.outcomes import TABLES, table_outcomes
from claimdesk.lab.runs import PAPER_RUNS
from claimdesk.lab.stand_ins import stand_ins_in_use, why_standing_in
from claimdesk.lab.text import stanza_training
from claimdesk.lab.text.parsers import STANZA, has_parser, parser
from claimdesk.lab.trained import RunMatcher, RunRanker, paper_model, trained_path, trained_runs
from claimdesk.lab.worthiness.features import Features
from claimdesk.lab.worthiness.model import Task, split_tweets
from claimdesk.lab.worthiness.svm import Grid
from claimdesk.text.cleaning import wording


def test_experiments_lists_the_22_runs_each_measured_and_the_docs_agree():
    listed = records("experiments")
    assert Counter(record["table"] for record in listed) == {3: 11, 4: 3, 5: 8}
    assert [(r["table"], r["run"]) for r in listed] == [(run.table, run.name) for run in PAPER_RUNS]
    manual = (ROOT / "docs" / "lab.md").read_text(encoding="utf-8")
    for record in listed:
        assert record["metric"] == {3: "MAP", 4: "P@30", 5: "MAP@5"}[record["table"]]
        assert 0 < record["low"] < record["measured"] < record["high"] <= 1
        assert record["models"]
        # Ours, and the paper's in brackets, on the one line of the manual that describes the run.
        start = f"| {record['about']} | {record['run']} |"
        (line,) = [line for line in manual.splitlines() if line.startswith(start)]
        pairs = re.findall(r"(\d\.\d+) \((\d\.\d+)\)", line)
        printed = dict(zip(TABLES[record["table"]].columns, pairs, strict=True))
        ours = record.get("cross-validated MAP 2020", record["measured"])
        assert tuple(map(float, printed[record["metric"]])) == pytest.approx(
            (ours, record["paper"]), abs=0.0006
        )
    assert all(
        set(TABLES[table].columns) <= set(o.figures)
        for table in TABLES
        for o in table_outcomes(table)
    )


def test_task_two_is_exported_with_tabs_rank_one_and_no_exponent():
    exported = Retrieved(table_outcomes(5)[0], {"7": [("12", 0.0), ("3", 1e6)]}).official_lines()
    assert list(exported) == [
        "7\tQ0\t12\t1\t1.0000000000\tRun-1\n",
        "7\tQ0\t3\t1\t0.0000010000\tRun-1\n",
    ]


def test_a_stand_in_is_used_and_named_when_the_papers_model_cannot_be_had(monkeypatch):
    monkeypatch.delenv("CLAIMDESK_LAB_STAND_INS")
    choice = Choice("trial", "/no/such/model", str(MULTILINGUAL.model.folder()))
    assert choice.describe(choice.resolve(fetch_transformer)).endswith(
        "(stand-in for /no/such/model)"
    )
    assert choice.settled() == choice.stand_in
    assert "/no/such/model" in choice.failure()


def test_a_failed_download_of_the_parser_keeps_its_cause_and_can_be_tried_again(
    tmp_path, monkeypatch
):
    import stanza

    names = ("tokenize", "mwt", "pos", "lemma", "depparse", "ner")
    models = {name: {"padt": {"md5": md5(b"weights").hexdigest()}} for name in names}
    catalogue = {"ar": models | {"packages": {"default": dict.fromkeys(names, "padt")}}}
    is_down = True

    def publisher(request):
        if is_down:
            return 503, b""
        return 200, json.dumps(catalogue).encode() if ".json" in request.path else b"weights"

    monkeypatch.setenv("CLAIMDESK_CACHE", str(tmp_path))
    assert "No stand-in is in use" in claimdesk("experiments", "--retry-models").stderr
    STANZA.take_stand_in(lambda name: None)
    with serving(publisher) as url:
        addresses = {"resources_url": url, "model_url": url + "/{filename}"}
        monkeypatch.setattr(stanza, "download", partial(stanza.download, **addresses))
        assert "503 Server Error" in refusal("experiments", "--retry-models")
        assert "503 Server Error" in why_standing_in(STANZA)
        assert list(stand_ins_in_use()) == [STANZA]
        is_down = False
        assert "Now using Stanza's" in claimdesk("experiments", "--retry-models").stderr
    assert (STANZA.settled(), STANZA.failure(), has_parser("ar")) == (STANZA.paper, None, True)


def test_a_model_that_was_chosen_under_a_name_that_has_changed_meaning_is_chosen_again():
    old = Choice("renamed", "sentence-transformers/distiluse-base-multilingual-cased")
    old.take_paper(lambda name: None)
    assert Choice("renamed", f"{old.paper}-v1").resolve(lambda name: None) == f"{old.paper}-v1"


@needs_all_datasets
@pytest.mark.parametrize("language", ["en", "ar"])
def test_the_labs_splits_share_no_tweet(language):
    train, dev, test = (
        {wording(t.text) for t in tweets} for tweets in split_tweets(language).values()
    )
    assert not train & dev
    assert not (train | dev) & test
    # The sizes with which the tables were measured.
    assert (len(train), len(dev)) == {"en": (632, 131), "ar": (1347, 149)}[language]


@needs_all_datasets
def test_a_combination_is_trained_exported_and_used_to_rank(small_vectors, desk):
    features = Features(("word2vec", "fasttext"), pos=True, dependencies="triplets", entities=True)
    task = Task("en")
    trained = rank_test_tweets("custom-abc", features, task, Grid((100, 95), 4))
    trained.model.save(trained_path(3, "custom-abc"))
    assert trained_runs()["custom-abc"] == features
    labels = [tweet.label for tweet in trained.tweets]
    assert trained.outcome.measured == pytest.approx(
        average_precision_score(labels, trained.scores)
    )
    assert all(
        re.fullmatch(r"covid-19\t\d+\t-?\d+\.\d+\tcustom-\w+\n", line)
        for line in trained.official_lines()
    )

    ranked = desk.using(ranker=RunRanker.named(trained.outcome.run)).rank(
        [t.text for t in trained.tweets[:20]] + ["صباح الخير"]
    )
    assert [r.post.row - 1 for r in ranked.filter(languages=["en"])] == np.argsort(
        -trained.scores[:20]
    ).tolist()
    probabilities = trained.model.probabilities(task.corpora["dev"])
    assert probabilities.mean() == pytest.approx(task.labels("dev").mean(), abs=0.01)
    assert {r.model for r in ranked} == {f"3/{trained.outcome.run}", "arabic"}


def test_the_shipped_arabic_run_and_a_retrieval_run_work_as_models(
    desk, small_sentence_model, monkeypatch
):
    assert paper_model("ar").sources == [models.MULTILINGUAL.paper]
    monkeypatch.setattr(sentences, "fetch_transformer", lambda name: small_sentence_model)
    (result,) = desk.using(ranker=RunRanker.named("4/Run-3")).rank(["ارتفع سعر الخبز بنسبة 40٪"])
    assert result.model == "4/Run-3"
    assert 0 < result.score < 1
    desk.add(
        [FactCheck("Onions cure diabetes", "1"), FactCheck("The dam will fail", "2", "Dam")], "a"
    )
    (record,) = records(
        "match", "-", "--model", "Run-2", stdin=b"They say the dam is about to break"
    )
    assert [match["id"] for match in record["matches"]] == ["2", "1"]
    assert record["status"] == "possible"


def test_an_unknown_or_untrained_run_is_refused_with_the_way_to_train_it(desk):
    assert "Choose from: Run-1," in refusal("rank", "-", "--model", "Run-9", stdin=b"a post")
    with pytest.raises(ClaimdeskError, match="claimdesk experiments --train 3/Run-3"):
        RunRanker.named("Run-3")
    with pytest.raises(ClaimdeskError, match="claimdesk experiments --train 5/Run-1"):
        RunMatcher.named("Run-1", desk.library)


@needs_datasets("ud-arabic-pud")
def test_the_stand_in_stanza_pipeline_trains_and_parses(tmp_path, monkeypatch):
    """Two steps of training: enough to run the real Stanza code, not to parse well."""
    monkeypatch.setenv("CLAIMDESK_CACHE", str(tmp_path))
    for processor, (module, arguments) in stanza_training._TRAINING.items():
        brief = re.sub(r"(steps|interval) \d+", r"\1 2", arguments)
        monkeypatch.setitem(stanza_training._TRAINING, processor, (module, brief))
    assert not has_parser("ar")
    parse, empty = parser("ar").parse(["@demo أعلنت الحكومة في المدينة", "https://example.org"])
    assert has_parser("ar")
    assert "".join(token.text for token in parse).replace(" ", "") == "أعلنتالحكومةفيالمدينة"
    assert any(token.head == position for position, token in enumerate(parse))
    assert empty == []
