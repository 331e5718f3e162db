import os
import sqlite3
import zipfile
from contextlib import closing
from urllib.parse import urlsplit

import pytest
from desks import DAM, copy_released
from services import (
    LATER,
    end_pauses,
    poll,
    rss,
    stored,
    texts,
)
from support import claimdesk

from claimdesk import Workspace
from claimdesk.sources.polling import Poller
from claimdesk.sources.sources import Sources
from claimdesk.text.address_secrets import stand_ins, without_secrets

TOKEN = "k7Qx2Lm9Zt4R"


def test_a_backup_has_the_sources_and_their_positions_and_no_secret(
    workspace, sources, site, tmp_path
):
    secret = "s3cr3t-of-the-feed"
    older = f'<atom:link rel="next" href="/older?token={secret}"/>'
    site.pages["/feed"] = (200, rss(f"<title>{DAM}</title><link>/1</link>", head=older))
    site.pages["/older"] = (200, rss())
    site.fail_next(LATER, after=1)
    address = f"{site.url.replace('//', f'//ivo:{secret}@')}/feed?token={secret}"
    said = [claimdesk("sources", "add", address), claimdesk("backup", tmp_path / "early.zip")]
    said += [claimdesk("sources", "poll"), claimdesk("sources", "list", "--format", "jsonl")]
    assert [done.returncode for done in said] == [0] * 4
    assert not any(secret in f"{done.stdout}{done.stderr}" for done in said)
    workspace.backup(tmp_path / "desk.zip")
    with zipfile.ZipFile(tmp_path / "desk.zip") as backup:
        assert not any(secret.encode() in backup.read(name) for name in backup.namelist())
    assert os.stat(tmp_path / "home" / "secrets.json").st_mode & 0o077 == 0

    elsewhere = Workspace.open(tmp_path / "elsewhere")
    elsewhere.restore(tmp_path / "desk.zip")
    end_pauses(elsewhere)
    assert "Add the address again" in poll(elsewhere)[0].problem
    assert Sources(elsewhere).add(address)[1] is False
    assert (str(poll(elsewhere)[0]).endswith("Nothing new."), texts(elsewhere)) == (True, [DAM])
    sent = [(query, headers["Authorization"][:5]) for _, query, headers in site.asked]
    assert sent == [({"token": secret}, "Basic")] * 4


@pytest.mark.parametrize(
    "address",
    [
        f"https://ivo:{TOKEN}@news.example/feed?tag=dam",
        f"https://news.example/feed?tag=dam&api_key={TOKEN}",
        f"https://news.example/feed?tag=dam&u={TOKEN}",
        f"https://news.example/{TOKEN}/feed?tag=dam",
        f"https://news.example/feeds/{TOKEN}.xml?tag=dam",
    ],
)
def test_a_password_or_token_is_hidden_and_the_rest_is_kept(address):
    shown = without_secrets(address)
    assert (TOKEN in shown, "tag=dam" in shown, len(stand_ins(shown))) == (False, True, 1)
    assert without_secrets(shown) == shown


@pytest.mark.parametrize(
    "address",
    [
        "https://news.example/feed?author=ivo&keyword=dam",
        "https://news.example/elections2024/covid19-vaccines/rss2.xml",
        "https://news.example/%D8%B3%D8%AF%D9%88%D8%AF/feed",
        "https://www.youtube.com/feeds/videos.xml?channel_id=UC4a7Xq9Lm2Zt8",
        "https://bsky.app/profile/did:plc:a1b2c3d4e5f6/rss",
    ],
)
def test_a_public_address_is_left_as_it_is(address):
    assert without_secrets(address) == address


def files_of(workspace, path):
    workspace.backup(path)
    with zipfile.ZipFile(path) as backup:
        return b"".join(map(backup.read, backup.namelist())).lower()


def test_a_feeds_token_reaches_no_link_name_or_backup(workspace, sources, site, tmp_path):
    path, query = f"/{TOKEN}/feed", f"token=q{TOKEN}"
    links = ["#p1", "post/2", f"{site.url}/3?id=3&amp;{query}", f"{site.url}/{TOKEN}/4"]
    items = [f"<title>Post {n}</title><link>{link}</link>" for n, link in enumerate(links)]
    site.pages[path] = (200, rss(*items, ("5", f"Your feed is {site.url}{path}")))
    assert sources.add(f"{site.url}{path}?{query}")[0].name == "127.0.0.1"
    assert str(poll(workspace)[0]) == "Harbour News: 5 new posts."
    assert [post.link and post.link.removeprefix(site.url) for post in stored(workspace)] == [
        "/#p1",
        "/post/2",
        "/3?id=3",
        None,
        None,
    ]
    assert TOKEN.lower().encode() not in files_of(workspace, tmp_path / "desk.zip")
    assert poll(workspace)[0].new == 0


def test_the_tokens_that_a_release_stored_are_taken_out(tmp_path, site):
    home, host = tmp_path / "old", site.url.removeprefix("http://")
    copy_released(home, "bb0bb27")
    feed, name = f"{site.url}/{TOKEN}/feed", f"{host}/{TOKEN.lower()}/feed"
    links = [
        f"{feed}#p1",
        f"https://gone.example/feed?a=1&token={TOKEN}#p2",
        f"{site.url}/?key=dam",
    ]
    with closing(sqlite3.connect(home / "desk.sqlite")) as db, db:
        db.execute("UPDATE sources SET address = ?, name = ?", [feed, name])
        db.execute("INSERT INTO source_batches VALUES (1, '2026-03-01')")
        update = "UPDATE posts SET id = ?1, link = ?1 WHERE batch = 1 AND row = ?2"
        db.executemany(update, [(link, row) for row, link in enumerate(links, start=1)])
    with closing(sqlite3.connect(home / "library.sqlite")) as db, db:
        (was,) = db.execute("SELECT source FROM holdings WHERE source LIKE '%.csv'").fetchone()
        for table in ("fact_checks", "holdings", "changes"):
            db.execute(f"UPDATE {table} SET source = ? WHERE source = ?", [name, was])
    workspace = Workspace.open(home)
    assert TOKEN.lower().encode() not in files_of(workspace, tmp_path / "desk.zip")
    (source,) = Sources(workspace).listed()
    assert source.name in workspace.desk.library.sources()
    assert [post.link for post in stored(workspace)[:3]] == [
        None,
        "https://gone.example/feed?a=1#p2",
        links[2],
    ]
    site.pages[f"/{TOKEN}/feed"] = (200, rss())
    assert Poller(workspace).poll([source])[0].problem is None


@pytest.mark.parametrize(
    "address",
    [
        "ivo:banana@{}/feed?tag=dam",
        "{}/feed?tag=dam&token=banana",
        "{}/feed?tag=dam&code=banana",
        "{}/feed?banana&tag=dam",
        "{}/private/banana/feed?tag=dam",
        "{}/access/banana.xml?tag=dam",
    ],
)
def test_a_plain_word_that_is_a_secret_reaches_no_backup(
    address, workspace, sources, site, tmp_path
):
    address = f"http://{address.format(site.url.removeprefix('http://'))}"
    own = address.replace("&", "&amp;")
    items = [
        f"<title>Your feed is {own}</title><link>{own}#1</link>",
        f"<title>{DAM}</title><link>{site.url}/story?edition=2&amp;slug=orrin</link>",
    ]
    site.pages[urlsplit(address).path] = (200, rss(*items))
    sources.add(address)
    assert poll(workspace)[0].new == 2
    assert f"{site.url}/story?edition=2&slug=orrin" in [post.link for post in stored(workspace)]
    assert "tag=dam" in sources.listed()[0].address
    assert b"banana" not in files_of(workspace, tmp_path / "desk.zip")


def test_a_post_keeps_a_word_that_is_also_its_feeds_secret(workspace, sources, site):
    text = f"A banana cures diabetes: {site.url}/banana?q=banana https://a.example/?code=banana"
    site.pages["/private/banana/feed"] = (200, rss(("1", text)))
    sources.add(f"{site.url}/private/banana/feed?code=banana")
    poll(workspace)
    assert texts(workspace) == [text]
