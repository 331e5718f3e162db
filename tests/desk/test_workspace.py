import json

import numpy as np
import pytest
from support import SAMPLE, claimdesk, records

from claimdesk import ClaimdeskError, FactCheck, Post, read_fact_checks, read_posts
from claimdesk.errors import ConflictError
from claimdesk.queue.brief import brief_html
from claimdesk.queue.claims import Weights
from claimdesk.queue.learning import propose
from claimdesk.queue.misses import Review

DAM = "The Orrin dam has not been inspected since 2009 and could fail this spring"
DAM_AGAIN = "Engineers warn the Orrin dam could fail this spring, it has not been inspected"
ONION = "Doctors confirm that boiled onion peel cures diabetes in ten days"
FOG = "Lovely fog over the harbour this morning"


def saved(workspace, posts):
    number = workspace.save(posts)
    workspace.work(number)
    return number


def entry(workspace, number, word):
    (found,) = workspace.queue(number).listed(search=word)
    return found


def test_a_saved_batch_gives_what_an_unsaved_one_does(workspace):
    workspace.desk.add(read_fact_checks(SAMPLE / "fact-checks.csv").checks, "sample")
    posts = read_posts(SAMPLE / "posts.csv")
    number = saved(workspace, posts)
    kept, fresh = (
        sorted(batch, key=lambda result: result.post.row)
        for batch in (workspace.queue(number).batch, workspace.desk.triage(posts))
    )
    for ours, theirs in zip(kept, fresh, strict=True):
        assert (ours.post, ours.status, ours.group) == (theirs.post, theirs.status, theirs.group)
        assert ours.score == pytest.approx(theirs.score, abs=1e-4)
        assert ours.best.score == pytest.approx(theirs.best.score, abs=1e-4)
        # Posts whose scores are all but equal may change places.
        assert ours.rank == theirs.rank or any(
            other is not ours and abs(other.score - ours.score) < 2e-4 for other in kept
        )
    assert workspace.store.report(number) == posts.report


def test_a_decision_follows_its_claim_and_only_new_posts_are_scored(workspace):
    monday = saved(workspace, [DAM, FOG])
    workspace.decisions("A").decide([entry(workspace, monday, "dam").key], "check")
    tuesday = saved(workspace, [FOG, DAM_AGAIN, ONION])
    assert workspace.store.batch(tuesday).scored == 2
    dam, onion = (entry(workspace, tuesday, word) for word in ("dam", "onion"))
    assert (dam.decision, dam.badges) == ("check", [])
    assert (onion.decision, onion.badges) == ("open", ["First seen"])


def test_results_of_other_models_are_not_reused(workspace):
    saved(workspace, [DAM])
    with workspace.store.database.writing() as db:
        db.execute("UPDATE results SET models = 'older'")
        db.execute("UPDATE vectors SET vector = x'0000'")
    assert workspace.store.batch(saved(workspace, [DAM_AGAIN, DAM])).scored == 2


def test_badges_and_weights_show_growth_reach_and_a_debunked_claim_that_is_back(workspace):
    workspace.desk.add([FactCheck(ONION, verdict="False")], "ours")
    first = [Post(1, ONION, "1", date="2026-03-01"), Post(2, FOG, "2", date="2026-03-01")]
    saved(workspace, first)
    surge = [Post(0, ONION, f"x{n}", date="2026-03-02") for n in range(5)]
    number = saved(workspace, [*first, *surge, Post(0, DAM), Post(0, "Hello", reach=10**30)])
    onion, queue = entry(workspace, number, "onion"), workspace.queue(number)
    assert onion.badges == ["Growing", "Debunked, back"]
    assert onion.sightings.days == {"2026-03-01": 1, "2026-03-02": 5}
    assert entry(workspace, number, "fog").badges == []
    assert queue.listed("new", weights=Weights(0, 0))[0].group.lead.text == DAM
    assert queue.listed("new", weights=Weights(1, 0))[0].group.lead.text == "Hello"


def test_merging_and_splitting_last_into_later_batches_and_can_be_undone(workspace):
    number, decisions = saved(workspace, [DAM, DAM_AGAIN, ONION]), workspace.decisions("A")
    dam, onion = (entry(workspace, number, word).key for word in ("dam", "onion"))
    decisions.note(dam, "ask the engineers")
    decisions.note(onion, "ask a doctor")
    decisions.decide([onion], "skip")
    merge = decisions.merge([dam, onion])
    (merged,) = workspace.queue(number).entries
    assert (merged.decision, merged.note) == ("skip", "ask the engineers\nask a doctor")
    assert entry(workspace, saved(workspace, [ONION + ", honestly"]), "onion").key == dam
    decisions.undo(merge)
    assert [entry(workspace, number, w).decision for w in ("dam", "onion")] == ["open", "skip"]

    decisions.split(dam, [DAM_AGAIN])
    later = saved(workspace, ["RT @demo: " + DAM_AGAIN])
    assert entry(workspace, later, "dam").key == entry(workspace, number, "engineers").key != dam


def test_two_analysts_do_not_overwrite_each_other(workspace):
    number = saved(workspace, [DAM, ONION])
    dam, onion = (entry(workspace, number, word).key for word in ("dam", "onion"))
    first, second = (workspace.decisions(name, seen=0) for name in "AB")
    step = first.decide([dam], "check")
    with pytest.raises(ConflictError, match="A changed this"):
        second.decide([onion, dam], "skip")
    assert entry(workspace, number, "onion").decision == "open"
    second.note(dam, "another field")
    workspace.decisions("B").decide([dam], "done")
    with pytest.raises(ConflictError, match="B changed this"):
        workspace.decisions("A").undo(step)
    assert [(s.who, s.what) for s in first.history(dam)] == [
        ("B", "Completed a claim"),
        ("B", "Changed the note"),
        ("A", "Chose to check a claim"),
    ]


def test_a_finished_check_updates_open_batches_and_exports_as_claimreview(workspace):
    number, other = saved(workspace, [DAM]), saved(workspace, [ONION, DAM_AGAIN])
    check = FactCheck(DAM, None, "</script>", "False", "https://example.org/1", "Us", "2026-03-01")
    workspace.finish(entry(workspace, number, "dam").key, check, workspace.decisions())
    assert (entry(workspace, number, "dam").decision, entry(workspace, number, "dam").status) == (
        "done",
        "checked",
    )
    workspace.start(other).join()
    assert workspace.queue(other).batch.filter("dam")[0].best.fact_check.claim == DAM
    assert workspace.store.batch(other).scored == 2

    exported = claimdesk("library", "export").stdout
    assert b"</script>" not in exported
    assert json.loads(exported)[0]["@type"] == "ClaimReview"
    assert list(read_fact_checks(exported).checks) == [check]


def test_rejecting_a_match_makes_the_claim_new_again(workspace):
    workspace.desk.add([FactCheck(ONION)], "ours")
    number = saved(workspace, [ONION])
    onion = entry(workspace, number, "onion")
    workspace.decisions().judge_match(onion.key, [onion.best.fact_check.key], False)
    assert (onion.status, entry(workspace, number, "onion").status) == ("checked", "new")


def test_deleting_a_batch_removes_its_posts_from_the_file_but_not_those_of_others(workspace):
    first, second = saved(workspace, [DAM, ONION]), saved(workspace, [DAM])
    workspace.store.delete(first)
    assert [result.text for result in workspace.queue(second).batch] == [DAM]
    folder = workspace.store.database.path.parent
    assert not any(b"onion" in path.read_bytes() for path in folder.glob("desk.sqlite*"))
    with pytest.raises(ClaimdeskError, match="no saved batch"):
        workspace.queue(first)


def test_a_refit_is_offered_only_when_it_helps_on_unseen_decisions():
    random = np.random.default_rng(0)
    features, scores = random.normal(size=(200, 20)) / 4, random.uniform(0.1, 0.9, 200)
    assert propose("english", scores, features, (features[:, 0] > 0).astype(int)).refit
    assert not propose("english", scores, features, (scores > 0.5).astype(int)).refit
    assert propose("english", scores[:9], features[:9], np.arange(9) % 2).before is None


def test_a_desk_with_another_taste_refits_the_ranker_and_reverts(workspace):
    number, learning = saved(workspace, read_posts(SAMPLE / "posts.csv")), workspace.learning()
    before = workspace.queue(number)
    english = before.listed(languages=["en"], weights=Weights(0, 0))
    workspace.decisions().decide([e.key for e in english[:-11]], "skip")
    workspace.decisions().decide([e.key for e in english[-11:]], "check")
    (proposal,) = learning.proposals()
    assert proposal.after > proposal.before
    learning.adopt(proposal)
    (fog,) = workspace.queue(number).batch.filter("fog")
    assert fog.score > before.batch.filter("fog")[0].score
    (ranked,) = records("rank", "-", stdin=fog.text.encode())
    assert (ranked["model"], ranked["score"]) == (fog.model, pytest.approx(fog.score, abs=0.005))
    learning.revert("english")
    assert workspace.queue(number).batch == before.batch


def test_reviewing_low_ranked_posts_estimates_the_misses(workspace, sample_batch):
    review = Review(1, sample_batch, workspace.decisions())
    for worthy in (True, False, False, False):
        post = review.next_post()
        assert not post.check_worthy
        review.answer(post, worthy)
    estimate, unseen = review.estimate(), len(review.low_ranked) - 4
    assert estimate.missed == pytest.approx(len(review.low_ranked) / 4)
    # Wilson's interval for one in four.
    assert [estimate.low, estimate.high] == pytest.approx(
        [1 + unseen * p for p in (0.0456, 0.6994)], abs=0.01
    )


def test_the_brief_escapes_posts_and_leaves_out_skipped_claims(workspace):
    number = saved(workspace, [DAM + " <script>alert(1)</script>", FOG])
    workspace.decisions().decide([entry(workspace, number, "fog").key], "skip")
    page = brief_html(workspace.store.batch(number), workspace.queue(number)).decode()
    assert "&lt;script&gt;alert(1)" in page
    assert "<script" not in page
    assert FOG not in page
