"""A verdict goes only to what it settles. Every claim and post here is fictional."""

import pytest

from claimdesk import Desk, FactCheck, Post
from claimdesk.results.match import OF_A_PICTURE

HOSPITALS = "افتتحت وزارة الصحة ثلاثة مستشفيات جديدة في المرجانة"
TRAM = "Tarnwick has opened a new tram line to the airport"
STRIKE = "An air strike on the market in Karsovo killed 12 people"
CHECKS = {
    "hospitals": FactCheck(HOSPITALS, verdict="صحيح"),
    "strike": FactCheck(STRIKE, verdict="False", date="2026-03-03"),
    "tram": FactCheck("Tarnwick has opened a new tram line to the airport.", verdict="True"),
    "drunk": FactCheck("The mayor visited the flooded school while drunk.", verdict="False"),
    "cost": FactCheck(
        "The new Lower Ashby viaduct cost 310 million, three times the figure given to voters.",
        verdict="False",
    ),
    "photo": FactCheck("This photo shows the flood in Port Ansel.", verdict="False"),
    "onion": FactCheck("Onion peel can replace insulin for diabetics.", verdict="False"),
    "exams": FactCheck("وزارة التعليم قررت إلغاء الامتحانات النهائية", verdict="زائف"),
    "bridge": FactCheck(
        "انهيار الجسر الكبير في مدينة المرجانة",
        title="هذا الفيديو قديم ولا يظهر انهيار جسر المرجانة",
        verdict="مضلل",
    ),
}


@pytest.fixture(scope="module")
def checked(models, tmp_path_factory):
    library = Desk.open(tmp_path_factory.mktemp("settling")).library
    desk = Desk(library, models.encoders, models.ranker)
    desk.add(CHECKS.values(), "fictional")
    return desk


def best(desk, text):
    return desk.match([Post(1, text)])[0].best


@pytest.mark.parametrize(
    ("claim", "addition"),
    [
        ("Tarnwick has opened a new tram line to the airport", "due to bribery"),
        ("وزارة التعليم قررت إلغاء الامتحانات النهائية", "مقابل رشاوى"),
        ("Tarnwick has opened a new tram line to the airport,", "and residents were never told"),
        (
            "Tarnwick has opened a new tram line to the airport,",
            "and the mayor took a bribe of 2 million for the contract",
        ),
        (
            "وزارة التعليم قررت إلغاء الامتحانات النهائية",
            "واعتقلت الشرطة 40 معلما بتهمة تسريب الأسئلة",
        ),
    ],
)
def test_an_addition_is_named_and_gets_no_verdict(claim, addition, checked):
    match = best(checked, f"{claim} {addition}")
    assert (match.status, match.uncovered) == ("possible", addition)
    assert addition in match.meaning


def test_words_inside_the_claim_that_make_it_say_more_get_no_verdict(checked):
    match = best(checked, "Tarnwick has opened a dangerously unsafe new tram line to the airport")
    assert (match.status, match.uncovered) == ("possible", "dangerously unsafe")
    assert (
        best(checked, "Tarnwick has finally opened a new tram line to the airport").status
        == "checked"
    )


def test_inserted_words_are_named_with_those_that_lead_up_to_them(checked):
    match = best(checked, "Tarnwick has opened a new tram line to the airport with stolen money")
    assert (match.status, match.uncovered) == ("possible", "with stolen money")


@pytest.mark.parametrize(
    "post",
    [
        "Officials in Velmora confirm that Tarnwick has opened a new tram line to the airport",
        "Tarnwick has opened a new tram line to the airport on Monday",
    ],
)
def test_a_source_or_a_day_is_no_addition(post, checked):
    assert best(checked, post).uncovered is None


@pytest.mark.parametrize("source", ["Doctors in Velmora confirm that", "My aunt says"])
def test_a_false_claim_is_checked_whoever_is_said_to_make_it(source, checked):
    match = best(checked, f"{source} onion peel can replace insulin for diabetics.")
    assert (match.status, match.relation) == ("checked", "same")


def test_a_comment_is_no_addition(checked):
    match = best(
        checked, "Onion peel can replace insulin for diabetics. Please share this, friends!"
    )
    assert (match.status, match.uncovered) == ("checked", None)


@pytest.mark.parametrize(
    "part",
    ["The mayor visited the flooded school", "The new Lower Ashby viaduct cost 310 million."],
)
def test_a_part_of_a_claim_gets_no_verdict(part, checked):
    assert best(checked, part).status != "checked"


@pytest.mark.parametrize(
    "event", ["There is a flood in Port Ansel", "عاجل: انهيار الجسر الكبير في مدينة المرجانة اليوم"]
)
def test_a_pictures_fact_check_does_not_settle_the_event(event, checked):
    match = best(checked, event)
    assert match.status != "checked"
    assert "rated" not in match.meaning


def test_a_match_says_that_its_fact_check_is_of_a_picture(checked):
    match = best(checked, "Look at this photo of the flood in Port Ansel")
    assert match.status == "checked"
    assert OF_A_PICTURE in match.warnings


@pytest.mark.parametrize(
    ("check", "post"),
    [
        ("onion", "Is it really true that onion peel can replace insulin? Seems unlikely."),
        ("onion", "Can onion peel replace insulin?"),
        ("exams", "هل صحيح أن وزارة التعليم ألغت الامتحانات النهائية؟ أشك في ذلك"),
        ("exams", "wizaret el ta3lim 2araret el8a2 el emte7anat el niha2iya"),
    ],
)
def test_a_doubt_a_question_and_latin_letters_find_their_fact_check(check, post, checked):
    match = best(checked, post)
    assert (match.fact_check.claim, match.relation) == (CHECKS[check].claim, "same")


def test_an_english_post_finds_an_arabic_fact_check(checked):
    match = best(checked, "The education ministry has decided to cancel the final exams")
    assert (match.fact_check.claim, match.relation) == (CHECKS["exams"].claim, "same")


def test_triage_and_match_give_one_answer_alone_or_among_others(sample, sample_batch):
    desk, posts = sample
    triaged = {result.text: result.status for result in sample_batch}
    assert {result.text: result.status for result in desk.match(posts)} == triaged
    for post in list(posts)[::6]:
        assert desk.match([post])[0].status == triaged[post.text]


@pytest.mark.parametrize(
    ("claim", "addition"),
    [
        (HOSPITALS, "بلا أطباء"),
        (HOSPITALS, "بتمويل أجنبي"),
        (HOSPITALS, "للاجئين"),
        (TRAM, "#MayorStoleTheMoney"),
    ],
)
def test_true_is_never_said_of_words_added_to_the_claim(claim, addition, checked):
    match = best(checked, f"{claim} {addition}")
    assert (match.status, match.uncovered) == ("possible", addition)


@pytest.mark.parametrize("post", [f"BREAKING: {TRAM} #transport", f"عاجل | {HOSPITALS} #الصحة"])
def test_news_dress_and_a_subjects_hashtag_are_no_addition(post, checked):
    assert best(checked, post).status == "checked"


@pytest.mark.parametrize(
    ("post", "relation"),
    [
        ("Onion peel can replace insulin for diabetics. That is completely false.", "denies"),
        ("Hoax alert: onion peel can replace insulin for diabetics. Do not share", "denies"),
        ("شائعة: وزارة التعليم قررت إلغاء الامتحانات النهائية", "denies"),
        ("Onion peel can replace insulin for diabetics. This is not a hoax!", "same"),
        ("I doubt onion peel can replace insulin for diabetics", "same"),
        ("أشك أن وزارة التعليم قررت إلغاء الامتحانات النهائية", "same"),
    ],
)
def test_a_dismissal_denies_the_claim_and_a_doubt_does_not(post, relation, checked):
    assert best(checked, post).relation == relation


@pytest.mark.parametrize(
    ("date", "status"), [("2026-03-04", "checked"), ("2026-11-20", "possible")]
)
def test_todays_event_is_not_one_that_was_checked_months_ago(date, status, checked):
    post = Post(1, f"{STRIKE} today", date=date)
    assert checked.match([post])[0].status == status


def test_match_and_triage_give_a_long_post_one_status(checked):
    chatter = "We had a lovely walk by the river and then some tea with the neighbours. " * 6
    rumour = "Doctors at the Velmora clinic secretly sold the organs of 300 patients last year."
    post = f"{chatter}{TRAM}. {chatter}{rumour}"
    (matched,), (triaged,) = checked.match([post]), checked.triage([post])
    statuses = [[claim.status for claim in result.claims] for result in (matched, triaged)]
    assert statuses == [["new", "checked"]] * 2
    assert (matched.status, matched.score, matched.claims[1].score) == ("new", None, None)
