import textwrap

import pytest
from documents import CLINIC, FARE, WELLS, word_file, word_paragraph
from hypothesis import given, settings
from hypothesis import strategies as st
from support import records, refusal

from claimdesk import ReadOptions, read_posts
from claimdesk.errors import InputError

SRT = """1
00:00:01,000 --> 00:00:03,000
BRANDT: The Orlin ferry fare
<i>doubled</i> to

2
00:00:03,000 --> 00:00:06,500
12 crowns in April. Quillby clinic turned away
300

3
00:00:06,500 --> 00:00:08,000
{\\an8}patients last week. [Applause]

4
01:02:09,000 --> 01:02:12,000
REEL: Half of the wells in Marrow Vale are dry, says the board.
"""
VTT = """WEBVTT - The debate
Kind: captions

STYLE
::cue { color: red }

a3f1/12-0
00:01.000 --> 00:03.000 align:start position:0%
<v BRANDT>The Orlin ferry fare doubled to</v>

NOTE checked against
the recording

a3f1/12-1
00:03.000 --> 00:06.500
<v.loud BRANDT>12 crowns in April.&nbsp;Quillby clinic turned away 300 patients last week.

01:02:09.000 --> 01:02:12.000
<v REEL>Half of the wells in Marrow Vale are dry, says the board.</v>
"""


def said(content, **options):
    posts = read_posts(content if isinstance(content, bytes) else content.encode(), **options)
    assert posts.report.document == "transcript"
    return [(post.author, post.extra.get("time"), post.text) for post in posts]


@pytest.mark.parametrize("subtitles", [SRT, VTT], ids=["srt", "vtt"])
@pytest.mark.parametrize(
    "save",
    [
        str.encode,
        lambda s: s.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda s: s.encode("utf-16"),
    ],
)
def test_cues_are_joined_into_sentences_with_their_speaker_and_time(subtitles, save):
    assert said(save(subtitles)) == [
        ("BRANDT", "00:00:01", FARE),
        ("BRANDT", "00:00:03", CLINIC),
        ("REEL", "01:02:09", WELLS),
    ]


def test_rolling_captions_with_no_full_stops_are_read_once_and_cut_at_pauses():
    captions = (
        "WEBVTT\n\n00:00:00.000 --> 00:00:02.000\n \nthe<00:00:00.500><c> ferry</c>"
        "<00:00:01.000><c> fare</c>\n\n00:00:02.000 --> 00:00:02.010\nthe ferry fare\n \n\n"
        "00:00:02.010 --> 00:00:04.000\nthe ferry fare\ndoubled in april\n\n"
        "00:00:09.000 --> 00:00:11.000\ndoubled in april\nthe wells are dry\n"
    )
    assert said(captions) == [
        (None, "00:00:00", "the ferry fare doubled in april"),
        (None, "00:00:09", "the wells are dry"),
    ]


@pytest.mark.parametrize(
    ("layout", "timed"),
    [
        ("{name}: {words}\n", False),
        ("{name} (D-Orlin): {words}\n\n(APPLAUSE)\n\n", False),
        ("**{name}:** {words}\n\n", False),
        ("{name}:\n{words}\n\n", False),
        ("[{time}] {name}: {words}\n", True),
        ("{time} - {name}: {words}\n", True),
        ("{name} ({time}):\n{words}\n\n", True),
        ("{name}: ({time})\n{words}\n\n", True),
        ("{name}  {time}\n{words}\n\n", True),
    ],
)
def test_the_usual_ways_to_name_a_speaker(layout, timed):
    turns = [("Dr. Ilsa Brandt", "00:05", f"{FARE} {CLINIC}"), ("Speaker 2", "1:02:09", WELLS)]
    text = "".join(layout.format(name=name, time=time, words=words) for name, time, words in turns)
    assert said(text) == [
        ("Dr. Ilsa Brandt", "00:05" if timed else None, FARE),
        ("Dr. Ilsa Brandt", "00:05" if timed else None, CLINIC),
        ("Speaker 2", "1:02:09" if timed else None, WELLS),
    ]


def test_an_arabic_transcript_in_an_old_code_page():
    text = "المذيع: هل ارتفعت الأسعار؟ أخبرنا.\nالوزير: قال د. سالم إن الأسعار لم ترتفع.\n"
    assert said(text.encode("cp1256")) == [
        ("المذيع", None, "هل ارتفعت الأسعار؟"),
        ("المذيع", None, "أخبرنا."),
        ("الوزير", None, "قال د. سالم إن الأسعار لم ترتفع."),
    ]


def test_a_transcript_in_a_word_file():
    turns = [f"BRANDT: {FARE}", CLINIC, f"REEL: {WELLS}", "BRANDT: No."]
    found = said(word_file("".join(map(word_paragraph, turns))))
    assert [speaker for speaker, _, _ in found] == ["BRANDT", "BRANDT", "REEL", "BRANDT"]


@pytest.mark.parametrize(
    "lines",
    [
        [f"BREAKING: {FARE}", f"BREAKING: {CLINIC}", f"UPDATE: {WELLS}"],
        [f"Brandt: {FARE}", CLINIC, WELLS, f"Reel: {FARE}", "So it goes."],
        ["text", f"Brandt: {FARE}", f"Brandt: {CLINIC}"],
        [f"Paper {letter}: {FARE}" for letter in "ABCDEFG"],
    ],
)
def test_posts_with_colons_are_not_a_transcript(lines):
    posts = read_posts("\n".join(lines).encode())
    assert [post.text for post in posts] == [line for line in lines if line != "text"]


@pytest.mark.parametrize("header", ["Speaker,Start,Text", "speaker_name,time,words"])
def test_a_table_with_a_speaker_column(header):
    table = (
        f"{header}\nBrandt,00:00:01,The Orlin ferry fare doubled to\n"
        f',00:00:03,12 crowns in April. {CLINIC}\nReel,01:02:09,"{WELLS}"\n'
    ).encode()
    assert said(table) == [
        ("Brandt", "00:00:01", FARE),
        ("Brandt", "00:00:03", CLINIC),
        ("Reel", "01:02:09", WELLS),
    ]
    assert read_posts(table).report.warnings == []
    by_row = read_posts(table, ReadOptions(format="table"))
    assert by_row[0].text == "The Orlin ferry fare doubled to"


def test_a_checkthat_debate_keeps_its_line_numbers_and_labels():
    table = f"1\tBRANDT\t{FARE}\t1\n2\tBRANDT\tAnd so --\t0\n3\tREEL\t{WELLS}\t0\n"
    assert [(p.id, p.author, p.text, p.extra) for p in read_posts(table.encode())] == [
        ("1", "BRANDT", FARE, {"column 4": "1"}),
        ("2", "BRANDT", "And so --", {"column 4": "0"}),
        ("3", "REEL", WELLS, {"column 4": "0"}),
    ]


def test_the_command_line_reads_one_and_can_be_corrected():
    first, *_ = records("preview", "-", stdin=VTT.encode())
    assert (first["author"], first["extra"], first["paragraph"]) == (
        "BRANDT",
        {"time": "00:00:01"},
        1,
    )
    speech = f"BRANDT: {FARE} {CLINIC}".encode()
    assert len(records("preview", "-", stdin=speech)) == 1
    assert len(records("preview", "-", "--input-format", "transcript", stdin=speech)) == 2
    assert "has no text" in refusal("preview", "-", stdin=b"WEBVTT\n\n")


@given(
    st.lists(st.sampled_from([FARE, CLINIC, WELLS, "Is Mr. Reel here?"]), min_size=1, max_size=8),
    st.integers(12, 70),
)
def test_where_cues_break_does_not_change_the_sentences(sentences, width):
    cues = textwrap.wrap(" ".join(sentences), width)
    text = "".join(
        f"{n + 1}\n00:00:{n:02},000 --> 00:00:{n + 1:02},000\n{cue}\n\n"
        for n, cue in enumerate(cues)
    )
    assert [words for _, _, words in said(text)] == sentences


@settings(max_examples=60)
@given(
    st.sampled_from([SRT, VTT, f"A: {FARE}\nB: {WELLS}", f"1/2/24, 09:01 - A: {FARE}\n" * 2]),
    st.integers(0, 200),
    st.text(max_size=12),
)
def test_a_damaged_document_is_read_or_refused(text, place, noise):
    try:
        posts = read_posts((text[:place] + noise + text[place + 3 :]).encode())
    except InputError:
        return
    assert [post.row for post in posts] == list(range(1, len(posts) + 1))
    assert all(post.text.strip() for post in posts)
