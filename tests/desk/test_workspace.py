import numpy as np
import pytest
from desks import DAM, DAM_AGAIN, FOG, ONION, as_if_from_other_models, entry, saved
from support import SAMPLE, records

from claimdesk import FactCheck, Match, Workspace, read_fact_checks, read_posts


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


class LengthRanker:
    def score(self, reading):
        return np.array([len(text) / 100 for text in reading.texts])

    def model(self, language):
        return "length"

    def threshold(self, language):
        return 0.7


class OneAnswer:
    def match(self, reading, top):
        return [[Match(FactCheck("From elsewhere"), 0.9, 0.1, "checked")] for _ in reading.texts]


def test_a_saved_batch_uses_the_desks_own_models_and_no_other_batch_gets_their_results(workspace):
    before = saved(workspace, [DAM])
    shipped = workspace.queue(before).batch
    own = Workspace(workspace.desk.using(ranker=LengthRanker(), matcher=OneAnswer()))
    number = saved(own, [DAM, FOG])
    assert own.queue(number).batch == own.desk.triage([DAM, FOG])
    assert [(r.score, r.model, r.check_worthy, r.status) for r in own.queue(number).batch] == [
        (0.74, "length", True, "checked"),
        (0.4, "length", False, "checked"),
    ]

    assert workspace.queue(before).batch == shipped
    after = saved(workspace, [DAM, FOG])
    assert {(r.model, r.status) for r in workspace.queue(after).batch} == {("english", "new")}
    assert workspace.store.batch(after).scored == 1
    assert own.queue(number).batch[0].model == "length"
    workspace.work(number)
    assert workspace.queue(number).batch == workspace.queue(after).batch


def test_a_batch_from_other_models_is_scored_again_when_opened_and_keeps_its_groups(workspace):
    number = saved(workspace, [DAM, ONION, FOG])
    dam, onion = (entry(workspace, number, word).key for word in ("dam", "onion"))
    workspace.decisions().merge([dam, onion])
    workspace.decisions().decide([dam], "check")
    expected = list(workspace.queue(number).records())

    as_if_from_other_models(workspace)
    assert {result.score for result in workspace.queue(number).batch} == {0.123}
    workspace.keep_up(number)
    assert workspace.store.batch(number).state == "working"
    workspace.start(number).join()
    assert list(workspace.queue(number).records()) == expected

    as_if_from_other_models(workspace)
    assert records("batches", "show", number) == expected


def test_a_desk_with_another_ranker_shares_the_index_until_the_library_changes(workspace):
    desk = workspace.desk
    desk.add([FactCheck(DAM)], "one")
    other = desk.using(ranker=LengthRanker())
    first = other.matcher()
    assert desk.matcher() is first
    desk.add([FactCheck(ONION)], "two")
    assert other.matcher() is desk.matcher() is not first
