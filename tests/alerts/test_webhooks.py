import pytest
from chats import PATHS, a_chat
from support import claimdesk, records, refusal, serving

from claimdesk.alerts.channels import new_channel
from claimdesk.alerts.delivery import deliver
from claimdesk.alerts.webhook_kinds import JOINER, KINDS, kind_of
from claimdesk.errors import RefusedError
from claimdesk.store.alerts import Message

POST = (
    "“[bbc.com](https://other.example) **bold** __a__ ~~b~~ ||c|| `d` \\[e](https://f.example) "
    "@name @everyone <@12> <!channel> <https://a.example|b> &amp; {{DATE(2020)}} السد”"
)
LINK = "https://checks.example/@ivo/a_b_(c)?d=1&e=2#f"


@pytest.mark.parametrize("kind", KINDS)
def test_a_post_shows_as_it_was_written_and_a_link_stays_whole(kind):
    with a_chat(kind) as chat:
        deliver(new_channel(chat.url + PATHS[kind]), Message("Alert", f"{POST}\nOpen it: {LINK}"))
    assert chat.rendered == []
    assert [text.replace(JOINER, "") for text in chat.shown] == [f"Alert\n{POST}\nOpen it: {LINK}"]


@pytest.mark.parametrize("kind", KINDS)
def test_a_long_alert_arrives_whole_in_several_messages(kind):
    lines = [f"{number} {'*🔥&' * 100}" for number in range(15)]
    with a_chat(kind) as chat:
        channel = new_channel(chat.url + PATHS[kind])
        deliver(channel, Message("Brief", "\n".join(lines)))
        assert "\n".join(chat.shown).splitlines() == ["Brief", *lines]
        deliver(channel, Message("Alert", "*" * 5000))
    assert chat.shown[-1].endswith("**…")


@pytest.mark.parametrize(
    ("address", "kind"),
    [
        ("https://hooks.slack.com/services/T0/B0/x", "slack"),
        ("https://chat.example/anything", "slack"),
        ("https://prod-1.westeurope.logic.azure.com:443/workflows/x", "teams"),
        ("https://default0a.1b.environment.api.powerplatform.com/powerautomate/x", "teams"),
        ("https://api.powerautomate.com/webhook/x", "teams"),
        ("https://news.webhook.office.com/webhookb2/x", "teams"),
        ("https://discord.com/api/v10/webhooks/1/x/slack", "discord"),
        ("https://chat.example/team/hooks/x7k9", "mattermost"),
    ],
)
def test_the_kind_is_told_from_the_address(address, kind):
    assert kind_of(new_channel(address)) == kind


def test_discords_address_for_slacks_format_still_works():
    with a_chat("discord") as chat:
        deliver(new_channel(f"{chat.url}{PATHS['discord']}/slack"), Message("Alert", POST))
    assert (len(chat.shown), chat.rendered) == (1, [])


def test_the_kind_can_be_given(desk):
    with a_chat("teams") as chat:
        assert "Teams" in claimdesk("alerts", "add", f"{chat.url}/a", "--kind", "teams").stderr
        claimdesk("alerts", "test", f"{chat.url}/a")
    assert chat.shown == ["A test from Claimdesk\nAlerts will arrive here."]
    assert [channel["kind"] for channel in records("alerts", "list")] == ["teams"]


def test_a_deleted_webhook_says_so_without_its_address(desk):
    with serving(lambda request: (404, b"no_service")) as url:
        claimdesk("alerts", "add", url + PATHS["slack"])
        message = refusal("alerts", "test", url + PATHS["slack"])
    assert ("no_service. The webhook may have been" in message, "s3cr3t" in message) == (
        True,
        False,
    )


def test_a_private_webhook_from_the_page_stops_once_the_desk_is_shared(monkeypatch):
    with a_chat("slack") as chat:
        address = chat.url + PATHS["slack"]
        from_the_page = new_channel(address, on_the_page=True)
        deliver(from_the_page, Message("Alert", "Local"))
        monkeypatch.setenv("CLAIMDESK_SHARED", "1")
        with pytest.raises(RefusedError, match="claimdesk alerts add"):
            deliver(from_the_page, Message("Alert", "Shared"))
        deliver(new_channel(address), Message("Alert", "The operator's"))
    assert chat.shown == ["Alert\nLocal", "Alert\nThe operator's"]
