import pytest

from claimdesk import FactCheck
from claimdesk.text.junk import says_nothing


@pytest.mark.parametrize(
    "claim",
    [
        "https://example.org/a-b",
        '"example.org/checks/1"',
        "www.example.org, https://example.net",
        "12142",
        "—",
        "🔥🔥",
        "N/A",
        "null",
        "لا يوجد",
    ],
)
def test_a_claim_with_no_words_says_nothing(claim):
    assert says_nothing(claim)


@pytest.mark.parametrize(
    "claim",
    [
        "Crime is rising.",
        "Example.org was hacked",
        "السد انهار",
        "地震",
        "SETUP.EXE.",
        "#DamCollapse",
    ],
)
def test_a_short_claim_still_says_something(claim):
    assert not says_nothing(claim)


@pytest.mark.parametrize(
    ("claim", "verdict", "can_match"),
    [
        ("On the harbour tax.", "Full Flop", False),
        ("Position on whether the dam is safe", "Half flip", False),
        ("The harbour tax pays for the dam", "Full Flop", True),
        ("On Monday the dam failed", "False", True),
    ],
)
def test_a_change_of_mind_on_a_topic_is_no_claim(claim, verdict, can_match):
    assert FactCheck(claim, verdict=verdict).can_match == can_match
