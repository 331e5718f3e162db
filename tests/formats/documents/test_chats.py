import datetime

import pytest
from documents import CLINIC, FARE, zipped
from hypothesis import given, settings
from hypothesis import strategies as st

from claimdesk import ReadOptions, read_posts

ANDROID = f"""14/05/2024, 09:01 - Messages and calls are end-to-end encrypted.
14/05/2024, 09:01 - Ilsa Brandt changed the subject from "Ferry" to "Orlin: news"
14/05/2024, 09:02 - Ilsa Brandt: {FARE}
Pass it on
14/05/2024, 09:05 - Tomas Reel: <Media omitted>
14/05/2024, 09:06 - Tomas Reel: This message was deleted
15/05/2024, 18:40 - Tomas Reel: {CLINIC}
"""
AMERICAN = f"""5/14/24, 9:02\u202fAM - Ilsa Brandt: {FARE}
Pass it on <This message was edited>
5/15/24, 6:40\u202fPM - Tomas Reel: VID-20240515-WA0001.mp4 (file attached)
{CLINIC}
"""
IPHONE = f"""[14.05.24, 09:01:00] Ferry: \u200eMessages and calls are end-to-end encrypted.\r
[14.05.24, 09:02:00] ~\u202fIlsa Brandt: {FARE}
Pass it on\r
\u200e[14.05.24, 09:05:00] Tomas Reel: \u200eimage omitted\r
\u200e[14.05.24, 09:06:00] Tomas Reel: \u200e<attached: 00000012-AUDIO-2024-05-14.opus>\r
[14.05.24, 09:07:00] Tomas Reel: \u200eMissed voice call. \u200eTap to call back\r
\u200e[15.05.24, 18:40:00] Tomas Reel: {CLINIC} \u200eimage omitted\r
"""
ARABIC = f"""١٤\u200f/٥\u200f/٢٠٢٤، ٩:٠٢ ص - Ilsa Brandt: {FARE}
Pass it on
١٤\u200f/٥\u200f/٢٠٢٤، ٩:٠٥ ص - Tomas Reel: <تم استبعاد الوسائط>
١٥\u200f/٥\u200f/٢٠٢٤، ٦:٤٠ م - Tomas Reel: {CLINIC}
"""


RETYPED = ANDROID.replace(" - ", "\xa0-\xa0").replace("\n", " \r")


@pytest.mark.parametrize("chat", [ANDROID, AMERICAN, IPHONE, ARABIC, RETYPED], ids=range(5))
@pytest.mark.parametrize("pack", [str.encode, lambda s: zipped({"_chat.txt": s, "a.opus": "x"})])
def test_messages_keep_their_sender_and_time_and_notices_are_skipped(chat, pack):
    posts = read_posts(pack(chat))
    assert [(p.row, p.id, p.text, p.author, p.date, p.extra["time"][:5]) for p in posts] == [
        (1, None, f"{FARE}\nPass it on", "Ilsa Brandt", "2024-05-14", "09:02"),
        (2, None, CLINIC, "Tomas Reel", "2024-05-15", "18:40"),
    ]
    assert posts.report.warnings == []


def chat_on(*dates):
    return "".join(f"{date}, 09:00 - Ilsa: {FARE}\n" for date in dates).encode()


def test_dates_that_could_be_two_are_not_guessed():
    posts = read_posts(chat_on("01/02/2024", "01/03/2024"))
    assert [post.date for post in posts] == [None, None]
    assert "--date-order" in posts.report.warnings[0]
    told = read_posts(chat_on("01/02/2024"), ReadOptions(date_order="mdy"))
    assert told[0].date == "2024-01-02"


def test_the_order_of_messages_can_settle_the_order_of_day_and_month():
    posts = read_posts(chat_on("09/02/2024", "01/03/2024"))
    assert [post.date for post in posts] == ["2024-02-09", "2024-03-01"]


@settings(max_examples=50)
@given(
    st.lists(
        st.dates(datetime.date(2010, 1, 1), datetime.date(2030, 1, 1)), min_size=1, max_size=5
    ),
    st.sampled_from(["%d/%m/%Y", "%m/%d/%y", "%Y-%m-%d", "%d.%m.%y"]),
)
def test_a_date_is_right_or_empty(dates, layout):
    posts = read_posts(chat_on(*(date.strftime(layout) for date in sorted(dates))))
    assert all(p.date in (None, str(date)) for p, date in zip(posts, sorted(dates), strict=True))
