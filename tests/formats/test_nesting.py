"""Posts are found in JSON of any shape."""

import json

import pandas as pd
import pytest
from exports import CLINIC, FARE, WELLS, document, json_lines
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from claimdesk import ClaimdeskError, ReadOptions, read_fact_checks, read_posts

DAY, TIME = "2024-05-14T09:30:00Z", 1715679000


def both(make):
    return [make("a1", FARE), make("a2", CLINIC)]


def plain(key, text):
    return {"id": key, "text": text, "author": "gull", "date": DAY}


def youtube(key, text):
    snippet = {"textDisplay": text, "textOriginal": text, "authorDisplayName": "gull"}
    return {"id": key, "snippet": snippet | {"videoId": "v", "publishedAt": DAY, "likeCount": 1}}


def reddit(key, text, replies=""):
    fields = {"id": key, "body": text, "author": "gull", "created_utc": TIME, "replies": replies}
    return {"kind": "t1", "data": fields}


def listing(*children):
    return {"kind": "Listing", "data": {"after": None, "children": children}}


def bluesky(key, text):
    record = {"text": text, "createdAt": DAY}
    return {"uri": key, "author": {"handle": "gull"}, "record": record}


def facebook(key, text):
    return {"id": key, "message": text, "from": {"name": "gull", "id": "9"}, "created_time": DAY}


def instagram(key, text):
    caption = {"pk": "c", "text": text, "created_at": 1600000000}
    return {"pk": key, "caption": caption, "user": {"username": "gull"}, "taken_at": TIME}


def instagram_node(key, text):
    caption = {"edges": [{"node": {"text": text}}]}
    fields = {"id": key, "owner": {"username": "gull"}, "taken_at_timestamp": TIME}
    return {"node": fields | {"edge_media_to_caption": caption}}


def graphql(key, text):
    user = {"user_results": {"result": {"legacy": {"screen_name": "gull", "description": WELLS}}}}
    tweet = {"rest_id": key, "core": user, "legacy": {"full_text": text, "created_at": DAY}}
    return {"entryId": "e", "content": {"itemContent": {"tweet_results": {"result": tweet}}}}


def lemmy(key, text):
    post = {"id": key, "name": text, "published": DAY}
    return {"post": post, "creator": {"name": "gull"}, "community": {"description": WELLS}}


def typed(wrapper):
    return lambda key, text: {name: {wrapper: value} for name, value in plain(key, text).items()}


def matrix(key, text):
    content = {"msgtype": "m.text", "body": text}
    return {"event_id": key, "sender": "gull", "origin_server_ts": TIME * 1000, "content": content}


def telegram_bot(key, text):
    message = {"message_id": key, "from": {"username": "gull"}, "date": TIME, "text": text}
    return {"update_id": 5, "message": message | {"reply_to_message": plain("x", WELLS)}}


FIRST, SECOND = both(plain)
FRAME = pd.DataFrame([FIRST, SECOND])
SHAPES = {
    "an envelope": {"status": 200, "message": "The request went well", "data": both(plain)},
    "a deep envelope": {"message": "ok", "payload": {"page": {"found": both(plain)}}},
    "beside accounts": {"users": [{"id": "u", "description": WELLS}], "stream": both(plain)},
    "by account": {"users": [{"name": "x", "desc": WELLS, "posts": [p]} for p in both(plain)]},
    "by day": {"2024-05-13": [FIRST], "2024-05-14": [SECOND]},
    "under their ids": {"posts": {"-Nx1": FIRST, "-Nx2": SECOND}},
    "Elasticsearch": {"hits": {"hits": [{"_id": "e", "_source": post} for post in both(plain)]}},
    "a queue's log": [{"offset": 1, "value": json.dumps(post)} for post in both(plain)],
    "a post and its comments": {"post": FIRST, "comments": [SECOND]},
    "a quoted post": [FIRST | {"quoted": plain("x", WELLS)}, SECOND],
    "YouTube's API": {
        "items": [
            {
                "id": "thread",
                "snippet": {"videoId": "v", "topLevelComment": youtube("a1", FARE)},
                "replies": {"comments": [youtube("a2", CLINIC)]},
            }
        ]
    },
    "Reddit's API": listing(reddit("a1", FARE, listing(reddit("a2", CLINIC), {"kind": "more"}))),
    "a Bluesky thread": {
        "thread": {
            "post": bluesky("a1", FARE),
            "parent": {"post": bluesky("x", WELLS)},
            "replies": [{"post": bluesky("a2", CLINIC), "replies": []}],
        }
    },
    "Facebook's API": {
        "data": [facebook("a1", FARE) | {"comments": {"data": [facebook("a2", CLINIC)]}}],
        "paging": {"next": "https://example.org"},
    },
    "Instagram's API": {"items": both(instagram), "status": "ok"},
    "an Instagram profile": {
        "data": {
            "user": {
                "biography": WELLS,
                "edge_owner_to_timeline_media": {"edges": both(instagram_node)},
            }
        }
    },
    "an X timeline": {"data": {"timeline": {"instructions": [{"entries": both(graphql)}]}}},
    "Matrix": {"room_name": WELLS, "messages": both(matrix)},
    "a Telegram bot": {"ok": True, "result": both(telegram_bot)},
    "DynamoDB": {"Items": both(typed("S")), "Count": 2},
    "Firestore": {"documents": [{"fields": fields} for fields in both(typed("stringValue"))]},
    "canonical MongoDB": [
        post | {"date": {"$date": {"$numberLong": f"{TIME}000"}}} for post in both(plain)
    ],
    "lists by row": [list(FIRST), *FRAME.values.tolist()],
    "Lemmy": {"posts": both(lemmy)},
    "lists by column": FRAME.to_dict("list"),
    "Google Sheets": {"majorDimension": "ROWS", "values": [list(FIRST), *FRAME.values.tolist()]},
    **{
        f"pandas' {orient}": json.loads(FRAME.to_json(orient=orient))
        for orient in ("columns", "index", "split", "table")
    },
}


@pytest.mark.parametrize("shape", SHAPES)
def test_each_shape_gives_the_same_posts(shape):
    posts = read_posts(document(SHAPES[shape]))
    assert [(post.id, post.text, post.author, post.date) for post in posts] == [
        ("a1", FARE, "gull", "2024-05-14"),
        ("a2", CLINIC, "gull", "2024-05-14"),
    ]
    assert posts.report.warnings == []


def test_unfamiliar_names_are_judged_by_their_prose():
    thread = {"nr": 1, "inhoud": FARE, "replies": [{"nr": 2, "inhoud": CLINIC}]}
    content = document({"uitslag": {"velden": [{"naam": "nr"}], "rijen": [thread]}})
    assert [post.text for post in read_posts(content)] == [FARE, CLINIC]


def test_a_second_list_of_texts_is_told():
    posts = read_posts(document({"posts": [FIRST], "drafts": [SECOND]}))
    assert [post.text for post in posts] == [FARE]
    assert "“drafts”" in posts.report.warnings[0]


def test_a_field_may_be_chosen_by_its_whole_path():
    content = json_lines({"data": {"text": FARE, "note": CLINIC, "by": {"tag": "gull"}}})
    (post,) = read_posts(content, ReadOptions(columns={"text": "data.note"}))
    assert post.text == CLINIC
    (post,) = read_posts(content, ReadOptions(columns={"author": "data.by.tag"}))
    assert (post.text, post.author) == (FARE, "gull")


def test_downloads_give_words_and_never_notices_or_direct_messages():
    photo = {"data": [{"media": {"description": CLINIC}}]}
    entries = [
        {"data": [{"update_timestamp": TIME}, {"post": FARE}]},
        {"data": [], "attachments": [photo]},
        {"data": [], "attachments": []},
    ]
    notice = {"timestamp": TIME, "title": "Mira Tolland shared a link."}
    posts = read_posts(document([entry | notice for entry in entries]))
    assert [post.text for post in posts] == [FARE, CLINIC]

    media = [{"uri": "a.jpg", "creation_timestamp": TIME, "title": FARE}]
    assert read_posts(document([{"media": media}]))[0].text == FARE

    note = {"attributedTo": "https://example.org/users/gull"}
    outbox = [
        {"object": note | {"to": ["as:Public"], "content": f"<p>{FARE}</p>"}},
        {"object": note | {"to": ["https://example.org/users/x"], "content": WELLS}},
        {"type": "Announce", "object": "https://example.org/1"},
    ]
    posts = read_posts(document({"orderedItems": outbox}))
    assert ([post.text for post in posts], len(posts.report.skipped)) == ([FARE], 2)


WRAPPERS = st.lists(
    st.tuples(st.sampled_from(["data", "result", "payload", "seite", "x"]), st.booleans()),
    max_size=5,
)


@seed(14)
@settings(max_examples=80, deadline=None, database=None)
@given(WRAPPERS, st.sampled_from(["", "node", "item"]), st.integers(1, 4))
def test_no_wrapping_hides_or_adds_a_post(wrappers, each_in, count):
    posts = [plain(f"a{n}", f"Ferry number {n} is late") for n in range(count)]
    value = [{each_in: post, "cursor": "c"} if each_in else post for post in posts]
    for key, in_list in wrappers:
        value = {"total": count, "tags": [{"text": "news"}], key: [value] if in_list else value}
    read = read_posts(document(value))
    assert [(post.id, post.text) for post in read] == [(p["id"], p["text"]) for p in posts]


KEYS = """text data id date title body caption replies comments user columns values type legacy
    full_text id_str record uri content did time_us attributedTo timestamp media S $date claim
    claimReviewed claimReview @graph @id @type author reviewRating text_entities views rows"""
JSON = st.recursive(
    st.sampled_from([None, True, 0, 1e300, TIME, "", "ok", FARE, "03/04/2024", "\ud83d", '{"a']),
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(KEYS.split()), inner)
    ),
    max_leaves=14,
)


@seed(14)
@settings(max_examples=150, deadline=None, database=None)
@given(JSON, st.sampled_from([read_posts, read_fact_checks]))
def test_any_json_is_read_or_refused_with_a_message(value, read):
    try:
        assert read(document({"data": value})).report.format.startswith("JSON")
    except ClaimdeskError as error:
        assert str(error).startswith("Cannot read the file: ")  # noqa: PT017
