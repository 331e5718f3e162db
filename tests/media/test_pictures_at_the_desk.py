import json
import time
from base64 import b64encode
from datetime import date
from random import Random

import numpy as np
import pytest
from desks import DAM, FOG, ONION, saved
from documents import zipped
from drawings import encoded, jpeg, meme, photo
from PIL import ImageOps
from pydantic import ValidationError
from services import a_site, bluesky_feed, poll, rss, skeet, status, timeline
from support import SAMPLE, claimdesk, records, serving

from claimdesk import FactCheck, Post, ReadOptions, Workspace, read_fact_checks, read_posts
from claimdesk.api.asked import GivenPost, as_posts
from claimdesk.desk.sample import sample_desk
from claimdesk.desk.schedule import Schedule
from claimdesk.errors import InputError
from claimdesk.evaluation.picture_edits import cropped
from claimdesk.formats.documents import tesseract
from claimdesk.media import picture_model
from claimdesk.media.fingerprints import fingerprints_of
from claimdesk.progress import silent
from claimdesk.records import Media
from claimdesk.sources.sources import Sources

CHECKED = jpeg(photo(1))
MIRRORED = jpeg(ImageOps.mirror(photo(1)))
CROPPED = jpeg(cropped(photo(1), Random(0)))
SHEET = f"claim,verdict,picture\n{DAM},False,pictures/dam.jpg\n"


@pytest.fixture(autouse=True)
def without_tesseract(monkeypatch):
    """Matching needs none."""
    monkeypatch.setattr(tesseract.shutil, "which", lambda name: None)


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "in" / "pictures").mkdir(parents=True)
    files = {"pictures/dam.jpg": CHECKED, "a.jpg": MIRRORED, "b.jpg": CROPPED}
    files |= {"other.jpg": jpeg(photo(2)), "cut.jpg": CHECKED[:900], "checks.csv": SHEET.encode()}
    rows = f"1,,a.jpg\n2,{DAM},b.jpg\n3,{ONION},a.jpg\n4,,other.jpg\n5,,b.jpg\n6,,cut.jpg\n"
    files["posts.csv"] = f"id,text,media\n{rows}7,{FOG},../secret.jpg\n".encode()
    for name, content in files.items():
        (tmp_path / "in" / name).write_bytes(content)
    (tmp_path / "secret.jpg").write_bytes(CHECKED)
    return tmp_path / "in"


def stored_files(workspace):
    with workspace.store.database.reading() as db:
        query = "SELECT digest FROM media_parts UNION SELECT digest FROM frames"
        return len(db.execute(query).fetchall())


@pytest.mark.parametrize("flags", [[], ["--save"]])
def test_a_checked_picture_settles_only_a_post_with_its_claim_or_no_words(desk, folder, flags):
    assert "Added 1 picture" in claimdesk("library", "add", folder / "checks.csv").stderr
    by_id = {each["id"]: each for each in records("triage", folder / "posts.csv", *flags)}
    assert {name: each["status"] for name, each in by_id.items()} == {
        **dict.fromkeys("125", "checked"),
        "3": "possible",
        **dict.fromkeys("47", "new"),
    }
    assert [by_id[name]["matches"][0]["by"] for name in "1237"] == [*["picture"] * 3, "words"]
    assert by_id["3"]["matches"][0]["meaning"].endswith("rated False. The caption is new")
    assert by_id["1"]["group"] == by_id["5"]["group"] != by_id["4"]["group"]
    assert by_id["1"]["media"] == ["a.jpg"]


def test_a_caption_drawn_on_a_checked_picture_is_new_though_it_cannot_be_read(workspace, folder):
    workspace.desk.fetch(str(folder / "checks.csv"))
    drawn = meme(photo(1), "LOWER ASHBY TODAY")
    files = {"1.jpg": MIRRORED, "2.jpg": jpeg(drawn), "3.jpg": jpeg(drawn.resize((400, 300)))}
    posts = read_posts(zipped(files))
    for batch in (workspace.desk.triage(posts), workspace.queue(saved(workspace, posts)).batch):
        plain, captioned, its_copy = sorted(batch, key=lambda each: each.post.row)
        assert (plain.status, captioned.status) == ("checked", "possible")
        assert captioned.best.meaning.endswith("The caption is new")
        assert plain.group != captioned.group == its_copy.group


def test_the_sample_finds_its_pictures_again_with_no_model_for_them(models, tmp_path, monkeypatch):
    for path in (SAMPLE / "pictures").glob("*.jpg"):
        (taken,) = fingerprints_of(path, "picture")
        assert np.load(path.with_suffix(".npz"))["vectors"][0] @ taken.vectors[0] > 0.98
    monkeypatch.delattr(picture_model, "load")
    workspace, batch = sample_desk(models, tmp_path, silent)
    pictured = {each.post.id: each for each in workspace.queue(batch).batch if each.post.media}
    assert [each.best.by for each in pictured.values()] == ["picture", "picture"]
    assert pictured["fictional-43"].best.meaning.endswith("The caption is new")


def test_a_damaged_file_or_one_outside_the_folder_is_named_and_the_rest_is_read(folder):
    posts = read_posts(folder / "posts.csv")
    assert [(post.row, post.id) for post in posts] == list(enumerate("123457", start=1))
    said = " ".join(posts.report.warnings)
    assert "cut.jpg was left out: the picture is damaged" in said
    assert "../secret.jpg was left out: it is outside the folder" in said


def test_chats_and_sheets_in_a_zip_bring_their_media():
    chat = "01/03/2026, 09:15 - Mara: IMG-1.jpg (file attached)\n13/03/2026, 09:16 - Ivo: Hello\n"
    message = {"id": 1, "type": "message", "text": "", "text_entities": [], "photo": "photos/1.jpg"}
    page = """<div class="history"><div class="message default" id="message1"><div class="body">
        <div class="from_name">Mara</div><div class="media_wrap clearfix">
        <a class="photo_wrap clearfix" href="photos/1.jpg"><img src="photos/1_thumb.jpg"/></a>"""
    exports = [
        {"chat/messages.html": f"<!DOCTYPE html><html>{page}", "chat/photos/1.jpg": CHECKED},
        {"_chat.txt": chat, "IMG-1.jpg": CHECKED},
        {"chat/result.json": json.dumps({"messages": [message]}), "chat/photos/1.jpg": CHECKED},
        {"day/posts.csv": "text,media\n,a.jpg\n", "day/a.jpg": CHECKED},
        {"posts.csv": "id,author,media\n1,Mara,a.jpg\n2,Ivo,a.jpg\n", "a.jpg": CHECKED},
        {"a.jpg": CHECKED, "b.mp4": b"not a video"},
    ]
    for files in exports:
        post = read_posts(zipped(files))[0]
        assert (post.text, post.media[0].file.path.read_bytes()) == ("", CHECKED)
    read = read_fact_checks(zipped({"checks.csv": SHEET, "pictures/dam.jpg": CHECKED}))
    assert read.pictures[read.checks[0]][0].kind == "picture"


def test_saved_posts_follow_the_library_and_their_files_are_backed_up_and_erased(
    workspace, folder, tmp_path
):
    batch = saved(workspace, read_posts(folder / "posts.csv"))
    assert stored_files(workspace) == 3
    (family,) = workspace.media.spreading("2000-01-01", "2999-01-01")
    assert (family.posts, family.claims) == (4, 3)

    def statuses():
        workspace.work(batch)
        return {each.post.id: each.status for each in workspace.queue(batch).batch}

    workspace.desk.fetch(str(folder / "checks.csv"))
    assert [statuses()[name] for name in "134"] == ["checked", "possible", "new"]
    workspace.backup(tmp_path / "backup.zip")
    library = workspace.desk.library
    (key,) = library.keys()
    library.pictures.remove(key, library.pictures.of(key)[0].digest)
    assert statuses()["1"] == "new"
    workspace.batches.delete(batch)
    assert stored_files(workspace) == 0
    workspace.restore(tmp_path / "backup.zip")
    assert statuses()["1"] == "checked"
    assert workspace.media.content(family.digest) in (MIRRORED, CROPPED)


def test_a_finished_check_keeps_the_video_of_its_posts_and_a_still_finds_it(workspace):
    batch = saved(workspace, read_posts(encoded("mp4", scenes=[photo(1), photo(5)])))
    (claim,) = workspace.claims([batch])
    assert claim.text == "No words, only a video"
    workspace.finish(claim.key, FactCheck(DAM, verdict="False"), workspace.decisions())
    workspace.batches.delete(batch)
    (result,) = Workspace(workspace.desk).desk.triage(read_posts(MIRRORED))
    assert result.best.meaning == "This video was checked, with a claim rated False"


def test_addresses_are_fetched_for_reviews_and_sources(workspace):
    with a_site() as site:
        site.pages |= {"/dam.jpg": (200, CHECKED), "/a.jpg": (200, MIRRORED)}
        review = {"@type": "ClaimReview", "claimReviewed": DAM, "image": f"{site.url}/logo.png"}
        review["itemReviewed"] = {"appearance": {"image": {"url": f"{site.url}/dam.jpg"}}}
        assert workspace.desk.add_file(read_fact_checks(json.dumps(review).encode())).pictures == 1
        enclosure = f'<guid>1</guid><enclosure url="{site.url}/a.jpg" type="image/jpeg"/>'
        site.pages["/feed"] = (200, rss(enclosure))
        attached = [[{"url": f"{site.url}/{name}.jpg"}] for name in ("a", "gone")]
        site.pages["/api/v1/timelines/tag/dam"] = timeline(
            [status(n, content="", media_attachments=each) for n, each in enumerate(attached, 1)]
        )
        for path in ("/feed", "/tags/dam"):
            Sources(workspace).add(site.url + path)
        poll(workspace)
    arrived = workspace.queue(workspace.arrivals()[0].id).batch
    assert sorted(each.status for each in arrived) == ["checked", "checked", "new"]
    assert sum("gone.jpg was not fetched" in note for each in arrived for note in each.notes) == 1


@pytest.fixture
def later(monkeypatch):
    """Moves the clock on by so many minutes from now."""
    clock = time.time
    return lambda minutes: monkeypatch.setattr(time, "time", lambda: clock() + 60 * minutes)


def test_a_picture_and_a_link_that_failed_are_fetched_later(workspace, folder, later):
    workspace.desk.fetch(str(folder / "checks.csv"))
    with a_site() as site:
        site.pages["/a.jpg"] = (503, b"")
        enclosure = f'<guid>1</guid><enclosure url="{site.url}/a.jpg" type="image/jpeg"/>'
        site.pages["/feed"] = (200, rss(enclosure, ("2", f"{site.url}/story")))
        Sources(workspace).add(f"{site.url}/feed", follows_links=True)
        poll(workspace)
        site.pages["/a.jpg"] = (200, MIRRORED)
        site.pages["/story"] = (200, f"<html><title>{ONION}</title></html>".encode())

        def after_a_poll():
            poll(workspace)
            arrived = workspace.queue(workspace.arrivals()[0].id).batch
            return sorted(arrived, key=lambda each: each.post.text)

        assert all("tried again" in " ".join(each.notes) for each in after_a_poll())
        later(6)
        picture, link = after_a_poll()
    assert (picture.status, picture.post.extra) == ("checked", {})
    assert (link.text, list(link.post.extra), link.post.media) == (ONION, ["linked"], ())


def test_a_source_fetches_a_fact_checks_picture_that_failed_later(workspace, later):
    with a_site() as site:
        sheet = f"claim,verdict,picture\n{DAM},False,{site.url}/a.jpg\n".encode()
        site.pages["/checks.csv"] = (200, sheet, {"ETag": "a"})
        Sources(workspace).add(f"{site.url}/checks.csv", fact_checks=True)
        assert "a.jpg was left out" in poll(workspace)[0].note
        site.pages["/checks.csv"] = (304, b"")
        library, found = workspace.desk.library, []
        (key,) = library.keys()
        for minutes in (1, 6, 7, 40, 400):
            later(minutes)
            poll(workspace)
            found.append(len(library.pictures.of(key)))
            if minutes == 6:
                site.pages["/a.jpg"] = (200, CHECKED)
    assert found == [0, 0, 0, 1, 1]
    assert [path for path, _, _ in site.asked].count("/a.jpg") == 3


def test_an_address_is_tried_six_times_and_its_claim_keeps_its_decision(workspace, later):
    with a_site() as site:
        site.pages["/text.jpg"] = (200, b"No picture")
        named = {DAM: "gone.jpg", ONION: "text.jpg"}
        posts = [Post(0, t, media=(Media("address", f"{site.url}/{n}"),)) for t, n in named.items()]
        batch = saved(workspace, posts)
        (claim,) = workspace.queue(batch).listed(search="dam")
        workspace.decisions().decide([claim.key], "check")
        later(6)
        schedule = Schedule(workspace)
        schedule.tick()
        schedule._jobs.join()
        assert len(site.asked) == 3
        for week in range(1, 8):
            later(week * 7 * 24 * 60)
            workspace.fetch_again()
    assert sorted(path for path, _, _ in site.asked) == [*["/gone.jpg"] * 6, "/text.jpg"]
    assert workspace.queue(batch).listed(search="dam")[0].decision == "check"


def test_a_bluesky_post_brings_its_pictures_and_the_parts_of_its_video(workspace, folder):
    workspace.desk.fetch(str(folder / "checks.csv"))
    video = encoded("mpegts", scenes=[photo(7), photo(8), photo(1)], video_codec="mpeg2video")
    half, parts = len(video) // 376 * 188, b"#EXTM3U\n#EXTINF:2,\n0.ts?s=1\n#EXTINF:1,\n1.ts\n"
    files = {"/a.jpg": MIRRORED, "/v/360p/0.ts": video[:half], "/v/360p/1.ts": video[half:]}
    files["/v/playlist.m3u8"] = b"#EXTM3U\n#EXT-X-STREAM-INF:BANDWIDTH=1\n360p/video.m3u8?s=1\n"
    files |= {"/v/360p/video.m3u8": parts + b"#EXT-X-ENDLIST\n", "/live.m3u8": parts}
    with a_site() as site:
        site.pages |= {path: (200, content) for path, content in files.items()}
        items = [skeet(number, "") for number in range(3)]
        items[0]["post"]["embed"] = {"images": [{"fullsize": f"{site.url}/a.jpg"}]}
        items[1]["post"]["embed"] = {"playlist": f"{site.url}/v/playlist.m3u8"}
        items[2]["post"]["embed"] = {"playlist": f"{site.url}/live.m3u8"}
        site.pages["/xrpc/app.bsky.feed.getAuthorFeed"] = bluesky_feed(items)
        Sources(workspace).add(f"{site.url}/xrpc/app.bsky.feed.getAuthorFeed?actor=ivo.example")
        poll(workspace)
    arrived = sorted(workspace.queue(workspace.arrivals()[0].id).batch, key=lambda r: r.post.id)
    found = [(each.post.media[0].kind, each.status) for each in arrived]
    assert found == [("picture", "checked"), ("video", "checked"), ("address", "new")]
    assert "It is a live stream" in " ".join(arrived[2].notes)


def test_a_watched_folders_pictures_and_videos_are_posts(workspace, folder, tmp_path, monkeypatch):
    monkeypatch.setattr("claimdesk.sources.kinds.folder._STILL_SECONDS", 0)
    workspace.desk.fetch(str(folder / "checks.csv"))
    (drop := tmp_path / "drop").mkdir()
    files = {"a.jpg": MIRRORED, "b.mp4": encoded("mp4", scenes=[photo(1)]), "c.jpg": CHECKED[:900]}
    for name, content in files.items():
        (drop / name).write_bytes(content)
    Sources(workspace).add(str(drop))
    assert "c.jpg" in poll(workspace)[0].note
    found = [each for b in workspace.store.batches() for each in workspace.queue(b.id).batch]
    kinds = sorted((each.post.media[0].kind, each.status) for each in found)
    assert kinds == [("picture", "checked"), ("video", "checked")]


def test_the_api_takes_files_in_place_of_words_and_no_addresses():
    (post,) = as_posts([GivenPost(media=[{"name": "b.jpg", "content": b64encode(CROPPED)}])])
    assert (post.text, post.media[0].file.path.read_bytes()) == ("", CROPPED)
    for given in ({"text": " "}, {}, {"media": ["https://example.org/a.jpg"]}):
        with pytest.raises(ValidationError):
            GivenPost(**given)


def test_a_source_fetches_links_only_if_it_is_set_to_and_evidence_keeps_a_dated_copy(workspace):
    page = f"<html><body><h1>{DAM}</h1><script>alert(1)</script></body></html>".encode()
    with a_site() as site:
        for name, follows in (("quiet", False), ("eager", True)):
            site.pages[f"/{name}.html"] = (200, page)
            site.pages[f"/{name}"] = (200, rss((name, f"{site.url}/{name}.html")))
            Sources(workspace).add(f"{site.url}/{name}", follows_links=follows)
        poll(workspace)
        claims = {claim.text: claim for claim in workspace.claims([workspace.arrivals()[0].id])}
        assert claims.keys() == {DAM, f"{site.url}/quiet.html"}
        files, key = workspace.checks().files, claims[DAM].key
        files.keep_copy(key, f"{site.url}/quiet.html")
    copy = files.content(files.find(key, f"127.0.0.1 {date.today()}.txt")).decode()
    assert copy.startswith(f"{site.url}/quiet.html\nFetched {date.today()}")
    assert copy.endswith(f"\n\n{DAM}\n")


def test_a_link_is_triaged_by_its_page_on_request_but_not_a_private_one_when_shared(
    workspace, monkeypatch
):
    page = f'<html><head><meta property="og:image" content="/a.jpg"></head><body><h1>{DAM}</h1>'
    asked = []

    def answer(request):
        asked.append(request.path)
        return 200, MIRRORED if request.path == "/a.jpg" else page.encode()

    workspace.desk.add([FactCheck(DAM, verdict="False")], "ours")
    with serving(answer) as url:
        batch = saved(workspace, [Post(1, f"True? {url}/news")])
        post = workspace.media.find([batch], workspace.queue(batch).batch[0].post)
        with monkeypatch.context() as patch:
            patch.setenv("CLAIMDESK_SHARED", "1")
            with pytest.raises(InputError, match="private address"):
                workspace.media.follow_link(post)
        assert asked == []
        workspace.media.follow_link(post)
    workspace.work(batch)
    (result,) = workspace.queue(batch).batch
    assert (result.text, result.status, result.post.media[0].kind) == (DAM, "checked", "picture")


def test_a_feeds_item_with_too_many_pictures_is_cut_with_a_warning(workspace):
    with a_site() as site:
        links = (f'<enclosure url="{site.url}/{n}.jpg" type="image/jpeg"/>' for n in range(21))
        feed = rss(f"<guid>1</guid><title>{DAM}</title>{''.join(links)}")
        site.pages["/feed"] = (200, feed)
        Sources(workspace).add(f"{site.url}/feed")
        (polled,) = poll(workspace)
        saved_feed = read_posts(feed, ReadOptions(defers_media=True))
    assert "over 20 pictures" in polled.note
    assert "over 20 pictures" in saved_feed.report.warnings[0]
    (arrived,) = workspace.queue(workspace.arrivals()[0].id).batch
    assert len(arrived.post.media) == len(saved_feed[0].media) == 20
