import subprocess
import sys
import time
from dataclasses import replace

import pytest
from desks import DAM, ONION
from services import HANG_UP
from support import claimdesk, refusal
from telegram_server import TOKEN, a_telegram, error

from claimdesk import FactCheck, Workspace
from claimdesk.tips.telegram import message_parts

DAM_CHECK = FactCheck(DAM, verdict="True")
READER = 770_090_012_345


@pytest.fixture
def telegram(workspace, monkeypatch):
    with a_telegram() as server:
        monkeypatch.setenv("CLAIMDESK_TELEGRAM_URL", server.url)
        workspace.bot().connect(TOKEN)
        yield server


@pytest.fixture
def later(monkeypatch):
    """Moves the clock on by so many seconds from now."""
    clock = time.time
    return lambda seconds: monkeypatch.setattr(time, "time", lambda: clock() + seconds)


def asked_about_the_dam(workspace, telegram, *chats):
    for chat in chats:
        telegram.write(chat, DAM)
    workspace.bot().poll()
    telegram.sent.clear()
    return workspace.tip_line().asked()[0].claim.key


def test_the_bot_answers_each_message_once_and_sends_only_sure_verdicts(workspace, telegram):
    workspace.desk.add([FactCheck(ONION, verdict="False")], "ours")
    for chat, text in [(1, "/start"), (2, ONION), (3, None), (4, "Thanks!")]:
        telegram.write(chat, text)
    telegram.write(5, ONION, kind="group")
    bot, tips = workspace.bot(), workspace.tip_line()
    assert [(turn.received, turn.sent) for turn in (bot.poll(), bot.poll())] == [(4, 4), (0, 0)]
    starts = ["Hello.", "Thank you for", "Please send us", "You are welcome"]
    assert all(text.startswith(s) for (_, text), s in zip(telegram.sent, starts, strict=True))

    (asked,) = tips.asked(waiting=True)
    tips.judge(asked.claim.key, asked.settlement.to_confirm[0].fact_check.key)
    # After a quiet week, ids start anywhere.
    telegram.next_id = 12
    telegram.write(6, caption=ONION)
    assert [bot.poll().sent, bot.poll().sent] == [2, 0]
    assert ["False" in text for text in telegram.to(2) + telegram.to(6)] == [False, True, True]
    assert tips.asked()[0].count == 2


def test_a_rate_limit_is_waited_out_and_a_blocked_reader_stops_no_other(workspace, telegram, later):
    key, bot = asked_about_the_dam(workspace, telegram, 1, 2, 3), workspace.bot()
    workspace.finish(key, DAM_CHECK, workspace.decisions())
    telegram.blocked.add(2)
    telegram.refusals.append(error(429, "Too Many Requests", parameters={"retry_after": 600}))
    assert "429" in bot.poll().problem
    calls = len(telegram.calls)
    later(590)
    assert (bot.poll().sent, len(telegram.calls)) == (0, calls)
    later(610)
    assert [bot.poll().sent, bot.poll().sent] == [2, 0]
    assert (bot.status().problem, bot.status().in_doubt) == (None, 0)

    workspace.finish(key, replace(DAM_CHECK, verdict="False"), workspace.decisions())
    assert [bot.poll().sent, bot.poll().sent] == [2, 0]
    assert [text.split()[1] for text in telegram.to(3)] == ["now", "correction:"]


def test_a_kill_while_telling_repeats_no_reply_and_drops_none(workspace, telegram):
    key = asked_about_the_dam(workspace, telegram, 1, 2, 3)
    workspace.finish(key, DAM_CHECK, workspace.decisions())
    program = "import claimdesk; claimdesk.Workspace.open().bot().poll()"
    telegram.after_delivery = lambda: process.kill() if len(telegram.sent) == 2 else None
    process = subprocess.Popen([sys.executable, "-c", program])
    assert process.wait() != 0
    workspace.bot().poll()
    assert [chat for chat, _ in telegram.sent] == [1, 2, 3]
    assert workspace.bot().status().in_doubt == 1


def test_a_reply_in_doubt_is_sent_again_only_when_asked(workspace, telegram, later):
    telegram.write(1, DAM)
    telegram.write(2, DAM)
    telegram.refusals.append(HANG_UP)
    assert "broke off" in refusal("tips", "bot", "poll")
    later(60)
    workspace.bot().poll()
    assert [chat for chat, _ in telegram.sent] == [2]
    claimdesk("tips", "bot", "resend")
    workspace.bot().poll()
    assert [chat for chat, _ in telegram.sent] == [2, 1]
    assert workspace.tip_line().asked()[0].count == 2


@pytest.mark.parametrize("was_queued", [False, True])
def test_a_restore_repeats_no_reply_and_drops_none(
    was_queued, workspace, telegram, later, tmp_path
):
    key, bot = asked_about_the_dam(workspace, telegram, 1, 2), workspace.bot()
    tips = workspace.tip_line()
    for sender in ("Ana", "Ivo"):
        tips.reply(DAM, sender)
    workspace.finish(key, DAM_CHECK, workspace.decisions())
    if was_queued:
        telegram.refusals.append(error(429, "Too Many Requests"))
        bot.poll()
        later(60)
    workspace.backup(tmp_path / "desk.zip")
    assert bot.poll().sent == 2
    tips.acknowledge([tips.due()[0].id])
    # Nor may a reader who has the correction be sent the earlier verdict.
    workspace.finish(key, replace(DAM_CHECK, verdict="False"), workspace.decisions())
    assert bot.poll().sent == 2

    for _ in range(2):
        workspace.restore(tmp_path / "desk.zip", pytest.fail)
        assert (bot.poll().sent, bot.status().in_doubt) == (0, 0)
        assert [reply.sender for reply in tips.due()] == ["Ivo"]
    workspace.finish(key, replace(DAM_CHECK, verdict="Misleading"), workspace.decisions())
    assert bot.poll().sent == 2


def test_a_match_confirmed_again_after_a_restore_is_not_told_again(workspace, telegram, tmp_path):
    workspace.desk.add([DAM_CHECK], "ours")
    key, (check,) = asked_about_the_dam(workspace, telegram, 1), workspace.desk.library.keys()
    workspace.backup(tmp_path / "desk.zip")
    for _ in range(2):
        workspace.tip_line().judge(key, check)
        workspace.bot().poll()
        workspace.restore(tmp_path / "desk.zip")
        workspace.bot().poll()
    assert len(telegram.sent) == 1


def test_after_a_restore_elsewhere_the_bot_holds_what_was_due(workspace, telegram, tmp_path):
    key, warnings = asked_about_the_dam(workspace, telegram, 1), []
    workspace.finish(key, DAM_CHECK, workspace.decisions())
    workspace.backup(tmp_path / "desk.zip")
    elsewhere = Workspace.open(tmp_path / "elsewhere")
    elsewhere.restore(tmp_path / "desk.zip", warnings.append)
    assert warnings[0].startswith("1 message to readers may have been sent")
    bot = elsewhere.bot()
    bot.connect(TOKEN)
    assert (bot.poll().sent, bot.end_doubt(send_again=True), bot.poll().sent) == (0, 1, 1)


def test_a_long_reply_comes_in_parts_that_fit(workspace, telegram):
    workspace.tip_line().wording.edit("en", {"open_question": "🙏" * 900 + " {words}"})
    telegram.write(1, "Did the dam burst? Has the ferry sunk? Was the bridge closed?")
    workspace.bot().poll()
    assert [text.count("🙏") for text in telegram.to(1)] == [1800, 900]
    assert [len(part) for part in message_parts("a" + "🙏" * 2048)] == [2048, 1]


def test_the_token_stays_secret_and_a_reader_can_erase_themselves(workspace, telegram):
    wrong = TOKEN.replace("real", "true")
    why = refusal("tips", "bot", "connect", stdin=wrong.encode())
    assert ("does not know the bot's token" in why, wrong in why) == (True, False)
    assert claimdesk("tips", "bot", "status").stdout == b"@harbour_bot is connected.\n"

    def files_with(text):
        files = (path for path in workspace.home.iterdir() if path.is_file())
        return [path.name for path in files if text.encode() in path.read_bytes()]

    asked_about_the_dam(workspace, telegram, READER)
    assert (files_with(TOKEN), files_with("Maryam")) == (["secrets.json"], [])
    assert files_with(str(READER))
    telegram.write(READER, "/forget")
    workspace.bot().poll()
    assert "erased" in telegram.to(READER)[0]
    assert files_with(str(READER)) == files_with("Orrin") == workspace.tip_line().asked() == []
