from dataclasses import replace

import pytest
from desks import ONION

from claimdesk import FactCheck, Match
from claimdesk.errors import InputError
from claimdesk.tips.questions import questions_in
from claimdesk.tips.replies import Part, reply_text
from claimdesk.tips.settling import settle
from claimdesk.tips.small_talk import small_talk
from claimdesk.tips.wording import USES, Wording

CHECK = FactCheck(
    ONION,
    None,
    "Peel is no cure",
    "False",
    "https://example.org/onion",
    "Us",
    "2026-03-01",
    key="k",
)


@pytest.fixture
def wording(desk):
    return Wording(desk.library.database)


@pytest.fixture
def reply_to(wording):
    def write(status, relation, said=None, language="en", check=CHECK, approved=None, **more):
        match = Match(check, 0.9, 0.1, status, relation=relation, **more)
        settlement = settle([match], [match.judged({"k": said} if said else {})], approved)
        return reply_text([Part(settlement)], wording.phrases(language))

    return write


def gives_the_verdict_away(text):
    return any(part in text for part in (CHECK.verdict, CHECK.url, CHECK.title))


def test_a_match_that_does_not_settle_the_message_gives_no_verdict(reply_to):
    for match in [
        ("possible", "same"),
        ("possible", "denies"),
        ("new", "related"),
        ("checked", "same", "rejected"),
    ]:
        text = reply_to(*match)
        assert "not checked yet" in text
        assert not gives_the_verdict_away(text)


@pytest.mark.parametrize("said", [None, "confirmed"])
def test_a_partial_match_gives_no_verdict_and_says_what_is_left(reply_to, said):
    variant = reply_to("possible", "variant", said)
    partial = reply_to("possible", "same", said, uncovered="the mayor banned insulin")
    assert "may not say the same" in variant
    assert "not checked yet: “the mayor banned insulin”" in partial
    assert not gives_the_verdict_away(variant + partial)


def test_a_tip_that_was_left_in_a_published_check_gets_its_verdict_and_its_limit(reply_to):
    text = reply_to("possible", "same", "confirmed", approved="k", uncovered="the mayor fled")
    assert "that claim: False" in text
    assert text.endswith("not checked yet: “the mayor fled”")


def test_a_denial_gets_the_verdict_on_the_claim_and_not_its_reverse(reply_to):
    for match in [("checked", "denies"), ("possible", "denies", "confirmed")]:
        assert reply_to(*match).splitlines() == [
            f"Your message says the opposite of a claim that has been fact-checked: “{ONION}”",
            "The verdict on that claim: False",
            "Headline: Peel is no cure",
            "Source: Us, 2026-03-01 https://example.org/onion",
        ]


def test_a_date_alone_is_not_given_as_the_source(reply_to):
    text = reply_to("checked", "same", check=FactCheck(ONION, verdict="False", date="2026-03-01"))
    assert text.endswith("The verdict on that claim: False")


def test_a_headline_with_no_claim_is_linked_with_no_verdict(reply_to):
    text = reply_to("checked", "same", check=replace(CHECK, claim=""))
    assert (CHECK.title in text, CHECK.url in text, "False" in text) == (True, True, False)


def test_publishers_who_disagree_are_both_given_and_those_who_agree_once(reply_to):
    agreeing = replace(CHECK, key="a", publisher="Ferry News", verdict="Fake")
    other = replace(CHECK, key="b", publisher="Harbour Post", verdict="True")
    text = reply_to("checked", "same", also=(agreeing, other))
    assert text.startswith("Fact-checkers disagree")
    assert [name in text for name in ("Us, ", "Ferry News", "Harbour Post")] == [True, False, True]
    assert "disagree" not in reply_to("checked", "same", also=(agreeing,))


def test_an_arabic_reader_gets_an_english_verdict_in_arabic_too(reply_to):
    assert "الحكم على ذلك الادعاء: زائف (False)" in reply_to("checked", "same", language="ar")


def test_the_wording_is_edited_for_each_language(reply_to, wording):
    for language in wording.languages():
        wording.edit(language, wording.of(language))
        assert list(wording.of(language)) == list(USES)
    wording.edit("de", {"verdict": "Urteil: {verdict}"})
    braces = replace(CHECK, verdict="{claim}")
    assert "Urteil: {claim}" in reply_to("checked", "same", language="de", check=braces)
    assert "Urteil" not in reply_to("checked", "same")
    for phrases in ({"verdict": "Falsch"}, {"thanks": "{x}"}, {"nothing": "x"}):
        with pytest.raises(InputError):
            wording.edit("de", phrases)
    wording.edit("de", {"verdict": ""})
    assert wording.phrases("de").language == "en"


def test_small_talk_is_told_from_claims():
    expected = {
        "Good morning!": ("greeting", "en"),
        "Thank you so much 🙏": ("thanks", "en"),
        "👍": ("thanks", None),
        "السَّلام عليكم ورحمة الله": ("greeting", "ar"),
        "شكراً جزيلاً": ("thanks", "ar"),
        "Hola, buenos días": ("greeting", "es"),
        "Merci beaucoup": ("thanks", "fr"),
        "Hi, is this true?": ("no_words", "en"),
        "Hello, the dam has burst": None,
        "Thanks to vaccines, polio is gone": None,
    }
    assert {message: small_talk(message) for message in expected} == expected


def test_a_message_is_divided_only_between_things_that_it_asks(desk):
    for parts in [
        ["Hi! Is it true that onions cure flu?", "And did the Orrin dam burst? My aunt says so."],
        ["Is it true that onions cure flu", "and is it true that the dam burst?"],
        ["هل صحيح أن البصل يشفي السكري", "وهل انهار الجسر الشمالي؟"],
        ["Onions cure flu. Is this true? Thanks!"],
        ["Did the dam burst? My aunt sent me https://example.org/a?b=1 about that"],
        ["The dam could fail. It was last inspected in 2009."],
    ]:
        found = questions_in(" ".join(parts), desk.library.database, desk.match)
        assert [question.text for question in found] == parts
