"""The JSON that platforms and scrapers write, as flat records. One function per layout."""

import re
from collections.abc import Callable, Iterator, Mapping
from html.parser import HTMLParser
from typing import Any

from claimdesk.formats.tables.columns import POSTS
from claimdesk.formats.tables.json_values import Numbered, dig, flatten, objects
from claimdesk.formats.tables.sheets import cell_text
from claimdesk.formats.tables.table import Report
from claimdesk.text.cleaning import unescape, without_retweet_prefix

Json = dict[str, Any]

# Keys under which a page, a feed or an export lists its posts or its chats.
_LISTS = (
    "data",
    "feed",
    "messages",
    "statuses",
    "tweets",
    "posts",
    "items",
    "results",
    "chats.list",
)
_V1_TEXT = ("extended_tweet.full_text", "full_text", "text")
_V2_TEXT = ("note_tweet.text", "text")
_GRAPHQL_TEXT = ("note_tweet.note_tweet_results.result.text", "legacy.full_text")


def _fields(item: Json, text: object, **paths: str) -> Json:
    """The roles, each from the first of its space-separated paths, and the item's plain fields."""
    taken = {path for choices in paths.values() for path in choices.split()}
    roles = {role: dig(item, *choices.split()) for role, choices in paths.items()}
    others = {
        key: value
        for key, value in item.items()
        if not isinstance(value, dict | list)
        and key not in taken
        and key not in POSTS.names
        and not POSTS.candidates("text", [key])
    }
    return {"text": text, **dict.fromkeys(list(POSTS.names)[1:]), **roles, **others}


def _tweet_text(text: object) -> str:
    return without_retweet_prefix(unescape(cell_text(text)))


def _graphql(item: Json, page: Json) -> Json | None:
    tweet = dig(item, "data.tweet", "data") or item
    if not isinstance(dig(tweet, "legacy"), dict) or not isinstance(tweet, dict):
        return None
    original = dig(tweet, "legacy.retweeted_status_result.result")
    original = dig(original, "tweet") or original
    user = "core.user_results.result"
    return _fields(
        tweet,
        _tweet_text(dig(original, *_GRAPHQL_TEXT) or dig(tweet, *_GRAPHQL_TEXT)),
        id="rest_id legacy.id_str",
        author=f"{user}.core.screen_name {user}.legacy.screen_name",
        date="legacy.created_at",
        reach="views.count legacy.retweet_count",
    )


def _api_v1(item: Json, page: Json) -> Json | None:
    tweet = item["tweet"] if isinstance(item.get("tweet"), dict) else item
    if "id_str" not in tweet or not tweet.keys() & {"text", "full_text"}:
        return None
    text = dig(tweet.get("retweeted_status"), *_V1_TEXT) or dig(tweet, *_V1_TEXT)
    return _fields(
        tweet,
        _tweet_text(text),
        id="id_str",
        author="user.screen_name from_user",
        date="created_at",
        link="status_url url",
        reach="retweet_count",
    )


def _api_v2(item: Json, page: Json) -> Json | None:
    marks = {"author_id", "edit_history_tweet_ids", "referenced_tweets", "note_tweet"}
    if "text" not in item or not (item.keys() & marks or "includes" in page):
        return None

    def included(kind: str, key: object) -> Json | None:
        listed = objects(dig(page, f"includes.{kind}"))
        return next((entry for entry in listed if entry.get("id") == key), None)

    text = dig(item, *_V2_TEXT)
    for reference in objects(item.get("referenced_tweets")):
        if reference.get("type") == "retweeted":
            text = dig(included("tweets", reference.get("id")) or reference, *_V2_TEXT) or text
    return _fields(
        {"author": included("users", item.get("author_id")), **item},
        _tweet_text(text),
        id="id",
        author="author.username",
        date="created_at",
        link="url",
        reach="public_metrics.impression_count public_metrics.retweet_count",
    )


def _snscrape(item: Json, page: Json) -> Json | None:
    if "rawContent" not in item and not (
        "content" in item and item.keys() & {"_type", "renderedContent"}
    ):
        return None
    text = dig(item, "retweetedTweet.rawContent", "retweetedTweet.content", "rawContent", "content")
    return _fields(
        item,
        _tweet_text(text),
        id="id",
        author="user.username",
        date="date",
        link="url",
        reach="viewCount retweetCount",
    )


def _bluesky(item: Json, page: Json) -> Json | None:
    post = item["post"] if isinstance(item.get("post"), dict) else item
    if "uri" not in post or not isinstance(post.get("record"), dict):
        return None
    return _fields(
        post,
        dig(post, "record.text"),
        id="uri",
        author="author.handle",
        date="record.createdAt",
        reach="repostCount likeCount",
    )


class _HtmlText(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.text = ""

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.text += {"br": "\n", "p": "\n\n", "li": "\n"}.get(tag, "")

    def handle_data(self, data: str) -> None:
        self.text += data


def _mastodon(item: Json, page: Json) -> Json | None:
    if "content" not in item or not (
        isinstance(item.get("account"), dict) or "spoiler_text" in item
    ):
        return None
    parser = _HtmlText()
    # HTMLParser raises on a malformed marked section, which no real status has.
    parser.feed(cell_text(dig(item, "reblog.content", "content")).replace("<![", "&lt;!["))
    parser.close()
    return _fields(
        item,
        parser.text,
        id="id",
        author="account.acct",
        date="created_at",
        link="url reblog.url",
        reach="reblogs_count",
    )


def _pieces(value: object) -> str:
    """Telegram's text: a string, or strings and objects in a list, nested in rich messages."""
    if isinstance(value, list):
        return "".join(map(_pieces, value))
    if isinstance(value, dict):
        if "text" in value:
            return _pieces(value["text"])
        nested = [part for field in value.values() for part in objects(field)]
        return "\n".join(filter(None, map(_pieces, nested)))
    return value if isinstance(value, str) else ""


def _telegram(item: Json, page: Json) -> Json | None:
    if item.get("type") not in ("message", "service") or not (
        "messages" in page or item.keys() & {"text_entities", "date_unixtime"}
    ):
        return None
    rich = {"parts": item.get("rich_message")}
    text = "" if item["type"] == "service" else _pieces(item.get("text")) or _pieces(rich)
    return _fields(item, text, id="id", author="from", date="date", reach="views")


LAYOUTS: Mapping[str, Callable[[Json, Json], Json | None]] = {
    "Zeeschuimer": _graphql,
    "snscrape": _snscrape,
    "X API v1.1 or archive": _api_v1,
    "Telegram": _telegram,
    "X API v2": _api_v2,
    "Bluesky": _bluesky,
    "Mastodon": _mastodon,
}


def _items(value: object, page: Json) -> Iterator[tuple[str | None, Json]]:
    """Each post in a value with its layout's name, looking inside pages and feeds."""
    if isinstance(value, list):
        for item in value:
            yield from _items(item, page)
        return
    if not isinstance(value, dict):
        yield None, {"text": value}
        return
    for name, layout in LAYOUTS.items():
        if (fields := layout(value, page)) is not None:
            yield name, fields
            return
    texts = [key for key, field in value.items() if isinstance(field, str)]
    if not POSTS.candidates("text", texts):
        listed = dig(value, *_LISTS)
        if not isinstance(listed, dict | list):
            lists = [
                field for field in value.values() if isinstance(field, list) and objects(field)
            ]
            by_id = value and all(
                isinstance(field, dict) and re.fullmatch(r"\d+", key)
                for key, field in value.items()
            )
            listed = (
                list(value.values())
                if by_id
                else lists[0]
                if len(lists) == 1 and len(texts) < 2
                else None
            )
        if listed:
            yield from _items(listed, value)
            return
    yield None, value


def post_records(
    values: Numbered, report: Report, layouts: list[str]
) -> Iterator[tuple[int, dict[str, str]]]:
    """One flat record per post. The names of the layouts met are added to `layouts`."""
    count = 0
    for number, value in values:
        for layout, item in _items(value, {}):
            count += 1
            if layout and layout not in layouts:
                layouts.append(layout)
            yield (count if report.unit == "record" else number), flatten(item)
