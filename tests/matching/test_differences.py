import pytest
from hypothesis import given
from hypothesis import strategies as st

from claimdesk import FactCheck
from claimdesk.matching.differences import contrast, swaps
from claimdesk.matching.highlights import highlights
from claimdesk.text.mentions import mentions


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("2.5 million", 2.5e6),
        ("twenty five", 25),
        ("three hundred thousand", 3e5),
        ("1,200", 1200),
        ("40k", 4e4),
        ("٢٠ ألف", 2e4),
        ("COVID-19 at 10:30 killed six", 6),
    ],
)
def test_a_quantity_is_read_however_it_is_written(text, value):
    assert [(m.kind, m.value) for m in mentions(text)] == [("number", value)]


@pytest.mark.parametrize(
    ("post", "claim", "warning"),
    [
        ("it sank with 8 aboard", "it sank with 80 aboard", "the post has 8, the fact-check 80."),
        ("it sank in July", "it sank in Aug. 2020", "The dates differ: the post has July"),
        ("it sank near Ashby", "it sank near Tarnwick", "The names differ: the post has Ashby"),
        ("غرقت السفينة في تونس", "The ship sank in Libya", "has تونس, the fact-check Libya"),
    ],
)
def test_each_kind_of_difference_is_named(post, claim, warning):
    (found,) = swaps(post, FactCheck(claim))
    assert warning in found.warning


@pytest.mark.parametrize(
    ("post", "claim"),
    [
        ("it sank with 8 aboard — Demo (@demo) May 3, 2019", "it sank with eight aboard in 2020"),
        ("غرقت السفينة بتونس في أيلول", "The ship sank in Tunisia in September"),
    ],
)
def test_other_spellings_are_no_difference(post, claim):
    assert swaps(post, FactCheck(claim)) == []


def test_another_place_is_only_a_possible_match(sample):
    (result,) = sample[0].match(["A video shows sharks swimming in the flooded Tarnwick metro."])
    assert result.status == "possible"
    assert result.best.meaning.startswith("Differs: Tarnwick, not ")


def test_highlights_mark_the_words_that_agree_and_differ():
    post, claim = highlights("The ferries sank with 1,200 aboard", FactCheck("A ferry with 80"))
    assert [piece for piece in post if piece[1]] == [("ferries", "agrees"), ("1,200", "differs")]
    assert [piece for piece in claim if piece[1]] == [("ferry", "agrees"), ("80", "differs")]


@pytest.mark.parametrize(
    ("said", "checked", "differing"),
    [
        ("10 days", "ten days", []),
        ("twenty-five days", "25 days", []),
        ("2m cases", "2,000,000 cases", []),
        ("10% of cases", "ten percent of cases", []),
        ("١٠ أيام", "عشرة أيام", []),
        ("10 weeks", "ten days", ["weeks", "days"]),
        ("12 days", "ten days", ["12", "ten"]),
    ],
)
def test_two_spellings_of_a_number_are_no_difference(said, checked, differing):
    post, claim = (f"Boiled onion peel cures diabetes in {end}." for end in (said, checked))
    sides = highlights(post, FactCheck(claim))
    assert [piece for side in sides for piece, mark in side if mark == "differs"] == differing
    assert contrast(post, FactCheck(claim)) == (", not ".join(differing) or None)


AWKWARD = ["9", "1.2.3", "May", "U.S.", "²", "ألف", "و", "not", ".", "O'Neil", "ﷺ", "k"]


@given(st.text(), st.lists(st.sampled_from(AWKWARD)))
def test_highlighting_never_changes_or_fails_on_a_text(text, parts):
    claim = " ".join(parts)
    pieces = highlights(text, FactCheck(claim))
    assert ["".join(piece for piece, _ in side) for side in pieces] == [text, claim]


CURE, ARABIC_CURE = "Onion peels cure diabetes", "قشر البصل يعالج مرض السكري"


@pytest.mark.parametrize(
    ("post", "claim", "differing"),
    [
        ("Onion peels do not cure diabetes", CURE, ["do", "not"]),
        (CURE, "Onion peels don’t cure diabetes", ["don’t"]),
        ("Onion peels cure diabetes? That is not true.", CURE, ["not"]),
        ("Onion peels never cure diabetes", "Onion peels do not cure diabetes", []),
        ("No way! Onion peels cure diabetes, and I do not lie", CURE, []),
        ("Not only onion peels cure diabetes", CURE, []),
        ("قشر البصل لا يعالج مرض السكري", ARABIC_CURE, ["لا"]),
        ("قشر البصل ما يعالج مرض السكري", ARABIC_CURE, ["ما"]),
        ("هذا ما يعالج مرض السكري: قشر البصل", ARABIC_CURE, []),
        ("🚨 BREAKING: onion peels cure diabetes", "Boiled onion peels cure diabetes", []),
        ("Just in - onion peels cure diabetes. Please share", f"Boiled {CURE.lower()} fast", []),
        (f"عاجل | {ARABIC_CURE}", f"مغلي {ARABIC_CURE}", []),
        ("Breaking onion peels cures diabetes", f"Boiling {CURE.lower()}", ["Breaking", "Boiling"]),
    ],
)
def test_a_negation_differs_and_news_dress_does_not(post, claim, differing):
    sides = highlights(post, FactCheck(claim))
    assert [piece for side in sides for piece, mark in side if mark == "differs"] == differing


def test_news_dress_is_no_difference():
    claim = FactCheck("Reportedly the mayor closed all schools for a year")
    assert (
        contrast("BREAKING: the mayor closed all schools for a day", claim) == "a day, not a year"
    )
