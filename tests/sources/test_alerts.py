import logging
import zipfile
from dataclasses import replace
from datetime import datetime, timedelta

import pytest
from desks import DAM, FOG, ONION, saved
from loopback import free_port
from mail_server import PASSWORD, mail_server
from services import end_pauses, rss, status, timeline
from support import claimdesk, records, refusal

from claimdesk import FactCheck, Post, Workspace
from claimdesk.alerts.channels import new_channel
from claimdesk.alerts.outbox import Alerts

HOOK = "/services/T0/s3cr3t-path"
HOSTILE = "Ferry <!channel> @here & <https://a.example|b> =?utf-8?q?=0ABcc:_x@a.example?=\r\nBcc: y"


@pytest.fixture
def hook(site, monkeypatch):
    monkeypatch.setattr("claimdesk.alerts.outbox._WEBHOOK_PAUSE_SECONDS", 0)
    site.pages[HOOK] = (200, b"ok")
    return site


def sent(workspace, hook):
    """What arrives at the webhook in one more round."""
    before, alerts = len(hook.posted), Alerts(workspace)
    alerts.gather()
    alerts.send()
    return [message["text"] for message in hook.posted[before:]]


def test_a_debunked_claim_that_is_back_gives_one_alert(workspace, sources, hook, monkeypatch):
    monkeypatch.setenv("CLAIMDESK_DESK_URL", "https://desk.example/")
    check = FactCheck(ONION, verdict="False", date="2020-01-01", url="https://checks.example/1")
    workspace.desk.add([check], "ours")
    workspace.watches().add("word", "onion")
    claimdesk(
        "alerts", "add", "-", "--only", "back", "watched", stdin=f"{hook.url}{HOOK}\n".encode()
    )
    statuses = [status(1, ONION), status(2, f"{ONION}!"), status(3, FOG)]
    hook.pages["/api/v1/timelines/tag/health"] = timeline(statuses)
    sources.add(f"{hook.url}/tags/health")
    claimdesk("sources", "poll")
    statuses.append(status(4, "Boiled onion peel cures diabetes in ten days, doctors confirm"))
    claimdesk("sources", "poll")
    (message,) = hook.posted
    title, claim, size, *rest = message["text"].splitlines()
    assert (title, size.startswith("2 posts, reach 0.")) == ("A debunked claim is back", True)
    assert ONION in claim
    assert "You watch “onion”." in rest
    assert "The fact-check: False 2020-01-01 https://checks.example/1" in rest
    assert rest[-1].startswith("Open it: https://desk.example/?batch=1&amp;")
    assert [alert["state"] for alert in records("alerts", "history")] == ["sent"]


@pytest.mark.parametrize("was_queued", [False, True])
def test_a_restore_repeats_no_alert(was_queued, workspace, hook, tmp_path):
    Alerts(workspace).add(new_channel(hook.url + HOOK, ["watched"]))
    workspace.watches().add("word", "onion")
    saved(workspace, [ONION])
    if was_queued:
        Alerts(workspace).gather()
    workspace.backup(tmp_path / "desk.zip")
    assert len(sent(workspace, hook)) == 1
    workspace.restore(tmp_path / "desk.zip")
    assert sent(workspace, hook) == []


def test_growth_and_watches_count_from_when_the_channel_was_added(workspace, hook):
    saved(workspace, [Post(0, ONION, str(number)) for number in range(9)])
    Alerts(workspace).add(new_channel(hook.url + HOOK, ["watched", "growth"]))
    assert sent(workspace, hook) == []
    batch = saved(workspace, [DAM, "The harbour tax doubled to 40 percent"])
    assert sent(workspace, hook) == []
    (tax,) = workspace.queue(batch).listed(search="tax")
    workspace.watches().add("claim", tax.key)
    copies = [Post(0, text, str(number)) for text in (DAM, FOG) for number in range(9)]
    saved(workspace, [*copies, tax.text])
    assert sorted(text.splitlines()[:2] for text in sent(workspace, hook)) == [
        ["A claim is growing fast", f"“{DAM}”"],
        ["A watched claim", f"“{tax.text}”"],
    ]


def test_a_flood_ends_in_one_summary(workspace, hook, monkeypatch):
    monkeypatch.setattr("claimdesk.alerts.outbox._AT_ONCE", 1)
    Alerts(workspace).add(new_channel(hook.url + HOOK, ["watched"]))
    workspace.watches().add("person", "ivo")
    saved(workspace, [Post(0, text, author="Ivo") for text in (DAM, ONION, FOG)])
    first, summary = sent(workspace, hook)
    assert summary.startswith("Alerts for 2 more claims")
    assert all(text in first + summary for text in (DAM, ONION, FOG))


def test_delivery_is_retried_after_a_restart_and_no_secret_shows(workspace, hook, tmp_path, caplog):
    caplog.set_level(logging.DEBUG)
    said = [claimdesk("alerts", "add", hook.url + HOOK, "--only", "watched")]
    workspace.watches().add("word", "dam")
    saved(workspace, [DAM])
    hook.fail_next((500, b""), (429, b"", {"Retry-After": 3600}))
    said += [claimdesk("alerts", "send") for _ in range(3)]
    assert "(500). It will be tried again." in said[1].stderr
    assert (len(hook.asked), hook.posted) == (2, [])
    said += [claimdesk("alerts", action, "--format", "csv") for action in ("list", "history")]
    workspace.backup(tmp_path / "desk.zip")

    restarted = Workspace.open()
    end_pauses(restarted)
    assert [len(sent(restarted, hook)) for _ in range(2)] == [1, 0]
    with zipfile.ZipFile(tmp_path / "desk.zip") as backup:
        kept = [backup.read(name) for name in backup.namelist()]
    assert "s3cr3t" not in f"{kept}{caplog.text}{[(done.stdout, done.stderr) for done in said]}"
    assert claimdesk("alerts", "remove", records("alerts", "list")[0]["id"]).returncode == 0
    assert records("alerts", "list") == []


def test_a_refusal_ends_that_alert_and_holds_up_no_other(workspace, hook):
    Alerts(workspace).add(new_channel(hook.url + HOOK, ["watched"]))
    workspace.watches().add("person", "ivo")
    saved(workspace, [Post(0, text, author="Ivo") for text in (DAM, ONION)])
    hook.fail_next((400, b"invalid_payload"))
    said = claimdesk("alerts", "send").stderr
    assert ("invalid_payload" in said, "will not be tried again" in said) == (True, True)
    assert (len(hook.posted), sent(workspace, hook), len(hook.asked)) == (1, [], 2)
    assert [alert["state"] for alert in records("alerts", "history")] == ["sent", "failed"]


def test_mail_waits_for_its_server_and_a_post_adds_no_header(workspace):
    port = free_port()
    server = f"smtp://desk%40news.example:{PASSWORD}@127.0.0.1:{port}"
    claimdesk("alerts", "add", "editor@news.example", "--smtp", server, "--only", "watched")
    workspace.watches().add("word", "ferry")
    saved(workspace, [f"السد {HOSTILE}"])
    assert "could not be reached" in claimdesk("alerts", "send").stderr
    with mail_server(port) as mailbox:
        assert claimdesk("alerts", "send").stderr == ""
        claimdesk("alerts", "add", "editor@news.example", "--smtp", server.replace("word", "other"))
        message = refusal("alerts", "test", "editor@news.example")
    assert ("refused the user name or the password" in message, "s3cr3t" in message) == (
        True,
        False,
    )
    ((recipients, mail),) = mailbox
    assert (recipients, mail["From"], mail["Bcc"]) == (
        ["editor@news.example"],
        "desk@news.example",
        None,
    )
    line = " ".join(HOSTILE.split())
    assert mail["Subject"].replace("\u2060", "") == f"A watched claim: السد {line}"
    assert line in mail.get_content()


def test_send_says_what_became_of_the_brief(workspace, hook):
    alerts = Alerts(workspace)
    channel = alerts.add(new_channel(hook.url + HOOK, ["brief"], "0:00"))
    assert "The first goes tomorrow at 00:00" in claimdesk("alerts", "send").stderr
    alerts.add(replace(channel, added="2020-01-01T00:00:00+00:00"))
    for _ in range(2):
        assert "has been sent" in claimdesk("alerts", "send").stderr
    assert len(hook.posted) == 1


def test_the_brief_goes_out_once_a_day_at_its_hour(workspace, sources, hook):
    hook.pages["/feed"] = (200, rss(("1", DAM), ("2", f"<b>{ONION}</b>")))
    for path in ("/feed", "/missing"):
        sources.add(hook.url + path)
    claimdesk("sources", "poll")
    alerts, port = Alerts(workspace), free_port()
    alerts.add(new_channel(hook.url + HOOK, ["brief"], "7:30"))
    alerts.add(new_channel("editor@news.example", ["brief"], "7:30", f"127.0.0.1:{port}"))
    due = (datetime.now().astimezone() + timedelta(days=1)).replace(hour=7, minute=30)
    times = [due + timedelta(minutes=minutes) for minutes in (-1, 1, 300)]
    assert [alerts.gather(time) for time in times] == [0, 2, 0]
    with mail_server(port) as mailbox:
        assert alerts.send() == []
    (message,), ((_, mail),) = hook.posted, mailbox
    assert message["text"].startswith(f"Morning brief, {due.date()}\n2 claims in 2 posts")
    assert ("Failing sources: 127.0.0.1" in message["text"], DAM in message["text"]) == (True, True)
    assert DAM in mail.get_body("html").get_content()
    assert alerts.gather(due + timedelta(days=3, minutes=1)) == 2


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["hooks.example/s3cr3t"], "starts with https://"),
        (["a@news.example\nBcc: b@news.example"], "one email address"),
        (["a@news.example", "--kind", "teams"], "Only a webhook has a kind"),
        (["a@news.example"], "needs a mail server"),
        (["a@news.example", "--smtp", "smtp://me:s3cr3t/@mail.example"], "%2F"),
        (["https://hooks.example/s3cr3t", "--brief-at", "25:00"], "no time of day"),
    ],
)
def test_a_channel_that_cannot_work_is_refused(arguments, cause, desk):
    message = refusal("alerts", "add", *arguments)
    assert (cause in message, "s3cr3t" in message) == (True, False)
