from types import SimpleNamespace

from desks import DAM, ONION

from claimdesk import FactCheck
from claimdesk.desk import schedule


def test_tips_over_a_week_old_are_matched_again_once_an_hour(workspace, monkeypatch):
    tips, ticking = workspace.tip_line(), schedule.Schedule(workspace)
    tips.trust_matches(True)
    tips.reply(ONION, "Ana")
    tips.reply(DAM, "Bo")
    with tips.database.writing() as db:
        db.execute("UPDATE batches SET created = '2024-03-01T09:00:00+00:00'")

    def due_after_a_tick(minute):
        monkeypatch.setattr(schedule, "time", SimpleNamespace(monotonic=lambda: 60.0 * minute))
        ticking.tick()
        ticking._jobs.join()
        assert ticking._jobs.failures == {}
        return sorted(due.sender for due in tips.due(quick=True))

    workspace.desk.add([FactCheck(ONION, verdict="False")], "first")
    assert tips.due(quick=True) == []
    assert due_after_a_tick(0) == ["Ana"]
    workspace.desk.add([FactCheck(DAM, verdict="True")], "second")
    assert due_after_a_tick(59) == ["Ana"]
    assert due_after_a_tick(60) == ["Ana", "Bo"]
