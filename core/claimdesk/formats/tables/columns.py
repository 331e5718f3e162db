"""The names that columns go by."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache

from claimdesk.text.cleaning import URL, WORD

_CAMEL_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")
_REPEAT_MARK = re.compile(r" \(\d+\)$")


def plain(name: str) -> str:
    """A column's name without case, spaces or punctuation."""
    return "".join(WORD.findall(unicodedata.normalize("NFKC", name).casefold()))


@lru_cache(maxsize=8192)
def spaced(name: str) -> str:
    """A name's words: "authorMeta/nickName" is "author meta nick name"."""
    name = _CAMEL_HUMP.sub(" ", unicodedata.normalize("NFKC", _REPEAT_MARK.sub("", name[:120])))
    return " ".join(WORD.findall(name.casefold()))


def positions(names: str, columns: Sequence[str]) -> list[int]:
    """Of the columns that have one of these space-separated names, in the order of the names."""
    by_key: dict[str, list[int]] = {}
    # A database's own "_id" gives way to the record's "id".
    for position in sorted(range(len(columns)), key=lambda at: columns[at].startswith("_")):
        by_key.setdefault(spaced(columns[position]).replace(" ", ""), []).append(position)
    return [position for key in _keys(names) for position in by_key.get(key, ())]


@lru_cache(maxsize=256)
def _keys(names: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(map(plain, names.split())))


@dataclass(frozen=True)
class Schema:
    """The names that each role goes by, best first. The first role is the required one."""

    noun: str
    names: Mapping[str, str]
    hints: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """Patterns for `spaced` names that suggest a role, which the column's values must confirm."""

    @property
    def main(self) -> str:
        return next(iter(self.names))

    @cached_property
    def _known(self) -> frozenset[str]:
        return frozenset(key for names in self.names.values() for key in _keys(names))

    def knows(self, cell: str) -> bool:
        is_path = " " not in cell and "://" not in cell and re.search(r"\w[_./]\w", cell[:80])
        return len(cell) < 80 and (
            plain(cell) in self._known or bool(is_path and self.hinted(self.main, [cell]))
        )

    def candidates(self, role: str, columns: Sequence[str]) -> list[int]:
        return positions(self.names[role], columns)

    def hinted(self, role: str, columns: Sequence[str]) -> list[int]:
        names = list(enumerate(map(spaced, columns)))
        hints = map(re.compile, self.hints.get(role, ()))
        found = (at for hint in hints for at, name in names if hint.fullmatch(name))
        return list(dict.fromkeys(found))


def _without(*words: str) -> str:
    """The start of a pattern for a name that has none of these words."""
    return rf"(?!.*\b(?:{'|'.join(words)})\b)"


_OTHER_POST = (
    "quoted?|retweeted|retweet(?! count| num|$)|parent|replied|reply to|in reply|referenced|"
    "mention(?:ed|s)|music|place|query|search|input|entities|attachments?|embeds?|errors?"
)
_ACCOUNT = "user|author|account|owner|profile|channel|page|followers?|sender|creator|from|actor"
_ANOTHER_TIME = (
    "updated?|edit|edited|modified|collect(?:ed|ion)|retrieved|scraped?|crawl(?:ed)?|fetched|"
    "download(?:ed)?|export(?:ed)?|import(?:ed)?|indexed|added|joined|birth|dob|zone|duration|"
    "spent|watch|read|expires?|deleted|approved|banned|last|due|deadline|checked|reviewed"
)
_WRITER = "user|author|owner|sender|creator|poster|commenter|account|profile|from|actor|channel"
_OWN = _without(_OTHER_POST, _ACCOUNT)


def _counted(things: str) -> str:
    return rf"{_OWN}(?:.* )?(?:{things})(?: ?(?:count|counts|cnt|num|total|new|est|estimate))?"


AUDIENCE = _counted("reach|impressions?|views?|plays?|عدد المشاهدات|المشاهدات|مشاهدات|vues|vistas")
"""Counts of people. The other kinds of reach only stand in for one."""

# One post's text at several lengths. Where the longer is empty, the next is taken.
SAME_TEXT = (
    "retweeted_status.extended_tweet.full_text retweeted_status.full_text retweeted_status.text "
    "note_tweet.text extended_tweet.full_text full_text rawContent text"
)
MEDIA = "media"
PICTURE = "picture pictures الصورة"
"""The columns that name the media of posts, and the pictures of fact-checks."""
POSTS = Schema(
    "posts",
    {
        "text": f"{SAME_TEXT} tweet_text post_text tweet_content post_content hit_sentence "
        "selftext body content message tweet tweets post posts iclaim message_text record.text "
        "textOriginal textDisplay comment_text caption desc video_description comment "
        "sentence renderedContent النص نص التغريدة تغريدة نص_التغريدة المنشور نص_المنشور المحتوى "
        "التعليق ポスト本文 ツイート本文 本文 게시물_본문 트윗_텍스트 게시물_텍스트 본문 "
        "texto texte",
        "id": "id_str tweet_id post_id status_id id rest_id iclaim_id message_id uri comment_id "
        "reply_id cid pk aweme_id video_id id.videoId item_id msg_id review_id event_id guid uuid "
        "المعرف معرف الرقم ポストID ツイートID 게시물_ID 트윗_ID",
        "author": "author.username author.handle user.screen_name user.username screen_name "
        "username from_user handle author user influencer post_owner.name account.acct account "
        "page_name author.name الكاتب المستخدم الحساب",
        "date": "created_at date timestamp creation_time post_created posted_at datetime created "
        "published time التاريخ 日付 날짜",
        "link": "tweet_url status_url comment_url comment_link post_link tweet_permalink permalink "
        "post_url twitterUrl url link الرابط",
        "reach": "reach impressions public_metrics.impression_count views view_count "
        "statistics.views total_interactions public_metrics.retweet_count retweet_count retweets "
        "reposts shares statistics.share_count like_count likes favorite_count المشاهدات",
    },
    {
        "text": [
            _without(
                _OTHER_POST,
                _ACCOUNT,
                "image|link|alt|ocr|opening|accessibility|flair|time|reblog|share",
            )
            + r".*\b(?:text|body|content|message|caption|comment|desc|text (?:original|display))"
        ],
        "author": [
            rf"{_without(_OTHER_POST)}(?:.* )?(?:user ?name|screen ?name|handle|unique id|acct)",
            rf"{_without(_OTHER_POST)}(?:.* )?(?:{_WRITER})(?: meta| profile| info| details)?"
            r"(?: ?(?:posted|name|(?:display|full|real|first|nick) ?name))",
            r"(?:(?:comment|post|tweet) )?(?:author|user|owner|sender|creator|poster|commenter)"
            r"|(?:posted|written|sent|created) by|by|from|uploader|nick ?name|display name|"
            r"autor|auteur|usuario|usuário|utilisateur|yazar|автор|اسم (?:المستخدم|الحساب|الكاتب)|"
            r"المرسل|الناشر",
            r"(?:snippet )?channel (?:title|name)|name|الاسم",
        ],
        "date": [
            _without(_OTHER_POST, _ACCOUNT, _ANOTHER_TIME) + rf".*\b(?:{words})\b.*"
            for words in (
                "created?|creation|published|publish|publication|posted|taken|sent|upload",
                "date|datetime|timestamp|time|ts|utc|day|fecha|datum|data|tarih|дата|تاريخ|الوقت",
            )
        ],
        "link": [
            r"(?:(?:post|tweet|comment|message|status|video|web video|share|webpage|facebook) )?"
            r"(?:url|link|permalink|permalink url|href)|رابط.*|enlace|lien"
        ],
        "reach": [
            AUDIENCE,
            _counted("interactions?|engagements?|التفاعلات"),
            _counted("retweets?|reposts?|reblogs?|shares?|forwards?|boosts?|المشاركات"),
            _counted("likes?|favou?rites?|diggs?|(?:up)?votes?|reactions?|liked by|الإعجابات"),
        ],
    },
)
FACT_CHECKS = Schema(
    "fact-checks",
    {
        "claim": "claim vclaim claim_reviewed claim_text verified_claim statement rumour rumor "
        "what_was_said نص_الشائعة نص_الإشاعة الإشاعة الاشاعة "
        "text الادعاء ادعاء الإدعاء نص_الادعاء الشائعة afirmación afirmação alegação affirmation "
        "allégation behauptung affermazione iddia klaim",
        "id": "id vclaim_id claim_id fact_check_id ref reference المعرف الرقم",
        "title": "title fact_check_title headline review_title article_title report_title "
        "post_title story_title page_title "
        "العنوان عنوان عنوان_المقال عنوان_التحقيق titre título titular titel titolo",
        "verdict": "verdict rating textual_rating reviewRating.alternateName alternateName ruling "
        "our_verdict conclusion finding result label status الحكم التقييم التصنيف النتيجة "
        "نتيجة_التحقق calificación veredicto classificação veredito bewertung verdetto",
        "url": "url fact_check_url review_url item_page_url link article_url permalink الرابط "
        "رابط رابط_المقال رابط_التحقيق web_address enlace lien",
        "publisher": "publisher publisher.name workspace fact_checker organisation organization "
        "outlet checked_by published_by الناشر الجهة medio média éditeur",
        "date": "date review_date date_published published published_at date_checked "
        "report_published_at fact_check_date updated_at submitted_at التاريخ "
        "تاريخ_النشر fecha datum",
        "claimant": "claimant claimant_name speaker speaker_name claimed_by said_by claim_by "
        "claim_author claim_author_name itemReviewed.author.name who_said_it statement_originator "
        "صاحب_الادعاء صاحب_الإدعاء مصدر_الادعاء ناشر_الادعاء القائل المدعي المتحدث",
    },
    {
        "claim": [
            r".*\b(?:claim reviewed|claim text|claim|rumou?r)",
            r"(?:(?:the|viral|checked|original|false) )*"
            r"(?:claim|rumou?r|statement|allegation|assertion|hoax|myth|quote)s?"
            r"(?: (?:checked|reviewed|made|text|wording))?",
            r"what (?!we )(?:\w+ ){0,3}(?:said|says?|claim(?:s|ed)?|shared|circulating)",
            r"(?:(?:نص|محتوى|مضمون|ملخص) )?(?:ال)?(?:[اإ]دعاء(?:ات)?|(?:شائع|[اإ]شاع)(?:ة|ه|ات)|"
            r"زعم|مزاعم|تصريح)(?: المتداولة?)?|(?:الخبر|المنشور) المتداول|ما قيل",
        ],
        "title": [r"(?:(?:fact ?check|review|article|report|story|our) )+(?:title|headline)"],
        "verdict": [
            r".*\b(?:verdicts?|ratings?|ruling|findings?|assessment|determination|decision|outcome|"
            r"evaluation|classification|veracity|truth|judge?ment|label|alternate name|الخلاصة)\b.*"
        ],
        "url": [r"(?:claim )?(?:fact ?check|review|article|report|our|published) (?:url|link)"],
        "publisher": [
            _without("item", "claimant", "url", "id", "type")
            + r".*\b(?:publisher|fact ?check(?:er|ed by|ing org)|organi[sz]ation|newsroom)\b.*"
        ],
        "date": [
            r"(?!item|claim date|statement|.*\b(?:claim(?:ed)?$|due|deadline))"
            r"(?=.*\b(?:publish|publication|review|check)).*\b(?:date|at|on)\b.*",
            "post date",
        ],
    },
)


def is_prose(cell: str) -> bool:
    text = URL.sub("", cell[:400])
    letters = sum(map(str.isalpha, text))
    if letters < 8 or text.startswith(("{", '["', "[{")) or letters < 0.45 * len(text):
        return False
    return text.count(" ") >= 2 or max(text) >= "\u3000"  # Chinese and Japanese have no spaces.


def listing(names: Sequence[str]) -> str:
    shown = ", ".join(name[:40] for name in names[:12])
    return shown + (f" and {len(names) - 12} more" if len(names) > 12 else "")
