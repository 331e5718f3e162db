"""Documents as people save them, made when the tests run. Their content is invented."""

import io
import zipfile

import pytest

from claimdesk.formats.documents import tesseract

FARE = "The Orlin ferry fare doubled to 12 crowns in April."
CLINIC = "Quillby clinic turned away 300 patients last week."
WELLS = "Half of the wells in Marrow Vale are dry, says the board."
DAM_IN_ARABIC = "وزارة الصحة تعلن إغلاق جميع المدارس في المدينة"

needs_tesseract = pytest.mark.skipif(
    tesseract.lacking_language() is not None, reason="Tesseract with English and Arabic"
)


def zipped(members):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return file.getvalue()


def word_file(body, **other_parts):
    space = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
    parts = {
        f"word/{name}.xml": f"<w:ftr {space}>{xml}</w:ftr>" for name, xml in other_parts.items()
    }
    document = f"<w:document {space}><w:body>{body}</w:body></w:document>"
    return zipped({"[Content_Types].xml": "<Types/>", "word/document.xml": document, **parts})


def word_paragraph(text):
    return f"<w:p><w:r><w:t>{text}</w:t></w:r></w:p>"


def screenshot(browser, html, kind="png", size=(640, 300)):
    page = browser.new_page(viewport={"width": size[0], "height": size[1]})
    page.set_content(f'<body style="margin:0;font:20px sans-serif">{html}</body>')
    content = page.screenshot(type=kind)
    page.close()
    return content


def printed(browser, html, **options):
    page = browser.new_page()
    page.set_content(html)
    margin = dict.fromkeys(("top", "bottom", "left", "right"), "2cm")
    content = page.pdf(margin=margin, **options)
    page.close()
    return content


CHATTER = [
    "Good morning to all of you lovely people.",
    "We had such a nice walk by the river with the dog.",
    "My sister came over and we baked a lemon cake together.",
    "I really should tidy the garden one of these days.",
    "The kids are so excited about the school play.",
    "Does anyone have a good recipe for soup?",
    "I finally finished knitting that blue scarf.",
    "It feels so good to sit down with a cup of tea.",
    "Thank you all for the birthday wishes, they made me smile.",
    "We are thinking of painting the kitchen yellow.",
    "I keep forgetting where I put my glasses.",
    "Our old cat has been asleep on the sofa all day.",
    "Let me know if you are coming for lunch on Sunday.",
    "I miss the long summer evenings so much.",
    "Anyway, I hope that you all have a wonderful week.",
    "Big hugs from the two of us, and see you soon.",
]


def essay(*claims):
    """About 150 words of chatter, with the claims far apart in it."""
    sentences = list(CHATTER)
    for place, claim in zip((14, 4), claims, strict=False):
        sentences.insert(place, claim)
    return " ".join(sentences)
