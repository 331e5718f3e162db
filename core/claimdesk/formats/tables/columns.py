"""Which column holds what, by its name or, failing that, by its content."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from claimdesk.errors import InputError
from claimdesk.formats.tables.table import Report
from claimdesk.text.cleaning import URL, WORD


def plain(name: str) -> str:
    """A column's name without case, spaces or punctuation."""
    return "".join(WORD.findall(unicodedata.normalize("NFKC", name).casefold()))


@dataclass(frozen=True)
class Schema:
    """The names that each role goes by, best first. The first role is the required one."""

    noun: str
    names: Mapping[str, str]

    @property
    def main(self) -> str:
        return next(iter(self.names))

    @cached_property
    def _plain_names(self) -> dict[str, list[str]]:
        return {role: [plain(name) for name in names.split()] for role, names in self.names.items()}

    @cached_property
    def _known(self) -> frozenset[str]:
        return frozenset(name for names in self._plain_names.values() for name in names)

    def knows(self, cell: str) -> bool:
        return len(cell) < 80 and plain(cell) in self._known

    def candidates(self, role: str, columns: Sequence[str]) -> list[int]:
        named = [re.sub(r" \(\d+\)$", "", column) for column in columns]
        keys = [plain(name) if len(name) < 80 else "" for name in named]
        return [i for name in self._plain_names[role] for i, key in enumerate(keys) if key == name]


# One post's text at several lengths. Where the longer is empty, the next is taken.
SAME_TEXT = (
    "retweeted_status.extended_tweet.full_text retweeted_status.full_text retweeted_status.text "
    "note_tweet.text extended_tweet.full_text full_text rawContent text"
)
POSTS = Schema(
    "posts",
    {
        "text": f"{SAME_TEXT} tweet_text post_text tweet_content post_content hit_sentence body "
        "content message tweet tweets post posts iclaim message_text record.text caption comment "
        "sentence renderedContent النص نص التغريدة تغريدة نص_التغريدة المنشور نص_المنشور المحتوى "
        "ポスト本文 ツイート本文 本文 게시물_본문 트윗_텍스트 게시물_텍스트 본문 texto texte",
        "id": "id_str tweet_id post_id status_id id rest_id iclaim_id message_id uri المعرف معرف "
        "الرقم ポストID ツイートID 게시물_ID 트윗_ID",
        "author": "author.username author.handle user.screen_name user.username screen_name "
        "username from_user handle author user influencer post_owner.name account.acct account "
        "page_name author.name الكاتب المستخدم الحساب",
        "date": "created_at date timestamp creation_time post_created posted_at datetime created "
        "published time التاريخ 日付 날짜",
        "link": "tweet_url status_url post_link tweet_permalink permalink post_url twitterUrl url "
        "link الرابط",
        "reach": "reach impressions public_metrics.impression_count views view_count "
        "statistics.views total_interactions public_metrics.retweet_count retweet_count retweets "
        "reposts shares statistics.share_count like_count likes favorite_count المشاهدات",
    },
)
FACT_CHECKS = Schema(
    "fact-checks",
    {
        "claim": "claim vclaim claim_reviewed claim_text verified_claim statement rumour rumor "
        "text الادعاء ادعاء الإدعاء نص_الادعاء الشائعة",
        "id": "id vclaim_id claim_id fact_check_id ref reference المعرف الرقم",
        "title": "title fact_check_title headline review_title العنوان عنوان",
        "verdict": "verdict rating textual_rating ruling our_verdict conclusion result label "
        "status الحكم التقييم التصنيف النتيجة",
        "url": "url fact_check_url review_url item_page_url link article_url الرابط رابط",
        "publisher": "publisher workspace fact_checker organisation organization outlet checked_by "
        "الناشر الجهة",
        "date": "date review_date date_published published published_at date_checked "
        "report_published_at updated_at submitted_at التاريخ تاريخ_النشر",
        "claimant": "claimant claimant_name speaker speaker_name claimed_by said_by claim_by "
        "claim_author claim_author_name itemReviewed.author.name who_said_it statement_originator "
        "صاحب_الادعاء صاحب_الإدعاء مصدر_الادعاء ناشر_الادعاء القائل المدعي المتحدث",
    },
)

# Prose about something other than the post: an account, a page, a search or a quoted post.
_DECOY = re.compile(r"description|bio|name|author|user|query|quote|location|keyword|source|error")


def is_prose(cell: str) -> bool:
    text = URL.sub("", cell[:400])
    letters = sum(map(str.isalpha, text))
    if letters < 8 or text.startswith(("{", '["', "[{")) or letters < 0.45 * len(text):
        return False
    return text.count(" ") >= 2 or max(text) >= "\u3000"  # Chinese and Japanese have no spaces.


def _prose_share(column: int, sample: Sequence[Sequence[str]]) -> float:
    return sum(is_prose(cells[column]) for cells in sample[:100]) / max(1, len(sample[:100]))


def _has_words(column: int, sample: Sequence[Sequence[str]]) -> bool:
    return any(not re.fullmatch(r"[\d\s.,+Ee-]*", cells[column]) for cells in sample)


def choose_columns(
    schema: Schema,
    columns: Sequence[str],
    sample: Sequence[Sequence[str]],
    chosen: Mapping[str, str],
    report: Report,
) -> dict[str, int]:
    """The position of each role's column. The main role is missing if nothing could hold it."""
    report.columns = list(columns)
    if unknown := set(chosen) - set(schema.names):
        raise InputError(f"{schema.noun} have no “{min(unknown)}”. Use {', '.join(schema.names)}.")
    roles = {role: _named(name, columns) for role, name in chosen.items() if name}
    for role in schema.names:
        free = [c for c in schema.candidates(role, columns) if c not in roles.values()]
        if role in chosen or not free:
            continue
        if role == schema.main:
            # `claim` is a 0/1 label in some files, and `tweet` an id in others.
            worded = [column for column in free if _has_words(column, sample)]
            exact = [column for column in free if plain(columns[column]) == "text"]
            if worded or exact:
                roles[role] = (worded or exact)[0]
        else:
            roles[role] = next((c for c in free if any(cells[c] for cells in sample)), free[0])
    if schema.main not in chosen and (schema.main in roles or "title" not in roles):
        _settle_by_content(schema, columns, sample, roles, report)
    unnamed_first = columns[:1] == ["column 1"] and 0 not in roles.values()
    if unnamed_first and "id" not in {*roles, *chosen} and not _prose_share(0, sample):
        roles["id"] = 0
    report.roles = {role: columns[roles[role]] for role in schema.names if role in roles}
    return roles


def _settle_by_content(
    schema: Schema,
    columns: Sequence[str],
    sample: Sequence[Sequence[str]],
    roles: dict[str, int],
    report: Report,
) -> None:
    """Guess the main column if no name gave it, and say so when another could be meant."""
    main, keys = schema.main, [plain(column) for column in columns]
    advice = f"If that is wrong, choose the {main} column (--{main}-column)."
    if main in roles:
        same = {plain(name) for name in SAME_TEXT.split()}
        rivals = [
            column
            for column in schema.candidates(main, columns)
            if column != roles[main]
            and _prose_share(column, sample) >= 0.5
            and not (keys[column] in same and keys[roles[main]] in same)
        ]
        if rivals:
            taken, rival = columns[roles[main]], columns[rivals[0]]
            report.warn(f"“{taken}” was taken as the {main}; “{rival}” could be it too. {advice}")
        return
    # CrowdTangle's Instagram export is the one layout whose posts are called "Description".
    instagram = "postcreated" in keys
    shares = {
        column: _prose_share(column, sample)
        for column, key in enumerate(keys)
        if column not in roles.values()
        and (not _DECOY.search(key) or (instagram and key == "description"))
    }
    prose = [column for column, share in shares.items() if share >= 0.4]
    if instagram and "description" in keys:
        roles[main] = keys.index("description")
    elif prose:
        roles[main] = max(prose, key=lambda column: sum(len(cells[column]) for cells in sample))
        report.warn(
            f"No column is named as the {main}; “{columns[roles[main]]}” was taken. {advice}"
        )


def _named(name: str, columns: Sequence[str]) -> int:
    for keys, key in ((list(columns), name), ([plain(c) for c in columns], plain(name))):
        if key in keys:
            return keys.index(key)
    raise InputError(f"there is no column “{name}”. Choose one of: {listing(columns)}.")


def listing(names: Sequence[str]) -> str:
    shown = ", ".join(name[:40] for name in names[:12])
    return shown + (f" and {len(names) - 12} more" if len(names) > 12 else "")
