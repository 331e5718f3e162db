"""The text itself: its notation, its column, its parts, and the rows that have none."""

import html
import json
from urllib.parse import quote

import pytest
from exports import ARABIC, CLINIC, FARE, WELLS, document, json_lines, sheet
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from claimdesk import ClaimdeskError, ReadOptions, paste_posts, read_posts
from claimdesk.text.cleaning import undressed, wording
from claimdesk.text.language import detect_language


def texts(content, **options):
    return [post.text for post in read_posts(content, ReadOptions(**options))]


def column(*cells):
    return sheet("id,text", *enumerate(cells))


NOTATIONS = {
    "bytes": lambda text: repr(text.encode()),
    "JSON": json.dumps,
    "JSON without quotes": lambda text: json.dumps(text)[1:-1],
    "unicode_escape": lambda text: text.encode("unicode_escape").decode(),
    "bytes without quotes": lambda text: repr(text.encode())[2:-1],
    "R letters": lambda text: "".join(c if c.isascii() else f"<U+{ord(c):04X}>" for c in text),
    "R bytes": lambda text: "".join(chr(b) if b < 128 else f"<{b:02x}>" for b in text.encode()),
    "percent": quote,
    "entities": lambda text: text.encode("ascii", "xmlcharrefreplace").decode(),
    "HTML": lambda text: "<p>" + html.escape(text).replace("\n", "<br />") + "</p>",
    "Latin-1": lambda text: text.encode().decode("latin-1"),
    "Latin-1 twice": lambda text: text.encode().decode("latin-1").encode().decode("latin-1"),
    "Windows Arabic": lambda text: text.encode().decode("cp1256"),
    "Mac": lambda text: text.encode().decode("mac_roman"),
}
WRITTEN = ["The mayor’s café cost 90,000.\nWho paid?", ARABIC]


@pytest.mark.parametrize("notation", NOTATIONS)
def test_text_in_a_programs_notation_is_restored(notation):
    assert texts(column(*map(NOTATIONS[notation], WRITTEN), FARE)) == [*WRITTEN, FARE]


WORDS = st.lists(
    st.sampled_from(
        ["the", "mayor’s", "5 < 6", "R&D", "été", "مدارس", "цена", "😠", "90%", '"no"']
    ),
    min_size=2,
    max_size=8,
).map(lambda words: "It’s " + " ".join(words))


@seed(14)
@settings(max_examples=120, deadline=None, database=None)
@given(st.lists(WORDS, min_size=1, max_size=4), st.sampled_from([*list(NOTATIONS)[:4], "HTML"]))
def test_decoding_undoes_any_escaping(written, notation):
    assert texts(column(*map(NOTATIONS[notation], written))) == written


@pytest.mark.parametrize(
    ("saved", "text"),
    [
        (ARABIC.encode("cp1256").decode("cp1252"), ARABIC),
        ("Цена хлеба выросла вдвое".encode("cp1251").decode("cp1252"), "Цена хлеба выросла вдвое"),
        ("Цена хлеба выросла вдвое".encode().decode("cp1251"), "Цена хлеба выросла вдвое"),
        ("Itâ€™s shut", "It’s shut"),
        ("Shut <ed><U+00A0><U+00BD><ed><U+00B8><U+00B3>", "Shut 😳"),
        ("Shut <U+0001F633>", "Shut 😳"),
        ("It&amp;#39;s shut_x000D_\nnow", "It's shut\nnow"),
        ("It is shut.\\nAsk why.", "It is shut.\nAsk why."),
        ("It&#39;s shut<br>See <a href='https://example.org'>this</a>", "It's shut\nSee this"),
    ],
)
def test_one_cell_is_restored_among_clean_ones(saved, text):
    assert texts(column(FARE, saved, CLINIC)) == [FARE, text, CLINIC]


ONLY_LOOK_ESCAPED = [
    "Save it under C:\\new\\table.csv",
    "In JSON, write \\u00e9 for that letter",
    "Use <br> for a new line, and <b>never</b> <script>alert(1)</script>",
    '<a href="https://example.org">click</a>',
    '"We created 50,000 jobs"',
    "b'day party at Sam's",
    "https://example.org/%D8%A3%20b",
    "SÃO PAULO não é a capital, à Ålesund où j’étais",
    "Рост цен в России, Сёла и ГЭС — «нет»",
    "ضبط «خط» الإنتاج، فقط… وحفظ؟",
    "5 < 6 and 100%20 is a typo",
]


def test_text_that_only_looks_escaped_is_left_alone():
    posts = read_posts(column(*ONLY_LOOK_ESCAPED))
    assert ([post.text for post in posts], posts.report.warnings) == (ONLY_LOOK_ESCAPED, [])
    assert [texts(column(text))[0] for text in ONLY_LOOK_ESCAPED] == ONLY_LOOK_ESCAPED
    assert paste_posts("<p>It is shut</p>")[0].text == "<p>It is shut</p>"


def test_a_column_of_token_lists_is_joined():
    assert texts(column(str(FARE.split()), str(CLINIC.split()))) == [FARE, CLINIC]


def test_a_garbled_author_is_restored_too():
    author = "Amélie à".encode().decode("latin-1")
    assert read_posts(json_lines({"sender_name": author, "content": FARE}))[0].author == "Amélie à"


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Most w Orlinie zamknięto w piątek, a ceny chleba wzrosły o połowę.", "cp1250"),
        ("Η γέφυρα έκλεισε την Παρασκευή.", "cp1253"),
        ("הגשר נסגר ביום שישי", "cp1255"),
        ("Tiltas uždarytas penktadienį, kainos išaugo.", "cp1257"),
        ("สะพานปิดเมื่อวันศุกร์", "cp874"),
    ],
)
def test_more_code_pages(text, encoding):
    assert texts(column(text).decode().encode(encoding)) == [text]


@pytest.mark.parametrize(
    "dressed",
    [
        "ᴛʜᴇ ғᴇʀʀʏ ɪs ǫᴜɪᴛᴇ ʟᴀᴛᴇ",
        "ᴛʜᴇ ꜰᴇʀʀʏ ɪꜱ ǫᴜɪᴛᴇ ʟᴀᴛᴇ",
        "🆃🅷🅴 🅵🅴🆁🆁🆈 🅸🆂 🆀🆄🅸🆃🅴 🅻🅰🆃🅴",
        "".join(f"{letter}\u0336" for letter in "the ferry is quite late"),
        "The f\u0435rr\u0443 is quit\u0435 l\u0430te",
        "The fe\u200drry is qui\u00adte late",
    ],
)
def test_dressed_letters_are_read_as_plain_ones(dressed):
    assert (wording(dressed), detect_language(dressed)) == ("the ferry is quite late", "en")
    assert undressed(dressed).lower() == "the ferry is quite late"


def test_other_alphabets_and_flags_are_not_undressed():
    assert wording("Цена iPhoneа выросла") == "цена iphoneа выросла"
    assert wording("vote 🇺🇸 🇬🇧 🇫🇷 🅰") == "vote"


LONG = f"{WELLS} Nobody has reported it yet."
PARTS = {
    "a forum": (sheet("title,body", [FARE, CLINIC], [WELLS, ""]), [f"{FARE}\n\n{CLINIC}", WELLS]),
    "a mailing list": (sheet("subject,body", [FARE, CLINIC]), [f"{FARE}\n\n{CLINIC}"]),
    "a boost": (sheet("content,reblog.content", [FARE, ""], ["", CLINIC]), [FARE, CLINIC]),
    "links only": (sheet("title,selftext", [FARE, ""], [WELLS, "[deleted]"]), [FARE, WELLS]),
    "videos": (
        sheet("title,description,view_count", [FARE, CLINIC, 1], [WELLS, "", 2]),
        [f"{FARE}\n\n{CLINIC}", WELLS],
    ),
    "a title cut from the text": (sheet("title,text", [WELLS[:30] + "...", WELLS]), [WELLS]),
    "the title of the video commented on": (
        sheet("title,text", [WELLS, FARE], [WELLS, CLINIC], [WELLS, ""]),
        [FARE, CLINIC],
    ),
    "posts and comments": (
        json_lines({"title": FARE, "selftext": CLINIC}, {"body": WELLS, "link_title": FARE}),
        [f"{FARE}\n\n{CLINIC}", WELLS],
    ),
    "a picture's words": (sheet("caption,ocr_text", [FARE, WELLS], ["", CLINIC]), [FARE, CLINIC]),
    "no message at all": (
        sheet("Post Created,Message,Image Text,Link Text", ["", "", FARE, ""], ["", "", "", WELLS]),
        [FARE, WELLS],
    ),
    "an article without a hit": (
        sheet("Headline,Hit Sentence", [WELLS, FARE], [CLINIC, ""]),
        [FARE, CLINIC],
    ),
    "a cut retweet": (
        sheet("text,rt_original", [f"RT @board: {LONG[:40]}…", LONG], [FARE, ""]),
        [LONG, FARE],
    ),
    "a cut post": (
        json_lines({"text": f"{LONG[:40]}… https://example.org/s", "extended": {"whole": LONG}}),
        [LONG],
    ),
    "a quoted post": (sheet("text,quoted_text", ["Well, I never…", LONG]), ["Well, I never…"]),
    "descriptions beside a biography": (
        sheet("user,description,biography,followers", ["gull", FARE, WELLS, 9]),
        [FARE],
    ),
    "descriptions that differ for one author": (
        sheet("username,description", ["gull", FARE], ["gull", CLINIC]),
        [FARE, CLINIC],
    ),
    "a flattened caption": (
        sheet("accessibility_caption,edge_media_to_caption/edges/0/node/text", [WELLS, FARE]),
        [FARE],
    ),
}


@pytest.mark.parametrize("layout", PARTS)
def test_the_text_is_gathered_from_where_it_is(layout):
    content, expected = PARTS[layout]
    assert texts(content) == expected


def test_a_chosen_column_is_read_alone():
    assert texts(PARTS["a forum"][0], columns={"text": "body"}) == [CLINIC]


def test_accounts_with_counts_are_still_not_posts():
    header = "id,created_at,username,description,followers_count,like_count,tweet_count"
    with pytest.raises(ClaimdeskError, match="no text column"):
        read_posts(sheet(header, [1, "2020-01-01", "gull", WELLS, 5, 6, 7]))


@pytest.mark.parametrize(
    ("header", "notes", "taken"),
    [
        ("Nr,Snippet,Comment", ["ok", "todo"], "Snippet"),
        ("Nr,Fragment,Message", ["sent", "failed"], "Fragment"),
        ("Nr,Wording,Content", ["photo", "photo"], "Wording"),
        ("Nr,Snippet,Comment", ["Ask the harbour master about this", "Seen it twice before"], None),
        ("Nr,Snippet,Text", ["yes", "no"], None),
    ],
)
def test_two_plausible_columns_are_both_named(header, notes, taken):
    posts = read_posts(sheet(header, [1, FARE, notes[0]], [2, CLINIC, notes[1]], delimiter=";"))
    assert [post.text for post in posts] == ([FARE, CLINIC] if taken else notes)
    (warning,) = posts.report.warnings
    assert all(part in warning for part in [*header.split(",")[1:], "--text-column"])


def test_short_messages_do_not_give_way_to_the_name_of_their_chat():
    posts = read_posts(sheet("chat,message", *([WELLS, said] for said in ("ok", "lol", "why"))))
    assert ([post.text for post in posts], posts.report.warnings) == (["ok", "lol", "why"], [])


NOT_POSTS = [
    *("[removed]", "[ Removed by Reddit ]", "[deleted by user]", "<Media omitted>", "#VALUE!"),
    *("#¿NOMBRE?", "#ERROR!", "This message was deleted.", "This Post is unavailable. Learn more"),
    *("[object Object]", "Pinned a message.", "Ilsa Brandt sent an attachment.", "Liked a message"),
    "@gull's account is temporarily unavailable because it violates the Twitter Media Policy.",
    "تم حذف هذه الرسالة",
]
POSTS = ["#NAME", "null", "deleted", "[BREAKING]", "This post was deleted by the police, they say"]


def test_placeholders_are_listed_and_posts_that_resemble_them_are_kept():
    posts = read_posts(column(*NOT_POSTS, *POSTS))
    assert [post.text for post in posts] == POSTS
    assert [row.line for row in posts.report.skipped] == list(range(2, len(NOT_POSTS) + 2))


@pytest.mark.parametrize(
    ("post", "notice"),
    [
        ({"type": "message"}, {"type": "message", "subtype": "channel_topic"}),
        ({"type": "Generic"}, {"type": "Subscribe"}),
        ({"type": "Default"}, {"type": "RecipientAdd"}),
        ({"messagetype": "RichText"}, {"messagetype": "ThreadActivity/AddMember"}),
        ({"system": False}, {"system": True}),
        ({"type": "call"}, {"type": "ThreadCreated"}),
    ],
)
def test_a_chats_notices_are_told_by_their_type(post, notice):
    posts = read_posts(document([notice | {"text": "Mira did a thing"}, post | {"text": FARE}]))
    assert [post.text for post in posts] == [FARE]
    assert "a notice" in posts.report.skipped[0].reason
