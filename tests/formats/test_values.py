"""Dates, counts, ids and packing, beyond the files of known layouts."""

import bz2
import datetime
import gzip
import io
import lzma
import tarfile

import openpyxl
import pytest
from documents import zipped
from exports import CLINIC, FARE, WELLS, document, json_lines, sheet
from hypothesis import given, seed, settings
from hypothesis import strategies as st
from support import records

from claimdesk import ClaimdeskError, ReadOptions, read_fact_checks, read_posts
from claimdesk.files.containers import zstd
from claimdesk.formats.tables.counts import count
from claimdesk.formats.tables.values import id_in_link


def dated(*cells, **options):
    return read_posts(sheet("text,date", *([FARE, cell] for cell in cells)), ReadOptions(**options))


MAY_14 = """
    14/05/2024 9:30 p. m. | 14.05.2024 09:30 Uhr | 9:30 AM · May 14, 2024 | 09:30 14/05/2024
    Tuesday, May 14, 2024 at 9:30 PM | 5/14/24, 9:30 PM | 14-05-2024 09:30:00 GMT+2
    14/05/2024 09h30
    Tue May 14 2024 09:30:00 GMT+0200 (Central European Summer Time) | May 14th, 2024 | 14May2024
    2024/05/14 09:30 | 2024.5.14 | 2024年5月14日 9:30 | 2024. 5. 14. 오후 9:30 | 20240514
    20240514093000 | 20240514T093000Z | 1715680000123 | 1715680000123456 | 1715680000.000200
    1.715680000E+09 | /Date(1715680000000)/ | 45426,4 | ١٤/٠٥/٢٠٢٤ ٩:٣٠ م | 14\u200f/5\u200f/2024
    ١٤ مايو ٢٠٢٤ | الثلاثاء، 14 أيار 2024 في 9:30 ص | 14 ايار 2024 | 14 ماي 2024 | 14 أيار/مايو 2024
    14 مايو 2024م | 14 de mayo de 2024, 21:30 | mardi 14 mai 2024 à 21:30 | 14. Mai 2024 um 21:30
    14 мая 2024 г. | 14 Mayıs 2024 Salı | Tue, 14 May 2024 09:30:00 -0400 | 2024-5-14 9:30
"""


def test_a_day_is_understood_in_any_notation():
    written = [cell.strip() for line in MAY_14.strip().split("\n") for cell in line.split("|")]
    assert {cell: dated(cell)[0].date for cell in written} == dict.fromkeys(written, "2024-05-14")


def test_every_set_of_arabic_months_is_known():
    posts = dated("5 كانون الثاني 2024", "5 تشرين أول 2023", "7 جويلية 2024", "7 غشت 2024")
    assert [post.date for post in posts] == ["2024-01-05", "2023-10-05", "2024-07-07", "2024-08-07"]


def test_a_month_in_words_is_read_where_the_machines_zone_has_no_citys_name():
    sheet = "text,date\nThe Orlin ferry fare has doubled,5 كانون الثاني 2024\n".encode()
    (post,) = records("preview", "-", stdin=sheet, env={"TZ": "EET-2"})
    assert post["date"] == "2024-01-05"


@pytest.mark.parametrize(
    "cell",
    [
        *("3 days ago", "منذ 3 أيام", "May 2024", "14 May", "09:30", "31/02/2024", "1.71568E+09"),
        *("5 ذو القعدة 1445", "05/11/1445", "Posted 03/05/2024 9:30 p. m.", "03 05 2024"),
    ],
)
def test_what_names_no_one_day_is_left_empty_and_told(cell):
    posts = dated(cell)
    assert (posts[0].date, posts[0].extra) == (None, {"date": cell})
    assert "dates were left empty" in posts.report.warnings[0]


def test_a_weekday_or_full_stops_settle_the_order_unless_the_column_says_otherwise():
    assert dated("Fri 03/05/2024")[0].date == "2024-05-03"
    assert dated("Tue 03/05/2024")[0].date == "2024-03-05"
    assert dated("03.05.2024")[0].date == "2024-05-03"
    assert dated("03.05.2024", "05.14.2024")[0].date == "2024-03-05"


def test_a_column_in_both_orders_keeps_only_its_sure_dates():
    posts = dated("14/05/2024", "03/05/2024", *["2024-01-01"] * 600, "05/15/2024")
    assert [post.date for post in (*posts[:2], posts[-1])] == ["2024-05-14", None, "2024-05-15"]
    assert "both orders" in posts.report.warnings[0]


def test_the_last_row_settles_the_order_in_json_and_in_fact_checks():
    days = [*["04/03/2024"] * 1100, "03/21/2024"]
    records = [{"text": f"Ferry {n} is late", "date": day} for n, day in enumerate(days)]
    posts = read_posts(json_lines(*records[:-1], records[-1] | {"late": "field"}))
    assert [post.date for post in posts] == [*["2024-04-03"] * 1100, "2024-03-21"]
    assert posts[-1].extra["late"] == "field"
    checks = read_fact_checks(sheet("claim,date", *(row.values() for row in records))).checks
    assert [check.date for check in checks] == [post.date for post in posts]


@seed(14)
@settings(max_examples=60, deadline=None, database=None)
@given(
    st.lists(st.dates(datetime.date(2001, 1, 1), datetime.date(2049, 1, 1)), min_size=1),
    st.sampled_from(["%d/%m/%Y", "%m/%d/%Y", "%d-%m-%y", "%m-%d-%y", "%d %b %Y", "%Y/%m/%d"]),
    st.sampled_from(["{}", "{} 09:30", "%a {} 9:30 p. m.", "21:30:05, {}"]),
)
def test_a_date_is_right_or_empty_and_one_sure_day_settles_all(days, form, around):
    read = [post.date for post in dated(*(day.strftime(around.format(form)) for day in days))]
    is_settled = any(day.day > 12 for day in days)
    for day, date in zip(days, read, strict=True):
        assert date == day.isoformat() or (date is None and not is_settled)


def test_dates_that_a_spreadsheet_half_converted_are_told():
    book, file = openpyxl.Workbook(), io.BytesIO()
    for row in (["text", "date"], [FARE, datetime.date(2024, 3, 5)], [CLINIC, "14/05/2024"]):
        book.active.append(row)
    book.save(file)
    assert "swapped day and month" in read_posts(file.getvalue()).report.warnings[0]


def test_a_tweet_that_nobody_retweeted_does_not_count_its_likes():
    tweet = {"id_str": "1", "text": FARE, "retweet_count": 0, "favorite_count": 9}
    assert read_posts(json_lines(tweet))[0].reach == 0


COUNTS = {
    **{"1.2K views": 1200, "10K+": 10_000, "1,5 mil": 1500, "2,3 Mio.": 2_300_000, "1 200": 1200},
    **{"1,23,456": 123_456, "1.2B": 1_200_000_000, "12 тыс.": 12_000, "1.5万": 15_000, "7.0": 7},
    **{
        "٣٫٥ مليون": 3_500_000,
        "3 آلاف مشاهدة": 3000,
        "ألفان": 2000,
        "۱۲۰۰": 1200,
        "1,200.00": 1200,
    },
    **{"1.250M": 1_250_000, "2 lakh": 200_000, "12 مشاهدة": 12, "1’200": 1200},
    **dict.fromkeys(["12 B", "3 days", "45%", "-1", "10-20", "n/a", "12:30", "1.2.3"]),
}


def test_counts_are_read_as_pages_write_them():
    assert {cell: count(cell) for cell in COUNTS} == COUNTS


@seed(14)
@settings(max_examples=100, deadline=None, database=None)
@given(st.integers(0, 10**11), st.sampled_from(",. '٬\u202f\xa0"), st.booleans())
def test_a_count_survives_any_grouping_and_digits(number, mark, in_arabic):
    written = f"{number:,}".replace(",", mark)
    if in_arabic:
        written = written.translate(str.maketrans("0123456789", "٠١٢٣٤٥٦٧٨٩"))
    assert count(written) == number


def test_views_that_were_not_counted_give_way_to_shares():
    content = sheet(
        "text,likeCount,shareCount,viewCount,author.views",
        [FARE, 90, 45, 0, 7],
        [CLINIC, 90, 3, "", 7],
        [WELLS, 90, 3, 800, 7],
    )
    assert [post.reach for post in read_posts(content)] == [45, 3, 800]
    chosen = read_posts(content, ReadOptions(columns={"reach": "viewCount"}))
    assert [post.reach for post in chosen] == [0, None, 800]


@pytest.mark.parametrize(
    ("header", "ids", "expected"),
    [
        ("video_id,cid,text", [(7, "a"), (7, "b")], ["a", "b"]),
        ("post_id,comment_id,message", [(7, 1), (8, 2)], ["1", "2"]),
        ("postId,id,body", [(7, 1), (7, 2)], ["1", "2"]),
        ("tweet_id,reply_id,text", [(7, 1), (7, 2)], ["1", "2"]),
        (
            "status_id,n,text",
            [(f"x{10**17 + n}", n) for n in (1, 2)],
            [f"{10**16}{n}" for n in (1, 2)],
        ),
        ("post_id,n,comment", [(7, 1), (7, 2)], [None, None]),
        ("post_id,comment_id,post_text", [(7, 1), (8, 2)], ["7", "8"]),
        ("url,n,text", [("https://x.com/a/status/7", n) for n in (1, 2)], [None, None]),
    ],
)
def test_a_comment_does_not_take_the_id_of_its_post(header, ids, expected):
    content = sheet(header, [*ids[0], FARE], [*ids[1], CLINIC])
    assert [post.id for post in read_posts(content)] == expected


def test_only_an_id_is_taken_from_a_facebook_link():
    links = {
        "permalink.php?story_fbid=55&id=9": "55",
        "photo.php?fbid=55&set=a.9": "55",
        "orlin/photos/a.9/55/?type=3": "55",
        "orlin/videos/the-ferry/55/": "55",
        "groups/9/permalink/55/": "55",
        "orlin/posts/pfbid0aB": "pfbid0aB",
        "reel/55": "55",
        **dict.fromkeys(["orlin.coast", "100009", "watch/live/", "profile.php?id=9", "groups/9"]),
    }
    assert {k: id_in_link(f"https://www.facebook.com/{k}", meta=True) for k in links} == links


@pytest.mark.parametrize(
    "header",
    [
        "text,authorMeta/name,createTimeISO,playCount,webVideoUrl",
        "Comment Text,Commenter Name,Published At (UTC),Number of Likes,Comment URL",
        "body,ownerUsername,taken_at,videoViewCount,postUrl",
        "message,from.name,created_time,shares.count,permalink_url",
        "texto,usuario,fecha,vistas,enlace",
        "text,sender,wann,n_retweets,href",
    ],
)
def test_roles_are_found_under_unfamiliar_names_beside_decoys(header):
    decoys = "user_created_at,scraped_at,followers_count,author_id,quoted.author.name,is_retweet"
    cells = ["2009-01-01", "2025-01-01", 99, 5, "other", "false"]
    row = [FARE, "gull", "2024-05-14 09:30", 70, "https://example.org/1"]
    (post,) = read_posts(sheet(f"{decoys},{header}", [*cells, *row]))
    assert (post.text, post.author, post.date) == (FARE, "gull", "2024-05-14")
    assert (post.reach, post.link) == (70, "https://example.org/1")


def tarred(mode, **files):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode=mode) as archive:
        for name, content in files.items():
            member = tarfile.TarInfo(f"./{name}")
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
    return packed.getvalue()


def like_a_reddit_dump(content):
    packer = zstd.ZstdCompressor(options={zstd.CompressionParameter.window_log: 31})
    return packer.compress(content) + packer.flush()


TABLE = sheet("id,text", [1, FARE], [2, CLINIC])
PACKINGS = {
    "bzip2": bz2.compress,
    "xz": lzma.compress,
    "zstd in two frames": lambda content: zstd.compress(content[:9]) + zstd.compress(content[9:]),
    "zstd with a long window": like_a_reddit_dump,
    "tar.xz": lambda content: tarred("w:xz", posts=content, README=b"hello"),
    "gzip in a zip": lambda content: zipped({"posts.csv.gz": gzip.compress(content)}),
}


@pytest.mark.parametrize("packing", PACKINGS)
def test_a_packed_file_is_read_and_a_cut_one_refused(packing):
    packed = PACKINGS[packing](TABLE)
    assert [post.text for post in read_posts(packed)] == [FARE, CLINIC]
    with pytest.raises(ClaimdeskError, match="cut short"):
        read_posts(packed[:-12])


def test_a_tar_of_several_files_is_refused():
    with pytest.raises(ClaimdeskError, match="exactly one file"):
        read_posts(tarred("w:gz", one=TABLE, two=TABLE))


def test_a_platforms_download_gives_its_posts_and_not_its_messages():
    entry = {"timestamp": 1715680000, "data": [{"post": FARE}]}
    files = {
        "activity/posts/your_posts_1.json": document([entry]),
        "activity/messages/message_1.json": document({"messages": [{"content": CLINIC}]}),
    }
    assert [post.text for post in read_posts(zipped(files))] == [FARE]
