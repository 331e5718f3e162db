import csv
import io

import pytest
from desks import DAM, ONION, saved
from documents import CHATTER, essay
from hypothesis import given
from hypothesis import strategies as st
from support import claimdesk, records

from claimdesk import FactCheck, Match, Post, Result, Workspace
from claimdesk.formats.exports.records import EXPORTS
from claimdesk.long_posts import divided, joined
from claimdesk.text.passages import SHORT_CHARACTERS, passages

TWO_CLAIMS = essay(f"{ONION}.", f"{DAM}.")


@pytest.fixture
def checked(desk):
    desk.add([FactCheck(ONION, verdict="False"), FactCheck(DAM, verdict="Misleading")], "ours")
    return desk


@given(st.lists(st.sampled_from([*CHATTER, "Hi.", "\n", "😱 ", '"', "ok ", "x" * 99, "نعم؟ "])))
def test_passages_are_short_and_their_sentences_hold_every_word_once(pieces):
    text = " ".join(pieces * 3)
    found = passages(text)
    assert all(0 < end - start <= SHORT_CHARACTERS for start, end, _ in found)
    sentences = "".join(text[start:end] for start, end, wide in found if not wide)
    assert not found or "".join(sentences.split()) == "".join(text.split())


def test_a_tweet_is_read_whole_whatever_its_links_and_handles(sample_batch):
    tweet = f"{'@a_long_handle ' * 9}{ONION}. {DAM}. {DAM}. https://example.org/{'a' * 90}"
    assert passages(tweet) == []
    assert all(r["passage"] is None and r["claims"] == [] for r in sample_batch.records())


def test_a_buried_claim_keeps_its_score_and_finds_its_fact_check(checked):
    texts = [f"{ONION}.", essay(f"{ONION}."), essay(ONION), essay()]
    alone, buried, unended, chatter = checked.stream(texts)
    for result in (buried, unended):
        assert result.score >= 0.85 * alone.score
        assert (result.status, result.best.fact_check.claim) == ("checked", ONION)
        assert ONION in result.passage
        assert len(result.passage) < 2 * len(ONION) + 50
        assert result.group == alone.group
        assert result.notes == []
    assert buried.text == texts[1]
    assert (chatter.check_worthy, chatter.status, chatter.claims) == (False, "new", ())


def test_a_weak_match_of_an_idle_sentence_does_not_count():
    def status(score, match_score):
        match = Match(FactCheck(ONION, key="a"), match_score, 0.5, "possible")
        parts = (
            Result(part, "en", score, matches=(match,)) for part in divided([Post(1, essay())])
        )
        (result,) = joined(parts)
        return result.status

    assert [status(0.0, 0.3), status(0.0, 0.9), status(0.3, 0.3)] == ["new", "possible", "possible"]


def test_a_checked_sentence_takes_a_wider_passages_score_but_not_its_words():
    match = Match(FactCheck(ONION, key="a"), 0.99, 0.0, "checked")

    def read(part):
        if ONION not in part.text:
            return Result(part, "en", 0.0, matches=())
        return Result(part, "en", 0.9 if part.spans_sentences else 0.5, matches=(match,))

    (result,) = joined(map(read, divided([Post(1, essay(f"{ONION}."))])))
    assert (result.status, result.score, result.passage) == ("checked", 0.9, f"{ONION}.")


def test_a_buried_arabic_claim(desk):
    claim = "الأطباء يؤكدون أن قشر البصل المغلي يشفي من السكري في عشرة أيام."
    chatter = (
        "صباح الخير يا أحبابي. الجو جميل اليوم وشربنا القهوة في الحديقة. اشتقت لكم كثيرا. " * 4
    )
    desk.add([FactCheck(claim, verdict="زائف")], "ours")
    alone, buried = desk.stream([claim, f"{chatter}{claim} أتمنى لكم يوما سعيدا."])
    assert buried.score >= 0.85 * alone.score
    assert (buried.status, buried.language) == ("checked", "ar")
    assert claim in buried.passage


def test_each_claim_of_a_post_is_matched_and_decided_by_itself(checked):
    workspace = Workspace(checked)
    number = saved(workspace, [Post(1, TWO_CLAIMS, reach=50), "Lovely fog this morning"])
    batch = workspace.store.batch(number)
    assert (batch.size, batch.done, batch.scored) == (2, 2, 2)
    queue = workspace.queue(number)
    assert list(queue.batch.records()) == list(
        checked.triage(r.post for r in queue.batch).records()
    )
    claims = {entry.best.fact_check.claim: entry for entry in queue.listed("checked")}
    assert {claim: entry.post for claim, entry in claims.items()} == {
        ONION: f"{ONION}.",
        DAM: f"{DAM}.",
    }
    assert [(e.posts, e.reach, e.total_posts) for e in claims.values()] == [(1, 50, 1)] * 2

    workspace.decisions().decide([claims[ONION].key], "skip")
    workspace.decisions().judge_match(claims[DAM].key, claims[DAM].best.keys, right=False)
    post, _ = workspace.queue(number).records()
    assert {c["passage"]: (c["status"], c["decision"]) for c in post["claims"]} == {
        f"{ONION}.": ("checked", "skip"),
        f"{DAM}.": ("new", "open"),
    }
    (row,) = csv.DictReader(io.StringIO(EXPORTS["csv"].to_bytes([post]).decode("utf-8-sig")))
    assert row["text"] == TWO_CLAIMS
    assert (row["passage"], row["status"], row["match_claim"], row["match_passage"]) in (
        (f"{ONION}.", "checked", ONION, f"{ONION}."),
        (f"{DAM}.", "new", "", ""),
    )
    assert len(row["claims"].splitlines()) == 2


def test_a_saved_long_post_follows_the_library_can_be_split_off_and_leaves_nothing(workspace):
    reworded = "Doctors confirm that boiled onion peel really cures diabetes in just ten days"
    number = saved(workspace, [essay(f"{ONION}."), reworded])
    workspace.desk.add([FactCheck(ONION, verdict="False")], "ours")
    workspace.work(number)
    (entry,) = workspace.queue(number).listed()
    assert (entry.status, entry.posts) == ("checked", 2)
    workspace.decisions().split(entry.key, [essay(f"{ONION}.")])
    assert len(workspace.queue(number).listed()) == 2

    workspace.store.delete(number)
    with workspace.store.database.reading() as db:
        for table in ("posts", "results", "matches", "vectors", "members", "statements"):
            assert db.execute(f"SELECT count(*) FROM {table}").fetchone() == (0,)


@pytest.mark.parametrize("command", ["rank", "match"])
def test_the_commands_give_a_post_one_record_with_its_claims(command, checked):
    chips = "The new vaccines contain microchips that let the government track your children"
    checked.add([FactCheck(chips, verdict="False")], "ours")
    text = essay(f"{ONION}.", f"{chips}.")
    (record,) = records(command, "-", stdin=text.encode())
    assert record["text"] == text
    assert {claim["passage"] for claim in record["claims"]} == {f"{ONION}.", f"{chips}."}
    assert record["passage"] == record["claims"][0]["passage"]


def test_a_post_says_so_when_its_other_claims_have_another_status(workspace):
    workspace.desk.add([FactCheck(ONION, verdict="False"), FactCheck(DAM, verdict="True")], "ours")
    number = saved(workspace, [TWO_CLAIMS])
    (post,) = workspace.queue(number).batch
    assert (post.other_statuses, post.notes) == ({}, [])
    workspace.decisions().judge_match(post.group, post.best.keys, right=False)
    (post,) = workspace.queue(number).batch
    assert (post.status, post.other_statuses) == ("new", {"checked": 1})
    (record,) = records("batches", "show", number)
    note = "The status is that of one of its 2 claims. Others: 1 already checked."
    assert record["notes"] == post.notes == [note]
    assert b"+1 checked" in claimdesk("batches", "show", number).stdout
