import io

import pytest
from desks import saved
from documents import CLINIC, DAM_IN_ARABIC, FARE, needs_tesseract, screenshot, zipped
from PIL import Image
from support import records, refusal

from claimdesk import ReadOptions, read_posts
from claimdesk.formats.documents.screenshots import shown_post

DARK = '<div style="background:#15202b;color:#e7e9ea;height:300px;padding:30px">{}</div>'
MEME = """<div style="height:420px;text-align:center;color:white;font:bold 44px sans-serif;
text-shadow:2px 2px #000,-2px -2px #000,2px -2px #000,-2px 2px #000;background:
repeating-radial-gradient(circle at 30% 60%,#c94,#135 30px,#7a6 70px,#ccc 90px)">
ONION PEEL CURES DIABETES<div style="margin-top:270px">IN TEN DAYS</div></div>"""


@pytest.fixture(scope="module")
def fare(browser):
    return screenshot(browser, f'<p style="margin:30px;width:330px">{FARE}</p>')


def saved_as(content, kind, turn=None, **options):
    image, file = Image.open(io.BytesIO(content)).convert("RGB"), io.BytesIO()
    (image.transpose(turn) if turn else image).save(file, kind, **options)
    return file.getvalue()


@needs_tesseract
def test_a_screenshot_is_one_post_with_its_picture(fare):
    (post,) = read_posts(fare, name="tip.png")
    assert (post.text, post.extra) == (FARE, {"picture": "tip.png"})
    assert Image.open(io.BytesIO(post.picture)).format == "WEBP"


@needs_tesseract
def test_a_zip_of_pictures_in_each_format_and_language(browser, fare):
    sideways = Image.Exif()
    sideways[0x0112] = 6
    members = {
        "1.jpg": saved_as(fare, "JPEG", Image.Transpose.ROTATE_90, exif=sideways),
        "2.webp": saved_as(screenshot(browser, DARK.format(CLINIC)), "WEBP"),
        "3.png": screenshot(browser, f'<p dir=rtl style="margin:30px">{DAM_IN_ARABIC}</p>'),
        "4.jpeg": screenshot(browser, MEME, "jpeg", (760, 420)),
        "5.png": fare[:200],
        "6.png": screenshot(browser, ""),
        "__MACOSX/._1.jpg": "x",
    }
    posts = read_posts(zipped(members))
    assert [" ".join(post.text.split()) for post in posts] == [
        FARE,
        CLINIC,
        DAM_IN_ARABIC,
        "ONION PEEL CURES DIABETES IN TEN DAYS",
        "",
    ]
    (damaged,) = (row.reason for row in posts.report.skipped)
    assert damaged.startswith("5.png: the picture is damaged")


@needs_tesseract
def test_a_picture_in_a_chat_is_its_senders_post(fare):
    chat = "14/05/2024, 09:02 - Ilsa: IMG-1.png (file attached)\nIs this true?\n"
    posts = read_posts(zipped({"WhatsApp Chat with Ilsa.txt": chat, "IMG-1.png": fare}))
    assert [(post.author, post.text, bool(post.picture)) for post in posts] == [
        ("Ilsa", "Is this true?", False),
        ("Ilsa", FARE, True),
    ]


@needs_tesseract
def test_an_uploads_pictures_are_read_by_the_worker_and_only_once(workspace, fare):
    chat = "14/05/2024, 09:02 - Ilsa: IMG-1.png (file attached)\nIs this true?\n"
    chat += "14/05/2024, 09:03 - Ivo: IMG-1.png (file attached)\n"
    content = zipped({"WhatsApp Chat with Ilsa.txt": chat, "IMG-1.png": fare})
    posts = read_posts(content, ReadOptions(defers_media=True))
    assert [post.text for post in posts] == ["Is this true?", ""]
    batch = saved(workspace, posts)
    found = [each.post for each in workspace.queue(batch).batch]
    assert sorted((post.author, post.text, post.unread) for post in found) == [
        ("Ilsa", "Is this true?", None),
        ("Ilsa", FARE, None),
        ("Ivo", FARE, None),
    ]


@needs_tesseract
@pytest.mark.parametrize(
    ("above", "words", "below"),
    [
        (
            "<b>Tomas Reel</b><br>@tomas_reel",
            FARE,
            "10:32 AM · May 14, 2024 · 1.2M Views<hr>312 Reposts 41 Quotes 2,048 Likes",
        ),
        ("<b>Tomas Reel</b> @reel.bsky.social · May 14", FARE, "12 340 1.2K"),
        ("<b>Tomas Reel</b><br>2h ·", FARE, "48 comments 12 shares<hr>Like Comment Share"),
        ("9:41<p>Post</p><b>Tomas Reel</b> · Follow<br>Yesterday at 10:32", FARE, ""),
        ("<b>Tomas Reel</b> @tomas_reel · 5m", DAM_IN_ARABIC, ""),
    ],
)
def test_a_screenshots_author_time_and_counts_are_not_its_text(above, words, below, browser):
    html = f'<div style="padding:20px">{above}<p dir=auto>{words}</p>{below}</div>'
    (post,) = read_posts(screenshot(browser, html))
    assert (post.author, post.text) == ("Tomas Reel", words)
    assert "Tomas Reel" in post.extra["around_the_text"]


@needs_tesseract
def test_the_worker_saves_a_screenshots_author(workspace, browser):
    html = f'<p style="margin:30px">سامي نور<br>منذ 3 ساعات<br><br>{DAM_IN_ARABIC}</p>'
    posts = read_posts(screenshot(browser, f"<div dir=rtl>{html}"), ReadOptions(defers_media=True))
    (found,) = workspace.queue(saved(workspace, posts)).batch
    assert (found.post.author, found.text) == ("سامي نور", DAM_IN_ARABIC)


@pytest.mark.parametrize(
    "lines",
    [
        ["ONIONS CURE DIABETES", "@harbour_memes"],
        ["Thanks to @tomas_reel", FARE],
        ["Vaccine Drive", "14 May", CLINIC],
        [FARE, "Tomas Reel", "@tomas_reel", CLINIC],
        ["The wave was over", "12 m", "high"],
    ],
)
def test_a_picture_with_no_posts_header_is_read_whole(lines):
    assert shown_post(lines) is None


def test_a_row_of_dots_does_not_hold_up_the_reading():
    assert shown_post(["Tomas Reel", "@tomas_reel", "٠ " * 45 + "x"]) == ("Tomas Reel", 2, 2)


@needs_tesseract
def test_a_scanned_pdf(fare):
    # With some fonts, Tesseract takes an i for an I.
    assert [post.text.lower() for post in read_posts(saved_as(fare, "PDF"))] == [FARE.lower()]


def test_without_tesseract_the_message_and_doctor_say_how_to_install_it(
    fare, tmp_path, monkeypatch
):
    monkeypatch.setenv("PATH", str(tmp_path))
    assert "apt install tesseract-ocr" in refusal("preview", "-", stdin=saved_as(fare, "PDF"))
    for posts in map(read_posts, (fare, zipped({"a.png": fare}))):
        assert [(post.text, post.media[0].kind) for post in posts] == [("", "picture")]
        assert "apt install tesseract-ocr" in posts.report.warnings[0]
    (finding,) = [each for each in records("doctor") if each["part"] == "Tesseract"]
    assert finding["state"] == "optional"
    assert "tesseract-ocr-ara" in finding["fix"]
