"""Words never go to someone who did not say them."""

import json

import pytest
from documents import CLINIC, FARE, WELLS, word_file, word_paragraph

from claimdesk import ClaimdeskError, ReadOptions, read_posts


def said(content):
    posts = read_posts(content if isinstance(content, bytes) else content.encode())
    assert posts.report.document == "transcript"
    return [(post.author, post.text) for post in posts]


def cues(*texts):
    return "".join(
        f"{n}\n00:00:{n:02},000 --> 00:00:{n + 1:02},000\n{text}\n\n"
        for n, text in enumerate(texts, start=1)
    )


def paragraphs(*texts):
    return "\n\n".join(texts)


@pytest.mark.parametrize("layout", [cues, paragraphs])
@pytest.mark.parametrize(
    ("label", "name"),
    [
        ("TOMAS REEL, DIRECTOR, QUILLBY HEALTH BOARD:", "TOMAS REEL"),
        ("LT. GEN. TOMAS REEL (RET.), ORLIN TV MILITARY ANALYST:", "LT. GEN. TOMAS REEL"),
        ('TOMAS REEL, AUTHOR, "THE 12 CROWNS" (voice-over):', "TOMAS REEL"),
        ("Tomas Reel, director of the health board:", "Tomas Reel"),
        ("Tomas Reel [Quillby Health] (he/him):", "Tomas Reel"),
        ("Tomas Reel | Quillby Health:", "Tomas Reel | Quillby Health"),
        ("Reel, Tomas J. (Finance):", "Reel, Tomas J."),
        ("van der Reel, Tomas:", "van der Reel, Tomas"),
        ('Tomas Reel, author of "Crowns: Why We Pay":', "Tomas Reel"),
        ("(APPLAUSE) REEL:", "REEL"),
        ("• REEL:", "REEL"),
        ("\x1b[32mREEL:", "REEL"),
        ("McREEL:", "McREEL"),
        ("Tomas\xa0Reel\u202f:", "Tomas Reel"),
        ("[SPEAKER_01]:", "SPEAKER_01"),
        ("[Speaker 2]", "Speaker 2"),
        ("tomas.reel:", "tomas.reel"),
        ("+44 7700 900123:", "+44 7700 900123"),
        ("توماس ريل (مدير المستشفى):", "توماس ريل"),
    ],
)
def test_a_name_is_found_however_it_is_dressed(layout, label, name):
    text = layout(f"BRANDT: {FARE}", f"{label} {CLINIC}", f"BRANDT: {WELLS}")
    assert said(text) == [("BRANDT", FARE), (name, CLINIC), ("BRANDT", WELLS)]


def test_words_that_may_be_anothers_have_no_speaker_and_a_clause_is_no_name():
    turns = [f"BRANDT: {FARE}", "Here is the thing: it is dear.", f"REEL: {CLINIC}"]
    turns += [f"Edda Marsh: {WELLS}", "So it goes.", "BRANDT: No.", "REEL: Yes."]
    found = said(paragraphs(*turns))
    assert [name for name, _ in found] == ["BRANDT", "BRANDT", "REEL", None, None, "BRANDT", "REEL"]
    assert found[3][1] == f"Edda Marsh: {WELLS}"


def test_a_cue_that_a_tool_left_unnamed_is_nobodys():
    text = cues(*[f"[SPEAKER_00]: {FARE}", f"[SPEAKER_01]: {WELLS}"] * 2, CLINIC)
    assert said(text)[-1] == (None, CLINIC)


def test_a_broadcasters_page():
    page = f"""<html><body><div><a href="/">Home</a></div><table><tr><td>
        <p>Aired May 14, 2024 - 21:00 ET</p>
        <p>THIS IS A RUSH TRANSCRIPT. THIS COPY MAY NOT BE IN ITS FINAL FORM.</p>
        <p>[21:00:05]<br>ILSA BRANDT, HOST: {FARE}<br>(BEGIN VIDEO CLIP) {CLINIC}<br>
        REEL: No.<br>(END VIDEO CLIP)<br>BRANDT: {WELLS} REEL: No.<br>(COMMERCIAL BREAK)<br>
        BRANDT: Good night.</p><div>Terms of use</div></td></tr></table></body></html>"""
    assert said(page) == [
        ("ILSA BRANDT", FARE),
        (None, CLINIC),
        ("REEL", "No."),
        ("BRANDT", WELLS),
        ("REEL", "No."),
        ("BRANDT", "Good night."),
    ]


TURNS = [("Ilsa Brandt", FARE), ("Reel, Tomas", CLINIC), ("Ilsa Brandt", WELLS)]
LAYOUTS = {
    "Zoom's captions": "[{name}] 10:02:1{n}\n{words}\n\n",
    "Zoom's chat": "10:02:1{n} From {name} to Everyone:\n\t{words}\n",
    "Teams' cues": "0:0:{n}.0 --> 0:0:{n}.640\n{name}\n{words}\n",
    "Teams' spaced cues": "00:00:0{n}.000 --> 00:00:0{n}.640\n\n{name}\n\n{words}\n\n",
    "Teams": "{name}   0:0{n}\n{words}\n",
    "Word": "00:00:0{n} {name}\n{words}\n",
    "a name over a time": "{name}\n0:0{n}\n{words}\n",
    "a time over a name": "0:0{n}\n{name}\n{words}\n",
    "a time after the colon": "{name}: 00:0{n} {words}\n",
    "Whisper": "[00:0{n}.000 --> 00:0{n}.900]  {name}: {words}\n",
    "SBV": "0:00:0{n}.000,0:00:0{n}.900\n>> {name}: {words}\n\n",
}


def written(layout, turns=TURNS):
    return "".join(
        layout.format(n=n, name=name, words=words) for n, (name, words) in enumerate(turns)
    )


def in_word(text):
    return word_file(
        "".join(word_paragraph(line.replace(">", "&gt;")) for line in text.split("\n"))
    )


@pytest.mark.parametrize("save", [str.encode, in_word])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_each_tools_layout(layout, save):
    assert said(save(written(LAYOUTS[layout]))) == TURNS


@pytest.mark.parametrize(
    "layout",
    [
        "[00:0{n}.000 --> 00:0{n}.900]  {words}\n",
        "[00:00:0{n}.000 --> 00:00:0{n}.900]   {words}\n",
        "[{n}.00s -> {n}.90s] {words}\n",
        "0:0{n}\n{words}\n",
        "0:0{n} {words}\n",
        "00:00:0{n}.120 {words}\n",
    ],
)
def test_timed_lines_with_no_speaker_are_joined_into_sentences(layout):
    pieces = [(None, FARE[:20]), (None, FARE[21:]), (None, CLINIC)]
    assert said(written(layout, pieces)) == [(None, FARE), (None, CLINIC)]


def test_whispers_json_and_table():
    rows = [(0, 2, FARE[:20]), (2, 4, FARE[21:]), (4, 6, CLINIC)]
    segments = [dict(zip(("start", "end", "text"), row, strict=True)) for row in rows]
    table = "start\tend\ttext\n" + "".join(f"{a}000\t{b}000\t{text}\n" for a, b, text in rows)
    for content in (json.dumps({"text": f"{FARE} {CLINIC}", "segments": segments}), table):
        assert said(content) == [(None, FARE), (None, CLINIC)]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (
            "Budget call\nMay 14, 2024, 4:00PM\n1h 1m 6s\nIlsa Brandt started transcription\n",
            "Ilsa Brandt stopped transcription",
        ),
        (
            "",
            "Transcription ended after 00:01:30\nThis editable transcript was computer generated.",
        ),
        ("(Transcribed by TurboScribe.ai. Go Unlimited to remove this message.)\n", ""),
    ],
)
def test_a_tools_own_notices_are_skipped_and_listed(before, after):
    text = before + written(LAYOUTS["Teams"]) + after
    assert said(text) == TURNS
    assert "not spoken" in read_posts(text.encode()).report.skipped[0].reason


def test_speech_that_is_like_a_notice_or_a_stamp_is_kept():
    turns = [("BRANDT", "Transcripts released by the court show it."), ("REEL", "6:45 it was.")]
    turns += [("BRANDT", "We left at 6:45"), ("REEL", "10:30 is too late.")]
    assert said(written("{name}:\n{words}\n\n", turns)) == turns
    assert said(written("{name}: {words}\n", turns)) == turns


@pytest.mark.parametrize(
    "lines",
    [
        [f"CNN: {FARE}", CLINIC, f"CNN: {WELLS}", f"CNN: {CLINIC}", "So it goes."],
        [f"CNN: {FARE}", f"BBC: {CLINIC}", f"CNN: {WELLS}", f"Reuters: {FARE}"],
        [f"CNN: {FARE}", f"Brandt: {CLINIC}", "So it goes.", f"CNN: {WELLS}", "Lovely fog"],
        [f"Brandt: {FARE} #orlin", f"Reel: {CLINIC}", "@gull no", f"Brandt: {WELLS}"],
        [f"Brandt: {FARE}", "Hm.", "So.", f"Reel: {CLINIC}", "Oh.", f"Brandt: {WELLS}", "Fog."],
        [f"09:15 {FARE}", f"10:40 {CLINIC}", f"11:05 {WELLS}"],
    ],
)
def test_posts_that_start_with_an_outlet_or_a_name_stay_posts(lines):
    posts = read_posts("\n".join(lines).encode())
    assert [(post.author, post.text) for post in posts] == [(None, line) for line in lines]


@pytest.mark.parametrize(
    "text",
    [
        f"[Script Info]\nTitle: Debate\nDialogue: 0,0:00:01.00,0:00:03.00,Default,,0,0,0,,{FARE}",
        f"{{\\rtf1\\ansi {FARE}}}",
        f"<posts>\n<post>{FARE}</post>\n<post>{CLINIC}</post>\n</posts>",
        written("2024-05-14 09:0{n}:00 <{name}> {words}\n"),
        written("00:00:0{n};00 00:00:0{n};20\n{words}\n\n"),
    ],
)
def test_a_layout_that_is_not_understood_is_refused_unless_lines_are_asked_for(text):
    with pytest.raises(ClaimdeskError, match=r"not understood|Save"):
        read_posts(text.encode())
    assert read_posts(text.encode(), ReadOptions(format="lines"))


def test_otters_unnamed_paragraph_and_its_credit_on_the_last_line():
    text = written(LAYOUTS["Teams"]) + "\n0:24\nThank you. Transcribed by https://otter.ai"
    assert said(text) == [*TURNS, (None, "Thank you.")]


@pytest.mark.parametrize("name", ["tomas’s iphone", "1234 Room", "🌻 Mira"])
def test_a_caller_may_have_any_name(name):
    turns = [*TURNS, (name, "No.")]
    assert said(cues(*(f"{who}: {words}" for who, words in turns))) == turns


def test_a_lone_colon_in_a_recording_names_nobody():
    assert said(cues(FARE, "Marrow Vale: that is where.", CLINIC))[2] == (None, CLINIC)


def test_names_that_head_paragraphs_with_no_time():
    turns = [("Ilsa Brandt", FARE), ("The Minister", CLINIC)] * 2
    text = written("{name}\n{words}\n\n", [*turns, ("Water Supply", WELLS)])
    assert said(text) == [*turns, (None, "Water Supply"), (None, WELLS)]


@pytest.mark.parametrize("layout", [*LAYOUTS.values(), "{name}: {words}\n"])
@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Sam (Labour)", "Sam (Conservative)"),
        ("Reel, Tomas | City Hall", "Reel, Anna | Teachers Union"),
        ("Tomas Reel, Mayor", "Tomas Reel, Editor"),
        ("Sam", "Sam (Guest)"),
        ("Ilsa Brandt (Orlin North) (Lab)", "Ilsa Brandt (Quillby) (Con)"),
        ("سامر (المعارضة)", "سامر (الحكومة)"),
    ],
)
def test_two_labels_that_differ_are_two_speakers(layout, one, other):
    turns = [(one, FARE), (other, "Crime doubled"), (one, "that is a lie."), (other, WELLS)]
    assert said(written(layout, turns)) == turns


@pytest.mark.parametrize("layout", ["{name}: {words}\n\n", "{name}\n{words}\n\n"])
@pytest.mark.parametrize(
    ("first", "later", "name"),
    [
        ("Ilsa Brandt (Orlin North) (Lab)", "Ilsa Brandt", "Ilsa Brandt"),
        ("Ilsa Brandt (Orlin, East) (Lab/Co-op)", "Ilsa Brandt", "Ilsa Brandt"),
        ("Ms Ilsa Brandt (Orlin North) (Lab)", "Ms Brandt", "Ms Ilsa Brandt"),
        ("Ms. Ilsa Brandt (Orlin, NDP)", "Ms. Ilsa Brandt", "Ms. Ilsa Brandt"),
        ("Baroness Brandt of Orlin (CB)", "Baroness Brandt of Orlin", "Baroness Brandt of Orlin"),
        ("The Minister for Water (Ilsa Brandt)", "Ilsa Brandt", "Ilsa Brandt"),
        ("The Minister for Water (Ms Ilsa Brandt)", "Ms Brandt", "Ms Ilsa Brandt"),
    ],
)
def test_a_member_who_is_named_in_full_once_is_one_speaker(layout, first, later, name):
    turns = [(first, FARE), ("Mr Speaker", CLINIC), (later, WELLS), ("Mr Speaker", FARE)]
    turns += [(later, CLINIC), ("Mr Speaker", WELLS), *[(name, FARE), ("Mr Speaker", WELLS)] * 2]
    assert [who for who, _ in said(written(layout, turns))] == [name, "Mr Speaker"] * 5


def test_a_name_that_fits_two_members_goes_to_neither():
    names = ["Sam Reel (Orlin) (Lab)", "Sam Reel (Quillby) (Con)", "Sam Reel"]
    turns = [(name, FARE) for name in names * 2]
    assert said(written("{name}: {words}\n", turns)) == turns


def test_members_of_one_name_differ_by_their_state():
    turns = [("Mr. REEL of Ohio", FARE), ("Mr. REEL of New York", WELLS)] * 2
    assert said(written("{name}. {words}\n", turns)) == turns


def test_how_someone_is_heard_makes_no_other_speaker():
    text = paragraphs(f"REEL (voice-over): {FARE}", "BRANDT: No.", f"REEL (on camera): {WELLS}")
    assert [name for name, _ in said(text)] == ["REEL", "BRANDT", "REEL"]


def test_stars_that_hide_something_stay_and_bold_goes():
    text = cues(f"**BRANDT:** {FARE}", f"1555****123: {WELLS}", "BRANDT: What the f**k.")
    assert said(text) == [("BRANDT", FARE), ("1555****123", WELLS), ("BRANDT", "What the f**k.")]


def test_a_label_that_is_not_understood_does_not_finish_anothers_sentence():
    named = [f"BRANDT: {FARE}", f"REEL: {WELLS}", f"BRANDT: {CLINIC}", "REEL: Crime doubled"]
    found = said(cues(*named, "it is me: that is a lie."))
    assert found[3:] == [("REEL", "Crime doubled"), (None, "it is me: that is a lie.")]
