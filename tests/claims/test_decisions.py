import pytest
from desks import DAM, DAM_AGAIN, ONION, entry, saved

from claimdesk.errors import ConflictError


def test_merging_and_splitting_last_into_later_batches_and_can_be_undone(workspace):
    number, decisions = saved(workspace, [DAM, DAM_AGAIN, ONION]), workspace.decisions("A")
    dam, onion = (entry(workspace, number, word).key for word in ("dam", "onion"))
    workspace.checks(decisions).add_note(dam, "ask the engineers")
    workspace.checks(decisions).add_note(onion, "ask a doctor")
    decisions.decide([onion], "skip")
    merge = decisions.merge([dam, onion])
    (merged,) = workspace.queue(number).listed()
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
    workspace.checks(second).add_note(dam, "another field")
    workspace.decisions("B").decide([dam], "done")
    with pytest.raises(ConflictError, match="B changed this"):
        workspace.decisions("A").undo(step)
    assert [(s.who, s.what) for s in first.history(dam)] == [
        ("B", "Completed a claim"),
        ("B", "Wrote a note"),
        ("A", "Chose to check a claim"),
    ]


def test_a_decision_that_the_analyst_does_not_know_of_is_not_replaced(workspace):
    keys = [claim.key for claim in workspace.claims([saved(workspace, [DAM, ONION])])]
    step = workspace.decisions("Rana").decide(keys[:1], "check")
    omar, shown = workspace.decisions("Omar"), dict(zip(keys, ("check", "open"), strict=True))
    outcome = omar.decide_each(shown, "skip", lambda group, step: False)
    assert outcome.decided_by == {keys[0]: step}
    assert "Rana changed this" in outcome.refused[keys[0]]
    assert [workspace.reader.by_key(keys)[key].decision for key in keys] == ["check", "skip"]
    assert omar.decide_each({keys[0]: "check"}, "skip", lambda group, known: known == step).step
