import pytest
from desks import DAM, ONION
from services import (
    a_site,
    poll,
    rss,
    texts,
)

from claimdesk import ClaimdeskError
from claimdesk.web.client import Web


def test_a_shared_desk_reaches_nothing_private_for_its_visitors(
    workspace, sources, site, tmp_path, monkeypatch
):
    port = site.url.rpartition(":")[2]
    own = [site.url, f"http://localhost:{port}/", f"http://2130706433:{port}/", str(tmp_path)]
    site.pages["/feed"] = (200, rss(("1", DAM)))
    monkeypatch.setenv("CLAIMDESK_SHARED", "1")
    for address in own:
        with pytest.raises(ClaimdeskError, match=r"shared desk may not.*CLAIMDESK_ALLOW_PRIVATE"):
            sources.add(address, on_the_page=True)

    # As when a name was public at the time that it was added.
    monkeypatch.setenv("CLAIMDESK_ALLOW_PRIVATE", "1")
    (tmp_path / "drop").mkdir()
    for address in (f"http://localhost:{port}/feed", str(tmp_path / "drop")):
        sources.add(address, on_the_page=True)
    monkeypatch.delenv("CLAIMDESK_ALLOW_PRIVATE")
    assert ["shared desk may not" in each.problem for each in poll(workspace)] == [True, True]
    assert site.asked == []
    monkeypatch.setenv("CLAIMDESK_ALLOW_PRIVATE", "1")
    assert poll(workspace)[0].new == 1


def test_a_private_source_from_the_page_stops_once_the_desk_is_shared(
    workspace, sources, site, tmp_path, monkeypatch
):
    site.pages["/feed"] = (200, rss(("1", DAM)))
    (tmp_path / "drop").mkdir()
    private = [f"{site.url}/feed", str(tmp_path / "drop")]
    for address in private:
        sources.add(address, on_the_page=True)
    assert [each.problem for each in poll(workspace)] == [None, None]

    site.asked.clear()
    monkeypatch.setenv("CLAIMDESK_SHARED", "1")
    assert ["`claimdesk sources add`" in each.problem for each in poll(workspace)] == [True, True]
    assert site.asked == []

    for address in private:
        sources.add(address)
    assert [each.problem for each in poll(workspace)] == [None, None]


def test_on_a_shared_desk_the_operators_source_leads_to_no_other_private_server(
    workspace, sources, site, monkeypatch
):
    with a_site() as inner:
        inner.pages["/feed"] = (200, rss(("1", ONION)))
        there = f"{inner.url}/feed"
        site.pages = {
            "/moved": (301, b"", {"Location": "/paged"}),
            "/paged": (200, rss(("2", DAM), head=f'<atom:link rel="next" href="{there}"/>')),
            "/away": (302, b"", {"Location": there}),
            "/checks": (200, rss(f"<title>Check</title><link>{there}</link>")),
        }
        monkeypatch.setenv("CLAIMDESK_SHARED", "1")
        for path in ("/moved", "/away", "/checks"):
            sources.add(site.url + path, fact_checks=path == "/checks")
        assert all("is a private address" in str(each) for each in poll(workspace))
        assert (inner.asked, texts(workspace)) == ([], [DAM])
        monkeypatch.delenv("CLAIMDESK_SHARED")
        poll(workspace)
        assert texts(workspace) == [DAM, ONION]


def test_a_checked_connection_goes_to_the_address_that_was_checked(site, monkeypatch):
    """Loopback stands in for a public address, and the name is one that nothing resolves."""
    from claimdesk.web.private import Guard

    site.pages["/feed"] = (200, b"here")
    monkeypatch.setattr("claimdesk.web.client.public_addresses", lambda name: ["127.0.0.1"])
    named = site.url.replace("127.0.0.1", "news.invalid")
    assert Web(Guard()).get(f"{named}/feed").body == b"here"
    assert site.asked[0][2]["Host"] == named.removeprefix("http://")
