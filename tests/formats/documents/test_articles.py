import quopri

import pytest
from documents import CLINIC, FARE, WELLS, printed, word_file, word_paragraph, zipped

from claimdesk import ReadOptions, read_posts

MORE = "The harbour board, which met on Tuesday behind closed doors, would not say why."
LAST = "Passengers who were waiting on the quay said that they had not been told of any change."
PAGE = f"""<!-- saved from url=(0029)https://news.example/ferries -->
<html><head><title>Fares rise | The Orlin Post</title><meta name="author" content="Ilsa Brandt">
<meta property="article:published_time" content="2024-05-14T09:00:00Z">
<link rel="canonical" href="https://news.example/ferries"><script>var menu = "Log in";</script>
</head><body><nav><a href="/">Home</a> <a href="/sport">Sport and all the other news</a></nav>
<article><h1>Fares rise in Orlin</h1><p>{FARE} Quillby clinic turned
away <b>300</b> patients last week. {MORE}</p><p>{WELLS} {LAST}</p></article>
<aside><p>Read next: ten things that you did not know about the lighthouse.</p></aside>
<footer><p>Subscribe to our newsletter today. All rights reserved.</p></footer></body></html>"""
ARTICLE = [("Fares rise in Orlin", 1), (FARE, 2), (CLINIC, 2), (MORE, 2), (WELLS, 3), (LAST, 3)]
SINGLE_FILE = (
    b'From: <Saved by Blink>\nMIME-Version: 1.0\nContent-Type: multipart/related; boundary="B"\n\n'
    b"--B\nContent-Type: text/html\nContent-Transfer-Encoding: quoted-printable\n\n%s\n--B--\n"
)


def sentences(content, options=None):
    posts = read_posts(content, options)
    assert posts.report.document == "article"
    return [(post.text, post.paragraph) for post in posts]


@pytest.mark.parametrize(
    "content",
    [
        PAGE.encode(),
        PAGE.encode("utf-16"),
        SINGLE_FILE % quopri.encodestring(PAGE.encode()),
        zipped({"page.html": PAGE}),
    ],
    ids=["html", "utf-16", "mhtml", "zipped"],
)
def test_a_saved_page_is_read_without_its_menus_and_footer(content):
    assert sentences(content) == ARTICLE
    post = read_posts(content)[1]
    assert (post.author, post.date) == ("Ilsa Brandt", "2024-05-14")
    assert post.link == "https://news.example/ferries"


def test_a_short_page_has_no_menu_either():
    page = f"<html><body><nav>Home</nav><p>{FARE}</p><footer>Contact us</footer></body></html>"
    assert sentences(page.encode()) == [(FARE, 1)]


def test_a_word_file_is_read_with_its_tables_and_changes_but_not_its_footer():
    body = (
        '<w:p><w:pPr><w:pStyle w:val="TOC1"/></w:pPr><w:r><w:t>Fares 1</w:t></w:r></w:p>'
        "<w:p><w:r><w:t>The Orlin ferry fare </w:t></w:r><w:del><w:r><w:delText>fell</w:delText>"
        "</w:r></w:del><w:ins><w:r><w:t>doubled</w:t></w:r></w:ins><w:r><w:tab/>"
        f"<w:t>to 12 crowns in April. {CLINIC}</w:t></w:r></w:p><w:p/>"
        f"<w:tbl><w:tr><w:tc>{word_paragraph(WELLS)}</w:tc></w:tr></w:tbl>"
    )
    content = word_file(body, footer1=word_paragraph("Confidential"))
    assert [text for text, _ in sentences(content)] == [FARE, CLINIC, WELLS]


def test_a_pdf_is_read_without_its_header_and_footer_and_keeps_its_pages(browser):
    html = (
        f"<title>The Orlin Post</title><p>Home | Sport | Weather</p><h1>Fares rise in Orlin</h1>"
        f"<p>{FARE} {CLINIC} {MORE}</p><p style='break-before:page'>{WELLS} {LAST}</p>"
        "<p>© 2024 The Orlin Post</p>"
    )
    content = printed(browser, html, display_header_footer=True)
    assert [text for text, _ in sentences(content)] == [text for text, _ in ARTICLE]
    assert [post.extra["page"] for post in read_posts(content)] == list("111122")


def test_an_arabic_pdf_of_one_page(browser):
    said = ["أعلنت الوزارة إغلاق 300 مدرسة في المدينة.", "لا صحة لما قيل عن ارتفاع الأسعار."]
    content = printed(browser, f"<p dir=rtl>{' '.join(said)}</p>", display_header_footer=True)
    assert [text for text, _ in sentences(content)] == said


def test_plain_text_is_an_article_when_one_says_so():
    text = f"{FARE} Quillby clinic turned\naway 300 patients last week.\n\n{WELLS}\n"
    found = sentences(text.encode(), ReadOptions(format="article"))
    assert found == [(FARE, 1), (CLINIC, 1), (WELLS, 2)]
