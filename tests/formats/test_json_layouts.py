import io
import json
import zipfile

import pytest
from support import FILES

from claimdesk import ClaimdeskError, read_fact_checks, read_posts

WHOLE = "The whole of a long post, " * 12 + "to its very end."
CUT = WHOLE[:270] + "… https://example.org/s"


def lines(*values):
    return "\n".join(map(json.dumps, values)).encode()


LAYOUTS = {
    "API v2 long post": {"data": {"id": "9", "text": CUT, "note_tweet": {"text": WHOLE}}},
    "flattened twarc2 retweet": {
        "id": "9",
        "text": "RT @a: " + CUT,
        "referenced_tweets": [{"type": "retweeted", "id": "1", "text": WHOLE}],
    },
    "snscrape retweet": {
        "_type": "Tweet",
        "id": 9,
        "rawContent": CUT,
        "retweetedTweet": {"rawContent": WHOLE},
    },
    "old snscrape": {"_type": "Tweet", "id": 9, "content": WHOLE, "renderedContent": CUT},
    "Zeeschuimer retweet": {
        "data": {
            "rest_id": "9",
            "legacy": {
                "full_text": CUT,
                "retweeted_status_result": {"result": {"tweet": {"legacy": {"full_text": WHOLE}}}},
            },
        }
    },
    "Mastodon boost": {
        "id": "9",
        "content": "",
        "account": {},
        "reblog": {"content": f"<p>{WHOLE}</p>"},
    },
    "Meta Content Library": {"data": [{"id": "9", "text": WHOLE, "post_owner": {"name": "A"}}]},
    "Telegram account": {
        "about": "x",
        "chats": {
            "list": [{"name": "A", "messages": [{"id": 9, "type": "message", "text": [WHOLE]}]}]
        },
    },
    "Telegram rich message": {
        "messages": [
            {"id": 9, "type": "message", "text": "", "rich_message": {"blocks": [{"text": WHOLE}]}}
        ]
    },
    "Bluesky reply": {
        "feed": [
            {
                "post": {"uri": "9", "record": {"text": WHOLE}},
                "reply": {"root": {"record": {"text": CUT}}},
            }
        ]
    },
}


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("indent", [None, 1])
def test_each_layout_gives_the_whole_text_and_its_own_id(layout, indent):
    posts = read_posts(json.dumps(LAYOUTS[layout], indent=indent).encode())
    assert [(post.id, post.text) for post in posts] == [("9", WHOLE)]


def test_author_date_link_and_reach_are_kept():
    record = {
        "id": 1790010000300070011,
        "rawContent": "a",
        "user": {"username": "demo"},
        "lang": "en",
    }
    record |= {"date": "2024-05-14", "url": "https://example.org/1", "viewCount": 70}
    (post,) = read_posts(lines(record))
    assert (post.id, post.author, post.date) == ("1790010000300070011", "demo", "2024-05-14")
    assert (post.link, post.reach, post.extra) == ("https://example.org/1", 70, {"lang": "en"})


def test_a_broken_line_or_half_an_emoji_does_not_fail_the_batch():
    posts = read_posts(
        b'{"text": "cut\n' + lines({"text": "half \ud83d"}, {"text": None}, {"text": "b"})
    )
    assert [post.text for post in posts] == ["half \ufffd", "b"]
    assert list(map(str, posts.report.skipped)) == ["line 1: not valid JSON", "line 3: no text"]


def test_fields_that_appear_late_are_still_read():
    posts = read_posts(
        lines(*[{"text": "a"}] * 600, {"text": "cut", "full_text": "whole", "tag": "x"})
    )
    assert (posts[-1].text, posts[-1].extra) == ("whole", {"tag": "x"})


def test_pages_longer_than_the_sniffed_opening_keep_their_line_numbers():
    page = {"data": [{"id": "1", "author_id": "2", "text": "word " * 50}] * 1500}
    posts = read_posts(lines(page, page) + b"\n{broken")
    assert (len(posts), str(posts.report.skipped[0])) == (3000, "line 3: not valid JSON")


def test_a_large_list_is_streamed_to_the_same_posts():
    content = json.dumps([{"id": n, "text": "نص " * 2000} for n in range(700)]).encode()
    assert [post.id for post in read_posts(content)] == [str(n) for n in range(700)]


def archive(**parts):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as packed:
        for name, items in parts.items():
            script = f"window.YTD.{name.removesuffix('_part1')}.part0 = {json.dumps(items)}"
            packed.writestr(f"data/{name.replace('_', '-')}.js", script)
    return file.getvalue()


PRIVATE = [
    {"dmConversation": {"messages": [{"messageCreate": {"id": "5", "text": "private words"}}]}}
]


def test_an_x_archive_gives_its_posts_whole_and_never_its_messages():
    content = archive(
        direct_messages=PRIVATE,
        tweets=[{"tweet": {"id_str": "1", "full_text": CUT}}],
        tweets_part1=[{"id_str": "2", "full_text": "second part"}],
        note_tweet=[{"noteTweet": {"core": {"text": WHOLE}}}],
    )
    assert [post.text for post in read_posts(content)] == [WHOLE, "second part"]


def test_direct_messages_are_refused_zipped_or_not():
    with pytest.raises(ClaimdeskError, match=r"no tweets\.js"):
        read_posts(archive(direct_messages=PRIVATE))
    with pytest.raises(ClaimdeskError, match="direct messages"):
        read_posts(f"window.YTD.direct_messages.part0 = {json.dumps(PRIVATE)}".encode())


def test_claim_review_in_a_saved_page_survives_a_broken_block():
    review = {"@type": "ClaimReview", "claimReviewed": "A &amp; B", "datePublished": "2024-02-31"}
    ratings = [
        "False",
        {"alternateName": ["Mostly true", "x"]},
        {"ratingValue": 1, "bestRating": 5},
    ]
    blocks = ["{broken", *(json.dumps(review | {"reviewRating": r}, indent=1) for r in ratings)]
    page = "<html>\n" + "".join(
        f'<script type="application/ld+json">{b}</script>\n' for b in blocks
    )
    read = read_fact_checks(page.encode())
    assert [(c.claim, c.verdict, c.date) for c in read.checks] == [
        ("A & B", verdict, None) for verdict in ("False", "Mostly true", "1 of 5")
    ]
    assert str(read.report.skipped[0]) == "line 2: not valid JSON"


def test_a_feed_that_is_cut_short_is_refused_whole():
    with pytest.raises(ClaimdeskError, match="broken or cut short"):
        read_fact_checks((FILES / "factchecks" / "datacommons_feed.json").read_bytes()[:-200])


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (
            "ID,Title,Summary,URL,Language,Report Status,Imported?\n"
            "4,The dam is safe,A long summary of it,https://example.org/d,en,published,no\n"
            "5,How dams work,An explainer about it,https://example.org/e,en\n",
            ("", None, None, None),
        ),
        (
            "Fact-check title,Fact-check summary,Fact-check URL,Tags,Workspace,Updated at,Rating\n"
            "The dam is safe,A long summary of it,https://example.org/d,,Demo "
            "Desk,1715729400,false\n",
            ("", "false", "Demo Desk", "2024-05-14"),
        ),
        (
            "Claim,Item page URL,Status,Created by,Submitted at,Report Published at,Tags\n"
            "The dam will fail,https://example.org/i,False,Demo,2024-05-01,2024-05-14 10:00,\n"
            ",https://example.org/j,Unstarted,Demo,2024-05-01,,\n",
            ("The dam will fail", "False", None, "2024-05-14"),
        ),
        ("الادعاء;الحكم;الناشر\nسينهار السد;زائف;مرصد\n", ("سينهار السد", "زائف", "مرصد", None)),
    ],
    ids=["Meedan articles", "Meedan feed", "Meedan items", "a desk's own"],
)
def test_spreadsheets_of_fact_checks(content, expected):
    read = read_fact_checks(content.encode())
    assert [(c.claim, c.verdict, c.publisher, c.date) for c in read.checks] == [expected]
    assert len(read.report.skipped) == content.count("\n") - 2


@pytest.mark.parametrize(
    "content",
    [
        '```json\n[\n {"text": "One post"},\n {"text": "Another"}\n]\n```\n',
        '// exported on Monday\r\n// by the desk\r\n[{"text": "One post"}, {"text": "Another"}]',
        '```\n{"text": "One post"}\n{"text": "Another"}\n```',
        '{"text": "One post"},\n{"text": "Another"},\n',
    ],
)
def test_json_is_found_in_a_code_block_after_comments_and_with_commas_between_lines(content):
    assert [post.text for post in read_posts(content.encode())] == ["One post", "Another"]
