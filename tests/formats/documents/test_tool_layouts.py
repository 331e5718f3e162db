"""Transcripts as each tool saves them, and texts that only look like one."""

import json

import pytest
from documents import CLINIC, FARE, WELLS

from claimdesk import read_posts

TURNS = [("Ilsa Brandt", FARE), ("Tomas Reel", CLINIC), ("Ilsa Brandt", WELLS)]


def said(text):
    return [(post.author, post.text) for post in read_posts(text.encode())]


def written(layout, turns=TURNS):
    return "".join(
        layout.format(n=n, name=name, words=words) for n, (name, words) in enumerate(turns)
    )


def cues(*texts):
    return written("{n}\n00:00:0{n},000 --> 00:00:0{n},900\n{words}\n\n", [("", t) for t in texts])


LAYOUTS = {
    "Teams' panel": "IB\n\n{name}\n1 minute {n} seconds1:0{n}\n{name} 1 minute {n} seconds\n"
    "{words}\n",
    "Premiere": "00;00;0{n};12 - 00;00;0{n};20\n{name}\n{words}\n\n",
    "Zoom's dated chat": "2025-05-14 10:02:1{n} From {name} to Everyone:\n\t{words}\n\n",
    "Webex": '{n} "{name}" (12345)\n00:00:0{n}.000 --> 00:00:0{n}.900\n{words}\n\n',
    "Fathom": "0:0{n} - {name} (Harbour Check)\n  {words}\n\n\n",
    "stamps among the words": "[00:00:0{n}] {name}: {words} [00:00:0{n}]\n\n",
    "Teams' notices": "{name}   0:0{n}\n{words}\n\nEdda Marsh joined the meeting\n\n",
    "Teams in German": "{name}   0:0{n}\n{words}\n\n{name} Transkription beendet\n\n",
    "a title after a dash": "{name} - Harbour Board -- Analyst: {words}\n\n",
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_each_layout_gives_the_same_turns(layout):
    assert said(written(LAYOUTS[layout])) == TURNS


def test_what_a_tool_writes_above_the_first_turn_was_not_said():
    word = "Audio file\ninterview.m4a\nTranscript\n" + written("00:00:0{n} {name}\n{words}\n")
    meet = "Budget call - Transcript\nAttendees\nIlsa Brandt, Tomas Reel\nTranscript\n"
    meet += "This editable transcript was computer generated and might contain errors.\n"
    meet += written("{name}: {words}\n") + "00:05:00\n"
    assert said(word) == said(meet) == TURNS


@pytest.mark.parametrize(
    "layout",
    [
        "0:0{n}{n} seconds{words}\n",
        "0:0{n}\n{n} seconds\n{words}\n",
        "14:02:1{n} {words}\n",
        "whisper_print_timings: load time = 5 ms\n[00:00:0{n}.000 --> 00:00:0{n}.900] {words}\n",
    ],
)
def test_timed_lines_lose_their_times_and_their_tools_log(layout):
    pieces = [(None, FARE[:20]), (None, FARE[21:]), (None, CLINIC)]
    assert said(written(layout, pieces)) == [(None, FARE), (None, CLINIC)]


def test_whispers_plain_text_is_running_text():
    text = (
        "The Orlin ferry fare doubled\nto 12 crowns in April. Quillby clinic\nturned away 300 "
        "patients last week. Half of\nthe wells in Marrow Vale are dry, says the board.\n"
    )
    assert said(text) == [(None, FARE), (None, CLINIC), (None, WELLS)]
    assert "--input-format lines" in read_posts(text.encode()).report.warnings[0]


@pytest.mark.parametrize(
    "timed",
    [
        lambda start, end: {"offsets": {"from": 1000 * start, "to": 1000 * end}},
        lambda start, end: {"timestamp": [start + 0.5, end + 0.5]},
    ],
    ids=["whisper.cpp", "Transformers"],
)
def test_other_whispers_json_has_its_times_as_a_clock(timed):
    rows = [(0, 2, FARE[:20]), (2, 64, FARE[21:]), (64, 66, CLINIC)]
    chunks = [timed(start, end) | {"text": text} for start, end, text in rows]
    posts = read_posts(json.dumps({"chunks": chunks}).encode())
    assert [(p.extra["time"], p.text) for p in posts] == [("00:00:00", FARE), ("00:01:04", CLINIC)]


def test_teams_parts_of_one_utterance_are_not_cut_by_an_interjection():
    parts = [("14-0", "Reel", FARE[:20]), ("15-0", "Brandt", "Mhm."), ("14-1", "Reel", FARE[21:])]
    text = "WEBVTT\n\n" + "".join(
        f"9f1c/{part}\n00:00:0{n}.000 --> 00:00:0{n}.900\n<v {name}>{words}</v>\n\n"
        for n, (part, name, words) in enumerate(parts)
    )
    assert said(text) == [("Reel", FARE), ("Brandt", "Mhm.")]


def test_teams_older_cues_take_any_name():
    turns = [("آمنة الخطيب", FARE), ("+1 202-555-0142", CLINIC), ("edda marsh", WELLS)]
    assert said(written("0:0:{n}.0 --> 0:0:{n}.640\n{name}\n{words}\n", turns)) == turns


def test_a_sound_in_brackets_is_no_speaker_but_a_name_or_a_role_is():
    assert said(cues("[Music]", FARE, "[Gunfire]", CLINIC, "[Gunfire]", "[Music] No.")) == [
        (None, FARE),
        (None, CLINIC),
        (None, "No."),
    ]
    text = cues(f"[Ilsa Brandt]\n{FARE}", f"(Tomas Reel)\n{CLINIC}", f"[reporter] {WELLS}")
    assert said(text) == [*TURNS[:2], ("reporter", WELLS)]


@pytest.mark.parametrize(
    "lines",
    [
        [f"BRANDT: {FARE}", f">> {CLINIC}", f">> REEL: {WELLS}", "BRANDT: No.", "REEL: Yes."],
        [f"[SPEAKER_00]: {FARE}", CLINIC, "[SPEAKER_01]: No.", "[SPEAKER_01]: Never."],
    ],
)
def test_words_after_an_unnamed_change_of_voice_are_nobodys(lines):
    assert said("\n\n".join(lines))[1] == (None, CLINIC)


def test_titles_in_arabic_and_in_hansard_are_not_part_of_the_name():
    labels = {
        "Ilsa Brandt (Orlin North) (Lab)": "Ilsa Brandt",
        "The Minister of State, Department for Transport (Tomas Reel)": "Tomas Reel",
        "سامي نور/ وزير الصحة الأسبق": "سامي نور",
        "ليلى حسن، خبيرة اقتصادية": "ليلى حسن",
        "Mr Speaker": "Mr Speaker",
    }
    text = "\n\n".join(f"{label}: {FARE}" for label in [*labels, *labels])
    assert [name for name, _ in said(text)] == list(labels.values()) * 2


@pytest.mark.parametrize("gap", ["\n", "\n\n"])
@pytest.mark.parametrize(
    "lines",
    [
        [f"CNN: {FARE}", WELLS, f"NASA: {CLINIC}", f"CNN: {WELLS}", FARE, f"NASA: {FARE}"],
        [f"Brandt: {FARE}", "lol what a day", f"Reel: {CLINIC}", WELLS] * 2,
        ["الصحة: أغلقت ثلاث مدارس.", "صباح الخير", "الداخلية: ارتفعت الأسعار.", "الجو حار"] * 2,
        [FARE, "my cat is asleep", "so tired", "need coffee", "what a day", CLINIC, WELLS],
    ],
)
def test_no_post_is_joined_to_another(lines, gap):
    assert said(gap.join(lines)) == [(None, line) for line in lines]


def test_an_outlet_that_asks_the_questions_is_an_interviewer():
    text = "\n\n".join(["CNN: And then?", f"Reel: {FARE}", CLINIC] * 2)
    assert said(text)[:3] == [("CNN", "And then?"), ("Reel", FARE), ("Reel", CLINIC)]
